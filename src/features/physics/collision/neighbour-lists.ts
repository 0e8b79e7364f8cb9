// A system that calls `within` for most colliders, with one radius and mask, will most likely do so again. So before its
// next turn, the pool lists all their neighbours at once (kernels/neighbours.ts), which takes a fraction of the time of a
// search for each. `within` then copies a list. Lists hold exactly what a search finds, so a wrong guess costs only time.
import type { ThreadContext } from '../../../core/context.ts';
import type { Row } from '../../../core/entities/handles.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { System } from '../../../core/systems/system.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { collisionKernels } from '../../../generated/collision.ts';
import { NEIGHBOUR_SLOTS } from './kernels/format.ts';
import { DEMAND_STRIDE, neighboursMemory } from './memory.ts';
import type { SpatialIndex } from './spatial-index.ts';

// The numbers of `request`, which says what the lists were made for. Its radius is NaN while there are no lists.
// Each thread's part of `demands` has the radius and the mask of its first call in this turn, and how many calls with
// those a list could have answered.
const RADIUS = 0;
const MASK = 1;
const STRIDE = 2;
const CALLS = 2;

const MAX_STRIDE = 128;
/** Listing a row's neighbours takes less than this share of the time of searching for them. */
const MIN_SHARE_ASKED = 1 / 3;

interface Demand {
  radius: number;
  mask: number;
  calls: number;
}

/** The lists as any thread reads them. */
export class NeighbourLists {
  private readonly memory: Views<typeof neighboursMemory>;
  private readonly demand: Float64Array;

  constructor({ heap }: ThreadContext) {
    this.memory = heap.get(neighboursMemory);
    this.demand = this.memory.demands.subarray(heap.thread * DEMAND_STRIDE);
  }

  /** Copies a row's list as `within` would write it, or returns −1 if the row has no list for this radius and mask. */
  read(row: Row, radius: number, mask: number, outRows: Uint32Array | Int32Array): number {
    const { request, lengths, lists } = this.memory;
    if (radius !== request[RADIUS] || mask !== request[MASK] || row >>> 0 !== row || !(lengths[row] > 0)) return -1;
    const count = Math.min(lengths[row] - 1, outRows.length);
    const first = row * (request[STRIDE] | 0);
    for (let i = 0; i < count; i++) outRows[i] = lists[first + i];
    return count;
  }

  /** Records a call of `within` that found `count` rows. */
  note(radius: number, mask: number, count: number): void {
    const { demand } = this;
    if (count > this.memory.request[STRIDE]) return;
    if (demand[CALLS] === 0) [demand[RADIUS], demand[MASK]] = [radius, mask];
    if (radius === demand[RADIUS] && mask === demand[MASK]) demand[CALLS]++;
  }
}

/** The world's own thread decides which systems get lists. */
export class NeighbourPlanner {
  private readonly memory: Views<typeof neighboursMemory>;
  private readonly lastDemands = new Map<System, Demand>();

  constructor(
    private readonly context: ThreadContext,
    private readonly pool: Pool,
  ) {
    this.memory = context.heap.get(neighboursMemory);
    this.memory.request[RADIUS] = NaN;
  }

  /** `moving` has the colliders that may get lists. */
  beforeSystem(system: System, moving: SpatialIndex | undefined): void {
    const { heap, table } = this.context;
    const { request, lengths, lists } = this.memory;
    const stride = (request[STRIDE] = Math.min(Math.floor(lists.length / table.rowCount), MAX_STRIDE));
    const demand = this.lastDemands.get(system);
    if (!demand || !moving || demand.calls < moving.count * MIN_SHARE_ASKED) return;
    [request[RADIUS], request[MASK]] = [demand.radius, demand.mask];
    lengths.fill(0);
    const { listNeighbours } = heap.kernelsOf(collisionKernels);
    this.pool.run(listNeighbours, Math.ceil(moving.count / NEIGHBOUR_SLOTS), moving.firstSlot, moving.endSlot, stride);
  }

  afterSystem(system: System): void {
    const { request, demands } = this.memory;
    let total: Demand | undefined;
    for (let at = 0; at < demands.length; at += DEMAND_STRIDE) {
      if (demands[at + CALLS] === 0) continue;
      total ??= { radius: demands[at + RADIUS], mask: demands[at + MASK], calls: 0 };
      if (demands[at + RADIUS] === total.radius && demands[at + MASK] === total.mask)
        total.calls += demands[at + CALLS];
      demands[at + CALLS] = 0;
    }
    if (total) this.lastDemands.set(system, total);
    else this.lastDemands.delete(system);
    request[RADIUS] = NaN;
  }
}
