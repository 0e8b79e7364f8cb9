// Reading and writing four bodies at a time, as a vector for each field.
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { bounceAt, BOUNCES, DEPTH, MOTION, TRAITS } from './body';

// Reading takes two steps. The first pairs up two bodies' fields, and `lowHalves` or `highHalves` then picks one.

// @inline
export function firstFields(a: usize, b: usize, part: i32): v128 {
  return lowLanes(v128.load(a + part), v128.load(b + part));
}

// @inline
export function lastFields(a: usize, b: usize, part: i32): v128 {
  return highLanes(v128.load(a + part), v128.load(b + part));
}

// @inline
export function storeMotions(a: usize, b: usize, c: usize, d: usize, x: v128, y: v128, vx: v128, vy: v128): void {
  v128.store(a, lowHalves(lowLanes(x, y), lowLanes(vx, vy)), MOTION);
  v128.store(b, highHalves(lowLanes(x, y), lowLanes(vx, vy)), MOTION);
  v128.store(c, lowHalves(highLanes(x, y), highLanes(vx, vy)), MOTION);
  v128.store(d, highHalves(highLanes(x, y), highLanes(vx, vy)), MOTION);
}

// @inline
export function storePositions(a: usize, b: usize, c: usize, d: usize, x: v128, y: v128): void {
  v128.store64_lane(a, lowLanes(x, y), 0, MOTION);
  v128.store64_lane(b, lowLanes(x, y), 1, MOTION);
  v128.store64_lane(c, highLanes(x, y), 0, MOTION);
  v128.store64_lane(d, highLanes(x, y), 1, MOTION);
}

// @inline
export function bouncesOf(a: usize, b: usize, c: usize, d: usize, traits: v128): v128 {
  const bounces = f32x4(load<f32>(bounceAt(a)), load<f32>(bounceAt(b)), load<f32>(bounceAt(c)), load<f32>(bounceAt(d)));
  return v128.and(bounces, i32x4.ne(v128.and(traits, i32x4.splat(BOUNCES)), i32x4.splat(0)));
}

// @inline
export function storeDepths(a: usize, b: usize, c: usize, d: usize, z: v128, vz: v128): void {
  v128.store64_lane(a, lowLanes(z, vz), 0, DEPTH);
  v128.store64_lane(b, lowLanes(z, vz), 1, DEPTH);
  v128.store64_lane(c, highLanes(z, vz), 0, DEPTH);
  v128.store64_lane(d, highLanes(z, vz), 1, DEPTH);
}

// @inline
export function storeTraits(a: usize, b: usize, c: usize, d: usize, traits: v128): void {
  v128.store32_lane(a, traits, 0, TRAITS);
  v128.store32_lane(b, traits, 1, TRAITS);
  v128.store32_lane(c, traits, 2, TRAITS);
  v128.store32_lane(d, traits, 3, TRAITS);
}
