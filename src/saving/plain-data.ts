// A game's `params` in a manifest. Strings, booleans, null and finite numbers stand for themselves, and all else is an
// array that starts with a tag.
import { describe, ShoalError } from '../core/errors.ts';
import { arrayNameOf, type FileReader, type FileWriter, type NumberArray } from '../core/files/file.ts';

const MAX_DEPTH = 64;

export function writeData(file: FileWriter, value: unknown, depth = 0): unknown {
  const each = (values: Iterable<unknown>): unknown[] => Array.from(values, (item) => writeData(file, item, depth + 1));
  if (depth > MAX_DEPTH) throw notPlain('a loop, or more than 64 levels');
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (value === undefined) return ['undefined'];
  if (Object.is(value, -0)) return ['number', '-0'];
  if (typeof value === 'number') return Number.isFinite(value) ? value : ['number', String(value)];
  if (arrayNameOf(value)) return ['section', file.add((value as NumberArray).slice())];
  if (Array.isArray(value)) return ['array', ...each(value)];
  if (value instanceof Set) return ['set', ...each(value)];
  if (value instanceof Map) return ['map', ...each([...value].flat())];
  const prototype: unknown = typeof value === 'object' && Object.getPrototypeOf(value);
  if (prototype === null || (prototype && Object.getPrototypeOf(prototype) === null)) {
    return ['object', ...each(Object.entries(value).flat())];
  }
  throw notPlain(typeof value === 'object' ? `a ${value.constructor?.name}` : describe(value));
}

function notPlain(culprit: string): ShoalError {
  return new ShoalError(
    'INVALID_ARGUMENT',
    `"params" holds ${culprit}, which cannot be stored. Use numbers, text, objects, arrays, maps, sets and typed arrays.`,
  );
}

export function readData(file: FileReader, stored: unknown, depth = 0): unknown {
  if (stored === null || ['string', 'boolean', 'number'].includes(typeof stored)) return stored;
  if (depth > MAX_DEPTH) file.damaged('params');
  const [tag, ...rest] = file.list(stored, 'params');
  if (tag === 'undefined') return undefined;
  if (tag === 'number') return Number(file.text(rest[0], 'params'));
  if (tag === 'section') return file.section(rest[0], 'params').slice();
  const items = rest.map((item) => readData(file, item, depth + 1));
  if (tag === 'array') return items;
  if (tag === 'set') return new Set(items);
  const pairs = Array.from({ length: items.length >> 1 }, (_, i) => [items[2 * i], items[2 * i + 1]] as const);
  if (tag === 'map') return new Map(pairs);
  if (tag !== 'object') file.damaged('params');
  return Object.fromEntries(pairs.map(([key, value]) => [file.text(key, 'params'), value]));
}
