// The columns of `agents.overlaps`, in bytes. Each overlap is a pair of agents, A and B.
import { OVERLAP_BATCH } from './format';

const COLUMN = (OVERLAP_BATCH + 16) * 4;

// These have a column for A, and SIDE_B further on one for B.
export const ROW = 0;
export const RADIUS = COLUMN;
export const STEP_X = 2 * COLUMN;
export const STEP_Y = 3 * COLUMN;
/** First the body's mass, and then its share of the parting. */
export const SHARE = 4 * COLUMN;
export const SIDE_B = 5 * COLUMN;

/** From A to B: first the offset, and then the unit normal. */
export const TOWARDS_X = 10 * COLUMN;
export const TOWARDS_Y = 11 * COLUMN;
/** All bits are set for friends. */
export const FRIENDS = 12 * COLUMN;
/** The depth that pushes the two apart, the depth that brakes them, and how far they step to their right. */
export const DEPTH = 13 * COLUMN;
export const BRAKING = 14 * COLUMN;
export const ASIDE = 15 * COLUMN;
/** What each overlap adds to one side's sums: a vector for each, so four columns. */
export const RESULTS = 16 * COLUMN;
