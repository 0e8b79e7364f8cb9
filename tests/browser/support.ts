// The puppet page for a test file. It is bundled once, since a worker that fetches each module starts far more slowly.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { afterAll, beforeAll } from 'vitest';
import { NO_ISOLATION } from '../../scripts/dev-server.ts';
import { sourceAliases } from '../../scripts/source-aliases.ts';
import { useBrowser } from '../support/browser.ts';

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const PUPPET = new URL('./fixtures/puppet.html', import.meta.url);

/** A window that spares the software rasteriser. */
export const SMALL = { viewport: { width: 160, height: 120 } };

function bundle(page: string, outDir: string) {
  return build({
    root: dirname(page),
    configFile: false,
    logLevel: 'error',
    resolve: { alias: sourceAliases('browser') },
    worker: { format: 'es' },
    build: {
      outDir,
      minify: false,
      reportCompressedSize: false,
      rolldownOptions: { input: page },
    },
  });
}

/** Returns a function that opens the page, or another to bundle in its place, with the options of `open`. */
export function usePuppet(html = PUPPET) {
  const page = fileURLToPath(html);
  const { open, browser } = useBrowser();
  let folder: string;
  const server = createServer(async ({ url, headers }, response) => {
    const body = await readFile(join(folder, url)).catch(() => undefined);
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(body ? 200 : 404, { 'Content-Type': type, ...(headers[NO_ISOLATION] ? {} : ISOLATION) });
    response.end(body);
  });
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'shoal-puppet-'));
    await bundle(page, folder);
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  });
  afterAll(async () => {
    server.close().closeAllConnections();
    await rm(folder, { recursive: true });
  });
  const address = () => `http://127.0.0.1:${server.address().port}/${basename(page)}`;
  // The two members are for a file whose tests share one page.
  return Object.assign((options = {}) => open(address(), options), { browser, address });
}
