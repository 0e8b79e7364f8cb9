import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import { array, constant, defineMemory, eachChunk, eachRow, filterWords, type Sizing } from '../memory/regions.ts';

const eachSummary = ({ maskWords, rows }: Sizing): number => (maskWords * rows) / BLOCK_ROWS;

export const entities = defineMemory('entities', {
  maskWords: constant('i32', ({ maskWords }) => maskWords),
  rowStride: constant('i32', eachRow),
  blockStride: constant('i32', eachChunk(BLOCK_ROWS)),
  rowCount: array(Int32Array, 1),
  /** One plane of `rowStride` words for each word of a mask. */
  masks: array(Uint32Array, ({ maskWords, rows }) => maskWords * rows),
  /** For each block, at least the OR of its rows' masks. One plane of `blockStride` words for each word of a mask. */
  summaries: array(Uint32Array, eachSummary),
  /** The bits that each summary has lost; see history.ts. */
  history: array(Uint32Array, eachSummary),
  /** Each row's entity, or 0 if it has none. */
  handles: array(Uint32Array, eachRow),
  /** The chunks that the current phase works on. */
  chunks: array(Int32Array, eachChunk(SYSTEM_CHUNK_ROWS)),
  /** The selector's latest query, and the rows that it found. */
  filter: filterWords,
  found: array(Uint32Array, eachRow),
});

/** See row-allocator.ts. */
export const allocation = defineMemory('allocation', {
  queue: array(Uint32Array, ({ capacity }) => capacity),
  waiting: array(Uint32Array, ({ capacity }) => capacity),
  births: array(Uint32Array, ({ capacity }) => capacity),
});
