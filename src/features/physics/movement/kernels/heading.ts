// A Pattern sets the velocity from the entity's rotation in every tick, so at a bounce it is the rotation that must turn.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat, getInt, setFloat } from '../../../../core/kernels/rows';
import { cos, sin } from '../../../../core/kernels/trigonometry';
import { entities, game, Pattern, Transform } from '../../../../generated/layout';
import { PATTERN_FOLLOW } from './modes';

const HALF_TURN: f32 = 3.141592653589793;

/** The part along an axis of the direction in which a row faces. */
function headingOn(row: i32, axis: i32): f32 {
  const angle = getFloat(Transform.rotation, row);
  if (game.dimensions == 2) return axis == 0 ? cos(angle) : sin(angle);
  const aboutX = getFloat(Transform.rotationX, row);
  const aboutY = getFloat(Transform.rotationY, row);
  if (axis == 0) return cos(angle) * cos(aboutY);
  const lift = cos(angle) * sin(aboutY);
  return axis == 1 ? sin(angle) * cos(aboutX) + lift * sin(aboutX) : sin(angle) * sin(aboutX) - lift * cos(aboutX);
}

// @inline
function negate(column: usize, row: i32): void {
  setFloat(column, row, 0 - getFloat(column, row));
}

/** The row of a follower's target, or −1 if that is not alive. */
// @inline
export function targetOf(row: i32): i32 {
  const entity = getInt(Pattern.target, row);
  const target = entity & ROW_MASK;
  return entity != 0 && target < entities.rowStride && getInt(entities.handles, target) == entity ? target : -1;
}

/** Mirrors a row's heading along an axis, unless it already goes the way of `inward` or a target decides it. */
export function bounceHeading(row: i32, axis: i32, inward: f32): void {
  if (getInt(Pattern.mode, row) == PATTERN_FOLLOW && targetOf(row) >= 0) return;
  if (!(getFloat(Pattern.speed, row) * headingOn(row, axis) * inward < 0)) return;
  const angle = getFloat(Transform.rotation, row);
  if (axis == 0) setFloat(Transform.rotation, row, copysign(HALF_TURN, angle) - angle);
  if (axis == 1) negate(Transform.rotation, row);
  if (game.dimensions == 2) return;
  if (axis != 0) negate(Transform.rotationX, row);
  if (axis != 1) negate(Transform.rotationY, row);
}
