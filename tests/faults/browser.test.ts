// The faults of node.test.ts under `play`, and what many apps in a row leave behind.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { sourceAliases } from '../../scripts/source-aliases.ts';
import { shoal } from '../../src/vite/index.ts';
import { scratchFolder } from '../package/project.ts';
import { useBrowser } from '../support/browser.ts';
import { hostFolder } from '../support/static-host.ts';
import { shoalError } from '../support/worlds.ts';
import { AT_START, IN_A_TICK } from './fixtures/cases.ts';

const { open } = useBrowser({ bundle: [] });
const outDir = scratchFolder();

beforeAll(() =>
  build({
    configFile: false,
    logLevel: 'error',
    root: fileURLToPath(new URL('./fixtures', import.meta.url)),
    base: './',
    plugins: [shoal()],
    resolve: { alias: sourceAliases('browser') },
    build: { outDir, minify: false },
  }).then(() => {}),
);
afterAll(() => rmSync(outDir, { recursive: true, force: true }));

async function openFixture(options = {}) {
  const opened = await open(await hostFolder(outDir), { viewport: { width: 64, height: 64 }, ...options });
  await opened.page.waitForFunction(() => 'meetFault' in window);
  return opened;
}

const noWorkerIsLeft = (page) => vi.waitUntil(() => page.workers().length === 0, 60_000);

async function meet(fault, pageOptions = {}) {
  const { page } = await openFixture(pageOptions);
  const outcome = await page.evaluate((fault) => window.meetFault(fault), fault);
  await noWorkerIsLeft(page);
  return { ...outcome, canvases: await page.locator('canvas').count() };
}

test.for(AT_START)('play refuses %s, and leaves nothing behind', async ([, options, code, message]) => {
  expect(await meet(options)).toEqual({ atStart: shoalError(code, message), canvases: 0 });
});

test('play refuses memory that the browser will not give', async () => {
  const prepare = (page) => page.addInitScript('WebAssembly.Memory = function () { throw new RangeError("no"); }');
  expect(await meet({}, { prepare })).toEqual({ atStart: shoalError('MEMORY', /refused the \d+ MB/), canvases: 0 });
});

test('a failed start is shown in the page, unless it is caught', async () => {
  const { page } = await openFixture();
  await page.evaluate(() => window.meetFault({ params: { fault: 'setupOverfills' } }));
  await page.evaluate(() => void window.playUncaught({ params: { fault: 'setupThrows' } }));
  await page.getByText('the reactor is too hot').waitFor();
  expect(await page.getByRole('alert').allTextContents()).toEqual([expect.stringMatching(/^SYSTEM_FAILED/)]);
});

const killing = (kill) => ({ params: { fault: 'helperSpins' }, timeoutMs: 3000, kill });

test.for([
  ...IN_A_TICK,
  ['a lead that is killed in mid-tick', killing(0), 'TIMEOUT', /"reactor".*killed/],
  ['a helper that is killed in mid-tick', killing(1), 'TIMEOUT', /"reactor".*killed/],
])('onError tells of %s, the workers end, and later calls fail alike', async ([, options, code, message]) => {
  const error = shoalError(code, message);
  expect(await meet(options)).toMatchObject({ inTick: error, afterwards: error });
});

test("a helper's error keeps its original stack", async () => {
  expect((await meet({ params: { fault: 'helperThrows' } })).inTick.stack).toMatch(/explode.*worker/);
});

test('onError tells of a system that throws on a page that is not isolated', async () => {
  const { page } = await open(await hostFolder(outDir, { readsHeaders: false }));
  const { inTick } = await page.evaluate(() => window.meetFault({ params: { fault: 'serialThrows' } }));
  expect(inTick).toEqual(shoalError('SYSTEM_FAILED', /"director"/));
});

test('200 cycles of play and dispose leak nothing', { timeout: 900_000 }, async () => {
  const { page, errors } = await openFixture();
  const devTools = await page.context().newCDPSession(page);
  const measureAfter = async (cycles) => {
    await page.evaluate(cycles);
    await noWorkerIsLeft(page);
    for (let i = 0; i < 3; i++) await devTools.send('HeapProfiler.collectGarbage');
    const { nodes, jsEventListeners } = await devTools.send('Memory.getDOMCounters');
    const { usedSize } = await devTools.send('Runtime.getHeapUsage');
    return { heapBytes: usedSize, counts: { nodes, jsEventListeners, survivors: await page.evaluate('survivors()') } };
  };
  const early = await measureAfter('cycle(40)');
  const late = await measureAfter('cycle(160)');
  expect(late.counts).toEqual(early.counts);
  expect(late.counts.survivors).toEqual([]);
  // Pixi keeps the text of each renderer's shaders for ever. Beyond that, only compiled code and the test's records grow.
  const keptByPixi = ((await measureAfter('cyclePixiAlone(160)')).heapBytes - late.heapBytes) / 160;
  expect((late.heapBytes - early.heapBytes) / 160 - keptByPixi).toBeLessThan(4096);
  expect(errors).toEqual([]);
});
