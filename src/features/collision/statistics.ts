// Takes stock of the colliders in an index, for planning: how many there are of each filter and size, and how far
// they spread. It runs only when a plan has stopped fitting.
import * as format from './kernels/format.ts';

/** Colliders of about one size. `reach` is the largest half extent among them, in world units. */
export interface SizeClass {
  count: number;
  reach: number;
}

/** Colliders that are planned together. */
export interface Kind {
  /** Their layer and mask as a record has them, or undefined for a kind that takes any. */
  filter: number | undefined;
  count: number;
  /** By the float32 exponent of the reach, with gaps. */
  sizes: SizeClass[];
  /** Some of their positions, by axis. */
  samples: number[][];
}

/** A stretch of an index's records. */
export interface Records {
  floats: Float32Array;
  words: Int32Array;
  /** z and half depth, in a 3D game. */
  depths: Float32Array | undefined;
  start: number;
  end: number;
}

const SAMPLES = 1024;
/** More than the kernels' own padding, so that a plan made from these reaches fits. */
const REACH_MARGIN = 1.0001;

export function filtersMeet(a: number, b: number): boolean {
  return (a & (b >>> 16)) !== 0 && (b & (a >>> 16)) !== 0;
}

/** How many colliders have each filter that does not meet itself. */
export function countAloofFilters({ words, start, end }: Records): Map<number, number> {
  const counts = new Map<number, number>();
  for (let slot = start; slot < end; slot++) {
    const filter = words[slot * format.RECORD_WORDS + format.RECORD_FILTER];
    if (!filtersMeet(filter, filter)) counts.set(filter, (counts.get(filter) ?? 0) + 1);
  }
  return counts;
}

/** A kind for each of `filters`, and a last one for all other colliders. */
export function survey({ floats, words, depths, start, end }: Records, filters: readonly number[]): Kind[] {
  const kinds = [...filters, undefined].map((filter): Kind => ({ filter, count: 0, sizes: [], samples: [[], [], []] }));
  const reach = new Float32Array(1);
  const reachBits = new Int32Array(reach.buffer);
  const sampleEvery = Math.ceil((end - start) / SAMPLES);
  const reachOf = (centre: number, half: number): number => half + Math.abs(centre) * format.REACH_PER_DISTANCE;

  for (let slot = start; slot < end; slot++) {
    const at = slot * format.RECORD_WORDS;
    const own = filters.indexOf(words[at + format.RECORD_FILTER]);
    const kind = kinds[own < 0 ? filters.length : own];
    const x = floats[at + format.RECORD_X];
    const y = floats[at + format.RECORD_Y];
    const z = depths ? depths[2 * slot] : 0;
    reach[0] =
      REACH_MARGIN *
      Math.max(
        reachOf(x, floats[at + format.RECORD_HALF_X]),
        reachOf(y, floats[at + format.RECORD_HALF_Y]),
        depths ? reachOf(z, depths[2 * slot + 1]) : 0,
        1e-17,
      );
    const size = (kind.sizes[reachBits[0] >>> 23] ??= { count: 0, reach: 0 });
    size.count++;
    size.reach = Math.max(size.reach, reach[0]);
    if (kind.count++ % sampleEvery === 0) [x, y, z].forEach((value, axis) => kind.samples[axis].push(value));
  }
  return kinds;
}

/** The width of an even spread with the same middle half as these positions, which no outlier can stretch. */
export function spreadOf(samples: readonly number[]): number {
  const sorted = Float64Array.from(samples).sort();
  return 2 * (sorted[Math.floor(sorted.length * 0.75)] - sorted[Math.floor(sorted.length * 0.25)]);
}
