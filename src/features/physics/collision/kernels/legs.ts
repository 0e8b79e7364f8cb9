// The path of a fast solid that walls have turned: up to MAX_LEGS straight legs, which the solids' feature writes before
// the index is built. Each is stored as the time at which it ends, and then where. The last ends at time 1.
import { at, getFloat, getInt, setFloat } from '../../../../core/kernels/rows';
import { collision, entities, game, has, movement } from '../../../../generated/layout';
import { loadVector, storeVector } from '../../movement/kernels/vectors';
import { MAX_LEGS } from './format';

// @inline
function legAt(row: i32, leg: i32): usize {
  return at(collision.legs, (row * MAX_LEGS + leg) * (1 + game.dimensions));
}

// @inline
export function endTimeOf(row: i32, leg: i32): f32 {
  return getFloat(legAt(row, leg), 0);
}

// @inline
export function endOf(row: i32, leg: i32): v128 {
  return loadVector(legAt(row, leg) + 4);
}

// @inline
export function setLeg(row: i32, leg: i32, endTime: f32, end: v128): void {
  setFloat(legAt(row, leg), 0, endTime);
  storeVector(legAt(row, leg) + 4, end);
}

// @inline
export function setStraight(row: i32): void {
  setFloat(legAt(row, 0), 0, 1);
}

/** For a row with a fast collider. */
// @inline
export function isBent(row: i32): bool {
  return (getInt(entities.masks, row) & getInt(movement.stoppedByWalls, 0) & has.Solid) != 0 && endTimeOf(row, 0) < 1;
}

/** The first time after `time` at which a bent path turns, or 1. */
export function nextTurnOf(row: i32, time: f32): f32 {
  let leg = 0;
  while (endTimeOf(row, leg) <= time) leg++;
  return endTimeOf(row, leg);
}

/** Where a bent path that began at `from` is at a time. */
export function placeOnLegs(row: i32, from: v128, time: f32): v128 {
  let leg = 0;
  let since: f32 = 0;
  for (; endTimeOf(row, leg) < time; leg++) {
    since = endTimeOf(row, leg);
    from = endOf(row, leg);
  }
  if (time == endTimeOf(row, leg)) return endOf(row, leg);
  const share = f32x4.splat((time - since) / (endTimeOf(row, leg) - since));
  return f32x4.add(from, f32x4.mul(f32x4.sub(endOf(row, leg), from), share));
}
