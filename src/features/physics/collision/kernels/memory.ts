// The records of the indexes, and the small helpers that the collision kernels share. format.ts describes a record.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at } from '../../../../core/kernels/rows';
import { collision } from '../../../../generated/layout';
import { RECORD_FILTER, RECORD_TAG } from './format';

export const RECORD_BYTES = 32;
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

// @inline
export function tagIn(slot: i32): i32 {
  return load<i32>(recordAt(slot), RECORD_TAG * 4);
}

// @inline
export function rowIn(slot: i32): i32 {
  return tagIn(slot) & ROW_MASK;
}

// @inline
export function filterIn(slot: i32): i32 {
  return load<i32>(recordAt(slot), RECORD_FILTER * 4);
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

/**
 * The word at a constant byte `offset` from each of four addresses. It loads whole vectors, so that the compiler shares
 * the loads and shuffles among the fields that lie in one vector.
 */
// @inline
export function fieldOf(a: usize, b: usize, c: usize, d: usize, offset: i32): v128 {
  const front = interleaved(a, b, offset);
  const back = interleaved(c, d, offset);
  return offset & 4 ? highHalves(front, back) : lowHalves(front, back);
}

// @inline
function interleaved(a: usize, b: usize, offset: i32): v128 {
  const first = v128.load(a + (offset & ~15));
  const second = v128.load(b + (offset & ~15));
  return offset & 8 ? highLanes(first, second) : lowLanes(first, second);
}

/** The floats at the address `b`, less those at `a`. */
// @inline
export function difference(a: usize, b: usize): v128 {
  return f32x4.sub(v128.load(b), v128.load(a));
}

/** Two pairs of words, interleaved. */
// @inline
export function loadPairs(first: usize, second: usize): v128 {
  return lowLanes(v128.load64_zero(first), v128.load64_zero(second));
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
