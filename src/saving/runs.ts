// A column in a file is a stream of packets, each of which starts with two words. A negative first word means that
// many rows which all hold the second; a positive one means that many rows, whose values follow. Most columns hold one
// value, or are used in few rows, and shrink to next to nothing. With two words the values keep their alignment to
// eight bytes, without which V8 copies shared memory a byte at a time.
import { blockPlane } from '../core/entities/history.ts';
import { entities } from '../core/entities/memory.ts';
import type { Slot, Table } from '../core/entities/table.ts';
import { ALIVE } from '../core/kernels/constants.ts';
import type { Heap } from '../core/memory/heap.ts';
import { wordsOf } from '../core/memory/words.ts';
import type { FileReader, FileWriter } from '../core/files/file.ts';

/** Stores the rows in use of a component's column, or with no slot of one that every row has. Returns its section. */
export function writeColumn(file: FileWriter, heap: Heap, table: Table, column: ArrayBufferView, slot?: Slot): number {
  const scratch = new Int32Array(heap.buffer, heap.get(entities).found.byteOffset);
  const [plane, bit] = slot ? [blockPlane(slot), slot.bit] : [0, ALIVE];
  const count = heap.kernels.findRuns(column.byteOffset, plane, bit, table.rowCount, scratch.byteOffset);
  const runs = scratch.slice(0, 2 * count);
  let length = 0;
  for (let i = 0; i < runs.length; i += 2) length += 2 + Math.max(runs[i], 0);

  return file.reserve('Int32Array', length, (out) => {
    const words = wordsOf(column);
    for (let i = 0, row = 0, at = 0; i < runs.length; i += 2) {
      const rows = (out[at++] = runs[i]);
      out[at++] = runs[i + 1];
      if (rows > 0) out.set(words.subarray(row, row + rows), at);
      at += Math.max(rows, 0);
      row += Math.abs(rows);
    }
  });
}

/** A column in a file, whose packets have been checked to cover exactly `rowCount` rows. */
export class StoredColumn {
  private readonly packets: Int32Array;

  constructor(
    file: FileReader,
    section: unknown,
    what: string,
    private readonly rowCount: number,
  ) {
    const packets = (this.packets = file.sectionOf(Int32Array, section, what));
    let [row, at] = [0, 0];
    for (; at < packets.length && packets[at] !== 0; at += 2 + Math.max(packets[at], 0)) row += Math.abs(packets[at]);
    if (row !== rowCount || at !== packets.length) file.damaged(what);
  }

  /** Into an array outside the world, to be checked. */
  decode(out: Int32Array = new Int32Array(this.rowCount)): Int32Array {
    this.copyTo(out, (start, end, value) => out.fill(value, start, end));
    return out;
  }

  /** Into a component's column, once the summaries say where its members are. */
  install({ kernels }: Heap, column: ArrayBufferView, slot: Slot): void {
    const plane = blockPlane(slot);
    const markUsed = (start: number, end: number): void => kernels.markUsed(plane, slot.bit, start, end);
    const fill = (start: number, end: number, value: number): void => {
      if (value !== 0) markUsed(start, end);
      kernels.fillUsed(column.byteOffset, plane, slot.bit, start, end, value);
    };
    this.copyTo(wordsOf(column), fill, markUsed);
  }

  private copyTo(
    out: Int32Array,
    fill: (start: number, end: number, value: number) => void,
    copied?: (start: number, end: number) => void,
  ): void {
    const { packets } = this;
    for (let at = 0, row = 0; at < packets.length;) {
      const rows = packets[at++];
      const repeated = packets[at++];
      if (rows < 0) {
        fill(row, row - rows, repeated);
      } else {
        out.set(packets.subarray(at, at + rows), row);
        copied?.(row, row + rows);
      }
      at += Math.max(rows, 0);
      row += Math.abs(rows);
    }
  }
}
