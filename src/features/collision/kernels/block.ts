// Reads the world shapes of a block of rows into this thread's scratch, a column for each part of a shape.
// Plain colliders are read four at a time. Those with an offset, a parent or a path are then read again, one by one.
import { BLOCK_ROWS } from '../../../core/kernels/constants';
import { isDeep } from '../../../core/kernels/dimensions';
import { at, getFour, getInt, matchFour, unionOf } from '../../../core/kernels/rows';
import { Collider, entities, game, has, scatter, Transform } from '../../../generated/layout';
import {
  SAVED_EVENTS,
  SAVED_ROUND,
  SAVED_SOLID,
  TAG_BENT,
  TAG_EVENTS,
  TAG_ROUND,
  TAG_SOLID,
  TAG_SWEPT,
} from './format';
import { endOf, endTimeOf, isBent } from './legs';
import { PAD_FACTOR } from './memory';
import { keepForm, ORIENTED, orientedRows } from './oriented';
import { savedColumn } from './saved';
import { endPathAt, pathX, pathY, pathZ, readPath, readRow, storeSweep } from './shape';
import { filterOfRow, shapeHalfX, shapeHalfY, shapeHalfZ, shapeIsRound, shapeX, shapeY, shapeZ } from './shape';

// Where each column starts, in bytes. They are in the order of the saved shapes.
const COLUMN_BYTES = BLOCK_ROWS * 4;
export const BLOCK_X = 0;
export const BLOCK_Y = COLUMN_BYTES;
export const BLOCK_Z = 2 * COLUMN_BYTES;
export const BLOCK_HALF_X = 3 * COLUMN_BYTES;
export const BLOCK_HALF_Y = 4 * COLUMN_BYTES;
export const BLOCK_HALF_Z = 5 * COLUMN_BYTES;
export const BLOCK_FILTER = 6 * COLUMN_BYTES;
export const BLOCK_TAG = 7 * COLUMN_BYTES;

// @inline
function halfSize(size: usize, scale: v128, half: v128): v128 {
  return f32x4.mul(f32x4.mul(f32x4.abs(v128.load(size)), half), scale);
}

// @inline
function rowsFrom(row: i32): v128 {
  return i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3));
}

/** Reads every row of the block as if it were a plain collider. */
function readPlain<D>(firstRow: i32): void {
  const zero = i32x4.splat(0);
  const half = f32x4.splat(0.5);
  const four = i32x4.splat(4);
  let rows = rowsFrom(firstRow);
  let from = at(0, firstRow);
  let to = scatter.block;
  const end = to + COLUMN_BYTES;
  do {
    const scaleX = f32x4.abs(v128.load(Transform.scaleX + from));
    const scaleY = f32x4.abs(v128.load(Transform.scaleY + from));
    const scaleZ = isDeep<D>() ? f32x4.abs(v128.load(Transform.scaleZ + from)) : zero;
    // As integers, sizes keep their order and NaN is the largest.
    const largest = i32x4.max_s(scaleX, scaleY);
    const radius = v128.load(Collider.radius + from);
    const scaledRadius = f32x4.mul(radius, isDeep<D>() ? i32x4.max_s(largest, scaleZ) : largest);
    const round = f32x4.gt(radius, zero);
    v128.store(to, v128.load(Transform.x + from), BLOCK_X);
    v128.store(to, v128.load(Transform.y + from), BLOCK_Y);
    v128.store(to, v128.bitselect(scaledRadius, halfSize(Collider.width + from, scaleX, half), round), BLOCK_HALF_X);
    v128.store(to, v128.bitselect(scaledRadius, halfSize(Collider.height + from, scaleY, half), round), BLOCK_HALF_Y);
    if (isDeep<D>()) {
      v128.store(to, v128.load(Transform.z + from), BLOCK_Z);
      v128.store(to, v128.bitselect(scaledRadius, halfSize(Collider.depth + from, scaleZ, half), round), BLOCK_HALF_Z);
    }
    const layers = i32x4.shr_u(i32x4.shl(v128.load(Collider.layer + from), 16), 16);
    v128.store(to, v128.or(layers, i32x4.shl(v128.load(Collider.mask + from), 16)), BLOCK_FILTER);
    v128.store(to, v128.or(rows, i32x4.shl(round, ctz(TAG_ROUND))), BLOCK_TAG);
    rows = i32x4.add(rows, four);
    from += 16;
    to += 16;
  } while (to < end);
}

function addTags(firstRow: i32): void {
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const solid = matchFour(v128.load(at(entities.masks, firstRow + i)), has.Solid, 0);
    const silent = i32x4.eq(v128.load(at(Collider.events, firstRow + i)), i32x4.splat(0));
    const tags = v128.or(v128.and(solid, i32x4.splat(TAG_SOLID)), v128.andnot(i32x4.splat(TAG_EVENTS), silent));
    v128.store(at(scatter.block, i), v128.or(v128.load(at(scatter.block, i), BLOCK_TAG), tags), BLOCK_TAG);
  }
}

/** Writes one axis: the shape's own extent, or with a path the bounds of all of it. */
// @inline
function setAxis(to: usize, centre: f32, half: f32, path: f32, swept: bool): void {
  const wider = half + abs(path) * 0.5;
  store<f32>(to, centre - path * 0.5);
  store<f32>(to, swept ? wider + (abs(centre) + wider) * (PAD_FACTOR - 1) : half, BLOCK_HALF_X);
}

/** Writes the bounds of all legs of the path of the row that was just read, and ends its path where they do. */
function setBentBounds(to: usize, row: i32): void {
  let low = f32x4(shapeX - pathX, shapeY - pathY, shapeZ - pathZ, 0);
  let high = low;
  let leg = -1;
  do {
    low = f32x4.pmin(low, endOf(row, ++leg));
    high = f32x4.pmax(high, endOf(row, leg));
  } while (endTimeOf(row, leg) < 1);
  endPathAt(endOf(row, leg));
  const span = f32x4.sub(high, low);
  setAxis(to + BLOCK_X, f32x4.extract_lane(high, 0), shapeHalfX, f32x4.extract_lane(span, 0), true);
  setAxis(to + BLOCK_Y, f32x4.extract_lane(high, 1), shapeHalfY, f32x4.extract_lane(span, 1), true);
  setAxis(to + BLOCK_Z, f32x4.extract_lane(high, 2), shapeHalfZ, f32x4.extract_lane(span, 2), true);
  store<i32>(to, load<i32>(to, BLOCK_TAG) | TAG_BENT, BLOCK_TAG);
}

/** The rows of a block that have an offset, a parent or a fast collider. */
// @inline
function unusualRows(firstRow: i32): u64 {
  let rows: u64 = 0;
  for (let row = firstRow; row < firstRow + BLOCK_ROWS; row += 4) {
    let any = v128.or(getFour(Collider.offsetX, row), getFour(Collider.offsetY, row));
    if (game.dimensions == 3) any = v128.or(any, getFour(Collider.offsetZ, row));
    any = v128.or(
      v128.or(any, getFour(Collider.fast, row)),
      v128.and(getFour(entities.masks, row), i32x4.splat(has.Child)),
    );
    rows |= (<u64>i32x4.bitmask(i32x4.ne(any, i32x4.splat(0)))) << (row - firstRow);
  }
  return ORIENTED ? rows | orientedRows(firstRow) : rows;
}

function readUnusual(firstRow: i32, rows: u64, sweeps: bool): void {
  for (rows &= unusualRows(firstRow); rows != 0; rows &= rows - 1) {
    const row = firstRow + <i32>ctz(rows);
    const swept = readRow(row) && sweeps && readPath(row);
    const to = at(scatter.block, row - firstRow);
    setAxis(to + BLOCK_X, shapeX, shapeHalfX, pathX, swept);
    setAxis(to + BLOCK_Y, shapeY, shapeHalfY, pathY, swept);
    setAxis(to + BLOCK_Z, shapeZ, shapeHalfZ, pathZ, swept);
    if (ORIENTED) store<i32>(to, keepForm(load<i32>(to, BLOCK_TAG)), BLOCK_TAG);
    if (!swept) continue;
    if (isBent(row)) setBentBounds(to, row);
    storeSweep(row);
    store<i32>(to, load<i32>(to, BLOCK_TAG) | TAG_SWEPT, BLOCK_TAG);
  }
}

/** `rows` has a bit for each row of the block that is wanted. The others get values that mean nothing. */
// @inline
export function readBlock<D>(firstRow: i32, rows: u64, sweeps: bool): void {
  const summary = getInt(entities.summaries, <u32>firstRow / BLOCK_ROWS);
  readPlain<D>(firstRow);
  if (summary & has.Solid || v128.any_true(unionOf(Collider.events, firstRow))) addTags(firstRow);
  let unusual = v128.or(unionOf(Collider.offsetX, firstRow), unionOf(Collider.offsetY, firstRow));
  unusual = v128.or(unusual, unionOf(Collider.fast, firstRow));
  if (isDeep<D>()) unusual = v128.or(unusual, unionOf(Collider.offsetZ, firstRow));
  if (ORIENTED) unusual = v128.or(unusual, i64x2.splat(orientedRows(firstRow)));
  if (summary & has.Child || v128.any_true(unusual)) readUnusual(firstRow, rows, sweeps);
}

/** Reads one row, without its path, into place `i` of the block. */
export function readIntoBlock(row: i32, i: i32): void {
  readRow(row);
  const to = at(scatter.block, i);
  setAxis(to + BLOCK_X, shapeX, shapeHalfX, 0, false);
  setAxis(to + BLOCK_Y, shapeY, shapeHalfY, 0, false);
  setAxis(to + BLOCK_Z, shapeZ, shapeHalfZ, 0, false);
  const solid = getInt(entities.masks, row) & has.Solid ? TAG_SOLID : 0;
  const events = getInt(Collider.events, row) ? TAG_EVENTS : 0;
  store<i32>(to, filterOfRow(row), BLOCK_FILTER);
  store<i32>(to, row | solid | events | (shapeIsRound ? TAG_ROUND : 0), BLOCK_TAG);
  if (ORIENTED) store<i32>(to, keepForm(load<i32>(to, BLOCK_TAG)), BLOCK_TAG);
}

// @inline
function tagFor(flags: v128, flag: i32, tag: i32): v128 {
  return v128.and(matchFour(flags, flag, 0), i32x4.splat(tag));
}

/** The same from the shapes of a snapshot, whose last column has flags in place of tags. */
export function readSavedBlock(firstRow: i32): void {
  for (let column = 0; column * COLUMN_BYTES <= BLOCK_TAG; column++) {
    memory.copy(scatter.block + column * COLUMN_BYTES, at(savedColumn(column), firstRow), COLUMN_BYTES);
  }
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const flags = v128.load(at(scatter.block, i), BLOCK_TAG);
    const tags = v128.or(tagFor(flags, SAVED_SOLID, TAG_SOLID), tagFor(flags, SAVED_EVENTS, TAG_EVENTS));
    const identity = v128.or(rowsFrom(firstRow + i), tagFor(flags, SAVED_ROUND, TAG_ROUND));
    v128.store(at(scatter.block, i), v128.or(identity, tags), BLOCK_TAG);
  }
}
