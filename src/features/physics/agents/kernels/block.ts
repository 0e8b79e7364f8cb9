// The columns of `agents.block`, in bytes: the moves of one block of rows, while a thread works them out.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';

const COLUMN = 4 * BLOCK_ROWS;

/** All bits are set for a row that is to be moved. */
export const IS_AGENT = 0;
export const RADIUS = COLUMN;
/** The step that it has just made, unless that has already met the walls. */
export const STEP_X = 2 * COLUMN;
export const STEP_Y = 3 * COLUMN;
/** How far it is to move from where that step took it. */
export const MOVE_X = 4 * COLUMN;
export const MOVE_Y = 5 * COLUMN;
/** How far from its position it may touch a wall. */
export const REACH = 6 * COLUMN;
/** Set if its circle has an offset, or its move leaves the bounds. */
export const IS_UNUSUAL = 7 * COLUMN;
/** The number of the one wall that it may touch, 0 for none, or MANY_WALLS. */
export const WALL = 8 * COLUMN;
