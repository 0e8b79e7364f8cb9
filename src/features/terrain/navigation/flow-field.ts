// One of a game's flow fields, on the world's own thread. It is double-buffered: walkers read the shown copy while the
// next is computed, with a fixed budget of work in each tick. A copy follows from its costs and goals alone, so a
// snapshot holds only those, and for how many ticks the copy has been worked on.
import type { Views } from '../../../core/memory/regions.ts';
import type { NavigationKernels } from '../../../generated/navigation.ts';
import type { MapShape } from '../tilemap/state.ts';
import { spanOf } from './ground.ts';
import { GOAL_WORK, PENDING } from './kernels/format.ts';
import type { navigationMemory } from './memory.ts';

/** A change must take effect within 15 ticks. It may wait for one update to end, and then needs a whole update itself. */
const TICKS_PER_UPDATE = 6.5;
/** On a larger map the budget stays the same, so an update takes more ticks. */
const MOST_CORNERS = 513 * 513;
const LEAST_BUDGET = 4096;
export const WHOLE_BUDGET = 2 ** 31 - 1;

/** What a copy is worked out from, besides its costs. */
export interface Source {
  /** The map's, when the costs were copied. */
  revision: number;
  /** The x and y of each goal. */
  goals: Float32Array;
}

export interface Goals {
  entities: number[];
  points: number[];
}

export interface Copy extends Source {
  readonly index: number;
  /** A view of its own costs, with their border. */
  readonly costs: Uint8Array;
  /** The work that it gets in each tick, and how many ticks of work it has had. */
  readonly budget: number;
  ticks: number;
}

export class FlowField {
  shown: Copy | undefined;
  next: Copy | undefined;
  /** Its goals in the latest tick: the entities, and the x and y of each. */
  lastGoals: Goals = { entities: [], points: [] };

  constructor(
    private readonly number: number,
    private readonly clearance: number,
    private readonly memory: Views<typeof navigationMemory>,
    private readonly kernels: NavigationKernels,
  ) {}

  isUpToDate(revision: number, goals: readonly number[]): boolean {
    const { shown } = this;
    return (
      shown?.revision === revision &&
      shown.goals.length === goals.length &&
      goals.every((value, i) => value === shown.goals[i])
    );
  }

  /** Starts the next copy, on the map's costs or on saved ones. */
  begin(map: MapShape, { revision, goals }: Source, savedCosts?: Uint8Array): Copy {
    const { memory, kernels } = this;
    const { width, height } = map;
    const index = 2 * this.number + (this.shown?.index === 2 * this.number ? 1 : 0);
    const spanX = Math.min(spanOf(this.clearance, map.tileWidth), width + 1);
    const spanY = Math.min(spanOf(this.clearance, map.tileHeight), height + 1);
    kernels.shapeField(index, width, height, spanX, spanY, goals.length / 2);
    memory.goals.set(goals, index * 2 * memory.maxGoals);
    const costs = memory.costs.subarray(index * memory.cells, index * memory.cells + costCountOf(map));
    if (savedCosts) costs.set(savedCosts);
    else kernels.copyGround(index);
    kernels.beginField(index);

    const work = Math.min((width + 1) * (height + 1), MOST_CORNERS) + (goals.length / 2) * GOAL_WORK;
    const budget = Math.max(LEAST_BUDGET, Math.ceil(work / TICKS_PER_UPDATE));
    return (this.next = { index, revision, goals, costs, budget, ticks: 0 });
  }

  /** The next copy is finished. */
  show(): void {
    [this.shown, this.next] = [this.next, undefined];
    this.memory.shown[this.number] = (this.shown?.index ?? -1) + 1;
  }

  /** Tells the walkers of a field that has goals, but no finished copy, that they are not lost. */
  markPending(): void {
    if (this.next && !this.shown) this.memory.shown[this.number] = PENDING;
  }

  clear(): void {
    this.next = undefined;
    this.show();
  }
}

export function costCountOf({ width, height }: MapShape): number {
  return (width + 2) * (height + 2);
}
