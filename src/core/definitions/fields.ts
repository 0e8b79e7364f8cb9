// The fields of components, resources and events. Each is four bytes: a float32, unless it is declared as an entity,
// a bit set or an integer.
import { isFloat32, isRecord } from '../checks.ts';
import type { Entities, Entity, FloatDefault } from '../entities/handles.ts';
import { describe, ShoalError } from '../errors.ts';

export type FieldKind = 'float' | 'entity' | 'bits' | 'int';
export type ListKind = 'entities' | 'numbers' | 'text';

/** A field that is not a plain float32, from `entityField`, `bitsField` or `intField`. */
export interface Field<Kind extends FieldKind = FieldKind> {
  readonly kind: Kind;
  readonly initial: number;
  /** @internal A built-in field's own limits. */
  readonly rule?: FieldRule;
}

/** An integer field of a built-in component that can also be given by name. It reads back as a number. */
export interface NamedField<Name extends string> extends Field<'int'> {
  /** The number that a name stands for. */
  readonly numberOf: (name: Name) => number;
}

/** An event's field of varying length, from `entityListField`, `numberListField` or `textField`. */
export interface ListField<Kind extends ListKind = ListKind> {
  readonly kind: Kind;
  readonly maxLength: number;
}

export interface DeclaredList extends ListField {
  /** Its place among the fields. */
  readonly field: number;
}

export type ColumnKind = FieldKind | ListKind;

export interface FieldRule {
  expected: string;
  accepts(value: number): boolean;
}

/** Field names with their declarations. A number declares a float32 with that default. */
export type Fields = Record<string, FloatDefault | Field>;
/** The same for an event, which may also have lists and texts. */
export type EventFields = Record<string, FloatDefault | Field | ListField>;
export type NoFields = Record<never, never>;

export type ValueOf<F> =
  F extends Field<'entity'>
    ? Entity
    : F extends ListField<'entities'>
      ? Entities
      : F extends ListField<'text'>
        ? string
        : F extends ListField<'numbers'>
          ? Float32Array
          : number;
/** A value for each field. */
export type Values<F> = { -readonly [K in keyof F]: ValueOf<F[K]> };
/** Values for some fields. An integer field also takes a boolean, as 0 or 1. */
export type SomeValues<F> = { readonly [K in keyof F]?: ValueOf<F[K]> | OtherFormOf<F[K]> };
type OtherFormOf<F> =
  F extends NamedField<infer Name>
    ? Name
    : F extends Field<'int'>
      ? boolean
      : F extends ListField<'entities'>
        ? ArrayLike<Entity>
        : F extends ListField<'numbers'>
          ? ArrayLike<number>
          : never;

type ColumnOf<F> =
  F extends Field<'entity'>
    ? Entities
    : F extends Field<'bits'>
      ? Uint32Array
      : F extends Field<'int'>
        ? Int32Array
        : F extends ListField
          ? readonly ValueOf<F>[]
          : Float32Array;
export type ReadonlyColumn<A> = Readonly<Omit<A, 'set' | 'fill' | 'sort' | 'reverse' | 'copyWithin'>>;
/** A typed array for each field. */
export type Columns<F> = { readonly [K in keyof F]: ColumnOf<F[K]> };
/** The same arrays, which the types keep from being written. */
export type ReadonlyColumns<F> = { readonly [K in keyof F]: ReadonlyColumn<ColumnOf<F[K]>> };
export type Column = Float32Array | Uint32Array | Int32Array;

export const COLUMN_TYPES = {
  float: Float32Array,
  entity: Uint32Array,
  bits: Uint32Array,
  int: Int32Array,
  // The column of a list holds its length.
  entities: Int32Array,
  numbers: Int32Array,
  text: Int32Array,
};

const KIND_RULES: Record<FieldKind, FieldRule> = {
  float: { expected: 'a finite float32 number', accepts: isFloat32 },
  entity: { expected: 'an entity or NO_ENTITY', accepts: (value) => value >>> 0 === value },
  bits: { expected: 'a set of 32 bits', accepts: (value) => value >>> 0 === value || (value | 0) === value },
  int: { expected: 'a 32-bit integer', accepts: (value) => (value | 0) === value },
};

/** A field that holds an entity. Its default is `NO_ENTITY`. */
export function entityField(): Field<'entity'> {
  return { kind: 'entity', initial: 0 };
}

/** A field that holds 32 bits, unsigned. */
export function bitsField(initial = 0): Field<'bits'> {
  return { kind: 'bits', initial };
}

/** A field that holds a signed 32-bit integer, exactly. A float32 counts exactly only to 16,777,216. */
export function intField(initial = 0): Field<'int'> {
  return { kind: 'int', initial };
}

export function floatField(initial: number, rule: FieldRule): Field<'float'> {
  return { kind: 'float', initial, rule };
}

export const NOT_NEGATIVE: FieldRule = { expected: '0 or more', accepts: (value) => value >= 0 };

export function between(min: number, max: number): FieldRule {
  return { expected: `from ${min} to ${max}`, accepts: (value) => value >= min && value <= max };
}

export function flagField(initial = false): Field<'int'> {
  return { kind: 'int', initial: Number(initial), rule: between(0, 1) };
}

/** A field that holds the index of one of these names. The first is its default. */
export function choiceField<const Name extends string>(names: readonly Name[]): NamedField<Name> {
  const rule = { ...between(0, names.length - 1), expected: `one of "${names.join('", "')}"` };
  return { kind: 'int', initial: 0, rule, numberOf: (name) => names.indexOf(name) };
}

export function checkName(what: string, name: unknown): string {
  if (typeof name === 'string' && name !== '') return name;
  throw new ShoalError('INVALID_DEFINITION', `${what} needs a name, but was given ${describe(name)}.`);
}

/** The checked fields of one definition, in order. */
export class FieldList {
  readonly names: string[] = [];
  readonly kinds: ColumnKind[] = [];
  /** Only an event can have any; see list-fields.ts. */
  readonly lists: DeclaredList[] = [];
  readonly defaults: number[] = [];
  /** The indexes of the fields that hold entities. */
  readonly entityFields: number[] = [];
  /** NaN for each field. No field can hold NaN, so it stands for "not given". */
  private readonly blank: number[] = [];
  private readonly rules: (FieldRule | undefined)[] = [];
  private readonly namers: (NamedField<string>['numberOf'] | undefined)[] = [];

  constructor(
    readonly owner: string,
    fields: Fields,
  ) {
    if (!isRecord(fields)) {
      throw new ShoalError('INVALID_DEFINITION', `the fields of ${owner} must be an object, not ${describe(fields)}.`);
    }
    for (const [name, declared] of Object.entries(fields)) {
      const field: Field = typeof declared === 'number' ? { kind: 'float', initial: declared } : declared;
      if (!Object.hasOwn(KIND_RULES, field?.kind)) {
        const note = Object.hasOwn(COLUMN_TYPES, field?.kind) ? ' Only an event can have a list or a text.' : '';
        throw new ShoalError(
          'INVALID_DEFINITION',
          `${owner}.${name} is ${describe(declared)}. Use a number, entityField(), bitsField(n) or intField(n).${note}`,
        );
      }
      const index = this.names.push(name) - 1;
      this.kinds.push(field.kind);
      if (field.kind === 'entity') this.entityFields.push(index);
      this.rules.push(field.rule);
      this.namers.push((field as NamedField<string>).numberOf);
      this.blank.push(NaN);
      this.defaults.push(this.check(index, field.initial));
    }
  }

  indexOf(name: string): number {
    // Lists are short, so a scan is faster than a Map.
    for (let index = 0; index < this.names.length; index++) if (this.names[index] === name) return index;
    const known = this.names.length > 0 ? `Its fields are: ${this.names.join(', ')}.` : 'It has no fields.';
    throw new ShoalError('UNKNOWN_FIELD', `${this.owner} has no field ${describe(name)}. ${known}`);
  }

  /** Returns the value as a number, or throws if the field cannot hold it. */
  check(index: number, given: unknown): number {
    let value = typeof given === 'string' ? this.namers[index]?.(given) : given;
    const kind = this.kinds[index] as FieldKind;
    if (kind === 'int' && typeof value === 'boolean') value = Number(value);
    const fits = kind === 'float' ? isFloat32(value) : typeof value === 'number' && KIND_RULES[kind].accepts(value);
    const rule = this.rules[index];
    if (fits && (rule === undefined || rule.accepts(value as number))) return value as number;
    const expected = (fits && rule ? rule : KIND_RULES[kind]).expected;
    const field = `${this.owner}.${this.names[index]}`;
    throw new ShoalError('INVALID_VALUE', `${field} must be ${expected}, but is ${describe(given)}.`);
  }

  /** Checks some values and lists them in field order, with NaN for those not given. */
  parse(given: object | undefined): number[] {
    if (given === undefined) return this.blank;
    if (typeof given !== 'object' || given === null) {
      throw new ShoalError('INVALID_VALUE', `${this.owner} takes an object of field values, not ${describe(given)}.`);
    }
    const values = this.blank.slice();
    for (const name in given) {
      const index = this.indexOf(name);
      const value = (given as Record<string, unknown>)[name];
      if (value !== undefined) values[index] = this.check(index, value);
    }
    return values;
  }

  /** Names and kinds as text, to tell whether two threads mean the same definition. */
  signature(): string {
    return this.names.map((name, i) => `${name}:${this.kinds[i]}=${this.defaults[i]}`).join(',');
  }
}
