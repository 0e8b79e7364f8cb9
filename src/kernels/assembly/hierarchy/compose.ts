// Composes every tree with no sorted order to keep, so linking and destroying cost nothing here.
//
// The first wave takes each chunk's rows in order, and finishes those whose parent came earlier in the chunk: most of
// them, since trees tend to be spawned from the top. The rest go on the chunk's pending list. Each further wave
// finishes the rows whose parent an earlier wave finished, and one thread walks whatever is left. A row's matrix is
// always its parent's times its own, so the way there never shows in the result.
import { has } from '../bits';
import { Child } from '../columns';
import { BLOCK_ROWS, CHUNK_ROWS, ROW_MASK } from '../constants';
import { blockMayHave, chunkEnd, chunkStart, entities, getFour, getInt, matchFour, setInt } from '../rows';
import { space } from '../space/move';
import { applyParent, writeIdentity, writeLocals } from './matrix';

declare namespace hierarchy {
  /** One byte a row: the wave that finished it, or `PENDING`. Only the thread that holds its chunk writes it. */
  const waves: usize;
  /** Unfinished rows. A chunk's list starts at the index of its first row. */
  const pending: usize;
  /** The length of each work item's list. */
  const pendingCounts: usize;
  /** A line of ancestors, for the world's own thread. */
  const line: usize;
}

const PENDING = 255;

// @inline
function waveOf(row: i32): i32 {
  return load<u8>(hierarchy.waves + row);
}

// @inline
function setWave(row: i32, wave: i32): void {
  store<u8>(hierarchy.waves + row, wave);
}

// @inline
function parentRow(row: i32): i32 {
  return getInt(Child.parent, row) & ROW_MASK;
}

/** False for a root, and for the child of a screen-space entity, which has no matrix. */
// @inline
function inherits(row: i32): bool {
  if ((getInt(entities.masks, row) & has.Child) == 0) return false;
  return (getInt(entities.masks, parentRow(row)) & has.WorldTransform) != 0;
}

// @inline
function finishRow(row: i32, parent: i32): void {
  applyParent(row, parent);
  // A child jumps when its parent does.
  if (load<u8>(space.jumped + parent)) store<u8>(space.jumped + row, 1);
}

export function composeChunk(item: i32, rowCount: i32): void {
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  let pendingCount = 0;
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.WorldTransform)) continue;
    for (let row = block; row < block + BLOCK_ROWS; row += 4) {
      const linked = matchFour(getFour(entities.masks, row), has.WorldTransform, 0);
      if (v128.any_true(linked)) writeLocals(row, linked);
    }
    for (let row = block; row < block + BLOCK_ROWS; row++) {
      const mask = getInt(entities.masks, row);
      if ((mask & has.WorldTransform) == 0) continue;
      if ((mask & has.Transform) == 0) writeIdentity(row);
      let wave = 0;
      if (inherits(row)) {
        const parent = parentRow(row);
        if (parent >= start && parent < row && waveOf(parent) == 0) {
          finishRow(row, parent);
        } else {
          wave = PENDING;
          setInt(hierarchy.pending, start + pendingCount++, row);
        }
      }
      setWave(row, wave);
    }
  }
  setInt(hierarchy.pendingCounts, item, pendingCount);
}

/** A parent that another thread finishes meanwhile reads as `PENDING` or as this wave, and either means "not yet". */
export function composeWave(item: i32, wave: i32): void {
  const start = chunkStart(item);
  const count = getInt(hierarchy.pendingCounts, item);
  let left = 0;
  for (let i = 0; i < count; i++) {
    const row = getInt(hierarchy.pending, start + i);
    const parent = parentRow(row);
    const isNeighbour = <u32>(parent - start) < <u32>CHUNK_ROWS;
    if (waveOf(parent) < wave + <i32>isNeighbour) {
      finishRow(row, parent);
      setWave(row, wave);
    } else {
      setInt(hierarchy.pending, start + left++, row);
    }
  }
  setInt(hierarchy.pendingCounts, item, left);
}

/** Finishes every pending row on this thread, each after its pending ancestors. */
export function composeRest(items: i32): void {
  for (let item = 0; item < items; item++) {
    for (let i = 0; i < getInt(hierarchy.pendingCounts, item); i++) {
      let length = 0;
      for (let row = getInt(hierarchy.pending, chunkStart(item) + i); waveOf(row) == PENDING; row = parentRow(row)) {
        setWave(row, 0);
        setInt(hierarchy.line, length++, row);
      }
      while (length > 0) {
        const row = getInt(hierarchy.line, --length);
        finishRow(row, parentRow(row));
      }
    }
  }
}

/** Composes one row that has a WorldTransform, after up to `ancestors` of those above it. */
export function composeLine(row: i32, ancestors: i32): void {
  let length = 0;
  for (; length < ancestors && inherits(row); row = parentRow(row)) setInt(hierarchy.line, length++, row);
  for (; ; row = getInt(hierarchy.line, --length)) {
    if ((getInt(entities.masks, row) & has.Transform) == 0) writeIdentity(row);
    else writeLocals(row & ~3, i32x4.eq(i32x4.splat(row & 3), i32x4(0, 1, 2, 3)));
    if (inherits(row)) applyParent(row, parentRow(row));
    if (length == 0) return;
  }
}
