// Tide's server: the same game, which judges the keepers' inputs in lockstep.
import { Worker } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { host, type Host, type HostOptions } from 'shoal-engine/net';
import game from './game.ts';
import { during, limitsFor, MAX_KEEPERS, Pause, Phase, USUAL_HORDE } from './rules/siege.ts';

export const ISLAND = new URL('../../public/examples/tide/island.tmx', import.meta.url);

export async function hostTide(options: Omit<HostOptions, 'params'>, maxHorde = USUAL_HORDE): Promise<Host> {
  const running = await host(game, {
    path: '/tide',
    params: { level: await loadTiled(ISLAND), online: true },
    seed: Math.floor(Math.random() * 2 ** 31),
    ...limitsFor(maxHorde),
    worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    maxClients: MAX_KEEPERS,
    graceSeconds: 120,
    admit: ({ token }) => (token ? { account: token } : true),
    ...options,
  });
  // A siege from the save file waits until its keepers are back.
  if (during(Phase.day, Phase.night, Phase.dawn)(running.world)) running.world.emit(Pause({ paused: true }));
  return running;
}
