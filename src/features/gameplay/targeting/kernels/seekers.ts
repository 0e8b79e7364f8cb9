// Goes through the rows that have a `Target`, and leaves each in the packet of its own collider's leaf. Rows that were
// spawned together mostly stay together, so a block of rows is first tested as one: far from any enemy, it costs no more.
import { BLOCK_ROWS, CHUNK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, chunkEnd, chunkStart, getFloat, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { lanesOf, setFloat, setFour, setInt, setLanes } from '../../../../core/kernels/rows';
import { Collider, entities, game, has, masksOf, Target, targets } from '../../../../generated/layout';
import { Transform, WorldTransform } from '../../../../generated/layout';
import { worldX, worldY, worldZ } from '../../../physics/hierarchy/kernels/positions';
import { wallGrid } from '../../../physics/walls/kernels/grid';
import { ALL_LAYERS, FILED_LAYERS, ITEMS_PER_CHUNK, ROOT_LEVEL } from './format';
import { greatestOf, leastOf, unionOfLanes } from './node';
import { hasLeafWithin, keyLimitOf, probe, searchAlone } from './search';

const ITEM_ROWS = CHUNK_ROWS / ITEMS_PER_CHUNK;
/** More than the rounding of a block's reach. */
const REACH_FACTOR: f32 = 1.0001;
/** The seekers with at most this share of their block's longest range are tested again, by themselves. */
const SHORT_SHARE: f32 = 0.5;

// @inline
function seekersAt(row: i32): v128 {
  return matchFour(getFour(masksOf.Target, row), has.Target, 0);
}

/** The tree takes the layers that are sought, and those of the seekers themselves, whose leaves are their packets. */
export function noteLayers(item: i32, rowCount: i32): void {
  let layers = i32x4.splat(0);
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    const own = v128.and(getFour(Collider.layer, row), matchFour(getFour(entities.masks, row), has.Collider, 0));
    layers = v128.or(layers, v128.and(v128.or(getFour(Target.mask, row), own), seekersAt(row)));
  }
  atomic.or<i32>(at(targets.header, FILED_LAYERS), i32x4.extract_lane(unionOfLanes(layers), 0) & ALL_LAYERS);
}

/** Stores the middle of a block's seekers along one axis at `to`, and returns the square of how far they are from it. */
// @inline
function boundAxis(to: usize, own: usize, composed: usize, block: i32): f32 {
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const linked = matchFour(getFour(entities.masks, row), has.Child | has.WorldTransform, 0);
    let positions = getFour(own, row);
    if (v128.any_true(linked)) positions = v128.bitselect(getFour(composed, row), positions, linked);
    // All bits set make a NaN, which pmin and pmax pass over.
    positions = v128.or(positions, v128.not(seekersAt(row)));
    low = f32x4.pmin(low, positions);
    high = f32x4.pmax(high, positions);
  }
  const least = f32x4.extract_lane(leastOf(low), 0);
  const most = f32x4.extract_lane(greatestOf(high), 0);
  const middle = least / 2 + most / 2;
  const half = max(most - middle, middle - least);
  v128.store(to, f32x4.splat(middle));
  return half * half;
}

/** Whether a seeker with this range, and up to `spread` from the probe, may reach any leaf. */
// @inline
function reachesLeaf<D>(range: f32, spread: f32): bool {
  const reach = (range + spread) * REACH_FACTOR;
  return !isFinite(reach) || hasLeafWithin<D>(keyLimitOf(reach), getInt(targets.header, ROOT_LEVEL), 0);
}

/** A bit for each row of a block that may find a target. */
function hopefulRows<D>(block: i32): u64 {
  const zero = i32x4.splat(0);
  let seekers: u64 = 0;
  let layers = zero;
  let range = zero;
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const lanes = seekersAt(row);
    seekers |= (<u64>i32x4.bitmask(lanes)) << (row - block);
    layers = v128.or(layers, v128.and(getFour(Target.mask, row), lanes));
    range = f32x4.pmax(range, v128.and(getFour(Target.range, row), lanes));
  }
  layers = v128.and(unionOfLanes(layers), i32x4.splat(ALL_LAYERS));
  if (seekers == 0 || (i32x4.extract_lane(layers, 0) & wallGrid().filter) != 0) return seekers;
  probe().layers = layers;
  let squared = boundAxis(targets.probe, Transform.x, WorldTransform.x, block);
  squared += boundAxis(targets.probe + 16, Transform.y, WorldTransform.y, block);
  if (isDeep<D>()) squared += boundAxis(targets.probe + 32, Transform.z, WorldTransform.z, block);
  const longest = f32x4.extract_lane(greatestOf(range), 0);
  if (!reachesLeaf<D>(longest, sqrt(squared))) return 0;

  // Archers reach the enemy long before the swordsmen among them do.
  const short = longest * SHORT_SHARE;
  let shortSeekers: u64 = 0;
  let shortRange = zero;
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const isShort = v128.and(f32x4.le(getFour(Target.range, row), f32x4.splat(short)), seekersAt(row));
    shortSeekers |= (<u64>i32x4.bitmask(isShort)) << (row - block);
    shortRange = f32x4.pmax(shortRange, v128.and(getFour(Target.range, row), isShort));
  }
  if (shortSeekers == 0 || reachesLeaf<D>(f32x4.extract_lane(greatestOf(shortRange), 0), sqrt(squared))) return seekers;
  return seekers & ~shortSeekers;
}

/** Of the seekers among some rows of a block. */
// @inline
function clearTargets(block: i32, rows: u64): void {
  const zero = i32x4.splat(0);
  for (let row = block; rows != 0; row += 4, rows >>= 4) {
    const lanes = v128.and(seekersAt(row), lanesOf(<i32>rows));
    setLanes(Target.entity, row, zero, lanes);
    setLanes(Target.distance, row, zero, lanes);
  }
}

// @inline
function dealSeeker<D>(row: i32, places: i32): void {
  const x = worldX(row);
  const y = worldY(row);
  const z: f32 = isDeep<D>() ? worldZ(row) : 0;
  const range = getFloat(Target.range, row);
  const mask = getInt(Target.mask, row) & ALL_LAYERS;
  if (!isFinite(<f64>x + y + z) || !(range >= 0) || mask == 0) {
    setInt(Target.entity, row, 0);
    return setFloat(Target.distance, row, 0);
  }
  const place = getInt(targets.placeOfRow, row);
  if (<u32>place >= <u32>places || getInt(targets.rows, place) != row || wallGrid().filter & mask) {
    searchAlone<D>(row);
  } else {
    setFour(targets.seekers, 4 * place, f32x4(x, y, range, reinterpret<f32>(mask)));
    if (isDeep<D>()) setFloat(targets.seekerDepths, place, z);
    store<i8>(targets.isSeeking + <usize>place, -1);
  }
}

function dealSeekersIn<D>(start: i32, end: i32, places: i32): void {
  for (let block = start; block < end; block += BLOCK_ROWS) {
    let rows = hopefulRows<D>(block);
    clearTargets(block, ~rows);
    for (; rows != 0; rows &= rows - 1) dealSeeker<D>(block + <i32>ctz(rows), places);
  }
}

/** `places` is how many the tree has. */
export function dealSeekers(item: i32, rowCount: i32, places: i32): void {
  const chunk = item / ITEMS_PER_CHUNK;
  const start = chunkStart(chunk) + (item % ITEMS_PER_CHUNK) * ITEM_ROWS;
  const end = min(start + ITEM_ROWS, chunkEnd(chunk, rowCount));
  if (game.dimensions == 3) dealSeekersIn<Deep>(start, end, places);
  else dealSeekersIn<Flat>(start, end, places);
}
