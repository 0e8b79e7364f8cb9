import {
  circle,
  Confine,
  orientedBox,
  orientedColliders,
  Player,
  Solid,
  Static,
  tilemap,
  Transform,
  Velocity,
} from 'shoal-engine';
import { expect, test } from 'vitest';
import {
  crowdWorld,
  eachScene,
  Heading,
  many,
  pick,
  placeOf,
  placesOf,
  spawnAgent,
  spawnRoom,
  spawnWall,
} from './support.ts';
import { uniform, WALKER } from './support.ts';

/** Agents of every kind around the origin, at speeds from a crawl to a room's width in each tick. */
function spawnRabble(world, count, half, ...parts) {
  return many(count, (i) => {
    const speed = pick(world, [0, 50, 240, 2000, 1e5]);
    const [x, y, vx, vy] = [half, half, speed, speed].map((most) => uniform(world, -most, most));
    const [radius, mass] = i === 0 ? [12, 1e4] : [uniform(world, 1, 5), pick(world, [1, 30])];
    return spawnAgent(world, { x, y, vx, vy, radius, mass, team: i % 3, fast: i % 11 === 5 }, ...parts);
  });
}

/** Steps with new headings now and then, and returns the first place that `isInside` refuses. */
function firstLeak(world, crowd, ticks, isInside) {
  for (let tick = 0; tick < ticks; tick++) {
    for (const entity of tick % 15 === 14 ? crowd : []) {
      const { x, y } = world.get(entity, Velocity);
      world.set(entity, Velocity, { x: -y, y: x });
    }
    world.step();
    const leak = placesOf(world, crowd).find((at) => !isInside(at));
    if (leak) return { tick, ...leak };
  }
}

test('walls hold, however thin, in a room that is packed far too full', async () => {
  const world = await crowdWorld();
  eachScene(world, 8, (scene) => {
    spawnRoom(world, 30, [0.001, 0.1, 2, 50][scene % 4]);
    const crowd = spawnRabble(world, scene < 4 ? 20 : 200, 17);
    expect(firstLeak(world, crowd, 60, ({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) < 29.1)).toBeUndefined();
  });
});

test('a thin wall holds a crowd that presses on it, and a solid that ploughs them into it', async () => {
  const world = await crowdWorld();
  spawnWall(world, 0, 0, 0.01, 4000);
  const crowd = many(500, (i) =>
    spawnAgent(world, { x: -6 - Math.floor(i / 10) * 8, y: (i % 10) * 8 - 36 }, Heading({ x: 50, speed: 200 })),
  );
  world.spawn(Transform({ x: -450 }), Velocity({ x: 200 }), circle({ radius: 40, mask: WALKER }), Solid());
  expect(firstLeak(world, crowd, 180, ({ x }) => x < -3.99)).toBeUndefined();
});

test('slanted and round walls hold', async () => {
  const world = await crowdWorld({ plugins: [orientedColliders] });
  eachScene(world, 4, () => {
    const angles = many(3, (i) => i * 2.094).map((angle, _, all) => angle + (all.turn ??= uniform(world, 0, 2)));
    for (const rotation of angles) {
      const at = { x: 40 * Math.cos(rotation), y: 40 * Math.sin(rotation), rotation };
      world.spawn(Transform(at), orientedBox({ width: 0.1, height: 300 }), Solid(), Static());
    }
    world.spawn(Transform({ x: 30 }), circle({ radius: 6 }), Solid(), Static());
    const isInside = ({ x, y }) =>
      Math.hypot(x - 30, y) > 6 && angles.every((angle) => x * Math.cos(angle) + y * Math.sin(angle) < 39.5);
    expect(firstLeak(world, spawnRabble(world, 100, 12), 60, isInside)).toBeUndefined();
  });
});

test("a map's walls hold", async () => {
  const map = tilemap({ maxWidth: 16, maxHeight: 16 });
  const world = await crowdWorld({ plugins: [map] });
  map.create(world, { width: 16, height: 16, tileSize: 4, x: -32, y: -32 });
  for (let i = 0; i < 16; i++)
    for (const edge of [0, 15])
      [
        [i, edge],
        [edge, i],
      ].forEach(([x, y]) => map.setWall(world, x, y, true));
  expect(
    firstLeak(world, spawnRabble(world, 150, 15), 120, ({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) < 27.1),
  ).toBeUndefined();
});

test.each(['clamp', 'bounce', 'wrap'])(
  'Confine.%s keeps agents in bounds, and takes none through a wall',
  async (mode) => {
    const world = await crowdWorld({ bounds: { minX: -40, minY: -40, maxX: 40, maxY: 40 } });
    eachScene(world, 3, () => {
      for (const x of [-30, 30]) spawnWall(world, x, 0, 0.1, 400);
      const crowd = spawnRabble(world, 150, 17, Confine[mode]());
      expect(firstLeak(world, crowd, 60, ({ x, y }) => Math.abs(x) < 29 && Math.abs(y) <= 40)).toBeUndefined();
    });
  },
);

test('an agent wraps, and one that a wall stops short of the edge is not destroyed', async () => {
  const world = await crowdWorld({ bounds: { minX: 0, minY: 0, maxX: 100, maxY: 100 } });
  spawnWall(world, 90, 10, 1, 20);
  const wrapping = spawnAgent(world, { x: 95, y: 50, vx: 600 }, Confine.wrap());
  const [stopped, leaving] = [10, 80].map((y) =>
    spawnAgent(world, { x: 80, y, vx: 1800, radius: 1 }, Confine.destroy()),
  );
  world.step();
  expect(placeOf(world, wrapping).x).toBeCloseTo(5);
  expect([world.isAlive(stopped), world.isAlive(leaving)]).toEqual([true, false]);
});

test('one that is put inside a wall comes out, and then stands', async () => {
  const world = await crowdWorld();
  eachScene(world, 20, (scene) => {
    if (scene % 2) many(25, (i) => spawnWall(world, (i % 5) * 16 - 32, Math.floor(i / 5) * 16 - 32, 16, 16));
    else spawnWall(world, 0, 0, 80, 80);
    const [x, y] = many(2, () => (scene < 2 ? 0 : uniform(world, -42, 42)));
    const agent = spawnAgent(world, { x, y });
    world.step(2);
    const at = placeOf(world, agent);
    expect(Math.hypot(...[at.x, at.y].map((value) => Math.max(Math.abs(value) - 40, 0)))).toBeGreaterThan(3.98);
    world.step(5);
    expect(placeOf(world, agent)).toEqual(at);
  });
});

test("a wall stops an agent by the wall's mask alone, and sees the circle's offset and scale", async () => {
  const world = await crowdWorld();
  spawnWall(world, 50, 0, 2, 1000, { mask: WALKER });
  const [stopped, ghost] = [WALKER, 4].map((layer, i) => spawnAgent(world, { x: 0, y: 50 * i, vx: 60, layer }));
  const offset = spawnAgent(world, { x: 0, y: 100, vx: 60, offsetX: 5 }, Transform({ scaleX: 2, scaleY: 2 }));
  world.step(100);
  expect([stopped, ghost, offset].map((entity) => placeOf(world, entity).x)).toEqual(
    [45, 100, 31].map((x) => expect.closeTo(x, 1)),
  );
  expect(world.get(stopped, Velocity).x).toBe(60);
  expect(world.contacts.count).toBe(0);
});

test('a Player that is an agent slides along a wall and pushes friends aside', async () => {
  const world = await crowdWorld();
  spawnWall(world, 20, 0, 0.1, 1000);
  const player = spawnAgent(world, { x: 0, y: 0 }, Player({ speed: 300 }));
  const friend = spawnAgent(world, { x: 14, y: 50 });
  for (let sequenceId = 0; sequenceId < 60; sequenceId++) {
    world.input(player, { sequenceId, moveX: 0.8, moveY: 0.6 });
    world.step();
  }
  expect(placeOf(world, player).x).toBeCloseTo(15.95, 1);
  expect(placeOf(world, player).y).toBeGreaterThan(120);
  expect(placeOf(world, friend)).not.toEqual({ x: 14, y: 50 });
});
