import { array, defineMemory } from '../../../core/memory/regions.ts';
import { TRACK_WORDS } from '../view/kernels/format.ts';

export const barsMemory = defineMemory(
  'bars',
  {
    /** The game's own health: the address of its column, whether that holds floats, and its mask's plane and bit. */
    column: array(Uint32Array, 1),
    isFloat: array(Int32Array, 1),
    masks: array(Uint32Array, 1),
    bit: array(Int32Array, 1),
    tracks: array(Int32Array, ({ rows }) => rows * TRACK_WORDS),
  },
  ({ drawn }) => drawn,
);
