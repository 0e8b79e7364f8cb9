import { expect, test } from 'vitest';
import { openWorld, workerFor } from '../support/worlds.ts';
import churn, { Tally } from './fixtures/churn.ts';

const worker = workerFor(new URL('./fixtures/churn-worker.ts', import.meta.url));

test('a game whose parallel systems spawn and destroy has one hash at 1, 2, 3 and 8 threads', async () => {
  const hashes = [];
  for (const threads of [1, 2, 3, 8]) {
    const world = await openWorld(churn, { capacity: 30_000, threads, worker });
    const before = world.hash();
    world.step(60);
    expect(world.resource(Tally).born).toBeGreaterThan(20_000);
    expect(world.hash()).not.toBe(before);
    hashes.push(world.hash());
    await world.dispose();
  }
  expect(new Set(hashes).size).toBe(1);
});
