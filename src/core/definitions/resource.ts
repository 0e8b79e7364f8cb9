// A resource is one set of values for the whole world: scalar fields like a component's, and arrays.
import { checkInteger, checkRecord, refuse } from '../checks.ts';
import type { FloatDefault } from '../entities/handles.ts';
import { checkName, FieldList, type Field, type Fields, type ReadonlyColumn, type ValueOf } from './fields.ts';

const ARRAY_TYPES = [
  Float32Array,
  Float64Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Uint8Array,
  Uint16Array,
  Uint32Array,
];
const MAX_ARRAY_LENGTH = 2 ** 28;

export type ArrayConstructor = (typeof ARRAY_TYPES)[number];

/** A resource's field that is a typed array, from `arrayField`. */
export interface ArrayField<Type extends ArrayConstructor = ArrayConstructor> {
  readonly kind: 'array';
  readonly type: Type;
  readonly length: number;
}

export type ResourceFields = Record<string, FloatDefault | Field | ArrayField>;

/** A live view of a resource. */
export type ResourceValues<F> = {
  -readonly [K in keyof F]: F[K] extends ArrayField<infer T> ? T['prototype'] : ValueOf<F[K]>;
};
/** A live view of a resource, which the types keep from being written. */
export type ReadonlyResourceValues<F> = {
  readonly [K in keyof F]: F[K] extends ArrayField<infer T> ? ReadonlyColumn<T['prototype']> : ValueOf<F[K]>;
};

/** One set of values for the whole world. */
export interface Resource<F extends ResourceFields = ResourceFields> {
  readonly kind: 'resource';
  readonly name: string;
  /** The fields as they were declared. */
  readonly fields: F;
  /** @internal The scalar fields. */
  readonly list: FieldList;
  /** @internal */
  readonly arrays: readonly (readonly [name: string, field: ArrayField])[];
}

/** A resource's field that is a typed array of fixed length, all zeros at first: a flow field, a tile map. */
export function arrayField<Type extends ArrayConstructor>(type: Type, length: number): ArrayField<Type> {
  if (!ARRAY_TYPES.includes(type)) refuse('the type of an arrayField', 'a typed array such as Float32Array', type);
  return { kind: 'array', type, length: checkInteger('the length of an arrayField', length, 1, MAX_ARRAY_LENGTH) };
}

export const holdsFloats = (type: ArrayConstructor): boolean => type === Float32Array || type === Float64Array;

function isArrayField(entry: [string, ResourceFields[string]]): entry is [string, ArrayField] {
  return (entry[1] as ArrayField | undefined)?.kind === 'array';
}

/** Declares a resource. Its fields are declared like a component's, or with `arrayField`. */
export function defineResource<F extends ResourceFields>(name: string, fields: F): Resource<F> {
  checkName('a resource', name);
  const entries = Object.entries(checkRecord(`the fields of ${name}`, fields));
  const scalars = Object.fromEntries(entries.filter((entry) => !isArrayField(entry))) as Fields;
  return { kind: 'resource', name, fields, list: new FieldList(name, scalars), arrays: entries.filter(isArrayField) };
}
