// What the packing kernels share.
import { at, getFloat } from '../../../../core/kernels/rows';
import { packing } from '../../../../generated/layout';

const LARGEST_HALF: f32 = 65504;
/** 2 to the −112: moves a float32's exponent to where a float16 has it. */
const HALF_REBIAS: f32 = 1.925929944387236e-34;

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
