// Arithmetic on one shape at a time. A vector is x, y, z and 0. A size is a core's half extents, then the radius around it.
import { finiteLanes } from '../../../../core/kernels/rows';
import { game } from '../../../../generated/layout';

export const FLOAT_EPSILON: f32 = 0.00000011920929;

// @inline
export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

// @inline
export function xOf(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

// @inline
export function yOf(a: v128): f32 {
  return f32x4.extract_lane(a, 1);
}

// @inline
export function zOf(a: v128): f32 {
  return f32x4.extract_lane(a, 2);
}

// @inline
export function radiusOf(size: v128): f32 {
  return f32x4.extract_lane(size, 3);
}

// @inline
export function along(a: v128, axis: i32): f32 {
  return axis == 0 ? xOf(a) : axis == 1 ? yOf(a) : zOf(a);
}

/** All bits of one axis's lane. */
// @inline
export function laneOf(axis: i32): v128 {
  return i32x4.eq(i32x4.splat(axis), i32x4(0, 1, 2, 3));
}

// @inline
export function onAxis(axis: i32, length: f32): v128 {
  return v128.and(f32x4.splat(length), laneOf(axis));
}

/** The axis that a unit vector lies on, or −1. */
// @inline
export function axisOf(unit: v128): i32 {
  const lanes = i32x4.bitmask(f32x4.eq(f32x4.abs(unit), f32x4.splat(1)));
  return lanes == 0 ? -1 : ctz(lanes);
}

// @inline
export function scaled(a: v128, factor: f32): v128 {
  return f32x4.mul(a, f32x4.splat(factor));
}

// @inline
export function dot(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  return xOf(products) + yOf(products) + zOf(products);
}

/** Four dot products in 2D at once, from a vector for each coordinate. */
// @inline
export function dots(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by));
}

/** The greatest length along any axis. */
// @inline
export function largest(a: v128): f32 {
  const sizes = f32x4.abs(a);
  const pairs = f32x4.pmax(sizes, i32x4.shuffle(sizes, sizes, 1, 0, 3, 2));
  return xOf(f32x4.pmax(pairs, i32x4.shuffle(pairs, pairs, 2, 3, 0, 1)));
}

// @inline
export function isFiniteVector(a: v128): bool {
  return i32x4.all_true(finiteLanes(a));
}

// @inline
export function halfExtents(size: v128): v128 {
  const axes = i32x4(-1, -1, game.dimensions == 3 ? -1 : 0, 0);
  return v128.and(f32x4.add(size, i32x4.shuffle(size, size, 3, 3, 3, 3)), axes);
}

// @inline
export function isZero(a: v128): bool {
  return !v128.any_true(f32x4.ne(a, f32x4.splat(0)));
}

// In memory, a vector has only a float for each of the game's dimensions.

// @inline
export function loadVector(address: usize): v128 {
  return v128.and(v128.load(address), i32x4(-1, -1, game.dimensions == 3 ? -1 : 0, 0));
}

// @inline
export function storeVector(address: usize, a: v128): void {
  v128.store64_lane(address, a, 0);
  if (game.dimensions == 3) v128.store32_lane(address, a, 2, 8);
}
