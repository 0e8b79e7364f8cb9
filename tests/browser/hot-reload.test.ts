import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/compiler.ts';
import { sourceAliases } from '../../scripts/source-aliases.ts';
import { shoal } from '../../src/vite/index.ts';
import { useBrowser } from '../support/browser.ts';
import { SMALL } from './support.ts';

const { open } = useBrowser({ bundle: [] });

const gameWith = (rule, fields = 'total: 0') => `
import { defineGame, defineResource, defineSerialSystem } from 'shoal-engine';
export const Score = defineResource('Score', { ${fields} });
const count = defineSerialSystem({ name: 'count', run(world) { const score = world.resource(Score); ${rule} } });
export default defineGame({ resources: [Score], systems: [count] });`;

const FILES = {
  'index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
  'worker.js': "import { serve } from 'shoal-engine'; import game from './game.js'; serve(game);",
  'game.js': gameWith('score.total += 1;'),
  'main.js': `import { play } from 'shoal-engine/browser';
import game, { Score } from './game.js';
const worker = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
const app = await play(game, { worker, threads: 1, capacity: 16, paused: true });
app.pixi.stop();
window.step = async () => (await app.step().catch(() => {}), [app.stats().tick, app.resource(Score).total]);`,
};

test('a world goes on under changed code, and outlasts a syntax error, a crash and a change that does not fit', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'shoal-hot-'));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const vite = await createServer({
    root: folder,
    configFile: false,
    cacheDir: join(folder, 'cache'),
    logLevel: 'silent',
    plugins: [shoal()],
    resolve: { alias: sourceAliases('browser') },
    optimizeDeps: { include: ['comlink'], noDiscovery: true },
    server: { host: '127.0.0.1', port: 0, fs: { allow: [folder, root] } },
  });
  onTestFinished(() => vite.close().then(() => rmSync(folder, { recursive: true })));
  const { page } = await open((await vite.listen()).resolvedUrls.local[0], SMALL);
  page.setDefaultTimeout(60_000);
  const step = () => page.waitForFunction('window.step').then(() => page.evaluate('step()'));
  const change = async (text) => {
    const reloaded = page.waitForEvent('load');
    writeFileSync(join(folder, 'game.js'), text);
    await reloaded;
  };

  await step();
  expect(await step()).toEqual([2, 2]);
  await change(gameWith('score.total += 10;'));
  expect(await step()).toEqual([3, 12]);

  await change(gameWith('score.total += ;'));
  await page.locator('vite-error-overlay').waitFor({ state: 'attached' });
  await change(gameWith('throw new Error("oops");'));
  await step();
  await page.getByRole('alert').getByText('oops').waitFor();
  await change(gameWith('', 'renamed: 0'));
  await page.getByRole('alert').getByText('Score.total').waitFor();
  await change(gameWith('score.total += 100;'));
  expect(await step()).toEqual([4, 112]);

  await change(gameWith('', 'renamed: 0'));
  await page.getByRole('button', { name: 'Go on' }).dispatchEvent('click');
  await page.getByRole('alert').waitFor({ state: 'detached' });
  expect((await step())[0]).toBe(5);
  await page.reload();
  expect((await step())[0]).toBe(1);
}, 300_000);
