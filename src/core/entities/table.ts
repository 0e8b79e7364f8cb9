// The entity table as any thread sees it: a column for each field, a mask and a handle for each row.
// Bit 0 of a mask means "alive"; component i has bit i + 1. Masks are stored as planes, one for each 32 bits.
import { isComponent, type AnyComponent } from '../definitions/component.ts';
import { COLUMN_TYPES, type Column } from '../definitions/fields.ts';
import { describe, ShoalError } from '../errors.ts';
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import type { ArrayType, Heap } from '../memory/heap.ts';
import type { LayoutPlan } from '../memory/layout.ts';
import { rowIn, type Entities, type Row } from './handles.ts';

/** A component's place in one world. */
export interface Slot {
  readonly component: AnyComponent;
  /** Its position in the game's list of components. */
  readonly index: number;
  /** Which word of a mask has its bit, and where that word's plane starts in `masks`. */
  readonly word: number;
  readonly plane: number;
  readonly bit: number;
  /** Its columns in field order, and by name. */
  readonly arrays: readonly Column[];
  readonly columns: Readonly<Record<string, Column>>;
}

export function maskWordsFor(componentCount: number): number {
  return (componentCount >> 5) + 1;
}

/** Kernels read four blocks' summaries at a time, so planes and columns are padded to that many rows. */
export function paddedRows(capacity: number): number {
  return Math.ceil(capacity / (4 * BLOCK_ROWS)) * 4 * BLOCK_ROWS;
}

function bitOf(index: number): number {
  return 1 << ((index + 1) & 31);
}

export function columnRegion(component: AnyComponent, field: string): string {
  return `columns.${component.name}.${field}`;
}

export class Table {
  readonly masks: Uint32Array;
  /** For each block of rows, at least the OR of their masks. */
  readonly summaries: Uint32Array;
  /** The bits that each summary has lost; see history.ts. */
  readonly history: Uint32Array;
  /** Each row's entity, or 0 if it has none. */
  readonly handles: Entities;
  /** The chunks that the current phase works on. */
  readonly chunks: Int32Array;
  readonly slots: readonly Slot[];
  readonly maskWords: number;
  readonly rowStride: number;
  private readonly slotsById: (Slot | undefined)[] = [];
  private readonly rowsInUse: Int32Array;

  static reserve(plan: LayoutPlan, components: readonly AnyComponent[], capacity: number): void {
    const rows = paddedRows(capacity);
    const maskWords = maskWordsFor(components.length);
    plan.constant('entities.maskWords', maskWords);
    plan.constant('entities.rowStride', rows);
    plan.constant('entities.blockStride', rows / BLOCK_ROWS);
    plan.reserve('entities.rowCount', 4);
    plan.reserve('entities.masks', maskWords * rows * 4);
    plan.reserve('entities.summaries', ((maskWords * rows) / BLOCK_ROWS) * 4);
    plan.reserve('entities.history', ((maskWords * rows) / BLOCK_ROWS) * 4);
    plan.reserve('entities.handles', rows * 4);
    plan.reserve('entities.chunks', Math.ceil(rows / SYSTEM_CHUNK_ROWS) * 4);
    components.forEach((component, index) => {
      if (index < 31) plan.constant(`bits.has.${component.name}`, bitOf(index));
      for (const field of component.list.names) plan.reserve(columnRegion(component, field), rows * 4);
    });
  }

  constructor(
    heap: Heap,
    components: readonly AnyComponent[],
    readonly capacity: number,
  ) {
    this.masks = heap.view(Uint32Array, 'entities.masks');
    this.summaries = heap.view(Uint32Array, 'entities.summaries');
    this.history = heap.view(Uint32Array, 'entities.history');
    this.handles = heap.view(Uint32Array, 'entities.handles') as Entities;
    this.chunks = heap.view(Int32Array, 'entities.chunks');
    this.rowsInUse = heap.view(Int32Array, 'entities.rowCount');
    this.maskWords = maskWordsFor(components.length);
    this.rowStride = paddedRows(capacity);
    this.slots = components.map((component, index) => {
      const { names, kinds } = component.list;
      const arrays = names.map((field, i) => {
        const Type: ArrayType<Column> = COLUMN_TYPES[kinds[i]];
        return new Type(heap.buffer, heap.address(columnRegion(component, field)), capacity);
      });
      const columns = Object.freeze(Object.fromEntries(names.map((field, i) => [field, arrays[i]])));
      const word = (index + 1) >> 5;
      const slot = { component, index, word, plane: word * this.rowStride, bit: bitOf(index), arrays, columns };
      this.slotsById[component.id] = slot;
      return slot;
    });
  }

  /** One past the highest row that has ever had an entity. */
  get rowCount(): number {
    return this.rowsInUse[0];
  }

  set rowCount(count: number) {
    this.rowsInUse[0] = count;
  }

  slotOf(component: AnyComponent): Slot {
    const slot = this.slotsById[component?.id];
    if (slot !== undefined && slot.component === component) return slot;
    if (!isComponent(component)) {
      throw new ShoalError('INVALID_ARGUMENT', `expected a component, but got ${describe(component)}.`);
    }
    throw new ShoalError(
      'NOT_LISTED',
      `this game does not know the component ${component.name}. List it under "components" in defineGame.`,
    );
  }

  /** The bits of some built-in components, which all lie in the first word of a mask. */
  bitsOf(...components: AnyComponent[]): number {
    return components.reduce((bits, component) => bits | this.slotOf(component).bit, 0);
  }

  rowOf(entity: number): Row {
    return rowIn(this.handles, entity);
  }

  has(row: number, slot: Slot): boolean {
    return (this.masks[slot.plane + row] & slot.bit) !== 0;
  }
}
