// Saved games, in the browser's cache storage, which only a secure page has. Each run has two slots of its own: one that
// the game fills by daylight, and one for the player. So neither a new game nor a hopeless night can overwrite progress.
import type { App } from 'shoal-engine/browser';
import { Phase, Siege } from '../rules/siege.ts';

export interface SavedGame {
  key: Request;
  run: string;
  isAuto: boolean;
  /** When it was saved, in milliseconds. */
  time: number;
  label: string;
}

const store = (): Promise<Cache> => caches.open('tide');

export async function save(app: App, run: string, slot: 'auto' | 'manual'): Promise<void> {
  const { phase, night } = app.resource(Siege);
  const when = phase === Phase.night ? 'Night' : phase === Phase.dawn ? 'Dawn of day' : 'Day';
  const headers = {
    run,
    time: String(Date.now()),
    label: `${when} ${night + 1}${slot === 'auto' ? ', autosave' : ''}`,
  };
  const bytes = await app.save({ compress: true });
  await (await store()).put(`saves/${run}/${slot}`, new Response(bytes, { headers }));
}

/** The latest first. A save of Tide 0.2 has no headers. */
export async function listSaves(): Promise<SavedGame[]> {
  const cache = await store();
  const saves = (await cache.keys()).map(async (key) => {
    const {
      run = 'first',
      time = 0,
      label = 'Saved game',
    } = Object.fromEntries((await cache.match(key))!.headers as never);
    return { key, run, isAuto: key.url.endsWith('/auto'), time: Number(time), label };
  });
  return (await Promise.all(saves)).sort((a, b) => b.time - a.time);
}

export const bytesOf = async ({ key }: SavedGame): Promise<ArrayBuffer> =>
  (await (await store()).match(key))!.arrayBuffer();

export const forget = async ({ key }: SavedGame): Promise<boolean> => (await store()).delete(key);
