// Writes a row's fields through two views of the whole buffer, so that the code sees one kind of array whatever the
// component. A zero is never written over a zero: the system commits no page for a column that stays at that default.
import type { Heap } from '../memory/heap.ts';
import type { Slot, Table } from './table.ts';

export class ColumnWriter {
  private readonly floats: Float32Array;
  private readonly words: Int32Array;
  /** Every component's fields in one list. Those of slot i run from `firstFields[i]` to `firstFields[i + 1]`. */
  private readonly firstFields: Int32Array;
  /** Where each field's column starts, in words. */
  private readonly starts: Int32Array;
  private readonly isFloat: Uint8Array;
  private readonly defaults: Float64Array;

  constructor(
    private readonly heap: Heap,
    { slots }: Table,
  ) {
    const columns = slots.flatMap((slot) => slot.arrays);
    this.floats = new Float32Array(heap.buffer);
    this.words = new Int32Array(heap.buffer);
    this.firstFields = new Int32Array(slots.length + 1);
    slots.forEach(({ arrays }, i) => (this.firstFields[i + 1] = this.firstFields[i] + arrays.length));
    this.starts = Int32Array.from(columns, (column) => column.byteOffset / 4);
    this.isFloat = Uint8Array.from(columns, (column) => Number(column instanceof Float32Array));
    this.defaults = Float64Array.from(slots.flatMap((slot) => slot.component.list.defaults));
  }

  /** `values` is in field order, with NaN for the fields not given. Those take their defaults, or else are left. */
  write(slot: Slot, row: number, values: readonly number[], withDefaults: boolean): void {
    const { floats, words, starts, isFloat, defaults } = this;
    const first = this.firstFields[slot.index];
    const end = this.firstFields[slot.index + 1];
    for (let field = first; field < end; field++) {
      let value = values[field - first];
      if (value !== value) {
        if (!withDefaults) continue;
        value = defaults[field];
      }
      const at = starts[field] + row;
      if (Object.is(value, 0) && words[at] === 0) continue;
      if (isFloat[field] === 1) floats[at] = value;
      else words[at] = value;
    }
  }

  /** Copies one row's fields to rows [start, end). */
  repeat(slot: Slot, row: number, start: number, end: number): void {
    for (const { byteOffset } of slot.arrays) this.heap.kernels.repeatRow(byteOffset, row, start, end);
  }
}
