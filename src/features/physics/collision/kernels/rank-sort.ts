// Sorts a few different rows by counting, for each, how many are lower. Unlike an insertion sort, that has no branch to
// mispredict.
import { at, setInt } from '../../../../core/kernels/rows';

/** How many of sixteen words are below `limit`. */
// @inline
function countBelow(words: usize, limit: v128): i32 {
  const front = i16x8.narrow_i32x4_s(i32x4.gt_s(limit, v128.load(words)), i32x4.gt_s(limit, v128.load(words, 16)));
  const back = i16x8.narrow_i32x4_s(i32x4.gt_s(limit, v128.load(words, 32)), i32x4.gt_s(limit, v128.load(words, 48)));
  return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(front, back)));
}

/** `from` needs room for sixteen more words. */
// @inline
export function rankSort(from: usize, count: i32, to: usize): void {
  const end = at(from, count);
  const highest = i32x4.splat(i32.MAX_VALUE);
  v128.store(end, highest);
  v128.store(end, highest, 16);
  v128.store(end, highest, 32);
  v128.store(end, highest, 48);
  for (let next = from; next < end; next += 4) {
    const row = v128.load32_splat(next);
    let rank = countBelow(from, row);
    for (let words = at(from, 16); words < end; words = at(words, 16)) rank += countBelow(words, row);
    setInt(to, rank, load<i32>(next));
  }
}
