// The shape of the collision data in the buffer. This file is valid as AssemblyScript and as TypeScript.
//
// An index holds a record for each collider, sorted by group and then by grid cell. A group is the colliders of one
// size class, and perhaps of one layer and mask; its cells are as wide as its largest member. A cell's key is
// x + y × rowStep + z × layerStep, wrapped to the group's table. So the grid has no bounds, empty space costs nothing,
// and a cell's neighbours lie in a few runs of consecutive records.

/** The colliders that can move, as of the latest pass. */
export const MOVING_INDEX = 0;
/** The `Static` colliders, rebuilt only when one changes. */
export const STATIC_INDEX = 1;
/** The world as it is between ticks, built only for queries. */
export const PRESENT_INDEX = 2;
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
/** So large that its squares overflow a float32. */
export const TAG_HUGE = 1 << 25;
/** Swept along a path that walls have turned. Its legs are in `collision.legs`. */
export const TAG_BENT = 1 << 26;
/** A sphere, whose radius is each of its half extents. */
export const TAG_ROUND = 1 << 31;

/** A cell is 64 quanta wide, and a collider at most this many, which leaves room for rounding. */
export const CELL_SHIFT = 6;
export const COLLIDER_QUANTA = 61;
/** A collider counts as reaching at least 2^-17 of its distance from the origin, so that its quanta fit 22 bits. */
export const REACH_PER_DISTANCE = 0.00000762939453125;

// A group, in words. The plan writes the first part, and building the index the rest.
/** It takes the colliders whose `filter & GROUP_CARE` is this, and whose reach is at most GROUP_REACH. */
export const GROUP_FILTER = 0;
export const GROUP_CARE = 1;
export const GROUP_REACH = 2;
/** Quanta to a world unit. 0 puts everything in one cell. */
export const GROUP_SCALE = 3;
export const GROUP_ROW_STEP = 4;
export const GROUP_LAYER_STEP = 5;
/** The number of its cells, a power of two, less 1. */
export const GROUP_CELL_MASK = 6;
export const GROUP_FIRST_CELL = 7;
export const GROUP_START = 8;
export const GROUP_END = 9;
/** How many pairs of its members share a cell, as a float. */
export const GROUP_CROWDING = 10;
/** The least and the greatest of its members' x, y, half x, half y; then of their z and half z. */
export const GROUP_LOW = 12;
export const GROUP_HIGH = 16;
export const GROUP_LOW_Z = 20;
export const GROUP_HIGH_Z = 24;
export const GROUP_WORDS = 32;
export const MAX_GROUPS = 64;

/** A bin is a run of cells that one thread sorts inside its L2 cache. Every group starts a bin. */
export const BIN_SHIFT = 13;
export const BIN_CELLS = 1 << BIN_SHIFT;
/** Records wait for their bin's sort in pages of this many. */
export const PAGE_RECORDS = 128;
/** What sorting a bin found out, laid out like a group from GROUP_START on. */
export const BIN_WORDS = GROUP_WORDS;

// A task is the search for pairs within one group, or between two. In words:
export const TASK_FIRST_ITEM = 0;
export const TASK_SEEKERS = 1;
export const TASK_TARGETS = 2;
/** Each work item takes this many seekers, against one of TASK_SLICES parts of the targets. */
export const TASK_BATCH = 3;
export const TASK_SLICES = 4;
export const TASK_WORDS = 5;
/** A candidate pair is one word: the seeker within its batch, above the target within its group. */
export const MAX_BATCH = 1024;
/** Candidates are tested this many at a time. */
export const NARROW_BATCH = 1024;

// Grouping contacts by row takes blocks of contacts, then ranges of rows.
export const CONTACT_BLOCK = 4096;
export const RANGE_SHIFT = 10;
export const RANGE_ROWS = 1 << RANGE_SHIFT;
// What is grouped, and what is made of it.
/** Every contact under both its rows, earliest first. There are two such lists: this pass's and the last one's. */
export const LIST_BOTH_ROWS = 0;
/** Every contact under its lower row, for `world.contacts`. */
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
export const HEADER_GROUP_COUNTS = 35;
export const HEADER_BEGAN = 38;
export const HEADER_ENDED = 39;
export const HEADER_WORDS = 160;

// A query's arguments and its answer, as float64s in the thread's own scratch.
export const QUERY_X = 0;
export const QUERY_Y = 1;
export const QUERY_Z = 2;
/** A ray's unit direction, or a box's half extents. The answer to a ray leaves its normal here. */
export const QUERY_VECTOR_X = 3;
export const QUERY_VECTOR_Y = 4;
export const QUERY_VECTOR_Z = 5;
/** A radius, or the furthest to look. The answer to a ray leaves its distance here. */
export const QUERY_DISTANCE = 6;
export const QUERY_LENGTH = 7;
/** A query names the indexes to search as bits. This one adds the rows that changed since PRESENT_INDEX was built. */
export const SEARCH_CHANGED_ROWS = 1 << INDEX_COUNT;

/** A shape with its path, as floats: centre, half extents, displacement. */
export const SWEEP_WORDS = 9;
/** The most straight legs in a solid's path. It goes no further than the wall that ends the last. */
export const MAX_LEGS = 4;

/** The columns of the saved shapes: x, y, z, their half extents, the filter, and SAVED_ flags. */
export const SAVED_COLUMNS = 8;
export const SAVED_MOVING = 1;
export const SAVED_STATIC = 2;
export const SAVED_ROUND = 4;
