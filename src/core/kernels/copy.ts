import { getFour, getInt, setFour, setInt } from './rows';

/** Copies rows [start, end) of one column to another, and up to three rows more. */
export function copyRows(to: usize, from: usize, start: i32, end: i32): void {
  for (let row = start; row < end; row += 4) setFour(to, row, getFour(from, row));
}

/**
 * Gives rows [start, end) the value of row `model`. It skips rows that have the value already, so pages of zeros stay
 * uncommitted.
 */
export function repeatRow(column: usize, model: i32, start: i32, end: i32): void {
  const value = getInt(column, model);
  const values = i32x4.splat(value);
  let row = start;
  for (; row + 4 <= end; row += 4) {
    if (value != 0 || v128.any_true(getFour(column, row))) setFour(column, row, values);
  }
  for (; row < end; row++) if (value != 0 || getInt(column, row) != 0) setInt(column, row, value);
}
