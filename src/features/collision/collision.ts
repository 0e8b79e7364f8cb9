// The built-in `collision`: index the colliders, find the contacts and list them.
import { Filter } from '../../core/entities/filter.ts';
import type { Store } from '../../core/entities/store.ts';
import type { Table } from '../../core/entities/table.ts';
import { formatCount, ShoalError } from '../../core/errors.ts';
import { Child, WorldTransform } from '../hierarchy/components.ts';
import { MOVING_INDEX, PRESENT_INDEX, STATIC_INDEX } from './kernels/format.ts';
import { SYSTEM_CHUNK_ROWS } from '../../core/kernels/constants.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { Simulation } from '../../core/simulation.ts';
import { isParallel } from '../../core/systems/system.ts';
import { collisionKernels, type CollisionKernels } from '../../generated/collision.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { Static, Transform } from '../movement/components.ts';
import type { Movement } from '../movement/movement.ts';
import { Solid } from '../solids/components.ts';
import { Collider } from './components.ts';
import { ContactLists } from './contact-lists.ts';
import { collisionMemory } from './memory.ts';
import { PairTasks } from './pair-tasks.ts';
import { Present } from './live-index.ts';
import { LATEST_PASS } from './queries.ts';
import { MIN_FORKED_COLLIDERS, SpatialIndex } from './spatial-index.ts';

const FILTERS = {
  colliders: [Transform, Collider],
  statics: [Transform, Collider, Static],
};

export interface CollisionOptions {
  dimensions: number;
  maxContacts: number;
  /** Whether any system reads the contacts of its rows. */
  listsByRow: boolean;
}

export class Collision {
  readonly lists: ContactLists;
  readonly moving: SpatialIndex;
  readonly statics: SpatialIndex;
  readonly present: Present;
  readonly table: Table;
  readonly heap: Heap;
  readonly pool: Pool;
  readonly kernels: CollisionKernels;
  readonly options: CollisionOptions;
  staticsChanged = false;
  /** Goes up whenever a pass finds that the statics have changed. */
  staticsVersion = 0;
  /** During a tick, queries see the latest pass. */
  private inTick = false;
  private readonly store: Store;
  private readonly presentIndex: SpatialIndex;
  private readonly tasks: PairTasks;
  private readonly filters: Record<keyof typeof FILTERS, Filter>;
  private readonly staticBit: number;

  constructor(
    private readonly simulation: Simulation,
    readonly movement: Movement,
  ) {
    const { store, pool, context } = simulation;
    const { heap, table, schema, settings } = context;
    [this.store, this.pool, this.heap, this.table] = [store, pool, heap, table];
    this.kernels = heap.kernelsOf(collisionKernels);
    const options = (this.options = {
      dimensions: schema.game.dimensions,
      maxContacts: settings.maxContacts,
      listsByRow: schema.systems.some((system) => isParallel(system) && system.contacts),
    });
    const indexOf = (id: number): SpatialIndex => new SpatialIndex(heap, pool, id, options.dimensions === 3);
    const filterOf = (name: keyof typeof FILTERS): Filter =>
      new Filter(heap, table, heap.get(collisionMemory)[name]).write({ all: FILTERS[name] });
    this.moving = indexOf(MOVING_INDEX);
    this.statics = indexOf(STATIC_INDEX);
    this.presentIndex = indexOf(PRESENT_INDEX);
    this.filters = { colliders: filterOf('colliders'), statics: filterOf('statics') };
    this.lists = new ContactLists(heap, table, pool);
    this.tasks = new PairTasks(heap, options.dimensions);
    this.present = new Present(heap, store, () => this.indexPresent());
    this.staticBit = table.bitsOf(Static);
    store.watch({
      rowBits: this.staticBit,
      changeBits: table.bitsOf(Transform, Collider, Solid, Static, Child, WorldTransform),
      changed: () => void (this.staticsChanged = true),
    });
    simulation.freshness.track({ sources: [Transform, Collider], markStale: () => this.present.invalidate() });
    this.kernels.fillLaneTable();
  }

  beginTick(paused: boolean): void {
    this.lists.holdsEvents = paused;
    this.inTick = true;
    this.present.invalidate();
  }

  endTick(): void {
    this.inTick = false;
  }

  indexStatics(): void {
    if (!this.staticsChanged) return;
    this.index(this.statics, this.filters.statics, 0);
    this.staticsChanged = false;
    this.staticsVersion++;
  }

  detect(): void {
    this.index(this.moving, this.filters.colliders, this.staticBit);
    this.findContacts();
  }

  finishPass(): void {
    const { lists } = this;
    this.movement.forgetPaths();
    lists.updateEvents();
    if (this.options.listsByRow) lists.listByRow();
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

  /** For a world with no entities left. With the index and the contacts gone too, all rows are free at once. */
  forgetRows(): void {
    this.clear();
    this.store.allocator.finishPass(false);
  }

  reset(): void {
    this.clear();
    this.lists.forgetEvents();
  }

  private index(index: SpatialIndex, filter: Filter, excludedBits: number): void {
    const items = filter.listChunks(SYSTEM_CHUNK_ROWS);
    if (items === 0) index.clear();
    else index.build(() => this.pool.run(this.kernels.scatterRows, items, index.id, this.table.rowCount, excludedBits));
  }

  private indexPresent(): number {
    this.simulation.freshness.refreshAll();
    this.index(this.presentIndex, this.filters.colliders, this.staticsChanged ? 0 : this.staticBit);
    return (1 << PRESENT_INDEX) | (this.staticsChanged ? 0 : 1 << STATIC_INDEX);
  }

  private findContacts(): void {
    const { lists, tasks, pool } = this;
    lists.beginPass();
    tasks.list(this.moving, this.statics);
    pool.inline = this.moving.count < MIN_FORKED_COLLIDERS && tasks.items < 8;
    pool.run(this.kernels.findPairs, tasks.items, tasks.count);
    pool.inline = false;
    if (lists.count >>> 0 <= this.options.maxContacts) return;
    this.clear();
    throw new ShoalError(
      'CONTACT_LIMIT',
      `a tick found more than ${formatCount(this.options.maxContacts)} contacts. Spread the colliders out, keep them ` +
        'apart with "layer" and "mask", or raise "maxContacts" in createWorld or play.',
    );
  }
}
