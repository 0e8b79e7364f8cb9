// Writes stored/. It must run on the release itself: copy this folder into a checkout of commit 5964e21, and there run
// `npm run setup && npx tsx tests/released/0.2/make.ts`. It never replaces a file.
import { writeFileSync } from 'node:fs';
import { createWorld, Transform } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { autopilot } from '../../../examples/tide/autopilot.ts';
import tide, { limitsFor } from '../../../examples/tide/game.ts';
import { ISLAND } from '../../../examples/tide/host.ts';
import { Building } from '../../../examples/tide/rules/buildings.ts';
import { Crab } from '../../../examples/tide/rules/crabs.ts';
import { Phase, Siege } from '../../../examples/tide/rules/siege.ts';
import { surveyOf } from '../runs.ts';
import { RUNS } from './runs.ts';

const write = (name: string, contents: string | Uint8Array) =>
  writeFileSync(new URL(`./stored/${name}`, import.meta.url), contents, { flag: 'wx' });

const pins: Record<string, object> = {};
for (const [name, { game, options, play, ticks, hashEvery, savedAt, beforeSave }] of Object.entries(RUNS)) {
  const recorded = await createWorld(game, { ...options, threads: 1, record: { hashEvery } });
  play(recorded, ticks);
  write(`${name}.replay`, recorded.recording());

  const saved = await createWorld(game, { ...options, threads: 1 });
  play(saved, savedAt);
  beforeSave?.(saved);
  write(`${name}.snapshot`, saved.save());
  pins[name] = { replayed: { tick: recorded.tick, hash: recorded.hash() }, saved: surveyOf(saved) };
}

// Tide saves itself at each day's start, and a player can save at night. On a page its level has that page's addresses.
const level = await loadTiled(ISLAND);
const folder = new URL('.', ISLAND).href;
const onPage = (value: object): void => {
  for (const [key, item] of Object.entries(value)) {
    if (typeof item === 'string')
      Object.assign(value, { [key]: item.replace(folder, 'https://example.com/old/tide/') });
    else if (item && typeof item === 'object' && !ArrayBuffer.isView(item)) onPage(item);
  }
};
onPage(level);
const world = await createWorld(tide, { params: { level, maxHorde: 10_000 }, ...limitsFor(10_000), threads: 1 });
const [siege, playTick] = [world.resource(Siege), autopilot(world)];
const moments = {
  'tide-day': () => siege.night === 1 && siege.phase === Phase.day,
  'tide-night': () => siege.phase === Phase.night && siege.living > 600,
};
for (const [name, hasCome] of Object.entries(moments)) {
  while (!hasCome()) playTick();
  write(`${name}.save`, await world.save({ compress: true }));
  const { phase, night, ticksLeft, horde, slain, pearls, light, ranks } = siege;
  const { x, y } = world.get(siege.keepers[0], Transform);
  const [crabs, buildings] = [Crab, Building].map((kind) => world.query({ all: [kind] }).length);
  const progress = { phase, night, ticksLeft, horde, slain, pearls, light, ranks: [...ranks] };
  pins[name] = { tick: world.tick, progress, keeper: { x, y }, crabs, buildings };
}
write('pins.json', `${JSON.stringify(pins, null, 1)}\n`);
