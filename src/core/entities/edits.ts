// The operations that change entities, with all that follows from them. The World and queued commands both end here,
// once their arguments have been checked.
import type { ComponentPart } from '../definitions/component.ts';
import type { Blueprint } from '../../features/hierarchy/prefab.ts';
import type { Entities, Entity } from './handles.ts';
import type { Store } from './store.ts';
import type { Slot } from './table.ts';
import { formatCount, ShoalError } from '../errors.ts';
import type { Links } from '../../features/hierarchy/links.ts';
import { ROW_MASK } from '../kernels/constants.ts';
import { Transform } from '../../features/movement/components.ts';
import type { Movement } from '../../features/movement/movement.ts';

export class Edits {
  private readonly transform: Slot;
  private readonly masks: Uint32Array;
  private readonly linkBits: number;

  constructor(
    private readonly store: Store,
    private readonly movement: Movement,
    readonly links: Links,
  ) {
    this.transform = store.table.slotOf(Transform);
    this.masks = store.table.masks;
    this.linkBits = links.tree.linkBits;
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

  spawnMany(parts: readonly ComponentPart[], entities: Entities): void {
    if (entities.length === 0) return;
    entities[0] = this.spawn(parts, parts.length);
    this.store.createCopies(entities[0] & ROW_MASK, entities.subarray(1) as Entities);
    if (this.movement.hasPaths) for (const entity of entities) this.movement.forgetPath(entity & ROW_MASK);
  }

  /** Applies a blueprint to `row`, or to a new entity if that is −1. `parent` is the row that `childOf` named, or −1. */
  build(blueprint: Blueprint, row: number, parent: number): Entity {
    this.links.checkBlueprint(blueprint, row, parent);
    const root = row < 0 ? this.store.create() & ROW_MASK : row;
    this.add(root, blueprint.parts, blueprint.parts.length);
    this.links.build(blueprint, root, parent);
    if (row >= 0 && parent >= 0) this.movement.markJump(row);
    return this.store.table.handles[root];
  }

  add(row: number, parts: readonly ComponentPart[], count: number): void {
    if (this.isLinked(row)) this.links.checkAdd(row, parts, count);
    this.store.add(row, parts, count);
    if (!this.movement.hasPaths) return;
    for (let i = 0; i < count; i++) if (parts[i].component === Transform) this.movement.forgetPath(row);
  }

  remove(row: number, slot: Slot): void {
    if (this.isLinked(row)) this.links.remove(row, slot);
    else this.store.remove(row, slot);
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
    if (this.isLinked(row)) this.links.tree.destroy(row);
    else this.store.destroy(row);
  }

  private isLinked(row: number): boolean {
    return (this.masks[row] & this.linkBits) !== 0;
  }
}

/** The first three fields of `Transform` are its position. */
function givesPosition(values: readonly number[]): boolean {
  return !Number.isNaN(values[0]) || !Number.isNaN(values[1]) || !Number.isNaN(values[2]);
}
