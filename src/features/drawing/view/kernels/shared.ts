// What the packing kernels share.
import { ROW_BITS } from '../../../../core/kernels/constants';
import { at, getFloat } from '../../../../core/kernels/rows';
import { packing } from '../../../../generated/layout';
import { RECORD_BYTES } from './format';

const LARGEST_HALF: f32 = 65504;
/** 2 to the −112: moves a float32's exponent to where a float16 has it. */
const HALF_REBIAS: f32 = 1.925929944387236e-34;
/** Spreads consecutive frame numbers over all 32 bits of a stamp. */
export const STAMP_STEP = <i32>0x9e3779b1;

// @inline
export function lens(index: i32): f32 {
  return getFloat(packing.lens, index);
}

// @inline
export function isHidden(row: i32): bool {
  return load<u8>(packing.hidden + row) != 0;
}

/** The lanes of four rows that have 0 in an array of bytes. */
// @inline
export function zeroLanes(bytes: usize, row: i32): v128 {
  return i32x4.eq(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(bytes + row))), i32x4.splat(0));
}

/** Adds to a layer's count from any thread, and returns what it was. */
// @inline
export function countIn(layer: i32, count: i32): i32 {
  return atomic.add<i32>(at(packing.layerCounts, layer), count);
}

/** Four float16 values, each in the low half of its lane. */
// @inline
export function halves(values: v128): v128 {
  const size = f32x4.mul(f32x4.pmin(f32x4.splat(LARGEST_HALF), f32x4.abs(values)), f32x4.splat(HALF_REBIAS));
  const rounded = i32x4.shr_u(i32x4.add(size, i32x4.splat(1 << 12)), 13);
  return v128.or(rounded, i32x4.shl(i32x4.shr_u(values, 31), 15));
}

/** Four floats as unsigned integers in the same order. */
// @inline
export function depthsOf(values: v128): v128 {
  // Adding 0 makes −0 the same as 0. A negative float orders backwards, so all its bits are turned over.
  const z = f32x4.add(values, f32x4.splat(0));
  return v128.xor(z, v128.or(i32x4.shr_s(z, 31), i32x4.splat(<i32>0x80000000)));
}

/** Writes one word of each vector, in order, to each of four records. */
// @inline
export function storeAcross(records: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = i32x4.shuffle(a, b, 0, 4, 1, 5);
  const cdLow = i32x4.shuffle(c, d, 0, 4, 1, 5);
  const abHigh = i32x4.shuffle(a, b, 2, 6, 3, 7);
  const cdHigh = i32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(records, i64x2.shuffle(abLow, cdLow, 0, 2));
  v128.store(records, i64x2.shuffle(abLow, cdLow, 1, 3), RECORD_BYTES);
  v128.store(records, i64x2.shuffle(abHigh, cdHigh, 0, 2), 2 * RECORD_BYTES);
  v128.store(records, i64x2.shuffle(abHigh, cdHigh, 1, 3), 3 * RECORD_BYTES);
}

/** Whether something `reach` around `centre`, or around `centre − step`, may be in view along one axis. */
// @inline
export function inView(centre: v128, step: v128, reach: v128, middle: f32, viewReach: f32): v128 {
  const distance = f32x4.abs(f32x4.sub(centre, f32x4.splat(middle)));
  return f32x4.le(distance, f32x4.add(f32x4.add(reach, f32x4.abs(step)), f32x4.splat(viewReach)));
}

/**
 * Appends the sort keys of the visible ones among four records from `first` on, and returns their end. A key is a layer,
 * a depth and a record, in that order.
 */
// @inline
export function addKeys(end: usize, first: i32, layers: v128, zIndexes: v128, visible: i32): usize {
  const depths = depthsOf(zIndexes);
  const low = v128.or(i32x4.shl(depths, ROW_BITS), i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3)));
  const high = v128.or(i32x4.shl(layers, ROW_BITS), i32x4.shr_u(depths, 32 - ROW_BITS));
  const front = i32x4.shuffle(low, high, 0, 4, 1, 5);
  const back = i32x4.shuffle(low, high, 2, 6, 3, 7);
  // The key of a hidden lane is overwritten by the next, which costs less than a branch that cannot be foreseen.
  v128.store64_lane(end, front, 0);
  end += (visible & 1) << 3;
  v128.store64_lane(end, front, 1);
  end += (visible & 2) << 2;
  v128.store64_lane(end, back, 0);
  end += (visible & 4) << 1;
  v128.store64_lane(end, back, 1);
  return end + (visible & 8);
}
