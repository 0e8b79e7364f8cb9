import { Worker } from 'shoal-engine';
import { play } from 'shoal-engine/browser';
import game, { WALKERS } from './game.ts';

const app = await play(game, {
  worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  capacity: WALKERS + 1000,
  // With no stick on the left half, a finger is the pointer wherever it lands.
  controls: { touch: false },
});
Object.assign(window, { app });
