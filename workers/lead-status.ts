// What the lead of a page's world says of itself, in the shared buffer: the page reads it without asking, and can
// do so even when the lead is stuck.
import type { Heap } from '../src/core/memory/heap.ts';
import { leadStatus } from '../src/core/threads/memory.ts';

const PULSE = 0;
const ACTIVITY = 1;

// What the lead is doing. From 0 on, it is the index of a system.
export const BETWEEN_SYSTEMS = -1;
/** Work that may take far longer than a tick, such as `setup`. */
export const LONG_WORK = -2;

export class LeadStatus {
  /** The values of the lead's `stats()`, in the order of its keys. */
  readonly stats: Float64Array;
  private readonly words: Int32Array;

  constructor(heap: Heap) {
    ({ words: this.words, stats: this.stats } = heap.get(leadStatus));
  }

  /** Changes whenever the lead gets any further. */
  get pulse(): number {
    return Atomics.load(this.words, PULSE);
  }

  get activity(): number {
    return Atomics.load(this.words, ACTIVITY);
  }

  enter(activity: number): void {
    this.words[ACTIVITY] = activity;
    this.words[PULSE]++;
  }
}
