import fc from 'fast-check';
import {
  capsule,
  childOf,
  circle,
  Collider,
  collision,
  createWorld,
  defineGame,
  defineSerialSystem,
} from 'shoal-engine';
import { NO_ENTITY, orientedColliders, Solid, Target, targeting, tilemap, Transform } from 'shoal-engine';
import { Velocity, WorldTransform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { builderFor, recipes } from '../collision/random-worlds.ts';
import { gapBetween, shapesOf, slackFor } from '../collision/twin.ts';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import armies from './fixtures/armies.ts';

/** Each seeker's row, its query, and what `Target` has. */
function seekersOf(world) {
  return Array.from(world.query({ all: [Target] }), (row) => {
    const self = world.entityAt(row);
    const { x, y, z } = world.get(self, world.has(self, WorldTransform) ? WorldTransform : Transform);
    const { mask, range, entity, distance } = world.get(self, Target);
    return { row, query: { x, y, z, mask, maxDistance: range, ignore: self }, entity, distance };
  });
}

/** A system that compares every target with `nearest`, and counts those that were found. */
function comparing(tally, more = () => {}) {
  const run = (world) => {
    const seekers = seekersOf(world);
    expect(seekers.filter(({ query, entity }) => world.nearest(query) !== entity)).toEqual([]);
    tally.found += seekers.filter(({ entity }) => entity !== NO_ENTITY).length;
    more(world, seekers);
  };
  return defineSerialSystem({ name: 'compare', after: [collision], run });
}

function expectBruteForce(world, seekers, dimensions) {
  const shapes = shapesOf(world, dimensions);
  for (const { row, query, entity, distance } of seekers.slice(0, 6)) {
    const point = { centre: [query.x, query.y, query.z].slice(0, dimensions), radius: 0 };
    const distanceTo = (shape, sign) => Math.max(gapBetween(point, shape) + sign * slackFor(point, shape), 0);
    const others = shapes.filter((shape) => shape.row !== row && shape.layer & query.mask);
    const surely = Math.min(...others.map((shape) => distanceTo(shape, 1)));
    const found = others.find((shape) => shape.entity === entity);
    if (!found) expect([entity, distance, surely >= query.maxDistance]).toEqual([NO_ENTITY, 0, true]);
    else expect(distanceTo(found, -1) <= distance && distance <= Math.min(surely, query.maxDistance)).toBe(true);
  }
}

test('targets equal nearest and brute force in awkward worlds, as colliders move, come and go', async () => {
  const tally = { found: 0 };
  await fc.assert(
    fc.asyncProperty(recipes, fc.boolean(), async (recipe, isRound) => {
      const { dimensions } = recipe;
      const systems = [comparing(tally, (world, seekers) => expectBruteForce(world, seekers, dimensions))];
      const game = defineGame({ dimensions, plugins: [targeting], systems });
      const world = await createWorld(game, { capacity: 1000, seed: recipe.seed });
      const { spawn, place, churn, random } = builderFor(world, recipe);
      const pick = (...options) => options[Math.floor(random() * options.length)];
      const seek = () => Target({ mask: pick(1, 2, 6, ~1, 0), range: pick(0, 4, 30, 500, 3e38) });
      for (let i = 0; i < recipe.count; i++) {
        const entity = spawn({ fast: !isRound && random() < 0.1 });
        if (random() < 0.5) world.add(entity, seek());
        if (random() < 0.1) world.spawn(Transform(place()), seek());
      }
      for (const share of [0, 0, 0.005, 0.5]) {
        churn(share);
        // Only among circles do seekers stay in their packets.
        for (const row of isRound ? world.query({ all: [Collider] }) : []) {
          const { radius, width } = world.get(world.entityAt(row), Collider);
          if (radius === 0) world.set(world.entityAt(row), Collider, { radius: width / 2 || 1e-30 });
        }
        // A search starts from the last target, whatever that has become.
        for (const row of world.query({ all: [Target] })) {
          const any = world.entityAt(pick(row, ...world.query({ all: [Collider] })));
          if (random() < 0.3) world.columns(Target).entity[row] = pick(any, any, 2 ** 32 - 1);
        }
        world.step();
      }
      await world.dispose();
    }),
    { seed: 5, numRuns: Number(process.env.SHOAL_RUNS ?? 35), endOnFailure: true },
  );
  expect(tally.found).toBeGreaterThan(3000);
});

test('targets equal nearest among thousands that march, die and are replaced', async () => {
  const tally = { found: 0 };
  const compare = { ...comparing(tally), when: (world) => world.tick % 9 === 0 };
  const world = await openWorld({ ...armies, systems: [compare, ...armies.systems] }, { capacity: 12_000 });
  world.step(46);
  expect(tally.found).toBeGreaterThan(2000);
});

test("children, pushed solids, turned shapes and a map's walls count as they do for nearest", async () => {
  const [tally, map] = [{ found: 0 }, tilemap({ layer: 4 })];
  const world = await worldOf({ plugins: [map, orientedColliders, targeting], systems: [comparing(tally)] });
  const walls = map.create(world, { width: 20, height: 20, tileSize: 16 });
  for (let y = 0; y < 20; y++) map.setWall(world, 10, y, true);
  const anywhere = () => Transform({ x: 320 * world.random(), y: 320 * world.random(), rotation: 6 * world.random() });
  for (let i = 0; i < 150; i++) {
    const shape = i % 3 ? circle({ radius: 6, layer: 1 }) : capsule({ length: 40, radius: 2, layer: 2 });
    const parent = world.spawn(anywhere(), Velocity({ x: 90, spin: 3 }), shape, Solid(), Target({ mask: 1 + (i % 7) }));
    if (i % 5 === 0) world.spawn(Transform({ x: 25 }), childOf(parent), Target({ mask: 6, range: 30 }));
  }
  world.step(5);
  expect(tally.found).toBeGreaterThan(600);
  expect(world.columns(Target).entity).toContain(walls);
});

test('a target is measured to the surface, and is dropped when it dies or leaves the range', async () => {
  const world = await worldOf({ plugins: [targeting] });
  const tower = world.spawn(circle({ radius: 9, layer: 2 }), Target({ mask: 2, range: 50 }));
  const [near, far] = [30, 54].map((x) => world.spawn(Transform({ x }), circle({ radius: 4, layer: 2 })));
  const after = (change) => (change(), world.step(), world.get(tower, Target));
  expect(after(() => {})).toMatchObject({ entity: near, distance: 26 });
  expect(after(() => world.destroy(near))).toMatchObject({ entity: far, distance: 50 });
  expect(after(() => world.set(far, Transform, { x: 54.5 }))).toMatchObject({ entity: NO_ENTITY, distance: 0 });
  expect(() => Target({ range: -1 })).toThrow(shoalError('INVALID_VALUE', /Target.range/));
  const without = await worldOf();
  expect(() => without.spawn(Target())).toThrow(shoalError('NOT_LISTED', /targeting/));
});

test('a battle has one hash at any thread count and capacity, and after a load', async () => {
  const worker = workerFor(new URL('./fixtures/armies-worker.ts', import.meta.url));
  const one = await openWorld(armies, { capacity: 12_000 });
  const three = await openWorld(armies, { capacity: 20_000, threads: 3, worker });
  const loaded = await openWorld(armies, { capacity: 12_000 });
  for (const world of [one, three]) world.step(15);
  loaded.load(one.save());
  for (const world of [one, three, loaded]) world.step(15);
  expect([three.hash(), loaded.hash()]).toEqual([one.hash(), one.hash()]);
});
