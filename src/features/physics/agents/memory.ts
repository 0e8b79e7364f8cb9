// kernels/format.ts describes these.
import { BLOCK_ROWS } from '../../../core/kernels/constants.ts';
import { array, defineMemory, filterWords, perThread } from '../../../core/memory/regions.ts';
import { MAX_GROUPS } from '../collision/kernels/format.ts';
import * as format from './kernels/format.ts';

export const agentsMemory = defineMemory('agents', {
  filter: filterWords,
  colliders: filterWords,
  header: array(Int32Array, format.HEADER_WORDS),
  bodies: array(Int32Array, ({ rows }) => rows * format.BODY_WORDS),
  shoves: array(Int32Array, ({ rows }) => rows * format.SHOVE_WORDS),
  /** For each group of the moving index, half the number of its stripes. */
  stripes: array(Int32Array, MAX_GROUPS),
  overlaps: perThread(Int32Array, format.OVERLAP_COLUMNS * (format.OVERLAP_BATCH + 16)),
  block: perThread(Float32Array, 8 * BLOCK_ROWS),
});
