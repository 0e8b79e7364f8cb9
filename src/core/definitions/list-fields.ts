// An event's fields may also be lists: of entities, of numbers, or of a text's UTF-16 units. Among an event's `values`
// such a field holds its length, and the items of all its lists follow the last field. So an event is still one array
// of numbers. Every item is an unsigned 32-bit word, so a number is there as the bits of its float32.
import { checkInteger, isFloat32 } from '../checks.ts';
import { describe, formatCount, ShoalError } from '../errors.ts';
import { FieldList, type EventFields, type Fields, type ListField, type ListKind } from './fields.ts';

const MAX_LIST_LENGTH = 2 ** 16;
const MAX_TEXT_LENGTH = 4096;

/** For errors: what declares each kind of list, and what such a field takes. */
const KINDS: Record<ListKind, { declaration: string; expected: string }> = {
  entities: { declaration: 'entityListField', expected: 'an array of entities' },
  numbers: { declaration: 'numberListField', expected: 'an array of numbers' },
  text: { declaration: 'textField', expected: 'a string' },
};

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** An event's field that holds up to `maxLength` entities, at most 65,536. It is empty by default. */
export function entityListField(maxLength = 10_000): ListField<'entities'> {
  return {
    kind: 'entities',
    maxLength: checkInteger('the length of an entityListField', maxLength, 1, MAX_LIST_LENGTH),
  };
}

/** An event's field that holds up to `maxLength` float32 numbers, at most 65,536. It is empty by default. */
export function numberListField(maxLength = 10_000): ListField<'numbers'> {
  return { kind: 'numbers', maxLength: checkInteger('the length of a numberListField', maxLength, 1, MAX_LIST_LENGTH) };
}

/** An event's field that holds a string whose `length` is up to `maxLength`, at most 4,096. It is `''` by default. */
export function textField(maxLength = 256): ListField<'text'> {
  return { kind: 'text', maxLength: checkInteger('the length of a textField', maxLength, 1, MAX_TEXT_LENGTH) };
}

export function isListKind(kind: unknown): kind is ListKind {
  return Object.hasOwn(KINDS, kind as string);
}

const isListField = (declared: unknown): declared is ListField => isListKind((declared as ListField)?.kind);

/** The fields of an event that has lists. */
class FieldsWithLists extends FieldList {
  constructor(owner: string, fields: EventFields) {
    const entries = Object.entries(fields);
    const scalars = entries.map(([name, declared]) => [name, isListField(declared) ? 0 : declared]);
    super(owner, Object.fromEntries(scalars) as Fields);
    entries.forEach(([, declared], field) => {
      if (!isListField(declared)) return;
      this.kinds[field] = declared.kind;
      this.lists.push({ ...declared, field });
    });
  }

  override check(index: number, given: unknown): number {
    return isListKind(this.kinds[index]) ? this.lengthOf(index, given) : super.check(index, given);
  }

  override parse(given: Record<string, unknown> | undefined): number[] {
    const values = super.parse(given).slice();
    for (const { field, kind } of this.lists) {
      const list = given?.[this.names[field]] as string;
      values[field] ||= 0;
      for (let i = 0; i < values[field]; i++)
        values.push(kind === 'text' ? list.charCodeAt(i) : this.wordOf(field, i, list[i]));
    }
    return values;
  }

  override signature(): string {
    return `${super.signature()}; up to ${this.lists.map(({ maxLength }) => maxLength)}`;
  }

  private lengthOf(field: number, given: unknown): number {
    const { kind, maxLength } = this.lists.find((list) => list.field === field)!;
    const isList = Array.isArray(given) || (ArrayBuffer.isView(given) && 'length' in given);
    if (kind === 'text' ? typeof given !== 'string' : !isList)
      this.refuse(field, `must be ${KINDS[kind].expected}, but is ${describe(given)}.`);
    const { length } = given as string;
    if (length <= maxLength) return length;
    const advice = `Shorten it, or give its ${KINDS[kind].declaration} a greater length.`;
    this.refuse(field, `has a length of ${formatCount(length)}, and may have ${formatCount(maxLength)}. ${advice}`);
  }

  private wordOf(field: number, at: number, item: unknown): number {
    if (this.kinds[field] === 'entities') {
      if (typeof item === 'number' && item >>> 0 === item) return item;
      this.refuse(field, `must hold entities, but has ${describe(item)} at ${at}.`);
    }
    if (!isFloat32(item)) this.refuse(field, `must hold finite float32 numbers, but has ${describe(item)} at ${at}.`);
    float[0] = item;
    return floatBits[0];
  }

  private refuse(field: number, detail: string): never {
    throw new ShoalError('INVALID_VALUE', `${this.owner}.${this.names[field]} ${detail}`);
  }
}

export function eventFieldsOf(owner: string, fields: EventFields): FieldList {
  const hasLists = Object.values(fields ?? {}).some(isListField);
  return hasLists ? new FieldsWithLists(owner, fields) : new FieldList(owner, fields as Fields);
}
