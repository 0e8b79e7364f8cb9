// The index of the `Static` colliders, in two parts. Most statics are in the settled part, which is kept. A static that
// changes is retired there and joins the recent part, which is small and is built again at each change. Once those
// builds have cost as much as one build of the whole index, the whole index is built again.
//
// The store reports each edit of a static. A write to its columns is found by comparing all statics with their records,
// which is done only when some code may have made such a write. So every pass sees the statics as they are.
import type { AnyComponent } from '../../../core/definitions/component.ts';
import { Filter } from '../../../core/entities/filter.ts';
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import type { Derived } from '../../../core/systems/freshness.ts';
import { collisionKernels, type CollisionKernels } from '../../../generated/collision.ts';
import { Child, WorldTransform } from '../hierarchy/components.ts';
import { hierarchyPlugin } from '../hierarchy/index.ts';
import { Static, Transform } from '../movement/components.ts';
import { Collider, Solid } from './components.ts';
import { INDEX_COUNT, STATIC_INDEX } from './kernels/format.ts';
import { RECENT_SHARE, staticsMemory } from './memory.ts';
import { MIN_FORKED_COLLIDERS, SpatialIndex, type Group } from './spatial-index.ts';

/** With fewer statics than this, any change builds the whole index. */
const MIN_SETTLED = 2048;
/** One recent static costs as much as this many in a build of the whole index, which reads its rows in order. */
const RECENT_COST = 3;

export class StaticIndex implements Derived {
  readonly sources = [Transform, Collider];
  /** The groups of both parts. */
  groups: Group[] = [];
  /** The rows that have changed since the last update, or undefined if the whole index must be built. */
  private changedRows: number[] | undefined = [];
  private readonly settled: SpatialIndex;
  private readonly recent: SpatialIndex;
  private readonly recentRows = new Set<number>();
  /** Whether the columns of a static may have been written since they were last compared with the index. */
  private mayBeWritten = false;
  /** True while no row is a static collider. A write to a column cannot make one. */
  private isEmpty = true;
  /** How many slots, from the first on, `slotOfRow` covers. */
  private mappedSlots = 0;
  /** What the builds of the recent part have spent on unchanged rows, since the whole index was built. */
  private rebuildCost = 0;
  private readonly filter: Filter;
  private readonly kernels: CollisionKernels;

  constructor(private readonly simulation: Simulation) {
    const { store, pool, context } = simulation;
    const { heap, table } = context;
    this.kernels = heap.kernelsOf(collisionKernels);
    this.settled = new SpatialIndex(heap, pool, STATIC_INDEX);
    this.recent = new SpatialIndex(heap, pool, STATIC_INDEX, INDEX_COUNT);
    this.filter = new Filter(heap, table, heap.get(staticsMemory).filter).write({ all: [Transform, Collider, Static] });
    store.watch({
      changes: [Transform, Collider, Solid, Static, Child, WorldTransform],
      onRowsWith: [Static],
      changed: (row) => this.noteChanged(row),
    });
    simulation.freshness.track(this);
  }

  /** How many slots the statics take. They come before those of the moving colliders. */
  get count(): number {
    return this.settled.count + this.recent.count;
  }

  private get roomForRecent(): number {
    const { settled, recentRows } = this;
    return settled.count < MIN_SETTLED ? 0 : settled.count * RECENT_SHARE - recentRows.size;
  }

  /** Only a static can move a static, since every ancestor of a static is static too. */
  markStale(rowsWith?: readonly AnyComponent[], rowsWithout?: readonly AnyComponent[]): void {
    if (this.isEmpty || this.mayBeWritten || rowsWithout?.includes(Static)) return;
    this.mayBeWritten =
      !rowsWith || this.simulation.selector.count({ all: [...rowsWith, Static], none: rowsWithout }) > 0;
  }

  /** The rows whose records are out of date, or undefined if there are more than `limit`. WorldTransform must be up to date. */
  listChanged(limit: number): number[] | undefined {
    if (this.mayBeWritten || this.simulation.freshness.isExposed(this)) this.findWritten();
    if (!this.changedRows?.length) return this.changedRows;
    return this.simulation.get(hierarchyPlugin).tree.subtreesOf(this.changedRows, limit);
  }

  /** Empties the index until the next update. */
  clear(): void {
    this.build();
    this.changedRows = undefined;
  }

  /** Builds the whole index from the records that `scatter` writes. Without `scatter` it is left empty. */
  build(scatter?: () => void): void {
    const { settled } = this;
    if (scatter) settled.build(0, scatter);
    else settled.clear();
    this.recent.startOver(settled.endGroup);
    this.recentRows.clear();
    this.rebuildCost = this.mappedSlots = 0;
    this.groups = settled.count > 0 ? settled.groups : [];
  }

  /** Returns whether any static had changed. */
  update(): boolean {
    const changed = this.listChanged(this.roomForRecent);
    if (changed?.length === 0) return false;
    this.changedRows = [];
    if (changed && this.rebuildCost <= this.settled.count) this.buildRecent(changed);
    else this.buildWhole();
    return true;
  }

  private noteChanged(row: number): void {
    if (this.changedRows && this.changedRows.push(row) > this.roomForRecent) this.changedRows = undefined;
  }

  private findWritten(): void {
    const { pool, context } = this.simulation;
    const { writtenRows, writtenCount } = context.heap.get(staticsMemory);
    this.mayBeWritten = false;
    if (!this.changedRows) return;
    this.mapSlots();
    writtenCount[0] = 0;
    pool.inline = this.count < MIN_FORKED_COLLIDERS;
    pool.run(
      this.kernels.findWrittenStatics,
      this.filter.listChunks(SYSTEM_CHUNK_ROWS),
      context.table.rowCount,
      this.count,
    );
    pool.inline = false;
    if (writtenCount[0] > writtenRows.length) this.changedRows = undefined;
    else for (let i = 0; i < writtenCount[0]; i++) this.noteChanged(writtenRows[i]);
  }

  private mapSlots(end = this.count): void {
    this.kernels.mapStatics(this.mappedSlots, end);
    this.mappedSlots = end;
  }

  private buildWhole(): void {
    const chunks = this.filter.listChunks(SYSTEM_CHUNK_ROWS);
    this.isEmpty = chunks === 0;
    this.build(this.isEmpty ? undefined : this.settled.scatterRows(chunks, this.simulation.context.table.rowCount));
  }

  private buildRecent(changed: number[]): void {
    const { settled, recent, recentRows, kernels } = this;
    const { pool, context } = this.simulation;
    const listed = context.heap.get(staticsMemory).recentRows;
    this.mapSlots(settled.count);
    for (const row of changed) {
      if (recentRows.has(row)) continue;
      listed[recentRows.size] = row;
      recentRows.add(row);
      kernels.retireStatic(row, settled.count);
    }
    const { size } = recentRows;
    recent.build(settled.count, () => pool.run(kernels.scatterRecent, Math.ceil(size / BLOCK_ROWS), size));
    this.rebuildCost += RECENT_COST * Math.max(size - changed.length, 0);
    this.groups = [...settled.groups, ...recent.groups];
  }
}
