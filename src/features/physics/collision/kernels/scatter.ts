// Building an index, first phase: each collider becomes a record, appended to a page of its bin.
// The order of records depends on the threads, so nothing that a game can see may depend on it.
import { BLOCK_ROWS, ROW_MASK, SLICE_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { prefetchSlice } from '../../../../core/kernels/prefetch';
import { at, blockMayHave, finiteLanes, getFour, getInt, sliceStart } from '../../../../core/kernels/rows';
import { compareBlock, rowsWith } from '../../../../core/kernels/select';
import { Collider, entities, game, has, pool, scatter, statics, Transform } from '../../../../generated/layout';
import { noteNonFinite } from '../../movement/kernels/non-finite';
import { rowsStoppedByWalls } from '../../movement/kernels/paths';
import { BLOCK_FILTER, BLOCK_HALF_X, BLOCK_HALF_Y, BLOCK_HALF_Z, BLOCK_TAG, BLOCK_X, BLOCK_Y, BLOCK_Z } from './block';
import { readBlock, readIntoBlock, readSavedBlock } from './block';
import { BIN_SHIFT, CELL_SHIFT, MOVING_INDEX, REACH_PER_DISTANCE, RECORD_TAG, SAVED_COLUMNS } from './format';
import { SAVED_MOVING, SAVED_STATIC, STATIC_INDEX, TAG_HUGE } from './format';
import { endGroupToFill, firstGroupToFill, Group, groupAt, PAD, PAD_FACTOR } from './group';
import { highHalves, highLanes, lowHalves, lowLanes, ROUNDER } from './memory';
import { Cursor, CURSOR_SHIFT, cursorOf, pagedDepthAt, pagedRecordAt } from './pages';
import { savedColumn } from './saved';

const HUGE_REACH: f32 = 1e18;

// @inline
function padded(half: v128): v128 {
  return f32x4.add(f32x4.mul(half, f32x4.splat(PAD_FACTOR)), f32x4.splat(PAD));
}

// @inline
function reachOf(centre: v128, paddedHalf: v128): v128 {
  return f32x4.add(paddedHalf, f32x4.mul(f32x4.abs(centre), f32x4.splat(<f32>REACH_PER_DISTANCE)));
}

// @inline
function quanta(position: v128, scale: v128): v128 {
  return f32x4.add(f32x4.splat(ROUNDER), f32x4.mul(position, scale));
}

// @inline
function negatedQuanta(position: v128, scale: v128): v128 {
  return f32x4.sub(f32x4.splat(ROUNDER), f32x4.mul(position, scale));
}

// @inline
function asByte(value: v128, byte: i32): v128 {
  return i32x4.shr_u(i32x4.shl(value, 24), 24 - 8 * byte);
}

/** Tags the block's huge shapes, and returns the rows whose shapes are not finite. */
function markHuge(): u64 {
  let broken: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const tags = at(scatter.block + BLOCK_TAG, i);
    for (let axis = 0; axis < game.dimensions; axis++) {
      const centre = getFour(scatter.block + BLOCK_X, axis * BLOCK_ROWS + i);
      const half = getFour(scatter.block + BLOCK_HALF_X, axis * BLOCK_ROWS + i);
      broken |= (<u64>(i32x4.bitmask(finiteLanes(f32x4.add(f32x4.abs(centre), half))) ^ 15)) << i;
      const isHuge = f32x4.gt(reachOf(centre, padded(half)), f32x4.splat(HUGE_REACH));
      v128.store(tags, v128.or(v128.load(tags), v128.and(isHuge, i32x4.splat(TAG_HUGE))));
    }
  }
  return broken;
}

// @inline
function append<D>(cursor: i32, geometry: v128, identity: v128, depth: v128): void {
  const place = changetype<Cursor>(cursor).take();
  v128.store(pagedRecordAt(place), geometry);
  v128.store(pagedRecordAt(place), identity, RECORD_TAG * 4);
  if (isDeep<D>()) v128.store64_lane(pagedDepthAt(place), depth, 0);
}

/** Writes the records of those of the block's `rows` that are small enough for a group, and returns the others. */
function appendToGroup<D>(group: Group, rows: u64): u64 {
  const cursors = changetype<i32>(cursorOf(pool.thread, group.firstBin));
  let left = rows;
  do {
    const first = ctz(rows) & -4;
    const four = at(scatter.block, <i32>first);
    const x = v128.load(four, BLOCK_X);
    const y = v128.load(four, BLOCK_Y);
    const padX = padded(v128.load(four, BLOCK_HALF_X));
    const padY = padded(v128.load(four, BLOCK_HALF_Y));
    const z = isDeep<D>() ? v128.load(four, BLOCK_Z) : x;
    const padZ = isDeep<D>() ? padded(v128.load(four, BLOCK_HALF_Z)) : x;
    let fits = f32x4.le(reachOf(x, padX), f32x4.splat(group.reachOn(0)));
    fits = v128.and(fits, f32x4.le(reachOf(y, padY), f32x4.splat(group.reachOn(1))));
    if (isDeep<D>()) fits = v128.and(fits, f32x4.le(reachOf(z, padZ), f32x4.splat(group.reachOn(2))));
    const taken = i32x4.bitmask(fits) & (<i32>(rows >> first));
    left ^= (<u64>taken) << first;
    rows &= (<u64>-16) << first;
    if (taken == 0) continue;

    // A collider belongs to the cell of its lowest corner.
    const scaleX = f32x4.splat(group.scaleOn(0));
    const scaleY = f32x4.splat(group.scaleOn(1));
    const lowX = quanta(f32x4.sub(x, padX), scaleX);
    const lowY = quanta(f32x4.sub(y, padY), scaleY);
    let cell = i32x4.mul(i32x4.shr_u(lowY, CELL_SHIFT), i32x4.splat(group.rowStep));
    if (isDeep<D>()) {
      const lowZ = quanta(f32x4.sub(z, padZ), f32x4.splat(group.scaleOn(2)));
      cell = i32x4.add(cell, i32x4.mul(i32x4.shr_u(lowZ, CELL_SHIFT), i32x4.splat(group.layerStep)));
    }
    cell = v128.and(i32x4.add(cell, i32x4.shr_u(lowX, CELL_SHIFT)), i32x4.splat(group.cellMask));
    const cursor = i32x4.add(i32x4.shl(i32x4.shr_u(cell, BIN_SHIFT), CURSOR_SHIFT), i32x4.splat(cursors));
    cell = i32x4.add(cell, i32x4.splat(group.firstCell));
    const highX = asByte(negatedQuanta(f32x4.add(x, padX), scaleX), 2);
    const highY = i32x4.shl(negatedQuanta(f32x4.add(y, padY), scaleY), 24);
    const box = v128.or(v128.or(asByte(lowX, 0), asByte(lowY, 1)), v128.or(highX, highY));

    // Nothing reads these stores. Without them, V8 works out both vectors again in each of the four branches below.
    v128.store(scatter.unread, cell);
    v128.store(scatter.unread, box, 16);

    const halfX = v128.load(four, BLOCK_HALF_X);
    const halfY = v128.load(four, BLOCK_HALF_Y);
    const halfZ = isDeep<D>() ? v128.load(four, BLOCK_HALF_Z) : x;
    const tag = v128.load(four, BLOCK_TAG);
    const filter = v128.load(four, BLOCK_FILTER);
    let centres = lowLanes(x, y);
    let halves = lowLanes(halfX, halfY);
    let names = lowLanes(tag, filter);
    let places = lowLanes(cell, box);
    let depths = lowLanes(z, halfZ);
    if (taken & 1)
      append<D>(i32x4.extract_lane(cursor, 0), lowHalves(centres, halves), lowHalves(names, places), depths);
    depths = highHalves(depths, depths);
    if (taken & 2)
      append<D>(i32x4.extract_lane(cursor, 1), highHalves(centres, halves), highHalves(names, places), depths);
    centres = highLanes(x, y);
    halves = highLanes(halfX, halfY);
    names = highLanes(tag, filter);
    places = highLanes(cell, box);
    depths = highLanes(z, halfZ);
    if (taken & 4)
      append<D>(i32x4.extract_lane(cursor, 2), lowHalves(centres, halves), lowHalves(names, places), depths);
    depths = highHalves(depths, depths);
    if (taken & 8)
      append<D>(i32x4.extract_lane(cursor, 3), highHalves(centres, halves), highHalves(names, places), depths);
  } while (rows != 0);
  return left;
}

/** Each collider joins the first group that it fits. The last group takes every finite collider. */
function appendBlock(rows: u64): void {
  for (let id = firstGroupToFill(); rows != 0 && id < endGroupToFill(); id++) {
    const group = groupAt(id);
    const broken = v128.any_true(f32x4.gt(group.reach, f32x4.splat(HUGE_REACH))) ? rows & markHuge() : 0;
    if (broken != 0) noteNonFinite(getInt(scatter.block + BLOCK_TAG, <i32>ctz(broken)) & ROW_MASK);
    rows ^= broken;
    const inLayers = rows & compareBlock(scatter.block + BLOCK_FILTER, group.filterCare, group.filterValue);
    if (inLayers == 0) continue;
    rows ^=
      inLayers ^ (game.dimensions == 3 ? appendToGroup<Deep>(group, inLayers) : appendToGroup<Flat>(group, inLayers));
  }
}

/**
 * The phases that part a crowd push these columns out of the cache, or leave them in another core's. In any other world
 * the fetch costs more than it saves.
 */
function prefetchCrowd(start: i32, rowCount: i32): void {
  if (pool.threads == 1 || blockMayHave(start, has.Static) || rowsStoppedByWalls(start) == 0) return;
  prefetchSlice(start, rowCount, Transform.x, Transform.y, Transform.scaleX, Transform.scaleY);
  prefetchSlice(start, rowCount, Collider.radius, Collider.layer, Collider.mask, entities.masks);
  prefetchSlice(start, rowCount, Collider.offsetX, Collider.offsetY, Collider.fast, Collider.events);
}

/** Scatters the colliders of one work item that belong in an index, leaving out rows with a bit of `excluded`. */
export function scatterRows(item: i32, index: i32, rowCount: i32, excluded: i32): void {
  const start = sliceStart(item * scatter.slicesPerItem);
  const end = min(start + scatter.slicesPerItem * SLICE_ROWS, rowCount);
  const required = has.Transform | has.Collider | (index == STATIC_INDEX ? has.Static : 0);
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (index == MOVING_INDEX && (block & (SLICE_ROWS - 1)) == 0) prefetchCrowd(block, rowCount);
    const rows = rowsWith(block, required, excluded);
    if (rows == 0) continue;
    readBlock(block, rows, index);
    appendBlock(rows);
  }
}

/** Scatters one block of the `count` rows in `statics.recentRows`, except those that are static colliders no more. */
export function scatterRecent(item: i32, count: i32): void {
  const required = has.Transform | has.Collider | has.Static;
  let rows: u64 = 0;
  for (let i = 0; i < min(BLOCK_ROWS, count - item * BLOCK_ROWS); i++) {
    const row = getInt(statics.recentRows, item * BLOCK_ROWS + i);
    if ((getInt(entities.masks, row) & required) != required) continue;
    readIntoBlock(row, i);
    rows |= (<u64>1) << i;
  }
  appendBlock(rows);
}

/** Scatters one chunk of a snapshot's shapes, which have been checked. */
export function scatterSaved(item: i32, index: i32, rowCount: i32): void {
  const wanted = index == STATIC_INDEX ? SAVED_STATIC : SAVED_MOVING;
  const end = min((item + 1) * SYSTEM_CHUNK_ROWS, rowCount);
  for (let block = item * SYSTEM_CHUNK_ROWS; block < end; block += BLOCK_ROWS) {
    const inUse = (<u64>-1) >> (<u64>max(block + BLOCK_ROWS - end, 0));
    const rows = compareBlock(at(savedColumn(SAVED_COLUMNS - 1), block), wanted, wanted) & inUse;
    if (rows == 0) continue;
    readSavedBlock(block);
    appendBlock(rows);
  }
}
