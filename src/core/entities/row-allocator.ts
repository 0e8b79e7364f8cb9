// Hands out rows. Freed rows are reused first in, first out, and only once many are queued or no fresh row is left:
// a row's 1,023 generations then last for over a million spawns, and live rows stay packed.
// A feature that refers to rows may hold them back: a freed row then joins the queue only when the next epoch begins.
import { ROW_MASK } from '../kernels/constants.ts';
import type { Heap } from '../memory/heap.ts';
import { firstHandle, nextHandle, type Entity } from './handles.ts';
import { allocation } from './memory.ts';
import type { Table } from './table.ts';

const REUSE_THRESHOLD = 1024;

export class RowAllocator {
  /** A ring of the handles that freed rows will have next. */
  readonly queue: Uint32Array;
  queueStart = 0;
  queueLength = 0;
  /** The same for the rows that are held back. */
  readonly held: Uint32Array;
  heldCount = 0;
  /** The epoch in which each row was last handed out. A row of the current epoch is not held back. */
  readonly births: Uint32Array;
  epoch = 0;
  /** Whether freed rows are held back in this epoch. */
  isHolding = false;

  constructor(
    heap: Heap,
    private readonly table: Table,
  ) {
    ({ queue: this.queue, held: this.held, births: this.births } = heap.get(allocation));
  }

  get available(): number {
    return this.table.capacity - this.table.rowCount + this.queueLength;
  }

  get live(): number {
    return this.table.rowCount - this.queueLength - this.heldCount;
  }

  /** The caller has checked `available`. */
  take(): Entity {
    const { table } = this;
    let entity: Entity;
    if (this.queueLength < REUSE_THRESHOLD && table.rowCount < table.capacity) {
      entity = firstHandle(table.rowCount++);
    } else {
      entity = this.queue[this.queueStart] as Entity;
      if (++this.queueStart === table.capacity) this.queueStart = 0;
      this.queueLength--;
    }
    // Left alone while it is 0, so that a world filled by `setup` commits no memory for it.
    if (this.births[entity & ROW_MASK] !== this.epoch) this.births[entity & ROW_MASK] = this.epoch;
    return entity;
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
    this.table.rowCount = this.queueStart = this.queueLength = this.heldCount = this.epoch = 0;
    this.isHolding = false;
  }

  private enqueue(handle: number): void {
    const end = this.queueStart + this.queueLength++;
    this.queue[end < this.table.capacity ? end : end - this.table.capacity] = handle;
  }
}
