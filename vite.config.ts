import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
import { sourceAliases } from './scripts/source-aliases.ts';
import { shoal } from './src/vite/index.ts';

const root = fileURLToPath(new URL('.', import.meta.url));
const examplePages = readdirSync(`${root}examples`, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.html'))
  .map((path) => `${root}examples/${path}`);
const pages = [`${root}index.html`, ...examplePages];

/** Vite prints the shooter's address. This adds Tide's. */
const printTide: Plugin = {
  name: 'print-tide',
  configureServer(server) {
    const { printUrls } = server;
    server.printUrls = () => {
      printUrls();
      for (const url of server.resolvedUrls?.local ?? [])
        server.config.logger.info(`  ➜  Tide:    ${url}examples/tide/`);
    };
  },
};

export default defineConfig({
  root,
  base: './',
  plugins: [shoal(), printTide],
  resolve: { alias: sourceAliases('browser') },
  // A dependency that is found late reloads the page.
  optimizeDeps: {
    entries: [],
    include: ['comlink', 'pako', 'colyseus.js', 'tweakpane', 'uplot', 'three', 'tinybench'],
  },
  build: { outDir: 'site', rolldownOptions: { input: pages } },
});
