// Puts the visible sprites' records into a frame in drawing order. The loops are in kernels/order.ts.
import { ROW_BITS } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { viewKernels, type ViewKernels } from '../../../generated/view.ts';
import type { PackedFrame } from './frame-buffers.ts';
import { DIGIT_BITS } from './kernels/format.ts';
import { packingMemory } from './memory.ts';
import type { BoundHooks, KeySorter } from './pack-hooks.ts';

/** With fewer keys in a work item, each digit's keys fill less than a few cache lines, and the threads fight over those. */
const KEYS_IN_A_GROUP = 24 << DIGIT_BITS;

export class RecordSorter implements KeySorter {
  passes = 0;
  private pieces = 0;
  private groupSize = 1;
  private isSorted = false;
  private readonly pool: Pool;
  private readonly kernels: ViewKernels;
  private readonly looksChanged: Int32Array;

  constructor(
    { pool, context: { heap } }: Simulation,
    private readonly hooks: readonly BoundHooks[],
  ) {
    this.pool = pool;
    this.kernels = heap.kernelsOf(viewKernels);
    this.looksChanged = heap.get(packingMemory).looksChanged;
  }

  /** Returns whether the frame's looks are those of `previous`, which must have as many records. */
  gather(frame: PackedFrame, pieces: number, records: number, previous: PackedFrame | undefined): boolean {
    this.looksChanged[0] = Number(!previous);
    this.groupSize = Math.ceil(pieces / Math.max(Math.floor(records / KEYS_IN_A_GROUP), 1)) || 1;
    [this.pieces, this.passes, this.isSorted] = [pieces, 0, false];
    for (const [{ presort }, state] of this.hooks) presort?.(state, pieces, this);
    if (!this.isSorted) this.sort();
    this.pool.run(this.kernels.gatherRecords, pieces, this.passes, frame.poses.byteOffset, previous?.poses.byteOffset);
    return this.looksChanged[0] === 0;
  }

  keysDiffer(): boolean {
    return this.kernels.nextVaryingBit(this.pieces, ROW_BITS) >= 0;
  }

  keysChanged(): void {
    this.isSorted = false;
  }

  /** It skips the bits in which all keys agree, so sprites of one layer and `zIndex` take no pass. */
  sort(): void {
    const { kernels, pool, pieces, groupSize } = this;
    const groups = Math.ceil(pieces / groupSize);
    for (let bit = kernels.nextVaryingBit(pieces, ROW_BITS); bit >= 0; this.passes++) {
      pool.run(kernels.countDigits, groups, this.passes, bit, groupSize);
      kernels.placeDigits(groups);
      pool.run(kernels.scatterDigits, groups, this.passes, bit, groupSize);
      bit = kernels.nextVaryingBit(pieces, bit + DIGIT_BITS);
    }
    this.isSorted = true;
  }
}
