// The corners that wait for their turn, in buckets by distance (Dial's queue). A bucket is so narrow that its corners
// cannot improve each other, so their order does not matter. It is a stack of pages, which are reused while they are
// still in the cache. A corner that moves to an earlier bucket leaves its old entry behind, to be passed over.
import { at, getFloat, getInt, setInt } from '../../../core/kernels/rows';
import { navigation } from '../../../generated/layout';
import { Field, lengthOf } from './field';
import { BLOCKED, BUCKETS, PAGE_WORDS } from './format';

// A place is the index of a word among a field's pages. A bucket's top is the place after its last entry, or 0, and a
// page's first word is the top that the bucket had before it.

export function clearQueue(field: Field): void {
  memory.fill(field.tops, 0, BUCKETS * 4);
  field.bucket = field.pagesInUse = field.freePage = 0;
  field.freshPage = PAGE_WORDS;
  // The least by which one corner can be further than the corner that it is reached from.
  const longer = max(field.tileWidth, field.tileHeight);
  field.bucketsPerUnit = 1 / max<f32>(lengthOf(field.tileWidth, field.tileHeight) - longer, longer / 16);
}

function addPage(field: Field, top: i32): i32 {
  let page = field.freePage;
  if (page != 0) field.freePage = getInt(field.pages, page);
  else field.freshPage = (page = field.freshPage) + PAGE_WORDS;
  field.pagesInUse++;
  setInt(field.pages, page, top);
  return page + 1;
}

// @inline
function bucketsOf(distances: v128, bucketsPerUnit: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.mul(distances, bucketsPerUnit));
}

/** Adds `count` entries, 0 or 1, so that the caller needs no branch. One that is beyond the ring gets its turn early. */
// @inline
function push(field: Field, now: i32, bucket: i32, corner: i32, count: i32): void {
  const slot = (now + min(max(bucket - now, 0), BUCKETS - 1)) & (BUCKETS - 1);
  let top = getInt(field.tops, slot);
  if ((top & (PAGE_WORDS - 1)) == 0) {
    // A corner that gets its turn early can be queued again, so the count of pages is no strict bound.
    if (field.freePage == 0 && field.freshPage == navigation.queueWords) return;
    top = addPage(field, top);
  }
  setInt(field.pages, top, corner);
  setInt(field.tops, slot, top + count);
}

// @inline
export function tollOf(field: Field, corner: i32): f32 {
  const toll = <i32>load<u8>(field.tolls + <usize>corner);
  return toll == BLOCKED ? Infinity : <f32>toll * min(field.tileWidth, field.tileHeight);
}

/** Queues every corner that has a distance. */
export function queueStarts(field: Field): void {
  const bucketsPerUnit = f32x4.splat(field.bucketsPerUnit);
  for (let four = 0, end = field.stride * (field.height + 2); four < end; four += 4) {
    const finite = f32x4.lt(v128.load(at(field.distances, four)), f32x4.splat(Infinity));
    for (let lanes = i32x4.bitmask(finite); lanes != 0; lanes &= lanes - 1) {
      const corner = four + ctz(lanes);
      const buckets = bucketsOf(v128.load32_zero(at(field.distances, corner)), bucketsPerUnit);
      push(field, 0, i32x4.extract_lane(buckets, 0), corner, 1);
    }
  }
}

/** Moves a page of the first bucket's corners to `navigation.batch`, and returns how many are still due. */
export function takeBatch(field: Field): i32 {
  while (getInt(field.tops, field.bucket & (BUCKETS - 1)) == 0) field.bucket++;
  const now = field.bucket;
  const pages = field.pages;
  const distances = field.distances;
  const bucketsPerUnit = f32x4.splat(field.bucketsPerUnit);
  const top = getInt(field.tops, now & (BUCKETS - 1));
  const page = (top - 1) & -PAGE_WORDS;
  let count = 0;
  for (let place = page + 1; place < top; place++) {
    const corner = getInt(pages, place);
    setInt(navigation.batch, count, corner);
    count += <i32>(i32x4.extract_lane(bucketsOf(v128.load32_zero(at(distances, corner)), bucketsPerUnit), 0) >= now);
  }
  setInt(field.tops, now & (BUCKETS - 1), getInt(pages, page));
  setInt(pages, page, field.freePage);
  field.freePage = page;
  field.pagesInUse--;
  return count;
}

/** Gives corners the distances that are offered to them, where those are lower. */
export function takeOffers(field: Field, count: i32): void {
  const distances = field.distances;
  const tolls = field.tolls;
  const now = field.bucket;
  const bucketsPerUnit = f32x4.splat(field.bucketsPerUnit);
  for (let i = 0; i < count; i++) {
    const corner = getInt(navigation.offeredCorners, i);
    let offered = getFloat(navigation.offeredDistances, i);
    if (load<u8>(tolls + <usize>corner) != 0) offered += tollOf(field, corner);
    const before = v128.load32_splat(at(distances, corner));
    const afterAndBefore = f32x4.pmin(before, f32x4.replace_lane(before, 0, offered));
    v128.store32_lane(at(distances, corner), afterAndBefore, 0);
    const buckets = bucketsOf(afterAndBefore, bucketsPerUnit);
    const bucket = i32x4.extract_lane(buckets, 0);
    const isMoved = <i32>(bucket != i32x4.extract_lane(buckets, 1));
    push(field, now, select<i32>(bucket, now + 1, isMoved), corner, isMoved);
  }
}
