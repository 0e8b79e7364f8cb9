import { array, defineMemory, eachChunk, eachRow, filterWords, perThread } from '../../core/memory/regions.ts';
import { BODY_BATCH, BODY_WORDS } from '../collision/kernels/format.ts';

export const solidsMemory = defineMemory('solids', {
  filter: filterWords,
  /** Two planes of bodies by slot, which the passes read and write in turn. */
  bodies: array(Float32Array, ({ rows }) => 2 * rows * BODY_WORDS),
  /** For each row that has a body, its slot. It has the sign bit if nothing can push the body. */
  slots: array(Int32Array, eachRow),
  /** For each row with a fast body, the part of its path that lies beyond the static it hit. */
  restsOfPaths: array(Float32Array, ({ rows }) => 4 * rows),
  /** For each work item, the addresses of its first link and of their end. */
  linkSpans: array(Int32Array, (sizing) => 2 * eachChunk(BODY_BATCH)(sizing)),
});

export const wallsMemory = defineMemory('walls', {
  /** This thread's current body, as vectors. */
  scratch: perThread(Float32Array, 16),
});
