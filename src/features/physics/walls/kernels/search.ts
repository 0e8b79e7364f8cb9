// Finding walls. `findWalls` names a box, and each `nextWall` then reads one wall that may meet the box.
// Walls come in no fixed order, so code that chooses among them breaks ties by their `id`.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat } from '../../../../core/kernels/rows';
import { collision, game, has, Solid, walls } from '../../../../generated/layout';
import { collectIndex } from '../../collision/kernels/collect';
import { STATIC_INDEX, TAG_SOLID } from '../../collision/kernels/format';
import { filterIn, filtersMeet, rowIn, tagIn } from '../../collision/kernels/memory';
import { readSlot } from '../../collision/kernels/shape';
import { rowHas } from '../../movement/kernels/columns';
import { FLOAT_EPSILON, scaled, vector, xOf, yOf } from '../../movement/kernels/vectors';
import { wallGrid } from './grid';

/** A filter that meets every wall that anything can meet. */
export const ALL_FILTERS = -1;
const CELL_HALF_DEPTH: f32 = 1e18;

/** A static solid, or one cell of the grid. */
@unmanaged
export class Wall {
  centre: v128;
  size: v128;
  form: v128;
  bounce: f32;
  /** A static's row. The cells are numbered after all rows. */
  id: i32;
  /** Whether it is an oriented collider, whose `size` is only its bounds. */
  turns: bool;
}

// The thread's search. The slots of the statics that it found lie in `collision.candidates`.
let next: usize = 0;
let end: usize = 0;
// The cells of the grid that it covers, and the next cell to look at.
let firstColumn = 0;
let lastColumn = 0;
let firstLine = 0;
let endLine = 0;
let nextColumn = 0;
let nextLine = 0;

/** The thread's own record, for `nextWall` to fill. */
// @inline
export function scratchWall(): Wall {
  return changetype<Wall>(walls.wall);
}

/** Finds the walls that meet a box and a collider's `filter`. They are kept until the next search of any index. */
export function findWalls(centre: v128, half: v128, filter: i32): void {
  findStatics(centre, half, filter);
  const grid = wallGrid();
  if (!filtersMeet(grid.filter, filter)) return;
  nextColumn = firstColumn = max(grid.columnAt(<f64>xOf(centre) - xOf(half)), 0);
  lastColumn = min(grid.columnAt(<f64>xOf(centre) + xOf(half)), grid.width - 1);
  nextLine = firstLine = max(grid.lineAt(<f64>yOf(centre) - yOf(half)), 0);
  endLine = min(grid.lineAt(<f64>yOf(centre) + yOf(half)) + 1, grid.height);
}

/** The same for a box between two corners. */
export function findWallsBetween(low: v128, high: v128, filter: i32): void {
  const rounding = scaled(f32x4.pmax(f32x4.abs(low), f32x4.abs(high)), 2 * FLOAT_EPSILON);
  const reach = f32x4.add(scaled(f32x4.sub(high, low), 0.5), rounding);
  findWalls(f32x4.add(scaled(low, 0.5), scaled(high, 0.5)), reach, filter);
}

/** `findWalls` without the grid. */
export function findStatics(centre: v128, half: v128, filter: i32): void {
  nextLine = firstLine = endLine = 0;
  const found = collectIndex(STATIC_INDEX, centre, half);
  next = end = collision.candidates;
  for (let candidate = collision.candidates; candidate < found; candidate += 4) {
    const slot = load<i32>(candidate);
    if ((tagIn(slot) & TAG_SOLID) == 0 || !filtersMeet(filterIn(slot), filter)) continue;
    store<i32>(end, slot);
    end += 4;
  }
}

/** Starts again from the first wall that was found. */
// @inline
export function rewindWalls(): void {
  next = collision.candidates;
  nextColumn = firstColumn;
  nextLine = firstLine;
}

function nextCell(wall: Wall): bool {
  const grid = wallGrid();
  for (; nextLine < endLine; nextLine++, nextColumn = firstColumn) {
    const column = grid.findWall(nextLine, nextColumn, lastColumn);
    if (column > lastColumn) continue;
    nextColumn = column + 1;
    wall.centre = vector(<f32>grid.xOf(<f64>column + 0.5), <f32>grid.yOf(<f64>nextLine + 0.5), 0);
    wall.form = wall.size = vector(grid.tileWidth / 2, grid.tileHeight / 2, game.dimensions == 3 ? CELL_HALF_DEPTH : 0);
    wall.turns = false;
    wall.id = ROW_MASK + 1 + nextLine * grid.width + column;
    wall.bounce = rowHas(grid.row, has.Solid) ? getFloat(Solid.bounce, grid.row) : 0;
    return true;
  }
  return false;
}

/** Fills `wall` with the next one that was found. Returns false when there are no more. */
// @inline
export function nextWall(wall: Wall): bool {
  if (next == end) return nextLine < endLine && nextCell(wall);
  const slot = load<i32>(next);
  next += 4;
  const shape = readSlot(slot);
  wall.centre = shape.centre;
  wall.size = shape.size;
  wall.turns = shape.turns;
  wall.form = shape.form;
  wall.id = rowIn(slot);
  wall.bounce = getFloat(Solid.bounce, wall.id);
  return true;
}
