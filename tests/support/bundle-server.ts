// Pages of this repository, bundled once and served at their own paths. From vite's dev server, a page and each of its
// workers would fetch hundreds of modules, which takes longer than most tests.
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { NO_ISOLATION, type DevServer } from '../../scripts/dev-server.ts';
import { sourceAliases } from '../../scripts/source-aliases.ts';
import { TYPES } from './static-host.ts';

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const root = fileURLToPath(new URL('../..', import.meta.url));

/** `paths` are of pages, or of scripts. A script `x.ts` is served as `/x.js`, and shares the pages' modules. */
export async function startBundleServer(paths: string[]): Promise<DevServer> {
  const outDir = await mkdtemp(join(tmpdir(), 'shoal-bundle-'));
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    resolve: { alias: sourceAliases('browser') },
    worker: { format: 'es' },
    build: {
      outDir,
      minify: false,
      reportCompressedSize: false,
      rolldownOptions: { input: paths.map((path) => join(root, path)), output: { entryFileNames: '[name].js' } },
    },
  });
  const server = createServer(async ({ url, headers }, response) => {
    const path = new URL(url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const body = await readFile(join(outDir, path)).catch(() => undefined);
    const isolation = headers[NO_ISOLATION] ? {} : ISOLATION;
    response.writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(path)] ?? 'text/plain', ...isolation });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    http: server,
    async close() {
      server.close().closeAllConnections();
      await rm(outDir, { recursive: true });
    },
  };
}
