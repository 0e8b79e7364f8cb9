// When two colliders first touch, if either has a path, turns or is huge. It works one pair at a time, in float64.
import { radiusOf, scaled, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { gapBetweenForms, timeBetweenForms } from './form-geometry';
import { TAG_BENT, TAG_ORIENTED } from './format';
import { MISS, separation, timeOfImpact } from './geometry';
import { nextTurnOf, placeOnLegs } from './legs';
import { rowIn, tagIn } from './memory';
import { readSlot } from './shape';

/**
 * The time of the first touch and the depth, as B goes from (x, y, z) by (dx, dy, dz) relative to A. `a` and `b` are
 * their forms, which are their sizes unless one is oriented.
 */
function sweepStraight(x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64, a: v128, b: v128, isOriented: bool): v128 {
  const halfX = <f64>xOf(a) + xOf(b);
  const halfY = <f64>yOf(a) + yOf(b);
  const halfZ = <f64>zOf(a) + zOf(b);
  const radius = <f64>radiusOf(a) + radiusOf(b);
  const gap = isOriented ? gapBetweenForms(x, y, a, b) : separation(x, y, z, halfX, halfY, halfZ, radius);
  if (gap <= 0) return f64x2(0, abs(gap));
  if (!isOriented) return f64x2(timeOfImpact(x, y, z, dx, dy, dz, halfX, halfY, halfZ, radius, 1), 0);
  return f64x2(gap > abs(dx) + abs(dy) ? MISS : timeBetweenForms(x, y, dx, dy, a, b, 1), 0);
}

function placeAt(slot: i32, time: f32): v128 {
  const shape = readSlot(slot);
  const start = f32x4.sub(shape.centre, shape.path);
  return tagIn(slot) & TAG_BENT ? placeOnLegs(rowIn(slot), start, time) : f32x4.add(start, scaled(shape.path, time));
}

// @inline
function nextTurn(slot: i32, time: f32): f32 {
  return tagIn(slot) & TAG_BENT ? nextTurnOf(rowIn(slot), time) : 1;
}

/** Between two turns of either path, both are straight. */
function sweepBent(slotA: i32, slotB: i32, formA: v128, formB: v128, isOriented: bool): v128 {
  let from = f32x4.sub(placeAt(slotB, 0), placeAt(slotA, 0));
  for (let since: f32 = 0; since < 1;) {
    const until = min(nextTurn(slotA, since), nextTurn(slotB, since));
    const to = f32x4.sub(placeAt(slotB, until), placeAt(slotA, until));
    const x: f64 = xOf(from);
    const y: f64 = yOf(from);
    const z: f64 = zOf(from);
    const hit = sweepStraight(x, y, z, xOf(to) - x, yOf(to) - y, zOf(to) - z, formA, formB, isOriented);
    const time = f64x2.extract_lane(hit, 0);
    if (time != MISS) return f64x2.replace_lane(hit, 0, since + (until - since) * time);
    from = to;
    since = until;
  }
  return f64x2(MISS, 0);
}

/** The share of the tick at which they first touch, or MISS, and then their depth. `lastNormal` points from A to B. */
export function findFirstTouch(slotA: i32, slotB: i32): v128 {
  const tags = tagIn(slotA) | tagIn(slotB);
  const isOriented = (tags & TAG_ORIENTED) != 0;
  // Reading B overwrites the record of A.
  const a = readSlot(slotA);
  const centre = a.centre;
  const path = a.path;
  const form = a.form;
  const b = readSlot(slotB);
  if (tags & TAG_BENT) return sweepBent(slotA, slotB, form, b.form, isOriented);
  const dx = <f64>xOf(b.path) - xOf(path);
  const dy = <f64>yOf(b.path) - yOf(path);
  const dz = <f64>zOf(b.path) - zOf(path);
  const x = <f64>xOf(b.centre) - xOf(centre);
  const y = <f64>yOf(b.centre) - yOf(centre);
  const z = <f64>zOf(b.centre) - zOf(centre);
  return sweepStraight(x - dx, y - dy, z - dz, dx, dy, dz, form, b.form, isOriented);
}
