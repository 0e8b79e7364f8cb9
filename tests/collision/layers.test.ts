// Queries that pass over many colliders of other layers make the index keep those layers apart.
import { circle, collision, defineSerialSystem, Static, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { collisionPlugin } from '../../src/features/physics/collision/index.ts';
import { worldOf } from '../support/worlds.ts';

const [FRIEND, ENEMY] = [1, 2];
const out = new Uint32Array(4096);
const QUERIES = {
  nearest: (world, x, y) => world.nearest({ x, y, mask: ENEMY }),
  overlap: (world, x, y) => world.overlap({ x, y, mask: ENEMY }, circle({ radius: 60 })).join(),
  within: (world, _, y) => out.slice(0, world.within(y, 60, ENEMY, out)).join(),
  raycast: (world, x, y) => world.raycast({ x, y, dx: 1, dy: 0.3, mask: ENEMY })?.entity,
};

/** Friends and enemies that collide with each other, side by side. */
async function armies(systems, ...parts) {
  const world = await worldOf({ systems });
  for (let i = 0; i < 4000; i++) {
    const [x, y] = [10 * Math.floor(i / 50) + world.random(), 10 * (i % 50) + world.random()];
    world.spawn(Transform({ x, y }), circle({ radius: 5, layer: i < 3000 === i % 20 > 0 ? FRIEND : ENEMY }), ...parts);
  }
  return world;
}

const ask = (query, world) => Array.from({ length: 100 }, (_, i) => query(world, 3 * i, 5 * i));
const isMixed = ({ groups }) => groups.some(({ anyFilter }) => (anyFilter & 3) === 3);

test.each(Object.keys(QUERIES))('%s parts friends from enemies, and no result changes', async (name) => {
  const answers = [];
  const run = (world) => answers.push(ask(QUERIES[name], world));
  const asking = await armies([defineSerialSystem({ name: 'ask', after: [collision], run })], Velocity());
  const silent = await armies([], Velocity());
  const { moving, live } = asking.simulation.get(collisionPlugin);
  for (const world of [asking, silent]) world.step(2);
  expect([isMixed(moving), isMixed(silent.simulation.get(collisionPlugin).moving)]).toEqual([false, true]);
  expect(asking.contacts.count).toBeGreaterThan(1000);
  expect(asking.contacts).toEqual(silent.contacts);

  run(asking);
  expect(isMixed(live.index)).toBe(false);
  expect(answers).toEqual([answers[0], answers[0], answers[0]]);
});

test('large layers of statics are apart from the start', async () => {
  const world = await armies([], Static());
  world.step();
  expect(isMixed(world.simulation.get(collisionPlugin).statics)).toBe(false);
});
