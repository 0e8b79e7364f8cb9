// Writes stored/. It must run on the release itself: copy this folder into a checkout of commit 5c6d0aa, and there run
// `npm run setup && npx tsx tests/released/make.ts`. It never replaces a file.
import { writeFileSync } from 'node:fs';
import { createWorld, type World } from 'shoal-engine';
import { listExports } from './exports.ts';
import { builtInFields, hashesOf, playForRecording, RUNS, saveMidway, surveyOf, type Run } from './runs.ts';
import { storedUrl } from './stored.ts';

const write = (name: string, contents: string | Uint8Array) => writeFileSync(storedUrl(name), contents, { flag: 'wx' });
const writePins = (name: string, pins: object) => write(`${name}.json`, `${JSON.stringify(pins, null, 1)}\n`);

async function inWorld<T>(run: Run, use: (world: World) => T, options = {}): Promise<T> {
  const world = await createWorld(run.game, { ...run.options, ...options });
  const result = use(world);
  await world.dispose();
  return result;
}

async function pinRun(name: string, run: Run): Promise<object> {
  const record = (world: World) => {
    playForRecording(world, run);
    write(`${name}.replay`, world.recording());
    return { tick: world.tick, hash: world.hash() };
  };
  const replayed = await inWorld(run, record, { record: { hashEvery: 1 } });
  const live = run.hasSolids ? undefined : await inWorld(run, (world) => hashesOf(world, run, 4));
  if (run.isLarge) return { live, replayed };

  // Both come from worlds that were never loaded, so they say what was saved, whatever a reader makes of it.
  const saved = await inWorld(run, (world) => {
    write(`${name}.snapshot`, saveMidway(world, run));
    return surveyOf(world);
  });
  const goOn = (world: World) => (saveMidway(world, run), hashesOf(world, run, 2));
  return { live, replayed, saved, continued: run.hasSolids ? undefined : await inWorld(run, goOn) };
}

const runs: Record<string, unknown> = {};
for (const [name, run] of Object.entries(RUNS)) runs[name] = await pinRun(name, run);
writePins('runs', runs);
writePins('exports', { fields: builtInFields(), entries: listExports() });
