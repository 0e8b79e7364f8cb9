// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.

/** The cost of a cell that cannot be entered. It is the highest, so the worst of several cells is their maximum. */
export const BLOCKED = 255;
/** Room for the class `Field`. */
export const FIELD_BYTES = 128;
/** The queue's buckets, which form a ring. */
export const BUCKETS = 2048;
/** A bucket's corners are stored, and worked on, a page at a time. */
export const PAGE_WORDS = 64;
/** Starting from a goal takes about as long as this many corners of cells. */
export const GOAL_WORK = 24;
/** In `navigation.shown`: the field has goals, but its first copy is not finished. */
export const PENDING = -1;
/** A walker looks for what may stop it once in this many ticks. */
export const SETTLE_PERIOD = 4;

// A walker's verdict is 0, or one of these actions with the row that it touches in the bits above.
export const STOP = 1;
export const PASS_LEFT = 2;
export const PASS_RIGHT = 3;
export const VERDICT_BITS = 2;

// Values of `Navigate.state`.
export const WALKING = 0;
export const ARRIVED = 1;
export const LOST = 2;

// What steering tells the world's own thread.
/** Set if a walker may settle in this tick. */
export const HEADER_MAY_SETTLE = 0;
/** Set if a walker names a field that does not exist. */
export const HEADER_BAD_FIELD = 1;
export const HEADER_WORDS = 2;
