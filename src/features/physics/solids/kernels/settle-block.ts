// Settling a block's rows four at a time, in several short loops. A short loop overlaps its cache misses, where a long
// one would not. Between the loops the bodies lie in this thread's scratch, in the order of their rows.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { isDeep } from '../../../../core/kernels/dimensions';
import { at, finiteLanes, getFour, lanesOf, matchFour, setLanes } from '../../../../core/kernels/rows';
import { bounds, entities, has, solids, Transform, Velocity, walls } from '../../../../generated/layout';
import { fieldOf } from '../../collision/kernels/memory';
import { FLOAT_EPSILON, scaled } from '../../movement/kernels/vectors';
import { rowsOverEdges, wrappingRowsOf } from '../../walls/kernels/images';
import { lanesNearWalls } from '../../walls/kernels/near';
import { GENERAL, HALF_X, HALF_Y, VX, VY, VZ, X, Y, Z } from './body';

// Where each column of the scratch starts, in bytes.
const COLUMN_BYTES = BLOCK_ROWS * 4;
const COLUMN_X = 0;
const COLUMN_Y = COLUMN_BYTES;
const COLUMN_Z = 2 * COLUMN_BYTES;
const COLUMN_VX = 3 * COLUMN_BYTES;
const COLUMN_VY = 4 * COLUMN_BYTES;
const COLUMN_VZ = 5 * COLUMN_BYTES;
/** How far from its centre the solid may have touched anything. */
const COLUMN_REACH = 6 * COLUMN_BYTES;

export function gatherBodies<D>(block: i32): void {
  const gathered = solids.counters;
  const bodies = at(solids.bodyOfRow, block);
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const a = load<usize>(at(bodies, i)) & ~GENERAL,
      b = load<usize>(at(bodies, i), 4) & ~GENERAL,
      c = load<usize>(at(bodies, i), 8) & ~GENERAL,
      d = load<usize>(at(bodies, i), 12) & ~GENERAL;
    const to = at(gathered, i);
    const x = fieldOf(a, b, c, d, X);
    const y = fieldOf(a, b, c, d, Y);
    const vx = fieldOf(a, b, c, d, VX);
    const vy = fieldOf(a, b, c, d, VY);
    v128.store(to, f32x4.pmax(fieldOf(a, b, c, d, HALF_X), fieldOf(a, b, c, d, HALF_Y)), COLUMN_REACH);
    v128.store(to, x, COLUMN_X);
    v128.store(to, y, COLUMN_Y);
    v128.store(to, vx, COLUMN_VX);
    v128.store(to, vy, COLUMN_VY);
    if (!isDeep<D>()) continue;
    v128.store(to, fieldOf(a, b, c, d, Z), COLUMN_Z);
    v128.store(to, fieldOf(a, b, c, d, VZ), COLUMN_VZ);
  }
}

/** Gives the solids their bodies' velocities, widens each reach by its push, and returns the rows that were pushed. */
export function takeVelocities<D>(block: i32): u64 {
  const zero = f32x4.splat(0);
  const required = has.Transform | has.Collider | has.Solid;
  const excluded = has.Static | has.Child;
  const gathered = solids.counters;
  let pushed: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const row = block + i;
    const four = at(gathered, i);
    const x = v128.load(four, COLUMN_X),
      y = v128.load(four, COLUMN_Y),
      z = isDeep<D>() ? v128.load(four, COLUMN_Z) : zero;
    const vx = v128.load(four, COLUMN_VX),
      vy = v128.load(four, COLUMN_VY),
      vz = isDeep<D>() ? v128.load(four, COLUMN_VZ) : zero;
    const masks = getFour(entities.masks, row);
    // A neighbour with a mass or a velocity that is not finite must not spread it.
    const finite = finiteLanes(f32x4.add(f32x4.add(f32x4.add(x, y), f32x4.add(vx, vy)), f32x4.add(z, vz)));
    const lanes = v128.and(matchFour(masks, required, excluded), finite);
    const moves = v128.and(lanes, matchFour(masks, has.Velocity, 0));
    setLanes(Velocity.x, row, vx, moves);
    setLanes(Velocity.y, row, vy, moves);
    if (isDeep<D>()) setLanes(Velocity.z, row, vz, moves);

    const push = f32x4.pmax(
      f32x4.abs(f32x4.sub(x, getFour(solids.anchorX, row))),
      f32x4.abs(f32x4.sub(y, getFour(solids.anchorY, row))),
    );
    let moved = f32x4.gt(push, zero);
    if (isDeep<D>()) moved = v128.or(moved, f32x4.ne(z, getFour(solids.anchorZ, row)));
    pushed |= (<u64>i32x4.bitmask(v128.and(lanes, moved))) << i;
    const rounding = scaled(f32x4.add(f32x4.add(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z)), 4 * FLOAT_EPSILON);
    v128.store(four, f32x4.add(f32x4.add(v128.load(four, COLUMN_REACH), push), rounding), COLUMN_REACH);
  }
  return pushed;
}

/** The rows that may be near a wall. */
export function rowsNearWalls(): u64 {
  let near: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const four = at(solids.counters, i);
    const lanes = lanesNearWalls(v128.load(four, COLUMN_X), v128.load(four, COLUMN_Y), v128.load(four, COLUMN_REACH));
    near |= (<u64>lanes) << i;
  }
  return near;
}

/** The rows that may meet a wall of the far side. */
export function wrappingRowsAtEdges(block: i32): u64 {
  const rows = load<i32>(walls.mayWrap) ? wrappingRowsOf(block) : 0;
  const reach = solids.counters + COLUMN_REACH;
  return rows == 0 ? 0 : rows & rowsOverEdges(solids.counters + COLUMN_X, reach, reach, reach);
}

/** Moves rows from their anchors to their bodies along one axis, and returns those that are then out of bounds. */
// @inline
function moveAlong(positions: usize, anchors: usize, column: i32, block: i32, rows: u64, low: f32, high: f32): u64 {
  const centres = solids.counters + column;
  let outside: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const after = f32x4.add(f32x4.sub(getFour(positions, block + i), getFour(anchors, block + i)), getFour(centres, i));
    setLanes(positions, block + i, after, lanesOf(<i32>(rows >> i)));
    const beyond = v128.or(f32x4.lt(after, f32x4.splat(low)), f32x4.gt(after, f32x4.splat(high)));
    outside |= (<u64>i32x4.bitmask(beyond)) << i;
  }
  return outside & rows;
}

/** `moveAlong` on every axis. */
// @inline
export function moveRows<D>(block: i32, rows: u64): u64 {
  let outside = moveAlong(Transform.x, solids.anchorX, COLUMN_X, block, rows, bounds.minX, bounds.maxX);
  outside |= moveAlong(Transform.y, solids.anchorY, COLUMN_Y, block, rows, bounds.minY, bounds.maxY);
  if (isDeep<D>()) outside |= moveAlong(Transform.z, solids.anchorZ, COLUMN_Z, block, rows, bounds.minZ, bounds.maxZ);
  return outside;
}
