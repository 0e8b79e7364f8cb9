// Fields travel as 32-bit words, whatever their kind: a bit for each field that differs from what the receiver has,
// and then those fields. For something new, the receiver has the defaults. The items of an event's lists come last.
import type { ColumnKind, FieldList } from '../../core/definitions/fields.ts';
import { malformed } from '../link.ts';
import type { Reader, Writer } from './bytes.ts';
import { MAX_ITEM_BYTES, readItems, writeItems } from './items.ts';

/** The bits of each field of a shape, unsigned. */
export type Words = number[];
/** The same, with `UNCHANGED` for the fields that were not sent. */
export type Changes = number[];
export const UNCHANGED = -1;

/** Gives the other end's handle for an entity. */
export type Translate = (entity: number) => number;

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);
const EXPONENT = 0x7f800000;

export function isFiniteWord(word: number): boolean {
  return (word & EXPONENT) !== EXPONENT;
}

function wordOf(kind: ColumnKind, value: number): number {
  if (kind !== 'float') return value >>> 0;
  float[0] = value;
  return floatBits[0];
}

/** Those fields of a component, a resource or an event that are sent. */
export class Shape {
  /** Their places in `list`. */
  readonly fields: readonly number[];
  readonly kinds: readonly ColumnKind[];
  readonly defaults: Words;

  constructor(
    readonly list: FieldList,
    names: readonly string[] = list.names,
  ) {
    this.fields = names.map((name) => list.indexOf(name));
    this.kinds = this.fields.map((field) => list.kinds[field]);
    this.defaults = this.fields.map((field, i) => wordOf(this.kinds[i], list.defaults[field]));
  }

  get fieldBytes(): number {
    return Math.ceil(this.fields.length / 8) + this.fields.length * 4;
  }

  get maxBytes(): number {
    const items = this.list.lists.reduce((sum, { maxLength }) => sum + maxLength, 0);
    return this.fieldBytes + items * MAX_ITEM_BYTES;
  }

  write(out: Writer, words: Words, base: Words = this.defaults): void {
    const { length } = this.fields;
    for (let start = 0; start < length; start += 8) {
      const end = Math.min(start + 8, length);
      let mask = 0;
      for (let i = start; i < end; i++) if (words[i] !== base[i]) mask |= 1 << (i - start);
      out.u8(mask);
      for (let i = start; i < end; i++) if (words[i] !== base[i]) out.u32(words[i]);
    }
    if (words.length > length) writeItems(out, this.list, words);
  }

  read(from: Reader): Changes {
    let mask = 0;
    const changes = this.kinds.map((kind, i) => {
      if (i % 8 === 0) mask = from.flags((1 << Math.min(this.kinds.length - i, 8)) - 1);
      if ((mask & (1 << (i % 8))) === 0) return UNCHANGED;
      const word = from.u32();
      if (kind === 'float' && !isFiniteWord(word)) malformed(`a field of ${this.list.owner} is not finite`);
      return word;
    });
    if (this.list.lists.length > 0) readItems(from, this.list, changes);
    return changes;
  }

  merge(changes: Changes, base: Words = this.defaults): Words {
    return changes.map((word, i) => (word === UNCHANGED ? base[i] : word));
  }

  translate(words: Changes, translate: Translate): Changes {
    const result = words.map((word, i) => (this.kinds[i] === 'entity' && word !== UNCHANGED ? translate(word) : word));
    let at = this.fields.length;
    for (const { field, kind } of this.list.lists) {
      for (const end = at + words[field]; at < end; at++) if (kind === 'entities') result[at] = translate(words[at]);
    }
    return result;
  }

  /** From values in the order of `list`, with NaN for the defaults. */
  wordsOf(values: readonly number[]): Words {
    const words = this.fields.map((field, i) =>
      Number.isNaN(values[field]) ? this.defaults[i] : wordOf(this.kinds[i], values[field]),
    );
    return this.list.lists.length > 0 ? words.concat(values.slice(words.length)) : words;
  }

  /** To values in the order of `list`, with NaN for those not given. */
  valuesOf(words: Changes): number[] {
    const values = this.list.names.map(() => NaN);
    words.forEach((word, i) => {
      if (word === UNCHANGED) return;
      if (i >= this.fields.length) return void values.push(word);
      floatBits[0] = word;
      values[this.fields[i]] = this.kinds[i] === 'float' ? float[0] : this.kinds[i] === 'int' ? word | 0 : word;
    });
    return values;
  }
}
