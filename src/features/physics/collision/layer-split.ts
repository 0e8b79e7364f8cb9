// Decides which layers get groups of their own in an index. A query skips every group that has none of its layers, but
// finding pairs across two groups costs more than within one. So layers that meet are kept apart only once queries have
// shown that they need it. No result depends on any of this.
import { ALL_LAYERS } from './components.ts';
import { SOUGHT_LAYERS, STATIC_INDEX, WASTE_WORDS, WASTED_CANDIDATES, WASTEFUL_LAYERS } from './kernels/format.ts';
import { layersWithAtLeast, type FilterTest } from './statistics.ts';

/** Fewer colliders than this do not repay a group of their own. */
const MIN_GROUP_MEMBERS = 64;
/** A layer is rare when fewer than this share of the colliders are in it. */
const RARE_SHARE = 1 / 64;
/** A query can afford to pass over this many colliders of other layers. */
export const FEW_COLLIDERS = 1024;

/** Queries get at most this many groups of their own, each with at least this many members. */
const MAX_SOUGHT_SETS = 8;
const MIN_SOUGHT_MEMBERS = 256;
/** Between two builds, queries may pass over this many candidates for each member of the index. */
const WASTE_PER_MEMBER = 1 / 4;

/** The layers that the queries of one index tell apart. */
export class SoughtLayers {
  private readonly words: Int32Array;

  /** The kernels report into `waste`. The statics' index is seldom built, so it separates all layers at once. */
  constructor(waste: Int32Array, index: number) {
    this.words = waste.subarray(index * WASTE_WORDS);
    if (index === STATIC_INDEX) this.words[SOUGHT_LAYERS] = ALL_LAYERS;
  }

  get layers(): number {
    return this.words[SOUGHT_LAYERS];
  }

  /** Whether queries have wasted enough since the last build to repay a new plan. */
  needPlan(members: number): boolean {
    return this.words[WASTED_CANDIDATES] > members * WASTE_PER_MEMBER + MIN_SOUGHT_MEMBERS;
  }

  /** Call at each build. Adds the wasteful layers to `layers` if that repays a new plan, and returns whether it did. */
  update(members: number): boolean {
    const { words } = this;
    const grows = this.needPlan(members);
    if (grows) words[SOUGHT_LAYERS] |= words[WASTEFUL_LAYERS];
    words[WASTED_CANDIDATES] = words[WASTEFUL_LAYERS] = 0;
    return grows;
  }
}

/** The keys with the highest counts, among those that repay a group. */
export function commonest(counts: Map<number, number>, most: number, least = MIN_GROUP_MEMBERS): number[] {
  return [...counts]
    .filter(([, count]) => count >= least)
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([key]) => key);
}

/**
 * Returns the groups' filter tests, in the order in which a collider tries them. Every counted filter passes one.
 *
 * First come up to `maxApart` layers whose colliders ignore each other, as bullets do: in a shared grid they would be
 * tested against each other in vain. Then come the colliders that differ in the `sought` layers. The rest go by common
 * layers and then ever rarer ones, so that a search for the one player does not pass over all the enemies.
 */
export function splitByLayer(filterCounts: Map<number, number>, maxApart: number, sought: number): FilterTest[] {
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

  const soughtSets = new Map<number, number>();
  for (const [filter, count] of left) soughtSets.set(filter & sought, (soughtSets.get(filter & sought) ?? 0) + count);
  if (soughtSets.size > 1) {
    for (const set of commonest(soughtSets, MAX_SOUGHT_SETS, MIN_SOUGHT_MEMBERS)) take(sought, set);
  }

  for (let layers = 0; total() > FEW_COLLIDERS;) {
    const common = layersWithAtLeast(total() * RARE_SHARE, left);
    if ((common & ~layers) === 0) break;
    layers |= common;
    take(ALL_LAYERS & ~layers, 0);
  }
  take(0, 0);
  return tests;
}
