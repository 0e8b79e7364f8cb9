// Each effect has a ring of bursts, which the lead writes and the page uploads as a texture. A burst is two texels:
//   x, y, and the velocity that its particles inherit; its birth on the clock, its angle, its scale and its tint.
import { array, defineDrawnMemory, eachRow, type Sizing } from '../../../core/memory/regions.ts';

export const BURST_TEXELS = 2;
export const BURST_WORDS = 4 * BURST_TEXELS;
export const BIRTH_WORD = 4;
export const BURSTS_PER_ROW = 512;
/** The clock counts this many to a tick, in 32 bits that wrap. */
export const CLOCK_STEPS = 256;

// What each of the three frames says: the clock at it and at the frame before, and for each effect the numbers of its
// first living burst and of the next to come.
export const CLOCK = 0;
export const LAST_CLOCK = 1;
export const RANGES = 2;

/** How many bursts each effect's ring holds: whole rows of its texture. */
type Limits = Sizing & { rings: number[] };

export const burstsMemory = defineDrawnMemory('bursts', {
  rings: array(Uint32Array, ({ rings }: Limits) => rings.reduce((sum, bursts) => sum + bursts, 0) * BURST_WORDS),
  headers: array(Float64Array, ({ rings }: Limits) => 3 * (RANGES + 2 * rings.length)),
  /** Where each trail last fired from, and which entity that was at which tick. */
  trailX: array(Float32Array, eachRow),
  trailY: array(Float32Array, eachRow),
  trailStamps: array(Int32Array, eachRow),
});

export function ringSize({ maxBursts }: { maxBursts: number }): number {
  return Math.ceil(maxBursts / BURSTS_PER_ROW) * BURSTS_PER_ROW;
}

/** Each effect's part of `rings`. */
export function ringsOf(rings: Uint32Array, effects: readonly { maxBursts: number }[]): Uint32Array[] {
  let end = 0;
  return effects.map((effect) => rings.subarray(end, (end += ringSize(effect) * BURST_WORDS)));
}
