import fc from 'fast-check';
import { box, childOf, circle, Confine, defineSystem, Player, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { movementMemory } from '../../src/features/physics/movement/memory.ts';
import { worldOf } from '../support/worlds.ts';

const wall = (min, max) => [Transform(), box({ min, max }), Static(), Solid()];
const near = (value) => expect.closeTo(value, 3);

/** A system that sets every velocity anew in each tick, as steering does. */
function steer(velocityAt) {
  return defineSystem({
    name: 'steer',
    reads: { at: Transform },
    writes: { velocity: Velocity },
    run(rows, { at, velocity }) {
      for (const row of rows) [velocity.x[row], velocity.y[row]] = velocityAt(at.x[row], at.y[row]);
    },
  });
}

describe.each([
  [2, 'x'],
  [3, 'z'],
])('in %i dimensions', (dimensions, axis) => {
  const ball = (at, speed, solid) => [
    Transform({ [axis]: at }),
    Velocity({ [axis]: speed }),
    circle({ radius: 5 }),
    Solid(solid),
  ];

  test('solids part in inverse proportion to mass, and contacts are as detected', async () => {
    const world = await worldOf({ dimensions });
    const pair = [world.spawn(...ball(0, 0, { mass: 1 })), world.spawn(...ball(6, 0, { mass: 3 }))];
    world.step();
    expect(pair.map((e) => world.get(e, Transform)[axis])).toEqual([near(-3), near(7)]);
    expect(world.contacts.depth[0]).toBe(4);
  });

  test.each([
    [0, [15, 15]],
    [1, [-30, 30]],
  ])('with a bounce of %i they keep their momentum', async (bounce, speeds) => {
    const world = await worldOf({ dimensions });
    const pair = [world.spawn(...ball(0, 60, { mass: 1, bounce })), world.spawn(...ball(10.5, 0, { mass: 3 }))];
    world.step();
    expect(pair.map((e) => world.get(e, Velocity)[axis])).toEqual(speeds.map(near));
  });

  test('a fast solid stops at a wall and slides along it', async () => {
    const world = await worldOf({ dimensions });
    const [min, max] = [50, 51].map((face, i) => ['x', 'y', 'z'].map((name) => (name === axis ? face : 200 * i - 100)));
    world.spawn(...wall(min, max));
    const e = world.spawn(
      Transform(),
      Velocity({ [axis]: 6000, y: 600 }),
      circle({ radius: 0.5, fast: true }),
      Solid(),
    );
    world.step();
    expect(world.get(e, Transform)).toMatchObject({ [axis]: near(49.5), y: near(10) });
    expect(world.get(e, Velocity)).toMatchObject({ [axis]: near(0), y: near(600) });
  });
});

test('a solid ignores what is not solid, and keeps a velocity that parts it', async () => {
  const world = await worldOf();
  const ghost = world.spawn(Transform({ y: 1 }), circle({ radius: 5 }));
  const leaving = world.spawn(Transform(), Velocity({ x: -60 }), circle({ radius: 5 }), Solid());
  world.spawn(...wall([2, -50], [20, 50]));
  world.step();
  expect(world.get(ghost, Transform)).toMatchObject({ x: 0, y: 1 });
  expect(world.get(leaving, Transform)).toMatchObject({ x: near(-3), y: 0 });
  expect(world.get(leaving, Velocity).x).toBe(-60);
});

test('a solid child pushes others, but neither its own root nor itself', async () => {
  const world = await worldOf();
  const solid = [circle({ radius: 5 }), Solid()];
  const root = world.spawn(Transform(), ...solid);
  const child = world.spawn(Transform({ x: 8 }), ...solid, childOf(root));
  const other = world.spawn(Transform({ x: 16 }), ...solid);
  world.step();
  expect([root, child, other].map((e) => world.worldPosition(e).x)).toEqual([0, 8, near(18)]);
});

test.each([
  ['box', box({ width: 8, height: 8 })],
  ['circle', circle({ radius: 4 })],
])('a %s pressed onto a floor of tiles slides across the seams', async (_, shape) => {
  const world = await worldOf({ systems: [steer(() => [90, 200])] });
  for (let x = 0; x < 400; x += 16) world.spawn(...wall([x, 0], [x + 16, 16]));
  const e = world.spawn(Transform({ x: 4, y: -4 }), Velocity(), shape, Solid());
  for (let tick = 1; tick <= 200; tick++) {
    world.step();
    expect(world.get(e, Transform)).toMatchObject({ x: expect.closeTo(4 + 1.5 * tick, 1), y: near(-4) });
  }
});

test.each([
  ['slow', 300, false],
  ['fast', 6000, true],
])('a %s Player stops at a thin wall and slides along its tiles', async (_, speed, fast) => {
  const world = await worldOf();
  for (let y = -16; y < 1000; y += 16) world.spawn(...wall([50, y], [51, y + 16]));
  const player = world.spawn(Transform({ x: 46 }), Player({ speed }), box({ width: 8, height: 8, fast }), Solid());
  for (let tick = 1; tick <= 10; tick++) {
    world.input(player, { sequenceId: tick, moveX: 0.8, moveY: 0.6 });
    world.step();
    expect(world.get(player, Transform)).toMatchObject({ x: near(46), y: near((0.6 * speed * tick) / 60) });
  }
});

test('a crowd squeezes nothing through a thin wall', async () => {
  const crowds = fc.record({ seed: fc.nat(), speed: fc.integer({ min: 30, max: 200 }), heaviest: fc.nat(1000) });
  await fc.assert(
    fc.asyncProperty(crowds, async ({ seed, speed, heaviest }) => {
      const world = await worldOf({ systems: [steer((_, y) => [speed, -y])] }, { seed });
      for (let y = -1600; y < 1600; y += 16) world.spawn(...wall([0, y], [1, y + 16]));
      const crowd = Array.from({ length: 300 }, (_, i) =>
        world.spawn(
          Transform({ x: -5 - 150 * world.random(), y: 150 * (world.random() - 0.5) }),
          Velocity(),
          i % 2 ? circle({ radius: 3 }) : box({ width: 6, height: 6 }),
          Solid({ mass: 1 + heaviest * world.random() ** 4 }),
        ),
      );
      const { x } = world.columns(Transform);
      let furthest = -Infinity;
      for (let tick = 0; tick < 200; tick++) {
        world.step();
        furthest = Math.max(furthest, ...crowd.map((e) => x[world.rowOf(e)]));
      }
      expect(furthest).toBeCloseTo(-3, 1);
    }),
    { seed: 3, numRuns: 10, endOnFailure: true },
  );
});

test('a heap of solids spreads out around its centre of mass', async () => {
  const world = await worldOf();
  const heap = Array.from({ length: 200 }, () =>
    world.spawn(Transform({ x: 40 * world.random(), y: 40 * world.random() }), circle({ radius: 3 }), Solid()),
  );
  const meanX = () => heap.reduce((sum, e) => sum + world.get(e, Transform).x, 0) / heap.length;
  const before = meanX();
  world.step(300);
  expect(Math.max(0, ...world.contacts.depth)).toBeLessThan(0.05);
  expect(meanX()).toBeCloseTo(before, 0);
});

test('a solid that is pressed on a floor wraps at the bounds, and loses no distance', async () => {
  const world = await worldOf({ bounds: { minX: 0, minY: 0, maxX: 100, maxY: 100 } });
  world.spawn(Transform({ x: 50, y: 60 }), box({ width: 200, height: 10 }), Solid(), Static());
  const slider = world.spawn(Transform({ x: 90, y: 52 }), Velocity(), circle({ radius: 3 }), Solid(), Confine.wrap());
  for (let tick = 0; tick < 5; tick++) {
    world.set(slider, Velocity, { x: 240, y: 600 });
    world.step();
  }
  expect(world.get(slider, Transform)).toMatchObject({ x: expect.closeTo(10, 2), y: expect.closeTo(52, 2) });
});

test('a solid that grazes a corner on its way out still wraps, and one that a wall stops is not drawn as jumping', async () => {
  const world = await worldOf({ bounds: { minX: 0, minY: 0, maxX: 100, maxY: 100 } });
  const wrapper = (at, velocity, radius) =>
    world.spawn(Transform(at), Velocity(velocity), circle({ radius }), Solid(), Confine.wrap());
  world.spawn(Transform({ x: 102.8997, y: 50 }), box({ width: 0.1, height: 0.1 }), Solid(), Static());
  world.spawn(Transform({ x: 99, y: 10 }), box({ width: 1, height: 10 }), Solid(), Static());
  const grazer = wrapper({ x: 99.8054, y: 50.0547 }, { x: 45.294, y: 126.133 }, 3);
  const stopped = wrapper({ x: 97.5, y: 10 }, { x: 300, y: 60 }, 1);
  const free = wrapper({ x: 99, y: 80 }, { x: 60 * 4010 }, 1);
  world.step();
  const [grazerX, ...others] = [grazer, stopped, free].map((each) => world.get(each, Transform).x);
  expect(grazerX).toSatisfy((x) => x >= 0 && x <= 100);
  expect(others).toEqual([expect.closeTo(97.5, 2), expect.closeTo(9, 2)]);
  const { jumped } = world.simulation.context.heap.get(movementMemory);
  expect([stopped, free].map((each) => jumped[world.rowOf(each)])).toEqual([0, 1]);
});
