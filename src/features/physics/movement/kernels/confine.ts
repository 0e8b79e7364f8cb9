// Keeping the rows that have `Confine` within the game's bounds.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { finiteLanes, getFloat, getFour, getInt, markRow, matchFour, setFloat } from '../../../../core/kernels/rows';
import { bounds, Confine, game, has, movement, Transform, Velocity } from '../../../../generated/layout';
import { rowHas } from './columns';
import { bounceHeading } from './heading';
import { CONFINE_BOUNCE, CONFINE_DESTROY, CONFINE_WRAP } from './modes';
import { addOffsetToPath, isStoppedByWalls } from './paths';
import { laneOf, vector } from './vectors';

// @inline
export function lowEdges(): v128 {
  return vector(bounds.minX, bounds.minY, bounds.minZ);
}

// @inline
export function highEdges(): v128 {
  return vector(bounds.maxX, bounds.maxY, bounds.maxZ);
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
    if (rowHas(row, has.Pattern)) bounceHeading(row, axis, after - before);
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

// @inline
function lanesOutOfBounds(row: i32): v128 {
  let beyond = outside(getFour(Transform.x, row), bounds.minX, bounds.maxX);
  beyond = v128.or(beyond, outside(getFour(Transform.y, row), bounds.minY, bounds.maxY));
  return game.dimensions == 3 ? v128.or(beyond, outside(getFour(Transform.z, row), bounds.minZ, bounds.maxZ)) : beyond;
}

export function isOutOfBounds(row: i32): bool {
  return v128.any_true(v128.and(lanesOutOfBounds(row & ~3), laneOf(row & 3)));
}

/** A bounce turns a row that has a Pattern. */
function confineAlongPath(row: i32): void {
  const turns = rowHas(row, has.Pattern) && rowHas(row, has.Velocity);
  if (turns) addOffsetToPath(row, -1);
  confineRow(row);
  if (turns) addOffsetToPath(row, 1);
}

/** Confines those of a block's rows that are out of bounds. It marks those to destroy, and those that wrap among walls. */
export function confineBlock(block: i32, masks: usize): void {
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const beyond = lanesOutOfBounds(row);
    const confined = matchFour(getFour(masks, row), has.Transform | has.Confine, has.Static | has.Child);
    for (let lanes = i32x4.bitmask(v128.and(beyond, confined)); lanes != 0; lanes &= lanes - 1) {
      const leaver = row + ctz(lanes);
      const isMarked = getInt(Confine.mode, leaver) == CONFINE_DESTROY || (wraps(leaver) && isStoppedByWalls(leaver));
      if (isMarked) markRow(leaver);
      else confineAlongPath(leaver);
    }
  }
}
