// The operations that change entities, with all that follows from them. The World and queued commands both end here,
// once their arguments have been checked.
import type { ComponentPart } from '../definitions/component.ts';
import { formatCount, ShoalError } from '../errors.ts';
import { ROW_MASK } from '../kernels/constants.ts';
import type { Entities, Entity } from './handles.ts';
import type { Store } from './store.ts';
import type { Slot } from './table.ts';

/** A feature that has rules for some rows, and so takes their structural changes in hand. */
export interface Keeper {
  /** It keeps the rows with any of these bits of the first mask word. */
  readonly rowBits: number;
  /** Throws to refuse. */
  checkAdd(row: number, parts: readonly ComponentPart[], count: number): void;
  remove(row: number, slot: Slot): void;
  destroy(row: number): void;
}

export class Edits {
  /** Asked when the world is full but for freed rows that wait, in case they can be released early. */
  reclaimRows = (): void => {};
  private keeper: Keeper | undefined;
  private keptBits = 0;
  private readonly masks: Uint32Array;

  constructor(private readonly store: Store) {
    this.masks = store.table.masks;
  }

  entrust(keeper: Keeper): void {
    this.keeper = keeper;
    this.keptBits = keeper.rowBits;
  }

  hasRoomFor(count: number): boolean {
    const { allocator } = this.store;
    if (allocator.available < count && allocator.available + allocator.waitingLength >= count) this.reclaimRows();
    return allocator.available >= count;
  }

  requireRoomFor(count: number): void {
    if (this.hasRoomFor(count)) return;
    const { live, waitingLength } = this.store.allocator;
    const [last, capacity, waiting] = [live + count, this.store.table.capacity, waitingLength].map(formatCount);
    const held = waitingLength > 0 ? `, less ${waiting} freed rows that wait for the next collision pass` : '';
    throw new ShoalError(
      'CAPACITY',
      `cannot spawn entity ${last}; this world holds ${capacity}${held}. Raise "capacity" in createWorld or play.`,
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
    this.keeperOf(row)?.checkAdd(row, parts, count);
    this.store.add(row, parts, count);
  }

  remove(row: number, slot: Slot): void {
    (this.keeperOf(row) ?? this.store).remove(row, slot);
  }

  /** `values` is in field order, with NaN for the fields to leave. */
  set(row: number, slot: Slot, values: readonly number[]): void {
    this.store.set(row, slot, values);
  }

  /** Does nothing to a row that has no entity, as when its parent went just before. */
  destroy(row: number): void {
    if (this.masks[row] !== 0) (this.keeperOf(row) ?? this.store).destroy(row);
  }

  private keeperOf(row: number): Keeper | undefined {
    return (this.masks[row] & this.keptBits) === 0 ? undefined : this.keeper;
  }
}
