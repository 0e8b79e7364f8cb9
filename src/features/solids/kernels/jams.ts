// A few passes cannot carry pressure through a deep crowd, so one that is all steered inwards would collapse.
// So before them, a survey of the pairs takes back each body's step, as far as what lies ahead of it overlapped it
// already. That leaves its velocity as it is. The survey also counts each body's neighbours.
import { game } from '../../../generated/layout';
import { GIVEN_UP_SHIFT, MAX_NEIGHBOURS, NEIGHBOURS_SHIFT, WHOLE_STEP } from './body';

/** A body gives up all of its step towards a like one that it overlapped by this share of their two half extents. */
const JAM_DEPTH: f32 = 0.1;

/** The share of a step that a pair takes back, for each unit of a body's inverse mass. */
// @inline
export function jamOf(depth: v128, closing: v128, extents: v128, inverseMasses: v128): v128 {
  const oldDepth = f32x4.sub(depth, f32x4.mul(f32x4.pmax(closing, f32x4.splat(0)), f32x4.splat(game.dt)));
  return f32x4.div(
    f32x4.pmax(oldDepth, f32x4.splat(0)),
    f32x4.mul(f32x4.mul(extents, inverseMasses), f32x4.splat(JAM_DEPTH / 2)),
  );
}

/** How much more of its step a body gives up, in WHOLE_STEPs. `ahead` is its speed towards the other. */
// @inline
export function stepGivenUp(jam: v128, ahead: v128, speedSquared: v128, traits: v128): v128 {
  const wanted = f32x4.div(f32x4.mul(f32x4.mul(jam, ahead), f32x4.splat(<f32>WHOLE_STEP)), f32x4.sqrt(speedSquared));
  // The order of the arguments turns NaN into 0. Adding 2^23 leaves the nearest whole number in the low bits.
  const bounded = f32x4.pmin(f32x4.pmax(f32x4.splat(0), wanted), f32x4.splat(<f32>WHOLE_STEP));
  const whole = i32x4.sub(f32x4.add(bounded, f32x4.splat(8388608)), f32x4.splat(8388608));
  const before = i32x4.shr_u(i32x4.shl(traits, 32 - NEIGHBOURS_SHIFT), 32 - NEIGHBOURS_SHIFT + GIVEN_UP_SHIFT);
  return i32x4.min_s(whole, i32x4.sub(i32x4.splat(WHOLE_STEP), before));
}

// @inline
export function secondsOf(givenUp: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(givenUp), f32x4.splat(game.dt / <f32>WHOLE_STEP));
}

/** The traits of a body that has one more neighbour, and has given up some more of its step. */
// @inline
export function surveyed(traits: v128, givenUp: v128): v128 {
  const most = i32x4.splat(MAX_NEIGHBOURS << NEIGHBOURS_SHIFT);
  const neighbour = v128.andnot(i32x4.splat(1 << NEIGHBOURS_SHIFT), i32x4.eq(v128.and(traits, most), most));
  return i32x4.add(i32x4.add(traits, neighbour), i32x4.shl(givenUp, GIVEN_UP_SHIFT));
}
