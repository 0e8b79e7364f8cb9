import fc from 'fast-check';
import { childOf, circle, Confine, Pattern, Static, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { captureWarnings, worldOf } from '../support/worlds.ts';

const bounds = { minX: 0, minY: -50, maxX: 100, maxY: 50 };

test.each([2, 3])('in %i dimensions, exactly the rows with a Velocity and no Static move by it', async (dimensions) => {
  const world = await worldOf({ dimensions, tickRate: 32 });
  const vector = fc.record(
    Object.fromEntries(['x', 'y', 'z'].map((axis) => [axis, fc.integer({ min: -999, max: 999 })])),
  );
  const body = fc.record({ at: vector, speed: vector, kind: fc.constantFrom('moving', 'static', 'stopped') });
  const holds = (bodies) => {
    world.reset();
    const entities = bodies.map(({ at, speed, kind }) => {
      const entity = world.spawn(Transform(at), Velocity(speed), ...(kind === 'static' ? [Static()] : []));
      if (kind === 'stopped') world.remove(entity, Velocity);
      return entity;
    });
    world.step(4);
    bodies.forEach(({ at, speed, kind }, i) => {
      const after = (axis, counts = true) => at[axis] + (kind === 'moving' && counts ? speed[axis] / 8 : 0);
      expect(world.get(entities[i], Transform)).toMatchObject({
        x: after('x'),
        y: after('y'),
        z: after('z', dimensions === 3),
      });
    });
  };
  fc.assert(fc.property(fc.array(body, { maxLength: 80, size: 'max' }), holds), { seed: 1, numRuns: 15 });
});

test('a spin keeps its direction and its precision through many turns', async () => {
  const world = await worldOf();
  const entity = world.spawn(Transform(), Velocity({ spin: 50 }));
  world.step(6000);
  const { rotation } = world.get(entity, Transform);
  expect(Math.abs(rotation)).toBeLessThan(2 * Math.PI);
  expect(Math.hypot(Math.cos(rotation) - Math.cos(5000), Math.sin(rotation) - Math.sin(5000))).toBeLessThan(0.002);
});

test.each([
  ['bounce', { x: 97, y: -47 }, { x: -300, y: 240 }],
  ['clamp', { x: 100, y: -50 }, { x: 300, y: -240 }],
  ['wrap', { x: 3, y: 47 }, { x: 300, y: -240 }],
])('Confine.%s handles a centre that leaves by two sides at once', async (mode, position, velocity) => {
  const world = await worldOf({ bounds });
  const entity = world.spawn(Transform({ x: 98, y: -49 }), Velocity({ x: 300, y: -240 }), Confine[mode]());
  world.step();
  expect(world.get(entity, Transform)).toMatchObject(position);
  expect(world.get(entity, Velocity)).toMatchObject(velocity);
});

test('an entity ends up inside the bounds from anywhere, at any speed, on every axis', async () => {
  const world = await worldOf({ dimensions: 3, bounds: { ...bounds, minZ: 5, maxZ: 6 } });
  const far = fc.float({ min: Math.fround(-1e37), max: Math.fround(1e37), noNaN: true });
  const vector = fc.record({ x: far, y: far, z: far });
  const holds = (at, speed, mode) => {
    const entity = world.spawn(Transform(at), Velocity(speed), Confine[mode]());
    world.step();
    const { x, y, z } = world.worldPosition(entity);
    return x >= 0 && x <= 100 && y >= -50 && y <= 50 && z >= 5 && z <= 6;
  };
  fc.assert(fc.property(vector, vector, fc.constantFrom('bounce', 'clamp', 'wrap'), holds), { seed: 1, numRuns: 300 });
});

test('Confine.destroy takes an entity and its children once its centre is past the edge', async () => {
  const world = await worldOf({ bounds });
  const ship = world.spawn(Transform({ x: 99 }), Velocity({ x: 60 }), Confine.destroy());
  world.spawn(Transform({ x: -500 }), Confine.destroy(), childOf(ship));
  world.spawn(Transform({ x: -500 }), Confine.destroy(), Static());
  world.step();
  expect(world.count).toBe(3);
  world.step();
  expect([world.count, world.isAlive(ship)]).toEqual([1, false]);
});

test('Confine without bounds warns once', async () => {
  const warnings = captureWarnings();
  (await worldOf()).spawnMany(3, Transform(), Confine.wrap());
  expect(warnings).toEqual([expect.stringMatching(/"bounds"/)]);
});

test.each([NaN, Infinity, -Infinity])('%d written straight into a position spoils no other entity', async (bad) => {
  captureWarnings();
  const world = await worldOf({ bounds });
  const victims = ['bounce', 'clamp', 'wrap'].map((mode) =>
    world.spawn(Transform(), Velocity({ x: 60 }), Confine[mode](), circle({ radius: 1 })),
  );
  const neighbour = world.spawn(Transform(), Velocity({ x: 60 }), Confine.bounce(), circle({ radius: 1 }));
  const hunter = world.spawn(Pattern.follow({ speed: 60, target: victims[0] }));
  world.spawn(Transform(), childOf(victims[1]));
  for (const victim of victims) world.columns(Transform).x[world.rowOf(victim)] = bad;
  world.step(10);
  expect([neighbour, hunter].map((entity) => world.worldPosition(entity).x)).toEqual([10, 10]);
});
