// Sets each label in view as a line of extra sprites, one for each glyph.
import { at, chunkEnd, chunkStart, getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { has, Label, lettering, masksOf } from '../../../../generated/layout';
import { worldX, worldY } from '../../../physics/hierarchy/kernels/positions';
import { addSprite, beginOwner, beginPiece, colourOf, endPiece } from '../../view/kernels/extras';
import { mayBeSeen, zIndexOf } from '../../view/kernels/extras';
import { LAYER_WORLD, LENS_DOWN } from '../../view/kernels/format';
import { lens } from '../../view/kernels/shared';
import { FONT_SHIFT, GLYPH_BITS, GLYPH_WORDS, KERNING_BITS, KERNING_WORDS } from './format';
import { MAX_FONTS, MAX_LINE, SPREAD } from './format';
import { spell } from './spell';

const QUESTION_MARK = 63;
/** No glyph is taken to be wider or higher than this many times its font's size. */
const GLYPH_REACH: f32 = 1.5;

// @unmanaged
class Glyph {
  key!: i32;
  /** 0 for one that only takes up room. */
  cell!: i32;
  x!: f32;
  y!: f32;
  width!: f32;
  height!: f32;
  advance!: f32;
}

/** The index of the key's entry, or −1. */
// @inline
function find(table: usize, bits: i32, words: i32, key: i32): i32 {
  let index = (key * SPREAD) >>> (32 - bits);
  while (getInt(table, index * words) != key && getInt(table, index * words) != 0)
    index = (index + 1) & ((1 << bits) - 1);
  return getInt(table, index * words) == 0 ? -1 : index;
}

// @inline
function glyphAt(index: i32): Glyph {
  return changetype<Glyph>(at(lettering.glyphs, index * GLYPH_WORDS));
}

/** Counted from 1, and 0 for one that the page does not have. */
function fontOf(row: i32): i32 {
  const id = getInt(Label.font, row);
  for (let i = 0; i < MAX_FONTS; i++) if (id == 0 || getInt(lettering.fontIds, i) == id) return i + 1;
  atomic.store<i32>(lettering.unknownFont, row + 1);
  return 0;
}

/** Spells a label that may be in view, and returns its length. For any other row that is 0. */
// @inline
function spellIfSeen(row: i32): i32 {
  if ((getInt(masksOf.Label, row) & has.Label) == 0 || !(getFloat(Label.alpha, row) > 0)) return 0;
  const reach = getFloat(Label.size, row) * GLYPH_REACH;
  const reachX = reach * (0.5 + abs(getFloat(Label.anchorX, row) - 0.5));
  const reachY = reach + abs(getFloat(Label.above, row));
  if (!(reach > 0) || !mayBeSeen(row, reachX * <f32>MAX_LINE, reachY)) return 0;
  const length = spell(row);
  return mayBeSeen(row, reachX * <f32>length, reachY) ? length : 0;
}

function addLine(row: i32, length: i32, frameNumber: i32): void {
  const font = fontOf(row) << FONT_SHIFT;
  if (font == 0) return;
  // The line's code points give way to their glyphs.
  let count = 0;
  let pen: f32 = 0;
  for (let i = 0; i < length; i++) {
    let glyph = find(lettering.glyphs, GLYPH_BITS, GLYPH_WORDS, font | getInt(lettering.line, i));
    if (glyph < 0) glyph = find(lettering.glyphs, GLYPH_BITS, GLYPH_WORDS, font | QUESTION_MARK);
    if (glyph < 0) continue;
    if (count > 0) {
      const key = ((getInt(lettering.line, count - 1) << GLYPH_BITS) | glyph) + 1;
      const pair = find(lettering.kerning, KERNING_BITS, KERNING_WORDS, key);
      if (pair >= 0) pen += getFloat(lettering.kerning, pair * KERNING_WORDS + 1);
    }
    setInt(lettering.line, count, glyph);
    setFloat(lettering.pens, count++, pen);
    pen += glyphAt(glyph).advance;
  }

  const size = getFloat(Label.size, row);
  const down = lens(LENS_DOWN);
  const x = worldX(row);
  const y = worldY(row) - getFloat(Label.above, row) * down;
  const left = x - pen * size * getFloat(Label.anchorX, row);
  const colour = colourOf(getInt(Label.tint, row), getFloat(Label.alpha, row));
  beginOwner(row, LAYER_WORLD, zIndexOf(row) + getFloat(Label.zIndex, row), lettering.tracks, x, y, frameNumber);
  for (let i = 0; i < count; i++) {
    const glyph = glyphAt(getInt(lettering.line, i));
    if (glyph.cell == 0) continue;
    const middle = left + (getFloat(lettering.pens, i) + glyph.x) * size;
    addSprite(middle, y + glyph.y * size * down, glyph.width * size, glyph.height * size, colour, glyph.cell);
  }
}

export function packLabels(item: i32, rowCount: i32, firstPiece: i32, frameNumber: i32): void {
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  let count = 0;
  for (let row = start; row < end; row++) count += spellIfSeen(row);
  beginPiece(count);
  for (let row = start; row < end; row++) {
    const length = spellIfSeen(row);
    if (length > 0) addLine(row, length, frameNumber);
  }
  endPiece(firstPiece + item);
}
