import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { sourceAliases } from './scripts/source-aliases.ts';
import { shoal } from './src/vite/index.ts';

const root = fileURLToPath(new URL('.', import.meta.url));
const examplePages = readdirSync(`${root}examples`, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.html'))
  .map((path) => `${root}examples/${path}`);
const pages = [`${root}index.html`, ...examplePages];

export default defineConfig({
  root,
  base: './',
  plugins: [shoal()],
  resolve: { alias: sourceAliases('browser') },
  // A dependency that is found late reloads the page.
  optimizeDeps: { entries: [], include: ['comlink', 'pako', 'colyseus.js', 'tweakpane', 'uplot', 'three', 'tinybench'] },
  build: { outDir: 'site', rolldownOptions: { input: pages } },
});
