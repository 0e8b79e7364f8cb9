// The page: it starts the game, and shows how it is going.
import { Worker } from 'shoal-engine';
import { play } from 'shoal-engine/browser';
import game, { Hunt } from './game.ts';

const hud = document.querySelector('#hud')!;
const worker = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

const app = await play(game, { worker });
app.pixi.ticker.add(() => {
  const { eaten, fish } = app.resource(Hunt);
  hud.textContent = `${eaten} of ${fish} eaten. Swim with WASD, the arrows, a gamepad or touch.`;
});
