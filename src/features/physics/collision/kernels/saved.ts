// The shapes that the latest pass saw, as columns by row, for snapshots. They borrow the records of LIVE_INDEX.
import { CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, setInt } from '../../../../core/kernels/rows';
import { collision, entities } from '../../../../generated/layout';
import { setVector } from '../../movement/kernels/columns';
import { SAVED_EVENTS, SAVED_MOVING, SAVED_ROUND, SAVED_SOLID, SAVED_STATIC, TAG_EVENTS, TAG_RETIRED } from './format';
import { TAG_ROUND, TAG_SOLID } from './format';
import { filterIn, recordAt, rowIn, tagIn } from './memory';
import { readSlot } from './shape';

// The columns. CENTRE and HALF are three columns each: x, y and z.
const CENTRE = 0;
const HALF = 3;
const FILTER = 6;
const FLAGS = 7;

// @inline
export function savedColumn(column: i32): usize {
  return at(recordAt(collision.firstLiveSlot), column * entities.rowStride);
}

/** A static stays in its index after a load, so it needs all of its tags. */
// @inline
export function savedFlags(slot: i32, staticsEnd: i32): i32 {
  const tags = (tagIn(slot) & TAG_SOLID ? SAVED_SOLID : 0) | (tagIn(slot) & TAG_EVENTS ? SAVED_EVENTS : 0);
  return (slot < staticsEnd ? SAVED_STATIC | tags : SAVED_MOVING) | (tagIn(slot) & TAG_ROUND ? SAVED_ROUND : 0);
}

/** Copies a chunk of the slots up to `end`, where the statics come first. A row is current in one slot only. */
export function saveShapes(item: i32, staticsEnd: i32, end: i32): void {
  for (let slot = item * CHUNK_ROWS; slot < min((item + 1) * CHUNK_ROWS, end); slot++) {
    if (tagIn(slot) & TAG_RETIRED) continue;
    const row = rowIn(slot);
    const shape = readSlot(slot);
    setVector(savedColumn(CENTRE), savedColumn(CENTRE + 1), savedColumn(CENTRE + 2), row, shape.centre);
    setVector(savedColumn(HALF), savedColumn(HALF + 1), savedColumn(HALF + 2), row, shape.half);
    setInt(savedColumn(FILTER), row, filterIn(slot));
    setInt(savedColumn(FLAGS), row, savedFlags(slot, staticsEnd));
  }
}
