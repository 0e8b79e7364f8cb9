import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TINTS } from '../../examples/lab/game.ts';
import { scenes } from '../../examples/scenes/index.ts';
import { createScene } from '../../examples/scenes/headless.ts';
import { Pixels, useBrowser } from '../support/browser.ts';
import { faultsOfLayout, PHONE, withMemory } from '../support/phone.ts';

const browser = useBrowser({ bundle: ['/index.html', '/examples/index.html'] });
const viewport = { width: 1100, height: 640 };

const statsOf = (page) => page.evaluate(() => window.app.stats());
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const alertOf = (page) => page.getByRole('alert').textContent();
const stageOf = async (page) => new Pixels(await page.locator('#stage').screenshot());

function untilStats(page, wanted) {
  const matches = (wanted) => Object.entries(wanted).every(([name, value]) => window.app?.stats()[name] === value);
  return page.waitForFunction(matches, wanted, { polling: 50 });
}

function untilTick(page, tick) {
  return page.waitForFunction((tick) => window.app?.stats().tick >= tick, tick, { polling: 50 });
}

async function openLab(query, options = {}) {
  const opened = await browser.open(`/?${query}`, { viewport, ...options });
  await untilTick(opened.page, 3);
  return opened;
}

async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

async function pause(page) {
  await press(page, 'Pause');
  await untilStats(page, { ticksPerSecond: 0 });
}

async function downloadOf(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFileSync(await download.path(), 'utf8');
}

test('100,000 entities run on two threads of an isolated page, and those that touch change colour', async () => {
  const { page, errors, warnings } = await openLab('scene=swarm&entities=100000&threads=2');
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  const stats = await statsOf(page);
  expect(stats).toMatchObject({ entities: 100_000, threads: 2, sprites: 100_000 });
  expect(stats.contacts / 100_000).toBeCloseTo(0.47, 1);
  await untilTick(page, stats.tick + 5);
  await page.locator('#entities', { hasText: '100,000' }).waitFor();
  await page.locator('#tick-ms', { hasText: /\d ms/ }).waitFor();

  await page.evaluate(async () => {
    window.app.camera = { x: 2500, y: 2500, zoom: 2 };
    await window.app.pause();
    await window.app.step();
  });
  const pixels = await stageOf(page);
  // Shapes cover about a fifth of the world, and more than a quarter of them have no contact, or one.
  for (const tint of TINTS.slice(0, 2)) {
    expect(pixels.find(tint).count / (pixels.width * pixels.height)).toBeGreaterThan(0.02);
  }
  expect([errors, warnings]).toEqual([[], []]);
});

test('the address gives the settings, and the controls write them back', async () => {
  const { page, errors } = await openLab('scene=drift&entities=1.5k&threads=1&seed=5&draw=off');
  expect(await statsOf(page)).toMatchObject({ entities: 1500, threads: 1, contacts: 0, sprites: 0 });
  await pause(page);

  await page.getByLabel('scene', { exact: true }).selectOption('swarm');
  await enter(page, 'entities', '2e3');
  await enter(page, 'threads', '2');
  await page.getByLabel('drawing').evaluate((box) => box.click());
  await untilStats(page, { entities: 2000, threads: 2, tick: 0, sprites: 2000 });
  expect(new URL(page.url()).search).toBe('?scene=swarm&entities=2000&threads=2&seed=5&draw=on&debug=off');

  await press(page, 'Step one tick');
  await untilStats(page, { tick: 1 });
  const twin = await createScene('swarm', 2000, { seed: 5 });
  twin.step();
  expect((await statsOf(page)).contacts).toBe(twin.stats().contacts);
  await press(page, 'Resume');
  await untilTick(page, 5);
  expect(errors).toEqual([]);
});

test('every standard scene runs and is drawn', async () => {
  const { page, errors, warnings } = await openLab('scene=orbits&entities=2600&threads=2');
  for (const scene of Object.keys(scenes)) {
    await page.getByLabel('scene', { exact: true }).selectOption(scene);
    await untilTick(page, 3);
    const drawnShare = () => statsOf(page).then(({ entities, sprites }) => sprites / entities);
    if (scene === 'islands') {
      expect(await drawnShare()).toBeCloseTo(1 / 16, 1);
      await press(page, 'Show it all');
    }
    await expect.poll(drawnShare, { timeout: 60_000, message: scene }).toBeGreaterThan(0.95);
  }
  expect([errors, warnings]).toEqual([[], []]);
}, 300_000);

test('while paused it pans, zooms about the pointer, and shows the colliders', async () => {
  const { page } = await openLab('scene=swarm&entities=300&threads=1');
  await pause(page);
  const box = await page.locator('#stage').boundingBox();
  const worldAt = (x, y) => page.evaluate(([x, y]) => window.app.screenToWorld(x, y), [x, y]);
  const zoom = () => page.evaluate(() => window.app.camera.zoom);
  const [held, firstZoom] = [await worldAt(100, 100), await zoom()];

  await page.mouse.move(box.x + 100, box.y + 100);
  await page.mouse.down();
  await page.mouse.move(box.x + 180, box.y + 150);
  await page.mouse.up();
  await page.mouse.wheel(0, -500);
  await expect.poll(zoom, { timeout: 60_000 }).toBeGreaterThan(1.5 * firstZoom);
  expect(await worldAt(180, 150)).toEqual({ x: expect.closeTo(held.x, 0), y: expect.closeTo(held.y, 0) });
  await press(page, 'Show it all');
  expect(await zoom()).toBe(firstZoom);

  const background = async () => (await stageOf(page)).find(0x020611).count;
  const plain = await background();
  await page.getByLabel('colliders').evaluate((box) => box.click());
  await expect.poll(background, { timeout: 60_000 }).toBeLessThan(plain);
});

test('on a phone the whole scene stays in view, all is large enough, and the links lead out', async () => {
  const { page } = await openLab('scene=swarm&entities=400&threads=1', {
    ...PHONE,
    viewport: { width: 700, height: 360 },
  });
  await pause(page);
  expect(await faultsOfLayout(page)).toEqual([]);
  await page.setViewportSize({ width: 360, height: 700 });
  // The world is 320 units square.
  const corners = () => page.evaluate(() => [0, 320].map((at) => window.app.worldToScreen(at, at).x));
  await expect.poll(corners, { timeout: 60_000 }).toEqual([expect.closeTo(8, -1), expect.closeTo(352, -1)]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await faultsOfLayout(page)).toEqual([]);

  expect(await page.getByRole('link', { name: 'Shooter' }).evaluate((link) => link.href)).toBe(`${browser.origin()}/`);
  await page.getByRole('link', { name: 'Examples' }).click();
  await page.getByRole('heading', { name: 'Shoal examples' }).waitFor();
});

test('a bad value gets a message, as text, and the lab carries on', async () => {
  const { page } = await openLab(`scene=${encodeURIComponent('<b id=bold>x</b>')}&entities=500&threads=1`);
  expect(await alertOf(page)).toMatch(/"scene" must be one of throng, .* not "<b id=bold>x<\/b>"/);
  expect(await page.locator('#bold').count()).toBe(0);

  const { tick } = await statsOf(page);
  await enter(page, 'entities', '5m');
  expect(await alertOf(page)).toMatch(/from 100 to 2,000,000.* not "5m". Using 500\./);
  expect(await page.getByLabel('entities', { exact: true }).inputValue()).toBe('500');
  expect((await statsOf(page)).tick).toBeGreaterThanOrEqual(tick);
});

test('a count that the device has no memory for is halved until it fits, with a message in sight', async () => {
  const { page } = await openLab('scene=drift&entities=200&threads=1&draw=off', { ...PHONE, prepare: withMemory(3) });
  await enter(page, 'entities', '2m');
  const message = page.getByRole('alert');
  const [, used] = /^This device has too little memory for 2,000,000 entities. Using (.*)\.$/.exec(await alertOf(page));
  const entities = Number(used.replaceAll(',', ''));
  await untilStats(page, { entities });
  expect(page.url()).toContain(`entities=${entities}&`);
  await page.evaluate(() => scrollTo(0, 10_000));
  expect((await message.boundingBox()).y).toBeGreaterThan(0);
});

test('a large build can be stopped, or replaced by another', async () => {
  const { page, errors } = await openLab('scene=swarm&entities=200&threads=1&draw=off');
  const built = [];
  await page.exposeFunction('built', (entities) => built.push(entities));
  await page.evaluate(() => {
    let current;
    const set = (app) => (current = app) && window.built(app.stats().entities);
    Object.defineProperty(window, 'app', { get: () => current, set });
  });
  await Promise.all([page.waitForEvent('worker'), enter(page, 'entities', '2m')]);
  await press(page, 'Stop building');
  await expect.poll(() => page.workers(), { timeout: 60_000 }).toEqual([]);
  expect(await page.locator('#status').textContent()).toBe('Stopped');
  await Promise.all([page.waitForEvent('worker'), press(page, 'Restart')]);
  await enter(page, 'entities', '300');
  await untilStats(page, { entities: 300 });
  expect([built, errors]).toEqual([[300], []]);
});

test('an address with no scene opens the lab, and Back undoes a change', async () => {
  const { page } = await openLab('entities=300&threads=1&draw=off');
  await enter(page, 'entities', '400');
  await untilStats(page, { entities: 400 });
  await page.goBack();
  await untilStats(page, { entities: 300 });
  expect(await page.getByLabel('entities', { exact: true }).inputValue()).toBe('300');
  await page.goForward();
  await untilStats(page, { entities: 400 });
});

test('readings outlast a change of view while paused, and export with the real count', async () => {
  // Trees of 13 make 299.
  const { page } = await openLab('scene=orbits&entities=300&threads=1&draw=off');
  await page.locator('#tick-ms', { hasText: /\d ms/ }).waitFor();
  await pause(page);
  await page.locator('#status', { hasText: 'Paused' }).waitFor();
  const exported = async () => JSON.parse(await downloadOf(page, 'Export JSON'));
  const before = await exported();
  await page.getByLabel('colliders').evaluate((box) => box.click());
  const { settings, entities, readings } = await exported();
  expect([settings.debug, settings.entities, entities, readings]).toEqual([false, 300, 299, before.readings]);
  expect(await downloadOf(page, 'Export CSV')).toMatch(/\nreading,orbits,299,.*,300\r\n/);

  // Frames pass before the step is done, as they do in a large world.
  await page.evaluate(() => {
    const step = window.app.step.bind(window.app);
    const frame = () => new Promise(requestAnimationFrame);
    window.app.step = () =>
      frame()
        .then(frame)
        .then(() => step());
  });
  const tick = readings.at(-1).tick + 1;
  await press(page, 'Step one tick');
  await page.locator('#tick').getByText(tick.toLocaleString('en-US'), { exact: true }).waitFor();
  const after = await exported();
  expect([after.settings.debug, after.readings.map((reading) => reading.tick)]).toEqual([true, [tick]]);
});

test('it says when the simulation falls behind real time', async () => {
  const { page } = await openLab('scene=flock&entities=200k&threads=1&draw=off');
  await page.locator('#status', { hasText: /Behind real time: \d+% speed/ }).waitFor();
});

test('"Find my limit" brackets the limit on each thread count, and the results export', async () => {
  const { page, errors } = await openLab('scene=flock&entities=500&threads=2&draw=off');
  await press(page, 'Find my limit');
  await page.locator('#limit-step', { hasText: /Trying [\d,]+ entities on 1 thread/ }).waitFor();
  await page.locator('#limit-step', { hasText: 'flock with drawing off' }).waitFor({ timeout: 280_000 });
  await untilTick(page, 3);
  await page.locator('#tick-ms', { hasText: /\d ms/ }).waitFor();

  const { machine, settings, search, readings } = JSON.parse(await downloadOf(page, 'Export JSON'));
  expect([machine.isolated, settings.entities, readings.length > 0]).toEqual([true, 500, true]);
  expect(search.limits.map(({ threads }) => threads)).toEqual([1, 2]);
  await press(page, 'Close');
  await press(page, 'Show the last search');
  const shown = await page.locator('#limit li:visible').allTextContents();
  for (const [i, { threads, entities }] of search.limits.entries()) {
    const probes = search.probes.filter((probe) => probe.threads === threads);
    // A slow count is tried twice, so the limit may have a slow probe beside the one that held.
    const held = probes.filter((probe) => probe.medianMs <= 1000 / 60).map((probe) => probe.entities);
    expect(Math.max(...held)).toBe(entities);
    expect(probes.filter((probe) => probe.entities > entities)).not.toEqual([]);
    expect(shown[i]).toContain(entities.toLocaleString('en-US'));
  }

  const [headings, ...rows] = (await downloadOf(page, 'Export CSV'))
    .trim()
    .split('\r\n')
    .map((line) => line.split(','));
  expect(rows.filter((row) => row.length !== headings.length)).toEqual([]);
  const probed = rows.filter((row) => row[0] === 'probe').map((row) => Number(row[headings.indexOf('entities')]));
  expect(probed).toEqual(search.probes.map((probe) => probe.entities));
  expect(errors).toEqual([]);
}, 300_000);

test('a search can be stopped, and the scene comes back', async () => {
  const { page, errors } = await openLab('scene=swarm&entities=500&threads=1&draw=off');
  await press(page, 'Find my limit');
  await page.locator('#limit-step', { hasText: 'Trying' }).waitFor();
  await press(page, 'Stop the search');
  await untilStats(page, { entities: 500 });
  expect(await page.locator('#limit-step').textContent()).toBe('The search was stopped.');
  expect([await page.locator('#stage canvas').count(), errors]).toEqual([1, []]);
});

test('a tick exports as a trace with a track for each thread', async () => {
  const { page } = await openLab('scene=swarm&entities=30k&threads=2&draw=off');
  await page.locator('#profiler .system', { hasText: 'highlight' }).waitFor();
  const { traceEvents } = JSON.parse(await downloadOf(page, 'Export a tick for Perfetto'));
  const tracks = traceEvents.filter((event) => event.name === 'thread_name');
  expect(tracks.map((track) => track.args.name)).toEqual(['systems', 'lead', 'helper 1']);
  const slices = traceEvents.filter((event) => event.ph !== 'M');
  expect(slices.map((slice) => slice.name)).toEqual(
    expect.arrayContaining(['collision', 'highlight', '(frame)', 'wait']),
  );
  for (const { tid } of tracks) {
    let end = 0;
    for (const slice of slices.filter((slice) => slice.tid === tid)) {
      expect(slice).toMatchObject({ ph: 'X', pid: 1, name: expect.any(String), ts: end });
      expect(slice.dur).toBeGreaterThanOrEqual(0);
      end += slice.dur;
    }
    expect(end).toBeGreaterThan(0);
  }
});

test('without isolation it runs on one thread, and says why', async () => {
  const { page } = await openLab('scene=swarm&entities=500&threads=2', { isolated: false });
  expect((await statsOf(page)).threads).toBe(1);
  expect(await page.locator('#machine').textContent()).toContain('not cross-origin isolated');
  await page.locator('#profiler .thread', { hasText: 'lead' }).waitFor();
});

test("the inspector's clock is the lab's, the header keeps its size, and a step has one number", async () => {
  const { page } = await openLab('scene=swarm&entities=500&threads=1', { viewport: { width: 1152, height: 640 } });
  await page.locator('#status', { hasText: 'real time' }).waitFor();
  const header = await page.locator('#lab header').boundingBox();
  const inspector = page.locator('#inspector');
  await inspector.getByText('Inspector').click();
  await inspector.getByRole('button', { name: 'Pause' }).click();
  await page.locator('#controls').getByRole('button', { name: 'Resume' }).waitFor();
  await page.locator('#status', { hasText: 'Paused' }).waitFor();
  expect(await page.locator('#lab header').boundingBox()).toEqual(header);

  await page.getByLabel('colliders').dispatchEvent('click');
  expect(JSON.parse(await downloadOf(page, 'Export JSON')).readings.length).toBeGreaterThan(1);

  const { tick } = await statsOf(page);
  for (let i = 0; i < 2; i++) await press(page, 'Step one tick');
  const shown = (tick + 2).toLocaleString('en-US');
  await page.locator('#tick').getByText(shown, { exact: true }).waitFor();
  await page.getByText(`Tick ${shown} on each thread`).waitFor();
  expect(await downloadOf(page, 'Export a tick for Perfetto')).toContain(`Shoal, tick ${tick + 2}"`);
});

test('on a phone, the inspector is right under the stage', async () => {
  const { page } = await openLab('scene=swarm&entities=100&threads=1', PHONE);
  const [stage, inspector] = await Promise.all(['#stage', '#inspector'].map((id) => page.locator(id).boundingBox()));
  expect(inspector.y).toBeCloseTo(stage.y + stage.height, 0);
});
