// Variable output from a phase: a stream of float64 numbers for each work item, in pages taken from one pool with an
// atomic add. Every stream starts a page of its own, so how many pages a phase needs never depends on the threads.
import type { Heap } from './heap.ts';
import type { LayoutPlan } from './layout.ts';

const PAGE_LENGTH = 512;
/** The last number of a page is where the stream goes on. */
const LINK = PAGE_LENGTH - 1;

export class Arena {
  private readonly numbers: Float64Array;
  private readonly pagesTaken: Int32Array;
  /** For each work item, where its stream starts and ends. */
  private readonly spans: Int32Array;
  private item = 0;
  private at = -1;
  private end = 0;

  static reserve(plan: LayoutPlan, name: string, bytes: number, maxItems: number): void {
    plan.reserve(`${name}.numbers`, (Math.ceil(bytes / 8 / LINK) + maxItems) * PAGE_LENGTH * 8);
    plan.reserve(`${name}.pagesTaken`, 4);
    plan.reserve(`${name}.spans`, maxItems * 8);
  }

  constructor(
    heap: Heap,
    name: string,
    private readonly onFull: () => never,
  ) {
    this.numbers = heap.view(Float64Array, `${name}.numbers`);
    this.pagesTaken = heap.view(Int32Array, `${name}.pagesTaken`);
    this.spans = heap.view(Int32Array, `${name}.spans`);
  }

  get isEmpty(): boolean {
    return this.pagesTaken[0] === 0;
  }

  /** How many numbers the pages hold in all. */
  get capacity(): number {
    return this.numbers.length;
  }

  /** Frees every page. The lead calls it before a phase. */
  clear(): void {
    this.pagesTaken[0] = 0;
  }

  beginWriting(item: number): void {
    this.item = item;
    this.at = this.spans[2 * item] = -1;
  }

  write(value: number): void {
    if ((this.at & LINK) === LINK) this.turnPage();
    this.numbers[this.at++] = value;
  }

  endWriting(): void {
    this.spans[2 * this.item + 1] = this.at;
  }

  beginReading(item: number): void {
    this.at = this.spans[2 * item];
    this.end = this.spans[2 * item + 1];
  }

  get hasMore(): boolean {
    return this.at !== this.end;
  }

  read(): number {
    if ((this.at & LINK) === LINK) this.at = this.numbers[this.at] | 0;
    return this.numbers[this.at++];
  }

  private turnPage(): void {
    const start = Atomics.add(this.pagesTaken, 0, 1) * PAGE_LENGTH;
    if (start >= this.numbers.length) this.onFull();
    if (this.at === -1) this.spans[2 * this.item] = start;
    else this.numbers[this.at] = start;
    this.at = start;
  }
}
