import { Worker } from 'shoal-engine';
import { play } from 'shoal-engine/browser';
import game from './game.ts';

const app = await play(game, {
  worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  capacity: 4000,
});
Object.assign(window, { app });
