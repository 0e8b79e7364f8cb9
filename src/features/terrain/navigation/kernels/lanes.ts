// Four walkers at a time.
import { getFour, matchFour } from '../../../../core/kernels/rows';
import { Collider, entities, has, Transform } from '../../../../generated/layout';

// @inline
export function laneMask(lane: i32): v128 {
  return i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane));
}

// @inline
export function laneOf(values: v128, lane: i32): i32 {
  const bytes = i32x4.splat(0x03020100 + lane * 0x04040404);
  return i32x4.extract_lane(i8x16.swizzle(values, bytes), 0);
}

// @inline
export function floatOf(values: v128, lane: i32): f32 {
  return reinterpret<f32>(laneOf(values, lane));
}

/** A box counts with half of its longer side, and a walker with no collider is a point. */
// @inline
export function radiiOf(row: i32): v128 {
  const radius = getFour(Collider.radius, row);
  const side = f32x4.pmax(getFour(Collider.width, row), getFour(Collider.height, row));
  const own = f32x4.add(radius, f32x4.mul(side, f32x4.splat(0.5)));
  const scale = f32x4.pmax(f32x4.abs(getFour(Transform.scaleX, row)), f32x4.abs(getFour(Transform.scaleY, row)));
  return v128.and(f32x4.mul(own, scale), matchFour(getFour(entities.masks, row), has.Collider, 0));
}
