// kernels/field.ts describes a field. Pages that a small map or an unused field never touches cost nothing.
import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { array, constant, defineMemory, eachRow, perThread, type Sizing } from '../../../core/memory/regions.ts';
import { paddedCells, type GridLimits } from '../tilemap/memory.ts';
import { BUCKETS, FIELD_BYTES, HEADER_WORDS, PAGE_WORDS, SETTLE_PERIOD } from './kernels/format.ts';

export interface NavigationLimits extends GridLimits {
  fields: number;
  /** A radius for each field. */
  clearance: number[];
}

type Limits = Sizing & NavigationLimits;

/** With the border, a last line of corners, and room for SIMD loops to run over. */
const cellsOf = (limits: Limits): number => (paddedCells(limits, 3) + 127) & -64;
/** A corner is queued at most once from a goal and once by each neighbour, and each bucket has a page that is not full. */
const queueWordsOf = (limits: Limits): number =>
  (Math.ceil((5 * cellsOf(limits)) / (PAGE_WORDS - 1)) + BUCKETS + 1) * PAGE_WORDS;
const eachCellOfEachCopy = (limits: Limits): number => 2 * limits.fields * cellsOf(limits);

export const navigationMemory = defineMemory('navigation', {
  fields: constant<Limits>('i32', ({ fields }) => fields),
  rules: constant('i32', ({ rules }) => rules),
  cells: constant('i32', cellsOf),
  maxGoals: constant('i32', eachRow),
  header: array(Int32Array, HEADER_WORDS),
  /** For each field, 1 + the copy that walkers read, or 0, or PENDING. Field n has the copies 2n and 2n + 1. */
  shown: array(Int32Array, ({ fields }: Limits) => fields),
  /** Two words for each work item: a copy and its budget. */
  work: array(Int32Array, ({ fields }: Limits) => 2 * fields),
  /** For each row, what settling has decided: see kernels/format.ts. All are 0 between ticks. */
  verdicts: array(Int32Array, eachRow),
  /** For each field, the distance within which a walker may touch a goal or one that has arrived, in this tick. */
  crowdReach: array(Float32Array, ({ fields }: Limits) => fields),
  /** For each goal of each field, the area of the crowd there. Each thread has a running sum for one such crowd. */
  crowdAreas: array(BigInt64Array, ({ fields, rows }: Limits) => fields * rows),
  arrivals: perThread(BigInt64Array, 2),
  /** Room for the class `Course`. */
  course: perThread(Float32Array, 5),
  /** The walkers of one chunk that may settle. */
  candidates: perThread(Int32Array, CHUNK_ROWS / SETTLE_PERIOD),
  candidateRadii: perThread(Float32Array, CHUNK_ROWS / SETTLE_PERIOD),

  records: array(Uint8Array, ({ fields }: Limits) => 2 * fields * FIELD_BYTES),
  goals: array(Float32Array, ({ fields, rows }: Limits) => 2 * fields * 2 * rows),
  costs: array(Uint8Array, eachCellOfEachCopy),
  distances: array(Float32Array, eachCellOfEachCopy),
  headings: array(Int32Array, eachCellOfEachCopy),
  /** Some corners whose turn it is, their neighbours, and the distances that those are offered. */
  batch: perThread(Int32Array, PAGE_WORDS),
  offeredCorners: perThread(Int32Array, 4 * PAGE_WORDS),
  offeredDistances: perThread(Float32Array, 4 * PAGE_WORDS),
  // Only one copy of a field is worked out at a time.
  tolls: array(Uint8Array, (limits: Limits) => limits.fields * cellsOf(limits)),
  tops: array(Int32Array, ({ fields }: Limits) => fields * BUCKETS),
  queueWords: constant('i32', queueWordsOf),
  pages: array(Int32Array, (limits: Limits) => limits.fields * queueWordsOf(limits)),
});
