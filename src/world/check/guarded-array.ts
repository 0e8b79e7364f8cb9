// A stand-in for a typed array that reports each access before it happens, so that an error's stack ends at the very
// line that broke a rule. Bulk methods go through the same reports, element by element.

export interface NumberArray {
  readonly length: number;
  [index: number]: number;
  subarray(start?: number, end?: number): NumberArray;
  readonly byteOffset: number;
  readonly BYTES_PER_ELEMENT: number;
}

export interface Guard {
  /** Left out if any element may be read. */
  read?(index: number): void;
  /** Stores the value, or throws. */
  write(index: number, value: number): void;
}

/** Methods that an ordinary array's version carries out by indexing, and so through the guard. */
const INDEXING_METHODS = ['at', 'copyWithin', 'fill', 'reverse'];

/** `offset` is where `array` starts within the array that `guard` knows. */
export function guardArray(array: NumberArray, guard: Guard, offset = 0): NumberArray {
  const readAll = (part: NumberArray): NumberArray => {
    if (guard.read) for (let i = 0; i < part.length; i++) guard.read(startOf(part) + i);
    return part;
  };
  const startOf = (part: NumberArray): number => offset + (part.byteOffset - array.byteOffset) / part.BYTES_PER_ELEMENT;
  const copyOf = (part: NumberArray): Float64Array => (readAll(part) as unknown as Float64Array).slice();
  const methods: Record<string | symbol, unknown> = {
    __proto__: null,
    subarray(start?: number, end?: number) {
      const part = array.subarray(start, end);
      return guardArray(part, guard, startOf(part));
    },
    slice: (start?: number, end?: number) => copyOf(array.subarray(start, end)),
    set: (source: ArrayLike<number>, at = 0) => Array.from(source).forEach((value, i) => (guarded[at + i] = value)),
    sort(compare?: (a: number, b: number) => number) {
      copyOf(array)
        .sort(compare)
        .forEach((value, i) => (guarded[i] = value));
      return guarded;
    },
  };
  for (const name of INDEXING_METHODS) methods[name] = Reflect.get(Array.prototype, name);

  const guarded = new Proxy(array, {
    get(_, key) {
      const index = typeof key === 'string' ? +key : NaN;
      if (index === index) {
        if (index >= 0 && index < array.length) guard.read?.(offset + index);
        return array[index];
      }
      const member: unknown = methods[key] ?? Reflect.get(array, key);
      if (key in methods || key === 'constructor' || typeof member !== 'function') return member;
      return (...rest: unknown[]): unknown => member.apply(readAll(array), rest);
    },
    set(_, key, value: number) {
      guard.write(offset + Number(String(key)), value);
      return true;
    },
  });
  return guarded;
}

/** A copy of a resource's or an event's view, with a guard on each of its arrays. */
export function guardView<T extends object>(view: T, guardOf: (field: string, array: NumberArray) => Guard): T {
  const members = Object.getOwnPropertyDescriptors(view) as PropertyDescriptorMap;
  for (const [field, array] of Object.entries(view)) {
    // An event's lists are frozen copies.
    if (typeof array === 'object' && !Array.isArray(array))
      members[field] = { enumerable: true, value: guardArray(array, guardOf(field, array)) };
  }
  return Object.freeze(Object.create(Object.getPrototypeOf(view), members));
}
