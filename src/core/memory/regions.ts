// Declaring memory. One declaration gives the plan its sizes, TypeScript its typed arrays (`heap.get`) and the kernels
// a namespace of the same name, which the build generates from every memory.ts.
import type { AnyComponent } from '../definitions/component.ts';
import type { GameConfig, Settings } from '../settings.ts';
import type { System } from '../systems/system.ts';

/** What sizes may depend on. A feature's `limits` are added to it. */
export interface Sizing extends Settings {
  game: GameConfig;
  systems: readonly System[];
  plugins: readonly object[];
  /** The capacity, padded so that SIMD loops can run over whole blocks. */
  rows: number;
  components: readonly AnyComponent[];
  maskWords: number;
  /** Whether a page draws this world. */
  drawn: boolean;
}

export interface ArrayType<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

type Size<S> = number | ((sizing: S) => number);

export interface Region<T = unknown> {
  /** Its type in a kernel. An array is its address. */
  readonly kernelType: 'usize' | 'i32' | 'f32' | 'f64';
  /** An array's length, or a constant's value. */
  readonly size: Size<never>;
  readonly Type?: ArrayType<T>;
  readonly perThread?: boolean;
  readonly owner?: string;
}

export type Regions = Record<string, Region>;

export interface Memory<R extends Regions = Regions> {
  readonly kind: 'memory';
  readonly name: string;
  readonly regions: R;
  /** Where this says no, every array is empty. */
  readonly isNeeded: (sizing: Sizing) => boolean;
}

/** What `heap.get` gives: a typed array or a number for each region. */
export type Views<M> =
  M extends Memory<infer R> ? { readonly [K in keyof R]: R[K] extends Region<infer T> ? T : never } : never;

export function defineMemory<R extends Regions>(
  name: string,
  regions: R,
  isNeeded: Memory['isNeeded'] = () => true,
): Memory<R> {
  return { kind: 'memory', name, regions, isNeeded };
}

/** Memory that only a world with a page has. */
export function defineDrawnMemory<R extends Regions>(name: string, regions: R): Memory<R> {
  return defineMemory(name, regions, ({ drawn }) => drawn);
}

/** An array that all threads share. It starts as zeros. */
export function array<T, S = Sizing>(Type: ArrayType<T>, length: Size<S>): Region<T> {
  return { kernelType: 'usize', Type, size: length };
}

/** An array of which each thread sees a copy of its own. */
export function perThread<T, S = Sizing>(Type: ArrayType<T>, length: Size<S>): Region<T> {
  return { ...array(Type, length), perThread: true };
}

/**
 * An array that holds its values only while `owner` is at work. The arrays of one owner lie side by side, and on top
 * of every other owner's, so one owner must not call another while it has values there.
 */
export function scratch<T, S = Sizing>(owner: string, Type: ArrayType<T>, length: Size<S>): Region<T> {
  return { ...array(Type, length), owner };
}

/** A number that never changes, which kernels read for free. */
export function constant<S = Sizing>(kernelType: 'i32' | 'f32' | 'f64', value: Size<S>): Region<number> {
  return { kernelType, size: value };
}

/** The number of the thread that reads it. */
export const threadNumber: Region<number> = { kernelType: 'i32', size: 0, perThread: true };

export const eachRow = ({ rows }: Sizing): number => rows;

/** A length with one element for each stretch of this many rows. */
export function eachChunk(chunkRows: number): (sizing: Sizing) => number {
  return ({ rows }) => Math.ceil(rows / chunkRows);
}

/** Room for a `Filter`: three words (all, any, none) for each word of a mask. */
export const filterWords: Region<Int32Array> = array(Int32Array, ({ maskWords }) => 3 * maskWords);
