// The golden game's two hashes. Release 0.1.0 gives the one without solids, and so must every later one.
// The one with solids follows the solid response: after a change that is meant to alter it, run `npm run golden`.
import { readFileSync } from 'node:fs';

export const SOLIDS_HASH_FILE = new URL('./hash-with-solids.txt', import.meta.url);
const read = (file: URL) => readFileSync(file, 'utf8').trim();

export const PINNED = [
  { name: 'without solids', params: {}, hash: read(new URL('./hash.txt', import.meta.url)) },
  { name: 'with solids', params: { solids: true }, hash: read(SOLIDS_HASH_FILE) },
];
