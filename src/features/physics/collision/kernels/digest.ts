// Hashes of the latest pass's shapes and contacts. The threads decide the order of both. The hashes are summed, so
// that order does not matter, and nothing has to be sorted as it is for a snapshot.
import { CHUNK_ROWS, ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { absorb } from '../../../../core/kernels/hash';
import { at, getFloat, getInt } from '../../../../core/kernels/rows';
import { collision, contacts, game } from '../../../../generated/layout';
import { xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { timeOf } from './entries';
import { HEADER_DIGEST, TAG_RETIRED } from './format';
import { filterIn, rowIn, tagIn } from './memory';
import { savedFlags } from './saved';
import { readSlot } from './shape';

// @inline
function words(high: i32, low: i32): u64 {
  return ((<u64>high) << 32) | (<u64>(<u32>low));
}

// @inline
function floats(high: f32, low: f32): u64 {
  return words(reinterpret<i32>(high), reinterpret<i32>(low));
}

/** A chunk of the slots up to `end`, where the statics come first. */
export function digestShapes(item: i32, staticsEnd: i32, end: i32): void {
  let sum: u64 = 0;
  for (let slot = item * CHUNK_ROWS; slot < min((item + 1) * CHUNK_ROWS, end); slot++) {
    if (tagIn(slot) & TAG_RETIRED) continue;
    const shape = readSlot(slot);
    let hash = absorb(0, words(rowIn(slot) | (savedFlags(slot, staticsEnd) << ROW_BITS), filterIn(slot)));
    hash = absorb(absorb(hash, floats(xOf(shape.centre), yOf(shape.centre))), floats(xOf(shape.half), yOf(shape.half)));
    sum += game.dimensions == 3 ? absorb(hash, floats(zOf(shape.centre), zOf(shape.half))) : hash;
  }
  atomic.add<i32>(at(collision.header, HEADER_DIGEST), <i32>sum);
}

export function digestContacts(item: i32, count: i32): void {
  let sum: u64 = 0;
  for (let i = item * CHUNK_ROWS; i < min((item + 1) * CHUNK_ROWS, count); i++) {
    let hash = absorb(0, words(getInt(contacts.rowA, i) & ROW_MASK, getInt(contacts.rowB, i)));
    hash = absorb(hash, floats(getFloat(contacts.normalX, i), getFloat(contacts.normalY, i)));
    hash = absorb(hash, floats(getFloat(contacts.depth, i), timeOf(i)));
    sum += game.dimensions == 3 ? absorb(hash, floats(getFloat(contacts.normalZ, i), 0)) : hash;
  }
  atomic.add<i32>(at(collision.header, HEADER_DIGEST), <i32>sum);
}
