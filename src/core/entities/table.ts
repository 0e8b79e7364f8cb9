// The entity table as any thread sees it: a column for each field, a mask and a handle for each row.
// Bit 0 of a mask means "alive"; component i has bit i + 1. Masks are stored as planes, one for each 32 bits.
import { isComponent, missingPlugin, type AnyComponent } from '../definitions/component.ts';
import { COLUMN_TYPES, type Column } from '../definitions/fields.ts';
import { describe, ShoalError } from '../errors.ts';
import { BLOCK_ROWS } from '../kernels/constants.ts';
import type { Heap } from '../memory/heap.ts';
import type { LayoutPlan } from '../memory/layout.ts';
import type { ArrayType } from '../memory/regions.ts';
import { rowIn, type Entities, type Row } from './handles.ts';
import { entities } from './memory.ts';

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
  /** Features' own checks of a part's values, for rules that depend on the game. A check throws to refuse them. */
  readonly valueChecks: ((values: readonly number[]) => void)[];
}

export function maskWordsFor(componentCount: number): number {
  return (componentCount >> 5) + 1;
}

/** Kernels read four blocks' summaries at a time, so planes and columns are padded to that many rows. */
export function paddedRows(capacity: number): number {
  return Math.ceil(capacity / (4 * BLOCK_ROWS)) * 4 * BLOCK_ROWS;
}

function wordOf(index: number): number {
  return (index + 1) >> 5;
}

function bitOf(index: number): number {
  return 1 << ((index + 1) & 31);
}

const columnRegion = (component: number, field: number): string => `columns.${component}.${field}`;

export class Table {
  // memory.ts says what these hold.
  readonly masks: Uint32Array;
  readonly summaries: Uint32Array;
  readonly history: Uint32Array;
  readonly handles: Entities;
  readonly chunks: Int32Array;
  readonly slots: readonly Slot[];
  readonly maskWords: number;
  readonly rowStride: number;
  private readonly slotsById: (Slot | undefined)[] = [];
  private readonly rowsInUse: Int32Array;

  /** Names the `seenByKernels` as generated/layout declares them. */
  static reserve(plan: LayoutPlan, seenByKernels: readonly AnyComponent[]): void {
    const planeBytes = plan.sizing.rows * 4;
    plan.sizing.components.forEach((component, index) => {
      const { name, list } = component;
      const offsets = list.names.map((_, field) => plan.reserve(columnRegion(index, field), planeBytes));
      if (!seenByKernels.includes(component)) return;
      list.names.forEach((field, i) => plan.name(`${name}.${field}`, offsets[i]));
      plan.name(`has.${name}`, bitOf(index));
      plan.name(`masksOf.${name}`, plan.offsetOf('entities.masks') + wordOf(index) * planeBytes);
    });
  }

  constructor(
    heap: Heap,
    components: readonly AnyComponent[],
    readonly capacity: number,
  ) {
    const memory = heap.get(entities);
    ({ masks: this.masks, summaries: this.summaries, history: this.history, chunks: this.chunks } = memory);
    ({ maskWords: this.maskWords, rowStride: this.rowStride, rowCount: this.rowsInUse } = memory);
    this.handles = memory.handles as Entities;
    this.slots = components.map((component, index) => {
      const { names, kinds } = component.list;
      const arrays = kinds.map((kind, i) => {
        const Type: ArrayType<Column> = COLUMN_TYPES[kind];
        return new Type(heap.buffer, heap.address(columnRegion(index, i)), capacity);
      });
      const columns = Object.freeze(Object.fromEntries(names.map((field, i) => [field, arrays[i]])));
      const word = wordOf(index);
      const [plane, bit] = [word * this.rowStride, bitOf(index)];
      const slot = { component, index, word, plane, bit, arrays, columns, valueChecks: [] };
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
    if (component.traits.slotIn) return component.traits.slotIn(this) as Slot;
    if (component.traits.plugin) throw missingPlugin(component);
    throw new ShoalError(
      'NOT_LISTED',
      `this game does not know the component ${component.name}. List it under "components" in defineGame.`,
    );
  }

  /** The bits of some of the default plugins' components, which all lie in the first word of a mask. */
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
