// What the lead of a page's world says of itself, in the shared buffer: the page reads it without asking, and can
// do so even when the lead is stuck.
import type { Heap } from '../src/core/memory/heap.ts';
import type { LayoutPlan } from '../src/core/memory/layout.ts';

const MAX_STATS = 32;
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

  static reserve(plan: LayoutPlan): void {
    plan.reserve('lead.words', 8);
    plan.reserve('lead.stats', MAX_STATS * 8);
  }

  constructor(heap: Heap) {
    this.words = heap.view(Int32Array, 'lead.words');
    this.stats = heap.view(Float64Array, 'lead.stats');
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
