// The items of one list field of an event log, end to end. Only a type that has such a field has one.
import type { DeclaredList } from '../definitions/fields.ts';
import type { Heap } from '../memory/heap.ts';
import type { LayoutPlan } from '../memory/layout.ts';

const MAX_ITEMS_A_TICK = 2 ** 20;

const limitOf = ({ maxLength }: DeclaredList, maxEvents: number): number =>
  Math.min(maxLength * maxEvents, MAX_ITEMS_A_TICK);

export class ItemLog {
  /** The most items of one tick. As with events, there is room for as many again. */
  readonly limit: number;
  readonly items: Uint32Array;
  /** Where each event's items start, and then where the next one's will. */
  readonly starts: Int32Array;

  static reserve(plan: LayoutPlan, region: string, list: DeclaredList): void {
    const { maxEvents } = plan.sizing;
    plan.reserve(`${region}.items`, 2 * limitOf(list, maxEvents) * 4);
    plan.reserve(`${region}.starts`, (2 * maxEvents + 1) * 4);
  }

  constructor(
    heap: Heap,
    region: string,
    readonly list: DeclaredList,
    maxEvents: number,
  ) {
    this.limit = limitOf(list, maxEvents);
    this.items = heap.view(Uint32Array, `${region}.items`);
    this.starts = heap.view(Int32Array, `${region}.starts`);
  }

  /** The items of the events from `start` up to `end`. */
  between(start: number, end: number): Uint32Array {
    return this.items.subarray(this.starts[start], this.starts[end]);
  }

  write(event: number, values: ArrayLike<number>, from: number, count: number): void {
    const start = this.starts[event];
    for (let i = 0; i < count; i++) this.items[start + i] = values[from + i];
    this.starts[event + 1] = start + count;
  }

  /** A copy, as a game is given it. */
  read(event: number): Uint32Array | Float32Array | string {
    const items = this.between(event, event + 1);
    if (this.list.kind === 'text') return String.fromCharCode(...items);
    return this.list.kind === 'numbers' ? new Float32Array(items.slice().buffer) : items.slice();
  }

  /** How many of `length` events must go, for the items of the rest to be within the limit. */
  excess(length: number): number {
    let count = 0;
    while (this.starts[length] - this.starts[count] > this.limit) count++;
    return count;
  }

  drop(count: number, length: number): void {
    const { starts } = this;
    const dropped = starts[count];
    this.items.copyWithin(0, dropped, starts[length]);
    for (let i = count; i <= length; i++) starts[i - count] = starts[i] - dropped;
  }
}
