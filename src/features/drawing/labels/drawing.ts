// The page's part, which is done once: each glyph of each font becomes a cell, and its measures go into the tables.
import type { BitmapFont, Texture } from 'pixi.js';
import { refuse } from '../../../core/checks.ts';
import { formatCount, ShoalError } from '../../../core/errors.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Drawer, DrawingHost } from '../view/drawer.ts';
import { frameId } from '../view/frames.ts';
import { CELL_MASK } from '../view/kernels/format.ts';
import * as format from './kernels/format.ts';
import { letteringMemory } from './memory.ts';

/** The filling side of a table of kernels/format.ts. It stays at most half full. */
class HashTable {
  private count = 0;
  private readonly floats: Float32Array;

  constructor(
    private readonly words: Int32Array,
    private readonly bits: number,
    private readonly what: string,
  ) {
    this.floats = floatsOf(words);
  }

  /** Returns the entry's index. */
  add(integers: [key: number, ...number[]], floats: number[]): number {
    const [size, stride] = [1 << this.bits, this.words.length >> this.bits];
    if (++this.count > size / 2) throw tooMany(this.what, size / 2);
    let index = Math.imul(integers[0], format.SPREAD) >>> (32 - this.bits);
    while (this.words[index * stride] !== 0) index = (index + 1) % size;
    this.words.set(integers, index * stride);
    this.floats.set(floats, index * stride + integers.length);
    return index;
  }
}

function tooMany(what: string, limit: number): ShoalError {
  const detail = `"fonts" has more ${what} than the ${formatCount(limit)} that fit. Give the fonts fewer characters.`;
  return new ShoalError('INVALID_ARGUMENT', detail);
}

function checkFonts(given: unknown): [string, BitmapFont][] {
  const fonts = Object.entries(given ?? {}) as [string, BitmapFont][];
  if (fonts.length === 0 || fonts.length > format.MAX_FONTS || 'chars' in Object(given)) {
    const expected = `an object of 1 to ${format.MAX_FONTS} pixi bitmap fonts, such as { main: font }`;
    refuse('"fonts" in play, for the plugin labels,', expected, given);
  }
  for (const [name, font] of fonts) {
    if (!font?.chars || !font.pages) refuse(`fonts.${name}`, 'a pixi bitmap font', font);
    const { type } = font.distanceField ?? { type: 'none' };
    if (type !== 'none') refuse(`the distance field of fonts.${name}`, '"none", as in a font of plain pictures', type);
  }
  return fonts;
}

/** From the middle of a line to where its glyphs' `yOffset` counts from, as in a `BitmapText`. */
function topOf({ lineHeight, baseLineOffset, fontMetrics }: BitmapFont): number {
  const leading = (lineHeight - fontMetrics.fontSize) / 2;
  return (baseLineOffset - lineHeight) / 2 + (leading < baseLineOffset ? 0 : leading);
}

export function createDrawer({ heap, fonts }: DrawingHost): Drawer {
  const memory = heap.get(letteringMemory);
  const glyphs = new HashTable(memory.glyphs, format.GLYPH_BITS, 'glyphs');
  const kerning = new HashTable(memory.kerning, format.KERNING_BITS, 'kerning pairs');

  function addFont(font: BitmapFont, number: number, cellOf: (texture: Texture) => number): void {
    const entries = new Map<string, number>();
    const size = font.baseMeasurementFontSize;
    for (const [letter, { texture, xOffset, yOffset, xAdvance }] of Object.entries(font.chars)) {
      if ([...letter].length !== 1) continue;
      const { width = 0, height = 0 } = texture?.orig ?? {};
      const measures = [xOffset + width / 2, topOf(font) + yOffset + height / 2, width, height, xAdvance];
      const key = (number << format.FONT_SHIFT) | letter.codePointAt(0)!;
      const inSizes = measures.map((length) => length / size);
      entries.set(letter, glyphs.add([key, width * height > 0 ? cellOf(texture!) : 0], inSizes));
    }
    for (const [letter, entry] of entries) {
      for (const [earlier, amount] of Object.entries(font.chars[letter].kerning)) {
        if (entries.has(earlier))
          kerning.add([((entries.get(earlier)! << format.GLYPH_BITS) | entry) + 1], [amount / size]);
      }
    }
  }

  return {
    moreCells(first) {
      const textures: Texture[] = [];
      checkFonts(fonts).forEach(([name, font], i) => {
        memory.fontIds[i] = frameId(name);
        addFont(font, i + 1, (texture) => first + textures.push(texture) - 1);
      });
      if (first + textures.length > CELL_MASK + 1) throw tooMany('glyphs', CELL_MASK + 1 - first);
      return textures;
    },
  };
}
