// A map's walls in collision. Its slow twin is a world in which each wall cell is a static box.
import {
  box,
  circle,
  defineGame,
  defineSystem,
  NO_ENTITY,
  Solid,
  Static,
  tilemap,
  Transform,
  Velocity,
} from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { cellsOf, centreOf, randomLines, randomOf, TILE } from '../navigation/support.ts';
import { openWorld, workerFor } from '../support/worlds.ts';
import pinball, { Scorer } from './fixtures/pinball.ts';

async function mapWorld(lines: string[], { limits = {}, ...game } = {}) {
  const map = tilemap({ maxWidth: 64, maxHeight: 64, maxLayers: 1, ...limits });
  const world = await openWorld(defineGame({ plugins: [map], ...game }), { threads: 1 });
  const entity = map.create(world, { width: lines[0].length, height: lines.length, tileSize: TILE });
  for (const [x, y] of cellsOf(lines, /#/)) map.setWall(world, x, y, true);
  return { world, map, entity };
}

async function boxWorld(lines: string[]) {
  // A buried solid would rather come out on the map, so the twin has that as its bounds.
  const bounds = { minX: 0, minY: 0, maxX: lines[0].length * TILE, maxY: lines.length * TILE };
  const world = await openWorld(defineGame({ bounds }), { threads: 1 });
  world.spawn();
  const wall = [box({ width: TILE, height: TILE }), Solid(), Static()];
  for (const [x, y] of cellsOf(lines, /#/)) world.spawn(Transform(centreOf(x, y)), ...wall);
  return world;
}

/** For an entity that is newer than the walls, so that the normals point out of them. */
function facesOf(world, entity) {
  const { count, rowA, rowB, normalX, normalY, depth, time } = world.contacts;
  const row = world.rowOf(entity);
  const own = Array.from({ length: count }, (_, i) => i).filter((i) => rowB[i] === row);
  return own.map((i) => ({
    other: world.entityAt(rowA[i]),
    x: normalX[i],
    y: normalY[i],
    depth: depth[i],
    time: time[i],
  }));
}

const alone = { layer: 2, mask: 1 };
const shapes = {
  circle: (half, options = {}) => circle({ radius: half, ...alone, ...options }),
  box: (half, options = {}) => box({ width: 2 * half, height: 2 * half, ...alone, ...options }),
};
const ROOM = ['######', '#....#', '#....#', '#....#', '######'];

describe.each(Object.entries(shapes))('a %s', (_, shape) => {
  test('has one contact with a floor wherever it stands, and two in a corner, each with its cell', async () => {
    const { world, map, entity } = await mapWorld(ROOM);
    const standing = [27, 31.9, 32, 32.1, 48, 60].map((x) => [x, world.spawn(Transform({ x, y: 56 }), shape(10))]);
    const cornered = world.spawn(Transform({ x: 71, y: 56 }), shape(10));
    world.step();
    for (const [x, each] of standing) {
      expect(facesOf(world, each)).toEqual([{ other: entity, x: 0, y: -1, depth: 2, time: 0 }]);
      expect(map.hitCell(world, world.rowOf(each))).toEqual({ cellX: Math.floor(x / TILE), cellY: 4 });
    }
    expect(facesOf(world, cornered)).toMatchObject([
      { x: -1, y: 0, depth: 1 },
      { x: 0, y: -1, depth: 2 },
    ]);
    const cells = [0, 1, 2].map((i) => map.hitCell(world, world.rowOf(cornered), i));
    expect(cells).toEqual([{ cellX: 5, cellY: 3 }, { cellX: 4, cellY: 4 }, null]);
  });

  test('that slides along a floor into a corner keeps its speed, and begins and ends once', async () => {
    const { world, entity } = await mapWorld(ROOM);
    const slider = world.spawn(Transform({ x: 30, y: 55 }), Velocity(), shape(5, { events: true }), Solid());
    const log = [];
    for (let tick = 0; tick < 50; tick++) {
      world.set(slider, Velocity, tick < 40 ? { x: 90, y: 120 } : { x: -90, y: -90 });
      world.step();
      if (tick === 24) expect(world.get(slider, Transform)).toMatchObject({ x: 67.5, y: expect.closeTo(59, 4) });
      for (const name of ['began', 'ended']) for (const other of world[name].entityA) log.push([name, other]);
    }
    expect(log).toEqual([
      ['began', entity],
      ['ended', entity],
    ]);
  });

  test('touches the map just when it touches a cell, as deeply, and never by an inner edge', async () => {
    const [lines, random] = [randomLines(2, 24, 0.3), randomOf(9)];
    const [{ world, map }, twin] = [await mapWorld(lines), await boxWorld(lines)];
    const isWall = (x, y) => lines[y]?.[x] === '#';
    const spots = Array.from({ length: 1500 }, () => ({ x: random() * 420 - 20, y: random() * 420 - 20 }));
    const probes = spots
      .filter(({ x, y }) => !isWall(Math.floor(x / TILE), Math.floor(y / TILE)))
      .map((at) => [Transform(at), shape(1 + random() * 14)])
      .map((parts) => [world.spawn(...parts), twin.spawn(...parts)]);
    for (const each of [world, twin]) each.step();
    let several = 0;
    for (const [own, theirs] of probes) {
      const [faces, boxes] = [facesOf(world, own), facesOf(twin, theirs)];
      expect(faces.length > 0).toBe(boxes.length > 0);
      expect(faces.length).toBeLessThanOrEqual(boxes.length);
      if (boxes.length === 1 || (boxes.length > 0 && shape === shapes.circle)) {
        const deepest = (list) => Math.max(...list.map(({ depth }) => depth));
        expect(deepest(faces)).toBeCloseTo(deepest(boxes), 3);
      }
      faces.forEach(({ x, y }, i) => {
        const { cellX, cellY } = map.hitCell(world, world.rowOf(own), i);
        expect(isWall(cellX, cellY)).toBe(true);
        expect(
          (x !== 0 && isWall(cellX + Math.sign(x), cellY)) || (y !== 0 && isWall(cellX, cellY + Math.sign(y))),
        ).toBe(false);
      });
      if (faces.length > 1) several++;
    }
    expect(several).toBeGreaterThan(100);
  });

  test('that is fast first hits the map when and where it would hit a cell', async () => {
    const [lines, random] = [randomLines(4, 24, 0.12), randomOf(3)];
    const [{ world }, twin] = [await mapWorld(lines), await boxWorld(lines)];
    const speed = () => (random() - 0.5) * 30_000;
    const shots = cellsOf(lines, /\./)
      .map((cell, i) => [
        Transform(centreOf(...cell)),
        Velocity({ x: speed(), y: i % 9 ? speed() : 0 }),
        shape(0.5 + random() * 7, { fast: true }),
      ])
      .map((parts) => [world.spawn(...parts), twin.spawn(...parts)]);
    for (const each of [world, twin]) each.step();
    const firstOf = (faces) => faces.sort((a, b) => a.time - b.time)[0];
    const pairs = shots.map(([own, theirs]) => [firstOf(facesOf(world, own)), firstOf(facesOf(twin, theirs))]);
    for (const [face, expected] of pairs) {
      if (!expected) expect(face).toBeUndefined();
      else
        expect(face).toMatchObject({
          time: expect.closeTo(expected.time, 4),
          x: expect.closeTo(expected.x, 2),
          y: expect.closeTo(expected.y, 2),
        });
    }
    expect(pairs.filter(([face]) => face).length).toBeGreaterThan(300);
  });

  test('that is fast has one contact with a thick wall that it crosses at a slant', async () => {
    const { world } = await mapWorld(Array(12).fill('....###.....'));
    const shot = world.spawn(Transform({ x: 8, y: 40 }), Velocity({ x: 9000, y: 6000 }), shape(6, { fast: true }));
    world.step();
    expect(facesOf(world, shot)).toMatchObject([{ x: -1, y: 0, time: expect.closeTo(1 / 3, 5) }]);
  });

  test('that is solid moves among the walls as it would among boxes', async () => {
    const [lines, random] = [randomLines(5, 24, 0.25), randomOf(1)];
    const [{ world }, twin] = [await mapWorld(lines), await boxWorld(lines)];
    const speed = (i) => (random() - 0.5) * (i % 3 ? 300 : 4000);
    const movers = cellsOf(lines, /./)
      .map((cell, i) => [
        Transform(centreOf(...cell)),
        Velocity({ x: speed(i), y: speed(i) }),
        shape(2 + random() * 5, { fast: i % 2 === 0 }),
        Solid({ bounce: i % 4 < 2 ? 1 : 0 }),
      ])
      .map((parts) => [world.spawn(...parts), twin.spawn(...parts)]);
    for (const each of [world, twin]) each.step(20);
    expect(movers.map(([own]) => world.get(own, Transform))).toEqual(
      movers.map(([, theirs]) => twin.get(theirs, Transform)),
    );
  });

  test('whose centre is in a wall has one contact, with the nearest open face', async () => {
    const { world } = await mapWorld(['.....', '.###.', '.###.', '.###.', '.....']);
    const buried = world.spawn(Transform({ x: 40, y: 45 }), shape(4));
    world.step();
    expect(facesOf(world, buried)).toMatchObject([{ x: 0, y: 1, depth: 23 }]);
  });
});

test('every query answers as it would among boxes', async () => {
  for (const share of [0.01, 0.3]) {
    const [lines, random] = [randomLines(7, 40, share), randomOf(2)];
    const [{ world, map, entity }, twin] = [await mapWorld(lines), await boxWorld(lines)];
    const [ball] = [world, twin].map((each) =>
      each.spawn(Transform({ x: 300, y: 300 }), circle({ radius: 40, layer: 2 })),
    );
    const kindOf = (each, found) => (found === NO_ENTITY ? 'none' : each.has(found, Static) ? 'wall' : 'ball');
    for (let i = 0; i < 1000; i++) {
      const at = { x: random() * 900 - 130, y: random() * 900 - 130, mask: i % 10 ? 3 : 2 };
      const maxDistance = i % 2 ? Infinity : random() * 60;
      const radius = i % 5 < 2 ? random() * 30 : 0;
      const ray = { ...at, dx: i % 7 ? random() - 0.5 : 0, dy: random() - 0.5, maxDistance, radius };
      const shape = [
        undefined,
        circle({ radius: random() * 50 }),
        box({ width: random() * 90, height: random() * 30 }),
      ][i % 3];
      const [own, expected] = [world, twin].map((each) => {
        const hit = each.raycast(ray);
        const all = each.raycastAll(ray);
        const kinds = Array.from(all.entity, (found) => kindOf(each, found));
        return {
          all: [...new Set(kinds)].map((kind) => [kind, all.distance[kinds.indexOf(kind)].toFixed(5)]),
          ray: hit && [
            kindOf(each, hit.entity),
            ...[hit.distance, hit.normalX, hit.normalY].map((value) => value.toFixed(5)),
          ],
          nearest: kindOf(each, each.nearest({ ...at, maxDistance })),
          overlap: [...new Set(Array.from(each.overlap(at, shape), (found) => kindOf(each, found)))],
        };
      });
      expect(own).toEqual(expected);
      const hit = twin.raycast(ray);
      if (own.ray?.[0] !== 'wall' || (radius > 0 && hit.distance === 0)) continue;
      const { cellX, cellY } = map.nearestWall(world, hit.x, hit.y);
      expect(twin.get(hit.entity, Transform)).toMatchObject(centreOf(cellX, cellY));
    }
    expect([...world.overlap({ x: 300, y: 300 }, circle({ radius: 900 }))]).toEqual([entity, ball]);
    expect(world.nearest({ x: 0, y: 0, ignore: entity })).toBe(ball);
  }
});

test('a ray does not slip between two walls that touch at a corner', async () => {
  const { world } = await mapWorld(['.#', '#.']);
  expect(world.raycast({ x: 8, y: 8, dx: 1, dy: 1 })).toMatchObject({ x: expect.closeTo(16), y: expect.closeTo(16) });
});

test('`within` finds the map in a parallel system, also once its answers are listed ahead', async () => {
  const [counts, out] = [[], new Uint32Array(4)];
  const run = (rows, _, tick) => rows.forEach((row) => counts.push(tick.within(row, 6, 1, out)));
  const { world } = await mapWorld(ROOM, { systems: [defineSystem({ name: 'look', with: [Velocity], run })] });
  for (const x of [20, 48]) world.spawn(Transform({ x, y: 40 }), Velocity(), circle({ radius: 1 }));
  world.step(4);
  expect(counts).toEqual([1, 0, 1, 0, 1, 0, 1, 0]);
});

test('layers choose who meets the walls, `Solid` on the map makes them bounce, and they go with the map', async () => {
  const { world, map, entity } = await mapWorld(ROOM, { limits: { layer: 4, mask: 2 } });
  world.add(entity, Solid({ bounce: 1 }));
  const throwing = (layer, mask) =>
    world.spawn(Transform({ x: 70, y: 40 }), Velocity({ x: 120 }), circle({ radius: 4, layer, mask }), Solid());
  const balls = [throwing(2, 4), throwing(1, 4), throwing(2, 8)];
  world.step(10);
  expect(balls.map((ball) => world.get(ball, Velocity).x)).toEqual([-120, 120, 120]);
  world.destroy(entity);
  world.step(60);
  expect(world.get(balls[0], Transform).x).toBeLessThan(0);
  expect([world.raycast({ x: 40, y: 40, dx: 0, dy: 1 }), map.nearestWall(world, 0, 0)]).toEqual([null, null]);
});

test('in 3D the walls have no end in z', async () => {
  const { world } = await mapWorld(ROOM, { dimensions: 3 });
  const ball = world.spawn(
    Transform({ x: 40, y: 40, z: 900 }),
    Velocity({ x: 120, z: 60 }),
    circle({ radius: 4 }),
    Solid(),
  );
  world.step(60);
  expect(world.get(ball, Transform)).toMatchObject({ x: expect.closeTo(76, 2), z: expect.closeTo(960, 1) });
  expect(world.raycast({ x: 40, y: 40, z: -50, dx: 0, dy: 3, dz: 4 })).toMatchObject({
    distance: 40,
    normalY: -1,
    normalZ: 0,
  });
});

test('contacts and their cells are the same on three threads, and after a load', async () => {
  const options = { capacity: 13_000, maxContacts: 200_000, seed: 3 };
  const worker = workerFor(new URL('./fixtures/pinball-worker.ts', import.meta.url));
  const [one, three] = [
    await openWorld(pinball, { ...options, threads: 1 }),
    await openWorld(pinball, { ...options, threads: 3, worker }),
  ];
  const stepped = (world) => (
    world.step(6),
    [world.hash(), Buffer.from(world.contacts.normalX.slice().buffer).toString('base64')].join()
  );
  expect(stepped(three) === stepped(one)).toBe(true);
  const snapshot = one.save();
  const expected = stepped(one);
  three.load(snapshot);
  expect(stepped(three) === expected).toBe(true);
  expect(one.columns(Scorer).corners.filter(Boolean).length).toBeGreaterThan(500);
});

test('a crowd that is packed far too tightly pushes nobody into or through a wall', async () => {
  const { world } = await mapWorld(['########', ...Array(6).fill('#......#'), '########']);
  const random = randomOf(6);
  const inside = () => 21 + random() * 86;
  const crowd = Array.from({ length: 600 }, () =>
    world.spawn(Transform({ x: inside(), y: inside() }), circle({ radius: 4 }), Solid()),
  );
  const { x, y } = world.columns(Transform);
  for (let tick = 0; tick < 30; tick++) {
    world.step();
    const offsets = crowd.flatMap((each) => [x, y].map((axis) => Math.abs(axis[world.rowOf(each)] - 64)));
    expect(Math.max(...offsets)).toBeLessThan(44.05);
  }
});

test.each([100, 4000])(
  'walls stop a solid that is spawned %i rows after the map, with no other solid between',
  async (gap) => {
    const { world } = await mapWorld(ROOM);
    for (let i = 0; i < gap; i++) world.spawn();
    const ball = world.spawn(Transform({ x: 48, y: 40 }), Velocity({ y: 60 }), circle({ radius: 4 }), Solid());
    world.step(60);
    expect(world.get(ball, Transform).y).toBeCloseTo(60, 1);
  },
);
