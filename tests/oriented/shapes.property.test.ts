import { childOf, collision, defineSystem, NO_ENTITY, orientedColliders, Static } from 'shoal-engine';
import { Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { firstTouch, listContacts, listPairs } from '../collision/twin.ts';
import { randomOf } from '../navigation/support.ts';
import { worldOf } from '../support/worlds.ts';
import { areFar, gapAlong, gapBetween, moved, partOf, placed, randomAngle, randomForm, shapeAt } from './twin.ts';

const SIDE = 260;
/** How far float32 may be off at these sizes. */
const SLACK = 5e-4;

/** Spawns every kind of shape: turned, scaled, mirrored, offset, static and under a parent. Returns a reader of them. */
function scatter(world, random, count) {
  const between = (low, high) => low + random() * (high - low);
  const members = Array.from({ length: count }, () => {
    const offset = random() < 0.3 ? { offsetX: between(-9, 9), offsetY: between(-9, 9) } : {};
    const form = { ...randomForm(random), ...offset };
    const place = { x: between(0, SIDE), y: between(0, SIDE) };
    const scale = random() < 0.3 ? { scaleX: between(-2, 2), scaleY: between(-2, 2) } : {};
    const parts = [Transform({ rotation: randomAngle(random), ...scale }), partOf(form, { ...offset, events: true })];
    if (random() < 0.25) {
      const spin = Velocity({ spin: between(-20, 20) });
      const parent = world.spawn(Transform({ ...place, rotation: between(-3, 3), scaleX: 1.5, scaleY: 1.5 }), spin);
      return { form, line: [parent, world.spawn(...parts, Transform({ x: 12 }), childOf(parent))] };
    }
    const isStatic = random() < 0.3;
    const motion = isStatic ? Static() : Velocity({ x: between(-90, 90), spin: random() < 0.5 ? 0 : between(-9, 9) });
    return { form, isStatic, line: [world.spawn(...parts, Transform(place), motion)] };
  });
  return () =>
    members.map(({ form, line, isStatic }) => {
      const entity = line.at(-1);
      return { ...placed(world, line, form), entity, row: world.rowOf(entity), isStatic };
    });
}

const turnSome = (world, shapes, random) =>
  shapes.filter(() => random() < 0.2).forEach(({ entity }) => world.set(entity, Transform, { rotation: random() * 6 }));

test('contacts, their normals and depths, and the pairs that begin and end equal brute force', async () => {
  let total = 0;
  for (let seed = 1; seed <= 4; seed++) {
    const [world, random] = [await worldOf({ plugins: [orientedColliders] }), randomOf(seed)];
    const read = scatter(world, random, 170);
    const touching = new Set();
    for (let tick = 0; tick < 3; tick++) {
      world.step();
      const shapes = read();
      const found = new Map(listContacts(world).map((contact) => [`${contact.a} ${contact.b}`, contact]));
      const isRight = (a, b) => {
        const contact = found.get(`${a.row} ${b.row}`);
        const gap = areFar(a, b) || (a.isStatic && b.isStatic) ? Infinity : gapBetween(a, b);
        if (!contact) return gap > -SLACK;
        const errors = [gap, gapAlong(a, b, contact.normal)].map((each) => Math.abs(each + contact.depth));
        return Math.max(...errors) < SLACK && Math.abs(Math.hypot(...contact.normal) - 1) < 1e-6;
      };
      const wrong = shapes.flatMap((a) => shapes.filter((b) => a.row < b.row && !isRight(a, b)).map((b) => [a, b]));
      expect(wrong).toEqual([]);
      total += found.size;

      const keysOf = (pairs) => listPairs(pairs).map((pair) => pair.map((each) => world.rowOf(each)).join(' '));
      keysOf(world.ended).forEach((key) => expect(touching.delete(key)).toBe(true));
      keysOf(world.began).forEach((key) => touching.add(key));
      expect([...touching].sort()).toEqual([...found.keys()].sort());
      turnSome(world, shapes, random);
    }
  }
  expect(total).toBeGreaterThan(1500);
});

test('a fast collider first touches what it passes when brute force says', async () => {
  const [world, random] = [await worldOf({ plugins: [orientedColliders] }), randomOf(5)];
  let hits = 0;
  for (let i = 0; i < 500; i++) {
    world.clear();
    const paths = [[150, random() * 40 - 20], i % 2 ? [0, 0] : [random() * -50, random() * 20]];
    const [a, b] = paths.map(([x, y], index) => {
      const form = randomForm(random, index === i % 2 ? ['capsule', 'orientedBox'] : undefined);
      const at = Transform({ x: index * 70, y: random() * 30, rotation: randomAngle(random) });
      const entity = world.spawn(at, Velocity({ x: x * 60, y: y * 60 }), partOf(form, { fast: true }));
      return placed(world, [entity], form);
    });
    world.step();
    const at = (time) => [moved(a, paths[0], time), moved(b, paths[1], time)];
    const [earliest, latest] = [SLACK, -SLACK].map((level) => firstTouch((time) => gapBetween(...at(time)), 1, level));
    const [contact] = listContacts(world);
    expect(contact?.time ?? Infinity).toBeGreaterThanOrEqual(contact ? earliest : 0);
    expect(contact?.time ?? Infinity).toBeLessThanOrEqual(latest);
    // Shapes with no thickness never overlap, though they must not pass through each other.
    if (earliest < 1 && gapBetween(...at(earliest + 1e-5)) < SLACK / 2) expect(contact).toBeDefined();
    if (!(contact?.time > 0)) continue;
    hits++;
    expect(Math.abs(gapAlong(...at(contact.time), contact.normal))).toBeLessThan(SLACK);
  }
  expect(hits).toBeGreaterThan(250);
});

/** `asker` is a World or a Tick. Returns how many things it found. */
function checkQueries(asker, world, shapes, random) {
  const at = { x: random() * SIDE, y: random() * SIDE };
  const point = shapeAt(at.x, at.y);
  const expectTouching = (rows, probe, among = shapes) => {
    const rowsWithin = (gap) => among.filter((each) => gapBetween(probe, each) <= gap).map(({ row }) => row);
    expect(rowsWithin(-SLACK).filter((row) => !rows.includes(row))).toEqual([]);
    expect(rows).toEqual(rowsWithin(SLACK).filter((row) => rows.includes(row)));
    return rows.length;
  };
  const form = randomForm(random);
  const overlapped = Array.from(asker.overlap(at, partOf(form)), (entity) => world.rowOf(entity));
  let count = expectTouching(overlapped, shapeAt(at.x, at.y, form));

  const [self, out] = [shapes[Math.floor(random() * shapes.length)], new Uint32Array(shapes.length)];
  const { x, y } = world.worldPosition(self.entity);
  const near = [...out.subarray(0, asker.within(self.row, 20, 1, out))];
  count += expectTouching(near, shapeAt(x, y, { radius: 20 }), shapes.toSpliced(shapes.indexOf(self), 1));

  const distances = new Map(shapes.map((shape) => [shape.entity, Math.max(gapBetween(point, shape), 0)]));
  expect(distances.get(asker.nearest(at))).toBeLessThan(Math.min(...distances.values()) + SLACK);

  const [angle, radius] = [randomAngle(random), random() < 0.5 ? 0 : random() * 9];
  const way = [Math.cos(angle), Math.sin(angle)];
  const ray = { ...at, dx: way[0], dy: way[1], radius, maxDistance: 150 };
  const first = asker.raycast(ray)?.entity ?? NO_ENTITY;
  const hits = asker.raycastAll(ray);
  const rows = [...hits.row.subarray(0, hits.count)];
  expect(first).toBe(hits.count > 0 ? hits.entity[0] : NO_ENTITY);
  const path = shapeAt(at.x + 75 * way[0], at.y + 75 * way[1], { width: 150, radius, angle });
  expectTouching(
    rows.toSorted((a, b) => a - b),
    path,
  );
  rows.forEach((row, i) => {
    const [shape, cast] = [shapes.find((each) => each.row === row), moved({ ...point, radius }, way, hits.distance[i])];
    const normal = [hits.normalX[i], hits.normalY[i]];
    if (hits.distance[i] === 0) return expect(gapBetween(shape, cast)).toBeLessThan(SLACK);
    // It touches there, with a normal that parts them and faces the ray, so it cannot have touched before.
    expect(Math.max(Math.abs(gapBetween(shape, cast)), Math.abs(gapAlong(shape, cast, normal)))).toBeLessThan(SLACK);
    expect(normal[0] * way[0] + normal[1] * way[1]).toBeLessThan(0);
  });
  return count + rows.length;
}

test('queries equal brute force before the first tick, in a parallel system, and between edits', async () => {
  let found = 0;
  for (let seed = 1; seed <= 3; seed++) {
    const random = randomOf(seed);
    const ask = (asker) => {
      const shapes = read();
      for (let i = 0; i < 12; i++) found += checkQueries(asker, world, shapes, random);
    };
    const parallel = defineSystem({ name: 'ask', after: [collision], run: (rows, columns, tick) => ask(tick) });
    const world = await worldOf({ plugins: [orientedColliders], systems: [parallel] });
    const read = scatter(world, random, 100);
    ask(world);
    world.step();
    ask(world);
    turnSome(world, read(), random);
    ask(world);
  }
  expect(found).toBeGreaterThan(1000);
});
