import { array, defineDrawnMemory, perThread } from '../../../core/memory/regions.ts';
import { TRACK_WORDS } from '../view/kernels/format.ts';
import * as format from './kernels/format.ts';

export const letteringMemory = defineDrawnMemory('lettering', {
  // The page fills these three before the first frame; see kernels/format.ts.
  fontIds: array(Int32Array, format.MAX_FONTS),
  glyphs: array(Int32Array, format.GLYPH_WORDS << format.GLYPH_BITS),
  kerning: array(Int32Array, format.KERNING_WORDS << format.KERNING_BITS),
  /** The line that this thread is setting, and where the pen is at each of its glyphs. */
  line: perThread(Int32Array, format.MAX_LINE),
  pens: perThread(Float32Array, format.MAX_LINE),
  tracks: array(Int32Array, ({ rows }) => rows * TRACK_WORDS),
  /** One more than a row whose font the page does not have, or 0. */
  unknownFont: array(Int32Array, 1),
});
