import { defineSystem } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openWorld, shoalError, workerFor } from '../support/worlds.ts';
import { Tower, towers } from './fixtures/towers.ts';

async function hashAfterTicks(game, options = {}) {
  const world = await openWorld(game, { capacity: 12_000, ...options });
  world.step(4);
  return world.hash();
}

test('rowsPerCall changes no result, on one thread or several', async () => {
  const worker = workerFor(new URL('./fixtures/towers-worker.ts', import.meta.url));
  const expected = await hashAfterTicks(towers());
  for (const rows of [1, 7, 2048]) expect(await hashAfterTicks(towers(rows))).toBe(expected);
  expect(await hashAfterTicks(towers(16), { check: true })).toBe(expected);
  expect(await hashAfterTicks(towers(16), { threads: 3, worker })).toBe(expected);
});

test.each([1, 16])('each matching row is given once, in order, in calls of at most %i rows', async (rowsPerCall) => {
  const calls = [];
  const game = towers(rowsPerCall, (rows) => calls.push([...rows]));
  const world = await openWorld(game, { capacity: 12_000, check: false });
  world.step();
  expect(calls.flat()).toEqual([...world.query({ all: [Tower] })]);
  expect(Math.max(...calls.map((rows) => rows.length))).toBe(rowsPerCall);
});

test.each([0, 1.5, 2049, '8'])('a rowsPerCall of %s is refused', (rowsPerCall) => {
  const define = () => defineSystem({ name: 'fire', rowsPerCall, run() {} });
  expect(define).toThrow(shoalError('INVALID_ARGUMENT', /"rowsPerCall" of fire/));
});
