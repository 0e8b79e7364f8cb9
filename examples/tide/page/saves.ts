// Saved games, in the browser's cache storage, which only a secure page has. Each run has slots of its own: the game fills
// one by daylight and one at night, and the player fills the third. So neither a new game nor a hopeless night can
// overwrite progress.
import type { App } from 'shoal-engine/browser';
import { Phase, Siege } from '../rules/siege.ts';

export type Slot = 'auto' | 'night' | 'manual';

export interface SavedGame {
  key: Request;
  run: string;
  slot: Slot;
  /** When it was saved, in milliseconds. */
  time: number;
  label: string;
}

const store = (): Promise<Cache> => caches.open('tide');
export const keyOf = (run: string, slot: Slot): string => `saves/${run}/${slot}`;

export async function save(app: App, run: string, slot: Slot): Promise<void> {
  const { phase, night } = app.resource(Siege);
  const when = phase === Phase.night ? 'Night' : phase === Phase.dawn ? 'Dawn of day' : 'Day';
  const headers = {
    run,
    slot,
    time: String(Date.now()),
    label: `${when} ${night + 1}${slot === 'manual' ? '' : ', autosave'}`,
  };
  const bytes = await app.save({ compress: true });
  // The game has gone on meanwhile. If night has fallen, these bytes may be of the night, and must not replace the morning.
  if (slot === 'auto' && app.resource(Siege).phase === Phase.night) return;
  await (await store()).put(keyOf(run, slot), new Response(bytes, { headers }));
}

/** The latest first. A save of Tide 0.2 has no headers. */
export async function listSaves(): Promise<SavedGame[]> {
  const cache = await store();
  const saves = (await cache.keys()).map(async (key) => {
    const {
      run = 'first',
      slot = 'manual',
      time = 0,
      label = 'Saved game',
    } = Object.fromEntries((await cache.match(key))!.headers as never);
    return { key, run, slot, time: Number(time), label };
  });
  return (await Promise.all(saves)).sort((a, b) => b.time - a.time);
}

export const bytesOf = async ({ key }: SavedGame): Promise<ArrayBuffer> =>
  (await (await store()).match(key))!.arrayBuffer();

export const forget = async (key: RequestInfo): Promise<boolean> => (await store()).delete(key);
