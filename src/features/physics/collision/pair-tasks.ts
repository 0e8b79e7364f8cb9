// Lists the searches for pairs that a pass needs, and cuts them into work items of about equal cost.
// Two groups whose layers cannot meet get no task, and neither do two static ones.
import * as format from './kernels/format.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import { pairsMemory } from './memory.ts';
import type { Group, SpatialIndex } from './spatial-index.ts';
import type { StaticIndex } from './static-index.ts';
import { filtersMeet } from './statistics.ts';

/** A work item is worth about this many tests of a candidate. */
const ITEM_COST = 8192;
/** What it costs a seeker to start a search, and to look into one run of cells, in such tests. */
const SEARCH_COST = 16;
const RUN_COST = 8;

function canMeet(a: Group, b: Group): boolean {
  return filtersMeet(a.anyFilter, b.anyFilter);
}

export class PairTasks {
  count = 0;
  items = 0;
  private readonly words: Int32Array;

  constructor(
    heap: Heap,
    private readonly dimensions: number,
  ) {
    this.words = heap.get(pairsMemory).tasks;
  }

  /** Searches across groups come first: their items vary the most, and the uniform items after them balance the threads. */
  list(moving: SpatialIndex, statics: StaticIndex): void {
    this.count = this.items = 0;
    if (moving.count === 0) return;
    for (const group of moving.groups) {
      for (const other of moving.groups) if (other.id > group.id && canMeet(group, other)) this.addAcross(group, other);
      for (const other of statics.groups) if (canMeet(group, other)) this.addAcross(group, other);
    }
    for (const group of moving.groups) {
      if (!canMeet(group, group)) continue;
      const candidatesEach = 8 + (9 * group.crowding) / group.members;
      this.add(group, group, ITEM_COST / candidatesEach, 1);
    }
  }

  /** Lists a search across each two groups for which `meet` is true, whatever their layers, and none within a group. */
  listAcross(groups: readonly Group[], meet: (a: Group, b: Group) => boolean): void {
    this.count = this.items = 0;
    for (const a of groups) for (const b of groups) if (a.id < b.id && meet(a, b)) this.addAcross(a, b);
  }

  private addAcross(a: Group, b: Group): void {
    const aSeeks = a.members * this.seekingCost(a, b) <= b.members * this.seekingCost(b, a);
    const seekers = aSeeks ? a : b;
    const targets = aSeeks ? b : a;
    const cost = this.seekingCost(seekers, targets);
    // Where a few large colliders each meet many targets, the targets are sliced into several work items.
    this.add(seekers, targets, ITEM_COST / cost, seekers.members <= 64 ? Math.ceil(cost / ITEM_COST) : 1);
  }

  /** The cost for one seeker, if the targets fill their cells. */
  private seekingCost(seekers: Group, targets: Group): number {
    if (targets.reach[0] === Infinity) return SEARCH_COST + targets.members;
    let cost = RUN_COST + seekers.reach[0] / targets.reach[0] + 2;
    for (let axis = 1; axis < this.dimensions; axis++) cost *= seekers.reach[axis] / targets.reach[axis] + 2;
    return SEARCH_COST + Math.min(cost, targets.members);
  }

  private add(seekers: Group, targets: Group, wantedBatch: number, slices: number): void {
    const batch = Math.min(Math.ceil(wantedBatch), format.MAX_BATCH);
    this.words.set([this.items, seekers.id, targets.id, batch, slices], this.count++ * format.TASK_WORDS);
    this.items += Math.ceil(seekers.members / batch) * slices;
  }
}
