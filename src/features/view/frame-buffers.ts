// Three frames in the shared buffer: one that the lead writes, one that the page draws, and the latest finished one.
// Each side swaps its own for that third with one atomic exchange, so neither waits and no frame is ever torn.
import { RECORDS_PER_ROW, RUN_WORDS, TEXEL_BYTES, TEXTURE_SLOTS } from './kernels/format.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';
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
const HEADER_LENGTH = 11;

export interface PackedFrame {
  readonly header: Float64Array;
  /** Whole rows of the page's textures; see kernels/assembly/view/format.ts. */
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

export class FrameBuffers {
  private readonly frames: PackedFrame[];
  private readonly third: Int32Array;
  private own: number;

  static reserve(plan: LayoutPlan, records: number): void {
    const planeBytes = Math.ceil(records / RECORDS_PER_ROW) * RECORDS_PER_ROW * TEXEL_BYTES;
    plan.constant('packing.looksOffset', planeBytes);
    plan.reserve('frames.third', 4);
    for (let i = 0; i < 3; i++) {
      plan.reserve(`frames.${i}.header`, HEADER_LENGTH * 8);
      plan.reserve(`frames.${i}.records`, 2 * planeBytes);
      // Every run but a layer's last has filled all its slots.
      plan.reserve(`frames.${i}.runs`, (Math.ceil(records / TEXTURE_SLOTS) + 4) * RUN_WORDS * 4);
    }
  }

  constructor(heap: Heap, side: 'lead' | 'page') {
    this.third = heap.view(Int32Array, 'frames.third');
    this.own = side === 'lead' ? 1 : 2;
    this.frames = [0, 1, 2].map((i) => {
      const records = heap.view(Uint32Array, `frames.${i}.records`);
      return {
        header: heap.view(Float64Array, `frames.${i}.header`),
        poses: records.subarray(0, records.length / 2),
        looks: records.subarray(records.length / 2),
        runs: heap.view(Int32Array, `frames.${i}.runs`),
      };
    });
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
