// Goes through the rows that have a `Target`. Rows that were spawned together mostly stay together, so sixteen at a time
// are first tested as one box: far from any enemy, that is all that they cost.
import { CHUNK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, chunkEnd, chunkStart, getFloat, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { setFloat, setInt, setLanes } from '../../../../core/kernels/rows';
import { entities, game, has, masksOf, Target, targets, Transform, WorldTransform } from '../../../../generated/layout';
import { LATEST_PASS } from '../../../physics/collision/kernels/format';
import { beginQuery, NO_ROW } from '../../../physics/collision/kernels/query';
import { worldX, worldY, worldZ } from '../../../physics/hierarchy/kernels/positions';
import { wallGrid } from '../../../physics/walls/kernels/grid';
import { findNearest as considerWalls } from '../../../terrain/tilemap/kernels/queries';
import { ITEMS_PER_CHUNK, ROOT_LEVEL, SOUGHT_LAYERS } from './format';
import { greatestOf, leastOf, unionOfLanes } from './node';
import { hasLeafWithin, keyLimitOf, probe, searchNode } from './search';

const BATCH_ROWS = 16;
const ITEM_ROWS = CHUNK_ROWS / ITEMS_PER_CHUNK;
const ALL_LAYERS = 0xffff;

// @inline
function seekersAt(row: i32): v128 {
  return matchFour(getFour(masksOf.Target, row), has.Target, 0);
}

export function noteSoughtLayers(item: i32, rowCount: i32): void {
  let layers = i32x4.splat(0);
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    layers = v128.or(layers, v128.and(getFour(Target.mask, row), seekersAt(row)));
  }
  atomic.or<i32>(at(targets.header, SOUGHT_LAYERS), i32x4.extract_lane(unionOfLanes(layers), 0) & ALL_LAYERS);
}

/** Stores the bounds of a batch's seekers along one axis: the low end at `to`, and the high end after it. */
// @inline
function boundAxis(to: usize, own: usize, composed: usize, firstRow: i32): void {
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let row = firstRow; row < firstRow + BATCH_ROWS; row += 4) {
    const linked = matchFour(getFour(entities.masks, row), has.Child | has.WorldTransform, 0);
    const positions = v128.any_true(linked)
      ? v128.bitselect(getFour(composed, row), getFour(own, row), linked)
      : getFour(own, row);
    // All bits set make a NaN, which pmin and pmax pass over.
    const wanted = v128.or(positions, v128.not(seekersAt(row)));
    low = f32x4.pmin(low, wanted);
    high = f32x4.pmax(high, wanted);
  }
  v128.store(to, leastOf(low));
  v128.store(to, greatestOf(high), 16);
}

/** Clears the targets of a batch, and returns a bit for each of its rows that may find one. */
function beginBatch<D>(firstRow: i32): i32 {
  const zero = i32x4.splat(0);
  let seekers = 0;
  let layers = zero;
  let range = zero;
  for (let row = firstRow; row < firstRow + BATCH_ROWS; row += 4) {
    const lanes = seekersAt(row);
    seekers |= i32x4.bitmask(lanes) << (row - firstRow);
    layers = v128.or(layers, v128.and(getFour(Target.mask, row), lanes));
    range = f32x4.pmax(range, v128.and(getFour(Target.range, row), lanes));
    setLanes(Target.entity, row, zero, lanes);
    setLanes(Target.distance, row, zero, lanes);
  }
  layers = v128.and(unionOfLanes(layers), i32x4.splat(ALL_LAYERS));
  if (seekers == 0 || (i32x4.extract_lane(layers, 0) & wallGrid().filter) != 0) return seekers;
  probe().layers = layers;
  boundAxis(targets.probe, Transform.x, WorldTransform.x, firstRow);
  boundAxis(targets.probe + 32, Transform.y, WorldTransform.y, firstRow);
  if (isDeep<D>()) boundAxis(targets.probe + 64, Transform.z, WorldTransform.z, firstRow);
  const limit = keyLimitOf(f32x4.extract_lane(greatestOf(range), 0));
  return hasLeafWithin<D>(limit, getInt(targets.header, ROOT_LEVEL), 0) ? seekers : 0;
}

// @inline
function findTarget<D>(row: i32): void {
  const x = worldX(row);
  const y = worldY(row);
  const z: f32 = isDeep<D>() ? worldZ(row) : 0;
  const range = getFloat(Target.range, row);
  if (!isFinite(<f64>x + y + z) || !(range >= 0)) return;
  const query = beginQuery(LATEST_PASS, getInt(Target.mask, row) & ALL_LAYERS, row);
  query.x = x;
  query.y = y;
  query.z = z;
  query.distance = range;
  const from = probe();
  from.lowX = from.highX = f32x4.splat(x);
  from.lowY = from.highY = f32x4.splat(y);
  from.lowZ = from.highZ = f32x4.splat(z);
  from.layers = i32x4.splat(query.layers);
  searchNode<D>(query, getInt(targets.header, ROOT_LEVEL), 0);
  if (wallGrid().filter & query.layers) considerWalls();
  if (query.bestRow == NO_ROW) return;
  setInt(Target.entity, row, getInt(entities.handles, query.bestRow));
  setFloat(Target.distance, row, <f32>query.distance);
}

function findTargetsIn<D>(start: i32, end: i32): void {
  for (let row = start; row < end; row += BATCH_ROWS) {
    for (let rows = beginBatch<D>(row); rows != 0; rows &= rows - 1) findTarget<D>(row + ctz(rows));
  }
}

export function findTargets(item: i32, rowCount: i32): void {
  const chunk = item / ITEMS_PER_CHUNK;
  const start = chunkStart(chunk) + (item % ITEMS_PER_CHUNK) * ITEM_ROWS;
  const end = min(start + ITEM_ROWS, chunkEnd(chunk, rowCount));
  if (game.dimensions == 3) findTargetsIn<Deep>(start, end);
  else findTargetsIn<Flat>(start, end);
}
