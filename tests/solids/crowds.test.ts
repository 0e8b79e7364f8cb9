import { Collider, Transform } from 'shoal-engine';
import { expect, onTestFinished, test } from 'vitest';
import { createScene } from '../../examples/scenes/headless.ts';
import { softnessOf } from '../../examples/scenes/horde.ts';

async function open(name, entities, options = {}) {
  const world = await createScene(name, entities, { threads: 1, ...options });
  onTestFinished(() => world.dispose());
  return world;
}

test.each(['circles', 'boxes'])('%s that are all steered inwards come to a calm, shallow jam', async (shape) => {
  const count = 1200;
  const world = await open('crowd', count);
  const { radius, width, height } = world.columns(Collider);
  if (shape === 'boxes') for (const column of [radius, width, height]) column.fill(column === radius ? 0 : 8, 0, count);
  world.step(300);
  const { x, y } = world.columns(Transform);
  const before = Array.from({ length: count }, (_, row) => [x[row], y[row]]);
  world.step();
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  // Each is 8 wide, and is steered 1 a tick.
  expect(mean(before.map(([oldX, oldY], row) => Math.hypot(x[row] - oldX, y[row] - oldY)))).toBeLessThan(0.1);
  expect(world.contacts.count).toBeGreaterThan(2 * count);
  expect(mean([...world.contacts.depth])).toBeLessThan(0.8);
});

test('a horde jams without going soft, and goes on alike at any capacity and thread count', async () => {
  // Both have rows to spare. A full world hands out other rows than a roomy one, whatever the solver does.
  const world = await open('horde', 5000, { capacity: 9000 });
  world.step(400);
  const { softness, pairsPerWalker } = softnessOf(world);
  expect(pairsPerWalker).toBeGreaterThan(1.2);
  expect(softness).toBeLessThan(0.13);

  const other = await open('horde', 5000, { threads: 3, capacity: 70_000 });
  other.load(world.save());
  for (const each of [world, other]) each.step(20);
  expect(other.hash()).toBe(world.hash());
});
