// Writes a row's fields through two views of the whole buffer, so that the code sees one kind of array whatever the
// component. A zero is never written over a zero: the system commits no page for a column that stays at that default.
import type { Heap } from '../memory/heap.ts';
import type { Views } from '../memory/regions.ts';
import { floatsOf } from '../memory/words.ts';
import { catalog } from './memory.ts';
import type { Slot, Table } from './table.ts';

export class ColumnWriter {
  private readonly floats: Float32Array;
  private readonly words: Int32Array;
  private readonly catalog: Views<typeof catalog>;

  constructor(
    private readonly heap: Heap,
    { slots }: Table,
  ) {
    this.floats = new Float32Array(heap.buffer);
    this.words = new Int32Array(heap.buffer);
    const { firstFields, columns, isFloat, defaults } = (this.catalog = heap.get(catalog));
    for (const { index, arrays, component } of slots) {
      firstFields[index + 1] = firstFields[index] + arrays.length;
      arrays.forEach((array, i) => {
        const field = firstFields[index] + i;
        columns[field] = array.byteOffset;
        isFloat[field] = Number(array instanceof Float32Array);
        (isFloat[field] ? floatsOf(defaults) : defaults)[field] = component.list.defaults[i];
      });
    }
  }

  /** `values` is in field order, with NaN for the fields not given. Those take their defaults, or else are left. */
  write(slot: Slot, row: number, values: readonly number[], withDefaults: boolean): void {
    const { floats, words } = this;
    const { firstFields, columns, isFloat, defaults } = this.catalog;
    const first = firstFields[slot.index];
    const end = firstFields[slot.index + 1];
    for (let field = first; field < end; field++) {
      const value = values[field - first];
      const at = (columns[field] >>> 2) + row;
      if (value !== value) {
        if (withDefaults && words[at] !== defaults[field]) words[at] = defaults[field];
      } else if (!Object.is(value, 0) || words[at] !== 0) {
        if (isFloat[field] === 1) floats[at] = value;
        else words[at] = value;
      }
    }
  }

  /** Copies one row's fields to rows [start, end). */
  repeat(slot: Slot, row: number, start: number, end: number): void {
    for (const { byteOffset } of slot.arrays) this.heap.kernels.repeatRow(byteOffset, row, start, end);
  }
}
