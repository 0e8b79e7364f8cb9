// Sorts the few distinct rows that a query has found. Both methods avoid the branches of an insertion sort.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at, setInt } from '../../../../core/kernels/rows';

/** How many of sixteen words are below `limit`. */
// @inline
function countBelow(words: usize, limit: v128): i32 {
  const front = i16x8.narrow_i32x4_s(i32x4.gt_s(limit, v128.load(words)), i32x4.gt_s(limit, v128.load(words, 16)));
  const back = i16x8.narrow_i32x4_s(i32x4.gt_s(limit, v128.load(words, 32)), i32x4.gt_s(limit, v128.load(words, 48)));
  return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(front, back)));
}

/** Counts, for each row, how many are lower. */
function sortByRank(from: usize, count: i32, to: usize): void {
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

// @inline
function reversed(four: v128): v128 {
  return i32x4.shuffle(four, four, 3, 2, 1, 0);
}

/** Sorts four numbers that rise and then fall, or are a rotation of such. */
// @inline
function sortBitonic(four: v128): v128 {
  let other = i32x4.shuffle(four, four, 2, 3, 0, 1);
  four = i32x4.shuffle(i32x4.min_s(four, other), i32x4.max_s(four, other), 0, 1, 6, 7);
  other = i32x4.shuffle(four, four, 1, 0, 3, 2);
  return i32x4.shuffle(i32x4.min_s(four, other), i32x4.max_s(four, other), 0, 5, 2, 7);
}

/** Four of the rows from `first` on, in order. Those past `count` are higher than any row. */
// @inline
function sortedFour(from: usize, first: i32, count: v128): v128 {
  const isPast = i32x4.gt_s(i32x4.add(i32x4.splat(first), i32x4(1, 2, 3, 4)), count);
  const four = v128.or(v128.and(v128.load(at(from, first)), i32x4.splat(ROW_MASK)), i32x4.shr_u(isPast, 1));
  const other = i32x4.shuffle(four, four, 1, 0, 3, 2);
  return sortBitonic(i32x4.shuffle(i32x4.min_s(four, other), i32x4.max_s(four, other), 0, 5, 6, 3));
}

/** A bitonic sorting network, which stays in registers. */
// @inline
function sortSixteen(from: usize, count: i32, to: usize): void {
  const counts = i32x4.splat(count);
  const first = sortedFour(from, 0, counts);
  const second = reversed(sortedFour(from, 4, counts));
  const third = sortedFour(from, 8, counts);
  const fourth = reversed(sortedFour(from, 12, counts));
  // Eight that rise, and eight that fall.
  const a = sortBitonic(i32x4.min_s(first, second));
  const b = sortBitonic(i32x4.max_s(first, second));
  const c = reversed(sortBitonic(i32x4.max_s(third, fourth)));
  const d = reversed(sortBitonic(i32x4.min_s(third, fourth)));
  const lowFront = i32x4.min_s(a, c);
  const lowBack = i32x4.min_s(b, d);
  const highFront = i32x4.max_s(a, c);
  const highBack = i32x4.max_s(b, d);
  v128.store(to, sortBitonic(i32x4.min_s(lowFront, lowBack)));
  v128.store(to, sortBitonic(i32x4.max_s(lowFront, lowBack)), 16);
  v128.store(to, sortBitonic(i32x4.min_s(highFront, highBack)), 32);
  v128.store(to, sortBitonic(i32x4.max_s(highFront, highBack)), 48);
}

/** It may overwrite the sixteen words after those at `from`, and the first sixteen at `to`. */
// @inline
export function sortRows(from: usize, count: i32, to: usize): void {
  if (count <= 16) sortSixteen(from, count, to);
  else sortByRank(from, count, to);
}
