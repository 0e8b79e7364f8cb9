// Finds the rows that have changed since the last frame. Systems write columns directly, so the only way to know is to
// compare with a copy. Nearly all of a world is at rest, so whole stretches are compared natively first, and skipped.
import type { Slot, Table } from '../../../core/entities/table.ts';
import { BLOCK_ROWS } from '../../../core/kernels/constants.ts';
import { asWords } from '../../wire/catalogue.ts';

const STRETCH_ROWS = 4096;

/** An array, and a copy of it as it was when last compared. */
export class Shadow {
  readonly live: Uint32Array;
  readonly copy: Uint32Array;
  private readonly liveBytes: Buffer;
  private readonly copyBytes: Buffer;

  constructor(array: ArrayBufferView) {
    this.live = asWords(array);
    this.copy = new Uint32Array(this.live.length);
    this.liveBytes = Buffer.from(array.buffer, array.byteOffset, this.live.byteLength);
    this.copyBytes = Buffer.from(this.copy.buffer);
  }

  /** Whether any word from `start` up to `end` differs. */
  differs(start: number, end: number): boolean {
    return this.liveBytes.compare(this.copyBytes, start * 4, end * 4, start * 4, end * 4) !== 0;
  }
}

interface Watch {
  /** None for what every row has. */
  readonly slot: Slot | undefined;
  readonly shadows: readonly Shadow[];
  readonly mark: number;
}

export class ChangeFinder {
  /** By row, the bits of all that has changed. Its user may set more, and must clear them. */
  readonly marks: Uint8Array;
  private readonly watches: Watch[] = [];
  private readonly found: Uint32Array;

  constructor(private readonly table: Table) {
    this.marks = new Uint8Array(table.rowStride);
    this.found = new Uint32Array(table.rowStride);
  }

  watch(slot: Slot | undefined, columns: readonly ArrayBufferView[], mark: number): void {
    this.watches.push({ slot, shadows: columns.map((column) => new Shadow(column)), mark });
  }

  /** Marks what has changed in the first `rowCount` rows. */
  compare(rowCount: number): void {
    for (let start = 0; start < rowCount; start += STRETCH_ROWS) {
      const end = Math.min(start + STRETCH_ROWS, rowCount);
      for (const { slot, shadows, mark } of this.watches) {
        if (slot && !this.isHeld(slot, start, end)) continue;
        for (const shadow of shadows) if (shadow.differs(start, end)) this.catchUp(shadow, start, end, mark);
      }
    }
  }

  /** Marks the rows whose byte is set, and clears those bytes. */
  takeFlags(flags: Uint8Array, rowCount: number, mark: number): void {
    for (const row of this.rowsOf(flags, rowCount)) this.marks[row] |= mark;
    flags.fill(0, 0, rowCount);
  }

  /** The marked rows, ascending, in an array that the next call overwrites. */
  marked(rowCount: number): Uint32Array {
    return this.rowsOf(this.marks, rowCount);
  }

  private rowsOf(bytes: Uint8Array, rowCount: number): Uint32Array {
    const { found } = this;
    const words = asWords(bytes.subarray(0, rowCount));
    let count = 0;
    for (let word = 0; word < words.length; word++) {
      if (words[word] === 0) continue;
      for (let row = word * 4; row < word * 4 + 4; row++) {
        found[count] = row;
        count += Number(bytes[row] !== 0);
      }
    }
    return found.subarray(0, count);
  }

  private isHeld({ plane, bit }: Slot, start: number, end: number): boolean {
    const { summaries } = this.table;
    for (let block = (plane + start) / BLOCK_ROWS; block * BLOCK_ROWS < plane + end; block++) {
      if ((summaries[block] & bit) !== 0) return true;
    }
    return false;
  }

  private catchUp({ live, copy }: Shadow, start: number, end: number, mark: number): void {
    const { marks } = this;
    // With no branch, since which rows have changed cannot be predicted.
    for (let row = start; row < end; row++) marks[row] |= mark & -Number(copy[row] !== live[row]);
    copy.set(live.subarray(start, end), start);
  }
}
