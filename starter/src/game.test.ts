import { createWorld, Worker } from 'shoal-engine';
import { expect, onTestFinished, test } from 'vitest';
import game, { Hunt } from './game.ts';

const worker = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

test('the shark eats the fish that it touches, and no system breaks a rule', async () => {
  const world = await createWorld(game, { threads: 2, worker, check: true });
  onTestFinished(() => world.dispose());
  world.step(2);
  const { fish, eaten } = world.resource(Hunt);
  expect(eaten).toBeGreaterThan(0);
  expect(world.count).toBe(1 + fish - eaten);
}, 60_000);
