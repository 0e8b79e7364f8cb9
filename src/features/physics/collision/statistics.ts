// Counts the colliders of an index by layer, shape and size, and samples where they are, for planning. It runs only when
// a plan has stopped fitting.
import * as format from './kernels/format.ts';

/** A stretch of an index's records. */
export interface Records {
  floats: Float32Array;
  words: Int32Array;
  /** z and half depth, in a 3D game. */
  depths: Float32Array | undefined;
  start: number;
  end: number;
}

/** It accepts the colliders whose `filter & care` is `value`. */
export interface FilterTest {
  care: number;
  value: number;
  /** How many of them no earlier test accepts. */
  count: number;
}

/** Colliders of about one size. `reach` is the largest half extent among them on each axis, in world units. */
export interface SizeClass {
  count: number;
  reach: number[];
}

/** Colliders that pass the same filter test and have about the same proportions. */
export interface Population {
  test: FilterTest;
  count: number;
  /** By the float32 exponent of the largest reach, with gaps. */
  sizes: SizeClass[];
  /** Some of their positions, by axis. */
  samples: number[][];
}

const SAMPLES = 1024;
/** More than the kernels' own padding, so that a plan made from these reaches fits. */
const REACH_MARGIN = 1.0001;
const MIN_REACH = 1e-17;
/** Proportions are told apart in steps of this many doublings, up to MAX_THINNESS steps. */
const THINNESS_STEP = 3;
const MAX_THINNESS = 7;
const SQUARE = 0;

export function filtersMeet(a: number, b: number): boolean {
  return (a & (b >>> 16)) !== 0 && (b & (a >>> 16)) !== 0;
}

const filterAt = ({ words }: Records, slot: number): number => words[slot * format.RECORD_WORDS + format.RECORD_FILTER];

/** How many of the records have each filter, counting one in `step`. */
export function countFilters(records: Records, step = 1): Map<number, number> {
  const counts = new Map<number, number>();
  for (let slot = records.start; slot < records.end;) {
    const filter = filterAt(records, slot);
    let run = 0;
    for (; slot < records.end && filterAt(records, slot) === filter; slot += step) run++;
    counts.set(filter, (counts.get(filter) ?? 0) + run);
  }
  return counts;
}

/** The layers that at least `least` of the counted colliders are in. */
export function layersWithAtLeast(least: number, filterCounts: Iterable<[number, number]>): number {
  const counts = new Array<number>(16).fill(0);
  for (const [filter, count] of filterCounts)
    counts.forEach((_, bit) => (counts[bit] += ((filter >>> bit) & 1) * count));
  return counts.reduce((layers, count, bit) => (count >= least ? layers | (1 << bit) : layers), 0);
}

const centre = new Float32Array(3);
const reach = new Float32Array(3);
const reachBits = new Int32Array(reach.buffer);

/** Leaves a record's centre and reach above, and returns the float32 exponent of its largest reach. */
function measure({ floats, depths }: Records, slot: number): number {
  const at = slot * format.RECORD_WORDS;
  for (let axis = 0; axis < 3; axis++) {
    centre[axis] = axis < 2 ? floats[at + format.RECORD_X + axis] : depths ? depths[2 * slot] : 0;
    const half = axis < 2 ? floats[at + format.RECORD_HALF_X + axis] : depths ? depths[2 * slot + 1] : 0;
    reach[axis] = REACH_MARGIN * Math.max(half + Math.abs(centre[axis]) * format.REACH_PER_DISTANCE, MIN_REACH);
  }
  return Math.max(reachBits[0], reachBits[1], reachBits[2]) >>> 23;
}

/** How much shorter than its longest each axis of the measured record is, as one number. */
function proportions(exponent: number, dimensions: number): number {
  let key = SQUARE;
  for (let axis = 0; axis < dimensions; axis++) {
    const steps = Math.floor((exponent - (reachBits[axis] >>> 23)) / THINNESS_STEP);
    key = key * (MAX_THINNESS + 1) + Math.min(steps, MAX_THINNESS);
  }
  return key;
}

/** How many records have each of the proportions that are not about square. */
export function countThinShapes(records: Records): Map<number, number> {
  const counts = new Map<number, number>();
  for (let slot = records.start; slot < records.end; slot++) {
    const key = proportions(measure(records, slot), records.depths ? 3 : 2);
    if (key !== SQUARE) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/**
 * Puts each record with the first test that it passes. Those with one of the proportions `thinShapes` are kept apart,
 * and all others count as squares.
 */
export function splitIntoPopulations(records: Records, tests: FilterTest[], thinShapes: number[]): Population[] {
  const dimensions = records.depths ? 3 : 2;
  const shapes = [SQUARE, ...thinShapes];
  const populations = tests.flatMap((test) =>
    shapes.map((): Population => ({ test, count: 0, sizes: [], samples: [[], [], []].slice(0, dimensions) })),
  );
  const sampleEvery = tests.map(({ count }) => Math.ceil(count / SAMPLES));

  for (let slot = records.start; slot < records.end; slot++) {
    const filter = filterAt(records, slot);
    let test = 0;
    while ((filter & tests[test].care) !== tests[test].value) test++;
    const exponent = measure(records, slot);
    const shape = thinShapes.length > 0 ? thinShapes.indexOf(proportions(exponent, dimensions)) + 1 : 0;
    const population = populations[test * shapes.length + shape];
    const size = (population.sizes[exponent] ??= { count: 0, reach: new Array<number>(dimensions).fill(MIN_REACH) });
    const largest = Math.max(reach[0], reach[1], reach[2]);
    size.count++;
    for (let axis = 0; axis < dimensions; axis++) {
      size.reach[axis] = Math.max(size.reach[axis], shape > 0 ? reach[axis] : largest);
    }
    if (population.count++ % sampleEvery[test] === 0) {
      population.samples.forEach((samples, axis) => samples.push(centre[axis]));
    }
  }
  return populations.filter(({ count }) => count > 0);
}

/** The width of an even spread with the same middle half as these positions, which no outlier can stretch. */
export function spreadOf(samples: readonly number[]): number {
  const sorted = Float64Array.from(samples).sort();
  return 2 * (sorted[Math.floor(sorted.length * 0.75)] - sorted[Math.floor(sorted.length * 0.25)]);
}
