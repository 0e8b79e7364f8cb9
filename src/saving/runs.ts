// A column in a file is a stream of packets, each of which starts with two words. A negative first word means that
// many rows which all hold the second; a positive one means that many rows, whose values follow. Most columns hold one
// value, or are used in few rows, and shrink to next to nothing. With two words the values keep their alignment to
// eight bytes, without which V8 copies shared memory a byte at a time.
import { blockPlane } from '../core/entities/history.ts';
import { entities } from '../core/entities/memory.ts';
import type { Slot } from '../core/entities/table.ts';
import { ALIVE, BLOCK_ROWS } from '../core/kernels/constants.ts';
import type { Heap } from '../core/memory/heap.ts';
import { wordsOf } from '../core/memory/words.ts';
import type { KeptRows } from '../core/files/kept-rows.ts';
import type { FileReader, FileWriter } from '../core/files/file.ts';

/** Stores the kept rows of a column, and returns its section. A column that every row has needs no `slot`. */
export function writeColumn(
  file: FileWriter,
  heap: Heap,
  rows: KeptRows,
  column: ArrayBufferView,
  slot?: Slot,
): number {
  const { found, packed } = heap.get(entities);
  const scratch = new Int32Array(heap.buffer, found.byteOffset);
  const words = rows.pack(wordsOf(column), packed);
  const [plane, bit] = slot && !rows.list ? [blockPlane(slot), slot.bit] : [0, ALIVE];
  const count = heap.kernels.findRuns(words.byteOffset, plane, bit, rows.count, scratch.byteOffset);
  const runs = scratch.slice(0, 2 * count);
  let length = 0;
  for (let i = 0; i < runs.length; i += 2) length += 2 + Math.max(runs[i], 0);

  const writePackets = (out: Int32Array): Int32Array => {
    for (let i = 0, row = 0, at = 0; i < runs.length; i += 2) {
      const run = (out[at++] = runs[i]);
      out[at++] = runs[i + 1];
      if (run > 0) out.set(words.subarray(row, row + run), at);
      at += Math.max(run, 0);
      row += Math.abs(run);
    }
    return out;
  };
  // The next column overwrites `packed`, so that cannot wait until the file is finished.
  if (rows.list) return file.add(writePackets(new Int32Array(length)));
  return file.reserve('Int32Array', length, (out) => writePackets(out as Int32Array));
}

/** A column in a file, whose packets have been checked to cover exactly the kept rows. */
export class StoredColumn {
  private readonly packets: Int32Array;

  constructor(
    file: FileReader,
    section: unknown,
    what: string,
    private readonly rows: KeptRows,
  ) {
    const packets = (this.packets = file.sectionOf(Int32Array, section, what));
    let [row, at] = [0, 0];
    for (; at < packets.length && packets[at] !== 0; at += 2 + Math.max(packets[at], 0)) row += Math.abs(packets[at]);
    if (row !== rows.count || at !== packets.length) file.damaged(what);
  }

  /** The values in a new array, indexed by row. */
  decode(): Int32Array {
    return this.rows.unpack(this.keptValues());
  }

  private keptValues(): Int32Array {
    const values = new Int32Array(this.rows.count);
    this.copyTo(values, (start, end, value) => values.fill(value, start, end));
    return values;
  }

  /** Writes the values into a component's column. The masks and their summaries must be in place already. */
  install({ kernels }: Heap, column: ArrayBufferView, slot: Slot): void {
    const plane = blockPlane(slot);
    const markUsed = (start: number, end: number): void => kernels.markUsed(plane, slot.bit, start, end);
    const fill = (start: number, end: number, value: number): void => {
      if (value !== 0) markUsed(start, end);
      kernels.fillUsed(column.byteOffset, plane, slot.bit, start, end, value);
    };
    const { list, rowCount } = this.rows;
    if (!list) return this.copyTo(wordsOf(column), fill, markUsed);
    fill(0, rowCount, 0);
    const [values, words] = [this.keptValues(), wordsOf(column)];
    for (let i = 0, markedUntil = 0; i < list.length; i++) {
      if (values[i] === 0) continue;
      words[list[i]] = values[i];
      if (list[i] >= markedUntil) markUsed(list[i], (markedUntil = (list[i] | (BLOCK_ROWS - 1)) + 1));
    }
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
