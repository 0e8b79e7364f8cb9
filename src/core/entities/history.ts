// A row keeps its values when it loses a component or dies, and a system can still read them through a contact or a
// lookup. So these leftovers are saved, and cleared by a reset. The table's history says which blocks may hold any.
// Nothing refers to a free row, so its leftovers are not saved. They are cleared when the row gets its next entity.
import { BLOCK_ROWS } from '../kernels/constants.ts';
import type { Heap } from '../memory/heap.ts';
import type { Slot, Table } from './table.ts';

/** Where a component's word starts in `summaries` and in `history`. */
export function blockPlane(slot: Slot): number {
  return slot.plane / BLOCK_ROWS;
}

/** The components that any row has ever had. */
export function usedSlots({ slots, summaries, history, maskWords, rowStride }: Table): Slot[] {
  const blocks = rowStride / BLOCK_ROWS;
  const used = new Int32Array(maskWords);
  for (let word = 0; word < maskWords; word++) {
    for (let i = word * blocks; i < (word + 1) * blocks; i++) used[word] |= summaries[i] | history[i];
  }
  return slots.filter(({ word, bit }) => used[word] & bit);
}

/** Makes an empty table's columns those of a new one. */
export function clearColumns({ kernels }: Heap, table: Table): void {
  for (const slot of usedSlots(table)) {
    for (const { byteOffset } of slot.arrays)
      kernels.fillUsed(byteOffset, blockPlane(slot), slot.bit, 0, table.rowStride, 0);
  }
  table.history.fill(0);
}
