import { MAX_PREFETCHED, MAX_UNWRITTEN, PAGE_LENGTH, SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import { array, defineMemory, type Sizing } from '../memory/regions.ts';
import { MAX_FINE_ITEMS } from '../systems/memory.ts';
import { isCutFinely, isPooled } from '../systems/system.ts';

function maxItems({ capacity, systems }: Sizing): number {
  return Math.max(Math.ceil(capacity / SYSTEM_CHUNK_ROWS), systems.some(isCutFinely) ? MAX_FINE_ITEMS : 0);
}

function pageCount(sizing: Sizing): number {
  const bytes = sizing.systems.some(isPooled) ? sizing.maxCommandBytes : 0;
  return Math.ceil(bytes / 8 / (PAGE_LENGTH - 1)) + 2 * maxItems(sizing);
}

export const commands = defineMemory('commands', {
  numbers: array(Float64Array, (sizing) => pageCount(sizing) * PAGE_LENGTH),
  pagesTaken: array(Int32Array, 1),
  /** For each work item, where its stream starts and ends. */
  spans: array(Int32Array, (sizing) => 2 * maxItems(sizing)),
  /**
   * For each spawn whose fields are yet to be written, the position of its parts and its row. A component that the parts
   * only require has an entry of its own, with its complemented index for a position.
   */
  unwritten: array(Int32Array, 2 * MAX_UNWRITTEN),
  /** See `prefetchTargets`. */
  prefetched: array(Uint32Array, MAX_PREFETCHED),
});
