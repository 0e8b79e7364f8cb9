// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.

/** A node of the tree has this many lanes. In a leaf each lane is a collider, and in any other node it is a child. */
export const LANES = 16;
/** Room for the columns of a node; see node.ts. */
export const NODE_BYTES = 9 * LANES * 4;
/** Enough for 2^28 colliders. */
export const MAX_LEVELS = 7;

/** A work item files this many colliders, or fills the leaves for this many places. */
export const ITEM_COLLIDERS = 4096;
/** A chunk of rows is searched for in this many work items, since the rows at a front cost far more than others. */
export const ITEMS_PER_CHUNK = 16;

/** A position is sorted by a grid with 2^14 cells to a side. */
export const CURVE_BITS = 14;
/** The bits of a key that one pass of the sort orders by. */
export const DIGIT_BITS = 11;

// The header, in words.
/** The layers that any `Target` looks in. */
export const SOUGHT_LAYERS = 0;
/** How many places the latest full sort gave out. */
export const SORTED_PLACES = 1;
/** How many colliders have no such place in this tick. */
export const STRAYS = 2;
export const ROOT_LEVEL = 3;
/** For each level, the number of its first node. */
export const LEVEL_STARTS = 4;
export const HEADER_WORDS = LEVEL_STARTS + MAX_LEVELS;
