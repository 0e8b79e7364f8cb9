import { array, defineMemory } from '../../../core/memory/regions.ts';
import { TRACK_WORDS } from '../view/kernels/format.ts';

export const minimapMemory = defineMemory(
  'minimap',
  {
    /** The kernels' `Panel`. */
    panel: array(Int32Array, 16),
    tracks: array(Int32Array, ({ rows }) => rows * TRACK_WORDS),
  },
  ({ drawn }) => drawn,
);
