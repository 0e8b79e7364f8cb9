import { box, circle, collision, Confine, defineSerialSystem, movement, Player, RealVelocity } from 'shoal-engine';
import { realVelocities, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

const plugins = [realVelocities];
const near = (x, y, z = 0) => ({ x: expect.closeTo(x, 1), y: expect.closeTo(y, 1), z: expect.closeTo(z, 1) });

test.each([2, 3])('in a jam in %i dimensions it is how far each solid got in the tick', async (dimensions) => {
  const world = await worldOf({ plugins, dimensions });
  world.spawn(Transform({ x: 60 }), box({ width: 20, height: 400, depth: 400 }), Solid(), Static());
  const anywhere = () => Transform({ x: 40 * world.random(), y: 60 * world.random(), z: 10 * world.random() });
  const crowd = Array.from({ length: 70 }, () =>
    world.spawn(anywhere(), circle({ radius: 4 }), Solid(), RealVelocity()),
  );
  for (let tick = 0; tick < 20; tick++) {
    for (const each of crowd) world.add(each, Velocity({ x: 120 }));
    const before = crowd.map((each) => world.get(each, Transform));
    world.step();
    crowd.forEach((each, i) => {
      const speeds = ['x', 'y', 'z'].map((axis) => 60 * (world.get(each, Transform)[axis] - before[i][axis]));
      expect(world.get(each, RealVelocity)).toEqual(near(...speeds));
    });
  }
  expect(Math.min(...crowd.map((each) => Math.abs(world.get(each, RealVelocity).x)))).toBeLessThan(1);
});

test('a wrap and a teleport do not count, and a player’s input does', async () => {
  const hop = defineSerialSystem({
    name: 'hop',
    after: [movement],
    before: [collision],
    run: (world) => world.teleport(hopper, { x: 70, y: 70 }),
  });
  const world = await worldOf({ plugins, systems: [hop], bounds: { minX: 0, minY: 0, maxX: 100, maxY: 100 } });
  const hopper = world.spawn(Transform({ x: 5, y: 5 }), Velocity({ y: 30 }), RealVelocity());
  const wrapper = world.spawn(
    Transform({ x: 99, y: 1 }),
    Velocity({ x: 120, y: -120 }),
    Confine.wrap(),
    RealVelocity(),
  );
  const player = world.spawn(Transform({ x: 50, y: 50 }), Player({ speed: 90 }), RealVelocity());
  world.input(player, { sequenceId: 1, moveX: 1 });
  world.step();
  const measured = [hopper, wrapper, player].map((each) => world.get(each, RealVelocity));
  expect(measured).toEqual([near(0, 30), near(120, -120), near(90, 0)]);
});
