// Most agents that are near a static wall are near only one. This table names that wall, and saves a search of the index.
// It has a word for each cell of a grid that wraps. No result depends on it.
import { getInt } from '../../../../core/kernels/rows';
import { agents, Collider } from '../../../../generated/layout';
import { lowHalves, ROUNDER } from '../../collision/kernels/memory';
import { halfExtents } from '../../movement/kernels/vectors';
import { wallGrid } from '../../walls/kernels/grid';
import { ALL_FILTERS, findStatics, nextWall, Wall } from '../../walls/kernels/search';
import { LONE_WALL_BYTES } from './format';

/** A cell holds one of these, or else the number of its wall. */
const NO_WALL = 0;
export const MANY_WALLS = 1;
/** A wall belongs to the cells that lie within this many cells of it. */
const REACH: f32 = 0.5;
const FURTHEST_CELL: f32 = 4000000;

@unmanaged
export class LoneWall extends Wall {
  mask: i32;
}

// @inline
export function wallAt(number: i32): LoneWall {
  return changetype<LoneWall>(agents.loneWalls + <usize>number * LONE_WALL_BYTES);
}

// @inline
function cellsOf(positions: v128): v128 {
  const cells = f32x4.mul(positions, v128.load32_splat(agents.tableScale));
  const near = f32x4.pmin(f32x4.splat(FURTHEST_CELL), f32x4.pmax(f32x4.splat(-FURTHEST_CELL), cells));
  return f32x4.add(near, f32x4.splat(ROUNDER));
}

// @inline
function cellAt(column: i32, line: i32): usize {
  return agents.table + 2 * <usize>((column + line * agents.tableSide) & (agents.tableSide * agents.tableSide - 1));
}

/** The table knows nothing of a map's walls. */
// @inline
export function hasTable(): bool {
  return load<f32>(agents.tableScale) > 0 && wallGrid().filter == 0;
}

/** What the table has within `reach` of four positions. */
// @inline
export function wallsNear(x: v128, y: v128, reach: v128): v128 {
  const cells = i32x4.add(cellsOf(x), i32x4.shl(cellsOf(y), ctz(agents.tableSide)));
  const offsets = i32x4.shl(v128.and(cells, i32x4.splat(agents.tableSide * agents.tableSide - 1)), 1);
  let numbers = v128.load16_lane(agents.table + i32x4.extract_lane(offsets, 0), i32x4.splat(0), 0);
  numbers = v128.load16_lane(agents.table + i32x4.extract_lane(offsets, 1), numbers, 2);
  numbers = v128.load16_lane(agents.table + i32x4.extract_lane(offsets, 2), numbers, 4);
  numbers = v128.load16_lane(agents.table + i32x4.extract_lane(offsets, 3), numbers, 6);
  const fits = f32x4.lt(f32x4.mul(reach, v128.load32_splat(agents.tableScale)), f32x4.splat(0.99 * REACH));
  return v128.bitselect(numbers, i32x4.splat(MANY_WALLS), fits);
}

/** Fills the table for agents whose reach is at most this. It gives up on walls that are too many or too large. */
export function listLoneWalls(reach: f32): void {
  const cellCount = agents.tableSide * agents.tableSide;
  store<f32>(agents.tableScale, REACH / reach);
  memory.fill(agents.table, <u8>NO_WALL, 2 * cellCount);
  findStatics(f32x4.splat(0), f32x4.splat(Infinity), ALL_FILTERS);
  let work: i64 = 0;
  for (let number = MANY_WALLS + 1; nextWall(wallAt(number)); number++) {
    const wall = wallAt(number);
    wall.mask = getInt(Collider.mask, wall.id);
    const half = f32x4.add(halfExtents(wall.size), f32x4.splat(reach));
    const box = cellsOf(lowHalves(f32x4.sub(wall.centre, half), f32x4.add(wall.centre, half)));
    const left = i32x4.extract_lane(box, 0);
    const top = i32x4.extract_lane(box, 1);
    const right = i32x4.extract_lane(box, 2);
    const bottom = i32x4.extract_lane(box, 3);
    work += <i64>(right - left + 1) * (bottom - top + 1);
    if (work > cellCount || number >= agents.mostLoneWalls) return store<f32>(agents.tableScale, 0);
    for (let line = top; line <= bottom; line++) {
      for (let column = left; column <= right; column++) {
        store<u16>(cellAt(column, line), load<u16>(cellAt(column, line)) == NO_WALL ? number : MANY_WALLS);
      }
    }
  }
}
