import {
  circle,
  collision,
  Confine,
  defineSerialSystem,
  movement,
  Solid,
  Static,
  Transform,
  Velocity,
} from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';
import { FRAMES, shapeOf, yardIn } from './support.ts';

const near = (value) => expect.closeTo(value, 2);
const CASES = FRAMES.flatMap((frame) => ['circle', 'box'].map((shape) => ({ ...frame, shape })));

describe.each(CASES)('a $shape along $along', (frame) => {
  const shape = (half, options) => shapeOf(frame.shape === 'circle', half, options);

  test('is not knocked through a wall by one a hundred times as heavy', async () => {
    const { world, wall, body, at } = await yardIn(frame);
    wall([100, 0], [4, 400]);
    const heavy = body([0], [300], shape(20), { mass: 100, bounce: 1 });
    const light = body([50], [0], shape(4));
    for (let tick = 0; tick < 120; tick++) {
      world.step();
      expect(at(light)[0]).toBeLessThanOrEqual(94);
      expect(at(light)[0] - at(heavy)[0]).toBeGreaterThan(20);
    }
  });

  test('leaves a block of tiles by the nearest open face', async () => {
    const { world, wall, body, at } = await yardIn(frame);
    for (const a of [-32, 0, 32]) for (const b of [-32, 0, 32]) wall([a, b], [32, 32]);
    const buried = body([10, 4], [0], shape(6));
    world.step();
    expect(at(buried)).toEqual([near(54), near(4)]);
  });

  test('is not pressed through the floor by a wall that is set down on it', async () => {
    const { world, wall, body, at, vector } = await yardIn(frame);
    wall([8, 0], [16, 400]);
    const crate = body([-8], [0], shape(8));
    const press = wall([-40, 0], [32, 100]);
    for (let tick = 0; tick < 80; tick++) {
      world.set(press, Transform, vector([tick - 40]));
      world.step();
      expect(at(crate)[0]).toBeLessThanOrEqual(-7.99);
    }
  });

  test('pushes three lighter ones up to a wall, in their order', async () => {
    const yard = await yardIn(frame);
    yard.wall([208, 0], [16, 400]);
    const row = [0, 30, 60, 90].map((x, i) => yard.body([x], [0], shape(8), { mass: i === 0 ? 10 : 1 }));
    yard.each = () => yard.hold(row[0], [120]);
    yard.world.step(200);
    expect(row.map((e) => yard.at(e)[0])).toEqual([144, 160, 176, 192].map(near));
  });

  test("passes its speed along a Newton's cradle", async () => {
    const { world, body, speed } = await yardIn(frame);
    const balls = [0, 30, 40].map((x) => body([x], [x === 0 ? 120 : 0], shape(5), { bounce: 1 }));
    world.step(30);
    expect(balls.map((e) => speed(e)[0])).toEqual([0, 0, 120].map(near));
  });

  test('that is fast shares its momentum with a fast one that it catches up', async () => {
    const { world, body, speed } = await yardIn(frame);
    const pair = [body([0], [1200], shape(2, { fast: true })), body([8], [600], shape(2, { fast: true }))];
    world.step();
    expect(pair.map((e) => speed(e)[0])).toEqual([900, 900].map(near));
  });

  test.each([true, false])('with fast: %s meets the wall that turns it, and nothing behind that', async (fast) => {
    const { world, wall, body, slab, vector, speed } = await yardIn(frame);
    const barrier = wall([50, 0], [4, 100]);
    world.spawn(Transform(vector([90])), slab([30, 100], { events: true }), Static());
    const ball = body([0], [6000], shape(2, { fast, events: true }), { bounce: 1 });
    world.step();
    expect([...world.began.entityA, ...world.began.entityB]).toEqual([barrier, ball]);
    expect(speed(ball)[0]).toBe(-6000);
  });

  test.each([true, false])('with fast: %s stays where a column write puts it after movement', async (fast) => {
    const put = (world) => void (world.columns(Transform)[frame.along][world.rowOf(ball)] = 70);
    const systems = [defineSerialSystem({ name: 'put', after: [movement], before: [collision], run: put })];
    const { world, wall, body, at } = await yardIn(frame, { systems });
    wall([50, 0], [4, 100]);
    const ball = body([-150], [2400], shape(2, { fast }));
    world.step();
    expect([at(ball)[0], world.contacts.count]).toEqual([70, 0]);
  });
});

test('2,000 circles under strong gravity stay in a pen with thin walls', async () => {
  const yard = await yardIn(FRAMES[1], { capacity: 2048, maxContacts: 100_000 });
  yard.pen(400, 2);
  const balls = Array.from({ length: 2000 }, (_, i) =>
    yard.body([5 + 8.8 * Math.floor(i / 45), 5 + 8.8 * (i % 45) + yard.world.random()], [0], circle({ radius: 4 })),
  );
  yard.each = () => yard.pull(2000);
  yard.world.step(600);
  expect(balls.flatMap(yard.at).filter((value) => !(value > 3.9 && value < 396.1))).toEqual([]);
});

test('a wall of crates stands, with heavy ones on top', async () => {
  const yard = await yardIn(FRAMES[1]);
  yard.wall([8, 0], [16, 800]);
  const crates = [];
  for (let level = 0; level < 6; level++) {
    for (let i = 0; i < 8; i++)
      crates.push(yard.body([-8 - 16 * level, 16 * i], [0], shapeOf(false, 8), { mass: level === 5 ? 100 : 1 }));
  }
  const before = crates.flatMap(yard.at);
  yard.each = () => yard.pull(600);
  yard.world.step(300);
  expect(Math.max(...crates.flatMap(yard.at).map((value, i) => Math.abs(value - before[i])))).toBeLessThan(1);
});

test('a wall stops a solid that Confine would have destroyed beyond it', async () => {
  const world = await worldOf({ bounds: { minX: 0, minY: 0, maxX: 100, maxY: 100 } });
  world.spawn(Transform({ x: 90, y: 50 }), shapeOf(false, 5), Solid(), Static());
  const ball = world.spawn(
    Transform({ x: 50, y: 50 }),
    Velocity({ x: 6000 }),
    circle({ radius: 2 }),
    Solid(),
    Confine.destroy(),
  );
  world.step();
  expect(world.get(ball, Transform).x).toBe(83);
});
