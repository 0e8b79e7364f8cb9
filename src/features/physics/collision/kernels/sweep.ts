// When two colliders first touch, if either has a path or a huge size. It works one pair at a time, in float64.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getInt } from '../../../../core/kernels/rows';
import { RECORD_TAG, TAG_BENT } from './format';
import { MISS, separation, timeOfImpact } from './geometry';
import { nextTurnOf, placeOnLegs } from './legs';
import { recordAt } from './memory';
import { gapBetweenForms, isOriented, ORIENTED, shapeForm, timeBetweenForms } from './oriented';
import { pathX, pathY, pathZ, readSlot, shapeCoreX, shapeCoreY, shapeCoreZ, shapeRadius } from './shape';
import { shapeX, shapeY, shapeZ } from './shape';

/** How far the latest pair overlapped when it first touched. */
export let sweptDepth: f64 = 0;

// The rounded box that is the sum of the two shapes.
let halfX: f64 = 0;
let halfY: f64 = 0;
let halfZ: f64 = 0;
let radius: f64 = 0;
// Their forms, which count in place of that if either turns.
let eitherTurns = false;
let formA = f32x4(0, 0, 0, 0);
let formB = f32x4(0, 0, 0, 0);

/** For B, which goes from (x, y, z) by (dx, dy, dz) as A sees it. */
function meetInLine(x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64): f64 {
  if (ORIENTED && eitherTurns) {
    const gap = gapBetweenForms(x, y, formA, formB);
    sweptDepth = gap < 0 ? -gap : 0;
    return gap <= 0 ? 0 : gap > abs(dx) + abs(dy) ? MISS : timeBetweenForms(x, y, dx, dy, formA, formB, 1);
  }
  const apart = separation(x, y, z, halfX, halfY, halfZ, radius);
  sweptDepth = apart < 0 ? -apart : 0;
  return apart <= 0 ? 0 : timeOfImpact(x, y, z, dx, dy, dz, halfX, halfY, halfZ, radius, 1);
}

// @inline
function tagOf(slot: i32): i32 {
  return getInt(recordAt(slot), RECORD_TAG);
}

function placeAt(slot: i32, time: f32): v128 {
  readSlot(slot);
  const start = f32x4.sub(f32x4(shapeX, shapeY, shapeZ, 0), f32x4(pathX, pathY, pathZ, 0));
  if (tagOf(slot) & TAG_BENT) return placeOnLegs(tagOf(slot) & ROW_MASK, start, time);
  return f32x4.add(start, f32x4.mul(f32x4(pathX, pathY, pathZ, 0), f32x4.splat(time)));
}

// @inline
function nextTurn(slot: i32, time: f32): f32 {
  return tagOf(slot) & TAG_BENT ? nextTurnOf(tagOf(slot) & ROW_MASK, time) : 1;
}

/** Between two turns of either path, both are straight. */
function meetOnLegs(slotA: i32, slotB: i32): f64 {
  let from = f32x4.sub(placeAt(slotB, 0), placeAt(slotA, 0));
  for (let since: f32 = 0; since < 1;) {
    const until = min(nextTurn(slotA, since), nextTurn(slotB, since));
    const to = f32x4.sub(placeAt(slotB, until), placeAt(slotA, until));
    const x: f64 = f32x4.extract_lane(from, 0),
      y: f64 = f32x4.extract_lane(from, 1),
      z: f64 = f32x4.extract_lane(from, 2);
    const time = meetInLine(
      x,
      y,
      z,
      f32x4.extract_lane(to, 0) - x,
      f32x4.extract_lane(to, 1) - y,
      f32x4.extract_lane(to, 2) - z,
    );
    if (time != MISS) return since + (until - since) * time;
    from = to;
    since = until;
  }
  return MISS;
}

/** The share of the tick at which they first touch, or MISS. It leaves the normal from A to B in geometry.ts. */
export function timeOfContact(slotA: i32, slotB: i32): f64 {
  readSlot(slotA);
  const x: f64 = shapeX,
    y: f64 = shapeY,
    z: f64 = shapeZ;
  let dx: f64 = pathX,
    dy: f64 = pathY,
    dz: f64 = pathZ;
  halfX = shapeCoreX();
  halfY = shapeCoreY();
  halfZ = shapeCoreZ();
  radius = shapeRadius();
  if (ORIENTED) {
    formA = shapeForm();
    eitherTurns = isOriented();
  }
  readSlot(slotB);
  if (ORIENTED) {
    formB = shapeForm();
    eitherTurns = eitherTurns || isOriented();
  }
  halfX += shapeCoreX();
  halfY += shapeCoreY();
  halfZ += shapeCoreZ();
  radius += shapeRadius();
  if ((tagOf(slotA) | tagOf(slotB)) & TAG_BENT) return meetOnLegs(slotA, slotB);
  dx = pathX - dx;
  dy = pathY - dy;
  dz = pathZ - dz;
  return meetInLine(shapeX - x - dx, shapeY - y - dy, shapeZ - z - dz, dx, dy, dz);
}
