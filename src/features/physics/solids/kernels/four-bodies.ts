// Writing four bodies at a time, from a vector for each field. `fieldOf` reads them.
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { bounceAt, BOUNCES, FLAGS } from './body';

/** Writes one vector of each of four bodies, from a vector for each of the four fields from byte `at` on. */
// @inline
export function storeFields(a: usize, b: usize, c: usize, d: usize, at: i32, p: v128, q: v128, r: v128, s: v128): void {
  v128.store(a + at, lowHalves(lowLanes(p, q), lowLanes(r, s)));
  v128.store(b + at, highHalves(lowLanes(p, q), lowLanes(r, s)));
  v128.store(c + at, lowHalves(highLanes(p, q), highLanes(r, s)));
  v128.store(d + at, highHalves(highLanes(p, q), highLanes(r, s)));
}

/** Writes two neighbouring fields of four bodies. */
// @inline
export function storePairs(a: usize, b: usize, c: usize, d: usize, at: i32, first: v128, second: v128): void {
  v128.store64_lane(a + at, lowLanes(first, second), 0);
  v128.store64_lane(b + at, lowLanes(first, second), 1);
  v128.store64_lane(c + at, highLanes(first, second), 0);
  v128.store64_lane(d + at, highLanes(first, second), 1);
}

// @inline
export function bouncesOf(a: usize, b: usize, c: usize, d: usize, flags: v128): v128 {
  const bounces = f32x4(load<f32>(bounceAt(a)), load<f32>(bounceAt(b)), load<f32>(bounceAt(c)), load<f32>(bounceAt(d)));
  return v128.and(bounces, i32x4.ne(v128.and(flags, i32x4.splat(BOUNCES)), i32x4.splat(0)));
}

// @inline
export function storeFlags(a: usize, b: usize, c: usize, d: usize, flags: v128): void {
  v128.store32_lane(a, flags, 0, FLAGS);
  v128.store32_lane(b, flags, 1, FLAGS);
  v128.store32_lane(c, flags, 2, FLAGS);
  v128.store32_lane(d, flags, 3, FLAGS);
}
