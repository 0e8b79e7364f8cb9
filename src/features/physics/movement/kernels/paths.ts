// A row's path is how far its own velocity or input took its shape in this tick. A system can write a position's
// columns unnoticed, so the path counts only on the axes on which the row is still where it arrived.
import { BLOCK_ROWS, CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, getFour, getInt, lanesOf, matchFour, setFour, unionOf } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { Collider, entities, game, has, movement, Transform, Velocity } from '../../../../generated/layout';
import { fromOwnSpace, getVector, positionOf, setPath, setVector } from './columns';
import { isZero, scaled } from './vectors';

// @inline
export function markFourArrivals(row: i32): void {
  setFour(movement.arrivalX, row, getFour(Transform.x, row));
  setFour(movement.arrivalY, row, getFour(Transform.y, row));
  if (game.dimensions == 3) setFour(movement.arrivalZ, row, getFour(Transform.z, row));
}

export function markArrival(row: i32): void {
  setVector(movement.arrivalX, movement.arrivalY, movement.arrivalZ, row, positionOf(row));
}

/** The paths of four rows along x, and along y. */
// @inline
export function pathsX(row: i32): v128 {
  return v128.and(getFour(movement.movedX, row), i32x4.eq(getFour(movement.arrivalX, row), getFour(Transform.x, row)));
}

// @inline
export function pathsY(row: i32): v128 {
  return v128.and(getFour(movement.movedY, row), i32x4.eq(getFour(movement.arrivalY, row), getFour(Transform.y, row)));
}

/** A bit for each row of a block that walls stop. */
// @inline
export function rowsStoppedByWalls(block: i32): u64 {
  let rows: u64 = 0;
  for (let word = 0; word < entities.maskWords; word++) {
    const bits = getInt(movement.stoppedByWalls, word);
    if ((getInt(entities.summaries, word * entities.blockStride + <u32>block / BLOCK_ROWS) & bits) == 0) continue;
    rows |= ~compareBlock(at(entities.masks, word * entities.rowStride + block), bits, 0);
  }
  return rows;
}

/** Walls stop neither a static nor a child. */
export function isStoppedByWalls(row: i32): bool {
  const required = has.Transform | has.Collider;
  if ((getInt(entities.masks, row) & (required | has.Static | has.Child)) != required) return false;
  return ((rowsStoppedByWalls(row & -BLOCK_ROWS) >> (row & (BLOCK_ROWS - 1))) & 1) != 0;
}

export function keepsPath(row: i32): bool {
  const collides = (getInt(entities.masks, row) & has.Collider) != 0;
  return collides && (getInt(Collider.fast, row) != 0 || isStoppedByWalls(row));
}

/** From a row's position to its shape's centre, if walls stop the row. */
export function offsetOf(row: i32): v128 {
  const own = getVector(Collider.offsetX, Collider.offsetY, Collider.offsetZ, row);
  return movement.hasOldPaths || isZero(own) || !isStoppedByWalls(row) ? f32x4.splat(0) : fromOwnSpace(row, own);
}

/** A turn swings a shape with an offset. To add that to the path, call this with −1 before the turn and 1 after it. */
export function addOffsetToPath(row: i32, sign: f32): void {
  const offset = scaled(offsetOf(row), sign);
  if (!isZero(offset))
    setPath(row, f32x4.add(getVector(movement.movedX, movement.movedY, movement.movedZ, row), offset));
}

// @inline
function recordStep(moved: usize, velocity: usize, row: i32, followed: v128): void {
  const step = v128.and(followed, f32x4.mul(getFour(velocity, row), f32x4.splat(game.dt)));
  setFour(moved, row, f32x4.add(getFour(moved, row), step));
}

/** Adds this tick's step to the paths of a block's rows that keep one, and returns whether it has any. */
export function recordSteps(block: i32, masks: usize): bool {
  if (!blockMayHave(block, has.Collider)) return false;
  const stopped = rowsStoppedByWalls(block);
  if (stopped == 0 && !v128.any_true(unionOf(Collider.fast, block))) return false;
  let anyFollowed = i32x4.splat(0);
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const kinds = v128.or(getFour(Collider.fast, row), lanesOf(<i32>(stopped >> (row - block))));
    const colliders = matchFour(getFour(masks, row), has.Transform | has.Velocity | has.Collider, has.Static);
    const followed = v128.andnot(colliders, i32x4.eq(kinds, i32x4.splat(0)));
    anyFollowed = v128.or(anyFollowed, followed);
    recordStep(movement.movedX, Velocity.x, row, followed);
    recordStep(movement.movedY, Velocity.y, row, followed);
    if (game.dimensions == 3) recordStep(movement.movedZ, Velocity.z, row, followed);
  }
  return v128.any_true(anyFollowed);
}

export function clearPaths(chunk: i32, rowCount: i32): void {
  if (!load<bool>(movement.movedChunks + chunk)) return;
  const start = chunk * CHUNK_ROWS;
  const bytes = min(CHUNK_ROWS, rowCount - start) * 4;
  memory.fill(at(movement.movedX, start), 0, bytes);
  memory.fill(at(movement.movedY, start), 0, bytes);
  if (game.dimensions == 3) memory.fill(at(movement.movedZ, start), 0, bytes);
}
