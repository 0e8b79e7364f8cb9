import { Child } from 'shoal-engine';
import { expect, test } from 'vitest';
import { HELPERS_ASLEEP } from '../../src/core/threads/signals.ts';
import { openWorld, shoalError, workerFor } from '../support/worlds.ts';
import churn from './fixtures/churn.ts';
import fleet from './fixtures/fleet.ts';

const worker = workerFor(new URL('./fixtures/fleet-worker.ts', import.meta.url));
const capacity = 30_000;

test('helpers spawn prefabs and relink them to the one-thread hash, and sleep once the world is idle or paused', async () => {
  const [alone, helped] = [
    await openWorld(fleet, { capacity }),
    await openWorld(fleet, { capacity, threads: 3, worker }),
  ];
  const { words } = helped.simulation.context.thread.signals;
  const allAsleep = () => expect.poll(() => Atomics.load(words, HELPERS_ASLEEP), { timeout: 60_000 }).toBe(2);
  await allAsleep();
  for (const world of [alone, helped]) world.step(20);
  expect(helped.query({ all: [Child] }).length).toBeGreaterThan(9000);
  expect(helped.hash()).toBe(alone.hash());

  await allAsleep();
  helped.paused = true;
  const profiles = [helped.profile(), helped.profile()];
  expect(JSON.stringify(profiles)).not.toMatch(/Chunk/);
  expect(Atomics.load(words, HELPERS_ASLEEP)).toBe(2);
});

test('a worker that serves another game, or none for parallel systems, is refused by name', async () => {
  const mismatch = shoalError('GAME_MISMATCH', /lacks the parallel system "live".*has the parallel system "launch"/);
  await expect(openWorld(churn, { capacity, threads: 2, worker })).rejects.toThrow(mismatch);
  await expect(openWorld(fleet, { capacity, threads: 2 })).rejects.toThrow(shoalError('WORKER_REQUIRED', /"launch"/));
});
