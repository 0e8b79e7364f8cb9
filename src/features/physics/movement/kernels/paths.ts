// A row's path is how far its own velocity or input took it in this tick. It counts only while the row is still where
// it arrived, which a checksum of its position tells: a column can be written without anyone's knowing.
import { BLOCK_ROWS, CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, getFour, getInt, matchFour, setFour, setInt, unionOf } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { Collider, entities, game, has, movement, Transform, Velocity } from '../../../../generated/layout';

/** The checksums of four rows. The factors are odd, so a change on any one axis always shows. */
// @inline
function checksumsFrom(row: i32): v128 {
  const flat = i32x4.add(getFour(Transform.x, row), i32x4.mul(getFour(Transform.y, row), i32x4.splat(0x2c1b3c6d)));
  return game.dimensions == 3 ? i32x4.add(flat, i32x4.mul(getFour(Transform.z, row), i32x4.splat(0x297a2d39))) : flat;
}

// @inline
export function markFourArrivals(row: i32): void {
  setFour(movement.arrivals, row, checksumsFrom(row));
}

export function markArrival(row: i32): void {
  setInt(movement.arrivals, row, i32x4.extract_lane(checksumsFrom(row), 0));
}

/** Which of four rows are where they arrived, so that their paths count. */
// @inline
export function lanesWithPaths(row: i32): v128 {
  return i32x4.eq(getFour(movement.arrivals, row), checksumsFrom(row));
}

// @inline
export function isWhereItArrived(row: i32): bool {
  return getInt(movement.arrivals, row) == i32x4.extract_lane(checksumsFrom(row), 0);
}

/** A bit for each row of a block that walls stop. */
export function rowsStoppedByWalls(block: i32): u64 {
  let rows: u64 = 0;
  for (let word = 0; word < entities.maskWords; word++) {
    const bits = getInt(movement.stoppedByWalls, word);
    if (bits != 0) rows |= ~compareBlock(at(entities.masks, word * entities.rowStride + block), bits, 0);
  }
  return rows;
}

// @inline
export function isStoppedByWalls(row: i32): bool {
  return ((rowsStoppedByWalls(row & -BLOCK_ROWS) >> (row & (BLOCK_ROWS - 1))) & 1) != 0;
}

export function keepsPath(row: i32): bool {
  const collides = (getInt(entities.masks, row) & has.Collider) != 0;
  return collides && (getInt(Collider.fast, row) != 0 || isStoppedByWalls(row));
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
    const kinds = v128.or(
      getFour(Collider.fast, row),
      v128.and(i32x4.splat(<i32>(stopped >> (row - block))), i32x4(1, 2, 4, 8)),
    );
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
  const start = chunk * CHUNK_ROWS;
  const bytes = min(CHUNK_ROWS, rowCount - start) * 4;
  memory.fill(at(movement.movedX, start), 0, bytes);
  memory.fill(at(movement.movedY, start), 0, bytes);
  if (game.dimensions == 3) memory.fill(at(movement.movedZ, start), 0, bytes);
}
