// What the response keeps of each solid that can move.
//
// A body is two vectors, and in 3D a third. Each chunk of rows has its bodies in the order of their strips, so the
// bodies of one strip lie in a few runs that fit a core's cache.
import { ROW_MASK } from '../../../core/kernels/constants';
import { at, getFloat, getInt } from '../../../core/kernels/rows';
import { Child, game, has, solids } from '../../../generated/layout';
import { rowHas, vector } from './vectors';

// In bytes.
/** x, y, and the velocity's x and y. */
export const MOTION = 0;
/** The half extents on x and y, the inverse mass, and the traits. */
export const BUILD = 16;
/** z, the velocity's z, and the half extent on z. */
export const DEPTH = 32;
const INVERSE_MASS = BUILD + 8;
export const TRAITS = BUILD + 12;

// The traits are the bounce as a float, with flags in place of its sign and of its last six bits.
/** A sphere, whose radius is each of its half extents. */
export const ROUND = 1 << 31;
export const BOUNCE_BITS = 0x7fffffc0;

/** The flag for a body that a wall keeps from going one way along an axis. */
// @inline
export function blockedBit(axis: i32, isPositive: bool): i32 {
  return 1 << (2 * axis + <i32>isPositive);
}

// @inline
export function bodyBytes(): i32 {
  return game.dimensions << 4;
}

// @inline
export function bodyOf(row: i32): usize {
  return load<usize>(at(solids.bodyOfRow, row));
}

/** Where the body's centre was before any push, and then its row. */
// @inline
export function anchorAt(index: i32): usize {
  return solids.anchors + ((<usize>index) << 4);
}

// @inline
export function anchorOf(row: i32): v128 {
  const index = <i32>((bodyOf(row) - solids.bodies) / bodyBytes());
  return f32x4.replace_lane(v128.load(anchorAt(index)), 3, 0);
}

/** The address of a body's position on an axis. */
// @inline
export function positionAt(body: usize, axis: i32): usize {
  return axis == 2 ? body + DEPTH : at(body + MOTION, axis);
}

// @inline
export function velocityAt(body: usize, axis: i32): usize {
  return axis == 2 ? body + DEPTH + 4 : at(body + MOTION + 8, axis);
}

// @inline
export function bodyHalves(body: usize): v128 {
  return vector(
    getFloat(body + BUILD, 0),
    getFloat(body + BUILD, 1),
    game.dimensions == 3 ? getFloat(body + DEPTH, 2) : 0,
  );
}

// @inline
export function bodyInverseMass(body: usize): f32 {
  return load<f32>(body, INVERSE_MASS);
}

// @inline
export function bodyBounce(body: usize): f32 {
  return reinterpret<f32>(load<i32>(body, TRAITS) & BOUNCE_BITS);
}

// @inline
export function isRound(body: usize): bool {
  return (load<i32>(body, TRAITS) & ROUND) != 0;
}

// Each row has a word of marks, which any thread may add to.
/** It touches a wall, or met one on its path. */
export const AT_WALL = 1;
/** A fast solid that another has stopped, at its `stopTimes`. */
export const STOPPED = 2;
/** Shifted by an axis: it touches another solid squarely on that axis; its chain on that axis has been taken. */
export const ALIGNED = 4;
export const CHAINED = 32;
/** The rest of the word counts the solids that it touches squarely. */
export const ALIGNED_COUNT = 256;

// @inline
export function isMarked(row: i32, mark: i32): bool {
  return (getInt(solids.marks, row) & mark) != 0;
}

/** Returns whether the mark is new. */
// @inline
export function addMark(row: i32, mark: i32): bool {
  return (atomic.or<i32>(at(solids.marks, row), mark) & mark) == 0;
}

// @inline
export function raiseFlag(word: i32): void {
  if (getInt(solids.header, word) == 0) atomic.store<i32>(at(solids.header, word), 1);
}

function rootOf(row: i32): i32 {
  while (rowHas(row, has.Child)) row = getInt(Child.parent, row) & ROW_MASK;
  return row;
}

/** A child is never pushed, and it does not push its own root, which it would follow for ever. */
export function canPushEachOther(a: i32, b: i32): bool {
  return !(rowHas(a, has.Child) && rowHas(b, has.Child)) && rootOf(a) != rootOf(b);
}
