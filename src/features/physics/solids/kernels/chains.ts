// Finding chains: solids in single file along an axis, such as a stack or a row that is being pushed.
//
// The passes converge slowly where a light solid lies between heavy ones, and they miss a neighbour that is not yet
// touched. So a chain is found by looking ahead in the index, and solved exactly before the passes.
// Two solids are linked when each is the other's nearest. That depends only on where they were before any push, so a
// solid is in one chain on each axis, whichever thread comes to it first.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, getInt } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { collision, entities, game, solids } from '../../../../generated/layout';
import { collectIndex } from '../../collision/kernels/collect';
import { MOVING_INDEX, TAG_SOLID } from '../../collision/kernels/format';
import { filterIn, filtersMeet, rowIn, tagIn } from '../../collision/kernels/memory';
import { filterOfRow } from '../../collision/kernels/shape';
import { along, laneOf, onAxis, scaled } from '../../movement/kernels/vectors';
import { addMark, ALIGNED, ALIGNED_COUNT, anchorOf, bodyHalves, bodyOf, canPushEachOther, CHAINED } from './body';
import { FLAGS, isMarked, isRound, ORIENTED } from './body';
import { addMember, solveChain } from './chain-solver';
import { CHAIN_MEMBERS } from './format';

const NONE = -1;
/** A solid with more aligned contacts than this is in a crowd, and in no chain. */
const MAX_NEIGHBOURS = 2;
/** Round solids are in line to within this share of their size, and boxes must overlap sideways by as much. */
const LEEWAY: f32 = 0.001;
/** The index has solids as they were before walls moved them, so the search for a neighbour is made this much broader. */
const ROUND_BREADTH: f32 = 0.1;

// @inline
function coreOf(body: usize): v128 {
  return isRound(body) ? f32x4.splat(0) : bodyHalves(body);
}

/** Whether two bodies, `offset` apart, would meet with their normal on the axis. */
function areInLine(a: usize, b: usize, offset: v128, axis: i32): bool {
  if ((load<i32>(a, FLAGS) | load<i32>(b, FLAGS)) & ORIENTED) return false;
  const gaps = f32x4.sub(f32x4.abs(offset), f32x4.add(coreOf(a), coreOf(b)));
  const leeway = LEEWAY * min(along(bodyHalves(a), axis), along(bodyHalves(b), axis));
  const widest = min(along(gaps, axis), isRound(a) || isRound(b) ? leeway : -leeway);
  for (let other = 0; other < game.dimensions; other++) if (other != axis && along(gaps, other) > widest) return false;
  return true;
}

/** The nearest solid in line on one side of a row, if the gap is no more than the row's own length. */
function nearestInLine(row: i32, axis: i32, side: f32): i32 {
  const body = bodyOf(row);
  const anchor = anchorOf(row);
  const half = along(bodyHalves(body), axis);
  const centre = f32x4.add(anchor, onAxis(axis, side * 1.5 * half));
  // Whatever is in line with a round solid lies across the line through its centre.
  const breadth = isRound(body) ? scaled(bodyHalves(body), ROUND_BREADTH) : bodyHalves(body);
  const reach = v128.bitselect(f32x4.splat(1.5 * half), breadth, laneOf(axis));
  const end = collectIndex(MOVING_INDEX, centre, reach);

  const filter = filterOfRow(row);
  let nearest = NONE;
  let leastGap = half + half;
  for (let next = collision.candidates; next < end; next += 4) {
    const slot = load<i32>(next);
    if ((tagIn(slot) & TAG_SOLID) == 0 || !filtersMeet(filterIn(slot), filter)) continue;
    const other = rowIn(slot);
    const offset = f32x4.sub(anchorOf(other), anchor);
    const ahead = side * along(offset, axis);
    const gap = ahead - half - along(bodyHalves(bodyOf(other)), axis);
    if (!(ahead > 0) || !(gap < leastGap || (gap == leastGap && other < nearest))) continue;
    if (!areInLine(body, bodyOf(other), offset, axis) || !canPushEachOther(row, other)) continue;
    nearest = other;
    leastGap = gap;
  }
  return nearest;
}

function linkOf(row: i32, axis: i32, side: f32): i32 {
  const other = nearestInLine(row, axis, side);
  if (other == NONE || getInt(solids.marks, other) >= (MAX_NEIGHBOURS + 1) * ALIGNED_COUNT) return NONE;
  return nearestInLine(other, axis, -side) == row ? other : NONE;
}

/** Solves a row's chain, unless another thread has taken it. The thread that marks the first member owns the chain. */
function claimChain(row: i32, axis: i32): void {
  for (let before = row; before != NONE; before = linkOf(row, axis, -1)) {
    row = before;
    if (isMarked(row, CHAINED << axis)) return;
  }
  if (!addMark(row, CHAINED << axis)) return;
  while (row != NONE) {
    let count = 0;
    for (; row != NONE && count < CHAIN_MEMBERS; row = linkOf(row, axis, 1)) {
      addMark(row, CHAINED << axis);
      addMember(count++, row);
    }
    if (count > 1) solveChain(count, axis);
  }
}

export function solveChains(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    for (let rows = ~compareBlock(at(solids.marks, block), -ALIGNED_COUNT, 0); rows != 0; rows &= rows - 1) {
      const row = block + <i32>ctz(rows);
      const marks = getInt(solids.marks, row);
      if (marks >= (MAX_NEIGHBOURS + 1) * ALIGNED_COUNT) continue;
      for (let axis = 0; axis < game.dimensions; axis++) if (marks & (ALIGNED << axis)) claimChain(row, axis);
    }
  }
}
