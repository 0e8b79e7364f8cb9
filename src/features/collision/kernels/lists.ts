// Puts contacts into an order that depends only on the world: by row, with a counting sort in two phases. The first
// splits each block of contacts by range of rows; the second sorts each range. Everything that a game sees of its
// contacts comes from here, which leaves the index free to find them in any order.
//
// An entry is 64 bits: the row within its range (10 bits), the other row (22), the contact (31), and whether the row
// is the contact's B (1).
import { ROW_BITS, ROW_MASK } from '../../../core/kernels/constants';
import { at, getFloat, getInt, setFloat, setInt } from '../../../core/kernels/rows';
import { collision, contacts, entities, game, lists, ordered, touching } from '../../../generated/layout';
import {
  CONTACT_BLOCK,
  HEADER_BEGAN,
  HEADER_CONTACTS,
  HEADER_ENDED,
  HEADER_TAGS,
  LIST_EVENTS,
  LIST_ORDERED,
} from './format';
import { RANGE_ROWS, RANGE_SHIFT, TAG_EVENTS, TAG_SWEPT } from './format';
import { accumulate } from './memory';

/** A row with more entries than this is sorted by radix. */
const LONG_LIST = 48;

// @inline
export function entryAt(list: i32, index: i32): usize {
  return lists.entries + ((<usize>(min(list, LIST_ORDERED) * 2 * collision.maxContacts + index)) << 3);
}

// @inline
export function otherRowOf(entry: u64): i32 {
  return (<i32>(entry >> 32)) & ROW_MASK;
}

// @inline
export function contactOf(entry: u64): i32 {
  return <i32>((<u32>entry) >>> 1);
}

// @inline
export function timeOf(contact: i32): f32 {
  return getInt(contacts.rowA, contact) & TAG_SWEPT ? getFloat(contacts.time, contact) : 0;
}

// @inline
function startsOfBlock(block: i32, ranges: i32): usize {
  return at(lists.splitStarts, block * ((ranges + 4) & -4));
}

// @inline
function bump(counters: usize, index: i32, by: i32): i32 {
  const value = getInt(counters, index) + by;
  setInt(counters, index, value);
  return value;
}

// @inline
function splitEntry(entries: usize, starts: usize, row: i32, other: i32, reference: i32): void {
  const entry = ((<u64>((row << ROW_BITS) | other)) << 32) | (<u64>reference);
  store<u64>(entries + ((<usize>bump(starts, row >>> RANGE_SHIFT, -1)) << 3), entry);
}

export function splitContacts(block: i32, list: i32, ranges: i32): void {
  const first = block * CONTACT_BLOCK;
  const end = min(first + CONTACT_BLOCK, getInt(collision.header, HEADER_CONTACTS));
  const starts = startsOfBlock(block, ranges);
  const entries = lists.split + ((<usize>first) << 4);
  const needed = list == LIST_EVENTS ? TAG_EVENTS : 0;
  const bothRows = list < LIST_ORDERED;
  memory.fill(starts, 0, ((ranges + 4) & -4) * 4);
  for (let contact = first; contact < end; contact++) {
    const a = getInt(contacts.rowA, contact);
    if ((a & needed) != needed) continue;
    bump(starts, (a & ROW_MASK) >>> RANGE_SHIFT, 1);
    if (bothRows) bump(starts, getInt(contacts.rowB, contact) >>> RANGE_SHIFT, 1);
  }
  accumulate(starts, (ranges + 4) & -4, 0);
  for (let contact = first; contact < end; contact++) {
    const a = getInt(contacts.rowA, contact);
    if ((a & needed) != needed) continue;
    const b = getInt(contacts.rowB, contact);
    splitEntry(entries, starts, a & ROW_MASK, b, contact << 1);
    if (bothRows) splitEntry(entries, starts, b, a & ROW_MASK, (contact << 1) | 1);
  }
}

// @inline
function blockCount(): i32 {
  return (getInt(collision.header, HEADER_CONTACTS) + CONTACT_BLOCK - 1) / CONTACT_BLOCK;
}

/** After splitting: how many entries belong to the ranges before this one. */
export function entriesBefore(range: i32, ranges: i32): i32 {
  let count = 0;
  for (let block = blockCount() - 1; block >= 0; block--) count += getInt(startsOfBlock(block, ranges), range);
  return count;
}

/** Entries go by row, then perhaps by time, then by the other row. A time from 0 to 1 has its order in 30 bits. */
// @inline
function keyOf(entry: u64, byTime: bool): u64 {
  if (!byTime) return entry;
  const time = <u64>reinterpret<u32>(timeOf(contactOf(entry)));
  return ((entry >> 54) << 54) | (time << ROW_BITS) | (<u64>otherRowOf(entry));
}

function radixSort(entries: usize, count: i32, byTime: bool): void {
  const counters = at(lists.counters, RANGE_ROWS + 4);
  const bytes = (<usize>count) << 3;
  for (let shift: u64 = byTime ? 0 : 32; shift < 54; shift += 8) {
    memory.fill(counters, 0, 256 * 4);
    for (let from = entries; from < entries + bytes; from += 8)
      bump(counters, <u8>(keyOf(load<u64>(from), byTime) >> shift), 1);
    accumulate(counters, 256, 0);
    for (let from = entries + bytes; from > entries;) {
      const entry = load<u64>((from -= 8));
      store<u64>(collision.candidates + ((<usize>bump(counters, <u8>(keyOf(entry, byTime) >> shift), -1)) << 3), entry);
    }
    memory.copy(entries, collision.candidates, bytes);
  }
}

// @inline
function insertionSort(first: usize, end: usize, byTime: bool): void {
  for (let next = first + 8; next < end; next += 8) {
    const entry = load<u64>(next);
    const key = keyOf(entry, byTime);
    let to = next;
    for (; to > first && keyOf(load<u64>(to - 8), byTime) > key; to -= 8) store<u64>(to, load<u64>(to - 8));
    store<u64>(to, entry);
  }
}

/** Counts a range's entries by row, or with `place` moves them to where the counters say. Returns the most in a row. */
// @inline
function visitRange(place: bool, range: i32, ranges: i32, counters: usize, out: usize): i32 {
  let longest = 0;
  for (let block = blockCount() - 1; block >= 0; block--) {
    const entries = lists.split + ((<usize>(block * CONTACT_BLOCK)) << 4);
    const starts = at(startsOfBlock(block, ranges), range);
    const end = entries + ((<usize>getInt(starts, 1)) << 3);
    for (let from = entries + ((<usize>getInt(starts, 0)) << 3); from < end; from += 8) {
      const entry = load<u64>(from);
      const position = bump(counters, <i32>(entry >> 54), place ? -1 : 1);
      if (place) store<u64>(out + ((<usize>position) << 3), entry);
      else longest = max(longest, position);
    }
  }
  return longest;
}

function writeOrdered(index: i32, contact: i32): void {
  setInt(ordered.rowA, index, getInt(contacts.rowA, contact) & ROW_MASK);
  setInt(ordered.rowB, index, getInt(contacts.rowB, contact));
  setInt(ordered.normalX, index, getInt(contacts.normalX, contact));
  setInt(ordered.normalY, index, getInt(contacts.normalY, contact));
  if (game.dimensions == 3) setInt(ordered.normalZ, index, getInt(contacts.normalZ, contact));
  setInt(ordered.depth, index, getInt(contacts.depth, contact));
  setFloat(ordered.time, index, timeOf(contact));
}

// @inline
function setPair(pairs: usize, index: i32, a: i32, b: i32): void {
  setInt(pairs, index, a);
  setInt(pairs, collision.maxContacts + index, b);
}

export function sortRange(range: i32, list: i32, ranges: i32): void {
  const bothRows = list < LIST_ORDERED;
  const first = entriesBefore(range, ranges);
  const end = entriesBefore(range + 1, ranges);
  if (first == end && !bothRows) return;
  const counters = bothRows ? at(lists.starts, list * lists.startStride + range * RANGE_ROWS) : lists.counters;
  memory.fill(counters, 0, RANGE_ROWS * 4);
  const longest = visitRange(false, range, ranges, counters, 0);
  accumulate(counters, RANGE_ROWS, first);
  visitRange(true, range, ranges, counters, entryAt(list, 0));
  if (bothRows && range == ranges - 1) setInt(counters, RANGE_ROWS, end);

  const byTime = bothRows && (getInt(collision.header, HEADER_TAGS) & TAG_SWEPT) != 0;
  for (let row = 0; longest > LONG_LIST && row < RANGE_ROWS; row++) {
    const count = (row + 1 < RANGE_ROWS ? getInt(counters, row + 1) : end) - getInt(counters, row);
    if (count > LONG_LIST) radixSort(entryAt(list, getInt(counters, row)), count, byTime);
  }
  if (byTime) insertionSort(entryAt(list, first), entryAt(list, end), true);
  else insertionSort(entryAt(list, first), entryAt(list, end), false);

  for (let index = first; !bothRows && index < end; index++) {
    const contact = contactOf(load<u64>(entryAt(list, index)));
    if (list == LIST_ORDERED) {
      writeOrdered(index, contact);
    } else {
      const a = getInt(entities.handles, getInt(contacts.rowA, contact) & ROW_MASK);
      setPair(touching.current, index, a, getInt(entities.handles, getInt(contacts.rowB, contact)));
    }
  }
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
