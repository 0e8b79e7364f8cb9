import fc from 'fast-check';
import { bitsField, defineComponent, defineEvent, defineResource, defineSerialSystem, entityField } from 'shoal-engine';
import { intField, NO_ENTITY, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const Health = defineComponent('Health', { points: 100, shield: 0 });
const Mixed = defineComponent('Mixed', { other: entityField(), flags: bitsField(5), total: intField(-1), share: 0 });
const Tag = defineComponent('Tag');
const components = [Health, Mixed, Tag];

test('an entity needs no components to be alive', async () => {
  const world = await worldOf({ components });
  const [bare, tagged] = [world.spawn(), world.spawn(Tag())];
  world.remove(tagged, Tag);
  world.step();
  expect(new Set([NO_ENTITY, bare, tagged]).size).toBe(3);
  expect([world.count, world.isAlive(bare), world.isAlive(tagged), world.has(tagged, Tag)]).toEqual([
    2,
    true,
    true,
    false,
  ]);
});

test('a dead handle stays dead through a million spawns, given two thousand spare rows', async () => {
  const world = await worldOf({}, { capacity: 2100 });
  world.spawnMany(100);
  const dead = world.spawn();
  world.destroy(dead);
  let revivals = 0;
  for (let i = 0; i < 1_000_000; i++) {
    const entity = world.spawn();
    if (world.isAlive(dead)) revivals++;
    world.destroy(entity);
  }
  expect([revivals, world.count]).toEqual([0, 100]);
});

test('on a dead handle destroy does nothing, even to its heir, and get, set and add throw', async () => {
  const world = await worldOf({ components }, { capacity: 1 });
  const dead = world.spawn(Health());
  world.destroy(dead);
  const heir = world.spawn(Health());
  world.destroy(dead);
  expect([world.isAlive(heir), world.has(dead, Health), world.rowOf(dead)]).toEqual([true, false, -1]);
  expect(() => world.get(dead, Health)).toThrow(shoalError('DEAD_ENTITY'));
  expect(() => world.set(dead, Health, { points: 1 })).toThrow(shoalError('DEAD_ENTITY'));
  expect(() => world.add(dead, Tag())).toThrow(shoalError('DEAD_ENTITY'));
});

test('a row never works as an entity', async () => {
  const world = await worldOf({ components });
  const row = world.rowOf(world.spawnMany(2, Health())[1]);
  expect(world.isAlive(row)).toBe(false);
  expect(() => world.destroy(row)).toThrow(shoalError('INVALID_ARGUMENT', /entityAt/));
});

test("nothing shows through from a row's last owner, or from a raw write to a free row", async () => {
  const world = await worldOf({ components }, { capacity: 11 });
  for (const spawn of [
    () => Array.from({ length: 11 }, () => world.spawn(Health())),
    () => world.spawnMany(11, Health()),
  ]) {
    for (const junk of [7, -0, NaN]) {
      for (const column of Object.values(world.columns(Health))) column.fill(junk);
      for (const entity of spawn()) expect(world.get(entity, Health)).toEqual({ points: 100, shield: 0 });
      world.clear();
    }
  }
});

test('entity, bits and integer fields hold all 32 bits', async () => {
  const world = await worldOf({ components });
  const values = { other: 0xfff00001, flags: 0x80000001, total: -(2 ** 31) + 1, share: -0 };
  for (const entity of world.spawnMany(6, Mixed(values))) expect(world.get(entity, Mixed)).toEqual(values);
  expect(world.get(world.spawn(Mixed()), Mixed)).toEqual({ other: NO_ENTITY, flags: 5, total: -1, share: 0 });
});

test('parts merge by field in one call, add replaces, and set writes only what it is given', async () => {
  const world = await worldOf({ components });
  const entity = world.spawn(Health({ points: 1, shield: 2 }), Health({ shield: 3 }));
  expect(world.get(entity, Health)).toEqual({ points: 1, shield: 3 });
  world.set(entity, Health, { points: 0 });
  expect(world.get(entity, Health)).toEqual({ points: 0, shield: 3 });
  world.add(entity, Health({ points: 9 }));
  expect(world.get(entity, Health)).toEqual({ points: 9, shield: 0 });
  expect(() => world.set(entity, Mixed, {})).toThrow(shoalError('MISSING_COMPONENT', /Mixed/));
});

test('spawnMany gives what a loop of spawn gives, in fresh and scattered rows alike', async () => {
  const [many, looped] = [
    await worldOf({ components }, { capacity: 300 }),
    await worldOf({ components }, { capacity: 300 }),
  ];
  const kinds = [[], [Tag()], [Health({ shield: 2 }), Transform({ x: 1 }), Velocity({ y: 6 })], [Mixed(), Health()]];
  const round = fc.record({
    count: fc.nat(200),
    parts: fc.constantFrom(...kinds),
    stride: fc.integer({ min: 1, max: 5 }),
  });
  const holds = (rounds) => {
    for (const world of [many, looped]) world.reset();
    for (const { count, parts, stride } of rounds) {
      const fits = Math.min(count, 300 - many.count);
      const entities = [...many.spawnMany(fits, ...parts)];
      expect(entities).toEqual(entities.map(() => looped.spawn(...parts)));
      for (const world of [many, looped]) world.step();
      expect(many.query({ all: [Health] })).toEqual(looped.query({ all: [Health] }));
      expect(many.hash()).toBe(looped.hash());
      for (const world of [many, looped]) entities.forEach((entity, i) => i % 5 < stride && world.destroy(entity));
    }
  };
  fc.assert(fc.property(fc.array(round, { minLength: 4 }), holds), { seed: 1, numRuns: 40 });
});

test.each([
  ['a full world', (world) => world.spawnMany(2, Tag()), 'CAPACITY', /entity 3; this world holds 2\. Raise "capacity"/],
  ['an unknown field', (world, e) => world.set(e, Health, { points: 1, mana: 2 }), 'UNKNOWN_FIELD', /Health.*"mana"/],
  ['NaN', (world, e) => world.set(e, Health, { points: 1, shield: NaN }), 'INVALID_VALUE', /Health\.shield.*NaN/],
  ['1e39', (world) => world.spawn(Health({ points: 1e39 })), 'INVALID_VALUE', /Health\.points.*1e\+39/],
  ['a string', (world, e) => world.set(e, Health, { points: '5' }), 'INVALID_VALUE', /Health\.points.*"5"/],
  ['a fraction', (world, e) => world.add(e, Mixed({ total: 0.5 })), 'INVALID_VALUE', /Mixed\.total.*0\.5/],
  ['an uncalled component', (world, e) => world.add(e, Mixed(), Tag), 'INVALID_ARGUMENT', /Tag\(\)/],
  [
    'an unlisted component',
    (world) => world.spawn(Tag(), defineComponent('Stray')()),
    'NOT_LISTED',
    /Stray.*"components"/,
  ],
  ['half a position', (world, e) => world.teleport(e, { x: 1 }), 'INVALID_ARGUMENT', /y must be/],
])('a call that fails over %s names it and changes nothing', async (_, attempt, code, message) => {
  const world = await worldOf({ components }, { capacity: 2 });
  const entity = world.spawn(Health(), Transform());
  const before = world.hash();
  expect(() => attempt(world, entity)).toThrow(shoalError(code, message));
  expect([world.hash(), world.count]).toEqual([before, 1]);
});

const Score = defineResource('Score', { points: 3 });
const Ping = defineEvent('Ping');

test('clear destroys every entity, and keeps resources and the clock', async () => {
  const world = await worldOf({ resources: [Score] }, { capacity: 10 });
  const old = world.spawnMany(10, Transform());
  world.resource(Score).points = 8;
  world.step(2);
  world.clear();
  expect([world.count, world.query().length, world.tick, world.resource(Score).points]).toEqual([0, 0, 2, 8]);
  world.spawnMany(10);
  expect(old.filter((entity) => world.isAlive(entity))).toHaveLength(0);
});

test('reset gives what a new world with those parameters gives', async () => {
  const setup = (world, { count }) => {
    for (let i = 0; i < count; i++) world.spawn(Transform({ x: world.random() }), Velocity({ x: 1 }));
  };
  const game = { setup, resources: [Score], events: [Ping] };
  const [used, fresh] = [await worldOf(game, { params: { count: 50 } }), await worldOf(game, { params: { count: 7 } })];
  used.step(5);
  used.destroy(used.entityAt(3));
  used.resource(Score).points = 8;
  used.emit(Ping());
  used.paused = true;
  used.reset({ count: 7 });
  const future = (world) => (
    world.step(),
    [world.hash(), world.tick, world.events(Ping).count, world.spawn(), world.random()]
  );
  expect(future(used)).toEqual(future(fresh));
});

test('a reset asked for by a system waits for the end of the tick', async () => {
  const seen = [];
  const systems = [
    defineSerialSystem({ name: 'quit', run: (world) => world.reset({ count: 1 }) }),
    defineSerialSystem({ name: 'look', run: (world) => void seen.push(world.count) }),
  ];
  const world = await worldOf({ systems, setup: (world, { count = 4 }) => world.spawnMany(count) });
  world.step();
  expect([seen, world.count, world.tick]).toEqual([[4], 1, 0]);
});

test('the hash sees present fields, and neither leftovers nor the capacity', async () => {
  const [small, large] = [
    await worldOf({ components }),
    await worldOf({ components: [Tag, Health] }, { capacity: 9000 }),
  ];
  small.remove(small.spawn(Health({ points: 1 }), Transform()), Health);
  const entity = large.spawn(Transform());
  const hashes = [small.hash()];
  expect(large.hash()).toBe(hashes[0]);
  large.set(entity, Transform, { scaleZ: 1.0000001 });
  hashes.push(large.hash());
  large.add(entity, Tag());
  expect(new Set([...hashes, large.hash()]).size).toBe(3);
});
