// `npm run test:browsers`: a production build, served by `vite preview`, in Firefox and in Safari's engine.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Key } from 'selenium-webdriver';
import { build, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAX_THREADS } from '../../examples/shooter/game.ts';
import { SEAT_TINTS } from '../../examples/shooter/pictures.ts';
import { PINNED } from '../golden/pinned.ts';
import { isNear, Pixels } from '../support/browser.ts';
import { openFirefox, openWebKit, type Tab } from './drivers.ts';

const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));
const [GOLDEN, FAILING] = ['golden', 'failing'].map((name) => `tests/other-browsers/fixtures/${name}.html`);
/** In world units: where the first player's ship starts, and how far it goes in half a second. */
const [START, STRIDE] = [{ x: 260, y: 669.6 }, 310];

const outDir = mkdtempSync(join(tmpdir(), 'shoal-site-'));
let server;
beforeAll(async () => {
  const config = { configFile: pathOf('vite.config.ts'), logLevel: 'error' } as const;
  await build({ ...config, build: { outDir, rolldownOptions: { input: [GOLDEN, FAILING].map(pathOf) } } });
  server = await preview({ ...config, build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
});
afterAll(async () => {
  await server?.close();
  rmSync(outDir, { recursive: true });
});

describe.for([
  { name: 'Firefox', open: openFirefox, threads: [1, 3] },
  { name: 'WebKit', open: () => openWebKit({ sharedMemory: true }), threads: [1, 3] },
  { name: 'WebKit without shared memory', open: () => openWebKit({ sharedMemory: false }), threads: [1] },
])('$name', ({ open, threads }) => {
  let tab: Tab;
  beforeAll(async () => void (tab = await open()));
  afterAll(() => tab?.close());
  const visit = (path) => tab.visit(server.resolvedUrls.local[0] + path);
  const eventually = (expression) => expect.poll(() => tab.evaluate(expression), { timeout: 90_000, interval: 200 });
  const ALERT = `document.querySelector('[role=alert]')?.textContent`;

  test.for(threads)('gives the golden hashes on %i threads', async (threads) => {
    await visit(GOLDEN);
    await eventually('typeof goldenHash').toBe('function');
    for (const { params, hash } of PINNED) {
      // A driver gives up on a command sooner than a slow machine gives the hash.
      const hashing = `goldenHash(${JSON.stringify({ threads, params })}).catch(String)`;
      await tab.evaluate(`void ((window.hash = undefined), ${hashing}.then((hash) => (window.hash = hash)))`);
      await eventually('hash').toBeDefined();
      expect(await tab.evaluate('hash')).toBe(hash);
    }
  });

  test('shows why a top-level `await play()` failed, unless the page caught that', async () => {
    await visit(FAILING);
    await eventually(ALERT).toContain('WORKER_REQUIRED');
    await visit(`${FAILING}?caught`);
    await eventually('document.body.innerText').toBe('Sorry');
    expect(await tab.evaluate(`new Promise((later) => setTimeout(later, 1000)).then(() => ${ALERT})`)).toBeUndefined();
  });

  test('plays the shooter after a reload: it draws, and takes keys', async () => {
    const untilPlaying = async () => {
      await eventually(`window.app?.stats().tick > 0 || !!${ALERT}`).toBe(true);
      expect(await tab.evaluate(ALERT)).toBeUndefined();
    };
    await visit('');
    await untilPlaying();
    await tab.reload();
    await untilPlaying();
    const cores = threads.length > 1 ? await tab.evaluate('navigator.hardwareConcurrency') : 1;
    expect(await tab.evaluate('app.stats().threads')).toBe(Math.min(cores, MAX_THREADS));

    async function hold(key, ticks) {
      await tab.key('keyDown', key);
      await tab.evaluate(`app.step(${ticks})`);
      await tab.key('keyUp', key);
    }
    await tab.evaluate('app.pause().then(() => app.reset({ swarm: 500 }))');
    await hold(' ', 1);
    await eventually(`document.querySelector('.panel.title').hidden`).toBe(true);
    await hold(Key.ARROW_RIGHT, 30);
    await tab.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');

    const pixels = new Pixels(Buffer.from(await tab.screenshot(), 'base64'));
    const { x, y } = await tab.evaluate(`app.worldToScreen(${START.x + STRIDE}, ${START.y})`);
    const around = Array.from({ length: 400 }, (_, i) => pixels.at(x - 10 + (i % 20), y - 10 + i / 20));
    expect(around.filter((colour) => isNear(colour, SEAT_TINTS[0], 40)).length).toBeGreaterThan(5);
    await tab.evaluate('app.dispose()');
  });
});
