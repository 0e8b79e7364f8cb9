// The operations that change entities, with all that follows from them. The World and queued commands both end here,
// once their arguments have been checked.
import type { ComponentPart } from '../definitions/component.ts';
import { formatCount, ShoalError } from '../errors.ts';
import { ROW_MASK } from '../kernels/constants.ts';
import type { Views } from '../memory/regions.ts';
import type { Entities, Entity } from './handles.ts';
import { rowMarks } from './memory.ts';
import type { Store } from './store.ts';
import type { Slot } from './table.ts';

/** A feature's rules for structural changes to some rows. A `before` hook throws to refuse the change. */
export interface EditHooks {
  /** The hooks are called for rows with any of these bits of the first mask word. */
  readonly rowBits: number;
  beforeAdd(row: number, parts: readonly ComponentPart[], count: number): void;
  beforeRemove(row: number, slot: Slot): void;
  afterRemove(row: number, slot: Slot): void;
  beforeDestroy(row: number): void;
}

export class Edits {
  /** Called when the world is full but for rows that are held back, in case those can be released early. */
  readonly onFull: (() => void)[] = [];
  private readonly hooks: EditHooks[] = [];
  private hookedBits = 0;
  private readonly masks: Uint32Array;
  private readonly marks: Views<typeof rowMarks>;

  constructor(private readonly store: Store) {
    this.masks = store.table.masks;
    this.marks = store.heap.get(rowMarks);
  }

  addHooks(hooks: EditHooks): void {
    this.hooks.push(hooks);
    this.hookedBits |= hooks.rowBits;
  }

  hasRoomFor(count: number): boolean {
    const { allocator } = this.store;
    if (allocator.available < count && allocator.available + allocator.heldCount >= count) {
      for (const release of this.onFull) release();
    }
    return allocator.available >= count;
  }

  requireRoomFor(count: number): void {
    if (this.hasRoomFor(count)) return;
    const { live, heldCount } = this.store.allocator;
    const [last, capacity, held] = [live + count, this.store.table.capacity, heldCount].map(formatCount);
    const less = heldCount > 0 ? `, less ${held} freed rows that are held back until the next tick` : '';
    throw new ShoalError(
      'CAPACITY',
      `cannot spawn entity ${last}; this world holds ${capacity}${less}. Raise "capacity" in createWorld or play.`,
    );
  }

  spawn(parts: readonly ComponentPart[], count: number): Entity {
    return this.store.create(parts, count);
  }

  spawnMany(parts: readonly ComponentPart[], entities: Entities): void {
    if (entities.length === 0) return;
    entities[0] = this.spawn(parts, parts.length);
    this.store.createCopies(entities[0] & ROW_MASK, entities.subarray(1) as Entities);
  }

  add(row: number, parts: readonly ComponentPart[], count: number): void {
    if (this.masks[row] & this.hookedBits) for (const hooks of this.hooksOf(row)) hooks.beforeAdd(row, parts, count);
    this.store.add(row, parts, count);
  }

  remove(row: number, slot: Slot): void {
    if (this.masks[row] & this.hookedBits) this.removeWithHooks(row, slot);
    else this.store.remove(row, slot);
  }

  private removeWithHooks(row: number, slot: Slot): void {
    if (!this.store.table.has(row, slot)) return;
    const all = this.hooksOf(row);
    for (const hooks of all) hooks.beforeRemove(row, slot);
    this.store.remove(row, slot);
    for (const hooks of all) hooks.afterRemove(row, slot);
  }

  /** `values` is in field order, with NaN for the fields to leave. */
  set(row: number, slot: Slot, values: readonly number[]): void {
    this.store.set(row, slot, values);
  }

  /** Does nothing to a row that has no entity, as when its parent went just before. */
  destroy(row: number): void {
    if (this.masks[row] === 0) return;
    if (this.masks[row] & this.hookedBits) for (const hooks of this.hooksOf(row)) hooks.beforeDestroy(row);
    this.store.destroy(row);
  }

  /**
   * Destroys the rows that the last phase's kernels gave to `markRow`. That is in row order, so that the result does not
   * depend on the threads. A row stays if `spares` returns true for it.
   */
  destroyMarked(spares?: (row: number) => boolean): void {
    const { any, bits } = this.marks;
    if (any[0] === 0) return;
    any[0] = 0;
    for (let word = 0, end = Math.ceil(this.store.table.rowCount / 32); word < end; word++) {
      for (; bits[word] !== 0; bits[word] &= bits[word] - 1) {
        const row = 32 * word + 31 - Math.clz32(bits[word] & -bits[word]);
        if (!spares?.(row)) this.destroy(row);
      }
    }
  }

  private hooksOf(row: number): readonly EditHooks[] {
    const mask = this.masks[row];
    return this.hooks.length === 1 ? this.hooks : this.hooks.filter(({ rowBits }) => mask & rowBits);
  }
}
