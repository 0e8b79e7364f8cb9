// The index of the `Static` colliders, in two parts. Most are settled, and stay as they were filed. One that changes is
// retired there and joins the recent part, which is small and is built again at each change. Once that has cost as much
// as building the whole would, the whole is built.
//
// A raw write to a static shows only when its row is next filed. So when that will be is state: see `Backlog`.
import { Filter } from '../../../core/entities/filter.ts';
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { collisionKernels, type CollisionKernels } from '../../../generated/collision.ts';
import { Child, WorldTransform } from '../hierarchy/components.ts';
import { hierarchyPlugin } from '../hierarchy/index.ts';
import { Static, Transform } from '../movement/components.ts';
import { Collider, Solid } from './components.ts';
import { INDEX_COUNT, STATIC_INDEX } from './kernels/format.ts';
import { RECENT_SHARE, staticsMemory } from './memory.ts';
import { SpatialIndex, type Group } from './spatial-index.ts';

/** Fewer statics than this are quick to file again, all of them. */
const MIN_SETTLED = 2048;
/** Filing a recent static costs as much as this many in a build of the whole, which reads its rows in order. */
const RECENT_COST = 3;

/** All that decides which statics are filed again, and when. */
export interface Backlog {
  readonly changedRows: Uint32Array;
  readonly recentRows: Uint32Array;
  readonly settledCount: number;
  readonly refilingCost: number;
}

export class StaticIndex {
  /** The groups of both parts. */
  groups: Group[] = [];
  /** The rows that have changed since the last update, or undefined if the whole must be built. */
  private changedRows: number[] | undefined = [];
  private readonly settled: SpatialIndex;
  private readonly recent: SpatialIndex;
  private readonly recentRows = new Set<number>();
  /** How many statics there were when the whole was built from the columns. */
  private settledCount = 0;
  /** Rows that were recent in a saved world. Loading has filed them with the settled ones. */
  private carriedRows: number[] = [];
  /** What filing the same recent rows again has cost since the whole was built. */
  private refilingCost = 0;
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
      changed: (row) => {
        if (this.changedRows && this.changedRows.push(row) > this.roomForRecent) this.changedRows = undefined;
      },
    });
  }

  /** How many slots it takes. They are the first ones. */
  get count(): number {
    return this.settled.count + this.recent.count;
  }

  get isStale(): boolean {
    return this.changedRows?.length !== 0;
  }

  private get roomForRecent(): number {
    const { settledCount, recentRows, carriedRows } = this;
    return settledCount < MIN_SETTLED ? 0 : settledCount * RECENT_SHARE - recentRows.size - carriedRows.length;
  }

  /** None if the whole will be built at the next pass. */
  get backlog(): Backlog | undefined {
    const { changedRows, settledCount, refilingCost } = this;
    const recentRows = Uint32Array.from([...this.carriedRows, ...this.recentRows]).sort();
    return changedRows && { changedRows: Uint32Array.from(changedRows).sort(), recentRows, settledCount, refilingCost };
  }

  /** For an index that has just been built from saved shapes: it goes on as the saved one would have. */
  resume({ changedRows, recentRows, settledCount, refilingCost }: Backlog): void {
    [this.changedRows, this.carriedRows] = [[...changedRows], [...recentRows]];
    [this.settledCount, this.refilingCost] = [settledCount, refilingCost];
  }

  /** The rows that it has out of date, or undefined if there are more than `limit`. */
  listChanged(limit: number): number[] | undefined {
    return this.changedRows && this.simulation.get(hierarchyPlugin).tree.subtreesOf(this.changedRows, limit);
  }

  /** Empties it until the next update. */
  clear(): void {
    this.build();
    this.changedRows = undefined;
  }

  /** Builds the whole from what `scatter` files, or without it from nothing. */
  build(scatter?: () => void): void {
    const { settled } = this;
    if (scatter) settled.build(0, scatter);
    else settled.clear();
    this.recent.startOver(settled.endGroup);
    this.recentRows.clear();
    this.carriedRows = [];
    this.settledCount = settled.count;
    this.refilingCost = 0;
    this.groups = settled.count > 0 ? settled.groups : [];
  }

  update(): void {
    const changed = this.listChanged(this.roomForRecent);
    this.changedRows = [];
    if (changed && this.refilingCost <= this.settledCount) return this.refile(changed);
    const { pool, context } = this.simulation;
    const items = this.filter.listChunks(SYSTEM_CHUNK_ROWS);
    const scatter = (): void => pool.run(this.kernels.scatterRows, items, STATIC_INDEX, context.table.rowCount, 0);
    this.build(items > 0 ? scatter : undefined);
  }

  private refile(changed: number[]): void {
    const { settled, recent, recentRows, kernels } = this;
    const { pool, context } = this.simulation;
    const listed = context.heap.get(staticsMemory).recentRows;
    if (recentRows.size === 0) kernels.mapStatics(settled.count);
    for (const row of [...this.carriedRows.splice(0), ...changed]) {
      if (recentRows.has(row)) continue;
      listed[recentRows.size] = row;
      recentRows.add(row);
      kernels.retireStatic(row, settled.count);
    }
    const { size } = recentRows;
    recent.build(settled.count, () => pool.run(kernels.scatterRecent, Math.ceil(size / BLOCK_ROWS), size));
    this.refilingCost += RECENT_COST * Math.max(size - changed.length, 0);
    this.groups = [...settled.groups, ...recent.groups];
  }
}
