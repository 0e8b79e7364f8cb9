// Fills the tree's nodes from the bottom up, once each collider has its place.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, getFour, getInt, setFour, setInt } from '../../../../core/kernels/rows';
import { game, targets } from '../../../../generated/layout';
import { RECORD_TAG, TAG_HUGE, TAG_SWEPT } from '../../../physics/collision/kernels/format';
import { depthAt, highHalves, highLanes, loadPairs } from '../../../physics/collision/kernels/memory';
import { lowHalves, recordAt } from '../../../physics/collision/kernels/memory';
import { RELATIVE_ERROR } from '../../../physics/collision/kernels/sieve';
import { ALL_LAYERS, ITEM_COLLIDERS, LANES, NOT_A_CIRCLE, SORTED_PLACES } from './format';
import { clearLane, enclose, HIGH_X, HIGH_Y, HIGH_Z, LAYERS, LOW_X, LOW_Y, LOW_Z, nodeAt, RADIUS } from './node';

const FILLED_LEAVES = ITEM_COLLIDERS / LANES;
/** A collider keeps its place until it is this many of its leaf's widths outside where that leaf was. */
const FENCE_MARGIN: f32 = 0.25;

/** Writes one axis of four lanes, and returns the size of the numbers that were rounded for it. */
// @inline
function storeAxis(low: usize, high: usize, centres: v128, cores: v128, isEmpty: v128): v128 {
  v128.store(low, v128.bitselect(f32x4.splat(Infinity), f32x4.sub(centres, cores), isEmpty));
  v128.store(high, v128.bitselect(f32x4.splat(-Infinity), f32x4.add(centres, cores), isEmpty));
  return f32x4.add(f32x4.abs(centres), cores);
}

/** `lanes` is the address of four lanes of a leaf. A swept or a turned collider has only its bounds here. */
// @inline
function fillFour<D>(lanes: usize, place: i32): void {
  const given = getFour(targets.slots, place);
  const zero = i32x4.splat(0);
  const isEmpty = i32x4.shr_s(given, 31);
  const slots = i32x4.max_s(given, zero);
  const a = i32x4.extract_lane(slots, 0);
  const b = i32x4.extract_lane(slots, 1);
  const c = i32x4.extract_lane(slots, 2);
  const d = i32x4.extract_lane(slots, 3);
  let front = loadPairs(at(recordAt(a), RECORD_TAG), at(recordAt(b), RECORD_TAG));
  let back = loadPairs(at(recordAt(c), RECORD_TAG), at(recordAt(d), RECORD_TAG));
  const tags = lowHalves(front, back);
  const isRound = v128.and(i32x4.shr_s(tags, 31), i32x4.eq(v128.and(tags, i32x4.splat(TAG_SWEPT | TAG_HUGE)), zero));
  const layers = v128.and(highHalves(front, back), i32x4.splat(ALL_LAYERS));
  v128.store(lanes, v128.andnot(v128.or(layers, v128.andnot(i32x4.splat(NOT_A_CIRCLE), isRound)), isEmpty), LAYERS);
  setFour(targets.rows, place, v128.or(v128.and(tags, i32x4.splat(ROW_MASK)), isEmpty));

  front = highLanes(v128.load(recordAt(a)), v128.load(recordAt(b)));
  back = highLanes(v128.load(recordAt(c)), v128.load(recordAt(d)));
  const halvesX = lowHalves(front, back);
  const coresY = v128.andnot(highHalves(front, back), isRound);
  front = loadPairs(recordAt(a), recordAt(b));
  back = loadPairs(recordAt(c), recordAt(d));
  let size = storeAxis(lanes + LOW_X, lanes + HIGH_X, lowHalves(front, back), v128.andnot(halvesX, isRound), isEmpty);
  size = f32x4.add(size, storeAxis(lanes + LOW_Y, lanes + HIGH_Y, highHalves(front, back), coresY, isEmpty));
  if (isDeep<D>()) {
    front = loadPairs(depthAt(a), depthAt(b));
    back = loadPairs(depthAt(c), depthAt(d));
    const coresZ = v128.andnot(highHalves(front, back), isRound);
    size = f32x4.add(size, storeAxis(lanes + LOW_Z, lanes + HIGH_Z, lowHalves(front, back), coresZ, isEmpty));
  }
  // A box's corners were rounded, so it gets a small radius that covers the error.
  const radii = v128.bitselect(halvesX, f32x4.mul(size, f32x4.splat(RELATIVE_ERROR)), isRound);
  v128.store(lanes, v128.andnot(radii, isEmpty), RADIUS);
}

function notePlaces(leaf: i32): void {
  for (let place = leaf * LANES; place < (leaf + 1) * LANES; place++) {
    const row = getInt(targets.rows, place);
    if (row >= 0) setInt(targets.placeOfRow, row, place);
  }
}

/** Says how far a leaf's colliders may move and keep their places. `lane` holds the leaf. */
function buildFence(leaf: i32, lane: usize): void {
  const lowX = load<f32>(lane, LOW_X);
  const lowY = load<f32>(lane, LOW_Y);
  const highX = load<f32>(lane, HIGH_X);
  const highY = load<f32>(lane, HIGH_Y);
  const margin = f32x4.splat(FENCE_MARGIN * max(highX - lowX, highY - lowY));
  setFour(targets.fences, 4 * leaf, f32x4.sub(f32x4(lowX, lowY, -highX, -highY), margin));
}

// @inline
function laneFor(level: i32, child: i32): usize {
  return at(nodeAt(level, <u32>child / LANES), child & (LANES - 1));
}

// @inline
function clearAfter(level: i32, children: i32): void {
  for (let child = children; child & (LANES - 1); child++) clearLane(laneFor(level, child));
}

function fillLeavesIn<D>(start: i32, end: i32, isFullSort: bool): void {
  for (let leaf = start; leaf < end; leaf++) {
    const node = nodeAt(0, leaf);
    for (let lane = 0; lane < LANES; lane += 4) fillFour<D>(at(node, lane), leaf * LANES + lane);
    enclose<D>(laneFor(1, leaf), node);
    if (leaf * LANES >= getInt(targets.header, SORTED_PLACES)) notePlaces(leaf);
    if (isFullSort) buildFence(leaf, laneFor(1, leaf));
  }
  clearAfter(1, end);
}

/** Fills one work item's leaves, and the nodes of level 1 above them. */
export function fillLeaves(item: i32, leaves: i32, isFullSort: i32): void {
  const start = item * FILLED_LEAVES;
  const end = min(start + FILLED_LEAVES, leaves);
  if (game.dimensions == 3) fillLeavesIn<Deep>(start, end, isFullSort != 0);
  else fillLeavesIn<Flat>(start, end, isFullSort != 0);
}

/** Fills a higher level from the nodes below it. */
export function fillLevel(level: i32, children: i32): void {
  for (let child = 0; child < children; child++) {
    if (game.dimensions == 3) enclose<Deep>(laneFor(level, child), nodeAt(level - 1, child));
    else enclose<Flat>(laneFor(level, child), nodeAt(level - 1, child));
  }
  clearAfter(level, children);
}
