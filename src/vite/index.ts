// The entry `shoal-engine/vite`. Threads share memory only on a cross-origin-isolated page, so the plugin sends the two
// headers that isolate one, and settles what else a project with Shoal's workers needs.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { version, type Connect, type Plugin } from 'vite';
import { ISOLATION_HEADERS, withIsolationHeaders } from './headers.ts';
import { PAGE_SCRIPT, PAGE_SCRIPT_ID } from './page-script.ts';

const HEADERS_FILE = '_headers';
const PEERS = { 'pixi.js': ['pixi.js', 'pixi.js/unsafe-eval'], '@pixi/sound': ['@pixi/sound'] };

function isInstalled(name: string, root: string): boolean {
  const folders = createRequire(resolve(root, 'package.json')).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)));
}

/** Vite's option `headers` misses some responses, such as a 304, and a worker whose script lacks them does not start. */
function isolate({ middlewares }: { middlewares: Connect.Server }): void {
  middlewares.use((_request, response, next) => {
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    next();
  });
}

/** What the vite plugin takes. */
export interface ShoalPluginOptions {
  /** Whether a running world goes on under the new code when a change reloads the page. The default is true. */
  hotReload?: boolean;
}

/**
 * Isolates the page under `vite` and `vite preview`, and writes `_headers` into a build for the hosts that read it.
 * The rules of a `_headers` file in the public folder are kept. It is also the default export.
 */
export function shoal({ hotReload = true }: ShoalPluginOptions = {}): Plugin {
  let publicDir = '';
  return {
    name: 'shoal',
    config: ({ root = '.' }) => ({
      server: { headers: ISOLATION_HEADERS },
      preview: { headers: ISOLATION_HEADERS },
      define: { 'import.meta.env.SHOAL_HOT_RELOAD': hotReload },
      worker: { format: 'es' },
      // Pre-bundled, a page starts far sooner, but before vite 8 that parts Shoal from its own worker script.
      // Left out, vite no longer sees that it imports pixi.
      optimizeDeps: {
        exclude: parseInt(version) < 8 ? ['shoal-engine'] : [],
        include: Object.entries(PEERS).flatMap(([name, entries]) => (isInstalled(name, root) ? entries : [])),
      },
    }),
    configResolved(config) {
      publicDir = config.publicDir;
    },
    // Vite shows TypeScript's syntax errors on the page, but leaves JavaScript's to the console.
    transform: {
      order: 'post',
      filter: { id: { include: /\.m?js$/, exclude: /node_modules/ } },
      handler(code) {
        if (hotReload && this.environment.mode === 'dev') this.parse(code);
      },
    },
    resolveId: (id) => (id === PAGE_SCRIPT_ID ? id : undefined),
    load: (id) => (id === PAGE_SCRIPT_ID ? PAGE_SCRIPT : undefined),
    transformIndexHtml: {
      order: 'pre',
      handler: (_html, { server }) =>
        hotReload && server ? [{ tag: 'script', attrs: { type: 'module', src: PAGE_SCRIPT_ID } }] : [],
    },
    configureServer: isolate,
    configurePreviewServer: isolate,
    generateBundle() {
      const own = join(publicDir, HEADERS_FILE);
      const source = withIsolationHeaders(publicDir && existsSync(own) ? readFileSync(own, 'utf8') : '');
      this.emitFile({ type: 'asset', fileName: HEADERS_FILE, source });
    },
  };
}

export default shoal;
