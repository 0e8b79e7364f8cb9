// Tide's page. With `?online` it joins the server that it came from.
import { ShoalError, type Entity } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { startAudio } from './page/audio.ts';
import { byId, onPress, show } from './page/dom.ts';
import { Hud } from './page/hud.ts';
import { Menus } from './page/menus.ts';
import { listenForShortcuts } from './page/shortcuts.ts';
import { start } from './page/start.ts';
import { Zoom, ZOOMS } from './page/zoom.ts';
import { Siege } from './rules/siege.ts';

const ADVICE: Record<string, string> = {
  SERVER_FULL: 'Four keepers are on this island already.',
  DISCONNECTED: 'The server does not answer. It may be down, or this device may be offline.',
  TOO_SLOW: 'This device cannot keep up. The others can pause by day, and choose a smaller horde.',
  MEMORY: 'This device is short of memory. Close other tabs and apps. In co-op, the host can set a smaller horde.',
};
const HUD_EVERY_MS = 100;

const online = new URLSearchParams(location.search).has('online');
document.body.classList.toggle('online', online);
onPress({ reload: () => location.reload() });

function explain(error: Error): void {
  const advice = error instanceof ShoalError ? ADVICE[error.code] : undefined;
  if (!advice) console.error(error);
  show({ advice: advice ?? 'The game has stopped.', reason: error.message });
  byId('trouble').hidden = false;
}

async function main(): Promise<void> {
  const level = await loadTiled('island.tmx');
  const app = await start(level, online);
  Object.assign(window, { app });
  app.onError(explain);
  app.pixi.renderer.background.color = level.background ?? 0;
  app.pixi.ticker.add(listenForShortcuts());

  const [zoom, menus, audio] = [new Zoom(app), new Menus(app, online), await startAudio(app)];
  const hud = new Hud(app, level, (screen, previous) => {
    if (screen === 'title') zoom.wanted = ZOOMS.title;
    else if (previous === 'title' || previous === '') zoom.wanted = ZOOMS.usual;
    menus.onScreen(screen, previous);
    audio(screen, previous);
  });
  setInterval(() => {
    hud.update();
    const keeper = online ? app.player : (app.resource(Siege).keepers[0] as Entity);
    // There is no keeper to ask about just after a restart, or once the game has stopped.
    hud.lookAt(keeper).catch(() => {});
  }, HUD_EVERY_MS);
}

main().catch(explain);
