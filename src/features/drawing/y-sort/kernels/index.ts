import { ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { chunkEnd, chunkStart, getFour, getInt, matchFour, setFour } from '../../../../core/kernels/rows';
import { entities, has, masksOf, SortByY, ySort } from '../../../../generated/layout';
import { nearestWith, ownerOf, worldFour } from '../../view/kernels/extras';
import { DIGIT_BITS, LAYER_WORLD, LENS_DOWN } from '../../view/kernels/format';
import { keysEndOf, keysOf, summarizeKeys } from '../../view/kernels/order';
import { lens } from '../../view/kernels/shared';

/** A rank takes two passes of the sort. */
const RANKS = 1 << (2 * DIGIT_BITS);
const HALF_RANKS: f32 = <f32>(RANKS >> 1);

/**
 * Gives each row of a chunk a rank from 1 by the y of its feet, or 0 if it has no `SortByY`. Half of all ranks lie within
 * `reach` of `middle`, and the rest are spread ever more thinly over all other places.
 */
export function rankChunk(item: i32, rowCount: i32): void {
  const middle = f32x4.splat(load<f32>(ySort.range));
  const scale = f32x4.splat(lens(LENS_DOWN) / load<f32>(ySort.range, 4));
  const one = f32x4.splat(1);
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    const feet = f32x4.add(worldFour(row, getFour(entities.masks, row), false), getFour(SortByY.offset, row));
    const away = f32x4.mul(f32x4.sub(feet, middle), scale);
    // Each step keeps the order, however it rounds.
    const size = f32x4.sub(one, f32x4.div(one, f32x4.add(one, f32x4.abs(away))));
    const share = v128.or(size, v128.and(away, f32x4.splat(-0.0)));
    // Adding 2²³ leaves a whole number in the low bits.
    const rank = f32x4.add(f32x4.mul(share, f32x4.splat(HALF_RANKS - 1)), f32x4.splat(HALF_RANKS + 8388608));
    const sorted = matchFour(getFour(masksOf.SortByY, row), has.SortByY, 0);
    setFour(ySort.ranks, row, v128.and(v128.and(rank, i32x4.splat(RANKS - 1)), sorted));
  }
}

// @inline
function keptFor(key: usize): usize {
  return ySort.keys + ((<usize>(load<i32>(key) & ROW_MASK)) << 3);
}

/** Sprites that are not sorted by y get the lowest key, and so keep their order behind the others. */
export function keyByY(piece: i32, keepsKeys: i32): void {
  const ranks = ySort.ranks;
  const rowStride = entities.rowStride;
  for (let key = keysOf(piece, 0), end = keysEndOf(piece, 0); key < end; key += 8) {
    const own = load<u64>(key);
    const index = (<i32>own) & ROW_MASK;
    if (keepsKeys) store<u64>(keptFor(key), own);
    let rank = index < rowStride ? getInt(ranks, index) : 0;
    if (rank == 0) {
      const row = nearestWith(ownerOf(key), masksOf.SortByY, has.SortByY);
      if (row >= 0) rank = getInt(ranks, row);
    }
    if (own >> (32 + ROW_BITS) != LAYER_WORLD) rank = 0;
    store<u64>(key, ((<u64>rank) << ROW_BITS) | index);
  }
  summarizeKeys(piece, 0);
}

export function restoreKeys(piece: i32, passes: i32): void {
  for (let key = keysOf(piece, passes), end = keysEndOf(piece, passes); key < end; key += 8) {
    store<u64>(key, load<u64>(keptFor(key)));
  }
  summarizeKeys(piece, passes);
}
