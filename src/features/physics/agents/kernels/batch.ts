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
/** What the other's drive adds to the steering of one that stands. */
export const DRIVEN = 5 * COLUMN;
export const SIDE_B = 6 * COLUMN;

/** From A to B: first the offset, and then the unit normal. */
export const TOWARDS_X = 12 * COLUMN;
export const TOWARDS_Y = 13 * COLUMN;
/** All bits are set for friends. */
export const FRIENDS = 14 * COLUMN;
/** The depth that pushes the two apart, the depth that brakes them, and how far they step to their right. */
export const DEPTH = 15 * COLUMN;
export const BRAKING = 16 * COLUMN;
export const ASIDE = 17 * COLUMN;
/** What each overlap adds to one side's sums: a vector for each, so four columns. */
export const RESULTS = 18 * COLUMN;
