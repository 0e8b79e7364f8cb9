// Sorting contacts by row, first phase: each block of contacts is split by range of rows. There are few ranges, so each
// gets a long run of every block, which the second phase (lists.ts) reads straight through.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at, getInt, setInt } from '../../../../core/kernels/rows';
import { equalSixteen } from '../../../../core/kernels/select';
import { collision, contacts, entities, game, has, lists } from '../../../../generated/layout';
import { bump, ENTRY_BYTES, entryAt } from './entries';
import { CONTACT_BLOCK, HEADER_ALL_TIMED, HEADER_CONTACTS, HEADER_PARTIAL_CONTACTS, LIST_BOTH_ROWS } from './format';
import { LIST_EVENTS, LIST_ORDERED, MAX_RANGES, STRIDE_ROWS, TAG_EVENTS, TAG_SWEPT } from './format';
import { accumulate } from './memory';

const ROW_SHIFT: u64 = 42;
const OTHER_SHIFT: u64 = 20;
const SWEPT_BIT = 1 << 19;
const STARTS_PER_BLOCK = MAX_RANGES + 4;

/** A contact under one of its rows. Only LIST_ORDERED has more than the key, since it overwrites the contacts. */
@unmanaged
export class SplitContact {
  /** The row, the other row, SWEPT_BIT, the contact's place in its block, and a bit for whether the row is the contact's B. */
  key: u64;
  normalX: u32;
  normalY: u32;
  depth: u32;
  time: u32;
  /** A 2D game has no room for it. */
  normalZ: u32;

  // @inline
  get row(): i32 {
    return <i32>(this.key >> ROW_SHIFT);
  }

  // @inline
  get otherRow(): i32 {
    return (<i32>(this.key >> OTHER_SHIFT)) & ROW_MASK;
  }

  // @inline
  get isSwept(): bool {
    return ((<i32>this.key) & SWEPT_BIT) != 0;
  }

  /** Twice the contact's number, plus 1 if the row is the contact's B. */
  // @inline
  referenceIn(block: i32): u32 {
    return ((<u32>this.key) & (2 * CONTACT_BLOCK - 1)) + block * 2 * CONTACT_BLOCK;
  }

  // @inline
  toEntry(reference: u32): u64 {
    return ((this.key >> OTHER_SHIFT) << 32) | (<u64>reference);
  }
}

// @inline
export function splitBytesOf(list: i32): usize {
  return list == LIST_ORDERED ? lists.splitBytes : ENTRY_BYTES;
}

// @inline
export function splitOfBlock(block: i32): usize {
  return lists.split + <usize>block * CONTACT_BLOCK * lists.splitBytes;
}

/** Where each range starts among a block's split contacts. */
// @inline
export function startsOfBlock(block: i32): usize {
  return at(lists.splitStarts, block * STARTS_PER_BLOCK);
}

// @inline
export function blockCount(): i32 {
  return (getInt(collision.header, HEADER_CONTACTS) + CONTACT_BLOCK - 1) / CONTACT_BLOCK;
}

/** A row's range is the row shifted right by this. */
// @inline
export function rangeShiftFor(rowCount: i32): i32 {
  return max(32 - clz(rowCount - 1) - ctz(MAX_RANGES), ctz(STRIDE_ROWS));
}

export function countRanges(rowCount: i32): i32 {
  return ((rowCount - 1) >> rangeShiftFor(rowCount)) + 1;
}

/** After splitting: how many entries belong to the ranges before this one. */
export function entriesBefore(range: i32): i32 {
  let count = 0;
  for (let block = blockCount() - 1; block >= 0; block--) count += getInt(startsOfBlock(block), range);
  return count;
}

// @inline
function place(list: i32, split: usize, starts: usize, shift: i32, row: i32, other: i32, reference: i32): SplitContact {
  const contact = changetype<SplitContact>(split + <usize>bump(starts, row >>> shift, -1) * splitBytesOf(list));
  contact.key = ((<u64>row) << ROW_SHIFT) | ((<u64>other) << OTHER_SHIFT) | (<u64>reference);
  return contact;
}

/** The low bits of the key under row A, for contact `i` of a block. `a` is the contact's `rowA`, with the tags. */
// @inline
function referenceOf(i: i32, a: i32): i32 {
  return 2 * i + ((a | getInt(collision.header, HEADER_ALL_TIMED)) & TAG_SWEPT ? SWEPT_BIT : 0);
}

// @inline
function splitBlock(list: i32, block: i32, shift: i32): void {
  const first = block * CONTACT_BLOCK;
  const count = min(CONTACT_BLOCK, getInt(collision.header, HEADER_CONTACTS) - first);
  const rowsA = at(contacts.rowA, first);
  const rowsB = at(contacts.rowB, first);
  const starts = startsOfBlock(block);
  memory.fill(starts, 0, STARTS_PER_BLOCK * 4);
  for (let i = 0; i < count; i++) {
    const a = getInt(rowsA, i);
    if (list == LIST_EVENTS && (a & TAG_EVENTS) == 0) continue;
    bump(starts, (a & ROW_MASK) >>> shift, 1);
    if (list == LIST_BOTH_ROWS) bump(starts, getInt(rowsB, i) >>> shift, 1);
  }
  accumulate(starts, STARTS_PER_BLOCK, 0);

  const split = splitOfBlock(block);
  // Clearing the room brings it into the cache in one stream, which scattered writes would do line by line.
  memory.fill(split, 0, getInt(starts, MAX_RANGES) * <i32>splitBytesOf(list));
  const normalsX = at(contacts.normalX, first);
  const normalsY = at(contacts.normalY, first);
  const depths = at(contacts.depth, first);
  const is3d = game.dimensions == 3;
  for (let i = 0; i < count; i++) {
    const a = getInt(rowsA, i);
    if (list == LIST_EVENTS && (a & TAG_EVENTS) == 0) continue;
    const b = getInt(rowsB, i);
    const reference = list == LIST_BOTH_ROWS ? referenceOf(i, a) : 0;
    const contact = place(list, split, starts, shift, a & ROW_MASK, b, reference);
    if (list == LIST_BOTH_ROWS) place(list, split, starts, shift, b, a & ROW_MASK, reference + 1);
    if (list != LIST_ORDERED) continue;
    contact.normalX = getInt(normalsX, i);
    contact.normalY = getInt(normalsY, i);
    contact.depth = getInt(depths, i);
    contact.time = a & TAG_SWEPT ? getInt(contacts.time, first + i) : 0;
    if (is3d) contact.normalZ = getInt(contacts.normalZ, first + i);
  }
}

/** Marks every collider as left out of a per-row list. Other rows have no contacts, so the list covers them. */
export function leaveOutColliders(list: i32, rowCount: i32): void {
  const leftOut = lists.leftOut + list * lists.startStride;
  for (let row = 0; row < rowCount; row += 16) {
    const lanes = equalSixteen(at(entities.masks, row), i32x4.splat(has.Collider), i32x4.splat(has.Collider));
    v128.store(leftOut + row, i8x16.neg(lanes));
  }
}

/** Splits a block for a per-row list that leaves rows out. All pairs are copied past its entries, for row-contacts.ts. */
function splitForSomeRows(list: i32, block: i32, shift: i32): void {
  const total = getInt(collision.header, HEADER_CONTACTS);
  const first = block * CONTACT_BLOCK;
  const count = min(CONTACT_BLOCK, total - first);
  const rowsA = at(contacts.rowA, first);
  const rowsB = at(contacts.rowB, first);
  memory.copy(at(entryAt(list, 2 * total), first), rowsA, count * 4);
  memory.copy(at(entryAt(list, 2 * total), total + first), rowsB, count * 4);

  const leftOut = lists.leftOut + list * lists.startStride;
  const kept = lists.counters;
  const starts = startsOfBlock(block);
  let keptCount = 0;
  memory.fill(starts, 0, STARTS_PER_BLOCK * 4);
  for (let i = 0; i < count; i++) {
    const a = getInt(rowsA, i) & ROW_MASK;
    const b = getInt(rowsB, i);
    if (load<u8>(leftOut + a) & load<u8>(leftOut + b)) continue;
    setInt(kept, keptCount++, i);
    bump(starts, a >>> shift, load<u8>(leftOut + a) ^ 1);
    bump(starts, b >>> shift, load<u8>(leftOut + b) ^ 1);
  }
  accumulate(starts, STARTS_PER_BLOCK, 0);

  const split = splitOfBlock(block);
  for (let next = 0; next < keptCount; next++) {
    const i = getInt(kept, next);
    const a = getInt(rowsA, i) & ROW_MASK;
    const b = getInt(rowsB, i);
    const reference = referenceOf(i, getInt(rowsA, i));
    if (!load<bool>(leftOut + a)) place(LIST_BOTH_ROWS, split, starts, shift, a, b, reference);
    if (!load<bool>(leftOut + b)) place(LIST_BOTH_ROWS, split, starts, shift, b, a, reference + 1);
  }
}

export function splitContacts(block: i32, list: i32, rowCount: i32): void {
  const shift = rangeShiftFor(rowCount);
  if (list == LIST_ORDERED) splitBlock(LIST_ORDERED, block, shift);
  else if (list == LIST_EVENTS) splitBlock(LIST_EVENTS, block, shift);
  else if (getInt(collision.header, HEADER_PARTIAL_CONTACTS + list) > 0) splitForSomeRows(list, block, shift);
  else splitBlock(LIST_BOTH_ROWS, block, shift);
}
