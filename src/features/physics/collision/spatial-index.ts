// One index of colliders (kernels/format.ts describes it). Each build uses the plan of the previous build. If the
// result shows that the plan no longer fits, the index makes a new plan and builds again.
import * as format from './kernels/format.ts';
import { SLICES } from '../../../core/kernels/constants.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { collisionKernels, type CollisionKernels } from '../../../generated/collision.ts';
import { FEW_COLLIDERS, SoughtLayers } from './layer-split.ts';
import { collisionMemory, queriesMemory, scatterMemory } from './memory.ts';
import { leftovers, planGroups, tableFor, type PlanHints, type GroupPlan } from './plan.ts';
import { countFilters, layersWithAtLeast, type Records } from './statistics.ts';

/** A group as the latest build left it. */
export interface Group extends GroupPlan {
  /** Its number across all indexes. */
  readonly id: number;
  firstSlot: number;
  members: number;
  /** The OR of its members' filters. */
  anyFilter: number;
  /** The layers that were common in it just after planning. */
  plannedLayers: number;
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
/** A group of several layers is sampled once in this many builds, to see whether one of them has become rare. */
const BUILDS_PER_SAMPLE = 16;
const LAYER_SAMPLES = 1024;
const COMMON_IN_SAMPLE = 12;
/** With fewer colliders than this, a phase ends before another thread could join it. */
export const MIN_FORKED_COLLIDERS = 2048;

const isMiscounted = ({ members, count }: Group): boolean => members > 1.5 * count + 64 || members < count / 4 - 1024;

export class SpatialIndex {
  groups: Group[] = [];
  /** Its records are the `count` slots from `firstSlot` on. */
  firstSlot = 0;
  count = 0;
  /** Set by a feature that searches the index for pairs whatever their layers. It only guides the plan. */
  pairsAllLayers = false;
  readonly sought: SoughtLayers;
  private firstGroup = 0;
  private readonly header: Int32Array;
  private readonly kernels: CollisionKernels;
  private readonly records: Records;
  private readonly firstCell: number;
  private readonly slicesPerItem: number;
  private buildsSincePlan = SOON;

  /** `id` is one of the _INDEX constants. The two parts of the statics share an `id`, but not a `cellRegion`. */
  constructor(
    heap: Heap,
    private readonly pool: Pool,
    readonly id: number,
    cellRegion = id,
  ) {
    const { header, records, depths, cellStride } = heap.get(collisionMemory);
    this.kernels = heap.kernelsOf(collisionKernels);
    this.header = header;
    this.sought = new SoughtLayers(heap.get(queriesMemory).waste, id);
    this.firstCell = cellRegion * cellStride;
    this.slicesPerItem = heap.get(scatterMemory).slicesPerItem;
    this.records = {
      floats: floatsOf(records),
      words: records,
      depths: depths.length > 0 ? depths : undefined,
      start: 0,
      end: 0,
    };
    this.startOver(id * format.GROUPS_PER_INDEX);
  }

  get endSlot(): number {
    return this.firstSlot + this.count;
  }

  get endGroup(): number {
    return this.firstGroup + (this.count > 0 ? this.groups.length : 0);
  }

  /** Empties the index, and keeps its plan. */
  clear(): void {
    this.count = 0;
    this.header[format.HEADER_GROUP_ENDS + this.id] = this.firstGroup;
  }

  /** Empties it and forgets its plan. From now on its groups are numbered from `firstGroup`. */
  startOver(firstGroup: number): void {
    [this.firstGroup, this.groups, this.buildsSincePlan] = [firstGroup, [], SOON];
    this.clear();
  }

  /** A `scatter` for `build`, which takes the colliders in the `chunks` that a filter has just listed. */
  scatterRows(chunks: number, rowCount: number, excludedBits = 0): () => void {
    const items = (chunks * SLICES) / this.slicesPerItem;
    return () => this.pool.run(this.kernels.scatterRows, items, this.id, rowCount, excludedBits);
  }

  /** `scatter` runs the kernel that writes the colliders' records, and may be called more than once. */
  build(firstSlot: number, scatter: () => void): void {
    this.firstSlot = firstSlot;
    if (this.groups.length === 0) this.adopt([leftovers(this.records.depths ? 3 : 2)], 0);
    this.fill(scatter);
    const outgrown = this.groups.at(-1)!.members > MAX_LEFTOVERS;
    if (this.sought.update(this.count) || outgrown || this.hasDrifted())
      this.replan(scatter, outgrown && this.buildsSincePlan < SOON);
    this.buildsSincePlan++;
  }

  private fill(scatter: () => void): void {
    const { kernels, header } = this;
    header[format.HEADER_FILLING] = this.firstGroup;
    header[format.HEADER_FILLING + 1] = header[format.HEADER_GROUP_ENDS + this.id] =
      this.firstGroup + this.groups.length;
    this.pool.inline = this.count < MIN_FORKED_COLLIDERS;
    scatter();
    this.pool.run(kernels.sortBin, kernels.listBins(this.firstSlot));
    this.pool.inline = false;
    kernels.finishIndex();

    this.count = 0;
    for (const group of this.groups) {
      group.firstSlot = this.endSlot;
      this.count += group.members = kernels.groupEnd(group.id) - group.firstSlot;
      group.anyFilter = kernels.groupAnyFilter(group.id);
      group.crowding = kernels.groupCrowding(group.id);
    }
  }

  private hasDrifted(): boolean {
    const samplesLayers = this.buildsSincePlan % BUILDS_PER_SAMPLE === 0;
    for (let i = this.groups.length - 2; i >= 0; i--) {
      const group = this.groups[i];
      if (isMiscounted(group) || group.crowding > CROWDED * group.members + 2 * group.plannedCrowding + 1024)
        return true;
      if (samplesLayers && group.plannedLayers & group.anyFilter & ~this.sampleLayers(group, 1)) return true;
    }
    return false;
  }

  /** The layers that turn up at least `least` times in a sample of a group. */
  private sampleLayers({ firstSlot, members, anyFilter }: Group, least: number): number {
    const layers = anyFilter & 0xffff;
    if (members <= FEW_COLLIDERS || (layers & (layers - 1)) === 0) return layers;
    const records = { ...this.records, start: firstSlot, end: firstSlot + members };
    return layersWithAtLeast(least, countFilters(records, Math.floor(members / LAYER_SAMPLES)));
  }

  private replan(scatter: () => void, growing: boolean): void {
    const slack = growing ? GROWING_SLACK : TIGHT_SLACK;
    const hints: PlanHints = {
      slack,
      attempt: 0,
      narrowing: 1,
      pairsAllLayers: this.pairsAllLayers,
      sought: this.sought.layers,
    };
    for (let last = Infinity; hints.attempt < MAX_ATTEMPTS; hints.attempt++) {
      const records = { ...this.records, start: this.firstSlot, end: this.endSlot };
      this.adopt(planGroups(records, hints), hints.attempt);
      this.fill(scatter);
      // A collider joins the first group that it fits, which need not be the one that counted it.
      if (this.groups.some(isMiscounted)) {
        this.adopt(
          this.groups.map((group) => ({ ...group, count: group.members })),
          hints.attempt,
        );
        this.fill(scatter);
      }
      const pairs = this.groups.reduce((sum, group) => sum + group.crowding, 0) / Math.max(this.count, 1);
      // If the cells are still crowded under a second plan, the colliders really are that dense.
      if (pairs <= 1 || pairs > 0.8 * last) break;
      hints.narrowing *= (4 * pairs) ** (this.records.depths ? 1 / 3 : 1 / 2);
      last = pairs;
    }
    for (const group of this.groups) {
      group.plannedCrowding = group.crowding;
      group.plannedLayers = this.sampleLayers(group, COMMON_IN_SAMPLE);
    }
    this.buildsSincePlan = 0;
  }

  private adopt(plans: GroupPlan[], attempt: number): void {
    let [firstCell, firstBin] = [this.firstCell, 0];
    this.groups = plans.map((plan, i) => {
      const id = this.firstGroup + i;
      const [reachX, reachY, reachZ = reachX] = plan.reach;
      const { cells, rowStep, layerStep } = tableFor(plan, attempt);
      this.kernels.setGroupTest(id, plan.test.care, plan.test.value, reachX, reachY, reachZ);
      this.kernels.setGroupTable(id, firstCell, firstBin, cells, rowStep, layerStep);
      firstCell += cells;
      firstBin += Math.ceil(cells / format.BIN_CELLS);
      return { ...plan, id, firstSlot: 0, members: 0, anyFilter: 0, crowding: 0, plannedCrowding: 0, plannedLayers: 0 };
    });
  }
}
