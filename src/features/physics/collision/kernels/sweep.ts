// When two colliders first touch, if either has a path, turns or is huge. It works one pair at a time, in float64.
import { along, radiusOf, scaled, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { gapBetweenForms, timeBetweenForms } from './form-geometry';
import { TAG_BENT, TAG_ORIENTED } from './format';
import { MISS, separation, timeOfImpact } from './geometry';
import { nextTurnOf, placeOnLegs } from './legs';
import { rowIn, tagIn } from './memory';
import { readSlot } from './shape';

// The sizes of the pair in hand, or their forms if either turns.
let sizeA = f32x4(0, 0, 0, 0);
let sizeB = f32x4(0, 0, 0, 0);
let eitherTurns = false;

// @inline
function sumOn(lane: i32): f64 {
  return lane == 3 ? <f64>radiusOf(sizeA) + radiusOf(sizeB) : <f64>along(sizeA, lane) + along(sizeB, lane);
}

/** The time and the depth for B, which goes from (x, y, z) by (dx, dy, dz) as A sees it. */
function meetInLine(x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64): v128 {
  const gap = eitherTurns
    ? gapBetweenForms(x, y, sizeA, sizeB)
    : separation(x, y, z, sumOn(0), sumOn(1), sumOn(2), sumOn(3));
  if (gap <= 0) return f64x2(0, abs(gap));
  if (!eitherTurns) return f64x2(timeOfImpact(x, y, z, dx, dy, dz, sumOn(0), sumOn(1), sumOn(2), sumOn(3), 1), 0);
  return f64x2(gap > abs(dx) + abs(dy) ? MISS : timeBetweenForms(x, y, dx, dy, sizeA, sizeB, 1), 0);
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
function meetOnLegs(slotA: i32, slotB: i32): v128 {
  let from = f32x4.sub(placeAt(slotB, 0), placeAt(slotA, 0));
  for (let since: f32 = 0; since < 1;) {
    const until = min(nextTurn(slotA, since), nextTurn(slotB, since));
    const to = f32x4.sub(placeAt(slotB, until), placeAt(slotA, until));
    const x: f64 = xOf(from);
    const y: f64 = yOf(from);
    const z: f64 = zOf(from);
    const hit = meetInLine(x, y, z, xOf(to) - x, yOf(to) - y, zOf(to) - z);
    const time = f64x2.extract_lane(hit, 0);
    if (time != MISS) return f64x2.replace_lane(hit, 0, since + (until - since) * time);
    from = to;
    since = until;
  }
  return f64x2(MISS, 0);
}

/** The share of the tick at which they first touch, or MISS, and then their depth. `lastNormal` points from A to B. */
export function findFirstTouch(slotA: i32, slotB: i32): v128 {
  eitherTurns = ((tagIn(slotA) | tagIn(slotB)) & TAG_ORIENTED) != 0;
  const a = readSlot(slotA);
  const centre = a.centre;
  const path = a.path;
  sizeA = a.form;
  const b = readSlot(slotB);
  sizeB = b.form;
  if ((tagIn(slotA) | tagIn(slotB)) & TAG_BENT) return meetOnLegs(slotA, slotB);
  const dx = <f64>xOf(b.path) - xOf(path);
  const dy = <f64>yOf(b.path) - yOf(path);
  const dz = <f64>zOf(b.path) - zOf(path);
  const x = <f64>xOf(b.centre) - xOf(centre);
  const y = <f64>yOf(b.centre) - yOf(centre);
  const z = <f64>zOf(b.centre) - zOf(centre);
  return meetInLine(x - dx, y - dy, z - dz, dx, dy, dz);
}
