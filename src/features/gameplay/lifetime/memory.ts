import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { defineMemory, eachChunk, eachRow, scratch } from '../../../core/memory/regions.ts';

export const expiryMemory = defineMemory('expiry', {
  /** Rows whose time is up. A chunk's list starts at its first row. */
  rows: scratch('lifetimes', Uint32Array, eachRow),
  counts: scratch('lifetimes', Int32Array, eachChunk(CHUNK_ROWS)),
});
