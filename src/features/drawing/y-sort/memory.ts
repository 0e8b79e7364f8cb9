import { array, defineDrawnMemory, eachRow, scratch } from '../../../core/memory/regions.ts';
import { eachSprite } from '../view/memory.ts';

export const ySortMemory = defineDrawnMemory('ySort', {
  /** Each record's own key, while one by y stands in its place. */
  keys: scratch('packing', BigUint64Array, eachSprite),
  ranks: scratch('packing', Int32Array, eachRow),
  /** The y around which the ranks are finest, and how far that goes. */
  range: array(Float32Array, 2),
});
