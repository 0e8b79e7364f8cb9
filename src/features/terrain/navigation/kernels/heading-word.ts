// A cell's heading is one word: the sides to keep away from, a kind, and a direction or the number of a goal.
import { costOf, Field, lengthOf } from './field';

export const GUARD_LEFT = 1;
export const GUARD_RIGHT = 2;
export const GUARD_TOP = 4;
export const GUARD_BOTTOM = 8;

export const KIND_BITS = 7 << 4;
/** Not worked out yet. */
export const UNKNOWN = 0;
/** With a direction: x and y as signed numbers of 12 bits. */
export const FLOW = 1 << 4;
export const NO_WAY = 2 << 4;
/** Blocked. It has a direction if no cell beside it is open. */
export const IN_WALL = 3 << 4;
/** With a goal. */
export const TO_GOAL = 4 << 4;
export const BESIDE_GOAL = 5 << 4;

export const PAYLOAD_SHIFT = 8;
const UNIT: f32 = 2047;

// @inline
export function kindOf(heading: i32): i32 {
  return heading & KIND_BITS;
}

// @inline
export function leadsToGoal(heading: i32): bool {
  return kindOf(heading) >= TO_GOAL;
}

// @inline
export function goalOf(heading: i32): i32 {
  return heading >>> PAYLOAD_SHIFT;
}

export function direction(x: f32, y: f32): i32 {
  const scale = UNIT / lengthOf(x, y);
  return (((<i32>nearest(x * scale)) & 0xfff) << PAYLOAD_SHIFT) | ((<i32>nearest(y * scale)) << 20);
}

// @inline
export function directionsX(headings: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.shl(headings, 12), 20)), f32x4.splat(1 / UNIT));
}

// @inline
export function directionsY(headings: v128): v128 {
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_s(headings, 20)), f32x4.splat(1 / UNIT));
}

/**
 * The sides of a cell along which a walker would scrape, or catch on a corner, as it leaves by the sides `exitX` and
 * `exitY`, which are −1, 0 or 1. A cell that costs more than `limit` is an obstacle.
 */
export function guardsOf(field: Field, cell: i32, exitX: i32, exitY: i32, limit: i32): i32 {
  const stride = field.stride;
  const aheadY = exitY * stride;
  let guards = 0;
  if (exitX >= 0 && max(costOf(field, cell - 1), costOf(field, cell - 1 + aheadY)) > limit) guards |= GUARD_LEFT;
  if (exitX <= 0 && max(costOf(field, cell + 1), costOf(field, cell + 1 + aheadY)) > limit) guards |= GUARD_RIGHT;
  if (exitY >= 0 && max(costOf(field, cell - stride), costOf(field, cell - stride + exitX)) > limit)
    guards |= GUARD_TOP;
  if (exitY <= 0 && max(costOf(field, cell + stride), costOf(field, cell + stride + exitX)) > limit)
    guards |= GUARD_BOTTOM;
  return guards;
}
