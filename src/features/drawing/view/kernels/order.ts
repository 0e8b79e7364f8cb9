// The later phases of a frame: a stable radix sort of the keys, which skips the bits in which all agree, and then
// copying the records into the frame in that order. Each work item keeps the same share of the keys, its piece.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at, getInt, setInt } from '../../../../core/kernels/rows';
import { packing } from '../../../../generated/layout';
import { CELL_MASK, DIGIT_BITS, FIRST_PICTURE_CELL, PIECE_BYTES, RECORD_BYTES } from './format';
import { NO_SOURCE, RUN_SOURCES, STYLE_WORD, TEXEL_BYTES, TEXTURE_SLOTS } from './format';

const DIGITS = 1 << DIGIT_BITS;

// A piece's fields.
const KEYS_START = 0;
const COUNT = 4;
/** Where it starts once the pieces lie end to end. */
const PACKED_START = 8;
const ANY_KEY = 16;
const EVERY_KEY = 24;

// @inline
function pieceOf(item: i32): usize {
  return packing.pieces + <usize>item * PIECE_BYTES;
}

// @inline
function keyAt(keys: usize, index: i32): usize {
  return keys + ((<usize>index) << 3);
}

/** Passes go back and forth between the two regions of keys. */
// @inline
function keysAfter(passes: i32): usize {
  return passes & 1 ? packing.spareKeys : packing.keys;
}

/** The address of a piece's keys. Before the first pass there are gaps between the pieces. */
// @inline
export function keysOf(item: i32, passes: i32): usize {
  return keyAt(
    keysAfter(passes),
    passes == 0 ? load<i32>(pieceOf(item), KEYS_START) : load<i32>(pieceOf(item), PACKED_START),
  );
}

// @inline
export function keysEndOf(item: i32, passes: i32): usize {
  return keyAt(keysOf(item, passes), load<i32>(pieceOf(item), COUNT));
}

// @inline
function digitOf(key: u64, shift: i32): i32 {
  return (<i32>(key >> (<u64>shift))) & (DIGITS - 1);
}

/** Notes the bits in which a piece's keys agree. Whoever changes keys calls this. */
export function summarizeKeys(item: i32, passes: i32): void {
  const keys = keysOf(item, passes);
  const end = keysEndOf(item, passes);
  let anyKey = keys < end ? v128.load64_splat(end - 8) : i64x2.splat(0);
  let everyKey = keys < end ? anyKey : i64x2.splat(-1);
  for (let pair = keys; pair + 8 < end; pair += 16) {
    anyKey = v128.or(anyKey, v128.load(pair));
    everyKey = v128.and(everyKey, v128.load(pair));
  }
  store<u64>(pieceOf(item), i64x2.extract_lane(anyKey, 0) | i64x2.extract_lane(anyKey, 1), ANY_KEY);
  store<u64>(pieceOf(item), i64x2.extract_lane(everyKey, 0) & i64x2.extract_lane(everyKey, 1), EVERY_KEY);
}

export function describePiece(item: i32, start: i32, count: i32): void {
  store<i32>(pieceOf(item), start, KEYS_START);
  store<i32>(pieceOf(item), count, COUNT);
  summarizeKeys(item, 0);
}

/** Lays the pieces end to end, and returns how many keys they have. */
export function joinPieces(items: i32): i32 {
  store<i32>(packing.pieceCount, items);
  let total = 0;
  for (let item = 0; item < items; item++) {
    store<i32>(pieceOf(item), total, PACKED_START);
    total += load<i32>(pieceOf(item), COUNT);
  }
  return total;
}

/** The lowest bit, from `from` on, in which some keys differ, or −1. */
export function nextVaryingBit(items: i32, from: i32): i32 {
  let anyKey: u64 = 0;
  let everyKey: u64 = <u64>-1;
  for (let item = 0; item < items; item++) {
    anyKey |= load<u64>(pieceOf(item), ANY_KEY);
    everyKey &= load<u64>(pieceOf(item), EVERY_KEY);
  }
  const varying = from < 64 ? (anyKey & ~everyKey) >> (<u64>from) : 0;
  return varying == 0 ? -1 : from + <i32>ctz(varying);
}

/** In a pass of the sort, a work item is a group of `size` pieces in a row. */
export function countDigits(group: i32, passes: i32, shift: i32, size: i32): void {
  const histogram = at(packing.histograms, group * DIGITS);
  memory.fill(histogram, 0, DIGITS * 4);
  for (let piece = group * size, last = min(piece + size, load<i32>(packing.pieceCount)); piece < last; piece++) {
    // The first pass writes all over the spare keys. Fetching them into the cache in order costs far less.
    if (passes == 0) memory.fill(keysOf(piece, 1), 0, keysEndOf(piece, 1) - keysOf(piece, 1));
    for (let key = keysOf(piece, passes), end = keysEndOf(piece, passes); key < end; key += 8) {
      const digit = digitOf(load<u64>(key), shift);
      setInt(histogram, digit, getInt(histogram, digit) + 1);
    }
  }
}

/** Turns the counts into the places where each group writes each digit. */
export function placeDigits(items: i32): void {
  let total = 0;
  for (let digit = 0; digit < DIGITS; digit++) {
    for (let index = digit; index < items * DIGITS; index += DIGITS) {
      const count = getInt(packing.histograms, index);
      setInt(packing.histograms, index, total);
      total += count;
    }
  }
}

export function scatterDigits(group: i32, passes: i32, shift: i32, size: i32): void {
  const places = at(packing.histograms, group * DIGITS);
  const sorted = keysAfter(passes + 1);
  for (let piece = group * size, last = min(piece + size, load<i32>(packing.pieceCount)); piece < last; piece++) {
    for (let next = keysOf(piece, passes), end = keysEndOf(piece, passes); next < end; next += 8) {
      const key = load<u64>(next);
      const place = getInt(places, digitOf(key, shift));
      setInt(places, digitOf(key, shift), place + 1);
      store<u64>(keyAt(sorted, place), key);
    }
  }
}

/** `frame` and `latest` are where the poses start, in the frame to fill and in the one before it. */
export function gatherRecords(item: i32, passes: i32, frame: usize, latest: usize): void {
  const first = load<i32>(pieceOf(item), PACKED_START);
  const looks = packing.looksOffset;
  const records = packing.records;
  const keys = keysOf(item, passes);
  const keysEnd = keysEndOf(item, passes);
  const start = <usize>first * TEXEL_BYTES;
  let rows = at(packing.rows, first);
  let end = start;
  for (let key = keys; key < keysEnd; key += 8, rows += 4, end += TEXEL_BYTES) {
    const row = load<i32>(key) & ROW_MASK;
    const from = records + <usize>row * RECORD_BYTES;
    v128.store(frame + end, v128.load(from));
    v128.store(frame + looks + end, v128.load(from, TEXEL_BYTES));
    store<i32>(rows, row);
  }
  if (atomic.load<i32>(packing.looksChanged) != 0) return;
  if (differ(frame + looks + start, latest + looks + start, end - start)) atomic.store<i32>(packing.looksChanged, 1);
}

function differ(a: usize, b: usize, bytes: usize): bool {
  for (let i: usize = 0; i < bytes; i += TEXEL_BYTES) {
    if (v128.any_true(v128.xor(v128.load(a + i), v128.load(b + i)))) return true;
  }
  return false;
}

// @inline
function cellOf(looks: usize, record: i32): i32 {
  return getInt(looks + <usize>record * TEXEL_BYTES, STYLE_WORD) & CELL_MASK;
}

/**
 * For a game with more textures than slots: notes in `run` the textures of the records from `start` on, and returns the
 * first record whose texture finds no slot, or `end`.
 */
export function fillRun(looks: usize, start: i32, end: i32, run: usize): i32 {
  const sources = at(run, RUN_SOURCES);
  let used = 0;
  let latest = NO_SOURCE;
  for (let record = start; record < end; record++) {
    const source = getInt(packing.cellSources, cellOf(looks, record));
    if (source == latest || source == NO_SOURCE) continue;
    let slot = 0;
    while (slot < used && getInt(sources, slot) != source) slot++;
    if (slot == TEXTURE_SLOTS) return record;
    if (slot == used) setInt(sources, used++, source);
    latest = source;
  }
  return end;
}

/** The first record that shows a picture whose texture the page lacks, or −1. */
export function firstUntextured(looks: usize, count: i32): i32 {
  for (let record = 0; record < count; record++) {
    const cell = cellOf(looks, record);
    if (cell >= FIRST_PICTURE_CELL && getInt(packing.cellSources, cell) == NO_SOURCE) return record;
  }
  return -1;
}
