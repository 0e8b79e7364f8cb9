// Under vite's dev server, a change to the game's code reloads the page. The world is saved just before that, and the
// first app of the new page loads it. The save stays due until it has been loaded or given up, so it outlasts any
// number of pages that fail to start.
import type { ViteHotContext } from 'vite/types/hot.d.ts';
import type { LoadOptions } from '../core/files/matching.ts';
import { ShoalError } from '../core/errors.ts';
import type { App } from './app.ts';
import { showNotice } from './failures.ts';

const STORE = 'shoal-hot-reload';
/** The session's own names for its save: each tab has a world of its own. */
const [SAVE_KEY, DUE_KEY] = [`${STORE} save`, `${STORE} due`];

/** True while the save has yet to be loaded, and so must not be replaced. */
let isWaiting = false;
let isFirstApp = true;

function saveAddress(): string {
  if (!sessionStorage.getItem(SAVE_KEY)) sessionStorage.setItem(SAVE_KEY, `/${STORE}/${crypto.randomUUID()}`);
  return `${sessionStorage.getItem(SAVE_KEY)}${location.pathname}`;
}

async function keep(app: App): Promise<void> {
  if (isWaiting) return;
  // A world that a system's error has stopped cannot be saved, so the game goes on from the save before.
  sessionStorage.setItem(DUE_KEY, location.pathname);
  const bytes = await app.save();
  await (await caches.open(STORE)).put(saveAddress(), new Response(bytes));
}

/** Asks what to do with a save that the new code refuses. The game waits meanwhile. */
function offerChoices(
  app: App,
  parent: HTMLElement,
  error: Error,
  load: (options: LoadOptions) => Promise<void>,
): void {
  const notice = showNotice(
    parent,
    new Error(`The running world does not fit the new code. Undo the change, or choose:\n${error.message}\n`),
  );
  app.cleanUps.push(() => notice.remove());
  const choices = {
    'Go on without what is gone': () => load({ dropUnknown: true }),
    'Start over': async () => settle(app),
  };
  for (const [textContent, choose] of Object.entries(choices)) {
    const onclick = (): Promise<void> =>
      choose().then(
        () => notice.remove(),
        (again: Error) => void (notice.firstChild!.textContent = `${again.message}\n`),
      );
    notice.append(Object.assign(document.createElement('button'), { textContent, onclick }), ' ');
  }
}

function settle(app: App): void {
  isWaiting = false;
  sessionStorage.removeItem(DUE_KEY);
  void app.link.hold(STORE, false);
}

async function restore(app: App, parent: HTMLElement): Promise<void> {
  const stored =
    sessionStorage.getItem(DUE_KEY) === location.pathname && (await caches.match(saveAddress(), { cacheName: STORE }));
  if (!stored) return;
  const bytes = await stored.arrayBuffer();
  const load = (options: LoadOptions): Promise<void> =>
    app.load(bytes, options).then(() => {
      settle(app);
      console.info('Shoal: the world goes on under the new code. To run `setup` on it, reload the page.');
    });
  isWaiting = true;
  await app.link.hold(STORE, true);
  await load({}).catch((error: unknown) => {
    if (!(error instanceof ShoalError)) throw error;
    offerChoices(app, parent, error, load);
  });
}

export async function keepAcrossReloads(app: App, parent: HTMLElement, hot: ViteHotContext): Promise<void> {
  const onReload = (): Promise<void> => keep(app);
  hot.on('vite:beforeFullReload', onReload);
  app.cleanUps.push(() => hot.off('vite:beforeFullReload', onReload));
  if (!isFirstApp) return;
  isFirstApp = false;
  await restore(app, parent);
}
