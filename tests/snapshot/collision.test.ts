import { box, circle, Confine, defineComponent, defineGame, defineResource, defineSerialSystem } from 'shoal-engine';
import { collision, defineSystem, intField, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openWorld, shoalError, worldOf } from '../support/worlds.ts';

const Charge = defineComponent('Charge', { amount: 0 });
const Log = defineResource('Log', { began: intField(), ended: intField(), seen: 0 });
const SIDE = 150;
const nearby = new Uint32Array(16);

/** Before `collision`, so that all it reads is from the tick before. It also reads rows that have died since. */
const feel = defineSystem({
  name: 'feel',
  contacts: true,
  writes: { charge: Charge },
  lookup: { others: Charge },
  run(rows, { charge, others }, tick) {
    for (const row of rows) {
      let sum = tick.within(row, 6, 0xffff, nearby as never);
      for (let i = 0; i < tick.contactCount(row); i++) {
        const other = tick.contactRow(row, i);
        sum += (i + 1) * (others.amount[other] / 8 + tick.worldX(other) / SIDE + Number(tick.contactBegan(row, i)));
        sum += tick.contactDepth(row, i) + tick.contactNormalX(row, i) + tick.contactNormalZ(row, i);
      }
      charge.amount[row] = (charge.amount[row] + sum) % 10;
    }
  },
});

const listen = defineSerialSystem({
  name: 'listen',
  run(world) {
    const { contacts, began, ended } = world;
    const log = world.resource(Log);
    for (let i = 0; i < began.count; i++) log.began = (Math.imul(log.began, 31) + began.entityA[i]) | 0;
    for (let i = 0; i < ended.count; i++) log.ended = (Math.imul(log.ended, 31) + ended.entityB[i]) | 0;
    for (let i = 0; i < contacts.count; i++) log.seen = (log.seen / 2 + contacts.rowB[i] + contacts.time[i]) % 1000;
    log.seen += world.raycast({ x: 1, y: world.random() * SIDE, dx: 1, dy: 0 })?.distance ?? 0;
  },
});

function spawnBody(world) {
  const point = (scale: number) => ({ x: world.random() * scale, y: world.random() * scale, z: world.random() * 8 });
  const roll = world.random();
  const options = { events: roll < 0.5, fast: roll > 0.9 };
  const shape =
    world.random() < 0.5 ? circle({ radius: 3, ...options }) : box({ width: 6, height: 4, depth: 4, ...options });
  const kind = roll < 0.1 ? [Static(), Solid()] : world.random() < 0.5 ? [Solid({ bounce: 0.5 })] : [];
  world.spawn(
    Transform(point(SIDE)),
    Velocity(point(options.fast ? 900 : 90)),
    shape,
    Confine.bounce(),
    Charge(),
    ...kind,
  );
}

/** After `collision`, so that the index and the contacts are out of date at every save. */
const churn = defineSerialSystem({
  name: 'churn',
  after: [collision],
  run(world) {
    const pick = () => ((rows) => world.entityAt(rows[Math.floor(world.random() * rows.length)]))(world.query());
    for (let i = 0; i < 4; i++) {
      world.destroy(pick());
      spawnBody(world);
      world.set(pick(), Transform, { x: world.random() * SIDE });
    }
  },
});

const gameIn = (dimensions: 2 | 3) =>
  defineGame({
    dimensions,
    bounds: { minX: 0, minY: 0, minZ: 0, maxX: SIDE, maxY: SIDE, maxZ: 8 },
    systems: [feel, listen, churn],
    resources: [Log],
    setup(world) {
      for (let i = 0; i < 300; i++) spawnBody(world);
    },
  });

test.each([2, 3] as const)(
  'in %iD, a world loaded at any tick reads the last pass as the saved one does',
  async (dimensions) => {
    const game = gameIn(dimensions);
    const [kept, moved, spare] = await Promise.all([1, 1, 2].map((seed) => openWorld(game, { capacity: 320, seed })));
    const worlds = [moved, spare];
    for (let tick = 0; tick < 60; tick++) {
      const [from, to] = tick % 2 ? worlds.toReversed() : worlds;
      to.load(from.save());
      expect([to.contacts.count, to.began.count, to.ended.count]).toEqual([
        kept.contacts.count,
        kept.began.count,
        kept.ended.count,
      ]);
      expect(to.overlap({ x: 70, y: 70 }, circle({ radius: 20 }))).toEqual(
        kept.overlap({ x: 70, y: 70 }, circle({ radius: 20 })),
      );
      for (const world of [kept, to, from, from]) world.step();
      expect(to.hash(), `tick ${tick}`).toBe(kept.hash());
    }
    expect(kept.contacts.count).toBeGreaterThan(20);
  },
);

test('a world with room for fewer contacts refuses it by name', async () => {
  const world = await worldOf();
  world.spawnMany(10, Transform(), circle({ radius: 1 }));
  world.step();
  const small = await worldOf({}, { maxContacts: 44 });
  expect(() => small.load(world.save())).toThrow(shoalError('CONTACT_LIMIT', /45 contacts.*holds 44/));
});
