// Takes a packet through the tree, nearest lane first. Each seeker has a bound, which is how far its best circle so far is.
// A leaf is tested in float32 for circles that may be as near, and those few are measured in float64, as `nearest` does.
import { isDeep } from '../../../../core/kernels/dimensions';
import { at, getFour, getInt, setFloat, setFour } from '../../../../core/kernels/rows';
import { targets } from '../../../../generated/layout';
import { RELATIVE_ERROR, squareOutside } from '../../../physics/collision/kernels/sieve';
import { LANES, NOT_A_CIRCLE, ROOT_LEVEL } from './format';
import { greatestOf, HIGH_X, HIGH_Y, HIGH_Z, LAYERS, leastOf, LOW_X, LOW_Y, LOW_Z, nodeAt, RADIUS } from './node';
import { BEST, BOUND, BOX, COLUMN, DISTANCE, MASK, NEAREST, PLACE, RIVALS, X, Y, Z } from './packet-columns';
import { keyLimitOf, nextKey, probe, squareOfGap } from './search';

/** Covers the rounding of a distance in float32, as a share of it. */
const MARGIN: f32 = 8 * RELATIVE_ERROR;
/** The square of a shorter distance is lost. */
const TINY: f32 = 1e-18;

/** The greatest of the seekers' bounds. */
let furthest: f32 = 0;
/** A bit for each seeker that has reached a shape other than a circle. */
let dismissed = 0;

// @inline
function updateFurthest(packet: usize): void {
  let most = f32x4.splat(0);
  for (let lanes = packet; lanes < packet + COLUMN; lanes += 16) most = f32x4.pmax(most, v128.load(lanes, BOUND));
  furthest = f32x4.extract_lane(greatestOf(most), 0);
}

/** Which of four seekers have a bound that reaches what a lane of a node holds. */
// @inline
function reaching<D>(seekers: usize, lane: usize): v128 {
  let squared = squareOfGap(v128.load32_splat(lane, LOW_X), v128.load32_splat(lane, HIGH_X), v128.load(seekers, X));
  const y = squareOfGap(v128.load32_splat(lane, LOW_Y), v128.load32_splat(lane, HIGH_Y), v128.load(seekers, Y));
  squared = f32x4.add(squared, y);
  if (isDeep<D>()) {
    const z = squareOfGap(v128.load32_splat(lane, LOW_Z), v128.load32_splat(lane, HIGH_Z), v128.load(seekers, Z));
    squared = f32x4.add(squared, z);
  }
  const reach = f32x4.add(v128.load(seekers, BOUND), v128.load32_splat(lane, RADIUS));
  return f32x4.le(squared, f32x4.add(f32x4.mul(f32x4.mul(reach, reach), f32x4.splat(1 + MARGIN)), f32x4.splat(TINY)));
}

/** A bit for each of sixteen lanes that is set. */
// @inline
export function bitsOf(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

/** The address of a place's lane in its leaf. */
// @inline
export function laneAt(place: i32): usize {
  return at(nodeAt(0, <u32>place / LANES), place & (LANES - 1));
}

// @inline
export function distanceTo<D>(seeker: usize, circle: usize): f64 {
  const x = <f64>load<f32>(seeker, X) - load<f32>(circle, LOW_X);
  const y = <f64>load<f32>(seeker, Y) - load<f32>(circle, LOW_Y);
  const z: f64 = isDeep<D>() ? <f64>load<f32>(seeker, Z) - load<f32>(circle, LOW_Z) : 0;
  const gap = sqrt(x * x + y * y + z * z) - load<f32>(circle, RADIUS);
  return (gap + abs(gap)) * 0.5;
}

/** Makes the circle at a place a seeker's best, if it is nearer, or as near and in a lower row. */
function offer<D>(i: i32, place: i32): void {
  const packet = targets.packet;
  const seeker = at(packet, i);
  const distance = distanceTo<D>(seeker, laneAt(place));
  const least = load<f64>(at(packet, 2 * i), DISTANCE);
  const best = load<i32>(seeker, BEST);
  if (distance > least) return;
  if (distance == least && best >= 0 && getInt(targets.rows, place) > getInt(targets.rows, best)) return;
  store<i32>(seeker, place, BEST);
  store<f64>(at(packet, 2 * i), distance, DISTANCE);
  store<f32>(seeker, <f32>distance, BOUND);
}

/** Which of four circles of a leaf may be within a bound. */
// @inline
function areWithin<D>(circles: usize, x: v128, y: v128, z: v128, bound: v128, margin: v128): v128 {
  const toX = f32x4.sub(v128.load(circles, LOW_X), x);
  const toY = f32x4.sub(v128.load(circles, LOW_Y), y);
  let squared = f32x4.add(f32x4.mul(toX, toX), f32x4.mul(toY, toY));
  if (isDeep<D>()) {
    const toZ = f32x4.sub(v128.load(circles, LOW_Z), z);
    squared = f32x4.add(squared, f32x4.mul(toZ, toZ));
  }
  const reach = f32x4.add(v128.load(circles, RADIUS), bound);
  return f32x4.le(squared, f32x4.mul(f32x4.mul(reach, margin), reach));
}

// @inline
function circlesWithin<D>(leaf: usize, seeker: usize, margin: v128, tiny: v128): i32 {
  const x = v128.load32_splat(seeker, X);
  const y = v128.load32_splat(seeker, Y);
  const z = isDeep<D>() ? v128.load32_splat(seeker, Z) : x;
  const bound = f32x4.add(v128.load32_splat(seeker, BOUND), tiny);
  return bitsOf(
    areWithin<D>(leaf, x, y, z, bound, margin),
    areWithin<D>(leaf + 16, x, y, z, bound, margin),
    areWithin<D>(leaf + 32, x, y, z, bound, margin),
    areWithin<D>(leaf + 48, x, y, z, bound, margin),
  );
}

// @inline
function areUnwanted(circles: usize): v128 {
  return i32x4.eq(v128.and(v128.load(circles, LAYERS), probe().layers), i32x4.splat(0));
}

/** The bit of a place in the leaf that starts at `first`, or one above all of that leaf's. */
// @inline
function bitOf(place: i32, first: i32): i32 {
  return 1 << min<u32>(place - first, LANES);
}

function searchLeaf<D>(index: i32, seekers: i32): void {
  const packet = targets.packet;
  const leaf = nodeAt(0, index);
  const first = index * LANES;
  const unwanted = bitsOf(areUnwanted(leaf), areUnwanted(leaf + 16), areUnwanted(leaf + 32), areUnwanted(leaf + 48));
  const margin = f32x4.splat(1 + MARGIN);
  const tiny = f32x4.splat(TINY);
  let challenged = 0;
  for (; seekers != 0; seekers &= seekers - 1) {
    const seeker = at(packet, ctz(seekers));
    const known = unwanted | bitOf(load<i32>(seeker, BEST), first) | bitOf(load<i32>(seeker, PLACE), first);
    const rivals = circlesWithin<D>(leaf, seeker, margin, tiny) & ~known;
    store<i32>(seeker, rivals, RIVALS);
    challenged |= (<i32>(rivals != 0)) << ctz(seekers);
  }
  if (challenged == 0) return;
  for (; challenged != 0; challenged &= challenged - 1) {
    for (let rivals = getInt(packet + RIVALS, ctz(challenged)); rivals != 0; rivals &= rivals - 1) {
      offer<D>(ctz(challenged), first + ctz(rivals));
    }
  }
  updateFurthest(packet);
}

function dismiss(seekers: i32): void {
  dismissed |= seekers;
  for (; seekers != 0; seekers &= seekers - 1) setFloat(targets.packet + BOUND, ctz(seekers), NaN);
}

// @inline
function squareOfGaps(low: usize, high: usize, box: usize): v128 {
  const gaps = f32x4.pmax(f32x4.sub(v128.load(low), v128.load(box, 48)), f32x4.sub(v128.load(box), v128.load(high)));
  return squareOutside(gaps);
}

/** As `keysOf`, but from the packet's box, of the squared distance, and without the lanes' radii. */
// @inline
function keysFromBox<D>(lanes: usize, box: usize, numbers: v128): v128 {
  let squared = squareOfGaps(lanes + LOW_X, lanes + HIGH_X, box);
  squared = f32x4.add(squared, squareOfGaps(lanes + LOW_Y, lanes + HIGH_Y, box + 16));
  if (isDeep<D>()) squared = f32x4.add(squared, squareOfGaps(lanes + LOW_Z, lanes + HIGH_Z, box + 32));
  return v128.or(v128.and(v128.or(squared, i32x4.shr_u(areUnwanted(lanes), 1)), i32x4.splat(-LANES)), numbers);
}

// @inline
function keyLimitFor(radius: f32): i32 {
  return keyLimitOf((furthest + radius) * (1 + MARGIN) * (furthest + radius) + TINY);
}

/** `radius` is the largest in the node. */
function visitNode<D>(level: i32, index: i32, radius: f32): void {
  const packet = targets.packet;
  const node = nodeAt(level, index);
  const a = keysFromBox<D>(node, packet + BOX, i32x4(0, 1, 2, 3));
  const b = keysFromBox<D>(node + 16, packet + BOX, i32x4(4, 5, 6, 7));
  const c = keysFromBox<D>(node + 32, packet + BOX, i32x4(8, 9, 10, 11));
  const d = keysFromBox<D>(node + 48, packet + BOX, i32x4(12, 13, 14, 15));
  for (let key = nextKey(a, b, c, d, 0); key <= keyLimitFor(radius); key = nextKey(a, b, c, d, <i32>key + 1)) {
    const lane = at(node, (<i32>key) & (LANES - 1));
    const child = index * LANES + ((<i32>key) & (LANES - 1));
    const seekers = bitsOf(
      reaching<D>(packet, lane),
      reaching<D>(packet + 16, lane),
      reaching<D>(packet + 32, lane),
      reaching<D>(packet + 48, lane),
    );
    if (seekers == 0) continue;
    if (level > 1) visitNode<D>(level - 1, child, load<f32>(lane, RADIUS));
    else if (load<i32>(lane, LAYERS) & NOT_A_CIRCLE) dismiss(seekers);
    else searchLeaf<D>(child, seekers);
  }
}

/** Stores one axis of the packet's box, from that axis's column. */
// @inline
function boundAxis(box: usize, packet: usize, column: usize): void {
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let lanes = packet; lanes < packet + COLUMN; lanes += 16) {
    const positions = v128.or(v128.load(lanes + column), f32x4.ne(v128.load(lanes, BOUND), v128.load(lanes, BOUND)));
    low = f32x4.pmin(low, positions);
    high = f32x4.pmax(high, positions);
  }
  v128.store(box, leastOf(low));
  v128.store(box, greatestOf(high), 48);
}

/** Searches for those of the packet's seekers that have one mask, and returns them. */
function searchWithMask<D>(mask: i32): i32 {
  const packet = targets.packet;
  let seekers = 0;
  probe().layers = i32x4.splat(mask);
  for (let i = 0; i < LANES; i += 4) {
    const isLeftOut = i32x4.ne(getFour(packet + MASK, i), probe().layers);
    setFour(packet + BOUND, i, v128.or(getFour(packet + NEAREST, i), isLeftOut));
    seekers |= (i32x4.bitmask(isLeftOut) ^ 15) << i;
  }
  boundAxis(packet + BOX, packet, X);
  boundAxis(packet + BOX + 16, packet, Y);
  if (isDeep<D>()) boundAxis(packet + BOX + 32, packet, Z);
  updateFurthest(packet);
  visitNode<D>(getInt(targets.header, ROOT_LEVEL), 0, Infinity);
  return seekers;
}

/** Improves on the best of the packet's first `count` seekers. Returns a bit for each that must search alone instead. */
export function searchTogether<D>(count: i32): i32 {
  dismissed = 0;
  for (let left = (1 << count) - 1; left != 0;) left &= ~searchWithMask<D>(getInt(targets.packet + MASK, ctz(left)));
  return dismissed;
}
