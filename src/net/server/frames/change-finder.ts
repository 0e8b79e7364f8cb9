// Finds the rows that have changed since the last frame. Systems write columns directly, so the only way to know is to
// compare with a copy. Nearly all of a world is at rest, so whole stretches are compared natively first, and skipped.
import type { Slot, Table } from '../../../core/entities/table.ts';
import { BLOCK_ROWS } from '../../../core/kernels/constants.ts';
import { wordsOf } from '../../../core/memory/words.ts';

const STRETCH_ROWS = 4096;

/** An array, and a copy of it as it was when last compared. */
export class Shadow {
  readonly live: Int32Array;
  readonly copy: Int32Array;
  private readonly liveBytes: Buffer;
  private readonly copyBytes: Buffer;

  constructor(array: ArrayBufferView) {
    this.live = wordsOf(array);
    this.copy = new Int32Array(this.live.length);
    this.liveBytes = Buffer.from(array.buffer, array.byteOffset, this.live.byteLength);
    this.copyBytes = Buffer.from(this.copy.buffer);
  }

  /** Whether any word from `start` up to `end` differs. */
  differs(start: number, end: number): boolean {
    return this.liveBytes.compare(this.copyBytes, start * 4, end * 4, start * 4, end * 4) !== 0;
  }

  /** Whether the live words from `start` up to `end` are all the same. */
  isUniform(start: number, end: number): boolean {
    return this.liveBytes.compare(this.liveBytes, start * 4, end * 4 - 4, start * 4 + 4, end * 4) === 0;
  }
}

/** Most columns hold one value for a whole stretch, such as a default. That can be checked without reading the copy. */
class Column extends Shadow {
  /** By stretch, the end up to which the copy holds one value, or 0. */
  private readonly uniformTo: number[] = [];

  /** Marks the rows that differ from the copy, and returns whether there were any. */
  markChanges(start: number, end: number, marks: Uint8Array, mark: number): boolean {
    const { live, copy, uniformTo } = this;
    const stretch = start / STRETCH_ROWS;
    if (
      uniformTo[stretch] === end ? live[start] === copy[start] && this.isUniform(start, end) : !this.differs(start, end)
    ) {
      uniformTo[stretch] ??= this.isUniform(start, end) ? end : 0;
      return false;
    }
    for (let row = start; row < end; row++) {
      if (copy[row] === live[row]) continue;
      copy[row] = live[row];
      marks[row] |= mark;
    }
    uniformTo[stretch] = this.isUniform(start, end) ? end : 0;
    return true;
  }
}

interface Watch {
  /** The component that has these columns, or undefined for columns that every row has. */
  readonly slot: Slot | undefined;
  readonly columns: readonly Column[];
  readonly mark: number;
}

export class ChangeFinder {
  /** By row, the bits of all that has changed. Its user may set more, and must clear them. */
  readonly marks: Uint8Array;
  private readonly watches: Watch[] = [];
  private readonly found: Uint32Array;
  private readonly zeros: Uint8Array;

  constructor(private readonly table: Table) {
    this.marks = new Uint8Array(table.rowStride);
    this.zeros = new Uint8Array(table.rowStride);
    this.found = new Uint32Array(table.rowStride);
  }

  watch(slot: Slot | undefined, columns: readonly ArrayBufferView[], mark: number): void {
    this.watches.push({ slot, columns: columns.map((column) => new Column(column)), mark });
  }

  /** Marks what has changed in the first `rowCount` rows. Returns whether anything has. */
  compare(rowCount: number): boolean {
    let any = false;
    for (let start = 0; start < rowCount; start += STRETCH_ROWS) {
      const end = Math.min(start + STRETCH_ROWS, rowCount);
      for (const { slot, columns, mark } of this.watches) {
        if (slot && !this.isHeld(slot, start, end)) continue;
        for (const column of columns) any = column.markChanges(start, end, this.marks, mark) || any;
      }
    }
    return any;
  }

  /** Marks the rows whose byte is set, and clears those bytes. */
  takeFlags(flags: Uint8Array, rowCount: number, mark: number): void {
    if (Buffer.compare(flags.subarray(0, rowCount), this.zeros.subarray(0, rowCount)) === 0) return;
    for (const row of this.rowsOf(flags, rowCount)) this.marks[row] |= mark;
    flags.fill(0, 0, rowCount);
  }

  /** The marked rows, ascending, in an array that the next call overwrites. */
  marked(rowCount: number): Uint32Array {
    return this.rowsOf(this.marks, rowCount);
  }

  private rowsOf(bytes: Uint8Array, rowCount: number): Uint32Array {
    const { found } = this;
    const words = wordsOf(bytes.subarray(0, rowCount));
    let count = 0;
    for (let word = 0; word < words.length; word++) {
      if (words[word] === 0) continue;
      for (let row = word * 4; row < word * 4 + 4; row++) {
        // It is kept only if the byte is not 0.
        found[count] = row;
        count += (bytes[row] + 255) >> 8;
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
}
