// Tests records against a query's rounded box, four at a time and in float32. A query's answer is defined in float64, so
// the sieve also works out how far off it can be, and leaves the records that are too close to call to its caller.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { getInt } from '../../../../core/kernels/rows';
import { game } from '../../../../generated/layout';
import { RECORD_FILTER, RECORD_HALF_X, RECORD_HALF_Y, RECORD_TAG, RECORD_X, RECORD_Y, TAG_HUGE } from './format';
import { TAG_SWEPT } from './format';
import { PAD } from './group';
import { packLanes } from './lanes';
import { depthAt, fieldOf, highHalves, loadPairs, lowHalves, recordAt } from './memory';

export const IN_DOUBT = -1;
/** A few roundings of a float32, as a share of the sizes involved. */
export const RELATIVE_ERROR: f32 = 1e-6;
/** The squares of larger sizes overflow. */
const HUGE_SIZE: f64 = 1e18;

let centreX: f32 = 0;
let centreY: f32 = 0;
let centreZ: f32 = 0;
let halfX: f32 = 0;
let halfY: f32 = 0;
let halfZ: f32 = 0;
let radius: f32 = 0;
/** The part of the error that comes from the query, in world units. */
let queryError: f32 = 0;

// @inline
export function setSieve(x: f64, y: f64, z: f64, coreX: f64, coreY: f64, coreZ: f64, rounding: f64): void {
  centreX = <f32>x;
  centreY = <f32>y;
  centreZ = <f32>z;
  halfX = <f32>coreX;
  halfY = <f32>coreY;
  halfZ = <f32>coreZ;
  radius = <f32>rounding;
  const size = coreX + coreY + coreZ + rounding;
  const offCentre = abs(x - centreX) + abs(y - centreY) + abs(z - centreZ);
  queryError = size + offCentre < HUGE_SIZE ? <f32>(size * RELATIVE_ERROR + 2 * offCentre) + PAD : Infinity;
}

// @inline
function gapOn(centres: v128, cores: v128, centre: v128, half: v128): v128 {
  return f32x4.sub(f32x4.abs(f32x4.sub(centres, centre)), f32x4.add(cores, half));
}

// @inline
export function squareOutside(gaps: v128): v128 {
  const outside = i32x4.max_s(gaps, i32x4.splat(0));
  return f32x4.mul(outside, outside);
}

/** Overwrites the slots with what it keeps, and returns the count. It reads up to the next multiple of four slots. */
// @inline
function sieve<D>(keepsRows: bool, slots: usize, end: usize, layers: i32): i32 {
  const zero = i32x4.splat(0);
  const queryX = f32x4.splat(centreX);
  const queryY = f32x4.splat(centreY);
  const queryHalfX = f32x4.splat(halfX);
  const queryHalfY = f32x4.splat(halfY);
  const queryRadius = f32x4.splat(radius);
  const leastError = f32x4.splat(queryError);
  const relativeError = f32x4.splat(RELATIVE_ERROR);
  const wantedLayers = i32x4.splat(layers);
  let left = i32x4.sub(i32x4.splat(<i32>((end - slots) >>> 2)), i32x4(0, 1, 2, 3));
  let doubts = zero;
  let out = slots;
  for (let next = slots; next < end; next += 16) {
    const a = recordAt(getInt(next, 0));
    const b = recordAt(getInt(next, 1));
    const c = recordAt(getInt(next, 2));
    const d = recordAt(getInt(next, 3));
    const tags = fieldOf(a, b, c, d, RECORD_TAG * 4);
    const isRound = i32x4.shr_s(tags, 31);
    const isInNoLayer = i32x4.eq(v128.and(fieldOf(a, b, c, d, RECORD_FILTER * 4), wantedLayers), zero);
    const isWanted = v128.andnot(i32x4.gt_s(left, zero), isInNoLayer);
    left = i32x4.sub(left, i32x4.splat(4));

    const halvesX = fieldOf(a, b, c, d, RECORD_HALF_X * 4);
    const halvesY = fieldOf(a, b, c, d, RECORD_HALF_Y * 4);
    const gapX = gapOn(fieldOf(a, b, c, d, RECORD_X * 4), v128.andnot(halvesX, isRound), queryX, queryHalfX);
    const gapY = gapOn(fieldOf(a, b, c, d, RECORD_Y * 4), v128.andnot(halvesY, isRound), queryY, queryHalfY);
    let squared = f32x4.add(squareOutside(gapX), squareOutside(gapY));
    let widest = f32x4.pmax(gapX, gapY);
    let size = f32x4.add(halvesX, halvesY);
    if (isDeep<D>()) {
      const front = loadPairs(depthAt(getInt(next, 0)), depthAt(getInt(next, 1)));
      const back = loadPairs(depthAt(getInt(next, 2)), depthAt(getInt(next, 3)));
      const coresZ = v128.andnot(highHalves(front, back), isRound);
      const gapZ = gapOn(lowHalves(front, back), coresZ, f32x4.splat(centreZ), f32x4.splat(halfZ));
      squared = f32x4.add(squared, squareOutside(gapZ));
      widest = f32x4.pmax(widest, gapZ);
      size = f32x4.add(size, coresZ);
    }

    // The distance between the two surfaces, which is negative where they overlap.
    const betweenCores = f32x4.add(f32x4.sqrt(squared), i32x4.min_s(widest, zero));
    const apart = f32x4.sub(betweenCores, f32x4.add(queryRadius, v128.and(halvesX, isRound)));
    const error = f32x4.add(f32x4.mul(size, relativeError), leastError);
    const isPlain = i32x4.eq(v128.and(tags, i32x4.splat(TAG_SWEPT | TAG_HUGE)), zero);
    if (keepsRows) {
      doubts = v128.or(doubts, v128.andnot(isWanted, v128.and(isPlain, f32x4.gt(f32x4.abs(apart), error))));
      out = packLanes(out, v128.and(tags, i32x4.splat(ROW_MASK)), i32x4.bitmask(v128.and(isWanted, apart)));
    } else {
      const isApart = v128.and(isPlain, f32x4.gt(apart, error));
      out = packLanes(out, v128.load(next), i32x4.bitmask(v128.andnot(isWanted, isApart)));
    }
  }
  return v128.any_true(doubts) ? IN_DOUBT : <i32>((out - slots) >>> 2);
}

/** Replaces slots by the rows of those in `layers` that touch the box, and returns how many, or IN_DOUBT. */
export function sieveRows(slots: usize, end: usize, layers: i32): i32 {
  v128.store(end, i32x4.splat(0));
  return game.dimensions == 3 ? sieve<Deep>(true, slots, end, layers) : sieve<Flat>(true, slots, end, layers);
}

/** Keeps the slots in `layers` that may touch the box, and returns how many. */
export function sieveSlots(slots: usize, end: usize, layers: i32): i32 {
  return game.dimensions == 3 ? sieve<Deep>(false, slots, end, layers) : sieve<Flat>(false, slots, end, layers);
}
