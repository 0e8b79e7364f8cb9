// The shapes that the latest pass saw, as columns by row, for snapshots. They borrow PRESENT_INDEX's records.
import { CHUNK_ROWS, ROW_MASK } from '../../../core/kernels/constants';
import { at, getInt, setFloat, setInt } from '../../../core/kernels/rows';
import { collision, game } from '../../../generated/layout';
import {
  PRESENT_INDEX,
  RECORD_FILTER,
  RECORD_TAG,
  SAVED_MOVING,
  SAVED_ROUND,
  SAVED_STATIC,
  STATIC_INDEX,
} from './format';
import { recordAt } from './memory';
import { readSlot, shapeHalfX, shapeHalfY, shapeHalfZ, shapeIsRound, shapeX, shapeY, shapeZ } from './shape';

// @inline
export function savedColumn(column: i32): usize {
  return at(recordAt(PRESENT_INDEX * collision.slotStride), column * collision.slotStride);
}

/** Copies some of an index's `count` records. A row is in one index only, so it has one writer. */
export function saveShapes(item: i32, index: i32, count: i32): void {
  for (let i = item * CHUNK_ROWS; i < min((item + 1) * CHUNK_ROWS, count); i++) {
    const slot = index * collision.slotStride + i;
    const row = getInt(recordAt(slot), RECORD_TAG) & ROW_MASK;
    readSlot(slot);
    setFloat(savedColumn(0), row, shapeX);
    setFloat(savedColumn(1), row, shapeY);
    setFloat(savedColumn(3), row, shapeHalfX);
    setFloat(savedColumn(4), row, shapeHalfY);
    if (game.dimensions == 3) {
      setFloat(savedColumn(2), row, shapeZ);
      setFloat(savedColumn(5), row, shapeHalfZ);
    }
    setInt(savedColumn(6), row, getInt(recordAt(slot), RECORD_FILTER));
    setInt(
      savedColumn(7),
      row,
      (index == STATIC_INDEX ? SAVED_STATIC : SAVED_MOVING) | (shapeIsRound ? SAVED_ROUND : 0),
    );
  }
}
