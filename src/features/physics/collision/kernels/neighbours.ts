// Answers `within` for all moving colliders at once, ahead of a system that is expected to ask; see neighbour-lists.ts.
//
// It goes in the order of the index, so the next collider is close to the last. A few in a row share one search, whose
// results are laid out as columns and tested four at a time in float32. Where that is too close to call, or there are too
// many neighbours, the row gets no list, and `within` searches for it as usual.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, getInt } from '../../../../core/kernels/rows';
import { collision, entities, game, neighbours } from '../../../../generated/layout';
import { worldX, worldY, worldZ } from '../../hierarchy/kernels/positions';
import { aimBetween, collect } from './collect';
import { LATEST_PASS, MAX_NEARBY, NEIGHBOUR_SLOTS, RECORD_HALF_X, RECORD_HALF_Y, RECORD_TAG, RECORD_X } from './format';
import { RECORD_Y, TAG_HUGE, TAG_SWEPT } from './format';
import { groupAt, PAD, padded } from './group';
import { packLanes } from './lanes';
import { depthAt, fieldOf, filterIn, highHalves, loadPairs, lowHalves, recordAt, rowIn } from './memory';
import { beginQuery, NO_GROUP, NO_ROW, Query } from './query';
import { RELATIVE_ERROR, squareOutside } from './sieve';
import { sortRows } from './sort-rows';

/** The seekers that share a search are at most this many, and this many radii apart. */
const BATCH_SEEKERS = 12;
const BATCH_RADII: f32 = 4;
const NO_LIST = -1;
/** The words after a list that `sortRows` may overwrite. */
const SORTING_ROOM = 16;

// The columns of `neighbours.nearby`, in bytes. A core is a box's half extents, or 0 for a sphere.
const COLUMN = (MAX_NEARBY + 4) * 4;
const X = 0;
const Y = COLUMN;
const Z = 2 * COLUMN;
const CORE_X = 3 * COLUMN;
const CORE_Y = 4 * COLUMN;
const CORE_Z = 5 * COLUMN;
/** Squared distances from a collider's core. A seeker within INNER surely finds it, and one beyond OUTER surely not. */
const INNER = 6 * COLUMN;
const OUTER = 7 * COLUMN;
const ROW = 8 * COLUMN;

@unmanaged
class Request {
  radius: f64;
  mask: f64;
}

/** A row that will ask, and its world position. */
@unmanaged
class Seeker {
  x: f32;
  y: f32;
  z: f32;
  row: i32;
  /** The length of its list of neighbours, or NO_LIST. */
  length: i32;

  // @inline
  get position(): v128 {
    return i32x4.replace_lane(v128.load(changetype<usize>(this)), 3, 0);
  }
}

// @inline
function seekerAt(i: i32): Seeker {
  return changetype<Seeker>(neighbours.seekers + <usize>i * offsetof<Seeker>());
}

/** Reads the rows in some slots where they are now, which need not be where the index has them. Returns how many. */
function readSeekers<D>(start: i32, end: i32): i32 {
  let count = 0;
  for (let slot = start; slot < end; slot++) {
    const seeker = seekerAt(count);
    const row = (seeker.row = rowIn(slot));
    seeker.x = worldX(row);
    seeker.y = worldY(row);
    seeker.z = isDeep<D>() ? worldZ(row) : 0;
    if (isFinite(seeker.x + seeker.y + seeker.z)) count++;
  }
  return count;
}

/** Lists the slots of the colliders that the query may find in the box last aimed at, and returns how many. */
// @inline
function listCandidates(query: Query): i32 {
  let end = collision.candidates;
  for (let id = query.groupFrom(0); id != NO_GROUP; id = query.groupFrom(id + 1)) end = collect(groupAt(id), end);
  const layers = query.layers;
  let out = collision.candidates;
  for (let next = out; next < end; next += 4) {
    const slot = load<i32>(next);
    store<i32>(out, slot);
    out = at(out, (<i32>((filterIn(slot) & layers) != 0)) & (<i32>(getInt(entities.masks, rowIn(slot)) != 0)));
  }
  // The unused lanes of the last vector repeat the last slot, so that they add no other shape.
  v128.store(out, i32x4.splat(out > collision.candidates ? load<i32>(out - 4) : 0));
  return <i32>((out - collision.candidates) >>> 2);
}

/** Returns whether any of the colliders has a core. */
function fillColumns<D>(count: i32, radius: f32): bool {
  const zero = f32x4.splat(0);
  let areRound = i32x4.splat(-1);
  for (let i = 0; i < count; i += 4) {
    const slots = at(collision.candidates, i);
    const to = at(neighbours.nearby, i);
    const a = recordAt(getInt(slots, 0));
    const b = recordAt(getInt(slots, 1));
    const c = recordAt(getInt(slots, 2));
    const d = recordAt(getInt(slots, 3));
    const tags = fieldOf(a, b, c, d, RECORD_TAG * 4);
    // A swept or an oriented record has only bounds, so it is never surely a neighbour.
    const isStill = i32x4.eq(v128.and(tags, i32x4.splat(TAG_SWEPT | TAG_HUGE)), zero);
    const isRound = v128.and(isStill, i32x4.shr_s(tags, 31));
    areRound = v128.and(areRound, isRound);
    const halfX = fieldOf(a, b, c, d, RECORD_HALF_X * 4);
    const halfY = fieldOf(a, b, c, d, RECORD_HALF_Y * 4);
    const y = fieldOf(a, b, c, d, RECORD_Y * 4);
    v128.store(to, fieldOf(a, b, c, d, RECORD_X * 4), X);
    v128.store(to, y, Y);
    v128.store(to, v128.andnot(halfX, isRound), CORE_X);
    v128.store(to, v128.andnot(halfY, isRound), CORE_Y);
    const reach = f32x4.add(f32x4.splat(radius), v128.and(halfX, isRound));
    let size = f32x4.add(f32x4.splat(radius), f32x4.add(halfX, halfY));
    if (isDeep<D>()) {
      const front = loadPairs(depthAt(getInt(slots, 0)), depthAt(getInt(slots, 1)));
      const back = loadPairs(depthAt(getInt(slots, 2)), depthAt(getInt(slots, 3)));
      v128.store(to, lowHalves(front, back), Z);
      v128.store(to, v128.andnot(highHalves(front, back), isRound), CORE_Z);
      size = f32x4.add(size, highHalves(front, back));
    }
    const error = f32x4.add(f32x4.mul(size, f32x4.splat(RELATIVE_ERROR)), f32x4.splat(PAD));
    v128.store(to, v128.and(isStill, squareOutside(f32x4.sub(reach, error))), INNER);
    v128.store(to, squareOutside(f32x4.add(reach, error)), OUTER);
    v128.store(to, v128.and(tags, i32x4.splat(ROW_MASK)), ROW);
  }
  v128.store(at(neighbours.nearby, count), f32x4.splat(-1), INNER);
  v128.store(at(neighbours.nearby, count), f32x4.splat(-1), OUTER);
  return !i32x4.all_true(areRound);
}

// @inline
function squareOn(centres: v128, cores: v128, seeker: v128, hasBoxes: bool): v128 {
  const offsets = f32x4.sub(centres, seeker);
  return hasBoxes ? squareOutside(f32x4.sub(f32x4.abs(offsets), cores)) : f32x4.mul(offsets, offsets);
}

/** Writes a seeker's neighbours among `count` colliders in the columns to `found`. Returns how many, or NO_LIST. */
// @inline
function findNeighbours<D>(seeker: Seeker, count: i32, found: usize, hasBoxes: bool): i32 {
  const x = f32x4.splat(seeker.x);
  const y = f32x4.splat(seeker.y);
  const z = f32x4.splat(seeker.z);
  const self = i32x4.splat(seeker.row);
  let doubts = i32x4.splat(0);
  let out = found;
  for (let four = neighbours.nearby, last = at(four, count); four < last; four += 16) {
    let squared = squareOn(v128.load(four, X), v128.load(four, CORE_X), x, hasBoxes);
    squared = f32x4.add(squared, squareOn(v128.load(four, Y), v128.load(four, CORE_Y), y, hasBoxes));
    if (isDeep<D>()) squared = f32x4.add(squared, squareOn(v128.load(four, Z), v128.load(four, CORE_Z), z, hasBoxes));
    const rows = v128.load(four, ROW);
    const mayTouch = v128.andnot(f32x4.le(squared, v128.load(four, OUTER)), i32x4.eq(rows, self));
    doubts = v128.or(doubts, v128.andnot(mayTouch, f32x4.lt(squared, v128.load(four, INNER))));
    out = packLanes(out, rows, i32x4.bitmask(mayTouch));
  }
  return v128.any_true(doubts) ? NO_LIST : <i32>((out - found) >>> 2);
}

/**
 * Writes the lists of the seekers [first, end). A row has room for `stride`. All are found before any is sorted, since a
 * processor is slow to read back what it has only just written in pieces.
 */
function writeLists<D>(first: i32, end: i32, count: i32, stride: i32, hasBoxes: bool): void {
  let found = collision.candidates;
  for (let i = first; i < end; i++) {
    const seeker = seekerAt(i);
    const length = hasBoxes
      ? findNeighbours<D>(seeker, count, found, true)
      : findNeighbours<D>(seeker, count, found, false);
    seeker.length = length > stride ? NO_LIST : length;
    found = at(found, max(seeker.length, 0) + SORTING_ROOM);
  }
  found = collision.candidates;
  for (let i = first; i < end; i++) {
    const seeker = seekerAt(i);
    // A row is in one slot, so it has one writer.
    if (seeker.length != NO_LIST) sortRows(found, seeker.length, at(neighbours.lists, seeker.row * stride));
    store<u8>(neighbours.lengths + seeker.row, seeker.length + 1);
    found = at(found, max(seeker.length, 0) + SORTING_ROOM);
  }
}

function listNeighboursIn<D>(query: Query, start: i32, end: i32, stride: i32): void {
  const seekers = readSeekers<D>(start, end);
  const radius = <f32>query.distance;
  const reach = padded(query.distance);
  const widest = f32x4.splat(BATCH_RADII * radius);
  for (let next = 0; next < seekers;) {
    const first = next++;
    let low = seekerAt(first).position;
    let high = low;
    for (; next < min(first + BATCH_SEEKERS, seekers); next++) {
      const position = seekerAt(next).position;
      if (v128.any_true(f32x4.gt(f32x4.sub(f32x4.pmax(high, position), f32x4.pmin(low, position)), widest))) break;
      low = f32x4.pmin(low, position);
      high = f32x4.pmax(high, position);
    }
    aimBetween(0, f32x4.extract_lane(low, 0) - reach, f32x4.extract_lane(high, 0) + reach);
    aimBetween(1, f32x4.extract_lane(low, 1) - reach, f32x4.extract_lane(high, 1) + reach);
    aimBetween(2, f32x4.extract_lane(low, 2) - reach, f32x4.extract_lane(high, 2) + reach);
    const count = listCandidates(query);
    if (count > MAX_NEARBY) continue;
    writeLists<D>(first, next, count, stride, fillColumns<D>(count, radius));
  }
}

/** One work item of the slots [start, end). */
export function listNeighbours(item: i32, start: i32, end: i32, stride: i32): void {
  const request = changetype<Request>(neighbours.request);
  const query = beginQuery(LATEST_PASS, (<i32>(<i64>request.mask)) & 0xffff, NO_ROW);
  query.distance = request.radius;
  start += item * NEIGHBOUR_SLOTS;
  end = min(start + NEIGHBOUR_SLOTS, end);
  if (game.dimensions == 3) listNeighboursIn<Deep>(query, start, end, stride);
  else listNeighboursIn<Flat>(query, start, end, stride);
}
