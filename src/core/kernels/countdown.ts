import { game } from '../../generated/layout';

/** Four timers a tick later, and never below 0. They are counted in whole ticks, so that no rounding adds up. */
// @inline
export function countedDown(seconds: v128): v128 {
  const rate = f32x4.splat(<f32>game.tickRate);
  const ticks = f32x4.sub(f32x4.nearest(f32x4.mul(seconds, rate)), f32x4.splat(1));
  return f32x4.div(f32x4.pmax(f32x4.splat(0), ticks), rate);
}
