// `npm run golden`: pins the hashes that the golden games have now. The first never changes.
import { writeFileSync } from 'node:fs';
import { PINNED } from './pinned.ts';
import { goldenHash } from './run.ts';

for (const { name, params, file } of PINNED.slice(1)) {
  const hash = await goldenHash({ params });
  writeFileSync(file, `${hash}\n`);
  console.log(`Pinned ${hash} for the game ${name}.`);
}
