// Searches the tree from one point, nearest lane first. The tree only says, in float32, how near a collider can be at
// most. Those that remain are measured by collision's own `nearest`, so the answer is that query's, bit for bit.
import { isDeep } from '../../../../core/kernels/dimensions';
import { getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { entities, Target, targets } from '../../../../generated/layout';
import { LATEST_PASS } from '../../../physics/collision/kernels/format';
import { considerSlot } from '../../../physics/collision/kernels/nearest';
import { beginQuery, NO_ROW, Query } from '../../../physics/collision/kernels/query';
import { RELATIVE_ERROR, squareOutside } from '../../../physics/collision/kernels/sieve';
import { worldX, worldY, worldZ } from '../../../physics/hierarchy/kernels/positions';
import { wallGrid } from '../../../physics/walls/kernels/grid';
import { findNearest as considerWalls } from '../../../terrain/tilemap/kernels/queries';
import { ALL_LAYERS, LANES, ROOT_LEVEL } from './format';
import { HIGH_X, HIGH_Y, HIGH_Z, LAYERS, LOW_X, LOW_Y, LOW_Z, nodeAt, RADIUS } from './node';

/** Where a search is from, and what it looks for. Each vector has one value in all its lanes. */
@unmanaged
class Probe {
  x: v128;
  y: v128;
  z: v128;
  layers: v128;
}

// @inline
export function probe(): Probe {
  return changetype<Probe>(targets.probe);
}

// @inline
export function squareOfGap(low: v128, high: v128, position: v128): v128 {
  return squareOutside(f32x4.pmax(f32x4.sub(low, position), f32x4.sub(position, high)));
}

/**
 * For four lanes from `first` on, keys that sort as integers: a float32 that is no more than the lane's distance from the
 * probe, with the lane's number in its lowest bits. A lane with none of the layers has a key above every float.
 */
// @inline
function keysOf<D>(node: usize, first: i32): v128 {
  const lanes = node + <usize>first * 4;
  const from = probe();
  let squared = squareOfGap(v128.load(lanes, LOW_X), v128.load(lanes, HIGH_X), from.x);
  squared = f32x4.add(squared, squareOfGap(v128.load(lanes, LOW_Y), v128.load(lanes, HIGH_Y), from.y));
  if (isDeep<D>()) squared = f32x4.add(squared, squareOfGap(v128.load(lanes, LOW_Z), v128.load(lanes, HIGH_Z), from.z));
  const toBox = f32x4.mul(f32x4.sqrt(f32x4.pmin(squared, f32x4.splat(f32.MAX_VALUE))), f32x4.splat(1 - RELATIVE_ERROR));
  const zero = i32x4.splat(0);
  const distances = i32x4.max_s(f32x4.sub(toBox, v128.load(lanes, RADIUS)), zero);
  const isUnwanted = i32x4.shr_u(i32x4.eq(v128.and(v128.load(lanes, LAYERS), from.layers), zero), 1);
  const numbers = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  return v128.or(v128.and(v128.or(distances, isUnwanted), i32x4.splat(-LANES)), numbers);
}

/** The highest key of a lane that can be within this distance. */
// @inline
export function keyLimitOf(distance: f32): i32 {
  return (reinterpret<i32>(abs(distance)) + 1) | (LANES - 1);
}

/** The least of sixteen keys that is at least `least`. If there is none, the result is above every key. */
// @inline
export function nextKey(a: v128, b: v128, c: v128, d: v128, least: i32): i64 {
  const floor = i32x4.splat(least);
  let four = i32x4.min_u(i32x4.sub(a, floor), i32x4.sub(b, floor));
  four = i32x4.min_u(four, i32x4.min_u(i32x4.sub(c, floor), i32x4.sub(d, floor)));
  four = i32x4.min_u(four, i32x4.shuffle(four, four, 2, 3, 0, 1));
  four = i32x4.min_u(four, i32x4.shuffle(four, four, 1, 0, 3, 2));
  return <i64>(<u32>i32x4.extract_lane(four, 0)) + least;
}

/** Whether any leaf below a node that is not itself a leaf has a key up to `limit`. */
export function hasLeafWithin<D>(limit: i32, level: i32, index: i32): bool {
  for (let first = 0; first < LANES; first += 4) {
    const isNear = i32x4.le_s(keysOf<D>(nodeAt(level, index), first), i32x4.splat(limit));
    for (let lanes = i32x4.bitmask(isNear); lanes != 0; lanes &= lanes - 1) {
      if (level == 1 || hasLeafWithin<D>(limit, level - 1, index * LANES + first + ctz(lanes))) return true;
    }
  }
  return false;
}

/** Offers the query every collider below a node that can beat its best answer so far. */
function searchNode<D>(query: Query, level: i32, index: i32): void {
  const node = nodeAt(level, index);
  const a = keysOf<D>(node, 0);
  const b = keysOf<D>(node, 4);
  const c = keysOf<D>(node, 8);
  const d = keysOf<D>(node, 12);
  for (let key = nextKey(a, b, c, d, 0); key <= keyLimitOf(<f32>query.distance);) {
    const lane = (<i32>key) & (LANES - 1);
    if (level == 0) considerSlot(query, getInt(targets.slots, index * LANES + lane));
    else searchNode<D>(query, level - 1, index * LANES + lane);
    key = nextKey(a, b, c, d, <i32>key + 1);
  }
}

/** Finds the target of a row whose position is finite. It serves every case, at several times the cost of a packet. */
export function searchAlone<D>(row: i32): void {
  const query = beginQuery(LATEST_PASS, getInt(Target.mask, row) & ALL_LAYERS, row);
  const from = probe();
  from.x = f32x4.splat(<f32>(query.x = worldX(row)));
  from.y = f32x4.splat(<f32>(query.y = worldY(row)));
  from.z = f32x4.splat(<f32>(query.z = isDeep<D>() ? worldZ(row) : 0));
  from.layers = i32x4.splat(query.layers);
  query.distance = getFloat(Target.range, row);
  searchNode<D>(query, getInt(targets.header, ROOT_LEVEL), 0);
  if (wallGrid().filter & query.layers) considerWalls();
  const isFound = query.bestRow != NO_ROW;
  setInt(Target.entity, row, isFound ? getInt(entities.handles, query.bestRow) : 0);
  setFloat(Target.distance, row, isFound ? <f32>query.distance : 0);
}
