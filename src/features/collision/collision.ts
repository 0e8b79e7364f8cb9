// The built-in `collision`: index the colliders, find the contacts, list them, and push solids apart.
import { Filter, reserveFilter } from '../../core/entities/filter.ts';
import type { Store } from '../../core/entities/store.ts';
import type { Table } from '../../core/entities/table.ts';
import { formatCount, ShoalError } from '../../core/errors.ts';
import { Child, WorldTransform } from '../hierarchy/components.ts';
import { BODY_BATCH, MOVING_INDEX, PRESENT_INDEX, RESPONSE_PASSES, STATIC_INDEX, TAG_SOLID } from './kernels/format.ts';
import { SYSTEM_CHUNK_ROWS } from '../../core/kernels/constants.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { Static, Transform } from '../movement/components.ts';
import { Collider, Solid } from './components.ts';
import { ContactLists } from './contact-lists.ts';
import { reserveCollision } from './memory.ts';
import { PairTasks } from './pair-tasks.ts';
import { Present } from './live-index.ts';
import { LATEST_PASS } from './queries.ts';
import { MIN_FORKED_COLLIDERS, SpatialIndex } from './spatial-index.ts';
import { checkState, exportState, importState, type CollisionState } from './state.ts';

const FILTERS = {
  colliders: [Transform, Collider],
  statics: [Transform, Collider, Static],
  solids: [Transform, Collider, Solid],
};

export interface CollisionOptions {
  dimensions: number;
  maxContacts: number;
  /** Whether any system reads the contacts of its rows. */
  listsByRow: boolean;
  /** Brings `WorldTransform` up to date. */
  compose(): void;
}

export class Collision {
  readonly lists: ContactLists;
  readonly moving: SpatialIndex;
  readonly statics: SpatialIndex;
  readonly present: Present;
  readonly table: Table;
  staticsChanged = false;
  /** During a tick, queries see the latest pass. */
  private inTick = false;
  private readonly presentIndex: SpatialIndex;
  private readonly tasks: PairTasks;
  private readonly filters: Record<keyof typeof FILTERS, Filter>;
  private readonly staticBit: number;

  static reserve(
    plan: LayoutPlan,
    settings: { capacity: number; maxContacts: number; threads: number },
    dimensions: number,
    componentCount: number,
  ): void {
    reserveCollision(plan, settings.capacity, settings.maxContacts, settings.threads, dimensions === 3);
    for (const name in FILTERS) reserveFilter(plan, `collision.${name}`, componentCount);
  }

  constructor(
    readonly heap: Heap,
    private readonly store: Store,
    readonly pool: Pool,
    readonly options: CollisionOptions,
  ) {
    const table = (this.table = store.table);
    const indexOf = (id: number): SpatialIndex => new SpatialIndex(heap, pool, id, options.dimensions === 3);
    const filterOf = (name: keyof typeof FILTERS): Filter =>
      new Filter(heap, table, `collision.${name}`).write({ all: FILTERS[name] });
    this.moving = indexOf(MOVING_INDEX);
    this.statics = indexOf(STATIC_INDEX);
    this.presentIndex = indexOf(PRESENT_INDEX);
    this.filters = { colliders: filterOf('colliders'), statics: filterOf('statics'), solids: filterOf('solids') };
    this.lists = new ContactLists(heap, table, pool);
    this.tasks = new PairTasks(heap, options.dimensions);
    this.present = new Present(heap, store, () => this.indexPresent());
    this.staticBit = table.bitsOf(Static);
    store.watch({
      rowBits: this.staticBit,
      changeBits: table.bitsOf(Transform, Collider, Solid, Static, Child, WorldTransform),
      changed: () => void (this.staticsChanged = true),
    });
    heap.kernels.fillLaneTable();
  }

  beginTick(paused: boolean): void {
    this.lists.holdsEvents = paused;
    this.inTick = true;
    this.present.invalidate();
  }

  endTick(): void {
    this.inTick = false;
  }

  run(): void {
    const { lists } = this;
    if (this.staticsChanged) this.index(this.statics, this.filters.statics, 0);
    this.staticsChanged = false;
    this.index(this.moving, this.filters.colliders, this.staticBit);
    this.findContacts();
    lists.updateEvents();
    if (this.options.listsByRow || lists.anyHas(TAG_SOLID)) lists.listByRow();
    if (lists.anyHas(TAG_SOLID)) this.respond();
    this.store.allocator.finishPass(this.moving.count + this.statics.count > 0);
  }

  /** The indexes that a query from the World searches. */
  get searched(): number {
    return this.inTick ? LATEST_PASS : this.present.search();
  }

  /** Drops all that names a row. Pairs that were touching still end, at the next pass. */
  clear(): void {
    this.moving.clear();
    this.statics.clear();
    this.present.invalidate();
    this.lists.beginPass();
    this.lists.beginPass();
    this.staticsChanged = true;
  }

  reset(): void {
    this.clear();
    this.lists.forgetEvents();
  }

  /** What later ticks can read of the latest pass. The arrays may be views, good until the world is next used. */
  exportState(): CollisionState {
    return exportState(this);
  }

  /** Says what is wrong with a state for a world with this many rows in use, or returns undefined. Changes nothing. */
  checkState(state: Partial<CollisionState>, rowCount: number): string | undefined {
    return checkState(state, rowCount, this.options);
  }

  /** Takes a checked state, once the table has been restored. */
  importState(state: Partial<CollisionState>): void {
    importState(this, state);
  }

  private index(index: SpatialIndex, filter: Filter, excludedBits: number): void {
    const items = filter.listChunks(SYSTEM_CHUNK_ROWS);
    if (items === 0) index.clear();
    else index.build(() => this.pool.runKernel('scatterRows', items, index.id, this.table.rowCount, excludedBits));
  }

  private indexPresent(): number {
    this.options.compose();
    this.index(this.presentIndex, this.filters.colliders, this.staticsChanged ? 0 : this.staticBit);
    return (1 << PRESENT_INDEX) | (this.staticsChanged ? 0 : 1 << STATIC_INDEX);
  }

  private findContacts(): void {
    const { lists, tasks, pool } = this;
    lists.beginPass();
    tasks.list(this.moving, this.statics);
    pool.inline = this.moving.count < MIN_FORKED_COLLIDERS && tasks.items < 8;
    pool.runKernel('findPairs', tasks.items, tasks.count);
    pool.inline = false;
    if (lists.count >>> 0 <= this.options.maxContacts) return;
    this.clear();
    throw new ShoalError(
      'CONTACT_LIMIT',
      `a tick found more than ${formatCount(this.options.maxContacts)} contacts. Spread the colliders out, keep them ` +
        'apart with "layer" and "mask", or raise "maxContacts" in createWorld or play.',
    );
  }

  private respond(): void {
    const { pool } = this;
    const list = this.lists.currentList;
    const batches = Math.ceil(this.moving.count / BODY_BATCH);
    pool.inline = this.moving.count < MIN_FORKED_COLLIDERS;
    pool.runKernel('makeBodies', batches, list, this.moving.count);
    for (let pass = 0; pass < RESPONSE_PASSES; pass++) pool.runKernel('relaxBodies', batches, pass);
    const chunks = this.filters.solids.listChunks(SYSTEM_CHUNK_ROWS);
    pool.runKernel('settleBodies', chunks, list, this.table.rowCount, this.statics.count);
    pool.inline = false;
  }
}
