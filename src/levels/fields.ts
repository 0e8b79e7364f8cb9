// Checked access to one object of a parsed file. A wrong value is refused with the file's name and the way to the
// value. XML has only text, so text is taken where it spells a number or a flag.
import { isRecord } from '../core/checks.ts';
import { describe } from '../core/errors.ts';
import type { LevelFile } from './files.ts';

/** Deeper than any editor nests groups or properties, and far from the end of the stack. */
export const MAX_DEPTH = 100;

/** Estimates, in bytes. */
const JSON_COSTS = { '{': 56, '[': 48, ',': 4, ':': 16 };
const FIELDS_BYTES = 160;
const VALUE_BYTES = 12;

/** About what a value takes once it is copied or saved, when none of its parts is shared any more. */
export function sizeOf(value: unknown): number {
  let size = 0;
  for (const waiting = [value]; waiting.length > 0; size += VALUE_BYTES) {
    const next = waiting.pop();
    if (typeof next === 'string') size += next.length;
    else if (Array.isArray(next)) for (const item of next) waiting.push(item);
    else if (typeof next === 'object' && next) for (const entry of Object.entries(next)) waiting.push(...entry);
  }
  return size;
}

export class Fields {
  readonly raw: Record<string, unknown>;

  constructor(
    raw: unknown,
    readonly file: LevelFile,
    private readonly path: readonly string[] = [],
  ) {
    if (!isRecord(raw)) this.fail('is not an object');
    if (path.length > MAX_DEPTH) file.damaged(`it is nested more than ${MAX_DEPTH} deep`);
    this.raw = raw as Record<string, unknown>;
  }

  static ofJson(text: string, file: LevelFile): Fields {
    file.spendOnParsing(text, JSON_COSTS);
    let parsed: unknown;
    try {
      parsed = JSON.parse(text);
    } catch (thrown) {
      // The parser's message quotes the text, and a level can name any file.
      const [, position] = /in JSON at position (\d+)[^"]*$/.exec((thrown as Error).message) ?? [];
      const where = position ? ` at character ${Number(position) + 1}` : '';
      file.damaged(`its JSON is damaged or cut short${where}, or it is another kind of file`);
    }
    return new Fields(parsed, file);
  }

  fail(problem: string): never {
    return this.file.damaged(`${this.path.join(' > ') || 'it'} ${problem}`);
  }

  wrong(key: string, expected: string): never {
    return this.fail(this.has(key) ? `has ${describe(this.raw[key])} for "${key}", not ${expected}` : `lacks "${key}"`);
  }

  has(key: string): boolean {
    return this.raw[key] !== undefined && this.raw[key] !== null;
  }

  number(key: string, fallback?: number): number {
    const value = numberOf(this.raw[key] ?? fallback);
    return Number.isFinite(value) ? value : this.wrong(key, 'a number');
  }

  integer(key: string, min: number, fallback?: number): number {
    const value = this.number(key, fallback);
    if (Number.isInteger(value) && value >= min && value < 2 ** 32) return value;
    return this.wrong(key, `a whole number from ${min} up`);
  }

  text(key: string, fallback?: string): string {
    const value = this.raw[key] ?? fallback;
    return typeof value === 'string' ? value : this.wrong(key, 'text');
  }

  flag(key: string, fallback: boolean): boolean {
    const value = this.raw[key] ?? fallback;
    if (value === true || value === 'true' || value === 1 || value === '1') return true;
    return value === false || value === 'false' || value === 0 || value === '0'
      ? false
      : this.wrong(key, 'true or false');
  }

  choice<const T extends string>(key: string, choices: readonly T[], fallback?: T): T {
    const value = this.text(key, fallback) as T;
    return choices.includes(value) ? value : this.wrong(key, `one of ${choices.filter(Boolean).join(', ')}`);
  }

  /** Reads #RRGGBB or #AARRGGBB. */
  color(key: string): { rgb: number; alpha: number } | undefined {
    if (!this.text(key, '')) return undefined;
    const [, alpha = 'ff', rgb] = /^#?([\da-f]{2})?([\da-f]{6})$/i.exec(this.text(key)) ?? this.wrong(key, 'a colour');
    return { rgb: parseInt(rgb, 16), alpha: parseInt(alpha, 16) / 255 };
  }

  /** The URL of the picture that `key` names. */
  picture(key: string): string | null {
    const path = this.text(key, '');
    return path.startsWith('data:image/') ? path : path ? this.file.resolve(path).href : null;
  }

  array(key: string): unknown[] {
    const value = this.raw[key] ?? [];
    return Array.isArray(value) ? value : this.wrong(key, 'a list');
  }

  numbers(key: string, count: number): number[] {
    const values = this.array(key).map(numberOf);
    return values.length === count && values.every(Number.isFinite) ? values : this.wrong(key, `${count} numbers`);
  }

  /** An empty object where there is none. */
  child(key: string): Fields {
    return new Fields(this.raw[key] ?? {}, this.file, [...this.path, key]);
  }

  list(key: string): Fields[] {
    this.file.spendOnRecords(this.array(key).length * FIELDS_BYTES);
    return this.array(key).map((item, i) => {
      const { name, identifier = name, __identifier: label = identifier } = (item ?? {}) as Record<string, unknown>;
      return new Fields(item, this.file, [...this.path, label ? `${key}[${describe(label)}]` : `${key}[${i}]`]);
    });
  }

  /** The same object with other values under its own. */
  over(defaults: Record<string, unknown>): Fields {
    return new Fields({ ...defaults, ...this.raw }, this.file, this.path);
  }

  /** Checks the numbers of a grid, given as values or as text, and puts them in `cells`. */
  fillCells(cells: Uint32Array, values: Iterable<unknown>): void {
    let count = 0;
    for (const value of values) {
      const cell = numberOf(value);
      if (cell !== cell >>> 0) this.fail(`has ${describe(value)} in cell ${count}, not a whole number`);
      cells[count++] = cell;
    }
    if (count !== cells.length) this.fail(`has ${count} cells, where its size calls for ${cells.length}`);
  }
}

function numberOf(value: unknown): number {
  return typeof value === 'number' ? value : typeof value === 'string' && value.trim() ? Number(value) : NaN;
}
