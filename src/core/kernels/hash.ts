// 64-bit hashes of columns and plain memory, for `world.hash()`.
import { entities } from '../../generated/layout';
import { getInt } from './rows';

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
