import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import { array, constant, defineMemory, eachChunk, eachRow, filterWords, scratch } from '../memory/regions.ts';
import type { Sizing } from '../memory/regions.ts';

const eachSummary = ({ maskWords, rows }: Sizing): number => (maskWords * rows) / BLOCK_ROWS;

export const entities = defineMemory('entities', {
  maskWords: constant('i32', ({ maskWords }) => maskWords),
  rowStride: constant('i32', eachRow),
  blockStride: constant('i32', eachChunk(BLOCK_ROWS)),
  rowCount: array(Int32Array, 1),
  /** One plane of `rowStride` words for each word of a mask. */
  masks: array(Uint32Array, ({ maskWords, rows }) => maskWords * rows),
  /** In the same form, at least the components that each row has lost since its columns were last cleared. */
  leftovers: array(Uint32Array, ({ maskWords, rows }) => maskWords * rows),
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
  /** One column without its free rows, while it is saved. */
  packed: scratch('saving', Int32Array, eachRow),
});

const eachField = ({ components }: Sizing): number => components.reduce((sum, { list }) => sum + list.names.length, 0);

/** Every component's fields in one list. Those of component i run from `firstFields[i]` to `firstFields[i + 1]`. */
export const catalog = defineMemory('catalog', {
  firstFields: array(Int32Array, ({ components }) => components.length + 1),
  /** Each field's column, as an address. */
  columns: array(Uint32Array, eachField),
  isFloat: array(Int32Array, eachField),
  /** As the bits that a column holds. */
  defaults: array(Int32Array, eachField),
});

/** The rows that a kernel wants destroyed: see `markRow` and `Edits.destroyMarked`. */
export const rowMarks = defineMemory('rowMarks', {
  any: array(Int32Array, 1),
  bits: array(Int32Array, ({ rows }) => rows / 32),
});

/** See row-allocator.ts. */
export const allocation = defineMemory('allocation', {
  queue: array(Uint32Array, ({ capacity }) => capacity),
  spent: array(Uint32Array, ({ capacity }) => capacity),
  held: array(Uint32Array, ({ capacity }) => capacity),
  births: array(Uint32Array, ({ capacity }) => capacity),
});
