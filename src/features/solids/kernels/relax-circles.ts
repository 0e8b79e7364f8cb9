// relax.ts for the pairs that make up most of a crowd: two circles in 2D that do not bounce and rest on no wall.
// With so little to ask, a body's position and velocity can stay together in one vector.

import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { BUILD, dampingOf, INVERSE_MASS, MOTION } from './body';

import { ALONE } from './strips';

/** Keeps two circles that have come to share a centre from dividing by 0. */
const LEAST_SQUARE: f32 = 1e-14;

// @inline
function difference(a: usize, b: usize): v128 {
  return f32x4.sub(v128.load(b, MOTION), v128.load(a, MOTION));
}

/** The sum of the radii, and of the inverse masses. */
// @inline
function sums(a: usize, b: usize): v128 {
  return f32x4.add(v128.load64_zero(a, BUILD), v128.load64_zero(b, BUILD));
}

/** The last lane is the sum of the traits. */
// @inline
function builds(a: usize, b: usize): v128 {
  return i32x4.add(v128.load(a, BUILD), v128.load(b, BUILD));
}

/** `amounts` is the push twice and the kick twice, as multiples of the pair's offset, for a unit of mass. */
// @inline
function part(a: usize, b: usize, amounts: v128): void {
  const change = f32x4.mul(f32x4.sub(v128.load64_splat(b, MOTION), v128.load64_splat(a, MOTION)), amounts);
  const forA = f32x4.mul(change, v128.load32_splat(a, INVERSE_MASS));
  const forB = f32x4.mul(change, v128.load32_splat(b, INVERSE_MASS));
  v128.store(a, f32x4.sub(v128.load(a, MOTION), forA), MOTION);
  v128.store(b, f32x4.add(v128.load(b, MOTION), forB), MOTION);
}

/** A pair that is solved alone fills all four lanes. */
export function relaxCircles(pair: usize, end: usize): void {
  const zero = f32x4.splat(0);
  while (pair < end) {
    const isAlone = load<u32>(pair) & ALONE;
    const stride: usize = (isAlone ^ ALONE) << 3;
    const a0 = load<usize>(pair) & ~ALONE,
      b0 = load<usize>(pair, 4);
    const a1 = load<usize>(pair + stride) & ~ALONE,
      b1 = load<usize>(pair + stride, 4);
    const a2 = load<usize>(pair + 2 * stride) & ~ALONE,
      b2 = load<usize>(pair + 2 * stride, 4);
    const a3 = load<usize>(pair + 3 * stride) & ~ALONE,
      b3 = load<usize>(pair + 3 * stride, 4);
    pair += 3 * stride + 8;

    const d0 = difference(a0, b0),
      d1 = difference(a1, b1),
      d2 = difference(a2, b2),
      d3 = difference(a3, b3);
    let front = lowLanes(d0, d1);
    let back = lowLanes(d2, d3);
    const x = lowHalves(front, back),
      y = highHalves(front, back);
    front = highLanes(d0, d1);
    back = highLanes(d2, d3);
    // Speeds along the normal are all times the distance here.
    const parting = f32x4.add(f32x4.mul(lowHalves(front, back), x), f32x4.mul(highHalves(front, back), y));
    front = lowLanes(sums(a0, b0), sums(a1, b1));
    back = lowLanes(sums(a2, b2), sums(a3, b3));
    const radii = lowHalves(front, back);
    const squared = f32x4.pmax(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)), f32x4.splat(LEAST_SQUARE));
    const distance = f32x4.sqrt(squared);
    const yielding = f32x4.mul(squared, highHalves(front, back));
    const kick = f32x4.div(f32x4.pmax(f32x4.sub(zero, parting), zero), yielding);
    const traits = highHalves(highLanes(builds(a0, b0), builds(a1, b1)), highLanes(builds(a2, b2), builds(a3, b3)));
    const depth = f32x4.mul(f32x4.pmax(f32x4.sub(radii, distance), zero), distance);
    const push = f32x4.div(depth, f32x4.mul(yielding, dampingOf(traits)));

    front = lowLanes(push, kick);
    back = highLanes(push, kick);
    part(a0, b0, lowLanes(front, front));
    if (isAlone) continue;
    part(a1, b1, highLanes(front, front));
    part(a2, b2, lowLanes(back, back));
    part(a3, b3, highLanes(back, back));
  }
}
