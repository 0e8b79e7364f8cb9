// One collider's shape in the world, read from its row or from a record. A function cannot return several numbers,
// so the shape is left in these globals, which belong to the calling thread.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at, getFloat, getInt } from '../../../../core/kernels/rows';
import { cos, sin } from '../../../../core/kernels/trigonometry';
import {
  Child,
  Collider,
  collision,
  entities,
  game,
  has,
  movement,
  Transform,
  WorldTransform,
} from '../../../../generated/layout';
import { isWhereItArrived } from '../../movement/kernels/paths';
import { RECORD_HALF_X, RECORD_HALF_Y, RECORD_TAG, RECORD_X, RECORD_Y, TAG_SWEPT } from './format';
import { depthAt, recordAt } from './memory';
import { ORIENTED, orientRow, orientSlot } from './oriented';

export let shapeX: f32 = 0;
export let shapeY: f32 = 0;
export let shapeZ: f32 = 0;
/** A sphere's half extents are all its radius. */
export let shapeHalfX: f32 = 0;
export let shapeHalfY: f32 = 0;
export let shapeHalfZ: f32 = 0;
export let shapeIsRound = false;
/** The path that ends at the shape's centre. It is zero unless the collider is fast. */
export let pathX: f32 = 0;
export let pathY: f32 = 0;
export let pathZ: f32 = 0;

// @inline
function length(x: f32, y: f32, z: f32): f32 {
  return <f32>sqrt<f64>(<f64>x * x + <f64>y * y + <f64>z * z);
}

/** The dot product of a vector with one row of a linked entity's matrix. */
// @inline
function through(row: i32, fromX: usize, fromY: usize, fromZ: usize, x: f32, y: f32, z: f32): f32 {
  const flat = getFloat(fromX, row) * x + getFloat(fromY, row) * y;
  return game.dimensions == 3 ? flat + getFloat(fromZ, row) * z : flat;
}

function setSize(row: i32, scaleX: f32, scaleY: f32, scaleZ: f32): void {
  const radius = getFloat(Collider.radius, row);
  shapeIsRound = radius > 0;
  if (shapeIsRound) {
    shapeHalfX = shapeHalfY = radius * max(max(scaleX, scaleY), scaleZ);
    shapeHalfZ = game.dimensions == 3 ? shapeHalfX : 0;
  } else {
    shapeHalfX = abs(getFloat(Collider.width, row)) * 0.5 * scaleX;
    shapeHalfY = abs(getFloat(Collider.height, row)) * 0.5 * scaleY;
    shapeHalfZ = game.dimensions == 3 ? abs(getFloat(Collider.depth, row)) * 0.5 * scaleZ : 0;
  }
  if (ORIENTED) orientRow(row, scaleX, scaleY);
}

/** Makes the shape a box, in 2D. */
// @inline
export function setBounds(halfX: f32, halfY: f32): void {
  shapeIsRound = false;
  shapeHalfX = halfX;
  shapeHalfY = halfY;
}

function readLinked(row: i32, x: f32, y: f32, z: f32): void {
  const is3d = game.dimensions == 3;
  shapeX =
    getFloat(WorldTransform.x, row) + through(row, WorldTransform.xx, WorldTransform.yx, WorldTransform.zx, x, y, z);
  shapeY =
    getFloat(WorldTransform.y, row) + through(row, WorldTransform.xy, WorldTransform.yy, WorldTransform.zy, x, y, z);
  shapeZ = is3d
    ? getFloat(WorldTransform.z, row) + through(row, WorldTransform.xz, WorldTransform.yz, WorldTransform.zz, x, y, z)
    : 0;
  setSize(
    row,
    length(
      getFloat(WorldTransform.xx, row),
      getFloat(WorldTransform.xy, row),
      is3d ? getFloat(WorldTransform.xz, row) : 0,
    ),
    length(
      getFloat(WorldTransform.yx, row),
      getFloat(WorldTransform.yy, row),
      is3d ? getFloat(WorldTransform.yz, row) : 0,
    ),
    is3d
      ? length(getFloat(WorldTransform.zx, row), getFloat(WorldTransform.zy, row), getFloat(WorldTransform.zz, row))
      : 0,
  );
}

/** Adds a scaled offset to the centre, turned about z, then y, then x. */
function addTurned(row: i32, x: f32, y: f32, z: f32): void {
  let angle = getFloat(Transform.rotation, row);
  let before = x;
  x = before * cos(angle) - y * sin(angle);
  y = before * sin(angle) + y * cos(angle);
  if (game.dimensions == 3) {
    angle = getFloat(Transform.rotationY, row);
    before = z;
    z = before * cos(angle) - x * sin(angle);
    x = before * sin(angle) + x * cos(angle);
    angle = getFloat(Transform.rotationX, row);
    before = y;
    y = before * cos(angle) - z * sin(angle);
    shapeZ += before * sin(angle) + z * cos(angle);
  }
  shapeX += x;
  shapeY += y;
}

function readRoot(row: i32, x: f32, y: f32, z: f32): void {
  const is3d = game.dimensions == 3;
  const scaleX = getFloat(Transform.scaleX, row);
  const scaleY = getFloat(Transform.scaleY, row);
  const scaleZ: f32 = is3d ? getFloat(Transform.scaleZ, row) : 0;
  shapeX = getFloat(Transform.x, row);
  shapeY = getFloat(Transform.y, row);
  shapeZ = is3d ? getFloat(Transform.z, row) : 0;
  if (x != 0 || y != 0 || z != 0) addTurned(row, x * scaleX, y * scaleY, z * scaleZ);
  setSize(row, abs(scaleX), abs(scaleY), abs(scaleZ));
}

// @inline
export function isLinked(row: i32): bool {
  return (getInt(entities.masks, row) & (has.Child | has.WorldTransform)) == (has.Child | has.WorldTransform);
}

/** Reads the shape of a row that has a Collider, and returns whether it is finite. */
export function readRow(row: i32): bool {
  const x = getFloat(Collider.offsetX, row);
  const y = getFloat(Collider.offsetY, row);
  const z: f32 = game.dimensions == 3 ? getFloat(Collider.offsetZ, row) : 0;
  if (isLinked(row)) readLinked(row, x, y, z);
  else readRoot(row, x, y, z);
  pathX = pathY = pathZ = 0;
  return isFinite(abs(shapeX) + shapeHalfX) && isFinite(abs(shapeY) + shapeHalfY) && isFinite(abs(shapeZ) + shapeHalfZ);
}

/** After `readRow`: reads the path of this tick's movement, and returns whether there is one to sweep. */
export function readPath(row: i32): bool {
  if (getInt(Collider.fast, row) == 0 || !isWhereItArrived(row)) return false;
  const x = getFloat(movement.movedX, row);
  const y = getFloat(movement.movedY, row);
  const z = getFloat(movement.movedZ, row);
  const parent = getInt(Child.parent, row) & ROW_MASK;
  if (isLinked(row) && (getInt(entities.masks, parent) & has.WorldTransform) != 0) {
    pathX = through(parent, WorldTransform.xx, WorldTransform.yx, WorldTransform.zx, x, y, z);
    pathY = through(parent, WorldTransform.xy, WorldTransform.yy, WorldTransform.zy, x, y, z);
    pathZ =
      game.dimensions == 3 ? through(parent, WorldTransform.xz, WorldTransform.yz, WorldTransform.zz, x, y, z) : 0;
  } else {
    pathX = x;
    pathY = y;
    pathZ = z;
  }
  const distance = abs(pathX) + abs(pathY) + abs(pathZ);
  if (distance > 0 && isFinite(distance)) return true;
  pathX = pathY = pathZ = 0;
  return false;
}

/** Puts the shape at the end of its path as walls have turned it, with the path still reaching back to the start. */
export function endPathAt(end: v128): void {
  pathX += f32x4.extract_lane(end, 0) - shapeX;
  pathY += f32x4.extract_lane(end, 1) - shapeY;
  pathZ += f32x4.extract_lane(end, 2) - shapeZ;
  shapeX = f32x4.extract_lane(end, 0);
  shapeY = f32x4.extract_lane(end, 1);
  shapeZ = f32x4.extract_lane(end, 2);
}

/** The shape and the path of a row whose record holds only their bounds. A 2D game has no room for the last three. */
@unmanaged
class Sweep {
  x: f32;
  y: f32;
  halfX: f32;
  halfY: f32;
  pathX: f32;
  pathY: f32;
  z: f32;
  halfZ: f32;
  pathZ: f32;
}

// @inline
function sweepOf(row: i32): Sweep {
  return changetype<Sweep>(at(collision.sweeps, row * 3 * game.dimensions));
}

export function storeSweep(row: i32): void {
  const sweep = sweepOf(row);
  sweep.x = shapeX;
  sweep.y = shapeY;
  sweep.halfX = shapeHalfX;
  sweep.halfY = shapeHalfY;
  sweep.pathX = pathX;
  sweep.pathY = pathY;
  if (game.dimensions == 2) return;
  sweep.z = shapeZ;
  sweep.halfZ = shapeHalfZ;
  sweep.pathZ = pathZ;
}

function loadSweep(row: i32): void {
  const sweep = sweepOf(row);
  const is3d = game.dimensions == 3;
  shapeX = sweep.x;
  shapeY = sweep.y;
  shapeZ = is3d ? sweep.z : 0;
  shapeHalfX = sweep.halfX;
  shapeHalfY = sweep.halfY;
  shapeHalfZ = is3d ? sweep.halfZ : 0;
  pathX = sweep.pathX;
  pathY = sweep.pathY;
  pathZ = is3d ? sweep.pathZ : 0;
}

/** Reads the shape and the path in a slot of an index. */
// @inline
export function readSlot(slot: i32): void {
  const record = recordAt(slot);
  const tag = getInt(record, RECORD_TAG);
  shapeIsRound = tag < 0;
  if (ORIENTED) orientSlot(slot);
  if (tag & TAG_SWEPT) {
    loadSweep(tag & ROW_MASK);
  } else {
    shapeX = getFloat(record, RECORD_X);
    shapeY = getFloat(record, RECORD_Y);
    shapeHalfX = getFloat(record, RECORD_HALF_X);
    shapeHalfY = getFloat(record, RECORD_HALF_Y);
    shapeZ = game.dimensions == 3 ? getFloat(depthAt(slot), 0) : 0;
    shapeHalfZ = game.dimensions == 3 ? getFloat(depthAt(slot), 1) : 0;
    pathX = pathY = pathZ = 0;
  }
}

// Geometry takes every shape as a box with rounded edges: a sphere is a point with a radius.

// @inline
export function shapeRadius(): f64 {
  return shapeIsRound ? shapeHalfX : 0;
}

// @inline
export function shapeCoreX(): f64 {
  return shapeIsRound ? 0 : shapeHalfX;
}

// @inline
export function shapeCoreY(): f64 {
  return shapeIsRound ? 0 : shapeHalfY;
}

// @inline
export function shapeCoreZ(): f64 {
  return shapeIsRound ? 0 : shapeHalfZ;
}

// @inline
export function filterOfRow(row: i32): i32 {
  return (getInt(Collider.layer, row) & 0xffff) | (getInt(Collider.mask, row) << 16);
}
