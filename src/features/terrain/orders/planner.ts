// The built-in `orders`: steer every unit toward its aim, then plan for those that need another.
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { ordersKernels, type OrdersKernels } from '../../../generated/orders.ts';
import { notOrthogonal } from '../tilemap/grid.ts';
import type { MapState } from '../tilemap/state.ts';
import { MoveTo } from './components.ts';
import { Graphs } from './graphs.ts';
import * as format from './kernels/format.ts';
import { ordersMemory } from './memory.ts';

const UNITS = { all: [MoveTo] };

/** More new orders than this are spread over several ticks, but never over more than eight. */
const ORDERS_PER_TICK = 8192;
const MOST_ORDER_TICKS = 8;
/** After a change to the map, about this many rows look at it in each tick, for 4 to 32 ticks. */
const REVIEWS_PER_TICK = 1024;
const NO_GRAPH = -1;

/** A power of two. Whatever the periods of a run of ticks are, no row then waits longer than the longest. */
function periodFor(ticks: number, least: number, most: number): number {
  let period = least;
  while (period < ticks && period < most) period *= 2;
  return period;
}

export class Planner {
  private readonly memory: Views<typeof ordersMemory>;
  private readonly kernels: OrdersKernels;
  private readonly graphs: Graphs;
  private revision = 0;

  constructor(
    readonly simulation: Simulation,
    private readonly map: MapState,
  ) {
    const { heap } = simulation.context;
    this.memory = heap.get(ordersMemory);
    this.kernels = heap.kernelsOf(ordersKernels);
    this.graphs = new Graphs(map, simulation.pool, this.memory, this.kernels);
  }

  steer(): void {
    const { pool, selector, context, tickNumber } = this.simulation;
    const { header, routes } = this.memory;
    const { rowCount } = context.table;
    const { width, height, isometric } = this.map.shape;
    const hasMap = width * height > 0;
    const tick = tickNumber & 255;
    // Most units are no wider than a cell. Their graph is built with the level, not in the tick of the first order.
    if (hasMap && !isometric && this.graphs.isEmpty) this.graphs.prepare(1);

    // Routes on an earlier map are never found again, so their memory is reused at once.
    const [revision] = this.map.grid.memory.revision;
    if (revision !== this.revision) routes.fill(0, 0, format.CACHE_HEADER_BYTES);
    this.revision = revision;

    header.fill(0);
    const reviewPeriod = periodFor(rowCount / REVIEWS_PER_TICK, 4, 32);
    pool.run(this.kernels.steerUnits, selector.listChunks(UNITS), rowCount, tick, reviewPeriod);
    const period = periodFor(header[format.HEADER_NEW_ORDERS] / ORDERS_PER_TICK, 1, MOST_ORDER_TICKS);
    for (let size = 1; size <= format.MAX_SIZE; size++) {
      if (header[size] === 0) continue;
      if (isometric) throw notOrthogonal();
      this.plan(size, hasMap ? this.graphs.prepare(size) : NO_GRAPH, tick | (period << 8));
    }
  }

  private plan(size: number, slot: number, turns: number): void {
    const { pool, context } = this.simulation;
    const items = Math.ceil(context.table.rowCount / format.PLAN_ROWS);
    pool.run(this.kernels.planUnits, items, size, slot, turns);
    if (!this.emptyFullCaches()) return;
    pool.run(this.kernels.planUnits, items, size, slot, turns);
    if (!this.emptyFullCaches()) return;
    // An empty cache is sure to have room for one plan, but not for one on every thread.
    for (let item = 0; item < items; item++) {
      do this.kernels.planUnits(item, size, slot, turns);
      while (this.emptyFullCaches());
    }
  }

  /** Returns whether any was full. */
  private emptyFullCaches(): boolean {
    const { header, fields, routes } = this.memory;
    const wasFull = header[format.HEADER_FIELDS_FULL] + header[format.HEADER_ROUTES_FULL] > 0;
    if (header[format.HEADER_FIELDS_FULL]) fields.fill(0, 0, format.CACHE_HEADER_BYTES);
    if (header[format.HEADER_ROUTES_FULL]) routes.fill(0, 0, format.CACHE_HEADER_BYTES);
    header[format.HEADER_FIELDS_FULL] = header[format.HEADER_ROUTES_FULL] = 0;
    return wasFull;
  }
}
