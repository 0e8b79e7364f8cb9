// A flow field holds the distance to the nearest goal at each corner of each cell. Corners, not centres, because the
// shortest way past a wall touches its corner. Each of a game's fields has two copies: walkers read one while the other
// is worked out.
//
// The cells have a blocked border, and a corner has the index of the cell that it is the top left of. For wide walkers
// a cell stands for a block of the map's cells, around its own centre.
import { getFloat, getInt } from '../../../../core/kernels/rows';
import { navigation } from '../../../../generated/layout';
import { FIELD_BYTES } from './format';

@unmanaged
export class Field {
  /** A byte for each cell. */
  costs: usize;
  /** A float for each corner. */
  distances: usize;
  /** A word for each cell, which headings.ts describes. */
  headings: usize;
  /** The x and y of each goal, in the world. */
  goals: usize;
  goalCount: i32;

  width: i32;
  height: i32;
  stride: i32;
  left: f32;
  top: f32;
  tileWidth: f32;
  tileHeight: f32;
  /** How many of the map's cells make one block. */
  spanX: i32;
  spanY: i32;

  // These are used only while it is worked out.
  /** A byte for each corner: see ground.ts. */
  tolls: usize;
  /** The queue: see queue.ts. */
  tops: usize;
  pages: usize;
  freePage: i32;
  freshPage: i32;
  pagesInUse: i32;
  bucket: i32;
  bucketsPerUnit: f32;
  goalsDone: i32;
}

// @inline
export function copyAt(copy: i32): Field {
  return changetype<Field>(navigation.records + <usize>(copy * FIELD_BYTES));
}

/** Which copy of a field the walkers read, or a negative number if it has none. */
// @inline
export function shownCopy(field: i32): i32 {
  return getInt(navigation.shown, field) - 1;
}

// @inline
export function cellAt(field: Field, column: i32, line: i32): i32 {
  return (line + 1) * field.stride + column + 1;
}

// @inline
export function costOf(field: Field, cell: i32): i32 {
  return load<u8>(field.costs + <usize>cell);
}

// @inline
export function distanceOf(field: Field, corner: i32): f32 {
  return getFloat(field.distances, corner);
}

// @inline
export function lengthOf(x: f32, y: f32): f32 {
  return sqrt<f32>(x * x + y * y);
}

/** A point's place in the grid, in cells. One outside is brought to the edge. */
// @inline
export function gridX(field: Field, x: f32): f32 {
  return min<f32>(max<f32>((x - field.left) / field.tileWidth, 0), <f32>field.width - 0.01);
}

// @inline
export function gridY(field: Field, y: f32): f32 {
  return min<f32>(max<f32>((y - field.top) / field.tileHeight, 0), <f32>field.height - 0.01);
}

// @inline
export function goalX(field: Field, goal: i32): f32 {
  return getFloat(field.goals, 2 * goal);
}

// @inline
export function goalY(field: Field, goal: i32): f32 {
  return getFloat(field.goals, 2 * goal + 1);
}
