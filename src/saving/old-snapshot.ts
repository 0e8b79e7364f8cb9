// What `migrate` reads of the snapshot that has just loaded, including the values that the game no longer has.
import { COLUMN_TYPES, type FieldKind } from '../core/definitions/fields.ts';
import type { Rows } from '../core/entities/handles.ts';
import { describe, ShoalError } from '../core/errors.ts';
import type { FileReader, NumberArray } from '../core/files/file.ts';
import type { KeptRows } from '../core/files/kept-rows.ts';
import type { StoredRecord } from './matcher.ts';
import { textOf, type Kind, type Name, type Renames } from './renames.ts';
import { StoredColumn } from './runs.ts';

/**
 * The data of a snapshot from an earlier version of the game. Each method takes a name as the snapshot has it, or as
 * any later version had it.
 */
export interface OldSnapshot {
  /**
   * The values of a field such as `'Foe.armour'`. A component's are indexed by row. For a resource, it is the field's
   * array, or an array of its one value.
   */
  column(name: string): NumberArray;
  /** The rows that had a component, ascending. */
  rows(component: string): Rows;
  /** Whether the snapshot's version of the game had this component or field. The others throw if it did not. */
  has(name: string): boolean;
}

/** Reads something from the file, once. */
type Source = () => NumberArray;

export class OldSnapshotReader implements OldSnapshot {
  private readonly fields = new Map<string, Source>();
  private readonly components = new Map<string, Source>();
  /** A snapshot does not list the fields of a component that no entity ever had. */
  private readonly unused = new Map<string, Source>();

  /** `file` is a reader of its own, since a reader hands each section out once. */
  constructor(
    private readonly file: FileReader,
    renames: Renames,
    kept: KeptRows,
  ) {
    const entries: { table: Map<string, Source>; names: (Name | null)[]; source: Source }[] = [];
    const enter = (table: Map<string, Source>, kind: Kind, name: Name, source: Source): void =>
      void entries.push({ table, names: renames.history(kind, name), source: once(source) });
    const decode = (section: unknown): Int32Array => new StoredColumn(file, section, 'column', kept).decode();
    const masks = file.list(file.manifest.masks, 'masks').map((section) => once(() => decode(section)));

    [...file.named(file.manifest.components, 'list of components')].forEach(([owner, { fields }], index) => {
      enter(this.components, 'components', [owner], () => rowsWithBit(masks[(index + 1) >> 5](), (index + 1) & 31));
      if (!fields) enter(this.unused, 'components', [owner], () => new Float32Array(kept.rowCount));
      for (const [name, field] of file.named(fields ?? [], `fields of ${owner}`))
        enter(this.fields, 'components', [owner, name], () => this.typed(field, decode(field.column)));
    });
    for (const [owner, { fields, arrays }] of file.named(file.manifest.resources, 'list of resources')) {
      const what = `resource ${owner}`;
      for (const [name, field] of file.named(fields, what))
        enter(this.fields, 'resources', [owner, name], () => this.typed(field, Int32Array.of(field.word as number)));
      for (const [name, { values }] of file.named(arrays, what))
        enter(this.fields, 'resources', [owner, name], () => file.section(values, what).slice());
    }

    // Where a name has been used for two things, it means the earlier.
    for (let step = 0; entries.some(({ names }) => names[step]); step++) {
      for (const { table, names, source } of entries) {
        const name = names[step];
        if (name && !table.has(textOf(name))) table.set(textOf(name), source);
      }
    }
  }

  column(name: string): NumberArray {
    return (this.fieldSource(name) ?? this.refuse('field', name))();
  }

  rows(component: string): Rows {
    return (this.components.get(component) ?? this.refuse('component', component))() as Rows;
  }

  has(name: string): boolean {
    return this.components.has(name) || this.fieldSource(name) !== undefined;
  }

  private fieldSource(name: string): Source | undefined {
    return this.fields.get(name) ?? this.unused.get(String(name).replace(/\.[^.]*$|^[^.]*$/, ''));
  }

  private typed({ kind }: StoredRecord, words: Int32Array): NumberArray {
    if (!Object.hasOwn(COLUMN_TYPES, kind as string)) this.file.damaged('type of a field');
    return new COLUMN_TYPES[kind as FieldKind](words.buffer as ArrayBuffer);
  }

  private refuse(noun: string, name: string): never {
    const detail = `"migrate" asked for the ${noun} ${describe(name)}, which this snapshot lacks.`;
    throw new ShoalError('UNKNOWN_FIELD', `${detail} If only some versions have it, ask old.has first.`);
  }
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

function rowsWithBit(masks: Int32Array, bit: number): Uint32Array {
  return Uint32Array.from(masks.keys()).filter((row) => (masks[row] >>> bit) & 1);
}
