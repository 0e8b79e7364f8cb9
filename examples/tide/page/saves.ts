// One saved game, in the browser's cache storage. Only a secure page has that.
import type { App } from 'shoal-engine/browser';

const KEY = 'saved-game';
const store = (): Promise<Cache> => caches.open('tide');

export async function save(app: App): Promise<void> {
  const bytes = await app.save({ compress: true });
  await (await store()).put(KEY, new Response(bytes));
}

export async function savedGame(): Promise<ArrayBuffer | undefined> {
  return (await (await store()).match(KEY))?.arrayBuffer();
}
