// The entry `shoal-engine/vite`. Threads share memory only on a cross-origin-isolated page, so the plugin sends the two
// headers that isolate one, and settles what else a project with Shoal's workers needs.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { Connect, Plugin } from 'vite';

const HEADERS = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const HEADERS_FILE = '_headers';
const PIXI_ENTRIES = ['pixi.js', 'pixi.js/unsafe-eval'];

function isInstalled(name: string, root: string): boolean {
  const folders = createRequire(resolve(root, 'package.json')).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)));
}

/** Vite's option `headers` misses some responses, such as a 304, and a worker whose script lacks them does not start. */
function isolate({ middlewares }: { middlewares: Connect.Server }): void {
  middlewares.use((_request, response, next) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    next();
  });
}

/**
 * Isolates the page under `vite` and `vite preview`, and writes `_headers` into a build for the hosts that read it.
 * A `_headers` file in the public folder is kept, with these rules after its own. It is also the default export.
 */
export function shoal(): Plugin {
  let publicDir = '';
  return {
    name: 'shoal',
    config: ({ root = '.' }) => ({
      server: { headers: HEADERS },
      preview: { headers: HEADERS },
      worker: { format: 'es' },
      // Pre-bundling would part Shoal from its own worker script. Vite then no longer sees that it imports pixi.
      optimizeDeps: { exclude: ['shoal-engine'], include: isInstalled('pixi.js', root) ? PIXI_ENTRIES : [] },
    }),
    configResolved(config) {
      publicDir = config.publicDir;
    },
    configureServer: isolate,
    configurePreviewServer: isolate,
    generateBundle() {
      const own = join(publicDir, HEADERS_FILE);
      const before = publicDir && existsSync(own) ? `${readFileSync(own, 'utf8').trimEnd()}\n\n` : '';
      const rules = Object.entries(HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
      this.emitFile({ type: 'asset', fileName: HEADERS_FILE, source: `${before}/*\n${rules.join('')}` });
    },
  };
}

export default shoal;
