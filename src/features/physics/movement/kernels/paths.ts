// A row's path is how far its own velocity or input took it in this tick. It counts only while the row is still where
// it arrived, which a checksum of its position tells: a column can be written without anyone's knowing.
import { CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, getFour, getInt, setFour, setInt } from '../../../../core/kernels/rows';
import { game, movement, Transform } from '../../../../generated/layout';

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

export function clearPaths(chunk: i32, rowCount: i32): void {
  const start = chunk * CHUNK_ROWS;
  const bytes = min(CHUNK_ROWS, rowCount - start) * 4;
  memory.fill(at(movement.movedX, start), 0, bytes);
  memory.fill(at(movement.movedY, start), 0, bytes);
  if (game.dimensions == 3) memory.fill(at(movement.movedZ, start), 0, bytes);
}
