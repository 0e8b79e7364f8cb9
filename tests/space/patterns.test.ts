import { childOf, Confine, NO_ENTITY, Pattern, Static, Transform, Velocity } from 'shoal-engine';
import { Euler, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const near = (x, y, z = 0) => ({ x: expect.closeTo(x, 2), y: expect.closeTo(y, 2), z: expect.closeTo(z, 2) });

function pathOf(world, entity, ticks) {
  return Array.from({ length: ticks }, () => (world.step(), world.worldPosition(entity)));
}

test.each(['sine', 'zigzag'])(
  'a %s from (800, 300) facing π reaches both sides and ends at (700, 300)',
  async (kind) => {
    const world = await worldOf();
    const wave = Pattern[kind]({ speed: 100, amplitude: 50, frequency: 1.5 });
    const path = pathOf(world, world.spawn(Transform({ x: 800, y: 300, rotation: Math.PI }), wave), 60);
    const heights = path.map(({ y }) => y);
    expect(path[59]).toEqual(near(700, 300));
    expect([Math.min(...heights), Math.max(...heights)]).toEqual([expect.closeTo(250, 3), expect.closeTo(350, 3)]);
    expect(heights[4]).toBeCloseTo(kind === 'sine' ? 300 - 50 * Math.SQRT1_2 : 275, 3);
  },
);

test('neighbouring rows each follow their own formula, and other rows keep their velocity', async () => {
  const world = await worldOf({ tickRate: 50 });
  const expected = new Map();
  for (let i = 0; i < 9; i++) {
    const [speed, amplitude, frequency, phase, rotation] = [10 * i, 5 + i, 0.3 * i, i - 4, 0.9 * i];
    const side = amplitude * (Math.sin(2 * Math.PI * frequency + phase) - Math.sin(phase));
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    const entity = world.spawn(Pattern.sine({ speed, amplitude, frequency, phase }), Transform({ rotation }));
    expected.set(entity, near(speed * cos - side * sin, speed * sin + side * cos));
    if (i % 4 === 0) expected.set(world.spawn(Transform(), Velocity({ y: i })), near(0, i));
    if (i % 4 === 1) expected.set(world.spawn(Pattern.linear({ speed })), near(speed, 0));
    if (i % 4 === 2) expected.set(world.spawn(Pattern.linear({ speed }), Static()), near(0, 0));
  }
  world.step(50);
  for (const [entity, position] of expected) expect(world.worldPosition(entity)).toEqual(position);
});

test('a wave is as exact after ten hours as at the start', async () => {
  const world = await worldOf();
  const wave = Pattern.sine({ speed: 0, amplitude: 50, frequency: 1.5 });
  const [young, old] = [world.spawn(wave), world.spawn(wave, Pattern({ age: 10 * 3600 * 60 }))];
  world.step(7);
  expect(world.worldPosition(old).y).toBeCloseTo(world.worldPosition(young).y, 5);
  expect(world.worldPosition(old).y).toBeCloseTo(50 * Math.sin((2 * Math.PI * 1.5 * 7) / 60), 4);
});

test('a follower faces its target, stops on it, and flies on once it has died', async () => {
  const world = await worldOf();
  const target = world.spawn(Transform({ x: -20 }), childOf(world.spawn(Transform({ x: -10, y: 40 }))));
  const hunter = world.spawn(Pattern.follow({ speed: 100, target }));
  const path = pathOf(world, hunter, 15);
  expect(path[14]).toEqual(near(-15, 20));
  expect(world.get(hunter, Transform).rotation).toBeCloseTo(Math.atan2(4, -3), 5);
  world.step(30);
  expect(world.worldPosition(hunter)).toEqual(near(-30, 40));
  world.destroy(target);
  world.set(hunter, Transform, { rotation: 0 });
  world.step(60);
  expect(world.worldPosition(hunter)).toEqual(near(70, 40));
});

test.each([2, 3])(
  'a follower under a turned, scaled parent reaches its target in %i dimensions',
  async (dimensions) => {
    const world = await worldOf({ dimensions });
    const target = world.spawn(Transform({ x: 12, y: -7, z: 5 }));
    const parent = world.spawn(Transform({ x: 3, rotation: 1, rotationX: 2, scaleY: -2 }));
    const hunter = world.spawn(Pattern.follow({ speed: 100, target }), childOf(parent));
    world.step(30);
    expect(world.distanceTo(hunter, target)).toBeLessThan(1e-4);
  },
);

test("in 3D a pattern moves along the entity's own x axis", async () => {
  const world = await worldOf({ dimensions: 3 });
  const entity = world.spawn(Transform({ rotationX: 0.4, rotationY: 1.1, rotation: 2 }), Pattern.linear({ speed: 9 }));
  world.step(60);
  expect(world.worldPosition(entity)).toEqual(near(...new Vector3(9, 0, 0).applyEuler(new Euler(0.4, 1.1, 2))));
});

test('a missing, misspelt or non-finite option is refused by name', () => {
  expect(() => Pattern.sine({ speed: 1, amplitude: 2 })).toThrow(shoalError('INVALID_ARGUMENT', /frequency/));
  expect(() => Pattern.linear({ speed: 1, amplitude: 2 })).toThrow(shoalError('INVALID_ARGUMENT', /amplitude/));
  expect(() => Pattern.follow({ speed: NaN, target: NO_ENTITY })).toThrow(shoalError('INVALID_VALUE', /Pattern.speed/));
});

test.each([
  [2, 60, { rotation: 0 }],
  [2, 60, { rotation: -2 }],
  [2, -90, { rotation: 0.7 }],
  [3, 60, { rotation: 0.7, rotationX: 0.4, rotationY: -0.9 }],
])(
  'a linear pattern bounces at the bounds as a velocity does: %i dimensions, speed %i, %o',
  async (dimensions, speed, turn) => {
    const bounds = { minX: 0, minY: 0, maxX: 100, maxY: 100, ...(dimensions === 3 && { minZ: 0, maxZ: 100 }) };
    const world = await worldOf({ dimensions, bounds });
    const start = Transform({ x: 50.5, y: 50.5, z: 50.5, ...turn });
    const velocity = new Vector3(speed, 0, 0).applyEuler(new Euler(turn.rotationX, turn.rotationY, turn.rotation));
    const patterned = world.spawn(start, Pattern.linear({ speed }), Confine.bounce());
    const plain = world.spawn(start, Velocity({ ...velocity }), Confine.bounce());
    for (let second = 0; second < 5; second++) {
      world.step(60);
      const { x, y, z } = world.worldPosition(plain);
      expect(world.worldPosition(patterned)).toEqual(near(x, y, z));
    }
  },
);

test.each(['sine', 'zigzag', 'follow'])('a %s pattern comes back from the bounds', async (mode) => {
  const world = await worldOf({ bounds: { minX: 0, minY: -50, maxX: 100, maxY: 50 } });
  const options = mode === 'follow' ? { target: NO_ENTITY } : { amplitude: 10, frequency: 1 };
  const entity = world.spawn(Transform({ x: 50 }), Pattern[mode]({ speed: 60, ...options }), Confine.bounce());
  world.step(120);
  expect(world.worldPosition(entity).x).toBeCloseTo(30, 2);
});
