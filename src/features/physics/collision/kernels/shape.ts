// One collider's shape in the world, read from its row or from a record of an index.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at, getFloat, getFour, getInt } from '../../../../core/kernels/rows';
import { cos, sin } from '../../../../core/kernels/trigonometry';
import { Child, Collider, collision, game, has, oriented, Transform } from '../../../../generated/layout';
import { WorldTransform } from '../../../../generated/layout';
import { axisIn, fromOwnSpace, getVector, isLinked, originOf, pathOf } from '../../movement/kernels/columns';
import { positionOf, rowHas } from '../../movement/kernels/columns';
import { isFiniteVector, isZero, loadVector, scaled, storeVector, vector, xOf } from '../../movement/kernels/vectors';
import { yOf, zOf } from '../../movement/kernels/vectors';
import { LEAST_RADIUS, TAG_ORIENTED, TAG_SWEPT } from './format';
import { formAlong, reachOf } from './forms';
import { depthAt, recordAt, tagIn } from './memory';

/** Geometry takes every shape as a box with rounded edges: a core with a radius around it. A sphere's core is a point. */
@unmanaged
export class Shape {
  centre: v128;
  /** A sphere's half extents are all its radius. */
  half: v128;
  /** The path that ends at the centre. It is zero unless the collider is fast. */
  path: v128;
  /** Set only for an oriented collider. */
  turnedForm: v128;
  isRound: bool;
  /** Whether it is an oriented collider. Its half extents are then only its bounds. */
  turns: bool;

  /** The core's half extents, then the radius. */
  // @inline
  get size(): v128 {
    return this.isRound ? f32x4(0, 0, 0, xOf(this.half)) : this.half;
  }

  /** In 2D; see forms.ts. */
  // @inline
  get form(): v128 {
    return this.turns ? this.turnedForm : this.size;
  }

  // @inline
  get isFinite(): bool {
    return isFiniteVector(f32x4.add(f32x4.abs(this.centre), this.half));
  }
}

/** The thread's own record, which each of the functions below fills anew. */
// @inline
export function lastShape(): Shape {
  return changetype<Shape>(collision.shape);
}

// @inline
export function filterOfRow(row: i32): i32 {
  return (getInt(Collider.layer, row) & 0xffff) | (getInt(Collider.mask, row) << 16);
}

/** Which of four rows have an oriented collider: with that plugin, one that has both a radius and a side. */
// @inline
export function orientedLanes(row: i32): v128 {
  const zero = f32x4.splat(0);
  if (!oriented.isOn) return zero;
  const side = f32x4.pmax(getFour(Collider.width, row), getFour(Collider.height, row));
  return v128.and(f32x4.gt(getFour(Collider.radius, row), zero), f32x4.gt(side, zero));
}

/** A vector in a linked row's own space, as a vector in the world. */
function toWorld(row: i32, local: v128): v128 {
  const flat = f32x4.add(scaled(axisIn(row, 0), xOf(local)), scaled(axisIn(row, 1), yOf(local)));
  return game.dimensions == 3 ? f32x4.add(flat, scaled(axisIn(row, 2), zOf(local))) : flat;
}

// @inline
function lengthOf(a: v128): f32 {
  return <f32>sqrt<f64>(<f64>xOf(a) * xOf(a) + <f64>yOf(a) * yOf(a) + <f64>zOf(a) * zOf(a));
}

function readForm(row: i32, core: v128, scale: v128): v128 {
  let x = getFloat(WorldTransform.xx, row);
  let y = getFloat(WorldTransform.xy, row);
  if (!isLinked(row)) {
    x = cos(getFloat(Transform.rotation, row));
    y = sin(getFloat(Transform.rotation, row));
  } else if (xOf(scale) == 0) {
    x = yOf(scale) == 0 ? 1 : getFloat(WorldTransform.yy, row);
    y = -getFloat(WorldTransform.yx, row);
  }
  const radius = getFloat(Collider.radius, row);
  return formAlong(x, y, xOf(core), yOf(core), radius > <f32>LEAST_RADIUS ? radius * max(xOf(scale), yOf(scale)) : 0);
}

// @inline
export function worldScaleOf(row: i32): v128 {
  if (isLinked(row)) return vector(lengthOf(axisIn(row, 0)), lengthOf(axisIn(row, 1)), lengthOf(axisIn(row, 2)));
  return f32x4.abs(getVector(Transform.scaleX, Transform.scaleY, Transform.scaleZ, row));
}

/** Reads the shape of a row that has a Collider, without its path. */
export function readRow(row: i32): Shape {
  const shape = lastShape();
  const offset = getVector(Collider.offsetX, Collider.offsetY, Collider.offsetZ, row);
  const scale = worldScaleOf(row);
  if (isLinked(row)) {
    shape.centre = f32x4.add(originOf(row), toWorld(row, offset));
  } else {
    shape.centre = positionOf(row);
    if (!isZero(offset)) shape.centre = f32x4.add(shape.centre, fromOwnSpace(row, offset));
  }
  shape.path = f32x4.splat(0);

  const radius = getFloat(Collider.radius, row);
  shape.turns = i32x4.extract_lane(orientedLanes(row), 0) != 0;
  shape.isRound = radius > 0 && !shape.turns;
  if (shape.isRound) {
    const half = radius * max(max(xOf(scale), yOf(scale)), zOf(scale));
    shape.half = vector(half, half, game.dimensions == 3 ? half : 0);
    return shape;
  }
  shape.half = f32x4.mul(
    scaled(f32x4.abs(getVector(Collider.width, Collider.height, Collider.depth, row)), 0.5),
    scale,
  );
  if (!shape.turns) return shape;
  shape.turnedForm = readForm(row, shape.half, scale);
  shape.half = vector(<f32>reachOf(shape.turnedForm, 1, 0), <f32>reachOf(shape.turnedForm, 0, 1), 0);
  return shape;
}

/** Gives a row's shape the path of this tick's movement, and returns whether there is one to sweep. */
export function readPath(shape: Shape, row: i32): bool {
  if (getInt(Collider.fast, row) == 0) return false;
  const parent = getInt(Child.parent, row) & ROW_MASK;
  const path = isLinked(row) && rowHas(parent, has.WorldTransform) ? toWorld(parent, pathOf(row)) : pathOf(row);
  const distance = abs(xOf(path)) + abs(yOf(path)) + abs(zOf(path));
  if (!(distance > 0 && isFinite(distance))) return false;
  shape.path = path;
  return true;
}

// A record has only the bounds of a shape that is swept or oriented. The rest is kept by row.

/** A sweep is three vectors, each with a float for each dimension: the centre, the half extents and the path. */
// @inline
function sweepAt(row: i32, part: i32): usize {
  return at(collision.sweeps, (3 * row + part) * game.dimensions);
}

export function storeSweep(shape: Shape, row: i32): void {
  storeVector(sweepAt(row, 0), shape.centre);
  storeVector(sweepAt(row, 1), shape.half);
  storeVector(sweepAt(row, 2), shape.path);
}

// @inline
export function formAt(row: i32, isLive: bool): usize {
  return (isLive ? oriented.liveForms : oriented.forms) + ((<usize>row) << 4);
}

/** Reads the shape and the path in a slot of an index. */
// @inline
export function readSlot(slot: i32): Shape {
  const shape = lastShape();
  const tag = tagIn(slot);
  shape.isRound = tag < 0;
  shape.turns = (tag & TAG_ORIENTED) != 0;
  if (tag & TAG_ORIENTED) shape.turnedForm = v128.load(formAt(tag & ROW_MASK, slot >= collision.firstLiveSlot));
  if (tag & TAG_SWEPT) {
    shape.centre = loadVector(sweepAt(tag & ROW_MASK, 0));
    shape.half = loadVector(sweepAt(tag & ROW_MASK, 1));
    shape.path = loadVector(sweepAt(tag & ROW_MASK, 2));
  } else {
    const flat = v128.load(recordAt(slot));
    const depth = game.dimensions == 3 ? v128.load64_zero(depthAt(slot)) : f32x4.splat(0);
    shape.centre = i32x4.shuffle(flat, depth, 0, 1, 4, 7);
    shape.half = i32x4.shuffle(flat, depth, 2, 3, 5, 7);
    shape.path = f32x4.splat(0);
  }
  return shape;
}
