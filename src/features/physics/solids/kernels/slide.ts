// Moving the traveller. A solid never jumps to where its velocity or a push would take it: it goes there in straight
// legs, and each wall that it meets turns the rest of its way. So nothing passes through a wall.
import { MAX_LEGS } from '../../collision/kernels/format';
import { MISS } from '../../collision/kernels/geometry';
import { setLeg } from '../../collision/kernels/legs';
import { blockedBit } from './body';
import { bounceOffWall, deflected, deflectSpeed, gapToWall, lookTowards, place, putAt } from './traveller';
import { restingPlace, skin, timeToWall } from './traveller';
import { along, axisOf, laneOf, lastNormal, scaled } from './vectors';
import { nextWall, setWall, wallBounce, wallCentre, wallId, wallSize } from './walls';

export const UNSWEPT = -1;

/** The normal of the wall that the traveller last met. */
export let hitNormal = f32x4(0, 0, 0, 0);

/** The share of the way to `target` at which the first wall is met, or 1. That wall becomes the current one. */
export function findFirstWall(target: v128): f64 {
  const path = f32x4.sub(target, place);
  let earliest: f64 = 1;
  let id = -1;
  let centre = wallCentre;
  let size = wallSize;
  let bounce = wallBounce;
  for (lookTowards(target); nextWall();) {
    const time = timeToWall(path);
    if (time == MISS || !(time < earliest || (time == earliest && wallId < id))) continue;
    earliest = time;
    id = wallId;
    centre = wallCentre;
    size = wallSize;
    bounce = wallBounce;
    hitNormal = lastNormal();
  }
  setWall(centre, size, bounce);
  return earliest;
}

export function putOnSurface(normal: v128): void {
  const axis = axisOf(normal);
  if (axis < 0) putAt(f32x4.add(place, scaled(normal, skin)));
  else putAt(v128.bitselect(f32x4.splat(restingPlace(axis, along(normal, axis))), place, laneOf(axis)));
}

/** Turns the traveller's velocity at the wall that it has met, and returns what becomes of the rest of its way. */
export function turnAtWall(way: v128, rebounds: bool): v128 {
  deflectSpeed(hitNormal);
  return deflected(way, hitNormal, rebounds ? bounceOffWall() : 0);
}

/**
 * Takes the traveller towards `target`, and returns whether it met a wall. With `rebounds` its way bounces as its
 * velocity does; otherwise it slides. The legs are noted as those of `sweptRow`, if it is not UNSWEPT.
 */
export function slideTo(target: v128, rebounds: bool, sweptRow: i32): bool {
  let elapsed: f32 = 0;
  for (let leg = 0; leg < MAX_LEGS; leg++) {
    const time = <f32>findFirstWall(target);
    putAt(time < 1 ? f32x4.add(place, scaled(f32x4.sub(target, place), time)) : target);
    elapsed = time < 1 && leg < MAX_LEGS - 1 ? elapsed + (1 - elapsed) * time : 1;
    if (sweptRow != UNSWEPT) setLeg(sweptRow, leg, elapsed, place);
    if (time == 1) return leg > 0;
    if (time > 0) putOnSurface(hitNormal);
    target = f32x4.add(place, turnAtWall(f32x4.sub(target, place), rebounds));
  }
  return true;
}

/** Ends a journey: lifts the traveller's skin out of the faces that it rests on. Returns the ways that they block. */
export function comeToRest(): i32 {
  let blocked = 0;
  // Walls come in no order, so each is measured from the same place, and the furthest lift on each axis counts.
  let above = f32x4.splat(-Infinity);
  let below = f32x4.splat(Infinity);
  for (lookTowards(place); nextWall();) {
    const gap = gapToWall();
    const axis = axisOf(lastNormal());
    if (axis < 0 || gap > 2 * skin) continue;
    const side = along(lastNormal(), axis);
    blocked |= blockedBit(axis, side < 0);
    if (gap < 0 || gap >= skin) continue;
    const surface = f32x4.splat(restingPlace(axis, side));
    if (side > 0) above = v128.bitselect(f32x4.pmax(above, surface), above, laneOf(axis));
    else below = v128.bitselect(f32x4.pmin(below, surface), below, laneOf(axis));
  }
  putAt(f32x4.pmin(f32x4.pmax(place, above), below));
  return blocked;
}
