// The response's arithmetic. A vector is x, y, z and 0. A size is a core's half extents, then the radius around it.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, getFloat, getInt, setFloat } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { entities, game, has, movement, Solid, Transform, Velocity } from '../../../../generated/layout';
import { normalX, normalY, normalZ } from '../../collision/kernels/geometry';
import { shapeCoreX, shapeCoreY, shapeCoreZ, shapeRadius, shapeX, shapeY, shapeZ } from '../../collision/kernels/shape';
import { isWhereItArrived } from '../../movement/kernels/paths';

// @inline
export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

// @inline
export function xOf(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

// @inline
export function yOf(a: v128): f32 {
  return f32x4.extract_lane(a, 1);
}

// @inline
export function zOf(a: v128): f32 {
  return f32x4.extract_lane(a, 2);
}

// @inline
export function radiusOf(size: v128): f32 {
  return f32x4.extract_lane(size, 3);
}

// @inline
export function along(a: v128, axis: i32): f32 {
  return axis == 0 ? xOf(a) : axis == 1 ? yOf(a) : zOf(a);
}

/** All bits of one axis's lane. */
// @inline
export function laneOf(axis: i32): v128 {
  return i32x4.eq(i32x4.splat(axis), i32x4(0, 1, 2, 3));
}

// @inline
export function onAxis(axis: i32, length: f32): v128 {
  return v128.and(f32x4.splat(length), laneOf(axis));
}

/** The axis that a unit vector lies on, or −1. */
// @inline
export function axisOf(unit: v128): i32 {
  const lanes = i32x4.bitmask(f32x4.eq(f32x4.abs(unit), f32x4.splat(1)));
  return lanes == 0 ? -1 : ctz(lanes);
}

// @inline
export function scaled(a: v128, factor: f32): v128 {
  return f32x4.mul(a, f32x4.splat(factor));
}

// @inline
export function dot(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  return xOf(products) + yOf(products) + zOf(products);
}

/** The greatest length along any axis. */
// @inline
export function largest(a: v128): f32 {
  const sizes = f32x4.abs(a);
  const pairs = f32x4.pmax(sizes, i32x4.shuffle(sizes, sizes, 1, 0, 3, 2));
  return xOf(f32x4.pmax(pairs, i32x4.shuffle(pairs, pairs, 2, 3, 0, 1)));
}

// @inline
export function isFiniteVector(a: v128): bool {
  return i32x4.all_true(f32x4.lt(f32x4.abs(a), f32x4.splat(Infinity)));
}

// @inline
export function halfExtents(size: v128): v128 {
  const axes = i32x4(-1, -1, game.dimensions == 3 ? -1 : 0, 0);
  return v128.and(f32x4.add(size, i32x4.shuffle(size, size, 3, 3, 3, 3)), axes);
}

/** The normal that geometry.ts last found. */
// @inline
export function lastNormal(): v128 {
  return vector(<f32>normalX, <f32>normalY, <f32>normalZ);
}

// The shape that shape.ts last read.

// @inline
export function shapeCentre(): v128 {
  return vector(shapeX, shapeY, shapeZ);
}

// @inline
export function shapeSize(): v128 {
  return f32x4(<f32>shapeCoreX(), <f32>shapeCoreY(), <f32>shapeCoreZ(), <f32>shapeRadius());
}

// A row's columns as vectors.

// @inline
export function rowHas(row: i32, bits: i32): bool {
  return (getInt(entities.masks, row) & bits) != 0;
}

// @inline
function getVector(x: usize, y: usize, z: usize, row: i32): v128 {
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

/** 0 for a solid that nothing pushes. */
// @inline
export function inverseMassOf(row: i32): f32 {
  const mass = getFloat(Solid.mass, row);
  return rowHas(row, has.Child) || !(mass > 0) ? 0 : 1 / mass;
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

/** A bit for each row of a block that is a solid and not a wall. */
// @inline
export function movingSolidsOf(block: i32): u64 {
  const required = has.Transform | has.Collider | has.Solid;
  return blockMayHave(block, required) ? compareBlock(at(entities.masks, block), required | has.Static, required) : 0;
}

/** A bit for each block of a chunk that has such a solid. */
export function blocksOfSolids(start: i32, rowCount: i32): i32 {
  let blocks = 0;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    if (movingSolidsOf(block) != 0) blocks |= 1 << ((block - start) / BLOCK_ROWS);
  }
  return blocks;
}
