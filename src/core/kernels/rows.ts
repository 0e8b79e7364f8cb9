// Reading columns and masks, one row or four at a time.
import { entities, rowMarks } from '../../generated/layout';
import { BLOCK_ROWS, CHUNK_ROWS, SLICE_ROWS, SLICES } from './constants';

/** The address of a four-byte element. */
// @inline
export function at(column: usize, index: i32): usize {
  return column + ((<usize>index) << 2);
}

// @inline
export function getFloat(column: usize, index: i32): f32 {
  return load<f32>(at(column, index));
}

// @inline
export function setFloat(column: usize, index: i32, value: f32): void {
  store<f32>(at(column, index), value);
}

// @inline
export function getInt(column: usize, index: i32): i32 {
  return load<i32>(at(column, index));
}

// @inline
export function setInt(column: usize, index: i32, value: i32): void {
  store<i32>(at(column, index), value);
}

// @inline
export function getFour(column: usize, index: i32): v128 {
  return v128.load(at(column, index));
}

// @inline
export function setFour(column: usize, index: i32, values: v128): void {
  v128.store(at(column, index), values);
}

/** The words at four byte offsets from an address. */
// @inline
export function gather(base: usize, offsets: v128): v128 {
  let words = v128.load32_zero(base + i32x4.extract_lane(offsets, 0));
  words = v128.load32_lane(base + i32x4.extract_lane(offsets, 1), words, 1);
  words = v128.load32_lane(base + i32x4.extract_lane(offsets, 2), words, 2);
  return v128.load32_lane(base + i32x4.extract_lane(offsets, 3), words, 3);
}

/** All bits of each lane that has its bit in `bits`. */
// @inline
export function lanesOf(bits: i32): v128 {
  return i32x4.ne(v128.and(i32x4.splat(bits), i32x4(1, 2, 4, 8)), i32x4.splat(0));
}

/** Four floats without their signs. */
// @inline
export function sizesOf(column: usize, index: i32): v128 {
  return f32x4.abs(getFour(column, index));
}

/** Writes only the rows whose lane is set in `lanes`. */
// @inline
export function setLanes(column: usize, row: i32, values: v128, lanes: v128): void {
  setFour(column, row, v128.bitselect(values, getFour(column, row), lanes));
}

/** The lanes whose mask has every bit of `all` and no bit of `none`. */
// @inline
export function matchFour(masks: v128, all: i32, none: i32): v128 {
  return i32x4.eq(v128.and(masks, i32x4.splat(all | none)), i32x4.splat(all));
}

/** False when no row in the block that holds `row` has all of these built-in components. */
// @inline
export function blockMayHave(row: i32, all: i32): bool {
  return (getInt(entities.summaries, <u32>row / BLOCK_ROWS) & all) == all;
}

// @inline
function unionOfSixteen(words: usize): v128 {
  return v128.or(v128.or(v128.load(words), v128.load(words, 16)), v128.or(v128.load(words, 32), v128.load(words, 48)));
}

/** The OR of a block's words in a column. */
// @inline
export function unionOf(column: usize, firstRow: i32): v128 {
  const words = at(column, firstRow);
  const front = v128.or(unionOfSixteen(words), unionOfSixteen(words + 64));
  return v128.or(front, v128.or(unionOfSixteen(words + 128), unionOfSixteen(words + 192)));
}

/** The first row of the chunk that a work item stands for. */
// @inline
export function chunkStart(item: i32): i32 {
  return getInt(entities.chunks, item) * CHUNK_ROWS;
}

/** The end of that chunk, given the number of rows in use: always the end of a block. */
// @inline
export function chunkEnd(item: i32, rowCount: i32): i32 {
  return min(chunkStart(item) + CHUNK_ROWS, (rowCount + BLOCK_ROWS - 1) & -BLOCK_ROWS);
}

/** Has a row destroyed after the phase, by `edits.destroyMarked`. The row must be in the work item's own chunk. */
// @inline
export function markRow(row: i32): void {
  setInt(rowMarks.bits, row >> 5, getInt(rowMarks.bits, row >> 5) | (1 << row));
  if (load<i32>(rowMarks.any) == 0) store<i32>(rowMarks.any, 1);
}

/** The first row of a work item, in a phase that has SLICES of them for each of the listed system chunks. */
// @inline
export function sliceStart(item: i32): i32 {
  return (getInt(entities.chunks, item / SLICES) * SLICES + (item % SLICES)) * SLICE_ROWS;
}

/** The lanes that hold neither NaN nor an infinity. */
// @inline
export function finiteLanes(values: v128): v128 {
  return f32x4.lt(f32x4.abs(values), f32x4.splat(Infinity));
}
