// While an index is built, records wait in pages. Every thread has its own open page in each bin.
// Even threads take pages from the front of the pool and odd ones from the back, so that two threads do not contend
// for one counter, and each writes to the same memory tick after tick.
import { at, getInt, setInt } from '../../../core/kernels/rows';
import { collision, pages, pool } from '../../../generated/layout';
import { BIN_SHIFT, HEADER_PAGES, HEADER_LINE, INDEX_COUNT, PAGE_RECORDS } from './format';

// @inline
function firstPageSlot(): i32 {
  return INDEX_COUNT * collision.slotStride;
}

/** Takes the next slot of the bin that `cursor` belongs to. It makes no call, so that its caller keeps its registers. */
// @inline
export function takeSlot(cursor: usize): i32 {
  let slot = load<i32>(cursor);
  if ((slot & (PAGE_RECORDS - 1)) == 0) {
    const side = pool.thread & 1;
    const taken = atomic.add<i32>(at(collision.header, HEADER_PAGES + side * HEADER_LINE), 1);
    const page = side ? pages.count - 1 - taken : taken;
    setInt(pages.links, page, slot);
    store<i32>(cursor, load<i32>(cursor, 4) + 1, 4);
    slot = firstPageSlot() + page * PAGE_RECORDS;
  }
  store<i32>(cursor, slot + 1);
  return slot;
}

/** This thread's cursors, shifted so that the bin of a cell of this index finds its own. */
// @inline
export function cursorsFor(index: i32): usize {
  return pages.cursors + <usize>((pool.thread - index) * pages.binStride * 8);
}

// @inline
export function cursorOf(thread: i32, cell: i32): usize {
  return at(pages.cursors, (thread * pages.binStride + ((cell >>> BIN_SHIFT) % pages.binStride)) * 2);
}

/** The first slot of the page whose last record comes before `end`. */
// @inline
export function pageStart(end: i32): i32 {
  return (end - 1) & -PAGE_RECORDS;
}

/** The end of the page that was filled before that one, or 0. */
// @inline
export function previousPageEnd(end: i32): i32 {
  return getInt(pages.links, <u32>(end - 1 - firstPageSlot()) / PAGE_RECORDS);
}

// @inline
export function recordsUnder(cursor: usize): i32 {
  const end = getInt(cursor, 0);
  return end == 0 ? 0 : (getInt(cursor, 1) - 1) * PAGE_RECORDS + end - pageStart(end);
}

export function freePages(): void {
  setInt(collision.header, HEADER_PAGES, 0);
  setInt(collision.header, HEADER_PAGES + HEADER_LINE, 0);
}
