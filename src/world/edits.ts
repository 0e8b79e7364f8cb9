// The operations that change entities, with all that follows from them. The World and queued commands both end here,
// once their arguments have been checked.
import type { ComponentPart } from '../definitions/component.ts';
import type { Entity } from '../entities/handles.ts';
import type { Store } from '../entities/store.ts';
import type { Slot } from '../entities/table.ts';
import { formatCount, ShoalError } from '../errors.ts';
import { ROW_MASK } from '../kernels/assembly/constants.ts';
import { Transform } from '../space/components.ts';
import type { Movement } from '../space/movement.ts';

export class Edits {
  private readonly transform: Slot;

  constructor(
    private readonly store: Store,
    private readonly movement: Movement,
  ) {
    this.transform = store.table.slotOf(Transform);
  }

  hasRoomFor(count: number): boolean {
    return this.store.allocator.available >= count;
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
    const entity = this.store.create();
    this.add(entity & ROW_MASK, parts, count);
    return entity;
  }

  add(row: number, parts: readonly ComponentPart[], count: number): void {
    this.store.add(row, parts, count);
    if (!this.movement.hasPaths) return;
    for (let i = 0; i < count; i++) if (parts[i].component === Transform) this.movement.forgetPath(row);
  }

  remove(row: number, slot: Slot): void {
    this.store.remove(row, slot);
  }

  /** `values` is in field order, with NaN for the fields to leave. */
  set(row: number, slot: Slot, values: readonly number[]): void {
    this.store.set(row, slot, values);
    if (slot === this.transform && this.movement.hasPaths && givesPosition(values)) this.movement.forgetPath(row);
  }

  teleport(row: number, values: readonly number[]): void {
    this.set(row, this.transform, values);
    this.movement.markJump(row);
  }

  destroy(row: number): void {
    this.store.destroy(row);
  }
}

/** The first three fields of `Transform` are its position. */
function givesPosition(values: readonly number[]): boolean {
  return !Number.isNaN(values[0]) || !Number.isNaN(values[1]) || !Number.isNaN(values[2]);
}
