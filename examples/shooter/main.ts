// The shooter's page: it starts the game, and adds menus and sound. The rules are in game.ts.
// `?players=2` seats up to four at this machine, and `?online` joins the server that the page came from.
import { ShoalError } from 'shoal-engine';
import type { App } from 'shoal-engine/browser';
import { announcePlayers } from '../online/words.ts';
import { Menus } from './page/menus.ts';
import { sizeSwarm } from './page/sizing.ts';
import { Sound } from './page/sound.ts';
import { start } from './page/start.ts';
import { canExplain, showTrouble, watchConnection } from './page/trouble.ts';
import { Match, MAX_SWARM, Noise, Pause, Phase, Setting } from './rules/match.ts';

const address = new URLSearchParams(location.search);
const online = address.has('online');
const players = online ? 1 : Number(address.get('players') ?? 1);
if (![1, 2, 3, 4].includes(players)) throw new Error(`"players" must be from 1 to 4, not "${address.get('players')}".`);

/** Phones take a page's graphics away when they are short of memory. Pixi draws on if they are given back. */
function watchGraphics(app: App): void {
  app.pixi.canvas.addEventListener('webglcontextlost', () => {
    if (app.client === 0 && app.resource(Match).phase === Phase.playing) app.send(Pause());
    const dismiss = showTrouble({ code: 'CONTEXT_LOST', message: 'The WebGL context was lost.' });
    app.pixi.canvas.addEventListener('webglcontextrestored', dismiss, { once: true });
  });
}

function noticesFor(app: App): string[] {
  const notices = [];
  if (!crossOriginIsolated) notices.push('This page is not cross-origin isolated, so the game has one thread.');
  if (app.resource(Setting).maxSwarm < MAX_SWARM) notices.push('Memory is short, so the swarm is smaller.');
  return notices;
}

try {
  const app = await start(players, online);
  Object.assign(window, { app });
  app.onError(showTrouble);
  watchGraphics(app);

  const sound = new Sound();
  const toggleMute = (): void => void (menus.muted = sound.muted = !sound.muted);
  const menus = new Menus(app, { online, players }, toggleMute);
  addEventListener('keydown', ({ code, repeat }) => code === 'KeyM' && !repeat && toggleMute());
  app.on(Noise, ({ kind }) => sound.play(kind));

  const beginAlone = (): void => {
    menus.online = false;
    sizeSwarm(app);
    menus.notice = noticesFor(app).join(' ');
  };
  if (app.connection) {
    watchConnection(app.connection);
    announcePlayers(app, (text) => menus.announce(text));
    app.connection.onChange(({ state }) => state === 'alone' && beginAlone());
  } else beginAlone();
} catch (error) {
  if (!(error instanceof ShoalError && canExplain(error.code))) throw error;
  showTrouble(error);
}
