// The pairs of entities that have events, and which of them began and ended. A list of pairs is a column of A and then
// one of B, `maxContacts` apart, in order of their rows.
import { ROW_MASK } from '../../../core/kernels/constants';
import { at, getInt, setInt } from '../../../core/kernels/rows';
import { collision, touching } from '../../../generated/layout';
import { HEADER_BEGAN, HEADER_ENDED } from './format';

// @inline
export function setPair(pairs: usize, index: i32, a: i32, b: i32): void {
  setInt(pairs, index, a);
  setInt(pairs, collision.maxContacts + index, b);
}

/** The rows of a pair as one number, or past the end of its list the largest number. */
// @inline
function rowsOfPair(pairs: usize, index: i32, count: i32): u64 {
  if (index == count) return u64.MAX_VALUE;
  return (
    ((<u64>(getInt(pairs, index) & ROW_MASK)) << 32) | (<u64>(getInt(pairs, collision.maxContacts + index) & ROW_MASK))
  );
}

/** Merges this pass's pairs with the last one's into `began` and `ended`, and makes them the last. */
export function diffPairs(currentCount: i32, previousCount: i32): void {
  const toB = collision.maxContacts;
  let began = 0,
    ended = 0;
  for (let now = 0, then = 0; now < currentCount || then < previousCount;) {
    const nowRows = rowsOfPair(touching.current, now, currentCount);
    const thenRows = rowsOfPair(touching.previous, then, previousCount);
    const nowA = getInt(touching.current, now),
      nowB = getInt(touching.current, toB + now);
    const thenA = getInt(touching.previous, then),
      thenB = getInt(touching.previous, toB + then);
    const goesOn = nowRows == thenRows && nowA == thenA && nowB == thenB;
    if (nowRows <= thenRows) {
      if (!goesOn) setPair(touching.began, began++, nowA, nowB);
      now++;
    }
    if (thenRows <= nowRows) {
      if (!goesOn) setPair(touching.ended, ended++, thenA, thenB);
      then++;
    }
  }
  memory.copy(touching.previous, touching.current, currentCount * 4);
  memory.copy(at(touching.previous, toB), at(touching.current, toB), currentCount * 4);
  setInt(collision.header, HEADER_BEGAN, began);
  setInt(collision.header, HEADER_ENDED, ended);
}
