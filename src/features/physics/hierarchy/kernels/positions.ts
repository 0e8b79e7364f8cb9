// Where a row is in the world. A linked row is where `hierarchy` last composed it, and one with no Transform is at NaN.
import { getFloat } from '../../../../core/kernels/rows';
import { has, Transform, WorldTransform } from '../../../../generated/layout';
import { isLinked, rowHas } from '../../movement/kernels/columns';

// @inline
function worldOn(own: usize, composed: usize, row: i32): f32 {
  return rowHas(row, has.Transform) ? getFloat(isLinked(row) ? composed : own, row) : NaN;
}

// @inline
export function worldX(row: i32): f32 {
  return worldOn(Transform.x, WorldTransform.x, row);
}

// @inline
export function worldY(row: i32): f32 {
  return worldOn(Transform.y, WorldTransform.y, row);
}

// @inline
export function worldZ(row: i32): f32 {
  return worldOn(Transform.z, WorldTransform.z, row);
}
