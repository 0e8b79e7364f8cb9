// A plain file host on loopback, as a built site meets one: it serves a folder from a sub-path and nothing else.
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';

const SUB_PATH = '/games/mine/';
export const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.jpg': 'image/jpeg' };

/** Returns the site's address. Like Netlify, the host obeys the folder's `_headers`, unless told not to. */
export async function hostFolder(folder: string, { readsHeaders = true } = {}): Promise<string> {
  const rules = readsHeaders ? readFileSync(join(folder, '_headers'), 'utf8') : '';
  const headers = Object.fromEntries([...rules.matchAll(/^ +(.+): (.+)$/gm)].map((rule) => rule.slice(1)));
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const body =
      path.startsWith(SUB_PATH) && (await readFile(join(folder, path.slice(SUB_PATH.length))).catch(() => 0));
    if (body) response.writeHead(200, { ...headers, 'Content-Type': TYPES[extname(path)] ?? 'text/plain' }).end(body);
    else response.writeHead(404).end();
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
}
