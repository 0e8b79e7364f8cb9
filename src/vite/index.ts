// The entry `shoal-engine/vite`. Threads share memory only on a cross-origin-isolated page, so the plugin sends the two
// headers that isolate one, and settles what else a project with Shoal's workers needs.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { Plugin } from 'vite';

const HEADERS = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const HEADERS_FILE = '_headers';

function isInstalled(name: string, root: string): boolean {
  const folders = createRequire(resolve(root, 'package.json')).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)));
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
      optimizeDeps: { exclude: ['shoal-engine'], include: isInstalled('pixi.js', root) ? ['pixi.js'] : [] },
    }),
    configResolved(config) {
      publicDir = config.publicDir;
    },
    configureServer({ middlewares }) {
      // `server.headers` does not reach every response, and a worker whose script lacks them does not start.
      middlewares.use((_request, response, next) => {
        for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
        next();
      });
    },
    generateBundle() {
      const own = join(publicDir, HEADERS_FILE);
      const before = publicDir && existsSync(own) ? `${readFileSync(own, 'utf8').trimEnd()}\n\n` : '';
      const rules = Object.entries(HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
      this.emitFile({ type: 'asset', fileName: HEADERS_FILE, source: `${before}/*\n${rules.join('')}` });
    },
  };
}

export default shoal;
