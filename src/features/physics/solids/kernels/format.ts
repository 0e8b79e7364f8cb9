// Numbers that the response's kernels and the TypeScript around them agree on. This file is valid in both languages.

/** The solids are cut into at most this many strips, side by side along one axis. */
export const MAX_STRIPS = 64;
/** Pairs are solved in sets. Each strip has one, and this last one has the pairs whose strips do not adjoin. */
export const SPANNING_SET = MAX_STRIPS;
/** Room for where each set starts and for where the last ends, in whole vectors. */
export const SET_STARTS = MAX_STRIPS + 4;
/** Contacts are split into sets this many at a time. */
export const SPLIT_BLOCK = 4096;
/** A set is sorted into at most this many buckets. */
export const MAX_BUCKETS = 16384;

/** A chain is solved this many bodies at a time. */
export const CHAIN_MEMBERS = 64;
/** A member of a chain, in float64s. */
export const MEMBER_NUMBERS = 16;

// The header, in words.
/** Set when a fast solid has moved in this tick, and when two solids touch along an axis. */
export const HEADER_ANY_SWEPT = 0;
export const HEADER_ANY_ALIGNED = 1;
/** Set when a wall has stopped or turned a solid before the contacts were found. */
export const HEADER_ANY_TURNED = 2;
export const HEADER_WORDS = 3;
