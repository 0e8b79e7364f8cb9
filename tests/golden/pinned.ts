// The golden hashes. Release 0.1.0 gives the first, and so must every later one. The others follow the solids and the
// plugins: after a change that is meant to alter those, raise `RULES` and run `npm run golden`.
import { readFileSync } from 'node:fs';

function pinned(name: string, params: object, fileName: string) {
  const file = new URL(fileName, import.meta.url);
  return { name, params, file, hash: readFileSync(file, 'utf8').trim() };
}

export const PINNED = [
  pinned('without solids', {}, 'hash.txt'),
  pinned('with solids', { solids: true }, 'hash-with-solids.txt'),
  pinned('with every plugin', { plugins: true }, 'hash-with-plugins.txt'),
];
