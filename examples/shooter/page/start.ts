// Starts the game, with as large a swarm as the device has memory for.
import { ShoalError, Worker } from 'shoal-engine';
import { play, type App, type PlayOptions } from 'shoal-engine/browser';
import { seatToken } from '../../online/seat-token.ts';
import { paintTextures } from '../art/atlas.ts';
import game, { capacityFor, MAX_EVENTS, MAX_THREADS } from '../game.ts';
import { MAX_SWARM, type Options } from '../rules/match.ts';
import { HEIGHT, WIDTH } from '../rules/sea.ts';
import { controlsFor } from './controls.ts';
import { FEWEST } from './sizing.ts';

function optionsFor(players: number): PlayOptions<Options> {
  return {
    worker: () => new Worker(new URL('../worker.ts', import.meta.url), { type: 'module' }),
    parent: document.body.appendChild(Object.assign(document.createElement('div'), { className: 'stage' })),
    view: { width: WIDTH, height: HEIGHT, fit: 'contain' },
    textures: paintTextures(),
    controls: controlsFor(players),
  };
}

/** An online page has room for a local game too, so that it can go on alone when its server is gone. */
export async function start(players: number, online: boolean): Promise<App> {
  const options = {
    ...optionsFor(players),
    ...(online && { connect: 'play', token: seatToken('shooter'), retry: true }),
    maxEvents: MAX_EVENTS,
    threads: Math.min(navigator.hardwareConcurrency || 1, MAX_THREADS),
  };
  for (let maxSwarm = MAX_SWARM; ; maxSwarm /= 2) {
    try {
      return await play(game, { ...options, capacity: capacityFor(maxSwarm), params: { players, maxSwarm } });
    } catch (error) {
      if (!(error instanceof ShoalError && error.code === 'MEMORY' && maxSwarm / 2 >= FEWEST)) throw error;
    }
  }
}
