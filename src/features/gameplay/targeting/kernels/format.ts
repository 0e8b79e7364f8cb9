// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.

/** A node of the tree has this many lanes. In a leaf each lane is a collider, and in any other node it is a child. */
export const LANES = 16;
/** Room for the columns of a node; see node.ts. */
export const NODE_BYTES = 8 * LANES * 4;
/** A lane's layers have this bit too if it holds anything but circles, or spheres, that are not swept. */
export const NOT_A_CIRCLE = 1 << 16;
export const ALL_LAYERS = NOT_A_CIRCLE - 1;
/** Room for the columns of a packet; see packet-columns.ts. */
export const PACKET_WORDS = 14 * LANES;
/** Each layer's places are a multiple of this many. A node that held two armies would be near every seeker. */
export const LAYER_PLACES = LANES * LANES;
/** Enough for 2^28 colliders. */
export const MAX_LEVELS = 7;

/** A work item files this many colliders, or fills the leaves for this many places. */
export const ITEM_COLLIDERS = 4096;
// The seekers at a front cost far more than others, so their work items are small.
export const ITEMS_PER_CHUNK = 8;
export const ITEM_LEAVES = 64;

/** A position is sorted by a grid with 2^14 cells to a side. */
export const CURVE_BITS = 14;
/** The bits of a key that one pass of the sort orders by. */
export const DIGIT_BITS = 11;

// The header, in words.
/** The layers whose colliders the tree takes. */
export const FILED_LAYERS = 0;
/** How many places the latest full sort gave out. */
export const SORTED_PLACES = 1;
/** How many colliders have no such place in this tick. */
export const STRAYS = 2;
export const ROOT_LEVEL = 3;
/** For each level, the number of its first node. */
export const LEVEL_STARTS = 4;
export const HEADER_WORDS = LEVEL_STARTS + MAX_LEVELS;
