// Three frames in the shared buffer: one that the lead writes, one that the page draws, and the latest finished one.
// Each side swaps its own for that third with one atomic exchange, so neither waits and no frame is ever torn.
import type { Heap } from '../../../core/memory/heap.ts';
import { framesMemory } from './memory.ts';
import type { Shot } from './projection.ts';

/** Marks the third frame as one that the page has not had. */
const FRESH = 4;

// A frame's header.
/** Counts the frames, so that the page can tell how many it skipped. */
export const NUMBER = 0;
/** How many milliseconds to take from the previous poses to these. 0 shows these at once. */
export const GLIDE_MS = 1;
export const RECORD_COUNT = 2;
export const RUN_COUNT = 3;
export const SHOT = 4;
export const LAST_SHOT = 7;
/** The number of the frame in which the looks last changed. */
export const LOOKS_SINCE = 10;
/** How many ticks the world has run. */
export const TICK = 11;

export interface PackedFrame {
  /** Which of the three it is. A plugin that sends more to the page keeps three copies of that too. */
  readonly index: number;
  readonly header: Float64Array;
  /** Whole rows of the page's textures; see kernels/format.ts. */
  readonly poses: Uint32Array;
  readonly looks: Uint32Array;
  readonly runs: Int32Array;
}

export function readShot({ header }: PackedFrame, at: number): Shot {
  return { x: header[at], y: header[at + 1], zoom: header[at + 2] };
}

export function writeShot({ header }: PackedFrame, at: number, { x, y, zoom }: Shot): void {
  header.set([x, y, zoom], at);
}

/** One of the equal parts of an array: by default, the third that belongs to a frame. */
export function partOf<T extends Float64Array | Uint32Array | Int32Array | Uint8Array>(
  array: T,
  index: number,
  parts = 3,
): T {
  return array.subarray((index * array.length) / parts, ((index + 1) * array.length) / parts) as T;
}

export class FrameBuffers {
  private readonly frames: PackedFrame[];
  private readonly third: Int32Array;
  private own: number;

  constructor(heap: Heap, side: 'lead' | 'page') {
    const { spare, headers, records, runs } = heap.get(framesMemory);
    this.third = spare;
    this.own = side === 'lead' ? 1 : 2;
    this.frames = [0, 1, 2].map((i) => ({
      index: i,
      header: partOf(headers, i),
      poses: partOf(records, 2 * i, 6),
      looks: partOf(records, 2 * i + 1, 6),
      runs: partOf(runs, i),
    }));
  }

  /** The frame that belongs to this side. */
  get current(): PackedFrame {
    return this.frames[this.own];
  }

  /** The lead hands over its frame. */
  publish(): void {
    this.own = Atomics.exchange(this.third, 0, this.own | FRESH) & ~FRESH;
  }

  /** The page takes the latest frame, and says whether there was a new one. */
  take(): boolean {
    if ((Atomics.load(this.third, 0) & FRESH) === 0) return false;
    this.own = Atomics.exchange(this.third, 0, this.own) & ~FRESH;
    return true;
  }
}
