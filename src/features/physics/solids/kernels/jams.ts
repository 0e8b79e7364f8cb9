// A few passes cannot carry pressure through a deep crowd, so a crowd that is steered inwards would collapse.
// Before the passes, a survey of the pairs therefore undoes part of each body's step: the more the body already overlapped
// those ahead of it, the more is undone. Velocities do not change. The survey also counts each body's neighbours.
import { game } from '../../../../generated/layout';
import { fieldOf } from '../../collision/kernels/memory';
import { FLAGS, GIVEN_UP_SHIFT, MAX_NEIGHBOURS, NEIGHBOURS_SHIFT, WHOLE_STEP } from './body';
import { storeFlags } from './four-bodies';

/** A body gives up all of its step towards a body of equal mass that it overlapped by this share of their two half extents. */
const JAM_DEPTH: f32 = 0.1;

/** How deep four pairs overlapped before this tick's movement. */
// @inline
export function oldDepthOf(depth: v128, closing: v128): v128 {
  const zero = f32x4.splat(0);
  return f32x4.pmax(f32x4.sub(depth, f32x4.mul(f32x4.pmax(closing, zero), f32x4.splat(game.dt))), zero);
}

/** The WHOLE_STEPs that a pair takes back, for each unit of its old depth and of a body's inverse mass. */
// @inline
export function stiffnessOf(extents: v128, inverseMasses: v128): v128 {
  return f32x4.div(f32x4.splat((2 / JAM_DEPTH) * <f32>WHOLE_STEP), f32x4.mul(extents, inverseMasses));
}

/**
 * The WHOLE_STEPs that four bodies should give up. `ahead` is each body's speed towards the other body of its pair. The
 * old depth is known last, so it stays out of the division.
 */
// @inline
export function jamOf(oldDepth: v128, ahead: v128, stiffness: v128, inverseMass: v128, speedSquared: v128): v128 {
  return f32x4.mul(f32x4.mul(oldDepth, ahead), f32x4.div(f32x4.mul(stiffness, inverseMass), f32x4.sqrt(speedSquared)));
}

/** Counts one more neighbour for four bodies, and returns the seconds of movement that they give up to it. */
// @inline
export function giveUpStep(a: usize, b: usize, c: usize, d: usize, wanted: v128): v128 {
  const flags = fieldOf(a, b, c, d, FLAGS);
  // The order of the arguments turns NaN into 0. Adding 2^23 leaves the nearest whole number in the low bits.
  const bounded = f32x4.pmin(f32x4.pmax(f32x4.splat(0), wanted), f32x4.splat(<f32>WHOLE_STEP));
  const whole = i32x4.sub(f32x4.add(bounded, f32x4.splat(8388608)), f32x4.splat(8388608));
  const before = i32x4.shr_u(i32x4.shl(flags, 32 - NEIGHBOURS_SHIFT), 32 - NEIGHBOURS_SHIFT + GIVEN_UP_SHIFT);
  const givenUp = i32x4.min_s(whole, i32x4.sub(i32x4.splat(WHOLE_STEP), before));

  const most = i32x4.splat(MAX_NEIGHBOURS << NEIGHBOURS_SHIFT);
  const neighbour = v128.andnot(i32x4.splat(1 << NEIGHBOURS_SHIFT), i32x4.eq(v128.and(flags, most), most));
  storeFlags(a, b, c, d, i32x4.add(i32x4.add(flags, neighbour), i32x4.shl(givenUp, GIVEN_UP_SHIFT)));
  return f32x4.mul(f32x4.convert_i32x4_s(givenUp), f32x4.splat(game.dt / <f32>WHOLE_STEP));
}
