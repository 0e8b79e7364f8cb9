import { Worker } from 'shoal-engine';
import { play } from 'shoal-engine/browser';
import game, { HEIGHT, WIDTH } from './game.ts';

const app = await play(game, {
  worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  capacity: 12_000,
  view: { width: WIDTH, height: HEIGHT, fit: 'contain' },
});
Object.assign(window, { app });
