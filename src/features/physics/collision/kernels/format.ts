// The shape of the collision data in the buffer. This file is valid as AssemblyScript and as TypeScript.
//
// An index holds a record for each collider, sorted by group and then by grid cell. A group is the colliders of one
// size class, and perhaps of certain layers; its cells are as wide as its largest member. A cell's key is
// x + y × rowStep + z × layerStep, wrapped to the group's table. So the grid has no bounds, empty space costs nothing,
// and a cell's neighbours lie in a few runs of consecutive records. Positions within a grid are whole numbers, in a
// unit called a quantum.

/** The colliders that can move, as of the latest pass. */
export const MOVING_INDEX = 0;
/** The `Static` colliders: first the groups of the settled ones, then the groups of those that changed lately. */
export const STATIC_INDEX = 1;
/** The world as it is now, built only for queries between ticks and while paused. */
export const LIVE_INDEX = 2;
export const INDEX_COUNT = 3;

// A record, in words. Its z and its half depth are in a region of their own, which 2D games never touch.
export const RECORD_X = 0;
export const RECORD_Y = 1;
export const RECORD_HALF_X = 2;
export const RECORD_HALF_Y = 3;
/** The row, with the flags below. */
export const RECORD_TAG = 4;
/** The layer in the low 16 bits, and the mask in the high 16. */
export const RECORD_FILTER = 5;
export const RECORD_CELL = 6;
/** Its bounds in quanta, modulo 256: minX, minY, −maxX and −maxY, a byte each. */
export const RECORD_BOX = 7;
export const RECORD_WORDS = 8;

export const TAG_EVENTS = 1 << 22;
export const TAG_SOLID = 1 << 23;
/** The record is the bounds of a path. The shape and the path are in `collision.sweeps`. */
export const TAG_SWEPT = 1 << 24;
/** The shape is tested in float64, because it is oriented, or so large that its squares overflow a float32. */
export const TAG_HUGE = 1 << 25;
/** Swept along a path that walls have turned. Its legs are in `collision.legs`. */
export const TAG_BENT = 1 << 26;
/** The record is the bounds of an oriented collider. Its form is in `oriented.forms`. */
export const TAG_ORIENTED = 1 << 27;
/** A static that has changed since this record was made. The record's filter is 0, so nothing meets it or finds it. */
export const TAG_RETIRED = 1 << 30;
/** A sphere, whose radius is each of its half extents. */
export const TAG_ROUND = 1 << 31;

/** 2^-60, the radius of an oriented box. It marks the shape as one that turns, and counts as 0. */
export const LEAST_RADIUS = 8.673617379884035e-19;
/** A form is one vector; see forms.ts. */
export const FORM_NUMBERS = 4;

/** A cell is 64 quanta wide, and a collider at most this many, which leaves room for rounding. */
export const CELL_SHIFT = 6;
export const COLLIDER_QUANTA = 61;
/** A collider counts as reaching at least 2^-17 of its distance from the origin, so that its quanta fit 22 bits. */
export const REACH_PER_DISTANCE = 0.00000762939453125;

/** The room for a group, or for a bin; see group.ts. */
export const GROUP_BYTES = 128;
/** The most groups in one plan. An index has room for two plans. */
export const MAX_GROUPS = 64;
export const GROUPS_PER_INDEX = 2 * MAX_GROUPS;
/** The fewest cells that a group has. */
export const MIN_CELLS = 64;

/** A bin is a run of cells that one thread sorts inside its L2 cache. No bin spans two groups. */
export const BIN_SHIFT = 13;
export const BIN_CELLS = 1 << BIN_SHIFT;
/** Records wait for their bin's sort in pages of this many. */
export const PAGE_RECORDS = 128;

/** The room for a search for pairs; see `PairTask` in pairs.ts. */
export const TASK_WORDS = 5;
/** A candidate pair is one word: the seeker within its batch, above the target within its group. */
export const MAX_BATCH = 1024;
/** Candidates are tested this many at a time. */
export const NARROW_BATCH = 1024;

// Grouping contacts by row takes blocks of contacts, then ranges of rows.
export const CONTACT_BLOCK = 4096;
/** A range is a power of two of strides of rows, so large that there are at most MAX_RANGES. */
export const STRIDE_ROWS = 1024;
export const MAX_RANGES = 64;
// The lists that are made by grouping contacts.
/** Every contact under both its rows, earliest first. There are two such lists: this pass's and the last one's. */
export const LIST_BOTH_ROWS = 0;
/** Every contact under its lower row, written back over the contacts for `world.contacts`. */
export const LIST_ORDERED = 2;
/** The contacts that have events, as pairs of entities. */
export const LIST_EVENTS = 3;

// The header, in words.
export const HEADER_CONTACTS = 0;
/** The OR of the contacts' TAG_EVENTS, TAG_SOLID and TAG_SWEPT. */
export const HEADER_TAGS = 1;
/** How many pages have been taken from each end of their pool, a cache line apart. */
export const HEADER_PAGES = 64;
export const HEADER_LINE = 32;
/** Which of the two per-row lists is this pass's, and how many rows each covers. */
export const HEADER_CURRENT_LIST = 32;
export const HEADER_LISTED_ROWS = 33;
/** For each index, one more than the number of its last group. */
export const HEADER_GROUP_ENDS = 35;
/** TAG_SWEPT once the contacts are in order, when they have lost their tags and every `time` is written. */
export const HEADER_ALL_TIMED = 38;
/** The first group and the end of the groups that are being filled. */
export const HEADER_FILLING = 40;
/** The indexes that the running parallel system searches. */
export const HEADER_SEARCHED = 42;
/** For each per-row list that leaves rows out, how many contacts its pass had. 0 for one that has every row. */
export const HEADER_PARTIAL_CONTACTS = 43;
/** Goes up whenever a per-row list changes. */
export const HEADER_LIST_VERSION = 45;
/** Set once a system has asked for a row that was left out. */
export const HEADER_NEEDS_ALL_ROWS = 46;
/** What digest.ts adds its hashes to. */
export const HEADER_DIGEST = 47;
export const HEADER_WORDS = 160;

// The numbers at the start of a query, which JavaScript writes and reads; see `Query` in query.ts.
export const QUERY_X = 0;
export const QUERY_Y = 1;
export const QUERY_Z = 2;
export const QUERY_VECTOR_X = 3;
export const QUERY_VECTOR_Y = 4;
export const QUERY_VECTOR_Z = 5;
export const QUERY_DISTANCE = 6;
export const QUERY_NORMAL_X = 7;
export const QUERY_NORMAL_Y = 8;
export const QUERY_NORMAL_Z = 9;
export const QUERY_THICKNESS = 10;
export const QUERY_LENGTH = 16;
/** A query names the indexes to search as bits. This one adds the rows that changed since LIVE_INDEX was built. */
export const SEARCH_CHANGED_ROWS = 1 << INDEX_COUNT;
/** The indexes that a query searches during a tick. */
export const LATEST_PASS = (1 << MOVING_INDEX) | (1 << STATIC_INDEX);
/** The kernels sort up to this many rows that a query found, in a time that grows with their square. */
export const MAX_SORTED = 256;

// For each index, what its queries have wasted on colliders of other layers; see layer-split.ts.
export const WASTED_CANDIDATES = 0;
/** The OR of those queries' masks. */
export const WASTEFUL_LAYERS = 1;
/** The layers that its plan already keeps apart. */
export const SOUGHT_LAYERS = 2;
export const WASTE_WORDS = 4;

/** A work item lists the neighbours of this many slots. */
export const NEIGHBOUR_SLOTS = 512;
/** The most colliders near one batch of those slots, and the columns that describe them. */
export const MAX_NEARBY = 512;
export const NEARBY_COLUMNS = 9;

/** The most straight legs in a solid's path. It goes no further than the wall that ends the last. */
export const MAX_LEGS = 4;

/** The columns of the saved shapes: x, y, z, their half extents, the filter, and SAVED_ flags. */
export const SAVED_COLUMNS = 8;
export const SAVED_MOVING = 1;
export const SAVED_STATIC = 2;
export const SAVED_ROUND = 4;
export const SAVED_SOLID = 8;
export const SAVED_EVENTS = 16;
