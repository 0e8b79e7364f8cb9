// A static's columns may be written at any time, and the next pass sees that.
import { box, Camera, capsule, childOf, circle, Collider, defineGame, defineSerialSystem } from 'shoal-engine';
import { defineSystem, orientedColliders, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { seeded } from '../net/network.ts';
import { openWorld, worldOf } from '../support/worlds.ts';

const WALL = [box({ width: 10, height: 99 }), Static(), Solid()];
const writer = (name, component, field, value) =>
  defineSystem({
    name,
    with: [Static],
    writes: { columns: component },
    when: (world) => world.tick === 1,
    run: (rows, { columns }) => rows.forEach((row) => (columns[field][row] = value)),
  });
const lift = (world, wall) => (world.columns(Transform).y[world.rowOf(wall)] = 500);

test.each([
  ['nothing', [], () => {}, 40],
  ['a write between ticks', [], lift, 100],
  ['a write to its mask', [], (world, wall) => (world.columns(Collider).mask[world.rowOf(wall)] = 0), 100],
  ['a parallel system', [writer('lift', Transform, 'y', 500)], () => {}, 100],
  ['a parallel system that widens it', [writer('widen', Collider, 'width', 50)], () => {}, 20],
  [
    'a serial system',
    [defineSerialSystem({ name: 'lift', run: (world) => world.tick === 1 && lift(world, world.entityAt(0)) })],
    () => {},
    100,
  ],
  ['Camera.follow', [], (world, wall) => world.add(wall, Camera({ follow: world.spawn(Transform({ y: 500 })) })), 100],
])('after %s, a wall stops a ball where the wall now is', async (_, systems, write, expected) => {
  const world = await worldOf({ systems });
  const wall = world.spawn(Transform({ x: 50 }), ...WALL);
  const ball = world.spawn(Transform(), Velocity({ x: 300 }), circle({ radius: 5 }), Solid());
  world.step();
  write(world, wall);
  world.step(19);
  expect(world.get(ball, Transform).x).toBeCloseTo(expected, 1);
});

test("a write to a static's parent, which has no collider, moves the static", async () => {
  const world = await worldOf({});
  const parent = world.spawn(Transform(), Static());
  world.spawn(Transform({ x: 50 }), ...WALL, childOf(parent));
  world.spawn(Transform({ x: 150 }), circle({ radius: 5 }));
  const { x } = world.columns(Transform);
  world.step();
  x[world.rowOf(parent)] = 100;
  world.step();
  expect(world.contacts.count).toBe(1);
});

test('a query between ticks sees a turn that leaves the bounds of a static as they were', async () => {
  const world = await worldOf({ plugins: [orientedColliders] });
  const beam = world.spawn(Transform({ rotation: 0.5 }), capsule({ length: 100, radius: 2 }), Static());
  world.spawn(Transform({ x: 35, y: -19 }), circle({ radius: 1, layer: 2 }));
  world.step();
  world.columns(Transform).rotation[world.rowOf(beam)] = -0.5;
  expect([...world.overlap({ x: 35, y: -19, mask: 1 })]).toEqual([beam]);
  world.step();
  expect(world.contacts.count).toBe(1);
});

test.each([2, 3])(
  'among thousands of statics in %dD, a write to a column does just what `set` does',
  async (dimensions) => {
    const game = defineGame({ dimensions });
    const [written, twin] = [await openWorld(game), await openWorld(game)];
    const random = seeded(dimensions);
    const pick = (list) => list[Math.floor(random() ** 2 * list.length)];
    const place = () => ({ x: random() * 900, y: random() * 900 });
    const tile = (at) => [Transform(at), box({ width: 8, height: 8, depth: 8 }), Static(), Solid()];
    const tiles = Array.from({ length: 3000 }, () => written.spawn(...tile(place())));
    for (let i = 0; i < 600; i++)
      written.spawn(Transform(place()), Velocity({ x: 60 }), circle({ radius: 6 }), Solid());
    twin.load(written.save());
    const fields = [
      ...['x', 'y', 'z', 'scaleX', 'rotation'].map((field) => [Transform, field]),
      ...['width', 'depth', 'radius', 'offsetY', 'layer', 'mask', 'events'].map((field) => [Collider, field]),
    ];
    const stateOf = (world) => [world.hash(), world.contacts.rowA, world.contacts.rowB, world.began.entityA].join(' ');
    for (let tick = 0; tick < 60; tick++) {
      for (let i = tick % 20 === 19 ? 400 : 8; i > 0; i--) {
        const [entity, [component, field]] = [pick(tiles), fields[Math.floor(random() * fields.length)]];
        const value = Math.floor(random() * (field === 'x' || field === 'y' ? 900 : field === 'events' ? 2 : 12));
        written.columns(component)[field][written.rowOf(entity)] = value;
        twin.set(entity, component, { [field]: value });
      }
      const at = place();
      if (random() < 0.3) expect(written.nearest(at)).toBe(twin.nearest(at));
      if (random() < 0.1) written.load(written.save());
      for (const world of [written, twin]) world.step();
      expect(stateOf(written)).toEqual(stateOf(twin));
    }
  },
);
