// A world's one buffer is a list of named regions, planned once and sent to every thread as plain data.
// Kernels import the same names, so neither side holds an offset of its own.
import { formatCount, ShoalError } from '../errors.ts';

export const WASM_PAGE_BYTES = 65_536;
const MAX_BYTES = 2 ** 32 - WASM_PAGE_BYTES;
const CACHE_LINE = 64;

export interface Region {
  offset: number;
  bytes: number;
  /** The distance between the threads' own copies, or 0 for a region that all share. */
  threadStride: number;
}

export interface Layout {
  regions: Record<string, Region>;
  constants: Record<string, number>;
  bytes: number;
}

/**
 * An odd number of cache lines, with at least one to spare. The spare lets SIMD loops run past the last element.
 * Odd strides keep the same row of several columns out of the same cache set.
 */
function padded(bytes: number): number {
  return ((Math.ceil(bytes / CACHE_LINE) + 1) | 1) * CACHE_LINE;
}

export class LayoutPlan {
  private readonly layout: Layout = { regions: {}, constants: {}, bytes: CACHE_LINE };

  constructor(private readonly threads: number) {}

  reserve(name: string, bytes: number): void {
    this.layout.regions[name] = { offset: this.layout.bytes, bytes, threadStride: 0 };
    this.layout.bytes += padded(bytes);
  }

  /** Scratch space. Under this name, each thread sees a copy of its own. */
  reservePerThread(name: string, bytes: number): void {
    this.layout.regions[name] = { offset: this.layout.bytes, bytes, threadStride: padded(bytes) };
    this.layout.bytes += padded(bytes) * this.threads;
  }

  constant(name: string, value: number): void {
    this.layout.constants[name] = value;
  }

  finish(): Layout {
    if (this.layout.bytes > MAX_BYTES) {
      throw new ShoalError(
        'MEMORY',
        `this world needs ${megabytes(this.layout)} MB, and WebAssembly can address 4,096. Lower "capacity" or a limit.`,
      );
    }
    return this.layout;
  }
}

function megabytes(layout: Layout): string {
  return formatCount(Math.ceil(layout.bytes / 2 ** 20));
}

/** Asks for exactly what the layout needs, since phones refuse large reservations. Untouched pages cost nothing. */
export function allocate(layout: Layout): WebAssembly.Memory {
  const pages = Math.ceil(layout.bytes / WASM_PAGE_BYTES);
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  } catch (cause) {
    const detail = `the system refused the ${megabytes(layout)} MB that this world needs. Lower "capacity" or a limit.`;
    throw new ShoalError('MEMORY', detail, { cause });
  }
}
