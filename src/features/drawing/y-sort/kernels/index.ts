import { ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat } from '../../../../core/kernels/rows';
import { has, masksOf, SortByY, ySort } from '../../../../generated/layout';
import { nearestWith, ownerOf, worldY } from '../../view/kernels/extras';
import { LAYER_WORLD, LENS_DOWN } from '../../view/kernels/format';
import { keysEndOf, keysOf, summarizeKeys } from '../../view/kernels/order';
import { depthsOf, lens } from '../../view/kernels/shared';

// @inline
function keptFor(key: usize): usize {
  return ySort.keys + ((<usize>(load<i32>(key) & ROW_MASK)) << 3);
}

/** Sprites that are not sorted by y get the lowest key, and so keep their order behind the others. */
export function keyByY(piece: i32): void {
  for (let key = keysOf(piece, 0), end = keysEndOf(piece, 0); key < end; key += 8) {
    const own = load<u64>(key);
    store<u64>(keptFor(key), own);
    const inWorld = own >> (32 + ROW_BITS) == LAYER_WORLD;
    const row = inWorld ? nearestWith(ownerOf(key), masksOf.SortByY, has.SortByY) : -1;
    let depth: u32 = 0;
    if (row >= 0) {
      const feet = (worldY(row) + getFloat(SortByY.offset, row)) * lens(LENS_DOWN);
      depth = i32x4.extract_lane(depthsOf(f32x4.splat(feet)), 0);
    }
    store<u64>(key, ((<u64>depth) << ROW_BITS) | (own & ROW_MASK));
  }
  summarizeKeys(piece, 0);
}

export function restoreKeys(piece: i32, passes: i32): void {
  for (let key = keysOf(piece, passes), end = keysEndOf(piece, passes); key < end; key += 8) {
    store<u64>(key, load<u64>(keptFor(key)));
  }
  summarizeKeys(piece, passes);
}
