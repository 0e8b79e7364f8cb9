// The response among solids that move. Each one that touches another becomes a body, and a fixed number of Jacobi
// passes push the bodies apart. In a pass a body reads its neighbours' old state and writes only its own new one, in
// the order of its sorted contacts, so the result does not depend on the threads.
//
// A body with n neighbours gives each of them 1/n of its mass to push on. That keeps momentum, and keeps the passes
// stable however dense the crowd.
import { has } from '../bits';
import { Child, Solid, Velocity } from '../columns';
import { ROW_MASK, SYSTEM_CHUNK_ROWS } from '../constants';
import { at, entities, game, getFloat, getFour, getInt, matchFour, setFloat, setFour, setInt } from '../rows';
import { BODY_WORDS, TAG_SOLID, TAG_SWEPT } from './format';
import { normalX, normalY, normalZ, separation } from './geometry';
import { contactOf, entryAt, lists, otherRowOf, timeOf } from './lists';
import { contacts } from './memory';
import {
  pathX,
  pathY,
  pathZ,
  readPath,
  readRow,
  shapeCoreX,
  shapeCoreY,
  shapeCoreZ,
  shapeHalfX,
  shapeHalfY,
} from './shape';
import { shapeRadius, shapeX, shapeY, shapeZ } from './shape';

export declare namespace solids {
  const bodies: usize;
  /** The rows of the bodies that can move. A chunk's list starts at the index of its first row. */
  const rows: usize;
  /** The length of each work item's list. */
  const counts: usize;
}

// A body, in floats.
/** The core's half extents, then the radius. */
export const SIZE = 0;
/** Its inverse mass times its neighbours; the same for positions, which can take bolder steps; and its bounce. */
const SOFTNESS = 4;
const POSITION_SOFTNESS = 5;
export const BOUNCE = 6;
const INVERSE_MASS = 7;
/** Two states, which the passes read and write in turn: a position, then a velocity. */
export const STATE = 8;
export const STATE_WORDS = 8;
export const VELOCITY = 4;
/** The part of a fast body's path that lies beyond the static it hit. */
export const REST_OF_PATH = 24;

/** A body is stopped altogether by overlaps ahead of it that add up to this share of its half extent. */
const BLOCKING_DEPTH: f32 = 0.5;
/** With fewer neighbours than this, the passes alone can make room. */
const JAM_NEIGHBOURS = 3;

// @inline
export function bodyAt(row: i32): usize {
  return at(solids.bodies, row * BODY_WORDS);
}

// @inline
function firstEntry(list: i32, row: i32): usize {
  return entryAt(list, getInt(lists.starts, list * lists.startStride + row));
}

// @inline
function rowHas(row: i32, bit: i32): bool {
  return (getInt(entities.masks, row) & bit) != 0;
}

// @inline
function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

// @inline
export function scaled(a: v128, factor: f32): v128 {
  return f32x4.mul(a, f32x4.splat(factor));
}

// @inline
export function dot(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  return f32x4.extract_lane(products, 0) + f32x4.extract_lane(products, 1) + f32x4.extract_lane(products, 2);
}

/** The normal that geometry.ts last found. */
// @inline
export function lastNormal(): v128 {
  return vector(<f32>normalX, <f32>normalY, <f32>normalZ);
}

/** `separation` for vectors. `size` is the core's half extents, then the radius. */
// @inline
export function separationOf(offset: v128, size: v128): f32 {
  return <f32>(
    separation(
      f32x4.extract_lane(offset, 0),
      f32x4.extract_lane(offset, 1),
      f32x4.extract_lane(offset, 2),
      f32x4.extract_lane(size, 0),
      f32x4.extract_lane(size, 1),
      f32x4.extract_lane(size, 2),
      f32x4.extract_lane(size, 3),
    )
  );
}

// The shape that shape.ts last read, as vectors.

// @inline
export function shapeCentre(): v128 {
  return vector(shapeX, shapeY, shapeZ);
}

// @inline
export function shapeSize(): v128 {
  return f32x4(<f32>shapeCoreX(), <f32>shapeCoreY(), <f32>shapeCoreZ(), <f32>shapeRadius());
}

// @inline
export function shapePath(): v128 {
  return vector(pathX, pathY, pathZ);
}

export function velocityOf(row: i32): v128 {
  if (!rowHas(row, has.Velocity) || rowHas(row, has.Child)) return f32x4.splat(0);
  return vector(
    getFloat(Velocity.x, row),
    getFloat(Velocity.y, row),
    game.dimensions == 3 ? getFloat(Velocity.z, row) : 0,
  );
}

/** A root is not pushed by its own descendants, which would follow it for ever. */
function isUnder(row: i32, root: i32): bool {
  while (rowHas(row, has.Child)) row = getInt(Child.parent, row) & ROW_MASK;
  return row == root;
}

// @inline
function pushes(row: i32, entry: u64): bool {
  if ((getInt(contacts.rowA, contactOf(entry)) & TAG_SOLID) == 0) return false;
  return !rowHas(otherRowOf(entry), has.Child) || !isUnder(otherRowOf(entry), row);
}

/** The contact's normal as it was detected, pointing away from the entry's row. */
// @inline
function detectedNormal(entry: u64): v128 {
  const contact = contactOf(entry);
  const z: f32 = game.dimensions == 3 ? getFloat(contacts.normalZ, contact) : 0;
  return scaled(
    vector(getFloat(contacts.normalX, contact), getFloat(contacts.normalY, contact), z),
    entry & 1 ? -1 : 1,
  );
}

/** Makes a row's body, and returns whether anything pushes it. */
function makeBody(row: i32, list: i32): bool {
  readRow(row);
  let isSwept = readPath(row);
  const body = bodyAt(row);
  const velocity = velocityOf(row);
  const mass = getFloat(Solid.mass, row);
  const inverseMass: f32 = rowHas(row, has.Child) || !(mass > 0) ? 0 : 1 / mass;
  const step = isSwept ? f32x4.splat(0) : scaled(velocity, game.dt);
  let position = shapeCentre();
  let rest = f32x4.splat(0);
  let isPushed = false;
  let neighbours = 0;
  let blocking: f32 = 0;

  for (let next = firstEntry(list, row), end = firstEntry(list, row + 1); next < end; next += 8) {
    const entry = load<u64>(next);
    if (!pushes(row, entry)) continue;
    isPushed = true;
    const other = otherRowOf(entry);
    const normal = detectedNormal(entry);
    if (isSwept && inverseMass > 0 && dot(shapePath(), normal) > 0) {
      // The first thing in its way stops it.
      const beyond = scaled(shapePath(), 1 - timeOf(contactOf(entry)));
      position = f32x4.sub(position, beyond);
      if (rowHas(other, has.Static)) rest = beyond;
      isSwept = false;
    }
    if (rowHas(other, has.Static)) continue;
    neighbours++;
    const share: f32 = rowHas(other, has.Child) ? 1 : 1 / (1 + mass / getFloat(Solid.mass, other));
    blocking += 2 * share * getFloat(contacts.depth, contactOf(entry)) * max<f32>(dot(step, normal), 0);
  }

  // A few passes cannot carry pressure through a deep crowd, so one that is all steered inwards would collapse.
  // Instead a jammed body gives up its step, as far as what lies ahead already overlaps it.
  if (neighbours >= JAM_NEIGHBOURS && blocking > 0 && inverseMass > 0) {
    const blocked = blocking / (sqrt(dot(step, step)) * BLOCKING_DEPTH * min(shapeHalfX, shapeHalfY));
    position = f32x4.sub(position, scaled(step, blocked < 1 ? blocked : 1));
  }

  setFour(body, SIZE, shapeSize());
  setFloat(body, SOFTNESS, inverseMass * <f32>neighbours);
  setFloat(body, POSITION_SOFTNESS, inverseMass * <f32>(neighbours + 1) * 0.5);
  setFloat(body, BOUNCE, getFloat(Solid.bounce, row));
  setFloat(body, INVERSE_MASS, inverseMass);
  for (let state = STATE; state < STATE + 2 * STATE_WORDS; state += STATE_WORDS) {
    setFour(body, state, position);
    setFour(body, state + VELOCITY, velocity);
  }
  setFour(body, REST_OF_PATH, rest);
  return isPushed && inverseMass > 0;
}

// @inline
export function firstRowOf(item: i32): i32 {
  return getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
}

export function makeBodies(item: i32, list: i32, rowCount: i32): void {
  const start = firstRowOf(item);
  let count = 0;
  for (let first = start; first < min(start + SYSTEM_CHUNK_ROWS, rowCount); first += 4) {
    const solid = matchFour(getFour(entities.masks, first), has.Transform | has.Collider | has.Solid, has.Static);
    for (let lanes = i32x4.bitmask(solid); lanes != 0; lanes &= lanes - 1) {
      const row = first + ctz(lanes);
      if (firstEntry(list, row) != firstEntry(list, row + 1) && makeBody(row, list))
        setInt(solids.rows, start + count++, row);
    }
  }
  setInt(solids.counts, item, count);
}

/** A swept pair counts only if both stopped where they met, to within float32's rounding. */
// @inline
function stillTouches(apart: f32, position: v128, size: v128): bool {
  const ones = f32x4.splat(1);
  return apart <= (dot(size, ones) + f32x4.extract_lane(size, 3)) * 0.001 + dot(f32x4.abs(position), ones) * 0.000004;
}

function relaxBody(row: i32, list: i32, pass: i32): void {
  const body = bodyAt(row);
  const from = STATE + (pass & 1) * STATE_WORDS;
  const position = getFour(body, from);
  const velocity = getFour(body, from + VELOCITY);
  let push = f32x4.splat(0);
  let impulse = push;

  for (let next = firstEntry(list, row), end = firstEntry(list, row + 1); next < end; next += 8) {
    const entry = load<u64>(next);
    if (rowHas(otherRowOf(entry), has.Static) || !pushes(row, entry)) continue;
    const other = bodyAt(otherRowOf(entry));
    // Both bodies work from A to B, so that they agree on the normal even where their centres coincide.
    const side: f32 = entry & 1 ? -1 : 1;
    const size = f32x4.add(getFour(body, SIZE), getFour(other, SIZE));
    const apart = separationOf(scaled(f32x4.sub(getFour(other, from), position), side), size);
    if (getInt(contacts.rowA, contactOf(entry)) & TAG_SWEPT && !stillTouches(apart, position, size)) continue;
    const normal = scaled(lastNormal(), side);

    const overlap = (abs(apart) - apart) * 0.5;
    push = f32x4.sub(
      push,
      scaled(normal, overlap / (getFloat(body, POSITION_SOFTNESS) + getFloat(other, POSITION_SOFTNESS))),
    );
    const closing = dot(f32x4.sub(velocity, getFour(other, from + VELOCITY)), normal);
    const bounce: f32 = pass == 0 ? max(getFloat(body, BOUNCE), getFloat(other, BOUNCE)) : 0;
    const lost = (abs(closing) + closing) * 0.5 * (1 + bounce);
    impulse = f32x4.sub(impulse, scaled(normal, lost / (getFloat(body, SOFTNESS) + getFloat(other, SOFTNESS))));
  }

  const to = STATE + (~pass & 1) * STATE_WORDS;
  setFour(body, to, f32x4.add(position, scaled(push, getFloat(body, INVERSE_MASS))));
  setFour(body, to + VELOCITY, f32x4.add(velocity, scaled(impulse, getFloat(body, INVERSE_MASS))));
}

export function relaxBodies(item: i32, list: i32, pass: i32): void {
  const rows = at(solids.rows, firstRowOf(item));
  for (let i = 0; i < getInt(solids.counts, item); i++) relaxBody(getInt(rows, i), list, pass);
}
