// Whole columns, for saving, loading and resetting. Blocks that a component has never been in are not touched, so the
// pages of unused columns stay uncommitted.
import { entities } from '../../generated/layout';
import { BLOCK_ROWS } from './constants';
import { at, getFour, getInt, setFour, setInt } from './rows';

/** `plane` is where the bit's mask word starts among the summaries. */
// @inline
function wasUsed(plane: i32, bit: i32, block: i32): bool {
  return ((getInt(entities.summaries, plane + block) | getInt(entities.history, plane + block)) & bit) != 0;
}

// @inline
function isUniform(block: usize, rows: i32): bool {
  if (rows < BLOCK_ROWS) {
    while (--rows > 0) if (getInt(block, rows) != getInt(block, 0)) return false;
    return true;
  }
  const first = v128.load32_splat(block);
  if (!i32x4.all_true(i32x4.eq(getFour(block, 0), first))) return false;
  let differences = i32x4.splat(0);
  for (let row = 0; row < BLOCK_ROWS; row += 16) {
    const low = v128.or(v128.xor(getFour(block, row), first), v128.xor(getFour(block, row + 4), first));
    const high = v128.or(v128.xor(getFour(block, row + 8), first), v128.xor(getFour(block, row + 12), first));
    differences = v128.or(differences, v128.or(low, high));
  }
  return !v128.any_true(differences);
}

/**
 * Cuts a column into runs of whole blocks, and returns how many. Each is two words in `out`: its length in rows, which
 * is negative if they all hold one value, and then that value.
 */
export function findRuns(column: usize, plane: i32, bit: i32, rowCount: i32, out: usize): i32 {
  let count = 0;
  let length = 0;
  let repeated = 0;
  for (let row = 0; row < rowCount; row += BLOCK_ROWS) {
    const rows = min(BLOCK_ROWS, rowCount - row);
    const used = wasUsed(plane, bit, row / BLOCK_ROWS);
    const uniform = !used || isUniform(at(column, row), rows);
    const value = used && uniform ? getInt(column, row) : 0;
    if (uniform ? length >= 0 || value != repeated : length <= 0) {
      count++;
      length = 0;
    }
    length += uniform ? -rows : rows;
    repeated = value;
    setInt(out, 2 * count - 2, length);
    setInt(out, 2 * count - 1, value);
  }
  return count;
}

export function markUsed(plane: i32, bit: i32, start: i32, end: i32): void {
  for (let block = start / BLOCK_ROWS; block * BLOCK_ROWS < end; block++) {
    setInt(entities.history, plane + block, getInt(entities.history, plane + block) | bit);
  }
}

/** Writes one value to rows [start, end), in the blocks that the component has ever been in. */
export function fillUsed(column: usize, plane: i32, bit: i32, start: i32, end: i32, value: i32): void {
  const values = i32x4.splat(value);
  for (let row = start; row < end;) {
    const stop = min((row | (BLOCK_ROWS - 1)) + 1, end);
    if (wasUsed(plane, bit, row / BLOCK_ROWS)) {
      for (; row + 4 <= stop; row += 4) setFour(column, row, values);
      for (; row < stop; row++) setInt(column, row, value);
    }
    row = stop;
  }
}
