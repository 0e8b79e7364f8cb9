import { box, circle, Solid, Static, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { crowdWorld, deepestOverlap, distance, eachScene, Heading, many, pick, placeOf, placesOf } from './support.ts';
import { spawnAgent, spawnWall, uniform } from './support.ts';

const along = (angle, length) => ({ x: length * Math.cos(angle), y: length * Math.sin(angle) });

test('two that meet step around each other, at any angle, as friends or enemies', async () => {
  const world = await crowdWorld();
  eachScene(world, 60, (scene) => {
    const first = scene < 8 ? (scene * Math.PI) / 4 : uniform(world, 0, 7);
    const second = first + (scene < 30 ? Math.PI : uniform(world, 1, Math.PI));
    const [speed, radius] = [uniform(world, 20, 100), uniform(world, 3, 6)];
    const pair = [first, second].map((angle, i) => {
      const at = { ...along(angle, -speed / 2 - radius), radius, team: i * (scene % 2) };
      return spawnAgent(world, at, Heading({ ...along(angle, speed), speed }));
    });
    let deepest = 0;
    for (let tick = 0; tick < 170; tick++) {
      world.step();
      deepest = Math.max(deepest, deepestOverlap(world, pair));
    }
    expect(deepest).toBeLessThan(0.4);
    for (const [i, angle] of [first, second].entries()) {
      expect(distance(placeOf(world, pair[i]), along(angle, speed)), `scene ${scene}`).toBeLessThan(2);
    }
  });
});

test('one walks round an enemy who stands exactly in its way', async () => {
  const world = await crowdWorld();
  const guard = spawnAgent(world, { x: 0, y: 0, team: 1 });
  const walker = spawnAgent(world, { x: -20, y: 0, vx: 50 });
  world.step(90);
  expect(placeOf(world, walker).x).toBeGreaterThan(40);
  expect(placeOf(world, guard)).toEqual({ x: 0, y: 0 });
});

test('a hundred friends each way get through a corridor that is three wide', async () => {
  const world = await crowdWorld();
  eachScene(world, 4, (scene) => {
    const [radius, speed] = [pick(world, [3, 4, 5]), [25, 50, 50, 120][scene]];
    const half = 105 * radius;
    for (const side of [-1, 1]) spawnWall(world, 0, side * (3 * radius + 1), 100 * half, 2);
    const crowds = [-1, 1].map((side) =>
      many(100, (i) => {
        const [x, y] = [
          side * (10 + Math.floor(i / 3) * 3 * radius),
          ((i % 3) - 1) * 2 * radius * (scene ? world.random() : 1),
        ];
        return spawnAgent(world, { x, y, vx: -side * speed, radius });
      }),
    );
    // Three times as long as the last of them would need in an empty corridor.
    world.step(Math.round((3 * 60 * half) / speed));
    const [rightward, leftward] = crowds.map((crowd) => placesOf(world, crowd).map(({ x }) => x));
    expect(Math.min(...rightward), `scene ${scene}`).toBeGreaterThan(Math.max(...leftward));
  });
});

test('one that walks into a small static goes round it', async () => {
  const world = await crowdWorld();
  eachScene(world, 60, (scene) => {
    const [size, speed] = [uniform(world, 2, 40), pick(world, [30, 60, 400])];
    const shape = scene % 2 ? circle({ radius: size / 2 }) : box({ width: size, height: uniform(world, 2, 40) });
    world.spawn(Transform(), shape, Solid(), Static());
    const angle = scene < 32 ? (Math.floor(scene / 4) * Math.PI) / 4 : uniform(world, 0, 7);
    const goal = along(angle, 70);
    const keepsItsVelocity = scene % 4 < 2;
    const { x: vx, y: vy } = along(angle, speed);
    const walker = spawnAgent(
      world,
      { ...along(angle, -36), vx, vy },
      ...(keepsItsVelocity ? [] : [Heading({ ...goal, speed })]),
    );
    world.step(Math.ceil((200 * 60) / speed));
    const { x, y } = placeOf(world, walker);
    expect(x * Math.cos(angle) + y * Math.sin(angle), `scene ${scene}`).toBeGreaterThan(60);
  });
});

test('one that walks into a long wall of small statics stays where it met the wall', async () => {
  const world = await crowdWorld();
  eachScene(world, 10, () => {
    many(9, (i) => spawnWall(world, 0, (i - 4) * 16, 16, 16));
    const y = uniform(world, -40, 40);
    const walker = spawnAgent(world, { x: -20, y, vx: 60 });
    world.step(60);
    expect(distance(placeOf(world, walker), { x: -12, y })).toBeLessThan(0.05);
  });
});
