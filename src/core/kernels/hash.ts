// Hashes of columns and plain memory: 64-bit ones for `world.hash()`, and quick checksums.
import { entities } from '../../generated/layout';
import { BLOCK_ROWS } from './constants';
import { at, getInt } from './rows';

const FLOAT_EXPONENT = 0x7f800000;

// @inline
export function absorb(hash: u64, value: u64): u64 {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93;
  return hash ^ (hash >> 29);
}

/** Hashes a column over the rows whose word in the plane `masks` has `bit`, or gives 0 if there are none. */
export function hashColumn(seed: i32, masks: usize, bit: i32, column: usize, isFloat: bool, rowCount: i32): u64 {
  let hash: u64 = 0;
  for (let row = 0; row < rowCount; row++) {
    if ((getInt(masks, row) & bit) == 0) continue;
    let value = getInt(column, row);
    // The bits of a NaN differ between machines.
    if (isFloat && (value & 0x7fffffff) > FLOAT_EXPONENT) value = -1;
    hash = absorb(hash + <u64>seed, ((<u64>getInt(entities.handles, row)) << 32) | (<u64>(<u32>value)));
  }
  return hash;
}

export function hashWords(seed: i32, words: usize, count: i32): u64 {
  let hash = absorb(1, <u64>seed);
  for (let i = 0; i < count; i++) hash = absorb(hash, <u64>getInt(words, i));
  return hash;
}

/** A quick checksum of `count` groups of four words, for the spot check. It depends on where each word is. */
export function sumWords(words: usize, count: i32): i32 {
  let sum = i32x4.splat(0);
  let weighted = sum;
  for (let i = 0; i < count; i++) {
    sum = i32x4.add(sum, v128.load(words + ((<usize>i) << 4)));
    weighted = i32x4.add(weighted, sum);
  }
  let hash = absorb(i64x2.extract_lane(sum, 0), 0);
  hash = absorb(hash, i64x2.extract_lane(sum, 1));
  hash = absorb(hash, i64x2.extract_lane(weighted, 0));
  return <i32>absorb(hash, i64x2.extract_lane(weighted, 1));
}

/** The same for a column, over the blocks in which a row may have its component. `plane` is the summaries' plane. */
export function sumColumn(column: usize, plane: i32, bit: i32, rowCount: i32): i32 {
  const blocks = (rowCount + BLOCK_ROWS - 1) / BLOCK_ROWS;
  let hash = 0;
  for (let start = 0; start < blocks; start++) {
    let end = start;
    while (end < blocks && getInt(entities.summaries, plane + end) & bit) end++;
    if (end > start) hash = hash * 31 + sumWords(at(column, start * BLOCK_ROWS), ((end - start) * BLOCK_ROWS) >> 2);
    start = end;
  }
  return hash;
}
