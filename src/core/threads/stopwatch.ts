// When each thread worked in a phase that is being profiled. A thread writes only its own cache line, before it counts
// its item as finished, and the lead reads them all after the join.
import type { Heap } from '../memory/heap.ts';
import { LINE_BYTES, pool } from './memory.ts';

const START = 0;
const END = 1;
const ITEMS = 2;
const LINE_LENGTH = LINE_BYTES / 8;

/** One thread's share of a phase, from the start of its first work item to the end of its last. */
export interface Share {
  start: number;
  end: number;
  items: number;
}

export class Stopwatch {
  private readonly lines: Float64Array;
  private readonly own: number;
  /** `performance.now()` counts from each thread's own start, so times are kept from the epoch. */
  private readonly origin = performance.timeOrigin;

  constructor(heap: Heap) {
    this.lines = heap.get(pool).stopwatch;
    this.own = heap.thread * LINE_LENGTH;
  }

  now(): number {
    return this.origin + performance.now();
  }

  beginItem(): void {
    if (this.lines[this.own + ITEMS]++ === 0) this.lines[this.own + START] = this.now();
  }

  endItem(): void {
    this.lines[this.own + END] = this.now();
  }

  /** The thread's share of the phase that has just ended, if it had one. This readies its line for the next. */
  take(thread: number): Share | undefined {
    const { lines } = this;
    const at = thread * LINE_LENGTH;
    const items = lines[at + ITEMS];
    lines[at + ITEMS] = 0;
    return items > 0 ? { start: lines[at + START], end: lines[at + END], items } : undefined;
  }
}
