// A mover never jumps to where its velocity or a push would take it. It goes there in straight legs, and each wall that
// it meets deflects the rest of its way. So nothing passes through a wall.
import { MAX_LEGS } from '../../collision/kernels/format';
import { lastNormal, MISS } from '../../collision/kernels/geometry';
import { setLeg } from '../../collision/kernels/legs';
import { along, axisOf, dot, laneOf, scaled } from '../../movement/kernels/vectors';
import { nextWallOf } from './images';
import { findWallsTowards, gapToWall, Mover, restingPlace, timeToWall } from './mover';
import { scratchWall } from './search';

export const UNSWEPT = -1;

/** The flag for a mover that a wall keeps from going one way along an axis. */
// @inline
export function blockedBit(axis: i32, isPositive: bool): i32 {
  return 1 << (2 * axis + <i32>isPositive);
}

/** Takes from a vector what goes into a surface, and gives back the share `bounce` of that. */
// @inline
export function deflected(vector: v128, normal: v128, bounce: f32): v128 {
  const into = dot(vector, normal);
  return into < 0 ? f32x4.sub(vector, scaled(normal, into * (1 + bounce))) : vector;
}

/** The share of the way to `target` at which the mover meets its first wall, or 1. It fills in the mover's hit. */
export function findFirstWall(mover: Mover, target: v128): f64 {
  const path = f32x4.sub(target, mover.centre);
  const wall = scratchWall();
  let earliest: f64 = 1;
  let id = -1;
  for (findWallsTowards(mover, target); nextWallOf(mover, wall);) {
    const time = timeToWall(mover, wall, path);
    if (time == MISS || !(time < earliest || (time == earliest && wall.id < id))) continue;
    earliest = time;
    id = wall.id;
    mover.hitNormal = lastNormal().vector;
    mover.hitBounce = max(mover.bounce, wall.bounce);
    const axis = axisOf(mover.hitNormal);
    if (axis >= 0) mover.hitSurface = restingPlace(mover, wall, axis, along(mover.hitNormal, axis));
  }
  return earliest;
}

/** Lifts the mover's skin out of the wall that it has just met. */
export function putOnSurface(mover: Mover): void {
  const axis = axisOf(mover.hitNormal);
  if (axis < 0) mover.centre = f32x4.add(mover.centre, scaled(mover.hitNormal, mover.skin));
  else mover.centre = v128.bitselect(f32x4.splat(mover.hitSurface), mover.centre, laneOf(axis));
}

/** Deflects the mover's velocity at the wall that it has just met, and returns what becomes of the rest of its way. */
export function turnAtWall(mover: Mover, way: v128, rebounds: bool): v128 {
  mover.velocity = deflected(mover.velocity, mover.hitNormal, mover.hitBounce);
  return deflected(way, mover.hitNormal, rebounds ? mover.hitBounce : 0);
}

/**
 * Takes the mover towards `target`, and returns whether it met a wall. With `rebounds` its way bounces as its velocity
 * does; otherwise it slides. The legs are stored as those of `sweptRow`, unless that is UNSWEPT.
 */
export function slideTo(mover: Mover, target: v128, rebounds: bool = false, sweptRow: i32 = UNSWEPT): bool {
  let elapsed: f32 = 0;
  for (let leg = 0; leg < MAX_LEGS; leg++) {
    const time = <f32>findFirstWall(mover, target);
    mover.centre = time < 1 ? f32x4.add(mover.centre, scaled(f32x4.sub(target, mover.centre), time)) : target;
    elapsed = time < 1 && leg < MAX_LEGS - 1 ? elapsed + (1 - elapsed) * time : 1;
    if (sweptRow != UNSWEPT) setLeg(sweptRow, leg, elapsed, mover.centre);
    if (time == 1) return leg > 0;
    if (time > 0) putOnSurface(mover);
    target = f32x4.add(mover.centre, turnAtWall(mover, f32x4.sub(target, mover.centre), rebounds));
  }
  return true;
}

/** Ends a move: lifts the mover's skin out of the faces that it rests on. Returns their `blockedBit`s. */
export function comeToRest(mover: Mover): i32 {
  const wall = scratchWall();
  let blocked = 0;
  // Walls come in no order, so each is measured from the same place, and the furthest lift on each axis counts.
  let above = f32x4.splat(-Infinity);
  let below = f32x4.splat(Infinity);
  for (findWallsTowards(mover, mover.centre); nextWallOf(mover, wall);) {
    const gap = gapToWall(mover, wall);
    const axis = axisOf(lastNormal().vector);
    if (axis < 0 || gap > 2 * mover.skin) continue;
    const side = along(lastNormal().vector, axis);
    blocked |= blockedBit(axis, side < 0);
    if (gap < 0 || gap >= mover.skin) continue;
    const surface = f32x4.splat(restingPlace(mover, wall, axis, side));
    if (side > 0) above = v128.bitselect(f32x4.pmax(above, surface), above, laneOf(axis));
    else below = v128.bitselect(f32x4.pmin(below, surface), below, laneOf(axis));
  }
  mover.centre = f32x4.pmin(f32x4.pmax(mover.centre, above), below);
  return blocked;
}
