// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.

/** The side of a sector, in cells. A sector also covers the first line and column of its neighbours. */
export const SECTOR = 32;
export const SECTOR_SHIFT = 5;
export const SECTOR_SIDE = SECTOR + 1;
/** A sector's cells, and room before and after them for the neighbours of the first and the last. */
export const FIELD_MARGIN = 2 * SECTOR_SIDE + 1;
export const FIELD_CELLS = SECTOR_SIDE * SECTOR_SIDE + 2 * FIELD_MARGIN;
/** The room that the cache has for each sector's fields, on all but very large maps. */
export const FIELD_CACHE_BYTES = 1 << 17;
/** The most portals on one edge of a sector, and around a whole sector. */
export const EDGE_PORTALS = SECTOR / 2;
export const SECTOR_PORTALS = 4 * EDGE_PORTALS;
/** The blocked cells that a graph adds to each line of whole sectors. */
export const GRID_PADDING = 16;

/** How many cells from its spot a unit's own search may go, and the length of a line in the arrays of that search. */
export const WINDOW = 48;
export const WINDOW_STRIDE = 128;
export const WINDOW_CELLS = (2 * WINDOW + 3) * WINDOW_STRIDE;
/** The most cells of a way that a unit looks along. */
export const TRAIL_CELLS = 128;

// Room for the classes of these names.
export const GRAPH_BYTES = 128;
export const SECTOR_BYTES = 144;
export const TRIP_BYTES = 128;
/** A cache starts with the count of its used bytes and this many chains of entries. */
export const CACHE_CHAINS = 8192;
export const CACHE_HEADER_BYTES = 64 + 4 * CACHE_CHAINS;

// Values of `OrderPlan.phase`.
export const UNPLANNED = 0;
export const GOING = 1;
export const RESTING = 2;
export const STRANDED = 3;

/** A unit's size is its width in cells, rounded up. Units of one size share a graph. */
export const MAX_SIZE = 255;
/** Added to the size in `orders.due` if the unit has a new place. */
export const NEW_ORDER = 256;
/** Rows that one work item plans for. */
export const PLAN_ROWS = 512;

// What the kernels tell the world's own thread. The word at each size is set if a unit of that size needs a plan.
export const HEADER_NEW_ORDERS = MAX_SIZE + 1;
export const HEADER_FIELDS_FULL = MAX_SIZE + 2;
export const HEADER_ROUTES_FULL = MAX_SIZE + 3;
export const HEADER_WORDS = MAX_SIZE + 4;
