// Checks for the arguments of public functions. Each returns its value, or throws an error that names it.
import { describe, formatCount, ShoalError } from './errors.ts';

export function refuse(name: string, expected: string, value: unknown): never {
  throw new ShoalError('INVALID_ARGUMENT', `${name} must be ${expected}, but is ${describe(value)}.`);
}

export function isFloat32(value: unknown): value is number {
  return typeof value === 'number' && Number.isFinite(Math.fround(value));
}

export function checkFinite(name: string, value: unknown): number {
  return isFloat32(value) ? value : refuse(name, 'a finite float32 number', value);
}

export function checkNotNegative(name: string, value: unknown): number {
  return isFloat32(value) && value >= 0 ? value : refuse(name, 'a finite number, 0 or more', value);
}

export function checkPositive(name: string, value: unknown): number {
  return checkFinite(name, value) > 0 ? (value as number) : refuse(name, 'above 0', value);
}

export function checkFlag(name: string, value: unknown): boolean {
  return typeof value === 'boolean' ? value : refuse(name, 'true or false', value);
}

export function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function checkRecord<T>(name: string, value: T, expected = 'an object'): T {
  return isRecord(value) ? value : refuse(name, expected, value);
}

export function checkInteger(name: string, value: unknown, min: number, max: number): number {
  if (Number.isInteger(value) && (value as number) >= min && (value as number) <= max) return value as number;
  return refuse(name, `a whole number from ${formatCount(min)} to ${formatCount(max)}`, value);
}

/** A list of definitions of these kinds, which may be left out. */
export function checkList(key: string, list: unknown, kinds: readonly string[], expected: string): void {
  if (list === undefined || list === null) return;
  if (!Array.isArray(list)) refuse(`"${key}"`, 'an array', list);
  list.forEach((item: { kind?: string } | undefined, i) => {
    if (!kinds.includes(item?.kind ?? '')) refuse(`${key}[${i}]`, expected, item);
  });
}

/** Refuses anything but an object with some of the `known` keys, so that a misspelt option is never ignored. */
export function checkKeys<T>(name: string, options: T, known: readonly string[]): T {
  for (const key in checkRecord(name, options)) {
    if (!known.includes(key)) {
      throw new ShoalError('INVALID_ARGUMENT', `${name} has no option "${key}". It takes: ${known.join(', ')}.`);
    }
  }
  return options;
}
