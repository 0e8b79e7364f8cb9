// Finds the rows that match a filter: three words (all, any, none) for each word of a mask.
// Summaries only ever gain bits when components are added; a scan that finds a block empty corrects them.
import { entities } from '../../generated/layout';
import { BLOCK_ROWS } from './constants';
import { at, blockMayHave, getFour, getInt, setInt } from './rows';

const FILTER_WORD_BYTES = 12;
const ANY = 4;
const NONE = 8;

// @inline
function summaryPlane(word: i32): usize {
  return at(entities.summaries, word * entities.blockStride);
}

/** Which of four blocks, from `block` on, may have all that the filter needs. */
// @inline
function candidateBlocks(filter: usize, block: i32): i32 {
  let candidates = i32x4.splat(-1);
  for (let word = 0; word < entities.maskWords; word++) {
    const all = v128.load32_splat(filter + word * FILTER_WORD_BYTES);
    candidates = v128.and(candidates, i32x4.eq(v128.and(getFour(summaryPlane(word), block), all), all));
  }
  return i32x4.bitmask(candidates);
}

/** Writes the chunks that may hold a match to `entities.chunks`, and returns how many. */
export function listChunks(filter: usize, chunkRows: i32, rowCount: i32): i32 {
  const chunkBlocks = chunkRows / BLOCK_ROWS;
  const blockCount = (rowCount + BLOCK_ROWS - 1) / BLOCK_ROWS;
  let count = 0;
  for (let first = 0, chunk = 0; first < blockCount; first += chunkBlocks, chunk++) {
    const end = min(first + chunkBlocks, blockCount);
    for (let block = first; block < end; block += 4) {
      if (candidateBlocks(filter, block) == 0) continue;
      setInt(entities.chunks, count++, chunk);
      break;
    }
  }
  return count;
}

/** A byte for each of sixteen rows: whether `mask & bits` is `expected`. */
// @inline
export function equalSixteen(masks: usize, bits: v128, expected: v128): v128 {
  const first = i32x4.eq(v128.and(v128.load(masks), bits), expected);
  const second = i32x4.eq(v128.and(v128.load(masks, 16), bits), expected);
  const third = i32x4.eq(v128.and(v128.load(masks, 32), bits), expected);
  const fourth = i32x4.eq(v128.and(v128.load(masks, 48), bits), expected);
  return i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), i16x8.narrow_i32x4_s(third, fourth));
}

// @inline
function compareSixteen(masks: usize, bits: v128, expected: v128): u64 {
  return <u64>i8x16.bitmask(equalSixteen(masks, bits, expected));
}

/** One bit for each row of a block: whether `mask & bits` is `expected`. */
// @inline
export function compareBlock(masks: usize, bits: i32, expected: i32): u64 {
  const wanted = i32x4.splat(bits);
  const value = i32x4.splat(expected);
  const low = compareSixteen(masks, wanted, value) | (compareSixteen(masks + 64, wanted, value) << 16);
  const high = compareSixteen(masks + 128, wanted, value) | (compareSixteen(masks + 192, wanted, value) << 16);
  return low | (high << 32);
}

/** One bit for each row of a block that has `all` of some built-in components, and `none` of others. */
// @inline
export function rowsWith(block: i32, all: i32, none: i32 = 0): u64 {
  return blockMayHave(block, all) ? compareBlock(at(entities.masks, block), all | none, all) : 0;
}

// @inline
function matchBlock(filter: usize, firstRow: i32): u64 {
  let matches: u64 = <u64>-1;
  let lacksAny: u64 = <u64>-1;
  let asksAny = false;
  for (let word = 0; word < entities.maskWords; word++, filter += FILTER_WORD_BYTES) {
    const masks = at(entities.masks, word * entities.rowStride + firstRow);
    const all = load<i32>(filter);
    const any = load<i32>(filter, ANY);
    const none = load<i32>(filter, NONE);
    if (all & none) return 0;
    if (all | none) matches &= compareBlock(masks, all | none, all);
    if (any) {
      asksAny = true;
      lacksAny &= compareBlock(masks, any, 0);
    }
  }
  return asksAny ? matches & ~lacksAny : matches;
}

/** Only the thread that claimed a block's chunk calls this, and no mask changes during a phase. */
function correctSummary(block: i32): void {
  for (let word = 0; word < entities.maskWords; word++) {
    const masks = at(entities.masks, word * entities.rowStride + block * BLOCK_ROWS);
    let union = i32x4.splat(0);
    for (let row = 0; row < BLOCK_ROWS; row += 4) union = v128.or(union, getFour(masks, row));
    union = v128.or(union, i32x4.shuffle(union, union, 2, 3, 0, 1));
    const history = at(entities.history, word * entities.blockStride);
    setInt(history, block, getInt(history, block) | getInt(summaryPlane(word), block));
    setInt(summaryPlane(word), block, i32x4.extract_lane(union, 0) | i32x4.extract_lane(union, 1));
  }
}

/** Makes the summaries again, after a load has written the masks. */
export function rebuildSummaries(rowCount: i32): void {
  for (let block = 0; block * BLOCK_ROWS < rowCount; block++) correctSummary(block);
}

// @inline
function listSixteen(out: usize, rows: v128, four: v128, eight: v128): void {
  const later = i32x4.add(rows, eight);
  v128.store(out, rows);
  v128.store(out, i32x4.add(rows, four), 16);
  v128.store(out, later, 32);
  v128.store(out, i32x4.add(later, four), 48);
}

/** Writes all of a block's rows. With no loop, each constant is built once. */
// @inline
function listBlock(out: usize, firstRow: i32): void {
  const rows = i32x4.add(i32x4.splat(firstRow), i32x4(0, 1, 2, 3));
  const four = i32x4.splat(4);
  const eight = i32x4.add(four, four);
  const sixteen = i32x4.add(eight, eight);
  const upper = i32x4.add(rows, i32x4.add(sixteen, sixteen));
  listSixteen(out, rows, four, eight);
  listSixteen(out + 64, i32x4.add(rows, sixteen), four, eight);
  listSixteen(out + 128, upper, four, eight);
  listSixteen(out + 192, i32x4.add(upper, sixteen), four, eight);
}

/** Writes the matching rows of [start, end) to `out`, ascending, and returns how many. `start` begins a chunk. */
export function matchRows(filter: usize, start: i32, end: i32, out: usize): i32 {
  let count = 0;
  for (let first = start / BLOCK_ROWS; first * BLOCK_ROWS < end; first += 4) {
    for (let blocks = candidateBlocks(filter, first); blocks != 0; blocks &= blocks - 1) {
      const block = first + ctz(blocks);
      const firstRow = block * BLOCK_ROWS;
      let matches = matchBlock(filter, firstRow);
      if (matches == <u64>-1) {
        listBlock(at(out, count), firstRow);
        count += BLOCK_ROWS;
      } else if (matches == 0) {
        correctSummary(block);
      } else {
        for (; matches != 0; matches &= matches - 1) setInt(out, count++, firstRow + <i32>ctz(matches));
      }
    }
  }
  return count;
}
