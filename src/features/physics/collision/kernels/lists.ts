// Sorting contacts by row, second phase: a counting sort of each range that split.ts made. Everything that a game sees
// of its contacts comes from here, which leaves the index free to find them in any order.
import { at, getInt, setInt } from '../../../../core/kernels/rows';
import { collision, contacts, entities, game, lists } from '../../../../generated/layout';
import { bump, ENTRY_BYTES, entryAt, insertionSort, sortLongRow } from './entries';
import { HEADER_TAGS, LIST_BOTH_ROWS, LIST_EVENTS, LIST_ORDERED, STRIDE_ROWS, TAG_SWEPT } from './format';
import { accumulate } from './memory';
import { blockCount, entriesBefore, rangeShiftFor, splitBytesOf, SplitContact, splitOfBlock } from './split';
import { startsOfBlock } from './split';

/** A row with more entries than this is sorted by radix. */
const LONG_LIST = 48;

/** The address of a block's first split contact in a range. */
// @inline
function splitStart(kind: i32, block: i32, range: i32): usize {
  return splitOfBlock(block) + <usize>getInt(startsOfBlock(block), range) * splitBytesOf(kind);
}

/** Counts a range's contacts by row, and returns the most that one row has. */
// @inline
function countRows(kind: i32, range: i32, counters: usize): i32 {
  let most = 0;
  for (let block = blockCount() - 1; block >= 0; block--) {
    const end = splitStart(kind, block, range + 1);
    for (let next = splitStart(kind, block, range); next < end; next += splitBytesOf(kind)) {
      most = max(most, bump(counters, changetype<SplitContact>(next).row, 1));
    }
  }
  return most;
}

/** Writes a range's entries where the counters say. Except in a per-row list, an entry refers to its split contact. */
// @inline
function placeEntries(kind: i32, range: i32, counters: usize, entries: usize): void {
  for (let block = blockCount() - 1; block >= 0; block--) {
    const end = splitStart(kind, block, range + 1);
    for (let next = splitStart(kind, block, range); next < end; next += splitBytesOf(kind)) {
      const contact = changetype<SplitContact>(next);
      const entry = contact.toEntry(kind == LIST_BOTH_ROWS ? contact.referenceIn(block) : <u32>next);
      store<u64>(entries + <usize>bump(counters, contact.row, -1) * ENTRY_BYTES, entry);
    }
  }
}

/** Puts each row's entries in order. `starts` has the first entry of each of `rows` rows, and `end` follows the last. */
function sortEachRow(entries: usize, starts: usize, rows: i32, end: i32, longest: i32): void {
  for (let row = 0; longest > LONG_LIST && row < rows; row++) {
    const first = getInt(starts, row);
    const after = row + 1 < rows ? getInt(starts, row + 1) : end;
    if (after - first <= LONG_LIST) continue;
    sortLongRow(entries + <usize>first * ENTRY_BYTES, entries + <usize>after * ENTRY_BYTES, false);
  }
  for (let row = 0; longest > 1 && row < rows; row += STRIDE_ROWS) {
    const first = entries + <usize>getInt(starts, row) * ENTRY_BYTES;
    const after = entries + <usize>(row + STRIDE_ROWS < rows ? getInt(starts, row + STRIDE_ROWS) : end) * ENTRY_BYTES;
    insertionSort(first, after, false);
  }
}

/** Sorts the rows that have a swept contact again, by time. Reading the times is slow, so other rows are skipped. */
function sortSweptRows(range: i32, entries: usize, starts: usize, firstRow: i32, rows: i32, end: i32): void {
  const isDone = lists.counters;
  memory.fill(isDone, 0, rows);
  for (let block = blockCount() - 1; block >= 0; block--) {
    const last = splitStart(LIST_BOTH_ROWS, block, range + 1);
    for (let next = splitStart(LIST_BOTH_ROWS, block, range); next < last; next += ENTRY_BYTES) {
      const contact = changetype<SplitContact>(next);
      const row = contact.row - firstRow;
      if (!contact.isSwept || load<bool>(isDone + row)) continue;
      store<bool>(isDone + row, true);
      const first = entries + <usize>getInt(starts, row) * ENTRY_BYTES;
      const after = entries + <usize>(row + 1 < rows ? getInt(starts, row + 1) : end) * ENTRY_BYTES;
      if (<i32>(after - first) > LONG_LIST * ENTRY_BYTES) sortLongRow(first, after, true);
      else insertionSort(first, after, true);
    }
  }
}

// @inline
function sortedContact(index: i32): SplitContact {
  return changetype<SplitContact>(load<u32>(entryAt(LIST_ORDERED, index)));
}

function writeOrdered(first: i32, end: i32): void {
  const rowsA = contacts.rowA;
  const rowsB = contacts.rowB;
  const normalsX = contacts.normalX;
  const normalsY = contacts.normalY;
  const depths = contacts.depth;
  const times = contacts.time;
  for (let i = first; i < end; i++) {
    const contact = sortedContact(i);
    setInt(rowsA, i, contact.row);
    setInt(rowsB, i, contact.otherRow);
    setInt(normalsX, i, contact.normalX);
    setInt(normalsY, i, contact.normalY);
    setInt(depths, i, contact.depth);
    setInt(times, i, contact.time);
  }
  if (game.dimensions == 3) for (let i = first; i < end; i++) setInt(contacts.normalZ, i, sortedContact(i).normalZ);
}

/** Replaces each entry by its pair of entities. */
function writeTouching(first: i32, end: i32): void {
  for (let i = first; i < end; i++) {
    const contact = sortedContact(i);
    setInt(entryAt(LIST_EVENTS, i), 0, getInt(entities.handles, contact.row));
    setInt(entryAt(LIST_EVENTS, i), 1, getInt(entities.handles, contact.otherRow));
  }
}

/** `kind` is `list`, except that both per-row lists are LIST_BOTH_ROWS. */
// @inline
function sortRangeOf(kind: i32, range: i32, list: i32, rowCount: i32): void {
  const first = entriesBefore(range);
  const end = entriesBefore(range + 1);
  if (first == end && kind != LIST_BOTH_ROWS) return;
  const firstRow = range << rangeShiftFor(rowCount);
  const rowsLeft = (rowCount - firstRow + STRIDE_ROWS - 1) & -STRIDE_ROWS;
  const rows = min(1 << rangeShiftFor(rowCount), rowsLeft);
  const starts = kind == LIST_BOTH_ROWS ? at(lists.starts, list * lists.startStride + firstRow) : lists.counters;
  const countersByRow = at(starts, -firstRow);

  memory.fill(starts, 0, rows * 4);
  const longest = countRows(kind, range, countersByRow);
  accumulate(starts, rows, first);
  placeEntries(kind, range, countersByRow, entryAt(list, 0));
  sortEachRow(entryAt(list, 0), starts, rows, end, longest);
  const anyIsSwept = (getInt(collision.header, HEADER_TAGS) & TAG_SWEPT) != 0;
  if (kind == LIST_BOTH_ROWS && anyIsSwept) sortSweptRows(range, entryAt(list, 0), starts, firstRow, rows, end);

  if (kind == LIST_ORDERED) writeOrdered(first, end);
  else if (kind == LIST_EVENTS) writeTouching(first, end);
  else if (rows == rowsLeft) setInt(starts, rows, end);
}

export function sortRange(range: i32, list: i32, rowCount: i32): void {
  if (list == LIST_ORDERED) sortRangeOf(LIST_ORDERED, range, list, rowCount);
  else if (list == LIST_EVENTS) sortRangeOf(LIST_EVENTS, range, list, rowCount);
  else sortRangeOf(LIST_BOTH_ROWS, range, list, rowCount);
}
