// The files in stored/ were made by release 0.2.0, with make.ts. If one of these tests fails, a player would lose a save
// or a recording: change the engine, never the files or the games.
import { readFileSync } from 'node:fs';
import { Agent, Transform } from 'shoal-engine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Building } from '../../../examples/tide/rules/buildings.ts';
import { Crab } from '../../../examples/tide/rules/crabs.ts';
import { map } from '../../../examples/tide/rules/siege.ts';
import { addressesIn } from '../../../src/features/terrain/tilemap/addresses.ts';
import { Pictures } from '../../../src/features/terrain/tilemap/drawing/pictures.ts';
import { openWorld } from '../../support/worlds.ts';
import { level, startTide } from '../../tide/support.ts';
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

test.each(['https://example.com/new/', 'https://games.example/tide/'])(
  "Tide's save has whole addresses, and at %s finds its picture through the level in params",
  async (page) => {
    const { world } = await startTide();
    await world.load(read('tide-day.save'));
    const { art } = world.simulation.get(map.feature);
    expect(addressesIn(art)).toEqual(['https://example.com/old/tide/tiles.png']);

    // A page on which only the new address has a picture.
    const image = `${page}tiles.png`;
    class Image {
      set src(url) {
        queueMicrotask(Object.assign(this, { url })[url === image ? 'onload' : 'onerror']);
      }
    }
    onTestFinished(() => void vi.unstubAllGlobals());
    vi.stubGlobal('Image', Image).stubGlobal('document', { baseURI: page }).stubGlobal('location', new URL(page));
    const pictures = new Pictures({ level: { ...level, tilesets: [{ ...level.tilesets[0], image }] } });
    expect(await pictures.get(addressesIn(art)[0], null)).toMatchObject({ url: image });
  },
);
