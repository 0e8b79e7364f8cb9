// What a save keeps when the game changes without a new version, or when things go wrong around it.
import { gzipSync } from 'node:zlib';
import { circle, defineEvent, defineGame, defineSerialSystem, defineSystem, Transform, Velocity } from 'shoal-engine';
import { collision } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openWorld, shoalError } from '../support/worlds.ts';
import { edited } from './support.ts';

const Ping = defineEvent('Ping', { from: 0 });

/** Each system notes whose events it gets, and then emits one of its own. */
async function pinging(names: string[], options = {}) {
  const heard = Object.fromEntries(names.map((name) => [name, []]));
  const systems = names.map((name, place) =>
    defineSerialSystem({
      name,
      ...options,
      run(world) {
        heard[name] = [...world.events(Ping).from];
        world.emit(Ping({ from: place }));
      },
    }),
  );
  return { heard, world: await openWorld(defineGame({ systems, events: [Ping] })) };
}

test.each([
  [['x', 'b', 'c'], {}],
  [['a', 'x', 'y'], {}],
  [['x', 'y', 'z'], {}],
  [['a', 'b', 'x'], { after: [collision] }],
])('systems that are now named %j get the events that waited for them', async (names, options) => {
  const [before, after] = [await pinging(['a', 'b', 'c'], options), await pinging(names, options)];
  before.world.step(2);
  before.world.paused = true;
  before.world.step();
  after.world.load(before.world.save());
  for (const { world } of [before, after]) {
    world.paused = false;
    world.step();
  }
  expect(Object.values(after.heard)).toEqual(Object.values(before.heard));
  expect(Object.values(after.heard)[0]).toEqual([0, 1, 2]);
});

test('a new system reads from where it stands in the order', async () => {
  const [before, after] = [await pinging(['a', 'c']), await pinging(['a', 'new', 'c'])];
  before.world.step(2);
  after.world.load(before.world.save());
  after.world.step();
  // The old "c" ran after that place in the last tick, and "a" before it in this one.
  expect(after.heard.new).toEqual([1, 0]);
});

test('params that a save lacks keep their values', async () => {
  let given;
  const game = defineGame({ setup: (_, params) => (given = params) });
  const old = await openWorld(game, { params: { level: { name: 'cave' } } });
  const world = await openWorld(game, { params: { level: { name: 'keep', boss: true }, lives: 3 } });
  world.load(old.save());
  world.reset();
  expect(given).toEqual({ level: { name: 'cave' }, lives: 3 });
});

test('of loads and resets that overlap, the latest call that succeeds wins', async () => {
  const world = await openWorld(defineGame({}), { capacity: 100 });
  const saves = [1, 2].map(() => (world.step(), world.save()));
  const tickAfter = async (...calls) => (await Promise.allSettled(calls), world.tick);
  expect(await tickAfter(world.load(gzipSync(saves[0])), world.load(saves[1]))).toBe(2);
  expect(await tickAfter(world.load(gzipSync(saves[1])), world.load(gzipSync(saves[0])))).toBe(1);
  expect(await tickAfter(world.load(gzipSync(saves[1])), world.reset())).toBe(0);
  expect(await tickAfter(world.load(gzipSync(saves[1])), world.load(gzipSync('a diary')))).toBe(2);
});

test('a compressed save is refused by what the world could hold, its params included', async () => {
  const world = await openWorld(defineGame({}), { capacity: 100 });
  const size = 2 * world.stats().bufferBytes;
  const bloated = edited(world.save(), (manifest, sections) => {
    manifest.world.params = ['section', sections.push(new Uint8Array(size)) - 1];
  });
  const small = gzipSync(bloated);
  await expect(world.load(small)).rejects.toThrow(shoalError('BAD_SNAPSHOT', /too much for this world/));
  world.reset(new Uint8Array(size));
  world.step();
  await world.load(small);
  expect(world.tick).toBe(0);
});

test.each([
  ['serial', (run) => defineSerialSystem({ name: 'fussy', run })],
  ['parallel', (run) => defineSystem({ name: 'fussy', writes: { Transform }, run: (_, __, tick) => run(tick) })],
])('after a %s system has thrown, the world can be saved, and goes on without that event', async (_, define) => {
  const game = defineGame({
    systems: [define((world) => world.events(Ping).count > 0 && JSON.parse('{'))],
    events: [Ping],
    setup: (world) => world.spawnMany(3, Transform(), Velocity({ x: 60 }), circle({ radius: 2 })),
  });
  const [world, next] = [await openWorld(game), await openWorld(game)];
  world.step(2);
  world.emit(Ping());
  expect(() => world.step()).toThrow(shoalError('SYSTEM_FAILED'));
  next.load(world.save());
  next.step(3);
  expect([next.tick, next.columns(Transform).x[0], next.contacts.count]).toEqual([5, 5, 3]);
  await world.dispose();
  expect(() => world.save()).toThrow(shoalError('DISPOSED'));
});
