// Loads snapshots of either kind into a world. A compressed one takes time to expand, so calls can finish out of order.
// The world then ends as if they had run in the order in which they were made.
import { alignedBytes, FileWriter, SNAPSHOT } from '../core/files/file.ts';
import type { LoadOptions } from '../core/files/matching.ts';
import type { Simulation } from '../core/simulation.ts';
import { expandSnapshot, isCompressed } from './compressed.ts';
import { writeData } from './plain-data.ts';
import { loadSnapshot } from './snapshot.ts';

export class Loader {
  /** Counts the loads and the resets that have been asked for. */
  private calls = 0;
  /** The number of the latest call that has replaced the world. */
  private latestDone = 0;

  constructor(private readonly simulation: Simulation) {}

  /** `replace` runs the work that changes the world. */
  load(
    bytes: Uint8Array | ArrayBuffer,
    options: LoadOptions,
    replace = (work: () => void) => work(),
  ): void | Promise<void> {
    const given = alignedBytes('the snapshot', bytes);
    const call = ++this.calls;
    const install = (snapshot: Uint8Array): void => {
      if (call < this.latestDone) return;
      replace(() => loadSnapshot(this.simulation, snapshot, options));
      this.latestDone = call;
    };
    if (!isCompressed(given)) return install(given);
    this.simulation.lifecycle.checkIdle('load');
    return expandSnapshot(given, this.bytesHeld()).then(install);
  }

  /** A reset from outside the world also comes after the loads that are under way. */
  reset(params: unknown): void {
    this.simulation.restarter.reset(params);
    if (!this.simulation.lifecycle.busy) this.latestDone = ++this.calls;
  }

  /** What this world could hold: its buffer, and parameters of twice the size that it has. */
  private bytesHeld(): number {
    const { context, params } = this.simulation;
    const file = new FileWriter();
    try {
      return context.heap.buffer.byteLength + 2 * file.finish(SNAPSHOT, { params: writeData(file, params) }).length;
    } catch {
      return context.heap.buffer.byteLength;
    }
  }
}
