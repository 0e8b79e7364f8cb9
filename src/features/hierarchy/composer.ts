// The built-in `hierarchy`: Transform into WorldTransform. The loops are in kernels/assembly/hierarchy.
//
// WorldTransform is derived, and composing twice gives the same bits as composing once. Every tick begins by bringing
// it up to date, so whether anyone did so between ticks never shows in a later one; the hash leaves its values out.
import { Solid } from '../collision/components.ts';
import type { Selector } from '../../core/entities/filter.ts';
import type { Store } from '../../core/entities/store.ts';
import { paddedRows } from '../../core/entities/table.ts';
import { CHUNK_ROWS } from '../../core/kernels/constants.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { Transform } from '../movement/components.ts';
import { Parent, WorldTransform } from './components.ts';

const LINKED = { all: [WorldTransform] };
const SOLID_PARENTS = { all: [Solid, Parent] };
/** Fewer pending rows than this do not repay a fork. */
const MIN_WAVE_ROWS = 1024;
/** Waves go on while each leaves at most this share, so that together they take linear time. */
const MAX_SHARE_LEFT = 7 / 8;

export class Composer {
  private stale = false;
  /** Whether user code holds Transform's columns, and so may write them at any time. */
  private exposed = false;
  /** False while no row is linked. */
  private inUse = false;
  private watching = false;
  private readonly pendingCounts: Int32Array;

  static reserve(plan: LayoutPlan, capacity: number): void {
    const rows = paddedRows(capacity);
    plan.reserve('hierarchy.waves', rows * 4);
    plan.reserve('hierarchy.pending', rows);
    plan.reserve('hierarchy.pendingCounts', Math.ceil(rows / CHUNK_ROWS) * 4);
    plan.reserve('hierarchy.quadCounts', Math.ceil(rows / CHUNK_ROWS) * 4);
    plan.reserve('hierarchy.line', rows * 4);
  }

  constructor(
    private readonly heap: Heap,
    private readonly store: Store,
    private readonly selector: Selector,
    private readonly pool: Pool,
  ) {
    this.pendingCounts = heap.view(Int32Array, 'hierarchy.pendingCounts');
  }

  /** Call after writing Transform's columns directly. Changes that go through the store are noticed. */
  markStale(): void {
    this.stale = true;
  }

  /** Call after writing masks or link columns directly, as loading does. */
  invalidate(): void {
    this.stale = this.inUse = true;
  }

  /** From here on, any user code on this thread may have written Transform. */
  expose(): void {
    this.exposed = true;
  }

  afterUserCode(): void {
    if (this.exposed) this.stale = true;
  }

  /** Collision may have pushed solid parents. */
  afterResponse(): void {
    if (this.inUse && this.selector.listChunks(SOLID_PARENTS) > 0) this.stale = true;
  }

  /** Composes every linked row, if any may have changed. */
  refresh(): void {
    if (!this.stale || !this.inUse) return;
    this.stale = false;
    const items = this.selector.listChunks(LINKED);
    this.inUse = items > 0;
    if (!this.inUse) return;
    this.watch();
    this.pool.runKernel('composeChunk', items, this.store.table.rowCount);
    let left = this.pendingRows(items);
    for (let wave = 1, before = Infinity; left >= MIN_WAVE_ROWS && left <= before * MAX_SHARE_LEFT; wave++) {
      this.pool.runKernel('composeWave', items, wave);
      before = left;
      left = this.pendingRows(items);
    }
    if (left > 0) this.heap.kernels.composeRest(items);
  }

  /** Composes one row that has a WorldTransform, after up to `ancestors` of those above it. */
  composeLine(row: number, ancestors = this.store.table.rowCount): void {
    this.inUse = true;
    this.watch();
    this.heap.kernels.composeLine(row, ancestors);
  }

  private pendingRows(items: number): number {
    let count = 0;
    for (let item = 0; item < items; item++) count += this.pendingCounts[item];
    return count;
  }

  /** Not before the first link, so that a flat world's edits have no watcher to tell. */
  private watch(): void {
    if (this.watching) return;
    this.watching = true;
    const { table } = this.store;
    const [rowBits, changeBits] = [table.slotOf(WorldTransform).bit, table.slotOf(Transform).bit];
    this.store.watch({ rowBits, changeBits, changed: () => this.markStale() });
  }
}
