// `npm run golden`: pins the hash that the golden game has now with solids. The one without them never changes.
import { writeFileSync } from 'node:fs';
import { SOLIDS_HASH_FILE } from './pinned.ts';
import { goldenHash } from './run.ts';

const hash = await goldenHash({ params: { solids: true } });
writeFileSync(SOLIDS_HASH_FILE, `${hash}\n`);
console.log(`Pinned ${hash} for the game with solids.`);
