// Lists the members of a group whose bounds meet a box. Pairs across groups, queries and the response all start here.
import { at, getFloat, getInt, setInt } from '../../../core/kernels/rows';
import { collision, game } from '../../../generated/layout';
import {
  CELL_SHIFT,
  GROUP_CELL_MASK,
  GROUP_END,
  GROUP_FIRST_CELL,
  GROUP_HIGH,
  GROUP_HIGH_Z,
  GROUP_LAYER_STEP,
} from './format';
import { GROUP_LOW, GROUP_LOW_Z, GROUP_ROW_STEP, GROUP_SCALE, GROUP_START } from './format';
import { depthAt, PAD, PAD_FACTOR, recordAt, ROUNDER } from './memory';

let lowX: f64 = 0;
let lowY: f64 = 0;
let lowZ: f64 = 0;
let highX: f64 = 0;
let highY: f64 = 0;
let highZ: f64 = 0;

/** Sets the box for the next calls of `collect`. */
// @inline
export function aimAt(x: f64, y: f64, z: f64, halfX: f64, halfY: f64, halfZ: f64): void {
  lowX = x - widened(halfX);
  lowY = y - widened(halfY);
  lowZ = z - widened(halfZ);
  highX = x + widened(halfX);
  highY = y + widened(halfY);
  highZ = z + widened(halfZ);
}

// @inline
function widened(half: f64): f64 {
  return half * PAD_FACTOR + PAD;
}

/** The largest half extent of a group's members along an axis. */
// @inline
function largestHalf(group: usize, axis: i32): f64 {
  return widened(getFloat(group, axis == 2 ? GROUP_HIGH_Z + 1 : GROUP_HIGH + 2 + axis));
}

/** The bounds of all of a group's members. */
// @inline
export function groupLow(group: usize, axis: i32): f64 {
  return <f64>getFloat(group, axis == 2 ? GROUP_LOW_Z : GROUP_LOW + axis) - largestHalf(group, axis);
}

// @inline
export function groupHigh(group: usize, axis: i32): f64 {
  return <f64>getFloat(group, axis == 2 ? GROUP_HIGH_Z : GROUP_HIGH + axis) + largestHalf(group, axis);
}

/** The cell of a position as scatter.ts would round it, give or take `slack` quanta. */
// @inline
function cellOf(position: f64, scale: f64, slack: f64): i32 {
  return (<i32>reinterpret<i64>(position * scale + slack + 6755399441055744) + reinterpret<i32>(ROUNDER)) >> CELL_SHIFT;
}

/** The first cell along an axis that can hold the lowest corner of a member that meets the box. */
// @inline
function firstCellOn(group: usize, axis: i32, low: f64, scale: f64): i32 {
  const corner = low - 2 * largestHalf(group, axis);
  return cellOf(corner > groupLow(group, axis) ? corner : groupLow(group, axis), scale, -2);
}

// @inline
function lastCellOn(group: usize, axis: i32, high: f64, scale: f64): i32 {
  return cellOf(high < groupHigh(group, axis) ? high : groupHigh(group, axis), scale, 2);
}

// @inline
function collectRun(start: i32, end: i32, limits: v128, addend: i32, out: usize): usize {
  const pad = f32x4.splat(PAD_FACTOR);
  const flipped = i32x4(0, 0, 1 << 31, 1 << 31);
  for (let slot = start; slot < end; slot++) {
    const centre = v128.xor(v128.load64_splat(recordAt(slot)), flipped);
    const bounds = f32x4.sub(centre, f32x4.mul(v128.load64_splat(recordAt(slot), 8), pad));
    let meets = <i32>(i32x4.bitmask(f32x4.le(bounds, limits)) == 15);
    if (game.dimensions == 3) {
      const z = getFloat(depthAt(slot), 0);
      const half = getFloat(depthAt(slot), 1) * PAD_FACTOR;
      meets &= (<i32>(z - half <= <f32>highZ)) & (<i32>(z + half >= <f32>lowZ));
    }
    setInt(out, 0, slot + addend);
    out = at(out, meets);
  }
  return out;
}

/**
 * Writes `slot + addend` to `out` for each member in the slots [from, to) that may meet the box, once each.
 * Returns the address after the last.
 */
export function collectSlice(group: usize, from: i32, to: i32, addend: i32, out: usize): usize {
  const is3d = game.dimensions == 3;
  // The group's bounds are off by a rounding at most, which scatter.ts counts as part of every reach.
  if (<f32>highX < <f32>groupLow(group, 0) || <f32>lowX > <f32>groupHigh(group, 0)) return out;
  if (<f32>highY < <f32>groupLow(group, 1) || <f32>lowY > <f32>groupHigh(group, 1)) return out;
  if (is3d && (<f32>highZ < <f32>groupLow(group, 2) || <f32>lowZ > <f32>groupHigh(group, 2))) return out;
  const limits = f32x4(<f32>highX, <f32>highY, <f32>-lowX, <f32>-lowY);
  const scale: f64 = getFloat(group, GROUP_SCALE);
  if (scale == 0) return collectRun(from, to, limits, addend, out);

  const rowStep = getInt(group, GROUP_ROW_STEP);
  const layerStep = getInt(group, GROUP_LAYER_STEP);
  const cellMask = getInt(group, GROUP_CELL_MASK);
  const firstX = firstCellOn(group, 0, lowX, scale);
  const firstY = firstCellOn(group, 1, lowY, scale);
  const firstZ = is3d ? firstCellOn(group, 2, lowZ, scale) : 0;
  const columns = lastCellOn(group, 0, highX, scale) - firstX + 1;
  let rows = lastCellOn(group, 1, highY, scale) - firstY + 1;
  let layers = is3d ? lastCellOn(group, 2, highZ, scale) - firstZ + 1 : 1;

  // Runs of cells that would overlap are joined, and a box that would wrap onto itself takes the whole group.
  const layerSpan = <i64>(rows - 1) * rowStep + columns;
  const span = <i64>(layers - 1) * layerStep + layerSpan;
  if (span > cellMask || <i64>rows * layers > to - from) return collectRun(from, to, limits, addend, out);
  let runCells = columns;
  if (layers > 1 && layerSpan >= layerStep) {
    runCells = <i32>span;
    rows = layers = 1;
  } else if (columns >= rowStep) {
    runCells = <i32>layerSpan;
    rows = 1;
  }

  const cells = at(collision.cells, getInt(group, GROUP_FIRST_CELL));
  for (let layer = 0; layer < layers; layer++) {
    for (let row = 0; row < rows; row++) {
      let first = (firstX + (firstY + row) * rowStep + (firstZ + layer) * layerStep) & cellMask;
      for (let left = runCells; left > 0; first = 0) {
        const taken = min(left, cellMask + 1 - first);
        out = collectRun(max(getInt(cells, first), from), min(getInt(cells, first + taken), to), limits, addend, out);
        left -= taken;
      }
    }
  }
  return out;
}

/** Writes the slots of all of a group's members that may meet the box. */
// @inline
export function collect(group: usize, out: usize): usize {
  const start = getInt(group, GROUP_START);
  const end = getInt(group, GROUP_END);
  return start == end ? out : collectSlice(group, start, end, 0, out);
}
