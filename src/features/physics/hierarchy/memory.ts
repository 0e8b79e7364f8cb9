import { CHUNK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { array, defineMemory, eachChunk, eachRow, scratch } from '../../../core/memory/regions.ts';

export const hierarchyMemory = defineMemory('hierarchy', {
  /** For each row, the wave that finished it, or `PENDING`. Only the thread that holds its chunk writes it. */
  waves: scratch('hierarchy', Int32Array, eachRow),
  /** The first rows of unfinished quads. A chunk's list starts at the index of its first quad. */
  pending: scratch('hierarchy', Int32Array, eachChunk(4)),
  /** For each work item, the length of that list, and the unfinished rows in it. */
  quadCounts: scratch('hierarchy', Int32Array, eachChunk(CHUNK_ROWS)),
  pendingCounts: scratch('hierarchy', Int32Array, eachChunk(CHUNK_ROWS)),
  /** One row's ancestors, as a stack for the lead. */
  line: array(Int32Array, eachRow),
  /** For each row, the epoch in which it and its ancestors were last composed; see composer.ts. */
  epochs: array(Int32Array, eachRow),
});

/** Positions as they were when the running system began; see positions.ts. */
export const frozenMemory = defineMemory('frozen', {
  x: array(Float32Array, eachRow),
  y: array(Float32Array, eachRow),
  z: array(Float32Array, ({ rows, game }) => (game.dimensions === 3 ? rows : 0)),
  /** Which chunks have been copied. */
  chunks: array(Uint8Array, eachChunk(SYSTEM_CHUNK_ROWS)),
});
