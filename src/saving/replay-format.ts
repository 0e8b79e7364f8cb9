// A replay's log is a stream of words: all that reached the world from outside, in order, with the ticks between.
// Each entry is one of these codes and then its operands. The codes are stored in files, so they never change.
import { MAX_CAPACITY } from '../core/entities/handles.ts';
import type { GameConfig } from '../core/settings.ts';

export const TICK = 1;
/** A slot or an entity, then the words of an input. */
export const INPUT = 2;
/** A slot or an entity. Its last input comes again, with the next sequence. */
export const SAME_INPUT = 3;
/** A place in the manifest's `events`, then a word for each field, and one for each item of its lists. */
export const EVENT = 4;
/** 0 or 1. */
export const PAUSED = 5;
/** A place in the manifest's `resets`, or in its `loads`. */
export const RESET = 6;
export const LOAD = 7;
/** The high and the low word of the world's hash at this point. */
export const HASH = 8;
/** The same hash in parts: their number, then for each a place in the manifest's `parts`, its high and its low word. */
export const HASH_PARTS = 9;

/** The options of a world that its results depend on, with their ranges. A replay runs with the recorded ones. */
export const RECORDED_SETTINGS = {
  capacity: [1, MAX_CAPACITY],
  seed: [0, 2 ** 32 - 1],
  maxContacts: [0, 2 ** 28],
  maxEvents: [1, 2 ** 28],
  maxCommandBytes: [0, 2 ** 31],
} as const;

/** The options of a game that its results depend on, as text. A replay is refused by a game with others. */
export function recordedGame({ tickRate, dimensions, bounds }: GameConfig): Record<string, string> {
  const edges =
    bounds &&
    Object.entries(bounds)
      .filter(([, edge]) => edge !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    tickRate: String(tickRate),
    dimensions: String(dimensions),
    bounds: edges ? `{ ${edges.map(([name, edge]) => `${name}: ${edge}`).join(', ')} }` : 'none',
  };
}

export const wordsOfHash = (hash: bigint): number[] =>
  [hash >> 32n, hash].map((word) => Number(BigInt.asIntN(32, word)));

export const hashOfWords = (high: number, low: number): bigint => (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
