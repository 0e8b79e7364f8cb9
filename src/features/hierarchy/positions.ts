// World positions as a parallel system sees them. While a system writes `Transform`, other threads are changing the
// rows it might look at, so the positions in the chunks that it matches are copied before it begins.
import { paddedRows, type Table } from '../../core/entities/table.ts';
import { Child, WorldTransform } from './components.ts';
import { SYSTEM_CHUNK_ROWS } from '../../core/kernels/constants.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';
import { Transform } from '../movement/components.ts';

const AXES = ['x', 'y', 'z'];

export class Positions {
  /** Which chunks the running system reads from the copy. The lead clears it when the system ends. */
  readonly frozenChunks: Uint8Array;
  private readonly live: Float32Array[];
  private readonly frozen: Float32Array[];
  private readonly composed: Float32Array[];
  private readonly linkedBits: number;
  private readonly transformBit: number;

  static reserve(plan: LayoutPlan, capacity: number): void {
    for (const axis of AXES) plan.reserve(`systems.frozen.${axis}`, paddedRows(capacity) * 4);
    plan.reserve('systems.frozenChunks', Math.ceil(capacity / SYSTEM_CHUNK_ROWS));
  }

  constructor(
    private readonly heap: Heap,
    private readonly table: Table,
    private readonly dimensions: number,
  ) {
    this.frozenChunks = heap.view(Uint8Array, 'systems.frozenChunks');
    this.live = AXES.map((axis) => table.slotOf(Transform).columns[axis] as Float32Array);
    this.frozen = AXES.map((axis) => heap.view(Float32Array, `systems.frozen.${axis}`));
    this.composed = AXES.map((axis) => table.slotOf(WorldTransform).columns[axis] as Float32Array);
    this.linkedBits = table.slotOf(Child).bit | table.slotOf(WorldTransform).bit;
    this.transformBit = table.slotOf(Transform).bit;
  }

  /** Copies the positions of one work item's chunk. */
  freeze(item: number): void {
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
