// Movement and confinement, four rows at a time. The thread that claims a chunk owns all of its rows.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants';
import { bounceHeading } from './heading';
import { CONFINE_BOUNCE, CONFINE_DESTROY, CONFINE_WRAP } from './modes';
import { blockMayHave, finiteLanes, getFour, getInt } from '../../../core/kernels/rows';
import { getFloat, matchFour, setFloat, setFour, setInt } from '../../../core/kernels/rows';
import {
  bounds,
  Collider,
  Confine,
  entities,
  game,
  has,
  movement,
  Transform,
  Velocity,
} from '../../../generated/layout';
import { markFourArrivals } from './paths';

const TURN: f32 = 6.283185307179586;

// @inline
function advance(position: usize, velocity: usize, row: i32, moving: v128): v128 {
  const before = getFour(position, row);
  const step = f32x4.mul(getFour(velocity, row), f32x4.splat(game.dt));
  const after = v128.bitselect(f32x4.add(before, step), before, moving);
  setFour(position, row, after);
  return after;
}

/** Rotation stays within a turn either way, so that it keeps its precision however long it spins. */
// @inline
function spin(row: i32, moving: v128): void {
  const rate = getFour(Velocity.spin, row);
  const spinning = v128.and(moving, f32x4.ne(rate, f32x4.splat(0)));
  if (!v128.any_true(spinning)) return;
  const before = getFour(Transform.rotation, row);
  const angle = f32x4.add(before, f32x4.mul(rate, f32x4.splat(game.dt)));
  const turns = f32x4.trunc(f32x4.div(angle, f32x4.splat(TURN)));
  setFour(
    Transform.rotation,
    row,
    v128.bitselect(f32x4.sub(angle, f32x4.mul(turns, f32x4.splat(TURN))), before, spinning),
  );
}

// @inline
function recordStep(moved: usize, velocity: usize, row: i32, followed: v128): void {
  const step = v128.and(followed, f32x4.mul(getFour(velocity, row), f32x4.splat(game.dt)));
  setFour(moved, row, f32x4.add(getFour(moved, row), step));
}

/** Adds this tick's step to the paths of those of four rows that are fast or solid, and returns whether any is. */
// @inline
function recordSteps(row: i32, masks: v128, moving: v128): bool {
  const solid = v128.and(masks, i32x4.splat(movement.followsSolids ? has.Solid : 0));
  const kinds = v128.or(getFour(Collider.fast, row), solid);
  if (!v128.any_true(kinds)) return false;
  const followed = v128.andnot(v128.and(moving, matchFour(masks, has.Collider, 0)), i32x4.eq(kinds, i32x4.splat(0)));
  if (!v128.any_true(followed)) return false;
  if (load<i32>(movement.anyMoved) == 0) store<i32>(movement.anyMoved, 1);
  recordStep(movement.movedX, Velocity.x, row, followed);
  recordStep(movement.movedY, Velocity.y, row, followed);
  if (game.dimensions == 3) recordStep(movement.movedZ, Velocity.z, row, followed);
  return true;
}

// @inline
function outside(position: v128, low: f32, high: f32): v128 {
  const beyond = v128.or(f32x4.lt(position, f32x4.splat(low)), f32x4.gt(position, f32x4.splat(high)));
  return v128.and(beyond, finiteLanes(position));
}

function confineAxis(row: i32, axis: i32, position: usize, velocity: usize, moved: usize, low: f32, high: f32): void {
  const before = getFloat(position, row);
  if (!(before < low || before > high) || !isFinite(before)) return;
  const mode = getInt(Confine.mode, row);
  let after = before;
  if (mode == CONFINE_BOUNCE) {
    after = 2 * (before < low ? low : high) - before;
    setFloat(velocity, row, copysign(getFloat(velocity, row), after - before));
    if (getInt(entities.masks, row) & has.Pattern) bounceHeading(row, axis, after - before);
  } else if (mode == CONFINE_WRAP) {
    after = before - floor((before - low) / (high - low)) * (high - low);
    store<u8>(movement.jumped + row, 1);
  }
  after = min(max(after, low), high);
  setFloat(position, row, after);

  const step = getFloat(moved, row);
  if (step == 0) return;
  if (mode != CONFINE_WRAP) return setFloat(moved, row, step + (after - before));
  // Only the part of the path since it came back in is swept.
  const share = min<f32>(abs((after - (step > 0 ? low : high)) / step), 1);
  setFloat(movement.movedX, row, getFloat(movement.movedX, row) * share);
  setFloat(movement.movedY, row, getFloat(movement.movedY, row) * share);
  setFloat(movement.movedZ, row, getFloat(movement.movedZ, row) * share);
}

/** Brings a row that has `Confine` back inside the bounds, unless its mode is to be destroyed. */
export function confineRow(row: i32): void {
  if (getInt(Confine.mode, row) == CONFINE_DESTROY) return;
  confineAxis(row, 0, Transform.x, Velocity.x, movement.movedX, bounds.minX, bounds.maxX);
  confineAxis(row, 1, Transform.y, Velocity.y, movement.movedY, bounds.minY, bounds.maxY);
  if (game.dimensions == 3) confineAxis(row, 2, Transform.z, Velocity.z, movement.movedZ, bounds.minZ, bounds.maxZ);
}

// @inline
export function wraps(row: i32): bool {
  return getInt(Confine.mode, row) == CONFINE_WRAP;
}

export function isOutOfBounds(row: i32): bool {
  const z = game.dimensions == 3 ? getFloat(Transform.z, row) : NaN;
  const beyond = v128.or(
    outside(f32x4.splat(getFloat(Transform.x, row)), bounds.minX, bounds.maxX),
    outside(f32x4.splat(getFloat(Transform.y, row)), bounds.minY, bounds.maxY),
  );
  return v128.any_true(v128.or(beyond, outside(f32x4.splat(z), bounds.minZ, bounds.maxZ)));
}

export function moveChunk(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  const end = min(start + SYSTEM_CHUNK_ROWS, rowCount);
  const is3d = game.dimensions == 3;
  let escapedCount = 0;
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Velocity) && !blockMayHave(block, has.Confine)) continue;
    const mayCollide = blockMayHave(block, has.Collider);
    for (let row = block; row < block + BLOCK_ROWS; row += 4) {
      const masks = getFour(entities.masks, row);
      const moving = matchFour(masks, has.Transform | has.Velocity, has.Static);
      let beyond = v128.or(
        outside(advance(Transform.x, Velocity.x, row, moving), bounds.minX, bounds.maxX),
        outside(advance(Transform.y, Velocity.y, row, moving), bounds.minY, bounds.maxY),
      );
      if (is3d)
        beyond = v128.or(beyond, outside(advance(Transform.z, Velocity.z, row, moving), bounds.minZ, bounds.maxZ));
      spin(row, moving);

      const hasPaths = mayCollide && recordSteps(row, masks, moving);

      if (v128.any_true(beyond)) {
        const confined = matchFour(masks, has.Transform | has.Confine, has.Static | has.Child);
        for (let lanes = i32x4.bitmask(v128.and(beyond, confined)); lanes != 0; lanes &= lanes - 1) {
          const leaver = row + ctz(lanes);
          if (getInt(Confine.mode, leaver) == CONFINE_DESTROY) setInt(movement.escaped, start + escapedCount++, leaver);
          else confineRow(leaver);
        }
      }
      if (hasPaths) markFourArrivals(row);
    }
  }
  setInt(movement.escapedCounts, item, escapedCount);
}
