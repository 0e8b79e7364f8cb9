// Lists the members of a group whose bounds meet a box. Pairs across groups, queries and the response all start here.
import { at, getFloat, getInt } from '../../../../core/kernels/rows';
import { collision, game } from '../../../../generated/layout';
import { xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { CELL_SHIFT, RECORD_HALF_X } from './format';
import { endGroupOf, firstGroupOf, Group, groupAt, PAD, PAD_FACTOR, padded } from './group';
import { depthAt, recordAt, ROUNDER } from './memory';

/** ROUNDER for a float64: 1.5 × 2^52. */
const ROUNDER_64: f64 = 6755399441055744;

let lowX: f64 = 0;
let lowY: f64 = 0;
let lowZ: f64 = 0;
let highX: f64 = 0;
let highY: f64 = 0;
let highZ: f64 = 0;

/** Sets the box that the functions below search, by its centre and half extents. */
// @inline
export function aimAt(x: f64, y: f64, z: f64, halfX: f64, halfY: f64, halfZ: f64): void {
  lowX = x - padded(halfX);
  lowY = y - padded(halfY);
  lowZ = z - padded(halfZ);
  highX = x + padded(halfX);
  highY = y + padded(halfY);
  highZ = z + padded(halfZ);
}

/** Sets the box by its corners, one axis at a time. */
// @inline
export function aimBetween(axis: i32, low: f64, high: f64): void {
  if (axis == 0) lowX = low;
  else if (axis == 1) lowY = low;
  else lowZ = low;
  if (axis == 0) highX = high;
  else if (axis == 1) highY = high;
  else highZ = high;
}

/** The cells of two positions as scatter.ts would round them, give or take `slack` quanta, in lanes 0 and 2. */
// @inline
function cellsOf(positions: v128, scales: v128, slack: f64): v128 {
  const quanta = f64x2.add(f64x2.mul(positions, scales), f64x2.splat(ROUNDER_64 + slack));
  return i32x4.shr_s(i32x4.add(quanta, i32x4.splat(reinterpret<i32>(ROUNDER))), CELL_SHIFT);
}

/** Writes the slots from `start` up to `end`. It writes eight at a time, so that most runs take no branch. */
// @inline
function listRun(start: i32, end: i32, out: usize): usize {
  const last = at(out, end - start);
  let slots = i32x4.add(i32x4.splat(start), i32x4(0, 1, 2, 3));
  do {
    v128.store(out, slots);
    v128.store(out, i32x4.add(slots, i32x4.splat(4)), 16);
    slots = i32x4.add(slots, i32x4.splat(8));
    out += 32;
  } while (out < last);
  return last;
}

/** Writes those of the slots [from, to) that are in the cells [first, end). */
// @inline
function listCells(cells: usize, first: i32, end: i32, from: i32, to: i32, out: usize): usize {
  const start = max(getInt(cells, first), from);
  return listRun(start, max(min(getInt(cells, end), to), start), out);
}

/**
 * Writes those of the slots [from, to) whose cells can hold a member that meets the box, once each, and returns the
 * address after the last. It reads no record, so that the caller's loop over them can have many loads under way.
 */
export function listNearby(group: Group, from: i32, to: i32, out: usize): usize {
  const halves = f64x2.add(
    f64x2.mul(f64x2.promote_low_f32x4(group.largestHalf), f64x2.splat(PAD_FACTOR)),
    f64x2.splat(PAD),
  );
  const least = f64x2.sub(f64x2.promote_low_f32x4(group.lowestCentre), halves);
  const most = f64x2.add(f64x2.promote_low_f32x4(group.highestCentre), halves);
  const low = f64x2(lowX, lowY);
  const high = f64x2(highX, highY);
  // The group's bounds are off by a rounding at most, which scatter.ts counts as part of every reach.
  const isBelow = f32x4.lt(f32x4.demote_f64x2_zero(high), f32x4.demote_f64x2_zero(least));
  const isAbove = f32x4.gt(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(most));
  if (v128.any_true(v128.or(isBelow, isAbove))) return out;
  const is3d = game.dimensions == 3;
  if (is3d && (<f32>highZ < <f32>group.lowOn(2) || <f32>lowZ > <f32>group.highOn(2))) return out;
  if (group.scaleOn(0) == 0) return listRun(from, to, out);

  // A member belongs to the cell of its lowest corner, which can lie its whole width below the box.
  const scales = f64x2.promote_low_f32x4(group.scale);
  const firstXY = cellsOf(f64x2.pmax(least, f64x2.sub(low, f64x2.add(halves, halves))), scales, -2);
  const spanXY = i32x4.sub(cellsOf(f64x2.pmin(most, high), scales, 2), firstXY);
  const columns = i32x4.extract_lane(spanXY, 0) + 1;
  let rows = i32x4.extract_lane(spanXY, 2) + 1;
  let layers = 1;
  const rowStep = group.rowStep;
  const layerStep = group.layerStep;
  let corner = i32x4.extract_lane(firstXY, 0) + i32x4.extract_lane(firstXY, 2) * rowStep;
  if (is3d) {
    const scale = f64x2.splat(group.scaleOn(2));
    const firstZ = cellsOf(f64x2.splat(max(group.lowOn(2), lowZ - 2 * group.largestHalfOn(2))), scale, -2);
    const lastZ = cellsOf(f64x2.splat(min(group.highOn(2), highZ)), scale, 2);
    layers += i32x4.extract_lane(i32x4.sub(lastZ, firstZ), 0);
    corner += i32x4.extract_lane(firstZ, 0) * layerStep;
  }

  // Runs of cells that would overlap are joined, and a box that would wrap onto itself takes the whole group.
  const cellMask = group.cellMask;
  const layerSpan = <i64>(rows - 1) * rowStep + columns;
  const span = <i64>(layers - 1) * layerStep + layerSpan;
  if (span > cellMask || <i64>rows * layers > to - from) return listRun(from, to, out);
  let runCells = columns;
  if (layers > 1 && layerSpan >= layerStep) {
    runCells = <i32>span;
    rows = layers = 1;
  } else if (columns >= rowStep) {
    runCells = <i32>layerSpan;
    rows = 1;
  }

  const cells = group.cells;
  for (; layers > 0; layers--, corner += layerStep) {
    for (let row = 0; row < rows; row++) {
      const first = (corner + row * rowStep) & cellMask;
      const end = first + runCells;
      out = listCells(cells, first, min(end, cellMask + 1), from, to, out);
      if (end > cellMask + 1) out = listCells(cells, 0, end & cellMask, from, to, out);
    }
  }
  return out;
}

/**
 * Writes `slot + addend` to `out` for each member in the slots [from, to) that may meet the box, once each.
 * Returns the address after the last.
 */
export function collectSlice(group: Group, from: i32, to: i32, addend: i32, out: usize): usize {
  const end = listNearby(group, from, to, out);
  const limits = f32x4(<f32>highX, <f32>highY, <f32>-lowX, <f32>-lowY);
  const pad = f32x4.splat(PAD_FACTOR);
  const flipped = i32x4(0, 0, 1 << 31, 1 << 31);
  for (let next = out; next < end; next += 4) {
    const slot = load<i32>(next);
    const centre = v128.xor(v128.load64_splat(recordAt(slot)), flipped);
    const bounds = f32x4.sub(centre, f32x4.mul(v128.load64_splat(recordAt(slot), RECORD_HALF_X * 4), pad));
    let meets = <i32>(i32x4.bitmask(f32x4.le(bounds, limits)) == 15);
    if (game.dimensions == 3) {
      const z = getFloat(depthAt(slot), 0);
      const half = getFloat(depthAt(slot), 1) * PAD_FACTOR;
      meets &= (<i32>(z - half <= <f32>highZ)) & (<i32>(z + half >= <f32>lowZ));
    }
    store<i32>(out, slot + addend);
    out = at(out, meets);
  }
  return out;
}

/** Writes the slots of all of a group's members that may meet the box. */
// @inline
export function collect(group: Group, out: usize): usize {
  return group.start == group.end ? out : collectSlice(group, group.start, group.end, 0, out);
}

/** Lists in `collision.candidates` the slots of a whole index that may meet a box, and returns the end of the list. */
export function collectIndex(index: i32, centre: v128, half: v128): usize {
  aimAt(xOf(centre), yOf(centre), zOf(centre), xOf(half), yOf(half), zOf(half));
  let end = collision.candidates;
  for (let id = firstGroupOf(index); id < endGroupOf(index); id++) end = collect(groupAt(id), end);
  return end;
}
