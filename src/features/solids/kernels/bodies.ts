// The response's first phase: each solid that touches another becomes a body, with a link to each neighbour that moves.
// Bodies lie in the order of the moving index, so neighbours share cache lines and each thread has a part of the world.
//
// A body with n neighbours gives each of them 1/n of its mass to push on. That keeps momentum, and keeps the passes of
// relax.ts stable however dense the crowd.
import { ROW_MASK } from '../../../core/kernels/constants';
import { at, getFloat, getInt, setFour, setInt } from '../../../core/kernels/rows';
import {
  Child,
  collision,
  contacts,
  entities,
  game,
  has,
  lists,
  Solid,
  solids,
  Velocity,
} from '../../../generated/layout';
import { BODY_BATCH, BODY_WORDS, HEADER_LINKS, RECORD_TAG, TAG_SOLID, TAG_SWEPT } from '../../collision/kernels/format';
import { contactOf, entryAt, otherRowOf, timeOf } from '../../collision/kernels/lists';
import { recordAt } from '../../collision/kernels/memory';
import { readSlot, shapeHalfX, shapeHalfY } from '../../collision/kernels/shape';
import { dot, scaled, shapeCentre, shapePath, shapeSize, vector } from '../../collision/kernels/vectors';

// A body is four vectors, in one cache line. In floats:
export const SIZE = 0;
/** Its inverse mass times its neighbours; the same for positions, which can take bolder steps; then these two. */
export const MATERIAL = 4;
export const INVERSE_MASS = 6;
export const BOUNCE = 7;
export const POSITION = 8;
export const VELOCITY = 12;

// A link is two words. The first is the body's slot. The second is its neighbour's row, until the first pass makes that a
// slot, with TAG_SWEPT and a sign bit for being the contact's A.

/** A body is stopped altogether by overlaps ahead of it that add up to this share of its half extent. */
const BLOCKING_DEPTH: f32 = 0.5;
/** With fewer neighbours than this, the passes alone can make room. */
const JAM_NEIGHBOURS = 3;

/** Where this thread's next link goes. */
let nextLink: usize = 0;

/** A body as it is after some number of passes. */
// @inline
export function bodyAt(slot: i32, passes: i32): usize {
  return at(solids.bodies, ((passes & 1) * collision.slotStride + slot) * BODY_WORDS);
}

// @inline
export function rowStart(list: i32, row: i32): i32 {
  return getInt(lists.starts, list * lists.startStride + row);
}

// @inline
function rowHas(row: i32, bit: i32): bool {
  return (getInt(entities.masks, row) & bit) != 0;
}

// @inline
export function velocityOf(row: i32): v128 {
  if (!rowHas(row, has.Velocity) || rowHas(row, has.Child)) return f32x4.splat(0);
  return vector(
    getFloat(Velocity.x, row),
    getFloat(Velocity.y, row),
    game.dimensions == 3 ? getFloat(Velocity.z, row) : 0,
  );
}

/** A root is not pushed by its own descendants, which would follow it for ever. */
// @inline
function isUnder(row: i32, root: i32): bool {
  while (rowHas(row, has.Child)) row = getInt(Child.parent, row) & ROW_MASK;
  return row == root;
}

/** How far a vector goes along a contact's normal as it was detected, pointing away from the entry's row. */
// @inline
function along(entry: u64, way: v128): f32 {
  const contact = contactOf(entry);
  let length = f32x4.extract_lane(way, 0) * getFloat(contacts.normalX, contact);
  length += f32x4.extract_lane(way, 1) * getFloat(contacts.normalY, contact);
  if (game.dimensions == 3) length += f32x4.extract_lane(way, 2) * getFloat(contacts.normalZ, contact);
  return reinterpret<f32>(reinterpret<i32>(length) ^ ((<i32>entry) << 31));
}

/** Whether the entry is a solid contact that can push `row`. */
// @inline
function pushes(row: i32, entry: u64): bool {
  if ((getInt(contacts.rowA, contactOf(entry)) & TAG_SOLID) == 0) return false;
  return !isUnder(otherRowOf(entry), row);
}

/** The first thing in a fast body's way stops it. Returns the part of its path that is cut off. */
function cutPath(row: i32, next: usize, end: usize): v128 {
  const path = shapePath();
  for (; next < end; next += 8) {
    const entry = load<u64>(next);
    if (!pushes(row, entry) || !(along(entry, path) > 0)) continue;
    const beyond = scaled(path, 1 - timeOf(contactOf(entry)));
    if (rowHas(otherRowOf(entry), has.Static)) setFour(solids.restsOfPaths, row * 4, beyond);
    return beyond;
  }
  return f32x4.splat(0);
}

/** Makes a row's body and its links, and returns whether anything can push it. */
function makeBody(slot: i32, row: i32, first: usize, end: usize): bool {
  const mass = getFloat(Solid.mass, row);
  const inverseMass: f32 = rowHas(row, has.Child) || !(mass > 0) ? 0 : 1 / mass;
  const isSwept = (getInt(recordAt(slot), RECORD_TAG) & TAG_SWEPT) != 0;
  readSlot(slot);
  let position = shapeCentre();
  if (isSwept) setFour(solids.restsOfPaths, row * 4, f32x4.splat(0));
  if (isSwept && inverseMass > 0) position = f32x4.sub(position, cutPath(row, first, end));

  const velocity = velocityOf(row);
  const step = isSwept ? f32x4.splat(0) : scaled(velocity, game.dt);
  let link = nextLink;
  let isPushed = false;
  let blocking: f32 = 0;
  for (let next = first; next < end; next += 8) {
    const entry = load<u64>(next);
    if (!pushes(row, entry)) continue;
    isPushed = true;
    const other = otherRowOf(entry);
    if (rowHas(other, has.Static)) continue;
    store<i32>(link, slot);
    store<i32>(link, other | (getInt(contacts.rowA, contactOf(entry)) & TAG_SWEPT) | ((<i32>entry) << 31), 4);
    link += 8;
    const otherMass = getFloat(Solid.mass, other);
    const share: f32 = rowHas(other, has.Child) ? 1 : otherMass / (otherMass + mass);
    const ahead = along(entry, step);
    blocking += share * getFloat(contacts.depth, contactOf(entry)) * (ahead + abs(ahead));
  }
  const neighbours = <i32>((link - nextLink) >>> 3);
  if (inverseMass > 0) nextLink = link;

  // A few passes cannot carry pressure through a deep crowd, so one that is all steered inwards would collapse.
  // Instead a jammed body gives up its step, as far as what lies ahead already overlaps it.
  if (neighbours >= JAM_NEIGHBOURS && blocking > 0 && inverseMass > 0) {
    const blocked = blocking / (sqrt(dot(step, step)) * BLOCKING_DEPTH * min(shapeHalfX, shapeHalfY));
    position = f32x4.sub(position, scaled(step, blocked < 1 ? blocked : 1));
  }

  const size = shapeSize();
  const softness = inverseMass * <f32>neighbours;
  const material = f32x4(softness, (softness + inverseMass) * 0.5, inverseMass, getFloat(Solid.bounce, row));
  for (let plane = 0; plane < 2; plane++) {
    const body = bodyAt(slot, plane);
    setFour(body, SIZE, size);
    setFour(body, MATERIAL, material);
    setFour(body, POSITION, position);
    setFour(body, VELOCITY, velocity);
  }
  return isPushed && inverseMass > 0;
}

export function makeBodies(item: i32, list: i32, slotCount: i32): void {
  // Listing the solids first fetches their rows' data many at a time, and says how much room their links may need.
  let end = collision.candidates;
  let entries = 0;
  for (let slot = item * BODY_BATCH; slot < min((item + 1) * BODY_BATCH, slotCount); slot++) {
    const tag = getInt(recordAt(slot), RECORD_TAG);
    if ((tag & TAG_SOLID) == 0) continue;
    const count = rowStart(list, (tag & ROW_MASK) + 1) - rowStart(list, tag & ROW_MASK);
    entries += count;
    store<i32>(end, slot);
    end = at(end, <i32>(count != 0));
  }

  // The links take the place of the entries that the lists were sorted from.
  nextLink = lists.split + ((<usize>atomic.add<i32>(at(collision.header, HEADER_LINKS), entries)) << 3);
  store<usize>(at(solids.linkSpans, 2 * item), nextLink);
  for (let next = collision.candidates; next < end; next += 4) {
    const slot = load<i32>(next);
    const row = getInt(recordAt(slot), RECORD_TAG) & ROW_MASK;
    const first = entryAt(list, rowStart(list, row));
    const isPushed = makeBody(slot, row, first, entryAt(list, rowStart(list, row + 1)));
    setInt(solids.slots, row, isPushed ? slot : slot | (1 << 31));
  }
  store<usize>(at(solids.linkSpans, 2 * item + 1), nextLink);
}
