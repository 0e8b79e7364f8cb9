// Keeping the index of the statics in step with their rows; see static-index.ts.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, getInt, setInt } from '../../../../core/kernels/rows';
import { rowsWith } from '../../../../core/kernels/select';
import { entities, game, has, scatter, statics } from '../../../../generated/layout';
import { BLOCK_FILTER, BLOCK_HALF_X, BLOCK_HALF_Y, BLOCK_HALF_Z, BLOCK_TAG, BLOCK_X, BLOCK_Y, BLOCK_Z } from './block';
import { readBlock } from './block';
import { LIVE_INDEX, RECORD_FILTER, RECORD_HALF_X, RECORD_HALF_Y, RECORD_TAG, RECORD_X, RECORD_Y } from './format';
import { TAG_HUGE, TAG_ORIENTED, TAG_RETIRED } from './format';
import { depthAt, filterIn, recordAt, rowIn, tagIn } from './memory';
import { formAt, readRow } from './shape';

/** Fills `statics.slotOfRow` for the records in these slots. */
export function mapStatics(firstSlot: i32, endSlot: i32): void {
  for (let slot = firstSlot; slot < endSlot; slot++) setInt(statics.slotOfRow, rowIn(slot), slot);
}

/** A row's slot among the first `slots`, or −1. `slotOfRow` keeps old values for rows that have no record. */
// @inline
function slotOf(row: i32, slots: i32): i32 {
  const slot = getInt(statics.slotOfRow, row);
  return slot < slots && rowIn(slot) == row ? slot : -1;
}

/** Disables a row's record in the first `slots` slots, so that those slots need not be built again. */
export function retireStatic(row: i32, slots: i32): void {
  const slot = slotOf(row, slots);
  if (slot < 0) return;
  setInt(recordAt(slot), RECORD_TAG, tagIn(slot) | TAG_RETIRED);
  setInt(recordAt(slot), RECORD_FILTER, 0);
}

/** Whether the shape at an address in the block differs from its row's record. */
// @inline
function differs(shape: usize, row: i32, slots: i32): bool {
  const slot = slotOf(row, slots);
  // A shape that is not finite has no record.
  if (slot < 0 || tagIn(slot) & TAG_RETIRED) return readRow(row).isFinite;
  const record = recordAt(slot);
  let bits =
    (load<i32>(shape, BLOCK_X) ^ getInt(record, RECORD_X)) | (load<i32>(shape, BLOCK_Y) ^ getInt(record, RECORD_Y));
  bits |= load<i32>(shape, BLOCK_HALF_X) ^ getInt(record, RECORD_HALF_X);
  bits |= load<i32>(shape, BLOCK_HALF_Y) ^ getInt(record, RECORD_HALF_Y);
  bits |= (load<i32>(shape, BLOCK_FILTER) ^ filterIn(slot)) | ((load<i32>(shape, BLOCK_TAG) ^ tagIn(slot)) & ~TAG_HUGE);
  if (game.dimensions == 3) {
    bits |= load<i32>(shape, BLOCK_Z) ^ getInt(depthAt(slot), 0);
    bits |= load<i32>(shape, BLOCK_HALF_Z) ^ getInt(depthAt(slot), 1);
  }
  if (bits != 0 || (tagIn(slot) & TAG_ORIENTED) == 0) return bits != 0;
  return v128.any_true(v128.xor(v128.load(formAt(row, true)), v128.load(formAt(row, false))));
}

/** Lists, in no order, the statics of a chunk that differ from their records in the first `slots` slots. */
export function findWrittenStatics(item: i32, rowCount: i32, slots: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    let rows = rowsWith(block, has.Transform | has.Collider | has.Static);
    // The shapes are read as for the live index, so that the forms of the latest pass are not overwritten.
    if (rows != 0) readBlock(block, rows, LIVE_INDEX);
    for (; rows != 0; rows &= rows - 1) {
      const i = <i32>ctz(rows);
      if (!differs(at(scatter.block, i), block + i, slots)) continue;
      const place = atomic.add<i32>(statics.writtenCount, 1);
      if (place >= statics.maxWritten) return;
      setInt(statics.writtenRows, place, block + i);
    }
  }
}
