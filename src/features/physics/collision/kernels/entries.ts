// The entries of the sorted lists of contacts, and how one row's entries are put in order.
//
// An entry is 64 bits: the row within its stride (10 bits), the other row (22), and a reference (32). In a per-row list
// the reference is the contact (31 bits), and whether the row is the contact's B (1).
import { ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat, getInt, setInt } from '../../../../core/kernels/rows';
import { collision, contacts, lists } from '../../../../generated/layout';
import { HEADER_ALL_TIMED, LIST_ORDERED, TAG_SWEPT } from './format';
import { accumulate } from './memory';

export const ENTRY_BYTES = 8;
const ROW_SHIFT: u64 = 32 + ROW_BITS;
const DIGITS = 256;

/** The address of an entry. The two per-row lists have their own arrays, and the other lists share one scratch. */
// @inline
export function entryAt(list: i32, index: i32): usize {
  const first =
    list < LIST_ORDERED ? lists.entries + <usize>list * 2 * collision.maxContacts * ENTRY_BYTES : lists.sorted;
  return first + <usize>index * ENTRY_BYTES;
}

/** A contact's `time` column is written only if the contact is swept, or once the contacts are in order. */
// @inline
export function timeOf(contact: i32): f32 {
  const tags = getInt(contacts.rowA, contact) | getInt(collision.header, HEADER_ALL_TIMED);
  return tags & TAG_SWEPT ? getFloat(contacts.time, contact) : 0;
}

/** Adds to a counter, and returns its new value. */
// @inline
export function bump(counters: usize, index: i32, by: i32): i32 {
  const value = getInt(counters, index) + by;
  setInt(counters, index, value);
  return value;
}

/**
 * Entries go by row, then perhaps by time, then by the other row. A time from 0 to 1 has its order in 30 bits. Ties, which
 * are the faces of a grid of walls, keep the order of their contacts.
 */
// @inline
function keyOf(entry: u64, byTime: bool): u64 {
  if (!byTime) return (entry >> 32) << 32;
  const time = <u64>reinterpret<u32>(timeOf((<u32>entry) >>> 1));
  return ((entry >> ROW_SHIFT) << ROW_SHIFT) | (time << ROW_BITS) | ((entry >> 32) & ROW_MASK);
}

/** Sorts some entries of one row, and leaves a copy of the result at `spare`. */
function radixSort(entries: usize, end: usize, spare: usize, byTime: bool): void {
  const counters = lists.digits;
  for (let shift: u64 = byTime ? 0 : 32; shift < ROW_SHIFT; shift += 8) {
    memory.fill(counters, 0, DIGITS * 4);
    for (let from = entries; from < end; from += ENTRY_BYTES) {
      bump(counters, <u8>(keyOf(load<u64>(from), byTime) >> shift), 1);
    }
    accumulate(counters, DIGITS, 0);
    for (let from = end; from > entries;) {
      const entry = load<u64>((from -= ENTRY_BYTES));
      store<u64>(spare + <usize>bump(counters, <u8>(keyOf(entry, byTime) >> shift), -1) * ENTRY_BYTES, entry);
    }
    memory.copy(entries, spare, end - entries);
  }
}

/**
 * A grid of walls has a contact for each face that is touched, so a row can have more entries than the thread has room
 * for. Then they are sorted in pieces, and each piece is merged into those before it, from the back.
 */
export function sortLongRow(entries: usize, end: usize, byTime: bool): void {
  const spare = collision.candidates;
  const room = <usize>collision.candidateRoom * ENTRY_BYTES;
  for (let piece = entries; piece < end; piece += room) {
    let to = min(piece + room, end);
    radixSort(piece, to, spare, byTime);
    let earlierEnd = piece;
    let laterEnd = spare + (to - piece);
    while (earlierEnd > entries && laterEnd > spare) {
      const earlier = load<u64>(earlierEnd - ENTRY_BYTES);
      const later = load<u64>(laterEnd - ENTRY_BYTES);
      const takesEarlier = keyOf(earlier, byTime) > keyOf(later, byTime);
      store<u64>((to -= ENTRY_BYTES), takesEarlier ? earlier : later);
      if (takesEarlier) earlierEnd -= ENTRY_BYTES;
      else laterEnd -= ENTRY_BYTES;
    }
    if (piece > entries) memory.copy(entries, spare, laterEnd - spare);
  }
}

/** Sorts the entries of one stride of rows, which are already in order of row. */
// @inline
export function insertionSort(first: usize, end: usize, byTime: bool): void {
  if (first == end) return;
  let last = load<u64>(first);
  for (let next = first + ENTRY_BYTES; next < end; next += ENTRY_BYTES) {
    // Most rows have one or two entries, so the first step is taken without a branch.
    const entry = load<u64>(next);
    const swap = (entry ^ last) & -(<u64>(keyOf(entry, byTime) < keyOf(last, byTime)));
    const lower = last ^ swap;
    last = entry ^ swap;
    let to = next - ENTRY_BYTES;
    for (; to > first && keyOf(load<u64>(to - ENTRY_BYTES), byTime) > keyOf(lower, byTime); to -= ENTRY_BYTES) {
      store<u64>(to, load<u64>(to - ENTRY_BYTES));
    }
    store<u64>(to, lower);
  }
  store<u64>(end - ENTRY_BYTES, last);
}
