// The check that a peer and Shoal are doing the same job.
import type { Bodies } from './bodies.ts';

/** Positions may differ in their last bits, which far from the origin are worth a few thousandths of a unit. */
const ROUNDING = 0.01;

function keysOf(pairs: ArrayLike<number>, count: number): Set<number> {
  const keys = new Set<number>();
  for (let i = 0; i < pairs.length; i += 2) {
    keys.add(Math.min(pairs[i], pairs[i + 1]) * count + Math.max(pairs[i], pairs[i + 1]));
  }
  return keys;
}

/** Throws unless the lists hold the same pairs, apart from any that only just touch or only just miss. */
export function checkSamePairs(name: string, bodies: Bodies, own: number[], theirs: number[]): void {
  const { count } = bodies;
  const [ownKeys, theirKeys] = [keysOf(own, count), keysOf(theirs, count)];
  if (ownKeys.size === 0) throw new Error('Shoal found no pairs, so there is nothing to compare.');
  for (const [keys, others, finder, misser] of [
    [ownKeys, theirKeys, 'Shoal', name],
    [theirKeys, ownKeys, name, 'Shoal'],
  ] as const) {
    for (const key of keys) {
      const [a, b] = [Math.floor(key / count), key % count];
      if (others.has(key) || bodies.margin(a, b) <= ROUNDING) continue;
      throw new Error(`${finder} found that ${a} touches ${b}, and ${misser} did not.`);
    }
  }
}
