// Clash's server: the same game, which judges two commanders' orders in lockstep.
import { Worker } from 'shoal-engine';
import { host, type Host, type HostOptions } from 'shoal-engine/net';
import game, { limitsFor } from './game.ts';
import { MAX_SIZE, TEAMS } from './rules/battle.ts';

export function hostClash(options: Omit<HostOptions, 'params'>, maxSize = MAX_SIZE): Promise<Host> {
  return host(game, {
    path: '/clash',
    params: { online: true, maxSize },
    seed: Math.floor(Math.random() * 2 ** 31),
    ...limitsFor(maxSize),
    worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    maxClients: TEAMS.length,
    graceSeconds: 60,
    admit: ({ token }) => ({ account: token }),
    ...options,
  });
}
