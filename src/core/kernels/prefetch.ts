// WebAssembly has no prefetch, so these read a word of each cache line. A loop that does nothing else has many loads under
// way at once, where a kernel that walks a dozen columns waits for each line in turn.
import { pool } from '../../generated/layout';
import { SLICE_ROWS } from './constants';
import { at } from './rows';

// @inline
export function prefetch(first: usize, end: usize): void {
  let unread = 0;
  for (; first < end; first += 64) unread |= load<i32>(first);
  store<i32>(pool.unread, unread);
}

/** Fetches the slice of four columns that starts at a row. */
export function prefetchSlice(row: i32, rowCount: i32, a: usize, b: usize, c: usize, d: usize): void {
  let unread = 0;
  for (let offset = at(0, row), end = at(0, min(row + SLICE_ROWS, rowCount)); offset < end; offset += 64) {
    unread |= load<i32>(a + offset) | load<i32>(b + offset) | load<i32>(c + offset) | load<i32>(d + offset);
  }
  store<i32>(pool.unread, unread);
}
