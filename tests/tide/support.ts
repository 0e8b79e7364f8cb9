import { createWorld, Worker } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { onTestFinished } from 'vitest';
import game from '../../examples/tide/game.ts';
import { ISLAND } from '../../examples/tide/host.ts';
import { HORDES, limitsFor, Siege } from '../../examples/tide/rules/siege.ts';

export const level = await loadTiled(ISLAND);
const worker = () => new Worker(new URL('../../examples/tide/worker.ts', import.meta.url), { type: 'module' });

/** A local game with the smallest horde, on its title screen. */
export async function startTide(options = {}) {
  const world = await createWorld(game, {
    params: { level },
    ...limitsFor(HORDES[0]),
    worker,
    ...options,
  });
  onTestFinished(() => world.dispose());
  return { world, siege: world.resource(Siege) };
}
