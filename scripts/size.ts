// `npm run size`: what Shoal adds to a game's page, minified and gzipped, without pixi.js.
// It fails if a game that lists no plugin would get the code of one.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build, type Rolldown } from 'vite';
import { sourceAliases } from './source-aliases.ts';

const ENTRY = 'virtual:game';
const PLAIN_GAME = `
  export { box, circle, collision, Confine, defineComponent, defineGame, defineSystem, serve } from 'shoal-engine';
  export { Solid, Sprite, Transform, Velocity, Worker } from 'shoal-engine';
  export { play } from 'shoal-engine/browser';`;
const all = (...entries: string[]): string => entries.map((entry) => `export * from 'shoal-engine${entry}';`).join('');
const BUNDLES = {
  'A game with no plugin': PLAIN_GAME,
  'A game with every plugin': all('', '/browser'),
  'shoal-engine/levels': all('/levels'),
};

/** The chunks that a page loads at once. */
async function bundle(source: string): Promise<Rolldown.OutputChunk[]> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'silent',
    resolve: { alias: sourceAliases('browser') },
    plugins: [
      { name: 'game', resolveId: (id) => (id === ENTRY ? id : null), load: (id) => (id === ENTRY ? source : null) },
    ],
    build: {
      write: false,
      rolldownOptions: { input: ENTRY, external: [/^pixi\.js/], preserveEntrySignatures: 'strict' },
    },
  })) as Rolldown.RolldownOutput;
  const chunks = output.filter((file) => file.type === 'chunk');
  const loaded = new Set(chunks.filter((chunk) => chunk.isEntry));
  for (const { imports } of loaded) for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  return [...loaded];
}

const kilobytes = (bytes: number): number => Math.round(bytes / 1000);
const featuresIn = (paths: string): string[] => [...new Set(paths.match(/features\/\w+\/[\w-]+/g))];

const table: Record<string, object> = {};
for (const [name, source] of Object.entries(BUNDLES)) {
  const chunks = await bundle(source);
  const code = chunks.map((chunk) => chunk.code).join('\n');
  table[name] = { 'minified kB': kilobytes(Buffer.byteLength(code)), 'gzipped kB': kilobytes(gzipSync(code).length) };
  if (source !== PLAIN_GAME) continue;
  const defaults = featuresIn(readFileSync(new URL('../src/world/default-plugins.ts', import.meta.url), 'utf8'));
  const strays = featuresIn(chunks.flatMap((chunk) => chunk.moduleIds).join()).filter((it) => !defaults.includes(it));
  if (strays.length > 0) throw new Error(`A game with no plugin gets code from ${strays.join(', ')}.`);
}
console.table(table);
