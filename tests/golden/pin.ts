// `npm run golden`: pins the hash that the golden game has now.
import { writeFileSync } from 'node:fs';
import { goldenHash } from './run.ts';

const hash = await goldenHash();
writeFileSync(new URL('./hash.txt', import.meta.url), `${hash}\n`);
console.log(`Pinned ${hash}.`);
