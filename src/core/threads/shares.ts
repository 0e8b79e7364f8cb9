// How a phase's work items are dealt out. Each thread has a share of consecutive items, with its counters on a cache
// line of their own, and takes from the others' once its own is gone. So a thread works on the same rows tick after
// tick and finds them in its own cache, while one that is slow or parked holds up only the item that it has claimed.
//
// An owner works from one end of its share and others from the other. Neighbours face each other, so that what one
// takes from the next adjoins its own.
import type { Heap } from '../memory/heap.ts';
import { LINE_BYTES, pool } from './memory.ts';

/** Subtracting 1 from this claims an item, if it was above 0. The other words are read only with a claim in hand. */
const LEFT = 0;
const FIRST = 1;
const LAST = 2;
const TAKEN_BY_OWNER = 3;
const TAKEN_BY_OTHERS = 4;
const LINE_WORDS = LINE_BYTES / 4;

export const NO_ITEM = -1;

export class Shares {
  readonly count: number;
  private readonly words: Int32Array;

  constructor(heap: Heap) {
    this.words = heap.get(pool).shares;
    this.count = this.words.length / LINE_WORDS;
  }

  deal(items: number): void {
    const { words, count } = this;
    for (let share = 0, first = 0; share < count; share++) {
      const at = share * LINE_WORDS;
      const end = Math.ceil((items * (share + 1)) / count);
      words[at + FIRST] = first;
      words[at + LAST] = end - 1;
      words[at + TAKEN_BY_OWNER] = words[at + TAKEN_BY_OTHERS] = 0;
      Atomics.store(words, at + LEFT, end - first);
      first = end;
    }
  }

  /** Claims an item of a share, or returns NO_ITEM. */
  claim(share: number, isOwner: boolean): number {
    const { words } = this;
    const at = share * LINE_WORDS;
    if (Atomics.load(words, at + LEFT) <= 0 || Atomics.sub(words, at + LEFT, 1) <= 0) return NO_ITEM;
    const taken = isOwner ? words[at + TAKEN_BY_OWNER]++ : Atomics.add(words, at + TAKEN_BY_OTHERS, 1);
    return isOwner === (share % 2 === 0) ? words[at + FIRST] + taken : words[at + LAST] - taken;
  }

  /** Takes back whatever has not been claimed. */
  withdraw(): void {
    for (let share = 0; share < this.count; share++) Atomics.store(this.words, share * LINE_WORDS + LEFT, 0);
  }
}
