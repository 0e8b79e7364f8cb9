import { box, capsule, circle, Collider, collision, defineGame, definePrefab, defineSystem } from 'shoal-engine';
import { defineSerialSystem } from 'shoal-engine';
import { orientedBox, orientedColliders, Replicated, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openNetwork } from '../net/network.ts';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import pinball from '../tilemap/fixtures/pinball.ts';
import jumble from './fixtures/jumble.ts';

const plugins = [orientedColliders];
const DIAGONAL = Transform({ rotation: Math.PI / 4 });
const [ROD, PLANK] = [capsule({ length: 100, radius: 2 }), orientedBox({ width: 100, height: 4 })];
const OPTIONS = { capacity: 13_000, maxContacts: 200_000, seed: 3 };

/** Whether anything is at the end of a diagonal rod, at that of a level one, and in the corner of the first's bounds. */
const probe = (world) => [30, 0, -30].map((y) => world.overlap({ x: 30, y }).length);

test('the same bits come out on three threads, and after a load', async () => {
  const worker = workerFor(new URL('./fixtures/jumble-worker.ts', import.meta.url));
  const one = await openWorld(jumble, { ...OPTIONS, threads: 1 });
  const three = await openWorld(jumble, { ...OPTIONS, threads: 3, worker });
  const stepped = (world) => (world.step(4), [world.hash(), world.contacts.count, world.began.count]);
  expect(stepped(three)).toEqual(stepped(one));
  const snapshot = one.save();
  const expected = stepped(one);
  three.step();
  three.load(snapshot);
  expect(stepped(three)).toEqual(expected);
  expect(one.contacts.count).toBeGreaterThan(3000);
});

test('the plugin changes nothing for circles and boxes', async () => {
  const hashes = [];
  for (const more of [[], plugins]) {
    const world = await openWorld({ ...pinball, plugins: [...pinball.plugins, ...more] }, { ...OPTIONS, threads: 1 });
    world.step(4);
    hashes.push(world.hash());
  }
  expect(hashes[1]).toBe(hashes[0]);
});

test('one kind of shape replaces another, when it is added and in a prefab', async () => {
  const world = await worldOf({ plugins });
  const level = box({ width: 100, height: 4 });
  for (const [first, second, expected] of [
    [level, ROD, [1, 0, 0]],
    [circle({ radius: 50 }), PLANK, [1, 0, 0]],
    [PLANK, level, [0, 1, 0]],
    [ROD, circle({ radius: 50 }), [1, 1, 1]],
  ]) {
    for (const make of [
      () => world.add(world.spawn(DIAGONAL, first), second),
      () => world.spawn(definePrefab('Thing', { parts: [DIAGONAL, first] })(second)),
    ]) {
      world.clear();
      make();
      expect(probe(world)).toEqual(expected);
    }
  }
});

test('a parallel system spawns one, and `Collider` then resizes it', async () => {
  const spawner = defineSystem({
    name: 'spawner',
    run: (rows, columns, tick) => void (tick.number === 0 && tick.commands.spawn(DIAGONAL, ROD, Static())),
  });
  const world = await worldOf({ plugins, systems: [spawner] });
  world.spawn();
  world.step();
  const [rod] = world.overlap({ x: 30, y: 30 });
  expect(world.get(rod, Collider)).toMatchObject({ width: 100, height: 0, radius: 2 });
  world.set(rod, Collider, { width: 20 });
  world.step();
  expect(world.raycast({ x: 50, y: 50, dx: -1, dy: -1 }).distance).toBeCloseTo(50 * Math.SQRT2 - 12, 4);
});

test('one of many statics that is turned is met as it now lies', async () => {
  const world = await worldOf({ plugins });
  for (let i = 1; i < 3000; i++) world.spawn(Transform({ x: 200 * i }), PLANK, Static());
  const plank = world.spawn(Transform(), PLANK, Static());
  world.spawn(Transform({ x: 30, y: 30 }), circle({ radius: 1 }));
  const counts = [0, 1, -1].map((eighths) => {
    world.set(plank, Transform, { rotation: (eighths * Math.PI) / 4 });
    world.overlap({ x: 0, y: 0 });
    world.step();
    return world.contacts.count;
  });
  expect(counts).toEqual([0, 1, 0]);
});

test('`within` goes by the true shape, also once its answers are listed ahead', async () => {
  const [counts, out] = [new Set(), new Uint32Array(4)];
  const ask = defineSystem({
    name: 'ask',
    after: [collision],
    reads: { velocity: Velocity },
    run(rows, columns, tick) {
      for (const row of rows) counts.add(`${tick.worldY(row)}: ${tick.within(row, 5, 1, out)}`);
    },
  });
  const world = await worldOf({ plugins, systems: [ask] });
  world.spawn(DIAGONAL, ROD);
  for (const y of [30, -30]) world.spawn(Transform({ x: 30, y }), circle({ radius: 1 }), Velocity());
  world.step(3);
  expect([...counts]).toEqual(['30: 1', '-30: 0']);
});

test('a client gets them with `Collider`', async () => {
  const setup = (world) => void world.spawn(DIAGONAL, PLANK, Solid(), Static(), Replicated());
  const network = await openNetwork(defineGame({ plugins, setup, replicate: { components: [Collider] } }));
  const { world } = await network.join();
  network.run(30);
  expect(probe(world)).toEqual([1, 0, 0]);
});

test('a game without the plugin, a 3D game and a bad size are refused', async () => {
  const world = await worldOf();
  const unlisted = shoalError('NOT_LISTED', /orientedColliders/);
  expect(() => world.spawn(Transform(), ROD)).toThrow(unlisted);
  expect(() => world.spawn(definePrefab('Plank', { parts: [PLANK] })())).toThrow(unlisted);
  expect(() => world.overlap({ x: 0, y: 0 }, ROD)).toThrow(unlisted);
  expect(world.count).toBe(0);
  await expect(worldOf({ plugins, dimensions: 3 })).rejects.toThrow(shoalError('INVALID_DEFINITION', /only in 2D/));
  expect(() => capsule({ radius: 1 })).toThrow(shoalError('INVALID_ARGUMENT', /capsule.length/));
  expect(() => capsule({ length: 1, radius: -1 })).toThrow(shoalError('INVALID_ARGUMENT', /capsule.radius/));
  expect(() => orientedBox({ width: 1, height: 1, depth: 1 })).toThrow(shoalError('INVALID_ARGUMENT', /depth/));
});

test('a game without the plugin refuses a snapshot from one with it, unless told to drop it', async () => {
  const [world, plain] = [await worldOf({ plugins }), await worldOf()];
  world.spawn(Transform(), ROD);
  expect(() => plain.load(world.save())).toThrow(shoalError('GAME_MISMATCH', /plugin orientedColliders/));
  plain.load(world.save(), { dropUnknown: true });
  expect(plain.count).toBe(1);
});

test('shapes stay turned for the next tick, when a full world frees rows during a pause', async () => {
  const seen = [];
  const look = defineSerialSystem({ name: 'look', run: (world) => void seen.push(probe(world)) });
  const world = await worldOf({ plugins, systems: [look] }, { capacity: 2 });
  world.spawn(DIAGONAL, ROD);
  const spare = world.spawn();
  world.step();
  world.paused = true;
  world.destroy(spare);
  world.spawn();
  world.paused = false;
  world.step();
  expect(seen.at(-1)).toEqual([1, 0, 0]);
});
