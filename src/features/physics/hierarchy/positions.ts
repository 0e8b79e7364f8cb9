// World positions as a parallel system sees them. While a system writes `Transform`, other threads are changing the
// rows it might look at, so the positions in the chunks that it matches are copied before it begins.
import type { ThreadContext } from '../../../core/context.ts';
import type { Table } from '../../../core/entities/table.ts';
import { SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import type { Task } from '../../../core/threads/worker-thread.ts';
import { Transform } from '../movement/components.ts';
import { Child, WorldTransform } from './components.ts';
import { frozenMemory } from './memory.ts';

const AXES = ['x', 'y', 'z'] as const;

export class Positions {
  /** A phase that copies the positions of each work item's chunk. */
  readonly freeze: Task;
  private readonly heap: Heap;
  private readonly table: Table;
  private readonly dimensions: number;
  private readonly frozenChunks: Uint8Array;
  private readonly live: Float32Array[];
  private readonly frozen: Float32Array[];
  private readonly composed: Float32Array[];
  private readonly linkedBits: number;
  private readonly transformBit: number;

  constructor({ heap, table, schema, thread }: ThreadContext) {
    [this.heap, this.table, this.dimensions] = [heap, table, schema.game.dimensions];
    this.freeze = thread.register('copy positions', (item) => this.copyChunk(item));
    this.frozenChunks = heap.get(frozenMemory).chunks;
    this.live = AXES.map((axis) => table.slotOf(Transform).columns[axis] as Float32Array);
    this.frozen = AXES.map((axis) => heap.get(frozenMemory)[axis]);
    this.composed = AXES.map((axis) => table.slotOf(WorldTransform).columns[axis] as Float32Array);
    this.linkedBits = table.slotOf(Child).bit | table.slotOf(WorldTransform).bit;
    this.transformBit = table.slotOf(Transform).bit;
  }

  thaw(): void {
    this.frozenChunks.fill(0);
  }

  private copyChunk(item: number): void {
    const chunk = this.table.chunks[item];
    const start = chunk * SYSTEM_CHUNK_ROWS;
    const end = Math.min(start + SYSTEM_CHUNK_ROWS, this.table.rowCount);
    for (let axis = 0; axis < this.dimensions; axis++) {
      this.heap.kernels.copyRows(this.frozen[axis].byteOffset, this.live[axis].byteOffset, start, end);
    }
    this.frozenChunks[chunk] = 1;
  }

  /** A row with no `Transform` is at the origin. */
  of(row: number, axis: number): number {
    if (axis >= this.dimensions) return 0;
    const mask = this.table.masks[row];
    if ((mask & this.linkedBits) === this.linkedBits) return this.composed[axis][row];
    if ((mask & this.transformBit) === 0) return 0;
    return (this.frozenChunks[(row / SYSTEM_CHUNK_ROWS) | 0] === 1 ? this.frozen : this.live)[axis][row];
  }
}
