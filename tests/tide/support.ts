import { createWorld, Worker } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { onTestFinished } from 'vitest';
import game, { limitsFor } from '../../examples/tide/game.ts';
import { ISLAND } from '../../examples/tide/host.ts';
import { HORDES, Siege } from '../../examples/tide/rules/siege.ts';

export const level = await loadTiled(ISLAND);
const worker = () => new Worker(new URL('../../examples/tide/worker.ts', import.meta.url), { type: 'module' });

/** A local game with the smallest horde, on its title screen. */
export async function startTide(options = {}) {
  const [maxHorde] = HORDES;
  const world = await createWorld(game, {
    params: { level, maxHorde },
    ...limitsFor(maxHorde),
    worker,
    ...options,
  });
  onTestFinished(() => world.dispose());
  return { world, siege: world.resource(Siege) };
}
