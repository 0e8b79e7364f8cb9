// The items of an event's lists. A text is a varint for each UTF-16 unit, and a number is a float32. Entities go in runs
// of consecutive or equal handles, each given by how far its row is from the last one's, so that a selection in row
// order costs about a byte a unit.
import type { FieldList } from '../../core/definitions/fields.ts';
import { ROW_BITS, ROW_MASK } from '../../core/kernels/constants.ts';
import { malformed } from '../link.ts';
import type { Reader, Writer } from './bytes.ts';

/** A run's head of four bytes, and its generation. */
export const MAX_ITEM_BYTES = 6;

// The low bits of a run's head. The rest is the distance.
const IS_LONG = 1;
const NEW_GENERATION = 2;
const BACKWARD = 4;
const FLAG_VALUES = 8;
/** All these bits are set in a float32 that is infinite or NaN. */
const EXPONENT = 0x7f800000;

/** `words` has a word for each field, and then the items. */
export function writeItems(out: Writer, { names, lists }: FieldList, words: readonly number[]): void {
  let at = names.length;
  for (const { field, kind } of lists) {
    const items = words.slice(at, (at += words[field]));
    if (kind === 'entities') writeEntities(out, items);
    else if (kind === 'numbers') for (const word of items) out.u32(word);
    else for (const unit of items) out.varint(unit);
  }
}

/** Adds them to the fields' words, in which a list that was left out has a length below 0. */
export function readItems(from: Reader, { owner, lists }: FieldList, words: number[]): void {
  for (const { field, kind, maxLength } of lists) {
    if (words[field] > maxLength) malformed(`a list or a text of ${owner} is too long`);
    const end = words.length + words[field];
    if (kind === 'entities') readEntities(from, words, end);
    else if (kind === 'numbers') while (words.length < end) words.push(finite(from.u32()));
    else while (words.length < end) words.push(below(2 ** 16, from.varint()));
  }
}

function writeEntities(out: Writer, entities: readonly number[]): void {
  for (let i = 0, last = 0; i < entities.length; last = entities[i - 1]) {
    const first = entities[i];
    const step = entities[i + 1] === first ? 0 : 1;
    let more = 0;
    while (entities[++i] === first + (more + 1) * step) more++;
    const distance = (first & ROW_MASK) - (last & ROW_MASK);
    const isNew = first >>> ROW_BITS !== last >>> ROW_BITS;
    const flags = (more > 0 ? IS_LONG : 0) | (isNew ? NEW_GENERATION : 0) | (distance < 0 ? BACKWARD : 0);
    out.varint(Math.abs(distance) * FLAG_VALUES + flags);
    if (isNew) out.varint(first >>> ROW_BITS);
    if (more > 0) out.varint(more * 2 + step);
  }
}

function readEntities(from: Reader, into: number[], end: number): void {
  for (let last = 0; into.length < end; last = into.at(-1)!) {
    const head = from.varint();
    const distance = Math.floor(head / FLAG_VALUES) * (head & BACKWARD ? -1 : 1);
    const row = below(2 ** ROW_BITS, (last & ROW_MASK) + distance);
    const first = (head & NEW_GENERATION ? from.varint() : last >>> ROW_BITS) * 2 ** ROW_BITS + row;
    const run = head & IS_LONG ? from.varint() : 0;
    const [more, step] = [below(end - into.length, Math.floor(run / 2)), run % 2];
    below(2 ** 32, first + more * step);
    for (let i = 0; i <= more; i++) into.push(first + i * step);
  }
}

function finite(word: number): number {
  return (word & EXPONENT) !== EXPONENT ? word : malformed('a number in a list is not finite');
}

function below(limit: number, value: number): number {
  return value >= 0 && value < limit ? value : malformed('an item of a list is out of range');
}
