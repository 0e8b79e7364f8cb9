// A replay's log is a stream of words: all that reached the world from outside, in order, with the ticks between.
// Each entry is one of these codes and then its operands. The codes are stored in files, so they never change.

export const TICK = 1;
/** A slot or an entity, then the words of an input. */
export const INPUT = 2;
/** A slot or an entity. Its last input comes again, with the next sequence. */
export const SAME_INPUT = 3;
/** A place in the manifest's `events`, then a word for each field. */
export const EVENT = 4;
/** 0 or 1. */
export const PAUSED = 5;
/** A place in the manifest's `resets`, or in its `loads`. */
export const RESET = 6;
export const LOAD = 7;
/** The high and the low word of the world's hash at this point. */
export const HASH = 8;

/** The options of a world that its results depend on. A replay runs with those that it was recorded with. */
export const RECORDED_SETTINGS = ['capacity', 'seed', 'maxContacts', 'maxEvents', 'maxCommandBytes'] as const;

export function hashWords(hash: string): number[] {
  return [hash.slice(0, 8), hash.slice(8)].map((digits) => parseInt(digits, 16) | 0);
}
