// Dividing the pairs among the threads, in an order that depends only on the world's state.
//
// A pair belongs to the set of the lower of its two strips. So the sets of all even strips have no body in common and
// can be solved at once, and so can those of the odd ones. Within a set, pairs go by a hash of their rows. That also
// scatters the pairs of any one body, so that four in a row can nearly always be solved side by side.
import { ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { at, getFour, getInt } from '../../../../core/kernels/rows';
import { contacts, game, has, solids } from '../../../../generated/layout';
import { bump } from '../../collision/kernels/entries';
import { TAG_SOLID } from '../../collision/kernels/format';
import { accumulate } from '../../collision/kernels/memory';
import { getVector, rowHas } from '../../movement/kernels/columns';
import { axisOf } from '../../movement/kernels/vectors';
import { addMark, ALIGNED, ALIGNED_COUNT, AT_WALL, canPushEachOther, GENERAL, raiseFlag } from './body';
import { HEADER_ANY_ALIGNED, MAX_BUCKETS, MAX_STRIPS, SET_STARTS, SPANNING_SET, SPLIT_BLOCK } from './format';

const NO_SET = SPANNING_SET + 1;
/** A pair's key is its rows times SCRAMBLE. Multiplying the key by UNSCRAMBLE gives the rows back. */
const SCRAMBLE: u64 = 0x9e3779b97f4a7c15;
const UNSCRAMBLE: u64 = 0xf1de83e19937733d;
/** In bytes. A pair is two words. */
export const FOUR_PAIRS: usize = 32;
/** In a pair's first word: it shares a body with one of the next three, and is solved by itself. */
export const ALONE = 1;
/** In `solids.strips`, for a row that is not a moving solid. */
export const NO_STRIP = MAX_STRIPS;
/** In `solids.strips`, added to the strip of a child. */
export const OF_CHILD = 2 * MAX_STRIPS;

/** Where a set's pairs lie: from `circles` those for relax-circles.ts, and from `others` those for relax.ts. */
@unmanaged
class PairSet {
  circles: usize;
  others: usize;
  end: usize;
}

// @inline
export function setAt(set: i32): PairSet {
  return changetype<PairSet>(solids.sets + set * offsetof<PairSet>());
}

// @inline
function cutsBelow(eight: usize, position: v128): i32 {
  const below = i16x8.narrow_i32x4_s(f32x4.lt(v128.load(eight), position), f32x4.lt(v128.load(eight, 16), position));
  return popcnt(i16x8.bitmask(below));
}

/** The strip of the position at an address. Every eighth cut comes first, to say which eight to look among. */
// @inline
export function stripOf(address: usize): i32 {
  const position = v128.load32_splat(address);
  const first = cutsBelow(solids.coarseCuts, position) << 3;
  return first + cutsBelow(at(solids.cuts, first), position);
}

// @inline
export function normalOf(contact: i32): v128 {
  return getVector(contacts.normalX, contacts.normalY, contacts.normalZ, contact);
}

function markAligned(row: i32, axis: i32): void {
  addMark(row, ALIGNED << axis);
  atomic.add<i32>(at(solids.marks, row), ALIGNED_COUNT);
  raiseFlag(HEADER_ANY_ALIGNED);
}

/** Whether a solid contact is between two bodies. If it is with a wall, the other row is marked. */
function isPair(a: i32, b: i32): bool {
  if (!rowHas(a, has.Static) && !rowHas(b, has.Static)) return canPushEachOther(a, b);
  addMark(rowHas(a, has.Static) ? b : a, AT_WALL);
  return false;
}

// @inline
function setBetween(stripA: i32, stripB: i32): i32 {
  return select<i32>(SPANNING_SET, (stripA + stripB) >>> 1, <u32>(stripA - stripB + 1) > 2);
}

/** The set of a contact that is not solid, or that has a static or a child. */
function setOfUnusual(contact: i32): i32 {
  const a = getInt(contacts.rowA, contact) & ROW_MASK;
  const b = getInt(contacts.rowB, contact);
  if ((getInt(contacts.rowA, contact) & TAG_SOLID) == 0 || !isPair(a, b)) return NO_SET;
  return setBetween((<i32>load<u8>(solids.strips + a)) & ~OF_CHILD, (<i32>load<u8>(solids.strips + b)) & ~OF_CHILD);
}

/** Writes a byte for each of a block's contacts, and counts them by set. */
function findSets(first: i32, count: i32, sets: usize, counts: usize): void {
  const rowsA = at(contacts.rowA, first);
  const rowsB = at(contacts.rowB, first);
  const strips = solids.strips;
  // First the strips of A, and of B after them. A contact that is not solid counts as having none.
  for (let i = 0; i < count; i++) {
    const a = getInt(rowsA, i);
    const notSolid = (~a & TAG_SOLID) >>> ctz(TAG_SOLID / NO_STRIP);
    store<u8>(sets + i, (<i32>load<u8>(strips + (a & ROW_MASK))) | notSolid);
    store<u8>(sets + i, load<u8>(strips + getInt(rowsB, i)), SPLIT_BLOCK);
  }
  for (let i = 0; i < count; i += 16) {
    const a = v128.load(sets + i);
    const b = v128.load(sets + i, SPLIT_BLOCK);
    const lower = i8x16.min_u(a, b);
    const higher = i8x16.max_u(a, b);
    const spans = i8x16.gt_s(i8x16.sub(higher, lower), i8x16.splat(1));
    v128.store(sets + i, v128.bitselect(i8x16.splat(<i8>SPANNING_SET), lower, spans));
    let unusual = i8x16.bitmask(i8x16.ge_u(higher, i8x16.splat(<i8>NO_STRIP))) & ((1 << min(count - i, 16)) - 1);
    for (; unusual != 0; unusual &= unusual - 1)
      store<u8>(sets + i + ctz(unusual), setOfUnusual(first + i + ctz(unusual)));
  }
  for (let i = 0; i < count; i++) bump(counts, load<u8>(sets + i), 1);
}

/** Marks the rows of those of a block's pairs whose normals lie on an axis. */
function markAlignedPairs(first: i32, count: i32, sets: usize): void {
  for (let i = 0; i < count; i += 4) {
    let longest = f32x4.pmax(
      f32x4.abs(getFour(contacts.normalX, first + i)),
      f32x4.abs(getFour(contacts.normalY, first + i)),
    );
    if (game.dimensions == 3) longest = f32x4.pmax(longest, f32x4.abs(getFour(contacts.normalZ, first + i)));
    for (let lanes = i32x4.bitmask(f32x4.eq(longest, f32x4.splat(1))); lanes != 0; lanes &= lanes - 1) {
      const index = i + ctz(lanes);
      if (index >= count || <i32>load<u8>(sets + index) == NO_SET) continue;
      const axis = axisOf(normalOf(first + index));
      markAligned(getInt(contacts.rowA, first + index) & ROW_MASK, axis);
      markAligned(getInt(contacts.rowB, first + index), axis);
    }
  }
}

// @inline
function startsOf(block: i32): usize {
  return at(solids.splitStarts, block * SET_STARTS);
}

/** Lists the keys of a block's pairs by set. */
export function splitPairs(block: i32, contactCount: i32): void {
  const first = block * SPLIT_BLOCK;
  const count = min(SPLIT_BLOCK, contactCount - first);
  const starts = startsOf(block);
  const sets = solids.counters;
  memory.fill(starts, 0, SET_STARTS * 4);
  findSets(first, count, sets, starts);
  markAlignedPairs(first, count, sets);
  accumulate(starts, SET_STARTS, first);
  const rowsA = at(contacts.rowA, first);
  const rowsB = at(contacts.rowB, first);
  const keys = solids.split;
  for (let i = 0; i < count; i++) {
    const key = (((<u64>(getInt(rowsA, i) & ROW_MASK)) << ROW_BITS) | getInt(rowsB, i)) * SCRAMBLE;
    store<u64>(at(keys, 2 * bump(starts, load<u8>(sets + i), -1)), key);
  }
}

/** The address of a set's first pair. */
function firstPairOf(set: i32, blocks: i32): usize {
  let count = 0;
  for (let block = 0; block < blocks; block++) count += getInt(startsOf(block), set) - block * SPLIT_BLOCK;
  return at(solids.pairs, 2 * count);
}

/** Counts a set's keys by their top bits or, with `place`, puts them where the counters say. */
// @inline
function visitKeys(place: bool, set: i32, blocks: i32, shift: u64, keys: usize): void {
  const counters = solids.counters;
  for (let block = 0; block < blocks; block++) {
    const end = at(solids.split, 2 * getInt(startsOf(block), set + 1));
    for (let next = at(solids.split, 2 * getInt(startsOf(block), set)); next < end; next += 8) {
      const key = load<u64>(next);
      const index = bump(counters, <i32>(key >>> shift), place ? -1 : 1);
      if (place) store<u64>(at(keys, 2 * index), key);
    }
  }
}

/** Finishes the sort, which has left few keys out of order. */
function insertionSort(first: usize, end: usize): void {
  for (let next = first + 8; next < end; next += 8) {
    const key = load<u64>(next);
    let to = next;
    for (; to > first && load<u64>(to - 8) > key; to -= 8) store<u64>(to, load<u64>(to - 8));
    store<u64>(to, key);
  }
}

// @inline
function rotated(a: v128): v128 {
  return i32x4.shuffle(a, a, 1, 2, 3, 0);
}

/** Whether two of the four pairs at an address have a body in common. */
// @inline
function shareABody(four: usize): bool {
  const front = v128.load(four);
  const back = v128.load(four, 16);
  const swapped = i32x4.shuffle(back, back, 2, 3, 0, 1);
  const amongFront = v128.or(i32x4.eq(front, rotated(front)), i32x4.eq(front, rotated(rotated(front))));
  const amongBack = v128.or(i32x4.eq(back, rotated(back)), i32x4.eq(back, swapped));
  const across = v128.or(i32x4.eq(front, back), i32x4.eq(front, rotated(back)));
  const acrossSwapped = v128.or(i32x4.eq(front, swapped), i32x4.eq(front, rotated(swapped)));
  return v128.any_true(v128.or(v128.or(amongFront, amongBack), v128.or(across, acrossSwapped)));
}

/** Turns keys into bodies. A loop this short has many cache misses under way at once. */
function findBodies(pair: usize, end: usize): void {
  const bodyOfRow = solids.bodyOfRow;
  for (; pair < end; pair += 8) {
    const rows = load<u64>(pair) * UNSCRAMBLE;
    store<i32>(pair, getInt(bodyOfRow, <i32>(rows >>> ROW_BITS)));
    store<i32>(pair, getInt(bodyOfRow, (<i32>rows) & ROW_MASK), 4);
  }
}

/** Puts the pairs of plain circles first, and returns the end of those. */
function putCirclesFirst(first: usize, end: usize): usize {
  let others = first;
  for (let pair = first; pair < end; pair += 8) {
    const a = load<i32>(pair);
    const b = load<i32>(pair, 4);
    const addresses = load<u64>(pair) & ~(((<u64>GENERAL) << 32) | GENERAL);
    store<u64>(pair, load<u64>(others));
    store<u64>(others, addresses);
    others += (~(a | b) & GENERAL) << 3;
  }
  return others;
}

/** Moves to the back each four pairs that share a body, and returns where the other pairs end. */
function moveConflictsBack(four: usize, end: usize): usize {
  while (four + FOUR_PAIRS <= end) {
    if (!shareABody(four)) four += FOUR_PAIRS;
    else if (four + 2 * FOUR_PAIRS > end) break;
    else {
      end -= FOUR_PAIRS;
      swapVectors(four, end);
      swapVectors(four + 16, end + 16);
    }
  }
  return four;
}

// @inline
function swapVectors(a: usize, b: usize): void {
  const kept = v128.load(a);
  v128.store(a, v128.load(b));
  v128.store(b, kept);
}

function markConflicts(pair: usize, end: usize): void {
  while (pair < end) {
    const isAlone = pair + FOUR_PAIRS > end || shareABody(pair);
    if (isAlone) store<usize>(pair, load<usize>(pair) | ALONE);
    pair += isAlone ? 8 : FOUR_PAIRS;
  }
}

/** Puts a set's pairs in order, each as the addresses of its two bodies. */
export function sortPairs(index: i32, blocks: i32): void {
  const set = setAt(index);
  const first = (set.circles = set.others = firstPairOf(index, blocks));
  const end = (set.end = firstPairOf(index + 1, blocks));
  if (first == end) return;

  const bucketBits = min(33 - clz(<i32>((end - first) >>> 3)), ctz(MAX_BUCKETS));
  memory.fill(solids.counters, 0, 4 << bucketBits);
  visitKeys(false, index, blocks, 64 - bucketBits, first);
  accumulate(solids.counters, 1 << bucketBits, 0);
  visitKeys(true, index, blocks, 64 - bucketBits, first);
  insertionSort(first, end);
  findBodies(first, end);
  set.others = moveConflictsBack(first, putCirclesFirst(first, end));
  markConflicts(set.others, end);
}
