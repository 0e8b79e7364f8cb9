// Queued commands: a stream of float64 numbers for each work item, in pages taken from one pool with an atomic add.
// Every stream starts a page of its own, so how many pages a phase needs never depends on the threads.
import { formatCount, ShoalError } from '../errors.ts';
import { PAGE_LENGTH, PAGE_LINK } from '../kernels/constants.ts';
import type { Heap } from '../memory/heap.ts';
import { commands } from './memory.ts';

export class CommandStream {
  private readonly numbers: Float64Array;
  private readonly pagesTaken: Int32Array;
  private readonly spans: Int32Array;
  /** −1 for a side stream. */
  private item = -1;
  private at = -1;
  private end = 0;

  constructor(
    heap: Heap,
    private readonly maxBytes: number,
  ) {
    ({ numbers: this.numbers, pagesTaken: this.pagesTaken, spans: this.spans } = heap.get(commands));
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

  /** A side stream has no span: it is read at positions that `write` returned. */
  beginSide(): void {
    this.at = -1;
  }

  /** Returns the value's position. */
  write(value: number): number {
    if ((this.at & PAGE_LINK) === PAGE_LINK) this.turnPage();
    this.numbers[this.at] = value;
    return this.at++;
  }

  writeAll(values: readonly number[]): void {
    const { numbers, at } = this;
    if ((at & PAGE_LINK) + values.length > PAGE_LINK) {
      for (let i = 0; i < values.length; i++) this.write(values[i]);
      return;
    }
    for (let i = 0; i < values.length; i++) numbers[at + i] = values[i];
    this.at += values.length;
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
    if ((this.at & PAGE_LINK) === PAGE_LINK) this.at = this.numbers[this.at] | 0;
    return this.numbers[this.at++];
  }

  private turnPage(): void {
    const start = Atomics.add(this.pagesTaken, 0, 1) * PAGE_LENGTH;
    if (start >= this.numbers.length) {
      throw new ShoalError(
        'COMMAND_LIMIT',
        `a system queued more than ${formatCount(this.maxBytes)} bytes of commands in one tick. ` +
          'Raise "maxCommandBytes" in createWorld or play.',
      );
    }
    if (this.at !== -1) this.numbers[this.at] = start;
    else if (this.item !== -1) this.spans[2 * this.item] = start;
    this.at = start;
  }
}
