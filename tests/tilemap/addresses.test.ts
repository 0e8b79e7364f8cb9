// What a file says of where a level's pictures are.
import { tilemap } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { save, tmx } from '../levels/support.ts';
import { worldOf } from '../support/worlds.ts';

const map = tilemap({ maxWidth: 8, maxHeight: 8 });
const keep = await loadTiled(new URL('../levels/fixtures/keep.tmx', import.meta.url));
const game = { plugins: [map], setup: (world, { levels }) => void map.load(world, levels.get('first')[0]) };
const paramsWith = (level) => ({ levels: new Map([['first', [level]]]) });
const addressesIn = (bytes) =>
  [
    ...new Set(
      Buffer.from(bytes)
        .toString()
        .match(/[^"]*\.png/g),
    ),
  ].sort();

test('a save and a recording hold addresses relative to the working folder, in the map and in params', async () => {
  const params = paramsWith(keep);
  const world = await worldOf(game, { params, record: true });
  const expected = ['art/chest.png', 'ground.png', 'sky.png'].map((name) => `tests/levels/fixtures/${name}`);
  expect([addressesIn(world.save()), addressesIn(world.recording())]).toEqual([expected, expected]);
  expect(params.levels.get('first')[0].tilesets[0].image).toMatch(/^file:/);

  const [hash, first] = [world.hash(), world.save()];
  world.load(first);
  world.reset();
  expect([world.hash(), addressesIn(world.save())]).toEqual([hash, expected]);
});

test("a lockstep game's snapshot names no folder above the level's pictures", async () => {
  const body =
    '<imagelayer><image source="art/sky.png"/></imagelayer><imagelayer><image source="art/far/hill.png"/></imagelayer>';
  const level = await loadTiled(save({ 'home/ann/a.tmx': tmx(body) }));
  const world = await worldOf({ ...game, replicate: { lockstep: true } }, { params: paramsWith(level) });
  expect(addressesIn(world.save())).toEqual(['art/far/hill.png', 'art/sky.png']);
});

test('pictures on another host keep their addresses', async () => {
  const tilesets = [{ ...keep.tilesets[0], image: 'https://example.com/a.png' }];
  const world = await worldOf(game, { params: paramsWith({ ...keep, tilesets, layers: [] }) });
  expect(addressesIn(world.save())).toEqual(['https://example.com/a.png']);
});
