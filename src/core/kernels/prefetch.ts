// WebAssembly has no prefetch, so these read a word of each cache line. A loop that does nothing else has many loads under
// way at once, where a kernel that walks a dozen columns waits for each line in turn.
import { allocation, commands, entities, pool } from '../../generated/layout';
import { MAX_PREFETCHED, PAGE_LENGTH, ROW_MASK, SLICE_ROWS } from './constants';
import { at, getInt, setInt } from './rows';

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

/** Fetches the words that a spawn or a destroy changes, for `count` handles at an address. */
export function prefetchHandles(handles: usize, count: i32): void {
  const lastRow = max(getInt(entities.rowCount, 0) - 1, 0);
  let unread = 0;
  for (let i = 0; i < count; i++) {
    const row = min(getInt(handles, i) & ROW_MASK, lastRow);
    unread |= getInt(entities.handles, row) | getInt(entities.masks, row);
    unread |= getInt(entities.leftovers, row) | getInt(allocation.births, row);
  }
  store<i32>(pool.unread, unread);
}

/**
 * Fetches the rows that a phase's commands name. Any number that is large enough is taken for a handle. A stream of
 * several pages mostly names neighbouring rows, which the processor fetches by itself.
 */
export function prefetchTargets(items: i32): void {
  let count = 0;
  for (let item = 0; item < items && count + PAGE_LENGTH <= MAX_PREFETCHED; item++) {
    const start = getInt(commands.spans, 2 * item);
    const end = getInt(commands.spans, 2 * item + 1);
    if (end - start >= PAGE_LENGTH) continue;
    for (let position = start; position < end; position++) {
      const value = load<f64>(commands.numbers + ((<usize>position) << 3));
      // Adding 2^52 leaves a whole number in the low bits.
      setInt(commands.prefetched, count, <i32>reinterpret<i64>(value + 4503599627370496.0));
      count += <i32>(value > ROW_MASK);
    }
  }
  prefetchHandles(commands.prefetched, count);
}
