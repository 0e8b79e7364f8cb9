// Composes every tree with no sorted order to keep, so linking and destroying cost nothing here.
//
// The first wave takes each chunk's rows in order, a quad (four rows) at a time, and finishes those whose parent came
// earlier in the chunk: most of them, since trees tend to be spawned from the top. Each further wave finishes the rows
// whose parent an earlier wave finished, and one thread walks whatever is left. A row's matrix is always its parent's
// times its own, so the order of the waves cannot affect the result.
import { BLOCK_ROWS, CHUNK_ROWS, ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { blockMayHave, chunkEnd, chunkStart, gather, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { setFour, setInt } from '../../../../core/kernels/rows';
import { Child, entities, has, hierarchy } from '../../../../generated/layout';
import { rowHas } from '../../movement/kernels/columns';
import { laneOf } from '../../movement/kernels/vectors';
import { applyParents, writeIdentity, writeLocals } from './matrix';

/** Higher than any wave, as an unsigned number, and so also the mask of a pending lane. */
const PENDING = -1;

// @inline
function parentRow(row: i32): i32 {
  return getInt(Child.parent, row) & ROW_MASK;
}

/** The byte offsets of a quad's parents. Other lanes get row 0, which is safe to read. */
// @inline
function parentsOf(row: i32, lanes: v128): v128 {
  return v128.and(i32x4.shr_u(i32x4.shl(getFour(Child.parent, row), 32 - ROW_BITS), 30 - ROW_BITS), lanes);
}

/**
 * Finishes what it can of a quad, and returns how many of its rows are left. A parent is ready if an earlier wave
 * finished it, or this one did and it lies in [start, end), which this thread holds. One that another thread finishes
 * meanwhile reads as `PENDING` or as this wave, and either means "not yet".
 */
// @inline
function settle(row: i32, waves: v128, parents: v128, wave: i32, start: i32, end: i32): i32 {
  const isHeld = i32x4.lt_u(i32x4.sub(parents, i32x4.splat(start << 2)), i32x4.splat((end - start) << 2));
  const limit = i32x4.sub(i32x4.splat(wave), isHeld);
  let pending = i32x4.shr_s(waves, 31);
  while (v128.any_true(pending)) {
    const ready = v128.and(pending, i32x4.lt_u(gather(hierarchy.waves, parents), limit));
    if (!v128.any_true(ready)) break;
    applyParents(row, parents, ready);
    waves = v128.bitselect(i32x4.splat(wave), waves, ready);
    setFour(hierarchy.waves, row, waves);
    pending = v128.xor(pending, ready);
  }
  return popcnt(i32x4.bitmask(pending));
}

export function composeChunk(item: i32, rowCount: i32): void {
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  let quadCount = 0;
  let pendingCount = 0;
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.WorldTransform)) continue;
    for (let row = block; row < block + BLOCK_ROWS; row += 4) {
      const masks = getFour(entities.masks, row);
      const linked = matchFour(masks, has.WorldTransform, 0);
      if (v128.any_true(linked)) writeLocals(row, linked);
      for (let bare = i32x4.bitmask(matchFour(masks, has.WorldTransform, has.Transform)); bare != 0; bare &= bare - 1) {
        writeIdentity(row + ctz(bare));
      }
    }
    for (let row = block; row < block + BLOCK_ROWS; row += 4) {
      const children = matchFour(getFour(entities.masks, row), has.WorldTransform | has.Child, 0);
      const parents = parentsOf(row, children);
      const waves = v128.and(children, matchFour(gather(entities.masks, parents), has.WorldTransform, 0));
      setFour(hierarchy.waves, row, waves);
      const left = settle(row, waves, parents, 0, start, row + 4);
      if (left > 0) setInt(hierarchy.pending, (start >> 2) + quadCount++, row);
      pendingCount += left;
    }
  }
  setInt(hierarchy.quadCounts, item, quadCount);
  setInt(hierarchy.pendingCounts, item, pendingCount);
}

export function composeWave(item: i32, wave: i32): void {
  const start = chunkStart(item);
  let quadCount = 0;
  let pendingCount = 0;
  for (let i = 0; i < getInt(hierarchy.quadCounts, item); i++) {
    const row = getInt(hierarchy.pending, (start >> 2) + i);
    const waves = getFour(hierarchy.waves, row);
    const left = settle(row, waves, parentsOf(row, i32x4.shr_s(waves, 31)), wave, start, start + CHUNK_ROWS);
    if (left > 0) setInt(hierarchy.pending, (start >> 2) + quadCount++, row);
    pendingCount += left;
  }
  setInt(hierarchy.quadCounts, item, quadCount);
  setInt(hierarchy.pendingCounts, item, pendingCount);
}

function applyParent(row: i32): void {
  applyParents(row & ~3, i32x4.splat(parentRow(row) << 2), laneOf(row & 3));
}

/** Finishes a row, if it is pending, after its pending ancestors. */
// @inline
function finishLine(row: i32): void {
  let length = 0;
  for (; getInt(hierarchy.waves, row) == PENDING; row = parentRow(row)) {
    setInt(hierarchy.waves, row, 0);
    setInt(hierarchy.line, length++, row);
  }
  while (length > 0) applyParent(getInt(hierarchy.line, --length));
}

/** Finishes every pending row on this thread. */
export function composeRest(items: i32): void {
  for (let item = 0; item < items; item++) {
    for (let i = 0; i < getInt(hierarchy.quadCounts, item); i++) {
      const first = getInt(hierarchy.pending, (chunkStart(item) >> 2) + i);
      for (let row = first; row < first + 4; row++) finishLine(row);
    }
  }
}

/** False for a root, and for the child of a screen-space entity, which has no matrix. */
// @inline
function inherits(row: i32): bool {
  return rowHas(row, has.Child) && rowHas(parentRow(row), has.WorldTransform);
}

/**
 * Composes one row that has a WorldTransform, after up to `ancestors` of those above it that this epoch has not seen.
 */
export function composeWithAncestors(row: i32, ancestors: i32, epoch: i32): void {
  let length = 0;
  for (; getInt(hierarchy.epochs, row) != epoch && length < ancestors && inherits(row); row = parentRow(row)) {
    setInt(hierarchy.line, length++, row);
  }
  const isWhole = getInt(hierarchy.epochs, row) == epoch || !inherits(row);
  for (; ; row = getInt(hierarchy.line, --length)) {
    if (!rowHas(row, has.Transform)) writeIdentity(row);
    else writeLocals(row & ~3, laneOf(row & 3));
    if (inherits(row)) applyParent(row);
    if (isWhole) setInt(hierarchy.epochs, row, epoch);
    if (length == 0) return;
  }
}
