// A plugin walks its own state once, in `save`, and hands each part to a StateWriter. There are three writers: a
// snapshot's, which copies; that of lockstep's digest, which hashes everything; and that of `world.hash()`.
import type { NumberArray } from './file.ts';
import type { KeptRows } from './kept-rows.ts';

export interface StateWriter {
  /** Returns the number that stands for the array in the manifest. The array must not change during the walk. */
  add(array: NumberArray): number;
  /** Puts arrays of the shared buffer into `world.hash()`, as whole words. Recordings store that hash and these names. */
  expose(arrays: Record<string, ArrayBufferView>): void;
  /**
   * For state that is costly to put in a file's order. `write` does that and returns entries for the manifest. A digest
   * calls `checksum` in its place, if there is one, and `world.hash()` calls neither.
   */
  sorted(write: (rows: KeptRows) => object, checksum?: () => object): object;
}
