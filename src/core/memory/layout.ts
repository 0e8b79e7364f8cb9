// A world's one buffer is a list of named regions, planned once and sent to every thread as plain data.
// Kernels import the same names, so neither side holds an offset of its own.
import { formatCount, ShoalError } from '../errors.ts';
import type { Memory, Sizing } from './regions.ts';

const WASM_PAGE_BYTES = 65_536;
const MAX_BYTES = 2 ** 32 - WASM_PAGE_BYTES;
const CACHE_LINE = 64;

interface Placement {
  /** A region's offset, or a constant's value. */
  value: number;
  bytes: number;
  /** What each further thread adds to the value: 0 for a region that all share. */
  threadStride: number;
}

export interface Layout {
  places: Record<string, Placement>;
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
  private readonly layout: Layout = { places: {}, bytes: CACHE_LINE };
  private readonly scratch = new Map<string, Placement[]>();

  constructor(readonly sizing: Sizing) {}

  add({ name, regions, isNeeded }: Memory, limits?: object): void {
    const sizing = { ...this.sizing, ...limits };
    for (const [key, { size, Type, perThread = false, owner }] of Object.entries(regions)) {
      const number = !isNeeded(sizing) ? 0 : typeof size === 'number' ? size : size(sizing as never);
      if (Type) this.reserve(`${name}.${key}`, number * Type.BYTES_PER_ELEMENT, { perThread, owner });
      else this.layout.places[`${name}.${key}`] = { value: number, bytes: 0, threadStride: Number(perThread) };
    }
  }

  /** For what a game's own definitions need, which no `defineMemory` can list. Returns a shared region's offset. */
  reserve(name: string, bytes: number, { perThread, owner }: { perThread?: boolean; owner?: string } = {}): number {
    const place = { value: this.layout.bytes, bytes, threadStride: perThread ? padded(bytes) : 0 };
    this.layout.places[name] = place;
    if (owner) this.scratch.set(owner, [...(this.scratch.get(owner) ?? []), place]);
    else this.layout.bytes += padded(bytes) * (perThread ? this.sizing.threads : 1);
    return place.value;
  }

  /** Gives kernels a number under this name. */
  name(name: string, value: number): void {
    this.layout.places[name] = { value, bytes: 0, threadStride: 0 };
  }

  offsetOf(name: string): number {
    return this.layout.places[name].value;
  }

  finish(): Layout {
    const scratchStart = this.layout.bytes;
    for (const places of this.scratch.values()) {
      let end = scratchStart;
      for (const place of places) [place.value, end] = [end, end + padded(place.bytes)];
      this.layout.bytes = Math.max(this.layout.bytes, end);
    }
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
