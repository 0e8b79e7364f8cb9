// The exact test of candidate pairs, four at a time, and their normals and depths.
//
// Every shape is a box with rounded edges. On each axis, gap = |Δ| − the sum of the boxes' half extents. A pair touches
// when the length of the positive gaps is at most the sum of the radii. A is always the lower row, so a contact's bits
// do not depend on which of the two found the other.
import { ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, getFour, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { collision, contacts, game, narrow } from '../../../../generated/layout';
import { HEADER_CONTACTS, HEADER_TAGS, NARROW_BATCH, RECORD_FILTER, RECORD_HALF_X, RECORD_HALF_Y } from './format';
import { RECORD_TAG, TAG_EVENTS, TAG_HUGE, TAG_SOLID, TAG_SWEPT } from './format';
import { lastNormal, MISS } from './geometry';
import { packingFor } from './lanes';
import { depthsByRecord, difference, fieldOf, filterIn, filtersMeet, highHalves, loadPairs, lowHalves } from './memory';
import { lowLanes, RECORD_BYTES, recordAt, rowIn, tagIn } from './memory';
import { findFirstTouch } from './sweep';

// The columns of `narrow.hits`, in bytes.
const COLUMN = (NARROW_BATCH + 16) * 4;
const ROW_A = 0;
const ROW_B = COLUMN;
const NORMAL_X = 2 * COLUMN;
const NORMAL_Y = 3 * COLUMN;
const DEPTH = 4 * COLUMN;
const NORMAL_Z = 5 * COLUMN;

// @inline
export function isOverLimit(): bool {
  return <u32>atomic.load<i32>(at(collision.header, HEADER_CONTACTS)) > <u32>collision.maxContacts;
}

/** Reserves room for `count` contacts, and returns the number of the first, or −1 if that exceeds `maxContacts`. */
export function claim(count: i32, tags: i32): i32 {
  if (tags & ~getInt(collision.header, HEADER_TAGS)) atomic.or<i32>(at(collision.header, HEADER_TAGS), tags);
  const first = atomic.add<i32>(at(collision.header, HEADER_CONTACTS), count);
  return first + count > collision.maxContacts ? -1 : first;
}

/** Tests a pair with a swept, oriented or huge shape. A pair that starts the tick touching has time 0. */
function testInFloat64(slot: i32, other: i32): void {
  const ordered = rowIn(slot) < rowIn(other);
  const slotA = ordered ? slot : other;
  const slotB = ordered ? other : slot;
  if (!filtersMeet(filterIn(slotA), filterIn(slotB))) return;

  const touch = findFirstTouch(slotA, slotB);
  const time = f64x2.extract_lane(touch, 0);
  if (time == MISS) return;
  const tagA = tagIn(slotA);
  const tagB = tagIn(slotB);
  const tags = ((tagA | tagB) & (TAG_EVENTS | TAG_SWEPT)) | (tagA & tagB & TAG_SOLID);
  const contact = claim(1, tags);
  if (contact < 0) return;
  setInt(contacts.rowA, contact, (tagA & ROW_MASK) | tags);
  setInt(contacts.rowB, contact, tagB & ROW_MASK);
  setFloat(contacts.normalX, contact, <f32>lastNormal().x);
  setFloat(contacts.normalY, contact, <f32>lastNormal().y);
  setFloat(contacts.normalZ, contact, <f32>lastNormal().z);
  setFloat(contacts.depth, contact, <f32>min<f64>(f64x2.extract_lane(touch, 1), f32.MAX_VALUE));
  setFloat(contacts.time, contact, <f32>abs(time));
}

/** Gives `size` the sign of `side`. A `side` of −0 counts as positive, and the result is never −0. */
// @inline
function signed(size: v128, side: v128): v128 {
  const zero = f32x4.splat(0);
  return f32x4.add(v128.xor(size, i32x4.shl(f32x4.lt(side, zero), 31)), zero);
}

/** The two records of a candidate pair, given those of the batch's first seeker and the group's first target. */
// @inline
function seekerOf(seekers: usize, pair: i32): usize {
  return seekers + <usize>(pair >>> ROW_BITS) * RECORD_BYTES;
}

// @inline
function targetOf(targets: usize, pair: i32): usize {
  return targets + <usize>(pair & ROW_MASK) * RECORD_BYTES;
}

/** The gap between two shapes' cores on an axis. A sphere's core is a point. */
// @inline
export function gapOn(offset: v128, halfA: v128, roundA: v128, halfB: v128, roundB: v128): v128 {
  return f32x4.sub(f32x4.abs(offset), f32x4.add(v128.andnot(halfA, roundA), v128.andnot(halfB, roundB)));
}

/** Tests `count` candidates, at most NARROW_BATCH, and returns how many bytes of each column of hits it filled. */
function testBatch<D>(pairs: usize, count: i32, firstSeeker: i32, firstTarget: i32): usize {
  const seekers = recordAt(firstSeeker);
  const targets = recordAt(firstTarget);
  const zero = f32x4.splat(0);
  let out = narrow.hits;
  for (let left = count; left > 0; left -= 4, pairs += 16) {
    const a0 = seekerOf(seekers, getInt(pairs, 0));
    const b0 = targetOf(targets, getInt(pairs, 0));
    const a1 = seekerOf(seekers, getInt(pairs, 1));
    const b1 = targetOf(targets, getInt(pairs, 1));
    const a2 = seekerOf(seekers, getInt(pairs, 2));
    const b2 = targetOf(targets, getInt(pairs, 2));
    const a3 = seekerOf(seekers, getInt(pairs, 3));
    const b3 = targetOf(targets, getInt(pairs, 3));

    const tagA = fieldOf(a0, a1, a2, a3, RECORD_TAG * 4);
    const filterA = fieldOf(a0, a1, a2, a3, RECORD_FILTER * 4);
    const tagB = fieldOf(b0, b1, b2, b3, RECORD_TAG * 4);
    const filterB = fieldOf(b0, b1, b2, b3, RECORD_FILTER * 4);
    const shared = v128.and(filterA, v128.or(i32x4.shl(filterB, 16), i32x4.shr_u(filterB, 16)));
    let lanes = i32x4.bitmask(i32x4.eq(i16x8.eq(shared, zero), zero)) & ((1 << min(left, 4)) - 1);

    const eitherTag = v128.or(tagA, tagB);
    let slowLanes = lanes & ~i32x4.bitmask(i32x4.eq(v128.and(eitherTag, i32x4.splat(TAG_SWEPT | TAG_HUGE)), zero));
    for (lanes &= ~slowLanes; slowLanes != 0; slowLanes &= slowLanes - 1) {
      const pair = getInt(pairs, ctz(slowLanes));
      testInFloat64(firstSeeker + (pair >>> ROW_BITS), firstTarget + (pair & ROW_MASK));
    }

    const rowA = v128.and(tagA, i32x4.splat(ROW_MASK));
    const rowB = v128.and(tagB, i32x4.splat(ROW_MASK));
    // The sign bit, where the seeker is B.
    const flip = i32x4.shl(i32x4.gt_s(rowA, rowB), 31);
    const roundA = i32x4.shr_s(tagA, 31);
    const roundB = i32x4.shr_s(tagB, 31);
    let front = lowLanes(difference(a0, b0), difference(a1, b1));
    let back = lowLanes(difference(a2, b2), difference(a3, b3));
    const x = v128.xor(lowHalves(front, back), flip);
    const y = v128.xor(highHalves(front, back), flip);
    const halfXA = fieldOf(a0, a1, a2, a3, RECORD_HALF_X * 4);
    const halfYA = fieldOf(a0, a1, a2, a3, RECORD_HALF_Y * 4);
    const halfXB = fieldOf(b0, b1, b2, b3, RECORD_HALF_X * 4);
    const halfYB = fieldOf(b0, b1, b2, b3, RECORD_HALF_Y * 4);

    const radius = f32x4.add(v128.and(halfXA, roundA), v128.and(halfXB, roundB));
    const gapX = gapOn(x, halfXA, roundA, halfXB, roundB);
    const gapY = gapOn(y, halfYA, roundA, halfYB, roundB);
    const outX = f32x4.pmax(gapX, zero);
    const outY = f32x4.pmax(gapY, zero);
    let squared = f32x4.add(f32x4.mul(outX, outX), f32x4.mul(outY, outY));
    let widest = f32x4.pmax(gapX, gapY);
    let z = zero;
    let outZ = zero;
    if (isDeep<D>()) {
      const toDepth = depthsByRecord();
      front = loadPairs(toDepth + (a0 >>> 2), toDepth + (a1 >>> 2));
      back = loadPairs(toDepth + (a2 >>> 2), toDepth + (a3 >>> 2));
      const zA = lowHalves(front, back);
      const halfZA = highHalves(front, back);
      front = loadPairs(toDepth + (b0 >>> 2), toDepth + (b1 >>> 2));
      back = loadPairs(toDepth + (b2 >>> 2), toDepth + (b3 >>> 2));
      z = v128.xor(f32x4.sub(lowHalves(front, back), zA), flip);
      const gapZ = gapOn(z, halfZA, roundA, highHalves(front, back), roundB);
      outZ = f32x4.pmax(gapZ, zero);
      squared = f32x4.add(squared, f32x4.mul(outZ, outZ));
      widest = f32x4.pmax(widest, gapZ);
    }
    lanes &= i32x4.bitmask(f32x4.le(squared, f32x4.mul(radius, radius)));

    // Where the boxes themselves overlap, the way out is along the axis of the widest gap.
    const distance = f32x4.sqrt(squared);
    const apart = f32x4.gt(squared, zero);
    const byX = f32x4.eq(gapX, widest);
    const byY = v128.andnot(f32x4.eq(gapY, widest), byX);
    const one = f32x4.splat(1);
    const normalX = signed(v128.bitselect(f32x4.div(outX, distance), v128.and(byX, one), apart), x);
    const normalY = signed(v128.bitselect(f32x4.div(outY, distance), v128.and(byY, one), apart), y);
    const depth = f32x4.pmax(zero, f32x4.sub(radius, v128.bitselect(distance, widest, apart)));
    const tags = v128.or(
      v128.and(eitherTag, i32x4.splat(TAG_EVENTS)),
      v128.and(v128.and(tagA, tagB), i32x4.splat(TAG_SOLID)),
    );

    const packing = packingFor(lanes);
    v128.store(out, i8x16.swizzle(v128.or(i32x4.min_s(rowA, rowB), tags), packing), ROW_A);
    v128.store(out, i8x16.swizzle(i32x4.max_s(rowA, rowB), packing), ROW_B);
    v128.store(out, i8x16.swizzle(normalX, packing), NORMAL_X);
    v128.store(out, i8x16.swizzle(normalY, packing), NORMAL_Y);
    v128.store(out, i8x16.swizzle(depth, packing), DEPTH);
    if (isDeep<D>()) {
      const normalZ = signed(v128.bitselect(f32x4.div(outZ, distance), v128.andnot(one, v128.or(byX, byY)), apart), z);
      v128.store(out, i8x16.swizzle(normalZ, packing), NORMAL_Z);
    }
    out = at(out, popcnt(lanes));
  }
  return out - narrow.hits;
}

/** Copies this thread's hits to the world's contacts. */
function publish(bytes: usize): void {
  const hits = narrow.hits;
  const count = <i32>(bytes >>> 2);
  let tags = i32x4.splat(0);
  v128.store(hits + bytes, tags);
  for (let i = 0; i < count; i += 4) tags = v128.or(tags, getFour(hits, i));
  tags = v128.or(tags, highHalves(tags, tags));
  const first = claim(count, (i32x4.extract_lane(tags, 0) | i32x4.extract_lane(tags, 1)) & ~ROW_MASK);
  if (first < 0) return;
  memory.copy(at(contacts.rowA, first), hits + ROW_A, bytes);
  memory.copy(at(contacts.rowB, first), hits + ROW_B, bytes);
  memory.copy(at(contacts.normalX, first), hits + NORMAL_X, bytes);
  memory.copy(at(contacts.normalY, first), hits + NORMAL_Y, bytes);
  memory.copy(at(contacts.depth, first), hits + DEPTH, bytes);
  if (game.dimensions == 3) memory.copy(at(contacts.normalZ, first), hits + NORMAL_Z, bytes);
}

/** Turns this thread's candidates, up to the address `end`, into contacts. Returns false once the limit is passed. */
export function testCandidates(end: usize, firstSeeker: i32, firstTarget: i32): bool {
  // The lanes past the last candidate must still name real slots.
  v128.store(end, i32x4.splat(0));
  for (let pairs = collision.candidates; pairs < end; pairs += NARROW_BATCH * 4) {
    const count = min(<i32>((end - pairs) >>> 2), NARROW_BATCH);
    const bytes =
      game.dimensions == 3
        ? testBatch<Deep>(pairs, count, firstSeeker, firstTarget)
        : testBatch<Flat>(pairs, count, firstSeeker, firstTarget);
    if (bytes > 0) publish(bytes);
  }
  return !isOverLimit();
}
