// Clash's page. With `?online` it joins the server that it came from, and `?army=500` limits a side's soldiers.
import { ShoalError, Worker } from 'shoal-engine';
import { play, type App } from 'shoal-engine/browser';
import { seatToken } from '../online/seat-token.ts';
import { announcePlayers, wordsFor } from '../online/words.ts';
import { paintTextures } from './art/atlas.ts';
import game, { limitsFor, type Options } from './game.ts';
import { Camera, VIEW } from './page/camera.ts';
import { Commander } from './page/commander.ts';
import { byId, show } from './page/dom.ts';
import { Hud } from './page/hud.ts';
import { listenToKeys } from './page/keys.ts';
import { listenToField } from './page/pointers.ts';
import { clamp, MAX_SIZE, MIN_SIZE, sizesUpTo } from './rules/battle.ts';

const HUD_EVERY_MS = 150;
const NEWS_MS = 4000;

const address = new URLSearchParams(location.search);
const largest = clamp(Math.round(Number(address.get('army')?.replaceAll(',', ''))) || MAX_SIZE, MIN_SIZE, MAX_SIZE);
let hudTimer = 0;

const isMemory = (error: unknown): boolean => error instanceof ShoalError && error.code === 'MEMORY';

function showTrouble(heading: string, advice: string, retry = (): void => location.reload()): void {
  show({ 'trouble-heading': heading, advice });
  byId('retry').onclick = retry;
  byId('trouble').hidden = false;
}

function explain(error: Error): void {
  console.error(error);
  clearInterval(hudTimer);
  showTrouble(
    'The game has stopped',
    isMemory(error) ? 'This device is short of memory. Close other tabs and apps.' : error.message,
  );
}

function watchConnection(app: App<Options>): void {
  let timer = 0;
  announcePlayers(app, (news) => {
    show({ news });
    clearTimeout(timer);
    timer = window.setTimeout(() => show({ news: '' }), NEWS_MS);
  });
  app.connection?.onChange((connection) => {
    byId('trouble').hidden = true;
    if (connection.state !== 'offline') return;
    const { heading, advice, needsReload } = wordsFor(connection);
    showTrouble(heading, advice, needsReload ? undefined : () => connection.retry());
  });
}

async function start(): Promise<App<Options>> {
  const mode = address.has('online')
    ? { connect: '/clash', retry: true, token: seatToken('clash') }
    : { seed: Math.floor(Math.random() * 2 ** 31) };
  const options = {
    worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    parent: byId('stage'),
    view: { width: VIEW, height: VIEW, fit: 'extend' },
    textures: paintTextures(),
    controls: false,
    ...mode,
  } as const;
  // A device that refuses the memory for one size of army may have it for the next.
  for (const sizes = sizesUpTo(largest); ;) {
    const maxSize = sizes.pop()!;
    try {
      return await play(game, { ...options, ...limitsFor(maxSize), params: { maxSize } });
    } catch (error) {
      if (sizes.length === 0 || !isMemory(error)) throw error;
    }
  }
}

async function main(): Promise<void> {
  const app = await start();
  Object.assign(window, { app });
  app.onError(explain);
  app.pixi.renderer.background.color = 0x101c16;
  watchConnection(app);

  const [camera, commander] = [new Camera(app), new Commander(app)];
  listenToField(app, camera, commander);
  listenToKeys(app, camera);
  const hud = new Hud(app, camera, commander);
  hud.update();
  hudTimer = window.setInterval(() => hud.update(), HUD_EVERY_MS);
}

main().catch(explain);
