// While an index is built, records wait in pages. Every thread has its own open page in each bin.
// Even threads take pages from the front of the pool and odd ones from the back, so that two threads do not contend
// for one counter, and each writes to the same memory tick after tick.
import { at, getInt, setInt } from '../../../../core/kernels/rows';
import { collision, pages, pool } from '../../../../generated/layout';
import { HEADER_LINE, HEADER_PAGES, PAGE_RECORDS } from './format';

/** Where one thread writes its next record of one bin. Places count from the second page, so that 0 can mean none. */
@unmanaged
export class Cursor {
  /** The place after the last record. */
  end: i32;
  pageCount: i32;

  // @inline
  get recordCount(): i32 {
    return this.end == 0 ? 0 : (this.pageCount - 1) * PAGE_RECORDS + this.end - pageStart(this.end);
  }

  /** Takes the next place. It makes no call, so that its caller keeps its registers. */
  // @inline
  take(): i32 {
    let place = this.end;
    if ((place & (PAGE_RECORDS - 1)) == 0) {
      const side = pool.thread & 1;
      const taken = atomic.add<i32>(at(collision.header, HEADER_PAGES + side * HEADER_LINE), 1);
      const page = side ? pages.count - 1 - taken : 1 + taken;
      setInt(pages.links, page, place);
      this.pageCount++;
      place = page * PAGE_RECORDS;
    }
    this.end = place + 1;
    return place;
  }
}

export const CURSOR_SHIFT = 3;

// @inline
export function cursorOf(thread: i32, bin: i32): Cursor {
  return changetype<Cursor>(pages.cursors + ((<usize>(thread * pages.binStride + bin)) << CURSOR_SHIFT));
}

// @inline
export function pagedRecordAt(place: i32): usize {
  return pages.records + ((<usize>place) << 5);
}

// @inline
export function pagedDepthAt(place: i32): usize {
  return pages.depths + ((<usize>place) << 3);
}

/** The first place of the page whose last record comes before `end`. */
// @inline
export function pageStart(end: i32): i32 {
  return (end - 1) & -PAGE_RECORDS;
}

/** The end of the page that was filled before that one, or 0. */
// @inline
export function previousPageEnd(end: i32): i32 {
  return getInt(pages.links, <u32>(end - 1) / PAGE_RECORDS);
}

export function freePages(): void {
  setInt(collision.header, HEADER_PAGES, 0);
  setInt(collision.header, HEADER_PAGES + HEADER_LINE, 0);
}
