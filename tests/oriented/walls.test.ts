// Oriented colliders against a map's walls, and as solids.
import { capsule, circle, orientedBox, orientedColliders, Solid, Static, tilemap } from 'shoal-engine';
import { Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { firstTouch, listContacts } from '../collision/twin.ts';
import { cellsOf, centreOf, randomLines, randomOf, TILE } from '../navigation/support.ts';
import { worldOf } from '../support/worlds.ts';
import { areFar, gapBetween, moved, partOf, placed, randomAngle, randomForm, shapeAt } from './twin.ts';

const SLACK = 5e-4;
const TURNING = ['capsule', 'orientedBox'];
const ALONE = { layer: 2, mask: 1 };
const plugins = [orientedColliders];

async function mapWorld(lines: string[]) {
  const map = tilemap({ maxWidth: 64, maxHeight: 64, maxLayers: 1 });
  const world = await worldOf({ plugins: [orientedColliders, map] });
  map.create(world, { width: lines[0].length, height: lines.length, tileSize: TILE });
  const cells = cellsOf(lines, /#/).map(([column, line]) => {
    map.setWall(world, column, line, true);
    const { x, y } = centreOf(column, line);
    return shapeAt(x, y, { width: TILE, height: TILE });
  });
  return { world, cells };
}

const gapTo = (walls, shape) => Math.min(...walls.map((wall) => (areFar(wall, shape) ? 1 : gapBetween(wall, shape))));
const contactsOf = (world, entity) => listContacts(world).filter(({ b }) => b === world.rowOf(entity));

test('a shape touches a map just when it touches a cell, and a fast one when it first would', async () => {
  const [{ world, cells }, random] = [await mapWorld(randomLines(3, 24, 0.08)), randomOf(1)];
  const members = Array.from({ length: 400 }, (_, i) => {
    const [form, path] = [randomForm(random, TURNING), i % 4 ? [0, 0] : [random() * 100 - 50, random() * 100 - 50]];
    const at = Transform({ x: random() * 384, y: random() * 384, rotation: randomAngle(random) });
    const part = partOf(form, { ...ALONE, fast: true });
    const entity = world.spawn(at, part, Velocity({ x: path[0] * 60, y: path[1] * 60 }));
    return { entity, path, shape: placed(world, [entity], form) };
  });
  world.step();
  const times = members.map(({ entity, path, shape }) => {
    const length = Math.hypot(...path);
    const swept = cells.filter((cell) => !areFar(cell, shape, length) && gapBetween(cell, shape) <= length + SLACK);
    const timeTo = (cell, level) => firstTouch((time) => gapBetween(cell, moved(shape, path, time)), 1, level);
    const [earliest, latest] = [SLACK, -SLACK].map((level) => Math.min(...swept.map((cell) => timeTo(cell, level))));
    const time = Math.min(...contactsOf(world, entity).map((contact) => contact.time));
    expect([time >= earliest, time <= latest]).toEqual([true, true]);
    return time;
  });
  expect(times.filter((time) => time === 0).length).toBeGreaterThan(80);
  expect(times.filter((time) => time > 0 && time < 1).length).toBeGreaterThan(10);
});

test('a shape that dips into a floor has one contact, straight up and as deep, also over a seam', async () => {
  const [{ world }, random] = [await mapWorld([...Array(5).fill('.'.repeat(12)), '#'.repeat(12)]), randomOf(2)];
  const entities = Array.from({ length: 200 }, () => {
    const [form, angle] = [randomForm(random, TURNING, 5), randomAngle(random)];
    const { corners, radius } = shapeAt(0, 0, { ...form, angle });
    const y = 5 * TILE + 2 - radius - Math.max(...corners.map((corner) => corner[1]));
    return world.spawn(Transform({ x: 64 + random() * 64, y, rotation: angle }), partOf(form, ALONE));
  });
  world.step();
  for (const entity of entities) {
    expect(contactsOf(world, entity)).toMatchObject([{ normal: [0, -1, 0], depth: expect.closeTo(2, 3) }]);
  }
});

test('a solid slides along a floor of tiles without catching, however it is turned', async () => {
  const [{ world }, random] = [await mapWorld([...Array(5).fill('.'.repeat(40)), '#'.repeat(40)]), randomOf(3)];
  const members = Array.from({ length: 60 }, () => {
    const [form, at] = [randomForm(random, TURNING, 2), Transform({ x: 50, y: 40, rotation: randomAngle(random) })];
    return { form, entity: world.spawn(at, partOf(form, ALONE), Solid(), Velocity({ x: 200 })) };
  });
  for (let tick = 0; tick < 90; tick++) {
    for (const { entity } of members) world.set(entity, Velocity, { y: 120 });
    world.step();
  }
  for (const { entity, form } of members) {
    const { corners, radius } = placed(world, [entity], form);
    expect(Math.max(...corners.map((corner) => corner[1])) + radius).toBeCloseTo(5 * TILE, 1);
    expect([world.get(entity, Velocity).x, world.get(entity, Transform).x]).toEqual([200, expect.closeTo(350, 1)]);
  }
});

/** A closed square pen around the origin, turned by an angle, with thin walls. */
function pen(world, angle, half, wallOf) {
  return [0, 1, 2, 3].map((side) => {
    const outward = angle + (side * Math.PI) / 2;
    const at = Transform({ x: half * Math.cos(outward), y: half * Math.sin(outward), rotation: outward + Math.PI / 2 });
    const form = wallOf(2 * half + 2);
    return placed(world, [world.spawn(at, partOf(form), Solid(), Static())], form);
  });
}

const WALLS = {
  orientedBox: (width) => ({ kind: 'orientedBox', width, height: 2 }),
  capsule: (width) => ({ kind: 'capsule', width, radius: 1 }),
};

test.each(Object.keys(WALLS))('slanted walls of %s hold a pressing crowd, and fast solids', async (kind) => {
  for (const angle of [0.5, Math.PI / 4, 2e-4]) {
    const [world, random] = [await worldOf({ plugins }), randomOf(4)];
    const walls = pen(world, angle, 120, WALLS[kind]);
    const members = Array.from({ length: 300 }, (_, i) => {
      const { kind, width = 0, height = 0, radius = 0 } = randomForm(random, undefined, 6);
      const form = { kind, width: width / 4, height: height / 3, radius: radius / 3 };
      const at = Transform({ x: random() * 140 - 70, y: random() * 140 - 70, rotation: random() * 6 });
      const parts = [partOf(form, { fast: i % 10 === 0 }), Solid({ mass: i % 7 ? 1 : 50 }), Velocity()];
      return { form, speed: i % 5 ? 300 : 20_000, entity: world.spawn(at, ...parts) };
    });
    for (let tick = 0; tick < 90; tick++) {
      const heading = angle + Math.floor(tick / 30) * 0.8;
      for (const { entity, speed } of members) {
        world.set(entity, Velocity, { x: speed * Math.cos(heading), y: speed * Math.sin(heading) });
      }
      world.step();
      if (tick % 10 !== 9) continue;
      const gaps = members.map(({ entity, form }) => gapTo(walls, placed(world, [entity], form)));
      expect(Math.min(...gaps)).toBeGreaterThan(-0.05);
      expect(gaps.filter((gap) => gap < 0.05).length).toBeGreaterThan(10);
      const outward = members.map(({ entity }) => {
        const { x, y } = world.get(entity, Transform);
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        return Math.max(Math.abs(x * cos + y * sin), Math.abs(y * cos - x * sin));
      });
      expect(Math.max(...outward)).toBeLessThan(120);
    }
  }
});

test('a solid slides down a slope at the speed that is left along it, and bounces off it as off a mirror', async () => {
  const world = await worldOf({ plugins });
  const [angle, speed] = [0.4, 120];
  world.spawn(Transform({ rotation: angle }), orientedBox({ width: 2000, height: 10 }), Solid(), Static());
  const spawn = (form, ...parts) => world.spawn(Transform({ y: -40, rotation: 1 }), form, ...parts);
  const forms = [circle({ radius: 5, ...ALONE }), capsule({ length: 9, radius: 3, ...ALONE })];
  const sliders = [...forms, orientedBox({ width: 9, height: 5, ...ALONE })].map((form) =>
    spawn(form, Solid(), Velocity()),
  );
  const ball = spawn(circle({ radius: 2, fast: true, ...ALONE }), Solid({ bounce: 1 }), Velocity({ y: 6000 }));
  for (let tick = 0; tick < 120; tick++) {
    const before = sliders.map(
      (entity) => (world.set(entity, Velocity, { x: 0, y: speed }), world.get(entity, Transform)),
    );
    world.step();
    if (tick < 30) continue;
    sliders.forEach((entity, i) => {
      const { x, y, rotation } = world.get(entity, Transform);
      expect(Math.hypot(x - before[i].x, y - before[i].y) * 60).toBeCloseTo(speed * Math.sin(angle), 0);
      expect(rotation).toBe(1);
    });
  }
  const { x, y } = world.get(ball, Velocity);
  expect([x / 6000, y / 6000]).toEqual([
    expect.closeTo(Math.sin(2 * angle), 4),
    expect.closeTo(-Math.cos(2 * angle), 4),
  ]);
});

test('two solids part along their true normal by their masses, and are not spun', async () => {
  const [world, random] = [await worldOf({ plugins }), randomOf(6)];
  let parted = 0;
  for (let i = 0; i < 300; i++) {
    world.clear();
    const members = [1, 3].map((mass, index) => {
      const form = randomForm(random, index === i % 2 ? TURNING : undefined, 2);
      const at = Transform({ x: random() * 30, y: random() * 30, rotation: randomAngle(random) });
      return { form, entity: world.spawn(at, partOf(form), Solid({ mass })) };
    });
    const shapes = () => members.map(({ entity, form }) => placed(world, [entity], form));
    const [before, depth] = [shapes(), Math.max(-gapBetween(...shapes()), 0)];
    world.step();
    const pushes = shapes().map(({ corners: [[x, y]] }, index) => {
      const [[fromX, fromY]] = before[index].corners;
      return Math.hypot(x - fromX, y - fromY);
    });
    expect(pushes).toEqual([expect.closeTo(0.75 * depth, 2), expect.closeTo(0.25 * depth, 2)]);
    expect(gapBetween(...shapes())).toBeGreaterThan(-SLACK);
    parted += Number(depth > 0);
  }
  expect(parted).toBeGreaterThan(100);
});

test('a solid that is put inside a slanted wall, or turned into a floor, comes out', async () => {
  const { world, cells } = await mapWorld([...Array(5).fill('.'.repeat(12)), '#'.repeat(12), '#'.repeat(12)]);
  const slab = { kind: 'orientedBox', width: 400, height: 30 };
  const wall = world.spawn(Transform({ y: -400, rotation: 0.6 }), partOf(slab), Solid(), Static());
  const [ball, stick] = [
    { kind: 'circle', radius: 4 },
    { kind: 'capsule', width: 40, radius: 3 },
  ];
  const buried = world.spawn(Transform({ y: -403 }), partOf(ball), Solid());
  const spinner = world.spawn(Transform({ x: 90, y: 77 }), partOf(stick), Solid(), Velocity({ spin: 6 }));
  for (let tick = 0; tick < 15; tick++) {
    world.step();
    expect(gapBetween(placed(world, [wall], slab), placed(world, [buried], ball))).toBeCloseTo(0, 1);
    expect(gapTo(cells, placed(world, [spinner], stick))).toBeCloseTo(0, 1);
  }
  expect(world.get(spinner, Transform).x).toBeCloseTo(90, 1);
});

test('a solid that is turned deep into a thin wall of tiles comes out on its own side, however hard it presses', async () => {
  const [{ world, cells }, random] = [await mapWorld(Array(64).fill('........#........')), randomOf(8)];
  for (let i = 0; i < 150; i++) {
    const form = { kind: TURNING[i % 2], width: 20 + 80 * random(), ...(i % 2 ? { height: 8 } : { radius: 4 }) };
    const at = Transform({ x: 124, y: 400 + 200 * random(), rotation: Math.PI / 2 });
    const entity = world.spawn(at, partOf(form), Solid(), Velocity());
    world.step();
    world.set(entity, Transform, { rotation: i % 3 ? randomAngle(random) : 0 });
    for (let tick = 0; tick < 4; tick++) {
      world.set(entity, Velocity, { x: i % 4 < 2 ? 0 : 900 });
      world.step();
      expect(world.get(entity, Transform).x).toBeLessThan(128);
    }
    expect(gapTo(cells, placed(world, [entity], form))).toBeGreaterThan(-0.1);
    world.destroy(entity);
  }
});

test.each([0, 0.3, 0.8])('a solid comes out of a block of walls that are turned by %d', async (rotation) => {
  const world = await worldOf({ plugins });
  const [slab, ball] = [
    { kind: 'orientedBox', width: 32, height: 96 },
    { kind: 'circle', radius: 6 },
  ];
  const walls = [-32, 0, 32].map((along) => {
    const at = Transform({ x: along * Math.cos(rotation), y: along * Math.sin(rotation), rotation });
    return placed(world, [world.spawn(at, partOf(slab), Solid(), Static())], slab);
  });
  const buried = world.spawn(Transform({ x: -2, y: 10 }), partOf(ball), Solid());
  world.step(2);
  expect(gapTo(walls, placed(world, [buried], ball))).toBeCloseTo(0, 1);
});
