import { expect, test } from 'vitest';
import { crowdWorld, placeOf, spawnAgent, spawnWall } from './support.ts';

test('two agents that meet head on pass each other, and a wall stops them', async () => {
  const world = await crowdWorld();
  const a = spawnAgent(world, { x: -20, y: 0, vx: 50 });
  const b = spawnAgent(world, { x: 20, y: 0, vx: -50 });
  spawnWall(world, 100, 0, 1, 1000);
  world.step(240);
  expect(placeOf(world, a).x).toBeCloseTo(95.5, 1);
  expect(placeOf(world, b).x).toBeLessThan(-150);
});
