// Tide's page. With `?online` it joins the server that it came from.
import { type Entity } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { iconOf, paintTextures } from './art/atlas.ts';
import { startAudio } from './page/audio.ts';
import { Builder } from './page/builder.ts';
import { showCrew } from './page/crew.ts';
import { Hud } from './page/hud.ts';
import { Menus } from './page/menus.ts';
import { showNotices } from './page/notices.ts';
import { listenForShortcuts } from './page/shortcuts.ts';
import { start } from './page/start.ts';
import { explain, watchConnection } from './page/trouble.ts';
import { Zoom, ZOOMS } from './page/zoom.ts';
import { Siege } from './rules/siege.ts';

const HUD_EVERY_MS = 100;

async function main(): Promise<void> {
  const level = await loadTiled('island.tmx');
  const textures = paintTextures(level);
  const icon = (name: string): HTMLCanvasElement => iconOf(textures, name);
  for (const slot of document.querySelectorAll<HTMLElement>('[data-icon]')) slot.append(icon(slot.dataset.icon!));
  const app = await start(level, textures, new URLSearchParams(location.search).has('online'));
  Object.assign(window, { app });
  app.onError(explain);
  watchConnection(app, level);
  app.pixi.renderer.background.color = level.background ?? 0;
  app.pixi.ticker.add(listenForShortcuts());

  const [zoom, menus, audio] = [new Zoom(app), new Menus(app), await startAudio(app)];
  const builder = new Builder(app, icon);
  showNotices(app);
  const hud = new Hud(app, level, icon, (screen, previous) => {
    builder.take(undefined);
    if (screen === 'title') zoom.wanted = ZOOMS.title;
    else if (previous === 'title' || previous === '') zoom.wanted = ZOOMS.usual;
    menus.onScreen(screen, previous);
    audio(screen, previous);
  });
  setInterval(() => {
    hud.update();
    const keeper = app.client ? app.player : (app.resource(Siege).keepers[0] as Entity);
    // There is no keeper to ask about just after a restart, or once the game has stopped.
    Promise.all([hud.lookAt(keeper), showCrew(app)]).catch(() => {});
  }, HUD_EVERY_MS);
}

main().catch(explain);
