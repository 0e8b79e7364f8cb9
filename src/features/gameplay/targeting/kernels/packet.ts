// Neighbours have nearly the same answer, so up to sixteen seekers from one leaf, or a few in a row, go through the tree
// as a packet. Each keeps a bound on its target's distance, and a leaf is measured, in float32 and with no branch, for those whose bound
// reaches it. At the end, the few circles within a seeker's bound are measured in float64, as `nearest` measures them.
//
// A seeker that reaches any other shape, or has too many near ties to keep, leaves the packet and searches alone.
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, getFloat, getFour, getInt, setFloat, setFour, setInt } from '../../../../core/kernels/rows';
import { entities, game, Target, targets } from '../../../../generated/layout';
import { packLanes } from '../../../physics/collision/kernels/lanes';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../../physics/collision/kernels/memory';
import { RELATIVE_ERROR } from '../../../physics/collision/kernels/sieve';
import { ITEM_LEAVES, LANES, NOT_A_CIRCLE, ROOT_LEVEL } from './format';
import { greatestOf, HIGH_X, HIGH_Y, HIGH_Z, LAYERS, leastOf, LOW_X, LOW_Y, LOW_Z, nodeAt, RADIUS } from './node';
import { keyLimitOf, keysOf, nextKey, probe, searchAlone, squareOfGap } from './search';

// The offsets of the packet's columns, which have a lane for each seeker.
const COLUMN = LANES * 4;
const X = 0;
const Y = COLUMN;
const Z = 2 * COLUMN;
const RANGE = 3 * COLUMN;
const MASK = 4 * COLUMN;
/** Its target is no further than this. It is NaN for a seeker that takes no part. */
const BOUND = 5 * COLUMN;
/** How far it is from the probe, which is in the packet's middle. */
const OFFSET = 6 * COLUMN;
/** Not the seekers': the radii of the leaf in hand, with −Infinity for a collider that is not sought. */
const RADII = 7 * COLUMN;
/** Its own place in the tree. */
const PLACE = 8 * COLUMN;
// These have a vector for each seeker. A leaf is four vectors, and each lane of these stands for that lane of them all.
/** The least key so far, the leaf that it is in, and the next least. */
const BEST = 9 * COLUMN;
const BEST_LEAF = 13 * COLUMN;
const SECOND = 17 * COLUMN;

/** A packet's seekers are from at most this many leaves in a row. */
const MAX_SPAN = 4;
/** Covers all that a key is short of the distance, as a share of the distance and of the radius. */
const MARGIN: f32 = 8 * RELATIVE_ERROR;
/** The squares of distances outside these overflow, or are lost. */
const TINY: f32 = 1e-18;
const HUGE: f32 = 1e18;

/** No leaf with a higher key is within any seeker's bound. */
let keyLimit = 0;
/** A bit for each seeker that has reached a leaf. */
let measured = 0;

// @inline
function updateKeyLimit(packet: usize): void {
  let reach = f32x4.splat(0);
  for (let lanes = packet; lanes < packet + COLUMN; lanes += 16) {
    reach = f32x4.pmax(reach, f32x4.add(v128.load(lanes, BOUND), v128.load(lanes, OFFSET)));
  }
  keyLimit = keyLimitOf(f32x4.extract_lane(greatestOf(reach), 0) * (1 + MARGIN) + TINY);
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
function bitsOf(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

/** As `keysOf`, for four circles of a leaf. The low bits are left for the caller. */
// @inline
function circleKeys<D>(circles: usize, radii: usize, x: v128, y: v128, z: v128, shrink: v128, high: v128): v128 {
  const toX = f32x4.sub(v128.load(circles, LOW_X), x);
  const toY = f32x4.sub(v128.load(circles, LOW_Y), y);
  let squared = f32x4.add(f32x4.mul(toX, toX), f32x4.mul(toY, toY));
  if (isDeep<D>()) {
    const toZ = f32x4.sub(v128.load(circles, LOW_Z), z);
    squared = f32x4.add(squared, f32x4.mul(toZ, toZ));
  }
  const distances = f32x4.sub(f32x4.mul(f32x4.sqrt(squared), shrink), v128.load(radii));
  return v128.and(i32x4.max_s(distances, i32x4.splat(0)), high);
}

/** `widest` is the largest radius in the leaf. A key's lowest two bits say which of the leaf's vectors it is from. */
function measureLeaf<D>(index: i32, seekers: i32, widest: f32): void {
  const packet = targets.packet;
  const leaf = nodeAt(0, index);
  for (let four: usize = 0; four < <usize>COLUMN; four += 16) {
    const isUnwanted = i32x4.eq(v128.and(v128.load(leaf + four, LAYERS), probe().layers), i32x4.splat(0));
    v128.store(
      packet + four,
      v128.bitselect(f32x4.splat(-Infinity), v128.load(leaf + four, RADIUS), isUnwanted),
      RADII,
    );
  }
  const shrink = f32x4.splat(1 - RELATIVE_ERROR);
  const high = i32x4.splat(-4);
  const one = i32x4.splat(1);
  const two = i32x4.add(one, one);
  const slack = MARGIN * widest + TINY;
  for (; seekers != 0; seekers &= seekers - 1) {
    const seeker = at(packet, ctz(seekers));
    const kept = packet + ((<usize>ctz(seekers)) << 4);
    // A seeker does not find itself.
    const self = load<i32>(seeker, PLACE) - index * LANES;
    const isHere = <u32>self < <u32>LANES;
    const radius = isHere ? getFloat(packet + RADII, self) : 0;
    if (isHere) setFloat(packet + RADII, self, -Infinity);
    const x = v128.load32_splat(seeker, X);
    const y = v128.load32_splat(seeker, Y);
    const z = v128.load32_splat(seeker, Z);
    const a = circleKeys<D>(leaf, packet + RADII, x, y, z, shrink, high);
    const b = v128.or(circleKeys<D>(leaf + 16, packet + RADII + 16, x, y, z, shrink, high), one);
    const c = circleKeys<D>(leaf + 32, packet + RADII + 32, x, y, z, shrink, high);
    const d = v128.or(circleKeys<D>(leaf + 48, packet + RADII + 48, x, y, z, shrink, high), one);
    if (isHere) setFloat(packet + RADII, self, radius);

    const front = i32x4.min_s(a, b);
    const back = v128.or(i32x4.min_s(c, d), two);
    const least = i32x4.min_s(front, back);
    const best = v128.load(kept, BEST);
    let second = i32x4.min_s(i32x4.max_s(front, back), i32x4.min_s(i32x4.max_s(a, b), i32x4.max_s(c, d)));
    second = i32x4.min_s(second, i32x4.min_s(i32x4.max_s(best, least), v128.load(kept, SECOND)));
    v128.store(kept, second, SECOND);
    v128.store(
      kept,
      v128.bitselect(i32x4.splat(index), v128.load(kept, BEST_LEAF), i32x4.gt_s(best, least)),
      BEST_LEAF,
    );
    v128.store(kept, i32x4.min_s(best, least), BEST);

    let nearest = i32x4.min_s(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
    nearest = i32x4.min_s(nearest, i32x4.shuffle(nearest, nearest, 1, 0, 3, 2));
    const bound = f32x4.splat(f32x4.extract_lane(nearest, 0) * (1 + MARGIN) + slack);
    v128.store32_lane(seeker, f32x4.pmin(v128.load32_splat(seeker, BOUND), bound), 0, BOUND);
  }
}

function dismiss(seekers: i32): void {
  for (; seekers != 0; seekers &= seekers - 1) setFloat(targets.packet + BOUND, ctz(seekers), NaN);
}

function visitNode<D>(level: i32, index: i32): void {
  const packet = targets.packet;
  const node = nodeAt(level, index);
  const a = keysOf<D>(node, 0);
  const b = keysOf<D>(node, 4);
  const c = keysOf<D>(node, 8);
  const d = keysOf<D>(node, 12);
  for (let key = nextKey(a, b, c, d, 0); key <= keyLimit; key = nextKey(a, b, c, d, <i32>key + 1)) {
    const lane = at(node, (<i32>key) & (LANES - 1));
    const child = index * LANES + ((<i32>key) & (LANES - 1));
    const seekers = bitsOf(
      reaching<D>(packet, lane),
      reaching<D>(packet + 16, lane),
      reaching<D>(packet + 32, lane),
      reaching<D>(packet + 48, lane),
    );
    if (seekers == 0) continue;
    if (level > 1) {
      visitNode<D>(level - 1, child);
      continue;
    }
    measured |= seekers;
    if (load<i32>(lane, LAYERS) & NOT_A_CIRCLE) dismiss(seekers);
    else measureLeaf<D>(child, seekers, load<f32>(lane, RADIUS));
    updateKeyLimit(packet);
  }
}

/** Writes a seeker's target from the keys that it has kept, and returns whether those were enough to tell. */
// @inline
function settle<D>(packet: usize, i: i32, row: i32): bool {
  const seeker = at(packet, i);
  const kept = packet + ((<usize>i) << 4);
  const bound = load<f32>(seeker, BOUND);
  const limit = i32x4.splat(keyLimitOf(bound) + 1);
  if (!(bound < HUGE) || v128.any_true(i32x4.lt_s(v128.load(kept, SECOND), limit))) return false;
  let bestDistance: f64 = load<f32>(seeker, RANGE);
  let bestRow = -1;
  for (let lanes = i32x4.bitmask(i32x4.lt_s(v128.load(kept, BEST), limit)); lanes != 0; lanes &= lanes - 1) {
    const lane = ctz(lanes);
    const leaf = getInt(kept + BEST_LEAF, lane);
    const member = 4 * (getInt(kept + BEST, lane) & 3) + lane;
    const circle = at(nodeAt(0, leaf), member);
    const other = getInt(targets.rows, leaf * LANES + member);
    const x = <f64>load<f32>(seeker, X) - load<f32>(circle, LOW_X);
    const y = <f64>load<f32>(seeker, Y) - load<f32>(circle, LOW_Y);
    const z: f64 = isDeep<D>() ? <f64>load<f32>(seeker, Z) - load<f32>(circle, LOW_Z) : 0;
    const gap = sqrt(x * x + y * y + z * z) - load<f32>(circle, RADIUS);
    const distance = (gap + abs(gap)) * 0.5;
    if (distance > bestDistance || (distance == bestDistance && <u32>other >= <u32>bestRow)) continue;
    bestDistance = distance;
    bestRow = other;
  }
  if (bestRow < 0) return true;
  const entity = getInt(entities.handles, bestRow);
  if (entity == 0) return false;
  setInt(Target.entity, row, entity);
  setFloat(Target.distance, row, <f32>bestDistance);
  return true;
}

/** The middle of the seekers that take part, along the axis of a column, in every lane. */
// @inline
function middleOf(packet: usize, column: usize): v128 {
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let lanes = packet; lanes < packet + COLUMN; lanes += 16) {
    const positions = v128.or(v128.load(lanes + column), f32x4.ne(v128.load(lanes, BOUND), v128.load(lanes, BOUND)));
    low = f32x4.pmin(low, positions);
    high = f32x4.pmax(high, positions);
  }
  const half = f32x4.splat(0.5);
  return f32x4.add(f32x4.mul(leastOf(low), half), f32x4.mul(greatestOf(high), half));
}

/** Searches for those of the packet's seekers that have one mask, and returns them. */
function searchWithMask<D>(mask: i32): i32 {
  const packet = targets.packet;
  const from = probe();
  let seekers = 0;
  from.layers = i32x4.splat(mask);
  for (let i = 0; i < LANES; i += 4) {
    const isLeftOut = i32x4.ne(getFour(packet + MASK, i), from.layers);
    setFour(packet + BOUND, i, v128.or(getFour(packet + RANGE, i), isLeftOut));
    seekers |= (i32x4.bitmask(isLeftOut) ^ 15) << i;
  }
  from.x = middleOf(packet, X);
  from.y = middleOf(packet, Y);
  if (isDeep<D>()) from.z = middleOf(packet, Z);
  for (let lanes = packet; lanes < packet + COLUMN; lanes += 16) {
    const x = f32x4.sub(v128.load(lanes, X), from.x);
    const y = f32x4.sub(v128.load(lanes, Y), from.y);
    const z = isDeep<D>() ? f32x4.sub(v128.load(lanes, Z), from.z) : f32x4.splat(0);
    v128.store(lanes, f32x4.sqrt(f32x4.add(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)), f32x4.mul(z, z))), OFFSET);
  }
  updateKeyLimit(packet);
  visitNode<D>(getInt(targets.header, ROOT_LEVEL), 0);
  return seekers;
}

// @inline
function seekerAt(places: usize, i: i32): v128 {
  return getFour(targets.seekers, 4 * getInt(places, i));
}

/** Takes the seekers at `count` places from `targets.seekers`. The list is readable for sixteen. */
// @inline
function fillPacket<D>(packet: usize, places: usize, count: i32): void {
  const none = i32x4.splat(i32.MAX_VALUE);
  for (let i = 0; i < LANES; i += 4) {
    const a = seekerAt(places, i);
    const b = seekerAt(places, i + 1);
    const c = seekerAt(places, i + 2);
    const d = seekerAt(places, i + 3);
    const isUsed = i32x4.gt_s(i32x4.splat(count - i), i32x4(0, 1, 2, 3));
    setFour(packet + X, i, lowHalves(lowLanes(a, b), lowLanes(c, d)));
    setFour(packet + Y, i, highHalves(lowLanes(a, b), lowLanes(c, d)));
    setFour(packet + RANGE, i, lowHalves(highLanes(a, b), highLanes(c, d)));
    setFour(packet + MASK, i, v128.and(highHalves(highLanes(a, b), highLanes(c, d)), isUsed));
    setFour(packet + PLACE, i, getFour(places, i));
  }
  if (isDeep<D>())
    for (let i = 0; i < count; i++) setFloat(packet + Z, i, getFloat(targets.seekerDepths, getInt(places, i)));
  for (let kept = packet; kept < packet + 4 * COLUMN; kept += 16) {
    v128.store(kept, none, BEST);
    v128.store(kept, none, SECOND);
  }
}

function searchPacket<D>(places: usize, count: i32): void {
  const packet = targets.packet;
  fillPacket<D>(packet, places, count);
  for (let left = (1 << count) - 1; left != 0;) {
    measured = 0;
    left &= ~searchWithMask<D>(getInt(packet + MASK, ctz(left)));
    for (let seekers = measured; seekers != 0; seekers &= seekers - 1) {
      const row = getInt(targets.rows, getInt(places, ctz(seekers)));
      if (!settle<D>(packet, ctz(seekers), row)) searchAlone<D>(row);
    }
  }
}

/** Searches for the seekers that seekers.ts has left in one work item's leaves. */
export function searchPackets(item: i32, leaves: i32): void {
  const places = targets.seekingPlaces;
  let end = places;
  for (let leaf = item * ITEM_LEAVES, last = min(leaf + ITEM_LEAVES, leaves); leaf < last; leaf++) {
    const flags = targets.isSeeking + <usize>leaf * LANES;
    const lanes = i8x16.bitmask(v128.load(flags));
    if (lanes == 0) continue;
    v128.store(flags, i32x4.splat(0));
    for (let i = 0; i < LANES; i += 4) {
      end = packLanes(end, i32x4.add(i32x4.splat(leaf * LANES + i), i32x4(0, 1, 2, 3)), (lanes >> i) & 15);
    }
  }
  memory.fill(end, 0, COLUMN);
  for (let next = places; next < end;) {
    // A packet takes whole leaves, so that a crowd in which everyone seeks has one packet to a leaf.
    const firstLeaf = load<i32>(next) / LANES;
    const most = min(<i32>((end - next) >> 2), LANES);
    const cut = most == LANES && at(next, LANES) < end ? getInt(next, LANES) & -LANES : i32.MAX_VALUE;
    const limit = i32x4.splat(min((firstLeaf + MAX_SPAN) * LANES, cut));
    const isBelow = bitsOf(
      i32x4.lt_s(v128.load(next), limit),
      i32x4.lt_s(v128.load(next, 16), limit),
      i32x4.lt_s(v128.load(next, 32), limit),
      i32x4.lt_s(v128.load(next, 48), limit),
    );
    const count = min(ctz(~isBelow), most);
    if (game.dimensions == 3) searchPacket<Deep>(next, count);
    else searchPacket<Flat>(next, count);
    next = at(next, count);
  }
}
