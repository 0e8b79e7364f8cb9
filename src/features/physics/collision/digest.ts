// What saving.ts writes of the latest collision pass, as a few hashes that need no sorting.
import type { StateWriter } from '../../../core/files/state-writer.ts';
import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { mix } from '../../../core/math/random.ts';
import type { Collision } from './collision.ts';
import { HEADER_DIGEST } from './kernels/format.ts';
import { collisionMemory } from './memory.ts';
import { RowContacts } from './row-contacts.ts';
import { exportPairs } from './state.ts';

function sumOfPairs([rowA, rowB]: Uint32Array[]): number {
  let sum = 0;
  for (let i = 0; i < rowA.length; i++) sum = (sum + mix(mix(0, rowA[i]), rowB[i])) | 0;
  return sum;
}

export function checksumPass(collision: Collision, out: StateWriter): unknown {
  const { heap, pool, kernels, lists, moving, statics, options } = collision;
  const { header } = heap.get(collisionMemory);
  const slots = statics.count + moving.count;
  header[HEADER_DIGEST] = 0;
  pool.run(kernels.digestShapes, Math.ceil(slots / CHUNK_ROWS), statics.count, slots);
  pool.run(kernels.digestContacts, Math.ceil(lists.count / CHUNK_ROWS), lists.count);
  return [
    header[HEADER_DIGEST],
    options.listsByRow && sumOfPairs(new RowContacts(heap).refresh().previous.unsortedPairs()),
    Object.values(exportPairs(collision)).map((entities) => out.add(entities)),
  ];
}
