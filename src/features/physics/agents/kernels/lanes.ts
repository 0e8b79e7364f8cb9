// Arithmetic on four agents, or four pairs, at once.
import { agents } from '../../../../generated/layout';
import { BODY_WORDS, SHOVE_WORDS } from './format';

// @inline
export function bodyOf(row: i32): usize {
  return agents.bodies + <usize>row * (BODY_WORDS * 4);
}

// @inline
export function shovesOf(row: i32): usize {
  return agents.shoves + <usize>row * (SHOVE_WORDS * 4);
}

// @inline
export function within(values: v128, limit: v128): v128 {
  return f32x4.pmin(limit, f32x4.pmax(f32x4.neg(limit), values));
}

// @inline
export function times(values: v128, factor: f32): v128 {
  return f32x4.mul(values, f32x4.splat(factor));
}

// @inline
export function dot(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by));
}

// @inline
export function positivePart(values: v128): v128 {
  return f32x4.pmax(f32x4.splat(0), values);
}
