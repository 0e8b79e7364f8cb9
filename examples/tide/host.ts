// Tide's server: the same game, which judges the keepers' inputs in lockstep.
import { Worker } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { host, type Host, type HostOptions } from 'shoal-engine/net';
import game, { limitsFor } from './game.ts';
import { FULL_HORDE, MAX_KEEPERS } from './rules/siege.ts';

export const ISLAND = new URL('../../public/examples/tide/island.tmx', import.meta.url);

export async function hostTide(options: Omit<HostOptions, 'params'>, maxHorde = FULL_HORDE): Promise<Host> {
  return host(game, {
    path: '/tide',
    params: { level: await loadTiled(ISLAND), online: true, maxHorde },
    seed: Math.floor(Math.random() * 2 ** 31),
    ...limitsFor(maxHorde),
    worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    maxClients: MAX_KEEPERS,
    graceSeconds: 120,
    admit: ({ token }) => (token ? { account: token } : true),
    ...options,
  });
}
