// Transform into WorldTransform. The loops are in kernels/compose.ts.
//
// WorldTransform is derived, and composing twice gives the same bits as composing once. Every tick begins by bringing
// it up to date, so composing between ticks cannot affect a later tick. The hash leaves its values out.
import type { AnyComponent } from '../../../core/definitions/component.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import type { Derived } from '../../../core/systems/freshness.ts';
import { hierarchyKernels, type HierarchyKernels } from '../../../generated/hierarchy.ts';
import { Transform } from '../movement/components.ts';
import { WorldTransform } from './components.ts';
import { hierarchyMemory } from './memory.ts';

const LINKED = { all: [WorldTransform] };
/** Fewer pending rows than this are not worth a parallel phase. */
const MIN_WAVE_ROWS = 1024;
/** Waves go on while each leaves at most this share, so that together they take linear time. */
const MAX_SHARE_LEFT = 7 / 8;
const LAST_EPOCH = 2 ** 30 - 1;

export class Composer implements Derived {
  readonly sources = [Transform];
  readonly component = WorldTransform;
  private readonly memory: Views<typeof hierarchyMemory>;
  private readonly kernels: HierarchyKernels;
  private stale = false;
  /** False while no row is linked. */
  private inUse = false;
  private watching = false;
  /**
   * Changes whenever any row's ancestors may have changed. `composeWithAncestors` stops at a row that it has composed
   * in this epoch.
   */
  private epoch = 1;

  constructor(private readonly simulation: Simulation) {
    this.memory = simulation.context.heap.get(hierarchyMemory);
    this.kernels = simulation.context.heap.kernelsOf(hierarchyKernels);
    simulation.freshness.track(this);
  }

  markStale(rowsWith?: readonly AnyComponent[]): void {
    if (rowsWith && !(this.inUse && this.simulation.selector.some({ all: [...rowsWith, WorldTransform] }))) return;
    this.stale = true;
    this.forgetAllComposed();
  }

  /** Call after writing masks or link columns directly, as loading does. */
  invalidate(): void {
    this.inUse = true;
    this.markStale();
  }

  forgetAllComposed(): void {
    if (this.epoch++ < LAST_EPOCH) return;
    this.memory.epochs.fill(0);
    this.epoch = 1;
  }

  /** For a row with no children, whose ancestors have changed. */
  forgetComposed(row: number): void {
    this.memory.epochs[row] = 0;
  }

  /** Composes every linked row, if any may have changed. */
  refresh(): void {
    if (!this.stale || !this.inUse) return;
    const { kernels } = this;
    const { pool, selector, context } = this.simulation;
    this.stale = false;
    const items = selector.listChunks(LINKED);
    this.inUse = items > 0;
    if (!this.inUse) return;
    this.watch();
    pool.run(kernels.composeChunk, items, context.table.rowCount);
    let left = this.pendingRows(items);
    for (let wave = 1, before = Infinity; left >= MIN_WAVE_ROWS && left <= before * MAX_SHARE_LEFT; wave++) {
      pool.run(kernels.composeWave, items, wave);
      before = left;
      left = this.pendingRows(items);
    }
    if (left > 0) kernels.composeRest(items);
  }

  /** Composes one row that has a WorldTransform, after up to `ancestors` of those above it. */
  composeWithAncestors(row: number, ancestors = this.simulation.context.table.rowCount): void {
    this.inUse = true;
    this.watch();
    if (this.simulation.freshness.isExposed(this)) this.forgetAllComposed();
    this.kernels.composeWithAncestors(row, ancestors, this.epoch);
  }

  private pendingRows(items: number): number {
    let count = 0;
    for (let item = 0; item < items; item++) count += this.memory.pendingCounts[item];
    return count;
  }

  /** Watching starts at the first link, so that edits in a world with no hierarchy pay nothing. */
  private watch(): void {
    if (this.watching) return;
    this.watching = true;
    const { store } = this.simulation;
    store.watch({ changes: [Transform], onRowsWith: [WorldTransform], changed: () => this.markStale() });
    store.watch({ changes: [WorldTransform], changed: (row) => this.forgetComposed(row) });
  }
}
