// The shooter's page: it paints the art, starts the game, and adds menus and sound. The rules are in game.ts.
// `?players=2` seats up to four at this machine, and `?online` joins the server that the page came from.
import { Worker } from 'shoal-engine';
import { play } from 'shoal-engine/browser';
import { paintTextures } from './art/atlas.ts';
import game, { CAPACITY, ONLINE_CAPACITY } from './game.ts';
import { controlsFor } from './page/controls.ts';
import { Menus } from './page/menus.ts';
import { sizeSwarm } from './page/sizing.ts';
import { Sound } from './page/sound.ts';
import { Noise } from './rules/match.ts';
import { HEIGHT, WIDTH } from './rules/sea.ts';
import { Pilot } from './rules/ship.ts';

const address = new URLSearchParams(location.search);
const online = address.has('online');
const players = online ? 1 : Number(address.get('players') ?? 1);
if (![1, 2, 3, 4].includes(players)) throw new Error(`"players" must be from 1 to 4, not "${address.get('players')}".`);

const stage = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'stage' }));
const app = await play(game, {
  worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  capacity: online ? ONLINE_CAPACITY : CAPACITY,
  params: { players },
  parent: stage,
  view: { width: WIDTH, height: HEIGHT, fit: 'contain' },
  textures: paintTextures(),
  controls: controlsFor(players),
  connect: online ? 'play' : undefined,
});
Object.assign(window, { app });

const sound = new Sound();
const menus = new Menus(app, online, toggleMute);
function toggleMute(): void {
  menus.muted = sound.muted = !sound.muted;
}
addEventListener('keydown', ({ code, repeat }) => code === 'KeyM' && !repeat && toggleMute());
app.on(Noise, ({ kind }) => sound.play(kind));

app.onError((error) => menus.fail(error));
if (online) menus.seat = (await app.get(app.player, Pilot)).seat;
else sizeSwarm(app);
if (!online && !crossOriginIsolated) {
  menus.notice = 'This page is not cross-origin isolated, so the game has one thread and a smaller swarm.';
}
