// Structural change: spawning, destroying, adding, removing and setting. It happens only on the world's own thread,
// between phases. Nothing here checks its arguments; edits.ts does that first.
import type { ComponentPart } from '../definitions/component.ts';
import { ALIVE, BLOCK_ROWS, ROW_MASK } from '../kernels/constants.ts';
import type { Heap } from '../memory/heap.ts';
import { ColumnWriter } from './column-writer.ts';
import { NO_ENTITY, type Entities, type Entity } from './handles.ts';
import { entities as entityMemory } from './memory.ts';
import { RowAllocator } from './row-allocator.ts';
import type { Slot, Table } from './table.ts';
import { Watchers, type Watcher } from './watchers.ts';

export class Store {
  readonly allocator: RowAllocator;
  /** Under rules 1, a new entity keeps what earlier ones left in its row. */
  readonly clearsLeftovers: boolean;
  private readonly writer: ColumnWriter;
  private readonly watchers: Watchers;
  /** The components written so far by the current call, as a mask. */
  private readonly written: Int32Array;
  private readonly blockStride: number;
  private readonly leftovers: Uint32Array;

  constructor(
    readonly heap: Heap,
    readonly table: Table,
    rules: number,
  ) {
    this.clearsLeftovers = rules > 1;
    this.leftovers = heap.get(entityMemory).leftovers;
    this.allocator = new RowAllocator(heap, table, rules >= 3);
    this.watchers = new Watchers(table);
    this.writer = new ColumnWriter(heap, table);
    this.written = new Int32Array(table.maskWords);
    this.blockStride = table.rowStride / BLOCK_ROWS;
  }

  watch(watcher: Watcher): void {
    this.watchers.add(watcher);
  }

  /** A new entity with these parts. */
  create(parts: readonly ComponentPart[], count: number): Entity {
    const entity = this.takeRow();
    this.add(entity & ROW_MASK, parts, count);
    this.clearLeftovers(entity & ROW_MASK);
    return entity;
  }

  /** A new entity with the components of a mask, whose fields the kernel `finishSpawns` must then write. */
  createUnwritten(mask: Int32Array): Entity {
    const entity = this.takeRow();
    const row = entity & ROW_MASK;
    this.include(row, mask);
    this.watchers.notifySpawned(row);
    return entity;
  }

  private takeRow(): Entity {
    const entity = this.allocator.take();
    const row = entity & ROW_MASK;
    this.table.handles[row] = entity;
    this.table.masks[row] = ALIVE;
    this.table.summaries[(row / BLOCK_ROWS) | 0] |= ALIVE;
    return entity;
  }

  /**
   * Fills `entities` with new copies of a row that is not linked, a column and a run of neighbouring rows at a time.
   */
  createCopies(model: number, entities: Entities): void {
    const { table } = this;
    const slots = table.slots.filter((slot) => table.has(model, slot));
    for (let i = 0; i < entities.length; i++) {
      const entity = this.allocator.take();
      entities[i] = table.handles[entity & ROW_MASK] = entity;
    }
    for (let i = 0; i < entities.length;) {
      const start = entities[i] & ROW_MASK;
      let end = start;
      for (; i < entities.length && (entities[i] & ROW_MASK) === end; i++) end++;
      for (const slot of slots) this.writer.repeat(slot, model, start, end);
      this.repeatMask(model, start, end);
      for (let row = start; row < end; row++) this.clearLeftovers(row);
    }
    for (let i = 0; i < entities.length; i++) this.watchers.notifySpawned(entities[i] & ROW_MASK);
  }

  /** A component's first part writes all of its fields. Further parts for it write only the fields they give. */
  add(row: number, parts: readonly ComponentPart[], count: number): void {
    const { table, written } = this;
    for (let i = 0; i < count; i++) {
      const { component, values } = parts[i];
      const slot = table.slotOf(component);
      this.writer.write(slot, row, values, (written[slot.word] & slot.bit) === 0);
      written[slot.word] |= slot.bit;
      if (component.traits.requires !== undefined) this.addRequired(row, slot);
    }
    this.include(row, written);
    for (let word = 0; word < written.length; word++) {
      this.watchers.notify(row, word, written[word]);
      written[word] = 0;
    }
  }

  private include(row: number, mask: Int32Array): void {
    const { masks, summaries, rowStride } = this.table;
    for (let word = 0; word < mask.length; word++) {
      masks[word * rowStride + row] |= mask[word];
      summaries[word * this.blockStride + ((row / BLOCK_ROWS) | 0)] |= mask[word];
    }
  }

  /** Gives the row a component with its defaults, unless it has it. */
  ensure(row: number, slot: Slot): void {
    if (this.table.has(row, slot)) return;
    this.writer.write(slot, row, slot.component.list.parse(undefined), true);
    this.table.masks[slot.plane + row] |= slot.bit;
    this.table.summaries[slot.word * this.blockStride + ((row / BLOCK_ROWS) | 0)] |= slot.bit;
    this.watchers.notify(row, slot.word, slot.bit);
  }

  /** `values` is in field order, with NaN for the fields to leave. */
  set(row: number, slot: Slot, values: readonly number[]): void {
    this.writer.write(slot, row, values, false);
    this.watchers.notify(row, slot.word, slot.bit, values);
  }

  remove(row: number, slot: Slot): void {
    const before = this.table.masks[slot.plane + row];
    if ((before & slot.bit) === 0) return;
    this.table.masks[slot.plane + row] = before & ~slot.bit;
    this.leftovers[slot.plane + row] |= slot.bit;
    this.watchers.notifyRemoved(row, slot.word, slot.bit);
  }

  destroy(row: number): void {
    const { masks, handles, rowStride } = this.table;
    let watched = 0;
    for (let word = 0, at = row; at < masks.length; word++, at += rowStride) {
      this.leftovers[at] |= masks[at];
      watched |= this.watchers.noteLoss(word, masks[at]);
      masks[at] = 0;
    }
    this.allocator.free(handles[row]);
    handles[row] = NO_ENTITY;
    if (watched) this.watchers.notifyDestroyed(row);
  }

  /** A free row's values are not saved, so no later entity may see them; see history.ts. */
  clearLeftovers(row: number): void {
    if (this.clearsLeftovers) this.heap.kernels.clearLeftovers(row);
  }

  /** After a load, a row may have leftovers of any component that its block has had. */
  assumeLeftovers(): void {
    const { summaries, history, rowStride, rowCount, maskWords } = this.table;
    for (let word = 0; word < maskWords; word++) {
      for (let row = 0, block = word * this.blockStride; row < rowCount; row += BLOCK_ROWS, block++) {
        const at = word * rowStride + row;
        this.leftovers.fill(summaries[block] | history[block], at, at + BLOCK_ROWS);
      }
    }
  }

  /** Empties the table as if it were new. Watchers are not told, so each feature resets its own derived data. */
  reset(): void {
    const { masks, handles, summaries, history, rowStride, rowCount } = this.table;
    for (let plane = 0; plane < masks.length; plane += rowStride) masks.fill(0, plane, plane + rowCount);
    handles.fill(0, 0, rowCount);
    for (let i = 0; i < summaries.length; i++) history[i] |= summaries[i];
    summaries.fill(0);
    this.allocator.reset();
  }

  private repeatMask(model: number, start: number, end: number): void {
    const { masks, summaries, maskWords, rowStride } = this.table;
    for (let word = 0; word < maskWords; word++) {
      const bits = masks[word * rowStride + model];
      masks.fill(bits, word * rowStride + start, word * rowStride + end);
      for (let block = (start / BLOCK_ROWS) | 0; block * BLOCK_ROWS < end; block++) {
        summaries[word * this.blockStride + block] |= bits;
      }
    }
  }

  private addRequired(row: number, slot: Slot): void {
    for (const component of slot.component.traits.requires ?? []) {
      const required = this.table.slotOf(component);
      if ((this.written[required.word] & required.bit) === 0) this.ensure(row, required);
    }
  }
}
