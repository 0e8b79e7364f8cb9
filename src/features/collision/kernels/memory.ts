// Where the collision data lies, and how to address it. format.ts describes it.
import { at, getInt } from '../../../core/kernels/rows';
import { collision } from '../../../generated/layout';
import { GROUP_WORDS, HEADER_GROUP_COUNTS, MAX_GROUPS } from './format';

/** Bounds are widened by this factor and this much more, so that they cover all that the float32 test can accept. */
export const PAD_FACTOR: f32 = 1.00000095367431640625;
export const PAD: f32 = 1e-18;
/** Adding this to a float below 2^22 rounds it to a whole number, which is then the low bits of the sum. */
export const ROUNDER: f32 = 12582912;

// @inline
export function recordAt(slot: i32): usize {
  return collision.records + ((<usize>slot) << 5);
}

// @inline
export function depthAt(slot: i32): usize {
  return collision.depths + ((<usize>slot) << 3);
}

/** Add a quarter of a record's address to this, to get the address of its depth. */
// @inline
export function depthsByRecord(): usize {
  return depthAt(0) - (recordAt(0) >>> 2);
}

/** Groups are numbered across the indexes. */
// @inline
export function groupAt(group: i32): usize {
  return at(collision.groups, group * GROUP_WORDS);
}

// @inline
export function firstGroupOf(index: i32): i32 {
  return index * MAX_GROUPS;
}

// @inline
export function endGroupOf(index: i32): i32 {
  return index * MAX_GROUPS + getInt(collision.header, HEADER_GROUP_COUNTS + index);
}

/** Whether each of two filters has a layer of the other in its mask. */
// @inline
export function filtersMeet(a: i32, b: i32): bool {
  const shared = a & rotl<i32>(b, 16);
  return (shared & 0xffff) != 0 && shared >>> 16 != 0;
}

// @inline
export function lowLanes(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 0, 4, 1, 5);
}

// @inline
export function highLanes(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 2, 6, 3, 7);
}

// @inline
export function lowHalves(a: v128, b: v128): v128 {
  return i64x2.shuffle(a, b, 0, 2);
}

// @inline
export function highHalves(a: v128, b: v128): v128 {
  return i64x2.shuffle(a, b, 1, 3);
}

/** Turns `count` counters, a multiple of four, into running totals that start from `total`. */
export function accumulate(counters: usize, count: i32, total: i32): void {
  const zero = i32x4.splat(0);
  let carry = i32x4.splat(total);
  for (const end = at(counters, count); counters < end; counters += 16) {
    let sums = v128.load(counters);
    sums = i32x4.add(sums, i64x2.shl(sums, 32));
    sums = i32x4.add(sums, lowHalves(zero, i32x4.shuffle(sums, sums, 1, 1, 1, 1)));
    v128.store(counters, i32x4.add(sums, carry));
    carry = i32x4.add(carry, i32x4.shuffle(sums, sums, 3, 3, 3, 3));
  }
}
