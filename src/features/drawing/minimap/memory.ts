import { array, defineDrawnMemory } from '../../../core/memory/regions.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import { TRACK_WORDS } from '../view/kernels/format.ts';

const PANEL_WORDS = 16;

export const minimapMemory = defineDrawnMemory('minimap', {
  /** The kernels' `Panel`. */
  panel: array(Int32Array, PANEL_WORDS),
  /** A copy of it for each of the three frames, which is all zeros if the frame has no minimap. */
  shownPanels: array(Int32Array, 3 * PANEL_WORDS),
  tracks: array(Int32Array, ({ rows }) => rows * TRACK_WORDS),
});

/** The words are in the order of the fields of the kernels' `Panel`. */
export function readPanel(
  words: Int32Array,
): Record<'x' | 'y' | 'halfWidth' | 'halfHeight' | 'worldX' | 'worldY' | 'zoom', number> | undefined {
  const [, , x, y, halfWidth, halfHeight, worldX, worldY, zoom] = floatsOf(words);
  return zoom > 0 ? { x, y, halfWidth, halfHeight, worldX, worldY, zoom } : undefined;
}
