// A row's columns as vectors.
import { at, getFloat, getInt, setFloat, unionOf } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { cos, sin } from '../../../../core/kernels/trigonometry';
import { entities, game, has, movement, Transform, Velocity, WorldTransform } from '../../../../generated/layout';
import { isFiniteVector, vector, xOf, yOf, zOf } from './vectors';

// @inline
export function rowHas(row: i32, bits: i32): bool {
  return (getInt(entities.masks, row) & bits) != 0;
}

// @inline
export function getVector(x: usize, y: usize, z: usize, row: i32): v128 {
  return vector(getFloat(x, row), getFloat(y, row), game.dimensions == 3 ? getFloat(z, row) : 0);
}

// @inline
export function setVector(x: usize, y: usize, z: usize, row: i32, value: v128): void {
  setFloat(x, row, xOf(value));
  setFloat(y, row, yOf(value));
  if (game.dimensions == 3) setFloat(z, row, zOf(value));
}

// @inline
export function positionOf(row: i32): v128 {
  return getVector(Transform.x, Transform.y, Transform.z, row);
}

/** Whether a row's place in the world is its `WorldTransform`, and not its `Transform`. */
// @inline
export function isLinked(row: i32): bool {
  return (getInt(entities.masks, row) & (has.Child | has.WorldTransform)) == (has.Child | has.WorldTransform);
}

/** The translation of a row's `WorldTransform`. */
// @inline
export function originOf(row: i32): v128 {
  return getVector(WorldTransform.x, WorldTransform.y, WorldTransform.z, row);
}

/** One column of a row's `WorldTransform`: where its own axis points in the world. In 2D, z is all zeros. */
// @inline
export function axisIn(row: i32, axis: i32): v128 {
  if (axis == 0) return getVector(WorldTransform.xx, WorldTransform.xy, WorldTransform.xz, row);
  if (axis == 1) return getVector(WorldTransform.yx, WorldTransform.yy, WorldTransform.yz, row);
  return game.dimensions == 3
    ? getVector(WorldTransform.zx, WorldTransform.zy, WorldTransform.zz, row)
    : f32x4.splat(0);
}

// @inline
export function setPosition(row: i32, position: v128): void {
  setVector(Transform.x, Transform.y, Transform.z, row, position);
}

/** Moves a row so that its shape's centre goes from `from` to `to`. Without an offset, it lands there exactly. */
// @inline
export function moveRow(row: i32, from: v128, to: v128): void {
  setPosition(row, f32x4.add(f32x4.sub(positionOf(row), from), to));
}

/** A child's velocity is relative to its parent, and counts as none. */
// @inline
function hasOwnVelocity(row: i32): bool {
  return (getInt(entities.masks, row) & (has.Velocity | has.Child)) == has.Velocity;
}

// @inline
export function velocityOf(row: i32): v128 {
  return hasOwnVelocity(row) ? getVector(Velocity.x, Velocity.y, Velocity.z, row) : f32x4.splat(0);
}

// @inline
export function setVelocity(row: i32, velocity: v128): void {
  if (hasOwnVelocity(row)) setVector(Velocity.x, Velocity.y, Velocity.z, row, velocity);
}

/** All bits of the lane of each axis on which a row is where it arrived. */
// @inline
export function arrivedAxesOf(row: i32): v128 {
  const axes = i32x4.eq(getVector(movement.arrivalX, movement.arrivalY, movement.arrivalZ, row), positionOf(row));
  return movement.hasOldPaths && !i32x4.all_true(axes) ? i32x4.splat(0) : axes;
}

/** How far this tick moved a row; see paths.ts. */
export function pathOf(row: i32): v128 {
  const path = v128.and(getVector(movement.movedX, movement.movedY, movement.movedZ, row), arrivedAxesOf(row));
  return isFiniteVector(path) ? path : f32x4.splat(0);
}

// @inline
export function setPath(row: i32, path: v128): void {
  setVector(movement.movedX, movement.movedY, movement.movedZ, row, path);
}

/** A vector in the own space of a row with no parent: scaled, and turned about z, then y, then x. */
export function fromOwnSpace(row: i32, own: v128): v128 {
  const offset = f32x4.mul(own, getVector(Transform.scaleX, Transform.scaleY, Transform.scaleZ, row));
  let angle = getFloat(Transform.rotation, row);
  const x = xOf(offset) * cos(angle) - yOf(offset) * sin(angle);
  const y = xOf(offset) * sin(angle) + yOf(offset) * cos(angle);
  if (game.dimensions == 2) return vector(x, y, 0);
  angle = getFloat(Transform.rotationY, row);
  const z = zOf(offset) * cos(angle) - x * sin(angle);
  const finalX = zOf(offset) * sin(angle) + x * cos(angle);
  angle = getFloat(Transform.rotationX, row);
  return vector(finalX, y * cos(angle) - z * sin(angle), y * sin(angle) + z * cos(angle));
}

/** A bit for each row of a block whose word in a column is not 0. */
// @inline
export function rowsNotZero(column: usize, firstRow: i32): u64 {
  return v128.any_true(unionOf(column, firstRow)) ? ~compareBlock(at(column, firstRow), -1, 0) : 0;
}
