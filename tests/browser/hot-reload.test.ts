import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/compiler.ts';
import { sourceAliases } from '../../scripts/source-aliases.ts';
import { shoal } from '../../src/vite/index.ts';
import { useBrowser } from '../support/browser.ts';

const { open } = useBrowser({ bundle: [] });

const gameWith = (rule, fields = 'total: 0', options = '') => `
import { defineGame, defineResource, defineSerialSystem } from 'shoal-engine';
export const Score = defineResource('Score', { ${fields} });
const count = defineSerialSystem({ name: 'count', run(world) { const score = world.resource(Score); ${rule} } });
export default defineGame({ resources: [Score], systems: [count], ${options} });`;

const FILES = {
  'index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
  'worker.js': "import { serve } from 'shoal-engine'; import game from './game.js'; serve(game);",
  'game.js': gameWith('score.total += 1;'),
  // Like the lab, it starts apps again, disposes of one that fails, and captures the pointer on its stage.
  'main.js': `import { play } from 'shoal-engine/browser';
import game, { Score } from './game.js';
const worker = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
const parent = document.body.appendChild(document.createElement('div'));
parent.style.height = '100px';
parent.onpointerdown = (event) => parent.setPointerCapture(event.pointerId);
window.restart = async () => {
  await window.app?.dispose();
  window.app = await play(game, { worker, parent, threads: 1, capacity: 16, paused: !location.hash });
  app.pixi.stop();
  if (location.search === '?disposes') app.onError(() => app.dispose());
};
await restart();
window.step = async () => (await app.step().catch(() => {}), [app.stats().tick, app.resource(Score).total]);`,
};

async function openProject(query = '') {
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
  const { page } = await open((await vite.listen()).resolvedUrls.local[0] + query);
  page.setDefaultTimeout(60_000);
  const step = () => page.waitForFunction('window.step').then(() => page.evaluate('step()'));
  const change = async (text) => {
    const reloaded = page.waitForEvent('load');
    writeFileSync(join(folder, 'game.js'), text);
    await reloaded;
  };
  return { page, step, change };
}

test('a world goes on under changed code, and outlasts a syntax error, a crash and a change that does not fit', async () => {
  const { page, step, change } = await openProject();
  await step();
  expect(await step()).toEqual([2, 2]);
  await change(gameWith('score.total += 10;'));
  expect(await step()).toEqual([3, 12]);

  await change(gameWith('score.total += ;'));
  await page.locator('vite-error-overlay').waitFor({ state: 'attached' });
  await change(`${gameWith('')} missing();`);
  await page.getByRole('alert').getByText('missing is not defined').waitFor();
  await change(gameWith('score.total = -1; throw new Error("oops");'));
  await step();
  await page.getByRole('alert').getByText('oops').waitFor();
  await change(gameWith('', 'renamed: 0'));
  await page.getByRole('alert').getByText('Score.total').waitFor();
  await change(gameWith('score.total += 100;'));
  expect(await step()).toEqual([4, 112]);

  const versions = "version: 2, renamed: { 2: { 'Score.total': null } }";
  const migrate = "migrate: (world, _, old) => (world.resource(Score).total = -old.column('Score.total')[0])";
  await change(gameWith('', 'total: 0', `${versions}, ${migrate}`));
  expect(await step()).toEqual([5, -112]);

  await change(gameWith('', 'renamed: 0', versions));
  await page.getByRole('button', { name: 'Go on' }).click();
  await page.getByRole('alert').waitFor({ state: 'detached' });
  expect((await step())[0]).toBe(6);
  await page.reload();
  expect((await step())[0]).toBe(1);
}, 300_000);

test('the world that is carried over is that of the latest app, the same address and the same run', async () => {
  const { page, step, change } = await openProject('?disposes');
  const counting = (more = '') => gameWith(`score.total += 1; ${more}`);
  await change(counting('if (world.tick === 2) throw new Error("oops");'));
  for (let i = 0; i < 3; i++) await step();
  await change(counting());
  expect(await step()).toEqual([3, 4]);

  // A new app replaces a save that is still waiting.
  await change(gameWith('', 'other: 0'));
  await page.getByRole('alert').waitFor();
  await page.evaluate('restart()');
  await step();
  await change(gameWith('score.other++;', 'other: 0'));
  expect([(await step())[0], await page.getByRole('alert').count()]).toEqual([2, 0]);

  // A reload by hand gives up a save that no code has loaded yet.
  await change(`${counting()} missing();`);
  await page.reload();
  await change(counting());
  expect(await step()).toEqual([1, 1]);

  // This page goes to another address before it starts its game, which then runs by the clock.
  await change(
    `${gameWith('score.total += 5;')} if (globalThis.document) history.replaceState(null, '', '?other#run');`,
  );
  await page.waitForFunction('window.step');
  await page.evaluate('app.pause()');
  const [tick, total] = await step();
  expect(total).toBe(5 * tick);
  await change(gameWith('score.total += 1000;'));
  await page.waitForFunction('window.step');
  expect([await page.evaluate('app.paused'), await step()]).toEqual([true, [tick + 1, total + 1000]]);
}, 300_000);

test('under the dev server, a system that stands still for longer than the usual limit is waited for', async () => {
  const { page, step, change } = await openProject();
  await step();
  await change(gameWith('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12_500); score.total = 7;'));
  const warned = page.waitForEvent('console', (message) => message.text().includes('"count" for ten seconds'));
  expect(await step()).toEqual([2, 7]);
  await warned;
}, 300_000);
