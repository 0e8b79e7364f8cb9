// What the kernels and the page, which fills the fonts' tables, agree on. This file is valid in both languages.
export const TEXT_UNITS = 32;
export const MAX_DECIMALS = 6;
/** A text, a sign, a point and the digits of any float32 that is shown in full. */
export const MAX_LINE = TEXT_UNITS + 22;

export const MAX_FONTS = 16;

// Two hash tables with linear probing. An entry's first word is its key, or 0 if it is free.
export const GLYPH_BITS = 14;
/** A glyph's key is its font's place, counted from 1, above its code point. */
export const FONT_SHIFT = 21;
/** Key, cell, and in shares of the font's size: its centre from the pen, its width and height, and its advance. */
export const GLYPH_WORDS = 7;
export const KERNING_BITS = 17;
/** Key and amount. The key is made of the entries of both glyphs, the earlier above, plus 1. */
export const KERNING_WORDS = 2;
/** An entry is first looked for at the top bits of its key times this. */
export const SPREAD = 0x61c88647;
