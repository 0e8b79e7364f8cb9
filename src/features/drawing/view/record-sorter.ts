// Puts the visible sprites' records into a frame in drawing order. The loops are in kernels/order.ts.
import { ROW_BITS } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { viewKernels, type ViewKernels } from '../../../generated/view.ts';
import type { PackedFrame } from './frame-buffers.ts';
import { DIGIT_BITS } from './kernels/format.ts';
import { packingMemory } from './memory.ts';
import type { BoundHooks } from './pack-hooks.ts';

export class RecordSorter {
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
  gather(frame: PackedFrame, pieces: number, previous: PackedFrame | undefined): boolean {
    this.looksChanged[0] = Number(!previous);
    let passes = 0;
    for (const [{ presort }, state] of this.hooks) {
      passes = presort?.(state, pieces, () => this.sort(pieces, 0)) ?? passes;
    }
    passes = this.sort(pieces, passes);
    this.pool.run(this.kernels.gatherRecords, pieces, passes, frame.poses.byteOffset, previous?.poses.byteOffset);
    return this.looksChanged[0] === 0;
  }

  /** Returns the number of radix passes so far. It takes none if all sprites have one layer and `zIndex`. */
  private sort(pieces: number, passes: number): number {
    const { kernels, pool } = this;
    for (let bit = kernels.nextVaryingBit(pieces, ROW_BITS); bit >= 0; passes++) {
      pool.run(kernels.countDigits, pieces, passes, bit);
      kernels.placeDigits(pieces);
      pool.run(kernels.scatterDigits, pieces, passes, bit);
      bit = kernels.nextVaryingBit(pieces, bit + DIGIT_BITS);
    }
    return passes;
  }
}
