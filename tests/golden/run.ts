// Runs the golden games. The same module serves Node and every browser. The parameter `plugins` chooses the second.
import { createWorld, Worker } from 'shoal-engine';
import game, { CAPACITY } from './game.ts';
import pluginsGame from './plugins.ts';

export const TICKS = 60;
const worker = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const pluginsWorker = () => new Worker(new URL('./plugins-worker.ts', import.meta.url), { type: 'module' });

export function openGolden(options = {}) {
  if (options.params?.plugins)
    return createWorld(pluginsGame, { capacity: CAPACITY, worker: pluginsWorker, ...options });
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
