// Between ticks and while the game is paused, queries see the world as it is now. They get an index of their own, so
// that they alter no later tick. It is built at the first query, and rows that change after that are tested one by one
// until there are too many.
import type { Filter } from '../../../core/entities/filter.ts';
import { SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { Child, Parent, WorldTransform } from '../hierarchy/components.ts';
import { hierarchyPlugin } from '../hierarchy/index.ts';
import { Static, Transform } from '../movement/components.ts';
import { Collider } from './components.ts';
import { LIVE_INDEX, SEARCH_CHANGED_ROWS, STATIC_INDEX } from './kernels/format.ts';
import { collisionMemory, queriesMemory } from './memory.ts';
import { SpatialIndex } from './spatial-index.ts';
import type { StaticIndex } from './static-index.ts';

/** With more changed statics than this, the live index holds all the statics too. */
const MAX_CHANGED_STATICS = 64;

export class LiveIndex {
  private readonly isBuilt = { value: false };
  /** The indexes to search, once it is built. */
  private indexes = 0;
  private readonly index: SpatialIndex;
  /** A count, then the rows. */
  private readonly changedRows: Int32Array;
  private readonly isChanged: Uint8Array;
  /** Linked rows that have moved since the last query, and have taken those below them along. */
  private readonly movedRoots: number[] = [];

  /** `colliders` matches the rows that have a Transform and a Collider. */
  constructor(
    private readonly simulation: Simulation,
    private readonly statics: StaticIndex,
    private readonly colliders: Filter,
  ) {
    const { store, pool, context, freshness } = simulation;
    this.index = new SpatialIndex(context.heap, pool, LIVE_INDEX);
    ({ changedRows: this.changedRows, isChanged: this.isChanged } = context.heap.get(queriesMemory));
    store.watch({
      changes: [Transform, Collider, Static],
      onRowsWith: [Collider],
      onlyWhile: this.isBuilt,
      changed: (row) => this.noteChanged(row),
    });
    const links = [Parent, Child, WorldTransform];
    store.watch({
      changes: [Transform, ...links],
      onRowsWith: links,
      onlyWhile: this.isBuilt,
      changed: (row) => {
        if (this.movedRoots.push(row) >= this.changedRows.length) this.invalidate();
      },
    });
    freshness.track({ sources: [Transform, Collider], markStale: () => this.invalidate() });
  }

  invalidate(): void {
    const { changedRows } = this;
    this.isBuilt.value = false;
    if (this.movedRoots.length > 0) this.movedRoots.length = 0;
    while (changedRows[0] > 0) this.isChanged[changedRows[changedRows[0]--]] = 0;
  }

  /** What a query is to search, up to date. */
  search(): number {
    if (this.index.sought.needPlan(this.index.count)) this.invalidate();
    if (this.movedRoots.length > 0) this.followMoves();
    if (!this.isBuilt.value) this.build();
    return this.changedRows[0] > 0 ? this.indexes | SEARCH_CHANGED_ROWS : this.indexes;
  }

  private noteChanged(row: number): void {
    if (!this.isBuilt.value || this.isChanged[row] === 1) return;
    if (this.changedRows[0] === this.changedRows.length - 1) return this.invalidate();
    this.changedRows[++this.changedRows[0]] = row;
    this.isChanged[row] = 1;
  }

  private followMoves(): void {
    const { tree, composer } = this.simulation.get(hierarchyPlugin);
    const moved = tree.subtreesOf(this.movedRoots, this.changedRows.length);
    this.movedRoots.length = 0;
    if (!moved) return this.invalidate();
    for (const row of moved) {
      if (tree.hasMatrix(row)) composer.composeWithAncestors(row);
      this.noteChanged(row);
    }
  }

  private build(): void {
    const { context, freshness } = this.simulation;
    const { heap, table } = context;
    freshness.refreshAll();
    const changedStatics = this.statics.listChanged(MAX_CHANGED_STATICS);
    const excludedBits = changedStatics ? table.bitsOf(Static) : 0;
    const scatter = this.index.scatterRows(this.colliders.listChunks(SYSTEM_CHUNK_ROWS), table.rowCount, excludedBits);
    this.index.build(heap.get(collisionMemory).firstLiveSlot, scatter);
    this.indexes = (1 << LIVE_INDEX) | (changedStatics ? 1 << STATIC_INDEX : 0);
    this.isBuilt.value = true;
    changedStatics?.forEach((row) => this.noteChanged(row));
  }
}
