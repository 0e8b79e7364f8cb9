// A row's columns as vectors.
import { getFloat, getInt, setFloat } from '../../../../core/kernels/rows';
import { entities, game, has, movement, Transform, Velocity } from '../../../../generated/layout';
import { isWhereItArrived } from './paths';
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
function setVector(x: usize, y: usize, z: usize, row: i32, value: v128): void {
  setFloat(x, row, xOf(value));
  setFloat(y, row, yOf(value));
  if (game.dimensions == 3) setFloat(z, row, zOf(value));
}

// @inline
export function positionOf(row: i32): v128 {
  return getVector(Transform.x, Transform.y, Transform.z, row);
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
export function hasOwnVelocity(row: i32): bool {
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

/** How far its own velocity or input took a row in this tick. One that has been put somewhere since has no path. */
export function pathOf(row: i32): v128 {
  const path = getVector(movement.movedX, movement.movedY, movement.movedZ, row);
  return isFiniteVector(path) && isWhereItArrived(row) ? path : f32x4.splat(0);
}

// @inline
export function setPath(row: i32, path: v128): void {
  setVector(movement.movedX, movement.movedY, movement.movedZ, row, path);
}
