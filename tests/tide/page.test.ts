// Tide in Chromium, by each device, alone and in co-op.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hostTide } from '../../examples/tide/host.ts';
import { Siege } from '../../examples/tide/rules/siege.ts';
import { useBrowser } from '../support/browser.ts';
import { fingersOn, middleOf } from '../support/fingers.ts';
import { faultsOfLayout, PHONE, withMemory } from '../support/phone.ts';
import { withHordeChosen } from './preferences.ts';
import { startTide } from './support.ts';

const { open, http } = useBrowser({ bundle: ['examples/tide/index.html', 'tests/tide/modules.ts'] });
const PATIENCE = { timeout: 90_000, interval: 100 };

const onScreen = (page, screen) => page.locator(`body[data-screen=${screen}]`).waitFor({ state: 'attached' });
const siegeOf = (page, field) => page.evaluate((field) => app.resource(rules.Siege)[field], field);
const buildingsOf = (page) =>
  page.evaluate(
    async () => (await app.overlap({ x: 0, y: 0, mask: rules.BUILDING }, shoal.circle({ radius: 1e5 }))).length,
  );
const eventually = (read) => expect.poll(read, PATIENCE);

async function ready(page) {
  await page.locator('body[data-screen]').waitFor({ state: 'attached' });
  await page.evaluate(`import('/modules.js').then(() => {})`);
  // Drawing in software would take most of the test's time.
  await page.evaluate(() => app.pixi.ticker.remove(app.pixi.render, app.pixi));
}

async function openTide(options = {}, query = '') {
  const opened = await open(`/examples/tide/${query}`, { prepare: query ? undefined : withHordeChosen, ...options });
  await ready(opened.page);
  return opened;
}

const button = (page, name) => page.getByRole('button', { name, exact: true });
/** Starts the first day with the smallest horde, which spares the wait for the measurement. */
async function begin(page, { byTouch = false } = {}) {
  await button(page, '10,000').click();
  await (byTouch ? button(page, 'Light the lamp').tap() : button(page, 'Light the lamp').press('Enter'));
  await onScreen(page, 'day');
}
const runUntil = (page, phase) =>
  page.evaluate(async (phase) => {
    while (app.resource(rules.Siege).phase < rules.Phase[phase]) await app.step(200);
  }, phase);

/** Until the zoom and the camera have come to rest, a place on the screen may be any cell. */
async function viewAtRest(page) {
  await eventually(() => page.evaluate(() => app.zoom)).toBeCloseTo(0.46, 2);
  const driftInTenTicks = async () => {
    const [before, { tick }] = [app.worldToScreen(84 * rules.CELL, 82 * rules.CELL), app.stats()];
    while (app.stats().tick < tick + 10) await new Promise(requestAnimationFrame);
    const after = app.worldToScreen(84 * rules.CELL, 82 * rules.CELL);
    return Math.hypot(after.x - before.x, after.y - before.y);
  };
  await eventually(() => page.evaluate(driftInTenTicks)).toBeLessThan(0.5);
}

async function clickOpenCell(page) {
  await viewAtRest(page);
  const { x, y } = await page.evaluate(() => app.worldToScreen(84.5 * rules.CELL, 82.5 * rules.CELL));
  await page.mouse.click(x, y);
}

async function reload(page) {
  await page.reload();
  await ready(page);
}

test('by keyboard and mouse: it builds, saves, is lost, and no reload, new game or lost night costs a save', async () => {
  const { page, errors } = await openTide({ viewport: { width: 800, height: 600 } });
  await page.getByText('suits this device').waitFor();
  await begin(page);
  await page.getByText('Walk with WASD').waitFor();
  await page.keyboard.press('Digit2');
  await page.getByText('Shoots far').waitFor();
  await clickOpenCell(page);
  await eventually(() => buildingsOf(page)).toBe(1);
  await page.locator('#saves').getByText('Day 1, autosave').waitFor({ state: 'attached' });
  await page.keyboard.press('KeyM');

  await page.keyboard.press('KeyP');
  await button(page, 'Save').click();
  await page.getByText('Saved.').waitFor();
  const ticksLeft = await siegeOf(page, 'ticksLeft');
  await button(page, 'Start again').click();
  await button(page, 'Cancel').click();
  expect(await siegeOf(page, 'phase')).toBe(1);
  await reload(page);
  await page.locator('#mute[aria-pressed=true]').waitFor();
  await page.locator('#hordes [value="10000"][aria-pressed=true]').waitFor();
  await button(page, 'Continue').click();
  await onScreen(page, 'paused');
  expect([await siegeOf(page, 'ticksLeft'), await buildingsOf(page)]).toEqual([ticksLeft, 1]);

  await page.keyboard.press('Escape');
  await onScreen(page, 'day');
  await page.keyboard.press('Digit5');
  await clickOpenCell(page);
  await eventually(() => buildingsOf(page)).toBe(0);
  await page.keyboard.press('KeyN');
  await onScreen(page, 'night');
  // The night saves itself after some seconds, in which it must not be lost.
  await page.evaluate(() => app.pause());
  const nightSave = page.locator('#saves').getByText('Night 1, autosave');
  await nightSave.waitFor({ state: 'attached' });
  await reload(page);
  await button(page, 'Continue').click();
  await onScreen(page, 'paused');
  expect(await siegeOf(page, 'phase')).toBe(2);
  await button(page, 'Save').click();
  await page.locator('#saves').getByText('Night 1 ·').waitFor({ state: 'attached' });
  await page.keyboard.press('KeyP');
  await onScreen(page, 'night');
  await runUntil(page, 'dawn');
  await page.getByText('The light is out').waitFor();
  await page
    .locator('[data-on=lost]')
    .getByText(/Your best: 0 of 5 nights/)
    .waitFor();
  await nightSave.waitFor({ state: 'detached' });
  await button(page, 'Back to the morning').click();
  await onScreen(page, 'day');

  await page.keyboard.press('KeyP');
  await button(page, 'Start again').click();
  await page.locator('dialog').getByText('Start again').click();
  await onScreen(page, 'title');
  await begin(page);
  await page.keyboard.press('KeyP');
  await eventually(() => page.locator('#saves li').count()).toBe(3);
  expect(errors).toEqual([]);
}, 400_000);

test('a save that is begun by day and taken at night does not replace the morning', async () => {
  const { page } = await openTide();
  await begin(page);
  await page.keyboard.press('KeyP');
  await page.locator('#saves').getByText('Day 1, autosave').waitFor({ state: 'attached' });
  // Resuming makes the next autosave, and night falls before that is taken.
  await page.evaluate(() => {
    const save = app.save.bind(app);
    app.save = async (options) => {
      app.save = save;
      app.send(rules.Proceed({ from: rules.Phase.day }));
      while (app.resource(rules.Siege).phase === rules.Phase.day) await app.step();
      return save(options);
    };
  });
  await page.keyboard.press('KeyP');
  await onScreen(page, 'night');
  await page.keyboard.press('KeyP');
  await page.locator('#saves').getByText('Night 1, autosave').waitFor({ state: 'attached' });
  await reload(page);
  await page.getByText('Saved games').click();
  await page.locator('#saves').getByText('Day 1, autosave').click();
  await eventually(() => siegeOf(page, 'phase')).not.toBe(0);
  expect(await siegeOf(page, 'phase')).toBe(1);
}, 240_000);

test('a save of Tide 0.2 goes on, and its dawn outlasts a reload and takes a card only when told twice', async () => {
  const { page, errors } = await openTide();
  const bytes = [...readFileSync(new URL('../released/0.2/stored/tide-night.save', import.meta.url))];
  await page.evaluate(
    async (bytes) => (await caches.open('tide')).put('saved-game', new Response(new Uint8Array(bytes))),
    bytes,
  );
  await reload(page);
  await button(page, 'Continue').click();
  await onScreen(page, 'night');
  expect(await buildingsOf(page)).toBeGreaterThan(40);
  // The rest of the night is skipped.
  const { world, siege } = await startTide();
  await world.load(new Uint8Array(bytes));
  siege.ticksLeft = 1;
  await page.evaluate((bytes) => app.load(new Uint8Array(bytes)), [...(await world.save({ compress: true }))]);
  await page.locator('#saves').getByText('Dawn of day 3').waitFor({ state: 'attached' });

  await reload(page);
  await button(page, 'Continue').click();
  await onScreen(page, 'dawn');
  const name = await page.locator('[data-offer="1"] strong').textContent();
  await page.keyboard.press('Digit2');
  await button(page, `Take ${name}`).waitFor();
  expect(await siegeOf(page, 'phase')).toBe(3);
  await page.keyboard.press('Enter');
  await onScreen(page, 'day');
  await page.keyboard.press('KeyP');
  await page.getByText('Upgrades').click();
  await page.locator('#upgrades').getByText(name).waitFor();
  expect(errors).toEqual([]);
}, 400_000);

test('a larger horde reloads the title with room for it', async () => {
  const { page, errors } = await openTide();
  await Promise.all([page.waitForEvent('load'), button(page, '1,000,000').click()]);
  await ready(page);
  await eventually(() => siegeOf(page, 'horde')).toBe(1_000_000);
  expect(errors).toEqual([]);
}, 240_000);

test.for([
  { width: 390, height: 720 },
  { width: 568, height: 280 },
])(
  'by touch at $width × $height: a finger lays a wall, and the right thumb aims to the left',
  { timeout: 400_000 },
  async (viewport) => {
    const { page, errors } = await openTide({ ...PHONE, viewport });
    const [x, y] = [viewport.width / 2, viewport.height / 2];
    await begin(page, { byTouch: true });
    await page.getByText('Drag on the left to walk').waitFor();
    expect(await faultsOfLayout(page)).toEqual([]);
    await viewAtRest(page);
    const fingers = await fingersOn(page);
    await page.locator('#wall').tap();
    await page.getByText('Drag to lay it').waitFor();
    await fingers.down('right', { x: x + 60, y: y - 30 });
    await fingers.down('right', { x: x + 60, y: y + 20 });
    await fingers.up('right');
    await eventually(() => buildingsOf(page)).toBeGreaterThan(2);

    await fingers.tap(await middleOf(page.getByText('Night now')));
    await onScreen(page, 'night');
    const keeper = (component) =>
      page.evaluate((name) => app.get(app.resource(rules.Siege).keepers[0], shoal[name]), component);
    await fingers.down('right', { x: x + 100, y });
    await fingers.down('right', { x: x + 30, y });
    await eventually(async () => Math.cos((await keeper('Transform')).rotation)).toBeLessThan(-0.99);
    await fingers.up('right');
    expect(await faultsOfLayout(page)).toEqual([]);
    await page.getByLabel('Pause').tap();
    await onScreen(page, 'paused');
    expect(errors).toEqual([]);
  },
);

test('by gamepad alone: it starts, builds, zooms and calls the night', async () => {
  const prepare = (page) =>
    page.addInitScript(() => {
      window.pad = {
        mapping: 'standard',
        axes: [0, 0, 0.5, 0],
        buttons: Array.from({ length: 16 }, () => ({ pressed: false })),
      };
      navigator.getGamepads = () => [pad];
    });
  const { page, errors } = await openTide({ prepare });
  const press = (index) =>
    page.evaluate(async (index) => {
      for (const pressed of [true, false]) {
        pad.buttons[index].pressed = pressed;
        for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
      }
    }, index);
  const [A, X, R1, R2, SELECT] = [0, 2, 5, 7, 8];
  await press(A);
  await page.getByText('Walk with the left stick').waitFor();
  expect(await buildingsOf(page)).toBe(0);
  await viewAtRest(page);
  await press(X);
  await press(R2);
  await eventually(() => buildingsOf(page)).toBe(1);
  await press(R1);
  await eventually(() => page.evaluate(() => app.zoom)).toBeGreaterThan(0.7);
  await press(SELECT);
  await onScreen(page, 'night');
  expect(errors).toEqual([]);
});

test('in co-op a friend joins in mid-game, and the siege outlasts a reload, one vote and a restart of the server', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tide-'));
  const desyncs = [];
  const options = {
    server: http(),
    threads: 1,
    saveFile: join(folder, 'tide.save'),
    onDesync: (it) => desyncs.push(it),
  };
  let host = await hostTide(options);
  onTestFinished(async () => {
    await host.dispose();
    rmSync(folder, { recursive: true });
  });
  const first = await openTide({}, '?online');
  await begin(first.page);
  // The day must outlast the loading of a page on a busy machine.
  await first.page.keyboard.press('KeyP');

  const joined = first.page.getByText('A partner has joined').waitFor();
  const { page, errors } = await openTide({}, '?online');
  await joined;
  const keeper = await page.evaluate(() => app.player);
  expect(host.world.resource(Siege).keepers[1]).toBe(keeper);
  await reload(page);
  expect(await page.evaluate(() => app.player)).toBe(keeper);
  await button(page, 'Start again').click();
  await page.locator('dialog').getByText('Start again').click();
  await first.page.getByText('Blue · votes to end').waitFor();
  await page.getByText('Blue · you · votes to end').waitFor();
  await page.getByRole('heading', { name: 'Gold has paused' }).waitFor();
  await button(page, 'Resume').click();
  await onScreen(page, 'day');
  await page.keyboard.press('Digit3');
  await clickOpenCell(page);
  await eventually(() => buildingsOf(first.page)).toBe(1);

  await host.dispose();
  await page.getByText('This page keeps trying by itself').waitFor();
  await first.page.context().setOffline(true);
  await button(first.page, 'Play alone').click();
  await onScreen(first.page, 'title');
  host = await hostTide(options);
  await onScreen(page, 'paused');
  await page.getByText('Gold · away').waitFor();
  expect([await page.evaluate(() => app.player), await buildingsOf(page)]).toEqual([keeper, 1]);
  await button(page, 'Resume').click();

  const { tick } = host.world;
  await eventually(() => page.evaluate(() => app.stats().tick)).toBeGreaterThan(tick + 150);
  const unexpected = [...errors, ...first.errors].filter((error) => !error.includes('WebSocket connection'));
  expect([desyncs, unexpected]).toEqual([[], []]);
}, 400_000);

test('with no server from the start, the keys reach “Play alone”, and nothing of the joining stays on the screen', async () => {
  const { page } = await open('/examples/tide/?online');
  await page.getByRole('heading', { name: 'No answer' }).waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await button(page, 'Light the lamp').waitFor();
  expect(await page.locator('progress').count()).toBe(0);
}, 240_000);

test('a phone that refuses the largest horde joins a host that has a smaller one', async () => {
  const desyncs = [];
  const host = await hostTide({ server: http(), threads: 1, onDesync: (desync) => desyncs.push(desync) }, 25_000);
  onTestFinished(() => host.dispose());
  const { page, errors } = await openTide({ ...PHONE, prepare: withMemory(0.8) }, '?online');
  expect(await page.evaluate(() => app.stats().bufferBytes)).toBeLessThan(160e6);
  await page.locator('#hordes button[value="50000"]:disabled').waitFor();
  await page.getByText('Light the lamp').tap();
  await onScreen(page, 'day');
  expect(host.world.resource(Siege).keepers[0]).toBe(await page.evaluate(() => app.player));

  const { tick } = host.world;
  await eventually(() => page.evaluate(() => app.stats().tick)).toBeGreaterThan(tick + 150);
  expect([desyncs, errors]).toEqual([[], []]);
}, 240_000);
