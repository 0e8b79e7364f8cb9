// The indexes follow a few edits without being built again. What they then find is checked against brute force.
import { box, childOf, circle, Collider, defineSerialSystem, defineSystem, Static, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';
import { gapBetween, listContacts, nearestRow, shapesOf } from './twin.ts';

const whole = (world, below) => Math.floor(world.random() * below);
const pick = (world, options) => options[whole(world, options.length)];
const rowsTouching = (shapes, probe) => shapes.filter((shape) => gapBetween(probe, shape) <= 0).map(({ row }) => row);

/** Asks first, since reading the shapes brings every child up to date. Returns the shapes. */
function expectQueriesToMatch(world, { x, y }) {
  const touching = [...world.overlap({ x, y }, circle({ radius: 60 }))].map((entity) => world.rowOf(entity));
  const nearest = world.rowOf(world.nearest({ x, y }));
  const shapes = shapesOf(world, 2);
  expect(touching).toEqual(rowsTouching(shapes, { centre: [x, y], radius: 60 }));
  expect(nearest).toBe(nearestRow(shapes, [x, y]));
  return shapes;
}

test('statics that change a few at a time, among thousands, meet and are found where they are', async () => {
  const world = await worldOf();
  const place = () => ({ x: whole(world, 800), y: whole(world, 800) });
  const tile = (...parts) => world.spawn(Transform(place()), box({ width: 8, height: 8 }), Static(), ...parts);
  const tiles = Array.from({ length: 2400 }, () => tile());
  const [parent] = tiles;
  tile(childOf(tile(childOf(parent))));
  const sensors = Array.from({ length: 9 }, () =>
    world.spawn(Transform(place()), circle({ radius: 200, layer: 2, mask: 1 })),
  );
  const edits = [
    (i) => world.set(tiles[i], Transform, place()),
    (i) => world.set(tiles[i], Collider, { width: 2 * whole(world, 40) }),
    (i) => (world.destroy(tiles[i]), (tiles[i] = tile())),
    (i) => world.remove(tiles[i], Static),
    (i) => world.add(tiles[i], Static()),
    () => world.set(parent, Transform, { x: -whole(world, 400), y: -whole(world, 400) }),
  ];

  const copy = await worldOf();
  for (let tick = 0; tick < 30; tick++) {
    for (let i = pick(world, [1, 4, 30]); i > 0; i--) pick(world, edits)(1 + whole(world, 300));
    const shapes = expectQueriesToMatch(world, place());
    world.step();
    const contacts = listContacts(world);
    for (const sensor of shapes.filter(({ entity }) => sensors.includes(entity))) {
      const met = contacts.flatMap(({ a, b }) => (a === sensor.row ? [b] : b === sensor.row ? [a] : []));
      expect(met).toEqual(
        rowsTouching(
          shapes.filter(({ layer }) => layer === 1),
          sensor,
        ),
      );
    }
    // A loaded world files all its statics at once.
    if (tick % 10 === 8) copy.load(world.save());
    if (tick % 10 === 8) expect((copy.step(), copy.save())).toEqual((world.step(), world.save()));
  }
});

test('queries between ticks follow children and parents that are moved, linked and destroyed', async () => {
  const world = await worldOf();
  const place = () => ({ x: whole(world, 80) - 40, y: whole(world, 80) - 40 });
  const all = [];
  const any = () =>
    pick(
      world,
      all.filter((entity) => world.isAlive(entity)),
    );
  const spawn = (...parts) =>
    all.push(world.spawn(Transform(place()), ...(world.random() < 0.8 ? [circle({ radius: 3 })] : []), ...parts));
  for (let i = 0; i < 150; i++) spawn(...(i > 20 ? [childOf(any())] : []));
  world.step();
  const edits = [
    () => world.set(any(), Transform, place()),
    () => world.set(any(), Transform, place()),
    () => world.add(any(), box({ width: 10, height: 4 })),
    () => spawn(childOf(any())),
    () => world.detach(any()),
    () => world.destroy(all.at(-1)),
  ];
  for (let round = 0; round < 150; round++) {
    for (let i = whole(world, 3); i >= 0; i--) pick(world, edits)();
    expectQueriesToMatch(world, place());
  }
});

const SITE = { x: 50, y: 50 };
const tower = [Transform(SITE), circle({ radius: 10 })];

test.each([
  ['serial', false],
  ['serial', true],
  ['parallel', false],
  ['parallel', true],
])('while paused, a %s system sees the tower that it built, static: %s', async (kind, isStatic) => {
  const parts = isStatic ? [...tower, Static()] : tower;
  const common = { name: 'build', whilePaused: true };
  const build =
    kind === 'serial'
      ? defineSerialSystem({ ...common, run: (world) => void (world.overlap(SITE).length || world.spawn(...parts)) })
      : defineSystem({
          ...common,
          run: (_, __, tick) => void (tick.overlap(SITE).length || tick.commands.spawn(...parts)),
        });
  const world = await worldOf({ systems: [build] });
  world.spawn(Transform());
  world.paused = true;
  world.step(5);
  expect(world.query({ all: [Collider] })).toHaveLength(1);
});
