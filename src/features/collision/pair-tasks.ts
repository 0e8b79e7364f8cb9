// Lists the searches for pairs that a pass needs, and cuts them into work items of about equal cost.
// Two groups whose layers cannot meet get no task, and neither do two static ones.
import * as format from './kernels/format.ts';
import type { Heap } from '../../core/memory/heap.ts';
import { pairsMemory } from './memory.ts';
import type { Group, SpatialIndex } from './spatial-index.ts';
import { filtersMeet } from './statistics.ts';

const ANY_FILTER = -1;
/** A work item is worth about this many tests of a candidate. */
const ITEM_COST = 8192;
/** What it costs a seeker to start a search, and to look into one run of cells, in such tests. */
const SEARCH_COST = 16;
const RUN_COST = 8;

function canMeet(a: Group, b: Group): boolean {
  return a.members > 0 && b.members > 0 && filtersMeet(a.filter ?? ANY_FILTER, b.filter ?? ANY_FILTER);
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

  /** Searches across groups come first: their items vary the most, and the even ones then level the threads. */
  list(moving: SpatialIndex, statics: SpatialIndex): void {
    this.count = this.items = 0;
    if (moving.count === 0) return;
    for (const group of moving.groups) {
      for (const other of moving.groups) if (other.id > group.id) this.addAcross(group, other);
      if (statics.count > 0) for (const other of statics.groups) this.addAcross(group, other);
    }
    for (const group of moving.groups) {
      if (!canMeet(group, group)) continue;
      const candidatesEach = 8 + (9 * group.crowding) / group.members;
      this.add(group, group, ITEM_COST / candidatesEach, 1);
    }
  }

  private addAcross(a: Group, b: Group): void {
    if (!canMeet(a, b)) return;
    const aSeeks = a.members * this.seekingCost(a, b) <= b.members * this.seekingCost(b, a);
    const seekers = aSeeks ? a : b;
    const targets = aSeeks ? b : a;
    const cost = this.seekingCost(seekers, targets);
    // A few giants are each cut into slices of their targets.
    this.add(seekers, targets, ITEM_COST / cost, seekers.members <= 64 ? Math.ceil(cost / ITEM_COST) : 1);
  }

  /** For one seeker, supposing that the targets fill their cells. */
  private seekingCost(seekers: Group, targets: Group): number {
    if (targets.scale === 0) return SEARCH_COST + targets.members;
    const cellsAcross = seekers.reach / targets.reach + 2;
    const runs = this.dimensions === 3 ? cellsAcross * cellsAcross : cellsAcross;
    return SEARCH_COST + Math.min(runs * (RUN_COST + cellsAcross), targets.members);
  }

  private add(seekers: Group, targets: Group, wantedBatch: number, slices: number): void {
    const batch = Math.min(Math.ceil(wantedBatch), format.MAX_BATCH);
    const at = this.count++ * format.TASK_WORDS;
    this.words[at + format.TASK_FIRST_ITEM] = this.items;
    this.words[at + format.TASK_SEEKERS] = seekers.id;
    this.words[at + format.TASK_TARGETS] = targets.id;
    this.words[at + format.TASK_BATCH] = batch;
    this.words[at + format.TASK_SLICES] = slices;
    this.items += Math.ceil(seekers.members / batch) * slices;
  }
}
