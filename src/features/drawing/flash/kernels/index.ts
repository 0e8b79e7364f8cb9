import { countedDown } from '../../../../core/kernels/countdown';
import {
  chunkEnd,
  chunkStart,
  getFloat,
  getFour,
  getInt,
  matchFour,
  setInt,
  setLanes,
} from '../../../../core/kernels/rows';
import { Flash, has, masksOf } from '../../../../generated/layout';
import { isOwnSprite, ownerOf, recordOf } from '../../view/kernels/extras';
import { COLOUR_WORD, SILHOUETTE, STYLE_WORD, TEXEL_BYTES } from '../../view/kernels/format';
import { keysEndOf, keysOf } from '../../view/kernels/order';

export function dimChunk(item: i32, rowCount: i32): void {
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    const lanes = matchFour(getFour(masksOf.Flash, row), has.Flash, 0);
    if (v128.any_true(lanes)) setLanes(Flash.seconds, row, countedDown(getFour(Flash.seconds, row)), lanes);
  }
}

export function flashPiece(piece: i32): void {
  for (let key = keysOf(piece, 0), end = keysEndOf(piece, 0); key < end && isOwnSprite(key); key += 8) {
    const row = ownerOf(key);
    if ((getInt(masksOf.Flash, row) & has.Flash) == 0 || !(getFloat(Flash.seconds, row) > 0)) continue;
    const look = recordOf(key) + TEXEL_BYTES;
    setInt(look, COLOUR_WORD, (getInt(look, COLOUR_WORD) & ~0xffffff) | (getInt(Flash.tint, row) & 0xffffff));
    setInt(look, STYLE_WORD, getInt(look, STYLE_WORD) | SILHOUETTE);
  }
}
