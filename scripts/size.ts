// `npm run size`: what each entry adds to a user's bundle, minified and gzipped, with comlink and without pixi.js.
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, type Rolldown } from 'vite';
import { sourceAliases } from './source-aliases.ts';

const BUNDLES = {
  'shoal-engine': ['index.ts'],
  '+ shoal-engine/browser': ['index.ts', 'browser/index.ts'],
  '+ shoal-engine/profiler': ['index.ts', 'browser/index.ts', 'profiler/index.ts'],
  'shoal-engine/levels': ['levels/index.ts'],
};

const kilobytes = (bytes: number): number => Math.round(bytes / 100) / 10;

async function measure(entries: string[]): Promise<Record<string, number>> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'silent',
    resolve: { alias: sourceAliases('browser') },
    build: {
      write: false,
      rolldownOptions: {
        input: entries.map((entry) => fileURLToPath(new URL(`../src/${entry}`, import.meta.url))),
        external: [/^pixi\.js/],
        preserveEntrySignatures: 'allow-extension',
      },
    },
  })) as Rolldown.RolldownOutput;
  const code = output.map((file) => (file.type === 'chunk' ? file.code : '')).join('\n');
  return { 'minified kB': kilobytes(Buffer.byteLength(code)), 'gzipped kB': kilobytes(gzipSync(code).length) };
}

const table: Record<string, object> = {};
for (const [name, entries] of Object.entries(BUNDLES)) table[name] = await measure(entries);
console.table(table);
