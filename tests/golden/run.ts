// Runs the golden game. The same module serves Node and every browser.
import { createWorld, Worker } from 'shoal-engine';
import game, { CAPACITY } from './game.ts';

export const TICKS = 60;
const worker = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

export function openGolden(options = {}) {
  return createWorld(game, { capacity: CAPACITY, worker, ...options });
}

export async function goldenHash(options = {}): Promise<string> {
  const world = await openGolden(options);
  try {
    if (world.stats().threads !== (options.threads ?? 1)) throw new Error('The world did not get its threads.');
    world.step(TICKS);
    return world.hash();
  } finally {
    await world.dispose();
  }
}
