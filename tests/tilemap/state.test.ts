import { defineJob, NO_ENTITY, navigation, tilemap } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import diggers from './fixtures/diggers.ts';

const map = tilemap({ maxWidth: 16, maxHeight: 8, maxLayers: 2 });
const SIZE = { width: 5, height: 3, tileSize: 10 };
const mapped = (more = {}) => worldOf({ plugins: [map], setup: (world) => void map.create(world, SIZE), ...more });

test('a new map is open, keeps what is set, and is empty outside', async () => {
  const world = await mapped();
  const cell = (x, y) => [map.isWall(world, x, y), map.cost(world, x, y), map.tile(world, 'tiles', x, y)];
  map.setWall(world, 4, 1, true);
  map.setCost(world, 4, 1, 7);
  map.setTile(world, 0, 4, 1, 3 | 0x80000000);
  expect([cell(4, 1), cell(3, 1), cell(-1, 2)]).toEqual([
    [true, 7, 0x80000003],
    [false, 1, 0],
    [false, 0, 0],
  ]);
  expect([map.cellX(world, -0.5, 25), map.cellY(world, -0.5, 25), map.centerX(world, 4, 1)]).toEqual([-1, 2, 45]);
  expect(world.count).toBe(1);
});

test('a change by command takes effect when the system ends', async () => {
  const seen = [];
  const run = (_start, _end, _, tick) => {
    map.setWall(tick, 1, 1, true);
    seen.push(map.isWall(tick, 1, 1));
  };
  const world = await mapped({ systems: ['first', 'second'].map((name) => defineJob({ name, count: 1, run })) });
  world.step();
  expect(seen).toEqual([false, true]);
});

test('commands give the same map on any number of threads, and under the race checker', async () => {
  const worker = workerFor(new URL('fixtures/diggers-worker.ts', import.meta.url));
  const hashes = [];
  for (const options of [{ threads: 1 }, { threads: 3, worker }, { threads: 1, check: true }]) {
    const world = await openWorld(diggers, { capacity: 12_000, ...options });
    const before = world.hash();
    for (let i = 0; i < 2; i++) world.step();
    expect(world.hash()).not.toBe(before);
    hashes.push(world.hash());
  }
  expect(new Set(hashes).size).toBe(1);
});

test('each plane is hashed, saved and reset', async () => {
  const [world, other] = [await mapped(), await mapped()];
  const hashes = [world.hash()];
  for (const change of [
    () => map.setWall(world, 4, 2, true),
    () => map.setCost(world, 4, 2, 9),
    () => map.setTile(world, 0, 4, 2, 5),
  ]) {
    change();
    hashes.push(world.hash());
  }
  expect(new Set(hashes).size).toBe(4);
  map.create(other, { width: 16, height: 8, tileSize: 1, layers: ['a', 'b'] });
  other.load(world.save());
  expect([other.hash(), map.info(other), map.cost(other, 4, 2)]).toEqual([hashes[3], map.info(world), 9]);
  world.reset();
  expect(world.hash()).toBe(hashes[0]);

  const small = await worldOf({ plugins: [tilemap({ maxWidth: 4 })] });
  expect(() => small.load(other.save())).toThrow(shoalError('GAME_MISMATCH', /"maxWidth" of 5/));
});

test('destroying its entity removes the map', async () => {
  const world = await mapped();
  map.setWall(world, 0, 0, true);
  world.destroy(map.entity(world));
  expect([map.entity(world), map.info(world).width, map.isWall(world, 0, 0)]).toEqual([NO_ENTITY, 0, false]);
  expect(() => map.setWall(world, 0, 0, true)).toThrow(shoalError('INVALID_ARGUMENT', /no map yet/));
});

test('what is refused changes nothing', async () => {
  const world = await mapped();
  const before = world.hash();
  expect(() => map.create(world, { ...SIZE, height: 9 })).toThrow(shoalError('LEVEL_LIMIT', /"maxHeight" of 9, not 8/));
  expect(() => map.create(world, { ...SIZE, layers: ['a', 'b', 'c'] })).toThrow(
    shoalError('LEVEL_LIMIT', /"maxLayers"/),
  );
  expect(() => map.setWall(world, 5, 0, true)).toThrow(shoalError('INVALID_ARGUMENT', /cellX .* 0 to 4/));
  expect(() => map.setCost(world, 0, 0, 0)).toThrow(shoalError('INVALID_ARGUMENT', /1 to 255/));
  expect(() => map.tile(world, 'roof', 0, 0)).toThrow(shoalError('INVALID_ARGUMENT', /no layer "roof"/));
  expect(world.hash()).toBe(before);
  const plain = await worldOf();
  expect(() => map.create(plain, SIZE)).toThrow(shoalError('NOT_LISTED', /tilemap/));
});

test('many flow fields on a map of no stated size reserve what 256 × 256 needs, and a larger map is told to state it', async () => {
  const open = async (options) => {
    const own = tilemap(options);
    const world = await worldOf({ plugins: [navigation(own, { fields: 16 })] });
    const create = (width, height) => own.create(world, { width, height, tileSize: 8 });
    return { bytes: world.stats().bufferBytes, create };
  };
  const [bare, usual] = [await open(), await open({ maxWidth: 256, maxHeight: 256 })];
  expect(bare.bytes / usual.bytes).toBeLessThan(1.5);
  bare.create(256, 256);
  bare.create(2048, 32);
  expect(() => bare.create(400, 300)).toThrow(shoalError('LEVEL_LIMIT', /"maxWidth" of 400 and "maxHeight" of 300/));
  (await open({ maxWidth: 400, maxHeight: 300 })).create(400, 300);
});

test('by default only the numbers of cells are limited', async () => {
  const roomy = tilemap();
  const world = await worldOf({ plugins: [roomy] });
  const create = (width, height, count = 1) =>
    roomy.create(world, { width, height, tileSize: 8, layers: Array.from({ length: count }, (_, i) => `${i}`) });
  create(8000, 32);
  create(20, 3000, 30);
  roomy.setTile(world, '29', 19, 2999, 4);
  expect(roomy.tile(world, 29, 19, 2999)).toBe(4);
  expect(() => create(1000, 600)).toThrow(shoalError('LEVEL_LIMIT', /"maxWidth" of 1,000 and "maxHeight" of 600/));
  expect(() => create(512, 512, 12)).toThrow(shoalError('LEVEL_LIMIT', /"maxLayers" of 12/));
});
