// Hands out rows. Freed rows are reused first in, first out, and only once many are queued or no fresh row is left, so
// live rows stay packed. A row that has used all its 1,023 generations is spent: its next handle would repeat a dead
// one, so it is handed out again only when no other row is free.
// A feature that refers to rows may hold them back: a freed row then joins the queue only when the next epoch begins.
import { ROW_MASK } from '../kernels/constants.ts';
import type { Heap } from '../memory/heap.ts';
import { firstHandle, nextHandle, type Entity } from './handles.ts';
import { allocation } from './memory.ts';
import type { Table } from './table.ts';

const REUSE_THRESHOLD = 1024;

/** The handles that some free rows will have next, first in, first out. */
class HandleQueue {
  length = 0;
  private start = 0;

  constructor(private readonly ring: Uint32Array) {}

  push(handle: number): void {
    const end = this.start + this.length++;
    this.ring[end < this.ring.length ? end : end - this.ring.length] = handle;
  }

  shift(): Entity {
    const handle = this.ring[this.start] as Entity;
    if (++this.start === this.ring.length) this.start = 0;
    this.length--;
    return handle;
  }

  prefetch({ kernels }: Heap, count: number): void {
    const { ring, start } = this;
    kernels.prefetchHandles(ring.byteOffset + 4 * start, Math.min(count, this.length, ring.length - start));
  }

  copyTo(out: Uint32Array, at: number): void {
    const first = this.ring.subarray(this.start, this.start + this.length);
    out.set(first, at);
    out.set(this.ring.subarray(0, this.length - first.length), at + first.length);
  }

  clear(): void {
    this.start = this.length = 0;
  }
}

export class RowAllocator {
  private readonly queue: HandleQueue;
  private readonly spent: HandleQueue;
  /** The handles that the rows which are held back will have next. */
  readonly held: Uint32Array;
  heldCount = 0;
  /** The epoch in which each row was last handed out. A row of the current epoch is not held back. */
  readonly births: Uint32Array;
  epoch = 0;
  /** Whether freed rows are held back in this epoch. */
  isHolding = false;

  constructor(
    private readonly heap: Heap,
    private readonly table: Table,
    /** Before rules 3, a spent row is queued like any other. */
    private readonly sparesSpentRows: boolean,
  ) {
    const { queue, spent, held, births } = heap.get(allocation);
    [this.queue, this.spent, this.held, this.births] = [new HandleQueue(queue), new HandleQueue(spent), held, births];
  }

  get available(): number {
    return this.table.capacity - this.table.rowCount + this.queue.length + this.spent.length;
  }

  get live(): number {
    return this.table.rowCount - this.queue.length - this.spent.length - this.heldCount;
  }

  /** The caller has checked `available`. */
  take(): Entity {
    const { table, queue } = this;
    const takesFresh = queue.length < REUSE_THRESHOLD && table.rowCount < table.capacity;
    const entity = takesFresh ? firstHandle(table.rowCount++) : (queue.length > 0 ? queue : this.spent).shift();
    // Left alone while it is 0, so that a world filled by `setup` commits no memory for it.
    if (this.births[entity & ROW_MASK] !== this.epoch) this.births[entity & ROW_MASK] = this.epoch;
    return entity;
  }

  /** Brings the freed rows that are next in turn into the cache. */
  prefetch(count: number): void {
    this.queue.prefetch(this.heap, count);
  }

  free(entity: Entity): void {
    const isHeld = this.isHolding && this.births[entity & ROW_MASK] !== this.epoch;
    if (isHeld) this.held[this.heldCount++] = nextHandle(entity);
    else this.enqueue(nextHandle(entity));
  }

  /** Releases the rows held so far. With `holds`, those that are alive now will be held once they are freed. */
  beginEpoch(holds: boolean): void {
    this.releaseHeld();
    this.epoch = (this.epoch + 1) >>> 0;
    this.isHolding = holds;
  }

  releaseHeld(): void {
    for (let i = 0; i < this.heldCount; i++) this.enqueue(this.held[i]);
    this.heldCount = 0;
  }

  reset(): void {
    this.queue.clear();
    this.spent.clear();
    this.table.rowCount = this.heldCount = this.epoch = 0;
    this.isHolding = false;
  }

  /** The next handles of the free rows that are not held back. To `enqueue` them in this order restores the queues. */
  freeHandles(): Uint32Array {
    const { queue, spent } = this;
    const handles = new Uint32Array(queue.length + spent.length);
    queue.copyTo(handles, 0);
    spent.copyTo(handles, queue.length);
    return handles;
  }

  enqueue(handle: number): void {
    const isSpent = handle === firstHandle(handle & ROW_MASK) && this.sparesSpentRows;
    (isSpent ? this.spent : this.queue).push(handle);
  }
}
