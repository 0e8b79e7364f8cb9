// Hands out rows. Freed rows are reused first in, first out, and only once many are queued or no fresh row is left:
// a row's 1,023 generations then last for over a million spawns, and live rows stay packed.
// A row that the latest collision pass may name waits for the next pass before it joins the queue.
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
  /** The same for rows that wait for the next collision pass. */
  readonly waiting: Uint32Array;
  waitingLength = 0;
  /** How many collision passes there had been when each row was last handed out. */
  readonly births: Uint32Array;
  passes = 0;
  /** Whether the latest pass saw any collider. */
  rowsAreNamed = false;

  constructor(
    heap: Heap,
    private readonly table: Table,
  ) {
    ({ queue: this.queue, waiting: this.waiting, births: this.births } = heap.get(allocation));
  }

  get available(): number {
    return this.table.capacity - this.table.rowCount + this.queueLength;
  }

  get live(): number {
    return this.table.rowCount - this.queueLength - this.waitingLength;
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
    if (this.births[entity & ROW_MASK] !== this.passes) this.births[entity & ROW_MASK] = this.passes;
    return entity;
  }

  free(entity: Entity): void {
    const named = this.rowsAreNamed && this.births[entity & ROW_MASK] !== this.passes;
    if (named) this.waiting[this.waitingLength++] = nextHandle(entity);
    else this.enqueue(nextHandle(entity));
  }

  /** Call when the index and the contacts have been replaced, and so name no freed row. */
  finishPass(sawColliders: boolean): void {
    this.releaseWaiting();
    this.passes = (this.passes + 1) >>> 0;
    this.rowsAreNamed = sawColliders;
  }

  releaseWaiting(): void {
    for (let i = 0; i < this.waitingLength; i++) this.enqueue(this.waiting[i]);
    this.waitingLength = 0;
  }

  reset(): void {
    this.table.rowCount = this.queueStart = this.queueLength = this.waitingLength = this.passes = 0;
    this.rowsAreNamed = false;
  }

  private enqueue(handle: number): void {
    const end = this.queueStart + this.queueLength++;
    this.queue[end < this.table.capacity ? end : end - this.table.capacity] = handle;
  }
}
