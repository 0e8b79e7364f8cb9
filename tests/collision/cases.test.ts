import { aabbIntersect, box, circle, Collider, Confine, NO_ENTITY, sphere, sphereIntersect } from 'shoal-engine';
import { collision, definePrefab, defineSerialSystem, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { captureWarnings, shoalError, worldOf } from '../support/worlds.ts';
import { listContacts, listPairs } from './twin.ts';

const square = (side, options = {}) => box({ width: side, height: side, depth: side, ...options });

/** The contacts after one tick of a world with one entity for each list of parts. */
async function contactsOf(entities, declaration = {}) {
  const world = await worldOf(declaration);
  for (const parts of entities) world.spawn(...parts);
  world.step();
  return listContacts(world);
}

describe('contacts', () => {
  test('touching counts, with depth 0', async () => {
    const cubeAndSphere = (x) => [
      [Transform(), square(1)],
      [Transform({ x }), sphere({ radius: 0.5 })],
    ];
    expect(await contactsOf(cubeAndSphere(1.5), { dimensions: 3 })).toEqual([]);
    expect(await contactsOf(cubeAndSphere(1), { dimensions: 3 })).toMatchObject([{ depth: 0, normal: [1, 0, 0] }]);
  });

  test('two circles at one point have a unit normal', async () => {
    const unit = [Transform({ x: 3, y: 4 }), circle({ radius: 1 })];
    const [{ depth, normal }] = await contactsOf([unit, unit]);
    expect([depth, Math.hypot(...normal)]).toEqual([2, 1]);
  });

  test('a circle inside a box leaves by the nearest face', async () => {
    const [{ depth, normal }] = await contactsOf([
      [Transform(), square(20)],
      [Transform({ x: 2, y: -7 }), circle({ radius: 1 })],
    ]);
    expect([depth, normal[0] + 0, normal[1]]).toEqual([4, 0, -1]);
  });

  test('each mask must have a bit of the other layer, and statics never meet', async () => {
    const meet = async (a, b) => (await contactsOf([a, b].map((parts) => [Transform(), ...parts]))).length === 1;
    expect(await meet([square(1, { layer: 1, mask: 0x8000 })], [square(1, { layer: 0x8000, mask: 1 })])).toBe(true);
    expect(await meet([square(1, { layer: 1, mask: 2 })], [square(1, { layer: 2, mask: 2 })])).toBe(false);
    expect(await meet([square(1), Static()], [square(1)])).toBe(true);
    expect(await meet([square(1), Static()], [square(1), Static()])).toBe(false);
  });

  test('a mirrored box covers the mirrored span', async () => {
    const world = await worldOf();
    world.spawn(Transform({ scaleX: -1 }), box({ min: [1, -1], max: [3, 1] }));
    const covered = [-3.1, -3, -1, -0.9, 2].map((x) => world.overlap({ x, y: 0 }).length);
    expect(covered).toEqual([0, 1, 1, 0, 0]);
  });

  test("a shape replaces another kind in a prefab's parts", async () => {
    const world = await worldOf();
    const prefabOf = (shape) => definePrefab('Thing', { parts: [Transform(), shape] });
    world.spawn(prefabOf(circle({ radius: 8 }))(box({ width: 100, height: 2 })));
    world.spawn(prefabOf(square(100))(circle({ radius: 0 })));
    expect([world.overlap({ x: 40, y: 0 }).length, world.overlap({ x: 0, y: 7 }).length]).toEqual([1, 0]);
  });

  test('a box of half-extent 1e30 meets all that it holds, and a collider at 1e30 meets nothing', async () => {
    const small = Array.from({ length: 1000 }, (_, i) => [Transform({ x: 3 * (i % 40), y: 3 * (i >> 3) }), square(1)]);
    expect(await contactsOf([[Transform(), square(2e30)], ...small])).toHaveLength(1000);
    expect(await contactsOf([[Transform({ x: 1e30 }), square(1)], ...small])).toHaveLength(0);
  });

  test('a heap at one point fails by name, unless its layers never meet', async () => {
    const [heap, ghosts] = [await worldOf({}, { capacity: 20_000 }), await worldOf({}, { capacity: 20_000 })];
    heap.spawnMany(20_000, Transform(), circle({ radius: 1 }));
    ghosts.spawnMany(20_000, Transform(), circle({ radius: 1, layer: 1, mask: 2 }));
    expect(() => heap.step()).toThrow(shoalError('CONTACT_LIMIT', /maxContacts/));
    ghosts.step();
    expect(ghosts.contacts.count).toBe(0);
  });

  test('the limit itself is allowed', async () => {
    const world = await worldOf({}, { maxContacts: 10 });
    world.spawnMany(5, Transform(), circle({ radius: 1 }));
    world.step();
    expect(world.contacts.count).toBe(10);
    world.spawn(Transform(), circle({ radius: 1 }));
    expect(() => world.step()).toThrow(shoalError('CONTACT_LIMIT', /more than 10 /));
  });

  test.each([NaN, Infinity])('an entity at %s takes no part, and one warning names it', async (x) => {
    const warnings = captureWarnings();
    const world = await worldOf();
    const [, lost] = world.spawnMany(3, Transform(), circle({ radius: 1 }));
    world.columns(Transform).x[world.rowOf(lost)] = x;
    world.step(3);
    expect(listContacts(world)).toMatchObject([{ a: 0, b: 2 }]);
    expect(warnings).toEqual([expect.stringContaining(String(lost))]);
  });
});

describe('began and ended', () => {
  test.each([
    ['moves away', (world, e) => world.set(e, Transform, { x: 9 })],
    ['is destroyed', (world, e) => world.destroy(e)],
    ['loses its collider', (world, e) => world.remove(e, Collider)],
    ['changes layer', (world, e) => world.set(e, Collider, { layer: 2 })],
  ])('a pair ends once when one of it %s', async (_, part) => {
    const world = await worldOf();
    const a = world.spawn(Transform(), square(2, { events: true, mask: 1 }));
    const b = world.spawn(Transform(), square(2));
    const step = () => (world.step(), [listPairs(world.began), listPairs(world.ended)]);
    const pair = [[a, b]];
    expect([step(), step()]).toEqual([
      [pair, []],
      [[], []],
    ]);
    part(world, b);
    expect([step(), step()]).toEqual([
      [[], pair],
      [[], []],
    ]);
  });

  test('across a pause, every system sees a pair once', async () => {
    const seen = [];
    const watch = (name, options) =>
      defineSerialSystem({ name, ...options, run: ({ began }) => void (began.count && seen.push(name)) });
    const late = { after: [collision], whilePaused: true };
    const systems = [watch('early'), watch('early menu', { whilePaused: true }), watch('late menu', late)];
    const world = await worldOf({ systems });
    world.spawnMany(2, Transform(), square(2, { events: true }));
    world.step();
    world.paused = true;
    world.step(3);
    expect(world.began.count).toBe(0);
    world.load(world.save());
    world.paused = false;
    world.step(3);
    expect(seen).toEqual(['late menu', 'early', 'early menu']);
  });

  test('a new entity in a reused row is a new pair', async () => {
    const world = await worldOf({}, { capacity: 2 });
    const a = world.spawn(Transform(), square(2, { events: true }));
    const old = world.spawn(Transform(), square(2));
    world.step();
    world.destroy(old);
    world.step();
    expect(listPairs(world.ended)).toEqual([[a, old]]);
    const heir = world.spawn(Transform(), square(2));
    world.step();
    expect([listPairs(world.began), listPairs(world.ended)]).toEqual([[[a, heir]], []]);
  });
});

describe('fast colliders', () => {
  const bullet = circle({ radius: 0.5, fast: true });
  const wall = [Transform(), box({ min: [50, -100], max: [51, 100] }), Static()];

  test('one meets a wall that it crosses in a tick, and a slow one passes', async () => {
    const [contact] = await contactsOf([[Transform(), Velocity({ x: 6000 }), bullet], wall]);
    expect(contact.time).toBeCloseTo(0.495, 5);
    expect(await contactsOf([[Transform(), Velocity({ x: 6000 }), circle({ radius: 0.5 })], wall])).toEqual([]);
  });

  test('two meet head-on', async () => {
    const [contact] = await contactsOf([
      [Transform(), Velocity({ x: 6000 }), bullet],
      [Transform({ x: 100 }), Velocity({ x: -6000 }), bullet],
    ]);
    expect(contact.time).toBeCloseTo(0.495, 5);
  });

  test('one that leaves the bounds hits on its way out, and is gone when the tick ends', async () => {
    const hits = [];
    const run = (world) => void hits.push(...Array.from(world.contacts.rowB, (row) => world.entityAt(row)));
    const systems = [defineSerialSystem({ name: 'look', after: [collision], run })];
    const world = await worldOf({ systems, bounds: { minX: 0, minY: -10, maxX: 80, maxY: 10 } });
    world.spawn(...wall, Solid());
    const parts = [Velocity({ x: 6000 }), bullet, Confine.destroy()];
    const shots = [world.spawn(Transform(), ...parts), world.spawn(Transform({ y: 5 }), ...parts, Solid())];
    world.step();
    expect(hits).toEqual(shots);
    expect(shots.map((e) => world.isAlive(e))).toEqual([false, true]);
  });

  test('neither a wrap nor a set is swept', async () => {
    const world = await worldOf({ bounds: { minX: 0, minY: -10, maxX: 100, maxY: 10 } });
    world.spawn(...wall);
    const e = world.spawn(Transform({ x: 99 }), Velocity({ x: 300 }), bullet, Confine.wrap());
    world.step();
    expect([world.get(e, Transform).x, world.contacts.count]).toEqual([4, 0]);
    world.set(e, Transform, { x: 80 });
    world.step();
    expect(world.contacts.count).toBe(0);
  });
});

describe('queries', () => {
  test('rays graze an edge, start close by and start inside', async () => {
    const world = await worldOf();
    world.spawn(Transform(), box({ min: [32, 32], max: [96, 96] }));
    world.spawn(Transform(), box({ min: [100, -64], max: [110, 0] }));
    expect(world.raycast({ x: 16, y: 32, dx: 1, dy: 0 }).distance).toBe(16);
    const hit = world.raycast({ x: 99, y: -37.35, dx: 7, dy: 0 });
    expect([hit.distance, hit.normalX, hit.normalY + 0]).toEqual([1, -1, 0]);
    expect(world.raycast({ x: 40, y: 40, dx: 1, dy: 1 }).distance).toBe(0);
    expect(world.raycast({ x: 16, y: 32, dx: 1, dy: 0, maxDistance: 15 })).toBeNull();
    expect(() => world.raycast({ x: 0, y: 0, dx: 0, dy: 0 })).toThrow(shoalError('INVALID_ARGUMENT', /zero/));
  });

  test('they go by layer alone, break ties by row and pass over the dead', async () => {
    const world = await worldOf();
    const [left, right] = [-5, 5].map((x) => world.spawn(Transform({ x }), square(2, { layer: 2, mask: 0 })));
    expect(world.nearest({ x: 0, y: 0, mask: 2 })).toBe(left);
    expect(world.nearest({ x: 0, y: 0, mask: 1 })).toBe(NO_ENTITY);
    world.destroy(left);
    expect(world.nearest({ x: 0, y: 0 })).toBe(right);
  });

  test('in a tick they see the latest pass, and between ticks the world as it is', async () => {
    const seen = [];
    const look = (world) => void seen.push(world.overlap({ x: 10, y: 0 }).length);
    const early = defineSerialSystem({ name: 'early', run: look });
    const late = defineSerialSystem({ name: 'late', after: [collision], run: look });
    const world = await worldOf({ systems: [early, late] });
    const e = world.spawn(Transform(), square(2));
    world.step();
    world.set(e, Transform, { x: 10 });
    look(world);
    world.step();
    expect(seen).toEqual([0, 0, 1, 0, 1]);
  });
});

test('aabbIntersect and sphereIntersect count touching, and refuse what is not a shape', () => {
  const unit = { min: [0, 0, 0], max: [1, 1, 1] };
  expect(aabbIntersect(unit, { min: [1, 1, 1], max: [2, 2, 2] })).toBe(true);
  expect(aabbIntersect(unit, { min: [0, 0, 1.5], max: [1, 1, 2] })).toBe(false);
  const ball = { center: [0, 0], radius: 2 };
  expect(sphereIntersect(ball, { center: [3, 4], radius: 3 })).toBe(true);
  expect(sphereIntersect(ball, { center: [3, 4, 1], radius: 3 })).toBe(false);
  expect(() => sphereIntersect(ball, { center: [0, NaN], radius: 1 })).toThrow(/b\.center\[1\]/);
  expect(() => aabbIntersect(unit, null)).toThrow(/b\.min/);
});
