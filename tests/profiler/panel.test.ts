import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { SERIAL_MS } from './fixtures/paced.ts';

const browser = useBrowser();

async function openGame() {
  const opened = await browser.open();
  await opened.page.evaluate(`import('/tests/profiler/fixtures/page.ts').then(async ({ addProfiler, start }) => {
    Object.assign(window, { addProfiler, app: await start() });
  })`);
  return opened;
}

const untilTicksPass = async (page, ticks) =>
  page.waitForFunction((tick) => window.app.stats().tick >= tick, ticks + (await page.evaluate('app.stats().tick')));

test('one line shows each system and each thread, saves a trace, and goes with its app', async () => {
  const { page, errors } = await openGame();
  await page.evaluate('void addProfiler(app)');
  await page.getByText('Waiting for a tick').waitFor();
  await page.evaluate('app.step()');

  const ponder = await page.locator('.system', { hasText: 'ponder' }).locator('.value').textContent();
  expect(parseFloat(ponder)).toBeGreaterThanOrEqual(SERIAL_MS - 0.1);
  expect(await page.locator('.system .name').allTextContents()).toEqual(
    expect.arrayContaining(['meet', 'movement', 'ponder', '(frame)']),
  );
  expect(await page.locator('.thread .name').allTextContents()).toEqual(['lead', 'helper 1']);
  const panel = await page.locator('.shoal-profiler').boundingBox();
  expect([panel.x + panel.width, panel.y]).toEqual([640 - 8, 8]);

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save trace').click()]);
  const { traceEvents } = JSON.parse(readFileSync(await download.path(), 'utf8'));
  const meetings = traceEvents.filter(({ name, cat }) => name === 'meet' && cat === 'parallel');
  expect(new Set(meetings.map(({ tid }) => tid)).size).toBe(2);

  await page.evaluate('app.dispose()');
  await page.locator('.shoal-profiler').waitFor({ state: 'detached' });
  expect(errors).toEqual([]);
});

test('no tick is profiled while the panel is folded, or after it has gone', async () => {
  const { page } = await openGame();
  const askedOver = async (ticks) => {
    const before = await page.evaluate('app.asked');
    await untilTicksPass(page, ticks);
    return (await page.evaluate('app.asked')) - before;
  };
  await page.evaluate('window.profiler = addProfiler(app); app.resume()');
  await page.waitForFunction('app.asked > 2');
  await page.locator('summary').first().click();
  expect(await askedOver(45)).toBe(0);

  const asked = await page.evaluate('app.asked');
  await page.locator('summary').first().click();
  await page.waitForFunction(`app.asked > ${asked}`);
  await page.evaluate('profiler.dispose()');
  expect(await askedOver(45)).toBe(0);
  expect(await page.locator('.shoal-profiler').count()).toBe(0);
});

test('it goes with its app even while folded, and refuses what is not an app or an element', async () => {
  const { page } = await openGame();
  for (const call of ['addProfiler(Promise.resolve(app))', 'addProfiler(app, { parent: "#side" })']) {
    await expect(page.evaluate(call)).rejects.toThrow(/INVALID_ARGUMENT/);
  }
  await page.evaluate('void addProfiler(app)');
  await page.evaluate('app.step()');
  await page.locator('summary').first().click();
  await page.evaluate('app.dispose()');
  await page.locator('.shoal-profiler').waitFor({ state: 'detached' });
});
