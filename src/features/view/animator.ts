// What a tick does for the view, in any world: animations and backgrounds advance, and cameras follow.
// The loops are in kernels/assembly/view/animate.ts.
import type { Selector } from '../../core/entities/filter.ts';
import { paddedRows, type Table } from '../../core/entities/table.ts';
import { Child, WorldTransform } from '../hierarchy/components.ts';
import { CHUNK_ROWS } from '../../core/kernels/constants.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { Transform } from '../movement/components.ts';
import { Animation, Camera, ScrollingBackground } from './components.ts';
import { fillFrameTable, reserveFrameTable } from './frame-table.ts';
import type { Frames } from './frames.ts';

const ANIMATED = { any: [Animation, ScrollingBackground] };
const FREE_CAMERAS = { all: [Camera, Transform], none: [Child] };

interface WorldPositions {
  of(row: number, axis: number): number;
}

export class Animator {
  private readonly finished: Uint32Array;
  private readonly finishedCounts: Int32Array;

  static reserve(plan: LayoutPlan, capacity: number, frames: Frames | undefined): void {
    reserveFrameTable(plan, frames);
    plan.reserve('view.finished', paddedRows(capacity) * 4);
    plan.reserve('view.finishedCounts', Math.ceil(paddedRows(capacity) / CHUNK_ROWS) * 4);
  }

  constructor(
    heap: Heap,
    private readonly table: Table,
    private readonly selector: Selector,
    private readonly pool: Pool,
    frames: Frames | undefined,
  ) {
    fillFrameTable(heap, frames);
    this.finished = heap.view(Uint32Array, 'view.finished');
    this.finishedCounts = heap.view(Int32Array, 'view.finishedCounts');
  }

  /** Calls `destroy` for each row whose animation has ended and asks for it, in row order. */
  advance(destroy: (row: number) => void): void {
    const { table } = this;
    const items = this.selector.listChunks(ANIMATED);
    this.pool.runKernel('animateChunk', items, table.rowCount);
    for (let item = 0; item < items; item++) {
      const start = table.chunks[item] * CHUNK_ROWS;
      for (let i = 0; i < this.finishedCounts[item]; i++) destroy(this.finished[start + i]);
    }
  }

  /** Moves each camera toward what it follows, and says whether one of them has a WorldTransform to compose. */
  follow(dt: number, positions: WorldPositions): boolean {
    if (this.selector.listChunks(FREE_CAMERAS) === 0) return false;
    const { table } = this;
    const transform = table.slotOf(Transform);
    const { x, y } = transform.columns;
    const { follow, smoothing } = table.slotOf(Camera).columns;
    let linked = false;
    for (const row of this.selector.borrow(FREE_CAMERAS)) {
      const targetRow = table.rowOf(follow[row]);
      if (targetRow < 0 || !table.has(targetRow, transform)) continue;
      const target = { x: positions.of(targetRow, 0), y: positions.of(targetRow, 1) };
      if (!Number.isFinite(target.x + target.y)) continue;
      const kept = smoothing[row] / (smoothing[row] + dt);
      x[row] = target.x + (x[row] - target.x) * kept;
      y[row] = target.y + (y[row] - target.y) * kept;
      linked ||= table.has(row, table.slotOf(WorldTransform));
    }
    return linked;
  }
}
