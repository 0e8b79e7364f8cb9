import { defineMemory, scratch } from '../../../core/memory/regions.ts';
import { eachSprite } from '../view/memory.ts';

export const ySortMemory = defineMemory(
  'ySort',
  {
    /** Each record's own key, while one by y stands in its place. */
    keys: scratch('packing', BigUint64Array, eachSprite),
  },
  ({ drawn }) => drawn,
);
