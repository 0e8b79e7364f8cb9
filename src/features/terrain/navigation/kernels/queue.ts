// The corners that wait for their turn, in buckets by distance (Dial's queue). A bucket is so narrow that its corners
// cannot improve each other, so their order does not matter. It is a stack of pages, which are reused while they are
// still in the cache. A corner that moves to an earlier bucket leaves its old entry behind, to be passed over.
import { at, getFloat, getInt, setInt } from '../../../../core/kernels/rows';
import { navigation } from '../../../../generated/layout';
import { Field, lengthOf } from './field';
import { BLOCKED, BUCKETS, PAGE_WORDS } from './format';

// A place is the index of a word among a field's pages. A bucket's top is the place after its last entry, or 0, and a
// page's first word is the top that the bucket had before it.

export function clearQueue(field: Field): void {
  memory.fill(field.tops, 0, BUCKETS * 4);
  field.bucket = bucketOf(0, 0);
  field.pagesInUse = field.freePage = 0;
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

/** Adding this leaves the nearest whole number in a float's low bits. Past it, each float is a bucket of its own. */
const ROUNDER: f32 = 8388608;

// @inline
function bucketOf(distance: f32, bucketsPerUnit: f32): i32 {
  return reinterpret<i32>(distance * bucketsPerUnit + ROUNDER);
}

/** Adds `count` entries, 0 or 1, so that the caller needs no branch. One that is beyond the ring gets its turn early. */
// @inline
function push(field: Field, tops: usize, pages: usize, now: i32, bucket: i32, corner: i32, count: i32): void {
  if (<u32>(bucket - now) >= <u32>BUCKETS) bucket = bucket < now ? now : now + BUCKETS - 1;
  const slot = bucket & (BUCKETS - 1);
  let top = getInt(tops, slot);
  if ((top & (PAGE_WORDS - 1)) == 0) {
    // A corner that gets its turn early can be queued again, so the count of pages is no strict bound.
    if (field.freePage == 0 && field.freshPage == navigation.queueWords) return;
    top = addPage(field, top);
  }
  setInt(pages, top, corner);
  setInt(tops, slot, top + count);
}

// @inline
export function tollOf(field: Field, corner: i32): f32 {
  const toll = <i32>load<u8>(field.tolls + <usize>corner);
  return toll == BLOCKED ? Infinity : <f32>toll * min(field.tileWidth, field.tileHeight);
}

/** Queues every corner that has a distance. */
export function queueStarts(field: Field): void {
  for (let four = 0, end = field.stride * (field.height + 2); four < end; four += 4) {
    const finite = f32x4.lt(v128.load(at(field.distances, four)), f32x4.splat(Infinity));
    for (let lanes = i32x4.bitmask(finite); lanes != 0; lanes &= lanes - 1) {
      const corner = four + ctz(lanes);
      const bucket = bucketOf(getFloat(field.distances, corner), field.bucketsPerUnit);
      push(field, field.tops, field.pages, field.bucket, bucket, corner, 1);
    }
  }
}

/** Moves a page of the first bucket's corners to `navigation.batch`, and returns how many are still due. */
export function takeBatch(field: Field): i32 {
  while (getInt(field.tops, field.bucket & (BUCKETS - 1)) == 0) field.bucket++;
  const now = field.bucket;
  const pages = field.pages;
  const distances = field.distances;
  const bucketsPerUnit = field.bucketsPerUnit;
  const top = getInt(field.tops, now & (BUCKETS - 1));
  const page = (top - 1) & -PAGE_WORDS;
  let count = 0;
  for (let place = page + 1; place < top; place++) {
    const corner = getInt(pages, place);
    setInt(navigation.batch, count, corner);
    count += <i32>(bucketOf(getFloat(distances, corner), bucketsPerUnit) >= now);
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
  const tops = field.tops;
  const pages = field.pages;
  const now = field.bucket;
  const bucketsPerUnit = field.bucketsPerUnit;
  for (let i = 0; i < count; i++) {
    const corner = getInt(navigation.offeredCorners, i);
    let offered = getFloat(navigation.offeredDistances, i);
    if (load<u8>(tolls + <usize>corner) != 0) offered += tollOf(field, corner);
    // Distances are not negative, so their bits compare as they do.
    const before = getInt(distances, corner);
    setInt(distances, corner, min(before, reinterpret<i32>(offered)));
    const bucket = bucketOf(offered, bucketsPerUnit);
    push(field, tops, pages, now, bucket, corner, <i32>(bucket < bucketOf(reinterpret<f32>(before), bucketsPerUnit)));
  }
}
