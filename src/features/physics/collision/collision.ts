// The built-in `collision`: index the colliders, find the contacts and list them.
import { Filter, type Query, type Selector } from '../../../core/entities/filter.ts';
import type { Store } from '../../../core/entities/store.ts';
import type { Table } from '../../../core/entities/table.ts';
import { formatCount, ShoalError } from '../../../core/errors.ts';
import { SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { isParallel, requiredBy, type System } from '../../../core/systems/system.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { collisionKernels, type CollisionKernels } from '../../../generated/collision.ts';
import { Static, Transform } from '../movement/components.ts';
import type { Movement } from '../movement/movement.ts';
import { Collider } from './components.ts';
import { ContactLists } from './contact-lists.ts';
import { HEADER_SEARCHED, LATEST_PASS, MOVING_INDEX } from './kernels/format.ts';
import { LiveIndex } from './live-index.ts';
import { collisionMemory, readsRowContacts } from './memory.ts';
import { NeighbourPlanner } from './neighbour-lists.ts';
import { PairTasks } from './pair-tasks.ts';
import { MIN_FORKED_COLLIDERS, SpatialIndex } from './spatial-index.ts';
import { StaticIndex } from './static-index.ts';

export interface CollisionOptions {
  dimensions: number;
  maxContacts: number;
  /** Whether any system reads the contacts of its rows. */
  listsByRow: boolean;
}

export class Collision {
  readonly lists: ContactLists;
  readonly moving: SpatialIndex;
  readonly statics: StaticIndex;
  readonly live: LiveIndex;
  readonly neighbours: NeighbourPlanner;
  readonly table: Table;
  readonly heap: Heap;
  readonly pool: Pool;
  readonly kernels: CollisionKernels;
  readonly options: CollisionOptions;
  /** Goes up whenever a pass finds that the statics have changed. */
  staticsVersion = 0;
  /** These add the contacts with things that are in no index, such as a tile map's walls. */
  readonly contactSources: (() => void)[] = [];
  /** Whether queries search the latest pass, as in a tick. A paused game makes no pass, so it uses `live`. */
  private seesLatestPass = false;
  private readonly store: Store;
  private readonly header: Int32Array;
  private readonly tasks: PairTasks;
  private readonly colliders: Filter;
  private readonly staticBit: number;
  private readonly selector: Selector;
  /** The rows of each system that reads contacts. */
  private readonly contactReaders: Query[];

  constructor(
    simulation: Simulation,
    readonly movement: Movement,
  ) {
    const { store, pool, context } = simulation;
    const { heap, table, schema, settings } = context;
    [this.store, this.pool, this.heap, this.table] = [store, pool, heap, table];
    this.header = heap.get(collisionMemory).header;
    this.kernels = heap.kernelsOf(collisionKernels);
    const options = (this.options = {
      dimensions: schema.game.dimensions,
      maxContacts: settings.maxContacts,
      listsByRow: readsRowContacts(schema),
    });
    this.colliders = new Filter(heap, table, heap.get(collisionMemory).colliders).write({ all: [Transform, Collider] });
    this.moving = new SpatialIndex(heap, pool, MOVING_INDEX);
    this.statics = new StaticIndex(simulation);
    this.live = new LiveIndex(simulation, this.statics, this.colliders);
    this.neighbours = new NeighbourPlanner(context, pool);
    this.lists = new ContactLists(heap, table, pool);
    this.tasks = new PairTasks(heap, options.dimensions);
    this.staticBit = table.bitsOf(Static);
    this.selector = simulation.selector;
    this.contactReaders = schema.systems
      .filter(isParallel)
      .filter(({ contacts }) => contacts)
      .map((system) => ({ all: requiredBy(system), none: system.without }));
    this.kernels.fillLaneTable();
  }

  beginTick(paused: boolean): void {
    this.lists.isPaused = paused;
    this.seesLatestPass = !paused;
    if (!paused) this.live.invalidate();
  }

  endTick(): void {
    this.seesLatestPass = false;
  }

  indexStatics(): void {
    if (this.statics.update()) this.staticsVersion++;
  }

  detect(): void {
    this.indexMoving();
    this.findContacts();
    this.lists.hasUnlistedEvents = true;
  }

  finishPass(): void {
    const { lists } = this;
    this.movement.forgetPaths();
    lists.updateEvents();
    if (this.options.listsByRow) {
      lists.limitToRowsOf(this.contactReaders, this.selector);
      lists.listByRow();
    }
    // The index and the contacts refer to rows, so no freed row may be reused before the next pass.
    this.store.allocator.beginEpoch(this.moving.count + this.statics.count > 0);
  }

  /** The indexes that a query from the World searches. */
  get searched(): number {
    return this.seesLatestPass ? LATEST_PASS : this.live.search();
  }

  /** Prepares the queries of a parallel system or a job. */
  beforeSystem(system: System): void {
    const { isPaused } = this.lists;
    this.header[HEADER_SEARCHED] = isPaused ? this.live.search() : LATEST_PASS;
    this.neighbours.beforeSystem(system, isPaused ? undefined : this.moving);
  }

  /** Empties the indexes and both passes' contacts. Pairs that were touching still end, at the next pass. */
  clear(): void {
    this.moving.clear();
    this.statics.clear();
    this.live.invalidate();
    this.lists.beginPass();
    this.lists.beginPass();
  }

  /** For a world with no entities left. Once the indexes and contacts are empty, no freed row needs to be held back. */
  forgetRows(): void {
    this.clear();
    this.store.allocator.beginEpoch(false);
  }

  reset(): void {
    this.clear();
    this.lists.events.forget();
  }

  private indexMoving(): void {
    const { moving } = this;
    const chunks = this.colliders.listChunks(SYSTEM_CHUNK_ROWS);
    if (chunks === 0) moving.clear();
    else moving.build(this.statics.count, moving.scatterRows(chunks, this.table.rowCount, this.staticBit));
  }

  private findContacts(): void {
    const { lists, tasks, pool } = this;
    lists.beginPass();
    tasks.list(this.moving, this.statics);
    pool.inline = this.moving.count < MIN_FORKED_COLLIDERS && tasks.items < 8;
    pool.run(this.kernels.findPairs, tasks.items, tasks.count);
    pool.inline = false;
    for (const findMore of this.contactSources) findMore();
    if (lists.count >>> 0 <= this.options.maxContacts) return;
    this.clear();
    throw new ShoalError(
      'CONTACT_LIMIT',
      `a tick found more than ${formatCount(this.options.maxContacts)} contacts. Spread the colliders out, keep them ` +
        'apart with "layer" and "mask", or raise "maxContacts" in createWorld or play.',
    );
  }
}
