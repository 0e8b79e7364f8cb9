// Inputs that make the index take a plan of their own, against brute force. bench/suites/extremes.ts shows their costs.
import { box, circle, Collider, collision, defineSystem, NO_ENTITY, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';
import { gapBetween, listContacts, nearestRow, shapesOf, touchingPairs } from './twin.ts';

const pairsOf = (world) => listContacts(world).map(({ a, b }) => [a, b]);
const whole = (world, below) => Math.floor(world.random() * below);

test.each([2, 3])(
  'long, thin boxes along every axis meet what brute force says, in %i dimensions',
  async (dimensions) => {
    const world = await worldOf({ dimensions });
    const [axes, sizes] = [
      ['x', 'y', 'z'],
      ['width', 'height', 'depth'],
    ];
    for (let i = 0; i < 900; i++) {
      const along = i % dimensions;
      const place = Object.fromEntries(axes.map((axis) => [axis, whole(world, dimensions === 2 ? 3000 : 300)]));
      const shape = box({ width: 2, height: 2, depth: 2, [sizes[along]]: 500 + 2 * whole(world, 1000) });
      world.spawn(Transform(place), i % 10 === 0 ? circle({ radius: 3 }) : shape);
    }
    world.step();
    const shapes = shapesOf(world, dimensions);
    expect(world.contacts.count).toBeGreaterThan(1000);
    expect(pairsOf(world)).toEqual(touchingPairs(shapes));
    for (let i = 0; i < 40; i++) {
      const [x, y, z] = axes.map(() => whole(world, 5000) - 1000);
      expect(world.rowOf(world.nearest({ x, y, z }))).toBe(nearestRow(shapes, [x, y, z].slice(0, dimensions)));
      const across = shapes.filter(({ centre, half }) => half && centre[0] - half[0] > x);
      const hits = across.filter(
        (shape) => gapBetween({ centre: [shape.centre[0], y, z].slice(0, dimensions) }, shape) <= 0,
      );
      const first = Math.min(...hits.map(({ centre, half }) => centre[0] - half[0] - x));
      expect(world.raycast({ x, y, z, dx: 1, dy: 0 })?.distance ?? Infinity).toBeLessThanOrEqual(first);
    }
  },
);

test('a heap with 64 masks that lack its own layer meets just the visitors that each mask names', async () => {
  const world = await worldOf();
  for (let i = 0; i < 1200; i++) {
    const filter = i % 50 === 0 ? { layer: 2 << whole(world, 6) } : { layer: 1, mask: (i % 64) << 1 };
    world.spawn(Transform({ x: whole(world, 100), y: whole(world, 100) }), circle({ radius: 4, ...filter }));
  }
  world.step();
  expect(world.contacts.count).toBeGreaterThan(100);
  expect(pairsOf(world)).toEqual(touchingPairs(shapesOf(world, 2)));
});

test('nearest finds rare, new and dwindling layers, from near and from far away', async () => {
  const world = await worldOf();
  const spawn = (layer) =>
    world.spawn(
      Transform({ x: whole(world, 900), y: whole(world, 900) }),
      circle({ radius: 1 + whole(world, 4), layer }),
    );
  const check = () => {
    world.step(17);
    const shapes = shapesOf(world, 2);
    for (const mask of [1, 2, 4, 8, 16, 12]) {
      for (const [x, y] of [
        [300, 400],
        [-1e5, 450],
        [450, 3e6],
        [1e5, -1e5],
        [1e30, 0],
      ]) {
        const expected = nearestRow(
          shapes.filter(({ layer }) => layer & mask),
          [x, y],
        );
        expect(world.rowOf(world.nearest({ x, y, mask }))).toBe(expected);
      }
    }
    expect(pairsOf(world)).toEqual(touchingPairs(shapes));
  };
  const dwindling = Array.from({ length: 400 }, () => spawn(2));
  for (let i = 0; i < 1400; i++) spawn(i % 300 === 0 ? 4 : i % 500 === 1 ? 5 : 1);
  check();
  for (let i = 0; i < 3; i++) spawn(8);
  for (const entity of dwindling.slice(1)) world.set(entity, Collider, { layer: 1 });
  check();
  expect(world.nearest({ x: -1e5, y: 450, maxDistance: 99_000 })).toBe(NO_ENTITY);
});

test('a fast collider with thousands of contacts has them by time and then by row', async () => {
  const seen = [];
  const record = defineSystem({
    name: 'record',
    after: [collision],
    contacts: true,
    reads: { velocity: Velocity },
    run([row], _, tick) {
      for (let i = 0; i < tick.contactCount(row); i++) seen.push([tick.contactTime(row, i), tick.contactRow(row, i)]);
    },
  });
  const world = await worldOf({ systems: [record] });
  const fronts = Array.from({ length: 3000 }, (_, row) => {
    const front = 8 * whole(world, 127);
    world.spawn(Transform({ x: front + 2, y: row }), box({ width: 2, height: 1, mask: 2 }));
    return [front / 1024, row];
  });
  world.spawn(Transform(), Velocity({ x: 1024 * 60 }), box({ width: 2, height: 8000, layer: 2, fast: true }));
  world.step();
  fronts.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  expect(seen.map(([, row]) => row)).toEqual(fronts.map(([, row]) => row));
  expect(seen.at(-1)[0]).toBeCloseTo(fronts.at(-1)[0]);
});

test('contacts are in order where a range of the sort spans several strides of rows', async () => {
  const count = 140_000;
  const world = await worldOf({}, { capacity: count });
  const entities = world.spawnMany(count, Transform());
  // Each stack of three lies apart from the others, and has rows from all over the table.
  const rows = [...new Set(Array.from({ length: 6300 }, () => whole(world, count)))].slice(0, 6000);
  rows.forEach((row, i) => {
    const place = Transform({ x: 100 * Math.floor(i / 3), y: i % 3 });
    world.add(entities[row], place, circle({ radius: 2, events: true }));
  });
  world.step();
  const expected = rows
    .map((row, i) => [row, rows[i - (i % 3) + ((i + 1) % 3)], i % 3 === 2 ? 2 : 3])
    .map(([a, b, depth]) => [Math.min(a, b), Math.max(a, b), depth])
    .sort((p, q) => p[0] - q[0] || p[1] - q[1]);
  expect(listContacts(world).map(({ a, b, depth }) => [a, b, depth])).toEqual(expected);
  expect([...world.began.entityB]).toEqual(expected.map(([, b]) => entities[b]));
});
