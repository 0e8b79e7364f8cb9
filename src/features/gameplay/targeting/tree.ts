// A bounding volume hierarchy of the colliders that any `Target` looks for, as the latest collision pass saw them.
// Collision's own grid answers "what touches this?"; a tree crosses the empty ground between two armies at no cost.
//
// The colliders are sorted by layer and along a Hilbert curve, and each sixteen in a row make a leaf. Sorting is the costly
// part, so a collider keeps its place while it stays near where its leaf was, and a tick only measures the nodes again.
// New colliders, and those that have strayed, are sorted into extra leaves, until there are enough for a full sort.
import type { Views } from '../../../core/memory/regions.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Simulation } from '../../../core/simulation.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { targetingKernels, type TargetingKernels } from '../../../generated/targeting.ts';
import { RECORD_WORDS, RECORD_X, RECORD_Y } from '../../physics/collision/kernels/format.ts';
import { collisionMemory } from '../../physics/collision/memory.ts';
import {
  CURVE_BITS,
  ITEM_COLLIDERS,
  LANES,
  LEVEL_STARTS,
  ROOT_LEVEL,
  SORTED_PLACES,
  STRAYS,
} from './kernels/format.ts';
import { STRAY_SHARE, targetsMemory } from './memory.ts';

/** The curve is laid over a sample of the colliders, less this share at each end, so that no outlier can stretch it. */
const OUTLIERS = 1 / 64;
const SAMPLES = 256;

const itemsFor = (colliders: number): number => Math.ceil(colliders / ITEM_COLLIDERS);

export class TargetTree {
  private readonly memory: Views<typeof targetsMemory>;
  private readonly kernels: TargetingKernels;
  private readonly records: Float32Array;
  private readonly pool: Pool;

  constructor({ context: { heap }, pool }: Simulation) {
    this.memory = heap.get(targetsMemory);
    this.kernels = heap.kernelsOf(targetingKernels);
    this.records = floatsOf(heap.get(collisionMemory).records);
    this.pool = pool;
  }

  /**
   * From the first `slotCount` slots of collision's indexes. Returns how many leaves the tree has. It is good until other
   * scratch memory is used.
   */
  build(slotCount: number): number {
    const { header, slots, placeOfRow } = this.memory;
    let strays = this.keepPlaces(slotCount);
    const kept = header[SORTED_PLACES];
    const isFullSort = strays > kept * STRAY_SHARE || slotCount < kept / 2;
    if (isFullSort) {
      header[SORTED_PLACES] = 0;
      strays = this.keepPlaces(slotCount);
      placeOfRow.fill(-1);
    }
    const places = strays > 0 ? this.sort(strays, header[SORTED_PLACES]) : header[SORTED_PLACES];
    if (places === 0) slots.fill(-1, 0, LANES);
    const leaves = places / LANES || 1;
    this.fillNodes(leaves, isFullSort);
    if (isFullSort) header[SORTED_PLACES] = places;
    return leaves;
  }

  /** Returns how many strays there are. */
  private keepPlaces(slotCount: number): number {
    const { header, slots } = this.memory;
    slots.fill(-1, 0, header[SORTED_PLACES]);
    header[STRAYS] = 0;
    this.pool.run(this.kernels.keepPlaces, itemsFor(slotCount), slotCount);
    return header[STRAYS];
  }

  /** Returns the place after the last. */
  private sort(strays: number, firstPlace: number): number {
    const [left, right] = this.extentOf(strays, RECORD_X);
    const [top, bottom] = this.extentOf(strays, RECORD_Y);
    const side = Math.max(right - left, bottom - top);
    // The grid is twice as wide as the sample, which lies in its middle.
    this.memory.curve.set([left - side / 2, top - side / 2, 2 ** CURVE_BITS / (2 * side)]);
    this.pool.run(this.kernels.writeKeys, itemsFor(strays), strays);
    return this.kernels.sortStrays(strays, firstPlace);
  }

  private extentOf(strays: number, axis: number): [low: number, high: number] {
    const sample = new Float32Array(Math.min(strays, SAMPLES));
    for (let i = 0; i < sample.length; i++) {
      sample[i] = this.records[this.memory.strays[Math.floor((i * strays) / sample.length)] * RECORD_WORDS + axis];
    }
    const outliers = Math.floor(sample.sort().length * OUTLIERS);
    return [sample[outliers], sample[sample.length - 1 - outliers]];
  }

  private fillNodes(leaves: number, isFullSort: boolean): void {
    const { header } = this.memory;
    header[LEVEL_STARTS + 1] = leaves;
    this.pool.run(this.kernels.fillLeaves, itemsFor(leaves * LANES), leaves, Number(isFullSort));
    let level = 1;
    for (let nodes = Math.ceil(leaves / LANES); nodes > 1; nodes = Math.ceil(nodes / LANES)) {
      header[LEVEL_STARTS + level + 1] = header[LEVEL_STARTS + level] + nodes;
      this.kernels.fillLevel(++level, nodes);
    }
    header[ROOT_LEVEL] = level;
  }
}
