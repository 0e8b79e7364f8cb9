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

export function checkInteger(name: string, value: unknown, min: number, max: number): number {
  if (Number.isInteger(value) && (value as number) >= min && (value as number) <= max) return value as number;
  return refuse(name, `a whole number from ${formatCount(min)} to ${formatCount(max)}`, value);
}

/** Refuses anything but an object with some of the `known` keys, so that a misspelt option is never ignored. */
export function checkKeys<T>(name: string, options: T, known: readonly string[]): T {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) refuse(name, 'an object', options);
  for (const key in options) {
    if (!known.includes(key)) {
      throw new ShoalError('INVALID_ARGUMENT', `${name} has no option "${key}". It takes: ${known.join(', ')}.`);
    }
  }
  return options;
}
