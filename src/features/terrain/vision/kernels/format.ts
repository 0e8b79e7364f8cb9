// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.
//
// A plane has a bit for each cell, line by line. Each line is a whole number of 64-bit words. An array of planes has
// one for each team, with no gap between them.

/** A set of teams is 16 bits, and only what has no `Sight` is shown to the last of them. */
export const MAX_TEAMS = 15;
export const EVERYONE = 0xffff;

// The shape of the grid, as float32 numbers; see `SightGrid` in grid.ts.
export const WIDTH = 0;
export const HEIGHT = 1;
export const LEFT = 2;
export const TOP = 3;
export const CELL_WIDTH = 4;
export const CELL_HEIGHT = 5;
export const SHAPE_LENGTH = 6;

/** How many cells deep sight reaches into a wall, so that a small building's middle is seen. */
export const WALL_DEPTH = 2;
/** A work item casts from the viewers in this many lines. */
export const ITEM_LINES = 2;

// The picture of the fog has a byte for each bit of a plane, from 0 for unexplored up.
export const SHADE_EXPLORED = 128;
export const SHADE_SEEN = 255;
/** The page uploads the picture in lines of this many cells, each with a stamp. It is the same as for a map's planes. */
export const STAMP_CELLS = 2048;
/** A work item shades this many of those lines. */
export const ITEM_STAMPS = 32;
