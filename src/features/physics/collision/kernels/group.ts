// A group of an index, and its grid. format.ts says how an index is arranged.
import { at, getFloat, getInt } from '../../../../core/kernels/rows';
import { collision } from '../../../../generated/layout';
import { BIN_SHIFT, CELL_SHIFT, COLLIDER_QUANTA, GROUP_BYTES, GROUPS_PER_INDEX, HEADER_FILLING } from './format';
import { HEADER_GROUP_ENDS } from './format';

/** Bounds are widened by this factor and this much more, so that they cover all that the float32 test can accept. */
export const PAD_FACTOR: f32 = 1.00000095367431640625;
export const PAD: f32 = 1e-18;

// @inline
export function padded(half: f64): f64 {
  return half * PAD_FACTOR + PAD;
}

/** Each vector is x, y, z and an unused lane. A bin, which is a part of a group, uses this record too. */
@unmanaged
export class Group {
  // The plan decides these.
  /** It takes the colliders that reach no further than this, and whose `filter & filterCare` is `filterValue`. */
  reach: v128;
  /** Quanta to a world unit. 0 puts everything in one cell. */
  scale: v128;
  filterCare: i32;
  filterValue: i32;
  /** What a step along y, and along z, adds to a cell's key. */
  rowStep: i32;
  layerStep: i32;
  /** The number of its cells, a power of two, less 1. */
  cellMask: i32;
  firstCell: i32;
  firstBin: i32;

  // Each build finds these.
  /** Its members' slots. */
  start: i32;
  end: i32;
  /** How many pairs of its members share a cell. */
  crowding: f32;
  /** The OR of its members' filters. */
  anyFilter: i32;
  lowestCentre: v128;
  highestCentre: v128;
  largestHalf: v128;

  // @inline
  get binCount(): i32 {
    return (this.cellMask >>> BIN_SHIFT) + 1;
  }

  /** The address of its table, which has the first slot of each cell. */
  // @inline
  get cells(): usize {
    return at(collision.cells, this.firstCell);
  }

  // @inline
  scaleOn(axis: i32): f32 {
    return getFloat(changetype<usize>(this) + offsetof<Group>('scale'), axis);
  }

  // @inline
  reachOn(axis: i32): f32 {
    return getFloat(changetype<usize>(this) + offsetof<Group>('reach'), axis);
  }

  /** Infinite if it has only one cell. */
  // @inline
  cellWidthOn(axis: i32): f64 {
    return <f64>(1 << CELL_SHIFT) / this.scaleOn(axis);
  }

  // @inline
  largestHalfOn(axis: i32): f64 {
    return padded(getFloat(changetype<usize>(this) + offsetof<Group>('largestHalf'), axis));
  }

  /** The bounds of all its members. */
  // @inline
  lowOn(axis: i32): f64 {
    return <f64>getFloat(changetype<usize>(this) + offsetof<Group>('lowestCentre'), axis) - this.largestHalfOn(axis);
  }

  // @inline
  highOn(axis: i32): f64 {
    return <f64>getFloat(changetype<usize>(this) + offsetof<Group>('highestCentre'), axis) + this.largestHalfOn(axis);
  }
}

/** Groups are numbered across the indexes. */
// @inline
export function groupAt(id: i32): Group {
  return changetype<Group>(collision.groups + <usize>id * GROUP_BYTES);
}

// @inline
export function firstGroupOf(index: i32): i32 {
  return index * GROUPS_PER_INDEX;
}

// @inline
export function endGroupOf(index: i32): i32 {
  return getInt(collision.header, HEADER_GROUP_ENDS + index);
}

// @inline
export function firstGroupToFill(): i32 {
  return getInt(collision.header, HEADER_FILLING);
}

// @inline
export function endGroupToFill(): i32 {
  return getInt(collision.header, HEADER_FILLING + 1);
}

// spatial-index.ts writes a group's plan with the two setters, and reads the results of a build with the getters.

export function setGroupTest(id: i32, care: i32, value: i32, reachX: f32, reachY: f32, reachZ: f32): void {
  const group = groupAt(id);
  group.filterCare = care;
  group.filterValue = value;
  group.reach = f32x4(reachX, reachY, reachZ, 0);
  group.scale = f32x4.div(f32x4.splat(<f32>COLLIDER_QUANTA / 2), group.reach);
}

export function setGroupTable(id: i32, firstCell: i32, firstBin: i32, cells: i32, rowStep: i32, layerStep: i32): void {
  const group = groupAt(id);
  group.firstCell = firstCell;
  group.firstBin = firstBin;
  group.cellMask = cells - 1;
  group.rowStep = rowStep;
  group.layerStep = layerStep;
}

export function groupEnd(id: i32): i32 {
  return groupAt(id).end;
}

export function groupCrowding(id: i32): f32 {
  return groupAt(id).crowding;
}

export function groupAnyFilter(id: i32): i32 {
  return groupAt(id).anyFilter;
}
