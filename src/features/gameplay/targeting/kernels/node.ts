// A node of the tree has sixteen lanes, as columns. Each lane is a box with a radius around it, which together hold one
// collider or all that is below a child. A lane that is not in use has no layers, and a box that is inside out.
import { isDeep } from '../../../../core/kernels/dimensions';
import { getInt } from '../../../../core/kernels/rows';
import { targets } from '../../../../generated/layout';
import { LANES, LEVEL_STARTS, NODE_BYTES } from './format';

// The offsets of the columns.
const COLUMN = LANES * 4;
export const LOW_X = 0;
export const LOW_Y = COLUMN;
export const HIGH_X = 2 * COLUMN;
export const HIGH_Y = 3 * COLUMN;
export const RADIUS = 4 * COLUMN;
export const LAYERS = 5 * COLUMN;
/** Only in a 3D game. */
export const LOW_Z = 6 * COLUMN;
export const HIGH_Z = 7 * COLUMN;

/** Leaves are level 0. The children of node n are the nodes from 16n on, of the level below. */
// @inline
export function nodeAt(level: i32, index: i32): usize {
  return targets.nodes + <usize>(getInt(targets.header, LEVEL_STARTS + level) + index) * NODE_BYTES;
}

// @inline
function swapHalves(four: v128): v128 {
  return i32x4.shuffle(four, four, 2, 3, 0, 1);
}

// @inline
function swapPairs(four: v128): v128 {
  return i32x4.shuffle(four, four, 1, 0, 3, 2);
}

// Each of these three leaves its result in every lane.

// @inline
export function leastOf(four: v128): v128 {
  const two = f32x4.pmin(four, swapHalves(four));
  return f32x4.pmin(two, swapPairs(two));
}

// @inline
export function greatestOf(four: v128): v128 {
  const two = f32x4.pmax(four, swapHalves(four));
  return f32x4.pmax(two, swapPairs(two));
}

// @inline
export function unionOfLanes(four: v128): v128 {
  const two = v128.or(four, swapHalves(four));
  return v128.or(two, swapPairs(two));
}

// @inline
function storeLeast(to: usize, column: usize): void {
  const front = f32x4.pmin(v128.load(column), v128.load(column, 16));
  v128.store32_lane(to, leastOf(f32x4.pmin(front, f32x4.pmin(v128.load(column, 32), v128.load(column, 48)))), 0);
}

// @inline
function storeGreatest(to: usize, column: usize): void {
  const front = f32x4.pmax(v128.load(column), v128.load(column, 16));
  v128.store32_lane(to, greatestOf(f32x4.pmax(front, f32x4.pmax(v128.load(column, 32), v128.load(column, 48)))), 0);
}

/** Makes one lane of a node hold all of a child. `lane` is that lane's address in the node's first column. */
// @inline
export function enclose<D>(lane: usize, child: usize): void {
  storeLeast(lane + LOW_X, child + LOW_X);
  storeLeast(lane + LOW_Y, child + LOW_Y);
  storeGreatest(lane + HIGH_X, child + HIGH_X);
  storeGreatest(lane + HIGH_Y, child + HIGH_Y);
  storeGreatest(lane + RADIUS, child + RADIUS);
  if (isDeep<D>()) {
    storeLeast(lane + LOW_Z, child + LOW_Z);
    storeGreatest(lane + HIGH_Z, child + HIGH_Z);
  }
  const layers = child + LAYERS;
  const front = v128.or(v128.load(layers), v128.load(layers, 16));
  const all = v128.or(front, v128.or(v128.load(layers, 32), v128.load(layers, 48)));
  v128.store32_lane(lane + LAYERS, unionOfLanes(all), 0);
}

export function clearLane(lane: usize): void {
  store<f32>(lane, Infinity, LOW_X);
  store<f32>(lane, Infinity, LOW_Y);
  store<f32>(lane, Infinity, LOW_Z);
  store<f32>(lane, -Infinity, HIGH_X);
  store<f32>(lane, -Infinity, HIGH_Y);
  store<f32>(lane, -Infinity, HIGH_Z);
  store<f32>(lane, 0, RADIUS);
  store<i32>(lane, 0, LAYERS);
}
