import { getFour, setFour } from '../rows';

/** Copies rows [start, end) of one column to another, and up to three rows more. */
export function copyRows(to: usize, from: usize, start: i32, end: i32): void {
  for (let row = start; row < end; row += 4) setFour(to, row, getFour(from, row));
}
