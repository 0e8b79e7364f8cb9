import {
  Agent,
  AgentPush,
  box,
  capsule,
  circle,
  Collider,
  orientedColliders,
  Solid,
  Transform,
  Velocity,
} from 'shoal-engine';
import { expect, test } from 'vitest';
import { crowdWorld, deepestOverlap, distance, eachScene, Heading, many, pick, placeOf, placesOf } from './support.ts';
import { spawnAgent, spawnRoom, spawnWall, uniform, WALKER } from './support.ts';
import { twinTick } from './twin.ts';

test('a tick moves each agent as a loop over all pairs does, whatever the sizes, layers and teams', async () => {
  const world = await crowdWorld();
  let neighbours = 0;
  eachScene(world, 4, (scene) => {
    const [centre, half] = [[0, 3000, -700, 50][scene], [110, 150, 200, 260][scene]];
    const crowd = many(400, (i) => {
      const [radius, speed] = [i < scene ? 50 : pick(world, [1, 3, 4, 5, 5, 12]), pick(world, [0, 0, 30, 55])];
      const [x, y] = many(2, () => centre + uniform(world, -half, half));
      const [vx, vy] = many(2, () => uniform(world, -speed, speed));
      const kind = { team: pick(world, [0, 0, 1]), mass: pick(world, [1, 1, 3, 50]), fast: i % 37 === 0 };
      return spawnAgent(world, { x, y, vx, vy, radius, layer: scene % 2 ? pick(world, [0, 2, 4]) : 2, ...kind });
    });
    // A collider that is no agent takes no part.
    many(50, () =>
      world.spawn(Transform({ x: centre + uniform(world, -half, half), y: centre }), circle({ radius: 4, layer: 2 })),
    );

    for (let tick = 0; tick < 3; tick++) {
      const before = crowd.map((entity) => {
        const [at, velocity, push] = [Transform, Velocity, AgentPush].map((component) => world.get(entity, component));
        const step = [velocity.x, velocity.y].map((speed) => Math.fround(speed * Math.fround(world.dt)));
        const { radius } = world.get(entity, Collider);
        return {
          at: [at.x + step[0], at.y + step[1]].map(Math.fround),
          step,
          push: [push.x, push.y],
          drive: push.drive,
          radius,
          ...world.get(entity, Agent),
        };
      });
      world.step();
      const wrong = twinTick(before).filter((expected, i) => {
        neighbours += expected.neighbours;
        const error = distance({ x: expected.at[0], y: expected.at[1] }, placeOf(world, crowd[i]));
        return error > expected.rounding || expected.drive !== world.get(crowd[i], AgentPush).drive;
      });
      expect(wrong).toEqual([]);
    }
  });
  expect(neighbours).toBeGreaterThan(2000);
});

test('a crowd comes to rest and is then still, also in a room that is too small for it', async () => {
  const world = await crowdWorld();
  eachScene(world, 4, (scene) => {
    const isCramped = scene % 2 === 1;
    spawnRoom(world, isCramped ? 36 : 500, 4);
    const crowd = many(100, () => {
      const [x, y] = many(2, () => uniform(world, -30, 30));
      return spawnAgent(world, {
        x,
        y,
        radius: uniform(world, 3, 5),
        mass: uniform(world, 1, 3),
        team: scene < 2 ? 0 : pick(world, [0, 1]),
      });
    });
    world.step(900);
    const places = placesOf(world, crowd);
    world.step(30);
    expect(Math.max(...placesOf(world, crowd).map((at, i) => distance(at, places[i]))), `scene ${scene}`).toBe(0);
    if (!isCramped) expect(deepestOverlap(world, crowd)).toBeLessThan(0.08);
  });
});

test('thousands on one point spread into a disc, with no limit met', async () => {
  const world = await crowdWorld({}, { maxContacts: 100 });
  const crowd = many(2000, (i) => spawnAgent(world, { x: 100, y: -50, team: i % 2 }));
  world.step(600);
  expect(deepestOverlap(world, crowd)).toBeLessThan(0.15);
  const packedRadius = 4 * Math.sqrt(2000 / 0.9);
  expect(Math.max(...placesOf(world, crowd).map((at) => distance(at, { x: 100, y: -50 })))).toBeLessThan(
    1.5 * packedRadius,
  );
});

test('friends who stand make way', async () => {
  const world = await crowdWorld();
  eachScene(world, 6, () => {
    const block = many(100, (i) => spawnAgent(world, { x: Math.floor(i / 10) * 8.2, y: (i % 10) * 8.2 - 37 }));
    const [y, before] = [uniform(world, -10, 10), placesOf(world, block)];
    const walker = spawnAgent(world, { x: -12, y }, Heading({ x: 130, y }));
    world.step(360);
    expect(placeOf(world, walker).x).toBeGreaterThan(125);
    const moved = placesOf(world, block).map((at, i) => distance(at, before[i]));
    expect(Math.max(...moved)).toBeGreaterThan(2);
    // They step aside, and are not swept along.
    expect(Math.max(...moved)).toBeLessThan(40);
  });
});

test('a line of enemies who stand holds a gap against a crowd, and is not moved at all', async () => {
  const world = await crowdWorld();
  eachScene(world, 6, () => {
    const [spacing, speed] = [uniform(world, 8, 10.5), uniform(world, 30, 200)];
    for (const side of [-1, 1]) spawnWall(world, 0, side * (2.5 * spacing + 500), 16, 1000);
    const line = many(5, (i) => spawnAgent(world, { x: 0, y: (i - 2) * spacing, team: 1 }));
    const before = placesOf(world, line);
    const crowd = many(150, (i) => {
      const at = { x: -20 - 9 * Math.floor(i / 15), y: (i % 15) * 9 - 63, mass: uniform(world, 1, 3) };
      return spawnAgent(world, at, Heading({ x: 60, y: 0, speed }));
    });
    world.step(400);
    expect(placesOf(world, line)).toEqual(before);
    const front = Math.max(...placesOf(world, crowd).map(({ x }) => x));
    expect(front).toBeLessThan(-3);
    expect(front).toBeGreaterThan(-12);
  });
});

test('an enemy who stands is not pushed by one who stands and is pushed into it', async () => {
  const world = await crowdWorld();
  for (const side of [-1, 1]) spawnWall(world, 0, side * 54.05, 400, 100);
  const guard = spawnAgent(world, { x: 0, y: 0, team: 1 });
  const [pushed] = [-10, -19].map((x) => spawnAgent(world, { x, y: 0 }));
  spawnAgent(world, { x: -40, y: 0, vx: 50 });
  world.step(120);
  expect(placeOf(world, pushed).x).toBeGreaterThan(-8.5);
  expect(placeOf(world, guard)).toEqual({ x: 0, y: 0 });
});

test('a much heavier agent shoves friends and enemies aside, whatever their sizes', async () => {
  const world = await crowdWorld();
  eachScene(world, 6, (scene) => {
    const [radius, small] = [
      [4, 4],
      [40, 4],
      [60, 2],
    ][scene % 3];
    const field = many(144, (i) => {
      const at = { x: Math.floor(i / 12) * 2.2 * small, y: ((i % 12) - 5.4) * 2.2 * small };
      return spawnAgent(world, { ...at, radius: small, team: scene < 3 ? 0 : 1 });
    });
    const start = { x: -radius - 2 * small, y: uniform(world, -3, 3) };
    const giant = spawnAgent(world, { ...start, vx: 60, radius, mass: 1000 });
    for (let tick = 0; tick < 200; tick++) {
      world.step();
      const at = placeOf(world, giant);
      expect(Math.min(...placesOf(world, field).map((other) => distance(at, other)))).toBeGreaterThan(
        radius + small / 2,
      );
    }
    expect(distance(placeOf(world, giant), { x: start.x + 200, y: start.y })).toBeLessThan(10);
  });
});

test.each([
  ['a circle', circle({ radius: 20 }), 19],
  ['a box', box({ width: 10, height: 60 }), 0],
  ['a capsule', capsule({ length: 30, radius: 10 }), 9],
])('%s that is a moving solid shoves agents, and is not pushed by them', async (_, shape, reach) => {
  const world = await crowdWorld({ plugins: [orientedColliders] });
  eachScene(world, 3, (scene) => {
    const crowd = many(60, () =>
      spawnAgent(world, { x: uniform(world, 0, 60), y: uniform(world, -20, 20), team: scene, mass: 100 }),
    );
    const ghost = spawnAgent(world, { x: 150, y: 300, layer: 4 });
    const [plough, other] = [0, 300].map((y) => {
      const entity = world.spawn(Transform({ x: -40, y }), Velocity({ x: 120 }), shape, Solid({ mass: 0.01 }));
      world.set(entity, Collider, { mask: WALKER });
      return entity;
    });
    const inside = () =>
      world.overlap(
        { ...placeOf(world, plough), mask: WALKER },
        reach ? circle({ radius: reach - 4 }) : box({ width: 2, height: 52 }),
      );
    for (let tick = 0; tick < 120; tick++) {
      world.step();
      expect([...inside()]).toEqual([]);
    }
    expect(placeOf(world, plough)).toEqual({ x: placeOf(world, other).x, y: 0 });
    expect(world.get(plough, Velocity).x).toBe(120);
    expect(placeOf(world, ghost)).toEqual({ x: 150, y: 300 });
    expect(crowd.every((entity) => world.get(entity, Velocity).x === 0)).toBe(true);
  });
});
