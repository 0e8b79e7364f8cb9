// What the response keeps of each solid that can move.
//
// A body is two vectors, and in 3D a third. Each chunk of rows has its bodies in the order of their strips, so the
// bodies of one strip lie in a few runs that fit a core's cache.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at, getInt } from '../../../../core/kernels/rows';
import { Child, has, solids } from '../../../../generated/layout';
import { getVector, rowHas } from '../../movement/kernels/columns';
import { SET_STARTS } from './format';

// A body's fields, in bytes. The first vector is its motion, the second its shape and mass, and the third exists in 3D.
export const X = 0;
export const Y = 4;
export const VX = 8;
export const VY = 12;
export const HALF_X = 16;
export const INVERSE_MASS = 20;
export const HALF_Y = 24;
export const FLAGS = 28;
export const Z = 32;
export const VZ = 36;
export const HALF_Z = 40;

// A body's FLAGS are the six bits of `blockedBit`, and these.
export const BOUNCES = 1 << 6;
/** An oriented collider, whose half extents are only its bounds. */
export const ORIENTED = 1 << 7;
/** How much of the body's step has been undone in a jam, in WHOLE_STEPs. */
export const GIVEN_UP_SHIFT = 8;
export const WHOLE_STEP = 1 << 14;
/** How many pairs the body is in, up to MAX_NEIGHBOURS. Adding two bodies' FLAGS adds their counts. */
export const NEIGHBOURS_SHIFT = 24;
export const MAX_NEIGHBOURS = 63;
/** A sphere, whose radius is each of its half extents. */
export const ROUND = 1 << 31;

/** A bit in a row's `bodyOfRow`: the body is not a plain circle, so relax.ts solves its pairs. */
export const GENERAL = 1;

// @inline
export function bodyOf(row: i32): usize {
  return load<usize>(at(solids.bodyOfRow, row)) & ~GENERAL;
}

/** A table for one work item, with the address at which the item's bodies start in each strip. */
// @inline
export function runsOf(item: i32): usize {
  return at(solids.runs, item * SET_STARTS);
}

/** Where a row's centre was before any push. */
// @inline
export function anchorOf(row: i32): v128 {
  return getVector(solids.anchorX, solids.anchorY, solids.anchorZ, row);
}

/** The address of a body's position on an axis. */
// @inline
export function positionAt(body: usize, axis: i32): usize {
  return axis == 2 ? body + Z : at(body + X, axis);
}

// @inline
export function velocityAt(body: usize, axis: i32): usize {
  return axis == 2 ? body + VZ : at(body + VX, axis);
}

// @inline
export function bodyCentre(body: usize): v128 {
  return getVector(body + X, body + Y, body + Z, 0);
}

// @inline
export function bodyHalves(body: usize): v128 {
  return getVector(body + HALF_X, body + HALF_Y, body + HALF_Z, 0);
}

// @inline
export function bodyInverseMass(body: usize): f32 {
  return load<f32>(body, INVERSE_MASS);
}

/** The address of the bounce of a body that has BOUNCES. */
// @inline
export function bounceAt(body: usize): usize {
  return solids.bounces + ((body - solids.bodies) >>> 3);
}

/** A pair whose bodies have no more neighbours than this between them is parted in full. */
const UNDAMPED_NEIGHBOURS: f32 = 5;

/**
 * By how much four pairs' pushes are divided, from the sums of their flags. A body with many neighbours cannot be
 * parted from each in full, and if every pair tried, a pressed crowd would jitter.
 */
// @inline
export function dampingOf(flagSums: v128): v128 {
  const neighbours = f32x4.convert_i32x4_s(i32x4.shr_u(i32x4.shl(flagSums, 1), NEIGHBOURS_SHIFT + 1));
  return f32x4.pmax(f32x4.mul(neighbours, f32x4.splat(<f32>1 / UNDAMPED_NEIGHBOURS)), f32x4.splat(1));
}

// @inline
export function isRound(body: usize): bool {
  return (load<i32>(body, FLAGS) & ROUND) != 0;
}

// Each row has a word of marks, which any thread may add to.
/** It touches a wall, or met one on its path. */
export const AT_WALL = 1;
/** A fast solid that another has stopped, at its `stopTimes`. */
export const STOPPED = 2;
/** Shifted left by an axis: it touches another solid with their normal on that axis. */
export const ALIGNED = 4;
/** Shifted left by an axis: a thread has claimed its chain on that axis. */
export const CHAINED = 32;
/** The rest of the word counts its aligned contacts, in this unit. */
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

/** A child is never pushed. It does not push its own root either, because it moves along, and so would push for ever. */
export function canPushEachOther(a: i32, b: i32): bool {
  return !(rowHas(a, has.Child) && rowHas(b, has.Child)) && rootOf(a) != rootOf(b);
}
