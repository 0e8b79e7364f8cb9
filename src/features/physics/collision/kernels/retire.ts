// Strikes changed statics out of the index that they were filed in, so that it need not be built again.
import { getInt, setInt } from '../../../../core/kernels/rows';
import { statics } from '../../../../generated/layout';
import { RECORD_FILTER, RECORD_TAG, TAG_RETIRED } from './format';
import { recordAt, rowIn, tagIn } from './memory';

/** Notes the slot of each row in the first `slots` slots. */
export function mapStatics(slots: i32): void {
  for (let slot = 0; slot < slots; slot++) setInt(statics.slotOfRow, rowIn(slot), slot);
}

/** Retires a row's record, if it has one in the first `slots` slots. The map keeps old values for other rows. */
export function retireStatic(row: i32, slots: i32): void {
  const slot = getInt(statics.slotOfRow, row);
  if (slot >= slots || rowIn(slot) != row) return;
  setInt(recordAt(slot), RECORD_TAG, tagIn(slot) | TAG_RETIRED);
  setInt(recordAt(slot), RECORD_FILTER, 0);
}
