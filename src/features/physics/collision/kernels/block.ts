// Reads the world shapes of a block of rows into this thread's scratch, a column for each part of a shape.
// Plain colliders are read four at a time. Those with an offset, a parent or a path are then read again, one by one.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, blockMayHave, getFour, getInt, matchFour, setFour, sizesOf, unionOf } from '../../../../core/kernels/rows';
import { rowsWith } from '../../../../core/kernels/select';
import { Collider, entities, game, has, oriented, scatter, Transform } from '../../../../generated/layout';
import { rowHas, rowsNotZero } from '../../movement/kernels/columns';
import { scaled } from '../../movement/kernels/vectors';
import { LIVE_INDEX, MOVING_INDEX, SAVED_EVENTS, SAVED_ROUND, SAVED_SOLID, TAG_BENT, TAG_EVENTS } from './format';
import { TAG_HUGE, TAG_ORIENTED, TAG_ROUND, TAG_SOLID, TAG_SWEPT } from './format';
import { PAD_FACTOR } from './group';
import { endOf, endTimeOf, isBent } from './legs';
import { savedColumn } from './saved';
import { filterOfRow, formAt, orientedLanes, readPath, readRow, Shape, storeSweep } from './shape';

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
function rowsFrom(row: i32): v128 {
  return i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3));
}

/** Reads every row of the block as if it were a plain collider. Columns that no row needs stay out of the cache. */
function readPlain<D>(firstRow: i32): void {
  const zero = i32x4.splat(0);
  let allRound = i32x4.splat(-1);
  const block = scatter.block;
  const x = Transform.x;
  const y = Transform.y;
  const scaleX = Transform.scaleX;
  const scaleY = Transform.scaleY;
  const radii = Collider.radius;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const row = firstRow + i;
    const to = at(block, i);
    // As integers, sizes keep their order and NaN is the largest.
    let largest = i32x4.max_s(sizesOf(scaleX, row), sizesOf(scaleY, row));
    if (isDeep<D>()) largest = i32x4.max_s(largest, sizesOf(Transform.scaleZ, row));
    const radius = getFour(radii, row);
    const round = f32x4.gt(radius, zero);
    allRound = v128.and(allRound, round);
    v128.store(to, getFour(x, row), BLOCK_X);
    v128.store(to, getFour(y, row), BLOCK_Y);
    v128.store(to, f32x4.mul(radius, largest), BLOCK_HALF_X);
    v128.store(to, f32x4.mul(radius, largest), BLOCK_HALF_Y);
    if (isDeep<D>()) {
      v128.store(to, getFour(Transform.z, row), BLOCK_Z);
      v128.store(to, f32x4.mul(radius, largest), BLOCK_HALF_Z);
    }
    v128.store(to, v128.or(rowsFrom(row), i32x4.shl(round, ctz(TAG_ROUND))), BLOCK_TAG);
  }
  if (i32x4.all_true(allRound)) return;
  readBoxes(firstRow, Collider.width, Transform.scaleX, BLOCK_HALF_X);
  readBoxes(firstRow, Collider.height, Transform.scaleY, BLOCK_HALF_Y);
  if (isDeep<D>()) readBoxes(firstRow, Collider.depth, Transform.scaleZ, BLOCK_HALF_Z);
}

// @inline
function readBoxes(firstRow: i32, sizes: usize, scales: usize, column: i32): void {
  const block = scatter.block;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const half = f32x4.mul(f32x4.mul(sizesOf(sizes, firstRow + i), f32x4.splat(0.5)), sizesOf(scales, firstRow + i));
    const round = i32x4.shr_s(getFour(block + BLOCK_TAG, i), 31);
    setFour(block + column, i, v128.bitselect(getFour(block + column, i), half, round));
  }
}

function readFilters(firstRow: i32): void {
  const layers = at(Collider.layer, firstRow);
  const masks = at(Collider.mask, firstRow);
  const filters = scatter.block + BLOCK_FILTER;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const layer = v128.and(getFour(layers, i), i32x4.splat(0xffff));
    setFour(filters, i, v128.or(layer, i32x4.shl(getFour(masks, i), 16)));
  }
}

function addTags(firstRow: i32): void {
  const masks = at(entities.masks, firstRow);
  const events = at(Collider.events, firstRow);
  const tags = scatter.block + BLOCK_TAG;
  const solidBit = has.Solid;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const reports = v128.andnot(i32x4.splat(TAG_EVENTS), i32x4.eq(getFour(events, i), i32x4.splat(0)));
    setFour(tags, i, v128.or(getFour(tags, i), v128.or(tagFor(getFour(masks, i), solidBit, TAG_SOLID), reports)));
  }
}

function storeBounds(to: usize, centre: v128, half: v128): void {
  v128.store32_lane(to, centre, 0, BLOCK_X);
  v128.store32_lane(to, centre, 1, BLOCK_Y);
  v128.store32_lane(to, centre, 2, BLOCK_Z);
  v128.store32_lane(to, half, 0, BLOCK_HALF_X);
  v128.store32_lane(to, half, 1, BLOCK_HALF_Y);
  v128.store32_lane(to, half, 2, BLOCK_HALF_Z);
}

/** Writes the bounds of a shape's whole path, and keeps the shape. Returns the flags for its tag. */
function storeSwept(to: usize, shape: Shape, row: i32): i32 {
  let end = shape.centre;
  let span = shape.path;
  if (isBent(row)) {
    let low = (end = f32x4.sub(end, span));
    let leg = -1;
    do {
      low = f32x4.pmin(low, endOf(row, ++leg));
      end = f32x4.pmax(end, endOf(row, leg));
    } while (endTimeOf(row, leg) < 1);
    span = f32x4.sub(end, low);
    // The shape goes to the end of its last leg, with its path still reaching back to the start.
    shape.path = f32x4.add(shape.path, f32x4.sub(endOf(row, leg), shape.centre));
    shape.centre = endOf(row, leg);
  }
  const half = f32x4.add(shape.half, scaled(f32x4.abs(span), 0.5));
  const rounding = scaled(f32x4.add(f32x4.abs(end), half), PAD_FACTOR - 1);
  storeBounds(to, f32x4.sub(end, scaled(span, 0.5)), f32x4.add(half, rounding));
  storeSweep(shape, row);
  return isBent(row) ? TAG_SWEPT | TAG_BENT : TAG_SWEPT;
}

/** Reads one row into a place of the block, with its path if `sweeps`. It writes only the shape's flags into the tag. */
function readOne(row: i32, to: usize, sweeps: bool, isLive: bool): void {
  const shape = readRow(row);
  let tag = row | (shape.isRound ? TAG_ROUND : 0);
  if (sweeps && shape.isFinite && readPath(shape, row)) tag |= storeSwept(to, shape, row);
  else storeBounds(to, shape.centre, shape.half);
  if (shape.turns) v128.store(formAt(row, isLive), shape.turnedForm);
  // TAG_HUGE keeps an oriented collider out of the float32 tests, which would see only its bounds.
  store<i32>(to, shape.turns ? tag | TAG_ORIENTED | TAG_HUGE : tag, BLOCK_TAG);
}

/** The rows of a block that have an offset, a parent, an oriented collider or, with `sweeps`, a fast one. */
// @inline
function unusualRows(firstRow: i32, sweeps: bool): u64 {
  let rows = rowsNotZero(Collider.offsetX, firstRow) | rowsNotZero(Collider.offsetY, firstRow);
  if (game.dimensions == 3) rows |= rowsNotZero(Collider.offsetZ, firstRow);
  if (sweeps) rows |= rowsNotZero(Collider.fast, firstRow);
  for (let i = 0; oriented.isOn && i < BLOCK_ROWS; i += 4)
    rows |= (<u64>i32x4.bitmask(orientedLanes(firstRow + i))) << i;
  return rows | rowsWith(firstRow, has.Child);
}

/** Reads the shapes of the rows with a bit in `rows`. The block's other places get values that mean nothing. */
// @inline
export function readShapes(firstRow: i32, rows: u64, sweeps: bool = false, isLive: bool = false): void {
  if (game.dimensions == 3) readPlain<Deep>(firstRow);
  else readPlain<Flat>(firstRow);
  for (rows &= unusualRows(firstRow, sweeps); rows != 0; rows &= rows - 1) {
    readOne(firstRow + <i32>ctz(rows), at(scatter.block, <i32>ctz(rows)), sweeps, isLive);
  }
}

/** Reads the shapes, and also the filters and tags that an index needs. */
// @inline
export function readBlock(firstRow: i32, rows: u64, index: i32): void {
  readShapes(firstRow, rows, index == MOVING_INDEX, index == LIVE_INDEX);
  readFilters(firstRow);
  if (blockMayHave(firstRow, has.Solid) || v128.any_true(unionOf(Collider.events, firstRow))) addTags(firstRow);
}

/** Reads one row, without its path, into place `i` of the block. */
export function readIntoBlock(row: i32, i: i32): void {
  const to = at(scatter.block, i);
  readOne(row, to, false, false);
  const flags = (rowHas(row, has.Solid) ? TAG_SOLID : 0) | (getInt(Collider.events, row) ? TAG_EVENTS : 0);
  store<i32>(to, filterOfRow(row), BLOCK_FILTER);
  store<i32>(to, load<i32>(to, BLOCK_TAG) | flags, BLOCK_TAG);
}

// @inline
function tagFor(flags: v128, flag: i32, tag: i32): v128 {
  return v128.and(matchFour(flags, flag, 0), i32x4.splat(tag));
}

/** Fills the block from the shapes of a snapshot, whose last column has flags in place of tags. */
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
