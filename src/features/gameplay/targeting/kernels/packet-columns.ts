// The columns of `targets.packet`, in bytes. Each has a lane for each seeker.
import { LANES } from './format';

export const COLUMN = LANES * 4;

export const X = 0;
export const Y = COLUMN;
export const Z = 2 * COLUMN;
export const MASK = 3 * COLUMN;
/** Its own place in the tree, and its row. */
export const PLACE = 4 * COLUMN;
export const ROW = 5 * COLUMN;
/** The place of its nearest circle so far, or −1. */
export const BEST = 6 * COLUMN;
/** How far that circle is, or else the seeker's range. */
export const NEAREST = 7 * COLUMN;
/** As NEAREST, but NaN for a seeker that takes no part in this search. */
export const BOUND = 8 * COLUMN;
/** A bit for each circle of the leaf in hand that may beat its best. */
export const RIVALS = 9 * COLUMN;
/** As NEAREST, in float64, so this is two columns. */
export const DISTANCE = 10 * COLUMN;
/** The box around the seekers that take part: a vector each for its low x, y and z, and then its high ones. */
export const BOX = 12 * COLUMN;
