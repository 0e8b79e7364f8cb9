// One index of colliders (kernels/format.ts describes it). It is built anew each time under the plan
// that served last time. If the result shows that the plan no longer fits, it makes another and builds again.
import * as format from './kernels/format.ts';
import type { Heap } from '../../core/memory/heap.ts';
import { floatsOf } from '../../core/memory/words.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { collisionKernels, type CollisionKernels } from '../../generated/collision.ts';
import { collisionMemory, pagesMemory } from './memory.ts';
import { LEFTOVERS, planGroups, type Advice, type GroupPlan } from './plan.ts';
import type { Records } from './statistics.ts';

/** A group as the latest build left it. */
export interface Group extends GroupPlan {
  /** Its number across all indexes. */
  readonly id: number;
  members: number;
  /** Pairs of members that share a cell, now and just after planning. */
  crowding: number;
  plannedCrowding: number;
}

/** This many colliders can be tested against each other, and against everything else, without a grid. */
const MAX_LEFTOVERS = 32;
/** A group is crowded when a member has more than this many pairs in its own cell. */
const CROWDED = 4;
const MAX_ATTEMPTS = 4;
/** Colliders that outgrow a plan within this many builds are growing, and the next plan leaves them more room. */
const SOON = 60;
const TIGHT_SLACK = 1.01;
const GROWING_SLACK = 1.5;
/** Below this many colliders, a phase is over before another thread could join it. */
export const MIN_FORKED_COLLIDERS = 2048;

export class SpatialIndex {
  groups: Group[] = [];
  count = 0;
  private readonly header: Int32Array;
  private readonly words: Int32Array;
  private readonly floats: Float32Array;
  private readonly records: Records;
  private readonly kernels: CollisionKernels;
  private buildsSincePlan = SOON;

  constructor(
    private readonly heap: Heap,
    private readonly pool: Pool,
    readonly id: number,
    is3d: boolean,
  ) {
    const { header, groups, records, depths, slotStride } = heap.get(collisionMemory);
    this.kernels = heap.kernelsOf(collisionKernels);
    [this.header, this.words, this.floats] = [header, groups, floatsOf(groups)];
    const start = id * slotStride;
    this.records = {
      floats: floatsOf(records),
      words: records,
      depths: is3d ? depths : undefined,
      start,
      end: start,
    };
    this.adopt([LEFTOVERS]);
    this.clear();
  }

  /** Empties the index, and keeps its plan. */
  clear(): void {
    this.count = this.header[format.HEADER_GROUP_COUNTS + this.id] = 0;
  }

  /** `scatter` runs the kernel that writes the colliders' records, and may be called more than once. */
  build(scatter: () => void): void {
    this.fill(scatter);
    const outgrown = this.groups.at(-1)!.members > MAX_LEFTOVERS;
    if (outgrown || this.hasDrifted()) this.replan(scatter, outgrown && this.buildsSincePlan < SOON);
    this.buildsSincePlan++;
  }

  private fill(scatter: () => void): void {
    const { kernels } = this;
    this.header[format.HEADER_GROUP_COUNTS + this.id] = this.groups.length;
    this.pool.inline = this.count < MIN_FORKED_COLLIDERS;
    scatter();
    this.pool.run(kernels.sortBin, kernels.listBins(this.id));
    this.pool.inline = false;
    kernels.finishIndex(this.id);

    this.count = 0;
    for (const group of this.groups) {
      const at = group.id * format.GROUP_WORDS;
      this.count += group.members = this.words[at + format.GROUP_END] - this.words[at + format.GROUP_START];
      group.crowding = this.floats[at + format.GROUP_CROWDING];
    }
  }

  private hasDrifted(): boolean {
    for (let i = this.groups.length - 2; i >= 0; i--) {
      const { members, count, crowding, plannedCrowding } = this.groups[i];
      if (members > 1.5 * count + 64 || members < count / 4 - 1024) return true;
      if (crowding > CROWDED * members + 2 * plannedCrowding + 1024) return true;
    }
    return false;
  }

  private replan(scatter: () => void, growing: boolean): void {
    const advice: Advice = { slack: growing ? GROWING_SLACK : TIGHT_SLACK, attempt: 0, narrowing: 1 };
    for (let last = Infinity; advice.attempt < MAX_ATTEMPTS; advice.attempt++) {
      this.records.end = this.records.start + this.count;
      this.adopt(planGroups(this.records, advice));
      this.fill(scatter);
      const pairs = this.groups.reduce((sum, group) => sum + group.crowding, 0) / Math.max(this.count, 1);
      // A crowd that a second plan does not thin out is a real one.
      if (pairs <= 1 || pairs > 0.8 * last) break;
      advice.narrowing *= (4 * pairs) ** (this.records.depths ? 1 / 3 : 1 / 2);
      last = pairs;
    }
    for (const group of this.groups) group.plannedCrowding = group.crowding;
    this.buildsSincePlan = 0;
  }

  private adopt(plans: GroupPlan[]): void {
    const { words, floats } = this;
    let firstCell = this.id * this.heap.get(pagesMemory).binStride * format.BIN_CELLS;
    this.groups = plans.map((plan, i) => {
      const id = this.id * format.MAX_GROUPS + i;
      const at = id * format.GROUP_WORDS;
      words[at + format.GROUP_FILTER] = plan.filter ?? 0;
      words[at + format.GROUP_CARE] = plan.filter === undefined ? 0 : -1;
      floats[at + format.GROUP_REACH] = plan.reach;
      floats[at + format.GROUP_SCALE] = plan.scale;
      words[at + format.GROUP_ROW_STEP] = plan.rowStep;
      words[at + format.GROUP_LAYER_STEP] = plan.layerStep;
      words[at + format.GROUP_CELL_MASK] = plan.cells - 1;
      words[at + format.GROUP_FIRST_CELL] = firstCell;
      firstCell += Math.max(plan.cells, format.BIN_CELLS);
      return { ...plan, id, members: 0, crowding: 0, plannedCrowding: 0 };
    });
  }
}
