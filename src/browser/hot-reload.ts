// Under vite's dev server, a change to the game's code reloads the page. The world of the page's latest app is saved just
// before that, and the first app of the new page loads it. The save stays due until a tick has run on it, so it outlasts
// any number of pages that fail. src/vite/page-script.ts gives it up when the page is reloaded by hand.
import type { ViteHotContext } from 'vite/types/hot.d.ts';
import { ShoalError } from '../core/errors.ts';
import type { LoadOptions } from '../core/files/matching.ts';
import type { App } from './app.ts';
import { showNotice } from './failures.ts';

const STORE = 'shoal-hot-reload';
/** The session's own names for its save: each tab has a world of its own. */
const [SAVE_KEY, DUE_KEY] = [`${STORE} save`, `${STORE} due`];

/** A save that is to be loaded, by a page of this address only. */
interface Due {
  address: string;
  paused: boolean;
}

interface Run {
  readonly app: App;
  /** Whether the due save has yet to be loaded. */
  isWaiting: boolean;
  /** The tick of the due save, once that has loaded. */
  restoredAt?: number;
}

let latest: Run | undefined;

const pageAddress = (): string => location.pathname + location.search;

function cacheAddress(): string {
  if (!sessionStorage.getItem(SAVE_KEY)) sessionStorage.setItem(SAVE_KEY, `/${STORE}/${crypto.randomUUID()}`);
  return sessionStorage.getItem(SAVE_KEY)!;
}

/** The world of an app that a system's error has stopped is kept too, even if the page has disposed of that app. */
async function keep({ app, isWaiting, restoredAt }: Run): Promise<void> {
  const { ended, lastSnapshot } = app.link;
  const failedAtOnce = ended && ended.code !== 'DISPOSED' && app.stats().tick === restoredAt;
  if (isWaiting) return;
  if (!failedAtOnce) {
    const bytes = ended ? lastSnapshot : await app.save();
    if (!bytes) return;
    await (await caches.open(STORE)).put(cacheAddress(), new Response(bytes));
  }
  sessionStorage.setItem(DUE_KEY, JSON.stringify({ address: pageAddress(), paused: app.paused } satisfies Due));
}

/** Asks what to do with a save that the new code refuses. The game waits meanwhile. */
function offerChoices(app: App, parent: HTMLElement, error: Error, choices: Record<string, () => Promise<void>>): void {
  const notice = showNotice(
    parent,
    new Error(`The running world does not fit the new code. Undo the change, or choose:\n${error.message}\n`),
  );
  app.cleanUps.push(() => notice.remove());
  for (const [textContent, choose] of Object.entries(choices)) {
    const onclick = (): Promise<void> =>
      choose().then(
        () => notice.remove(),
        (again: Error) => void (notice.firstChild!.textContent = `${again.message}\n`),
      );
    const button = Object.assign(document.createElement('button'), { textContent, onclick });
    button.style.cssText = 'all:revert;margin:0.5em 0.5em 0 0;padding:0.5em 1em;font:inherit';
    notice.append(button);
  }
}

async function restore(run: Run, parent: HTMLElement): Promise<void> {
  const { app } = run;
  const due = JSON.parse(sessionStorage.getItem(DUE_KEY) ?? 'null') as Due | null;
  const stored = due?.address === pageAddress() && (await caches.match(cacheAddress(), { cacheName: STORE }));
  if (!stored) return sessionStorage.removeItem(DUE_KEY);
  const bytes = await stored.arrayBuffer();
  const stopWaiting = (): Promise<void> => {
    run.isWaiting = false;
    sessionStorage.removeItem(DUE_KEY);
    return app.link.hold(STORE, false);
  };
  const load = async (options: LoadOptions): Promise<void> => {
    await app.load(bytes, options);
    run.restoredAt = app.stats().tick;
    if (due.paused) await app.pause();
    await stopWaiting();
    const state = due.paused ? 'is paused' : 'goes on';
    console.info(`Shoal: the world ${state} under the new code. To run \`setup\` again, reload the page.`);
  };
  run.isWaiting = true;
  await app.link.hold(STORE, true);
  await load({}).catch((error: unknown) => {
    if (!(error instanceof ShoalError)) throw error;
    offerChoices(app, parent, error, {
      'Go on without what is gone': () => load({ dropUnknown: true }),
      'Start over': stopWaiting,
    });
  });
}

export async function keepAcrossReloads(app: App, parent: HTMLElement, hot: ViteHotContext): Promise<void> {
  const isFirst = latest === undefined;
  latest = { app, isWaiting: false };
  app.link.tell((lead) => lead.saveOnFailure());
  if (!isFirst) return sessionStorage.removeItem(DUE_KEY);
  hot.on('vite:beforeFullReload', () => keep(latest!));
  await restore(latest, parent);
}
