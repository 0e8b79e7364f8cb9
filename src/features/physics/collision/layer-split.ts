// Decides which layers get groups of their own in an index.
import { ALL_LAYERS } from './components.ts';
import { layersWithAtLeast, type FilterTest } from './statistics.ts';

/** Fewer colliders than this do not repay a group of their own. */
export const MIN_GROUP_MEMBERS = 64;
/** A layer is rare when fewer than this share of the colliders are in it. */
const RARE_SHARE = 1 / 64;
/** A query can afford to pass over this many colliders of other layers. */
export const FEW_COLLIDERS = 1024;

/** The keys with the highest counts, among those that repay a group. */
export function commonest(counts: Map<number, number>, most: number): number[] {
  return [...counts]
    .filter(([, count]) => count >= MIN_GROUP_MEMBERS)
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([key]) => key);
}

/**
 * Tests to be tried in order, of which each counted filter passes at least one.
 *
 * First come up to `maxApart` layers whose colliders ignore each other, as bullets do: in a shared grid they would be
 * tested against each other in vain. Then come the common layers, and then ever rarer ones, so that a search for the one
 * player does not wade through all the enemies.
 */
export function splitByLayer(filterCounts: Map<number, number>, maxApart: number): FilterTest[] {
  const tests: FilterTest[] = [];
  let left = [...filterCounts];
  const total = (): number => left.reduce((sum, [, count]) => sum + count, 0);
  const take = (care: number, value: number): void => {
    const before = total();
    left = left.filter(([filter]) => (filter & care) !== value);
    tests.push({ care, value, count: before - total() });
  };

  const selfIgnoring = new Map<number, number>();
  for (const [filter, count] of left) {
    const layer = filter & ALL_LAYERS;
    if ((layer & (filter >>> 16)) === 0) selfIgnoring.set(layer, (selfIgnoring.get(layer) ?? 0) + count);
  }
  for (const layer of commonest(selfIgnoring, maxApart)) take(ALL_LAYERS | (layer << 16), layer);

  for (let layers = 0; total() > FEW_COLLIDERS;) {
    const common = layersWithAtLeast(total() * RARE_SHARE, left);
    if ((common & ~layers) === 0) break;
    layers |= common;
    take(ALL_LAYERS & ~layers, 0);
  }
  take(0, 0);
  return tests;
}
