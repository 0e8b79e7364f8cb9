// The files in stored/ were made by release 0.2.0, with make.ts. If one of these tests fails, a player would lose a save
// or a recording: change the engine, never the files or the games.
import { readFileSync } from 'node:fs';
import { Agent, Transform } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { Building } from '../../../examples/tide/rules/buildings.ts';
import { Crab } from '../../../examples/tide/rules/crabs.ts';
import { openWorld } from '../../support/worlds.ts';
import { startTide } from '../../tide/support.ts';
import { surveyOf } from '../runs.ts';
import { RUNS } from './runs.ts';

const read = (name: string) => readFileSync(new URL(`./stored/${name}`, import.meta.url));
const pins = JSON.parse(read('pins.json').toString());

describe.each(Object.keys(RUNS))('%s', (name) => {
  const { game, options, play } = RUNS[name];
  const { replayed, saved } = pins[name];

  async function openSaved() {
    const world = await openWorld(game, { ...options, seed: 99 });
    world.step(3);
    world.load(read(`${name}.snapshot`));
    return world;
  }

  test('its recording replays, with every hash in it agreeing', async () => {
    const world = await openWorld(game, { ...options, replay: read(`${name}.replay`) });
    world.step(world.replayTicksLeft);
    expect({ tick: world.tick, hash: world.hash() }).toEqual(replayed);
  });

  test('its snapshot loads whole', async () => {
    expect(surveyOf(await openSaved())).toEqual(saved);
  });

  test('its snapshot, saved again, goes on as the world that loaded it', async () => {
    const [first, second] = [await openSaved(), await openWorld(game, options)];
    second.load(first.save());
    expect(second.hash()).toBe(saved.hash);
    for (const world of [first, second]) play(world, 40);
    expect([second.tick, second.hash()]).toEqual([saved.tick + 40, first.hash()]);
  });
});

test.each(['tide-day', 'tide-night'])("Tide's save %s opens with all its progress, and goes on", async (name) => {
  const { tick, progress, keeper, crabs, buildings } = pins[name];
  const { world, siege } = await startTide();
  await world.load(read(`${name}.save`));
  const found = Object.keys(progress).map((key) => [key, key === 'ranks' ? [...siege.ranks] : siege[key]]);
  expect([world.tick, Object.fromEntries(found)]).toEqual([tick, progress]);
  expect(world.get(siege.keepers[0], Transform)).toMatchObject(keeper);
  expect([[Crab, Agent], [Building]].map((all) => world.query({ all }).length)).toEqual([crabs, buildings]);

  world.step(30);
  expect([siege.phase, siege.ticksLeft]).toEqual([progress.phase, progress.ticksLeft - 30]);
});
