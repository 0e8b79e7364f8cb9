import { countedDown } from '../../../../core/kernels/countdown';
import {
  at,
  chunkEnd,
  chunkStart,
  getFloat,
  getFour,
  markRow,
  matchFour,
  setLanes,
} from '../../../../core/kernels/rows';
import { has, Lifetime, masksOf } from '../../../../generated/layout';
import { nearestWith, ownerOf, recordOf } from '../../../drawing/view/kernels/extras';
import { COLOUR_WORD, TEXEL_BYTES } from '../../../drawing/view/kernels/format';
import { keysEndOf, keysOf } from '../../../drawing/view/kernels/order';

export function ageChunk(item: i32, rowCount: i32): void {
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    const mortal = matchFour(getFour(masksOf.Lifetime, row), has.Lifetime, 0);
    if (!v128.any_true(mortal)) continue;
    const seconds = countedDown(getFour(Lifetime.seconds, row));
    setLanes(Lifetime.seconds, row, seconds, mortal);
    const expired = i32x4.bitmask(v128.and(mortal, f32x4.eq(seconds, f32x4.splat(0))));
    for (let lanes = expired; lanes != 0; lanes &= lanes - 1) markRow(row + ctz(lanes));
  }
}

export function fadePiece(piece: i32): void {
  for (let key = keysOf(piece, 0), end = keysEndOf(piece, 0); key < end; key += 8) {
    const row = nearestWith(ownerOf(key), masksOf.Lifetime, has.Lifetime);
    if (row < 0) continue;
    const share = max<f32>(getFloat(Lifetime.seconds, row), 0) / getFloat(Lifetime.fade, row);
    if (!(share < 1)) continue;
    const alpha = at(recordOf(key) + TEXEL_BYTES, COLOUR_WORD) + 3;
    store<u8>(alpha, <u8>nearest(<f32>load<u8>(alpha) * share));
  }
}
