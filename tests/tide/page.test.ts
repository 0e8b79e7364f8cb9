// Tide in Chromium, by each device, alone and in co-op.
import { expect, onTestFinished, test } from 'vitest';
import { hostTide } from '../../examples/tide/host.ts';
import { Siege } from '../../examples/tide/rules/siege.ts';
import { useBrowser } from '../support/browser.ts';
import { fingersOn, middleOf } from '../support/fingers.ts';
import { PHONE, withMemory } from '../support/phone.ts';

const { open, http } = useBrowser();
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
  await page.evaluate(`Promise.all([import('/examples/tide/rules/siege.ts'), import('/src/index.ts')])
    .then(([rules, shoal]) => void Object.assign(window, { rules, shoal }))`);
  // Drawing in software would take most of the test's time.
  await page.evaluate(() => app.pixi.ticker.remove(app.pixi.render, app.pixi));
}

async function openTide(options = {}, query = '') {
  const opened = await open(`/examples/tide/${query}`, options);
  await ready(opened.page);
  return opened;
}

test('by keyboard: it sizes the horde, builds, pauses, saves, continues after a reload, and is lost', async () => {
  const { page, errors } = await openTide();
  await page.getByText('suits this device').waitFor();
  await page.getByRole('button', { name: '25,000' }).click();
  await eventually(() => siegeOf(page, 'horde')).toBe(25_000);
  await page.getByRole('button', { name: '10,000', exact: true }).click();
  await page.getByText('Light the lamp').press('Enter');
  await page.getByText('Walk with WASD').waitFor();
  await page.keyboard.press('Digit2');
  await eventually(() => buildingsOf(page)).toBe(1);
  await page.keyboard.press('KeyM');
  await page.locator('#mute[aria-pressed=true]').waitFor();

  await page.keyboard.press('KeyP');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Saved.').waitFor();
  const ticksLeft = await siegeOf(page, 'ticksLeft');
  await page.reload();
  await ready(page);
  await page.getByRole('button', { name: 'Continue' }).click();
  await onScreen(page, 'paused');
  expect([await siegeOf(page, 'ticksLeft'), await buildingsOf(page)]).toEqual([ticksLeft, 1]);

  await page.keyboard.press('Escape');
  await onScreen(page, 'day');
  await page.keyboard.press('Digit5');
  await eventually(() => buildingsOf(page)).toBe(0);
  await page.keyboard.press('KeyN');
  await onScreen(page, 'night');
  await page.evaluate(async () => {
    while (app.resource(rules.Siege).phase < rules.Phase.won) await app.step(200);
  });
  await page.getByText('The light is out').waitFor();
  await page.getByRole('button', { name: 'Start again' }).click();
  await onScreen(page, 'title');
  expect(errors).toEqual([]);
}, 240_000);

test('by touch, on a phone: one thumb walks while the other lays a wall', async () => {
  const { page, errors } = await openTide({ viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });
  await page.getByText('Light the lamp').tap();
  await page.getByText('Drag on the left').waitFor();
  for (const button of await page.getByRole('button').all()) {
    const { x, width, height } = await button.boundingBox();
    expect([Math.min(width, height) >= 44, x >= 0 && x + width <= 390]).toEqual([true, true]);
  }
  const fingers = await fingersOn(page);
  await fingers.down('right', await middleOf(page.locator('#wall')));
  await fingers.down('left', { x: 90, y: 400 });
  await fingers.down('left', { x: 90, y: 480 });
  await eventually(() => buildingsOf(page)).toBeGreaterThan(2);
  await fingers.up('right');
  await fingers.tap(await middleOf(page.getByLabel('Pause')));
  await onScreen(page, 'paused');
  expect(errors).toEqual([]);
});

test('by gamepad alone: it starts, builds, zooms and calls the night', async () => {
  const prepare = (page) =>
    page.addInitScript(() => {
      window.pad = {
        mapping: 'standard',
        axes: [0, 0, 0, 0],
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
  const [A, X, R1, SELECT] = [0, 2, 5, 8];
  await press(A);
  await page.getByText('Walk with the left stick').waitFor();
  expect(await buildingsOf(page)).toBe(0);
  await press(X);
  await eventually(() => buildingsOf(page)).toBe(1);
  await press(R1);
  await eventually(() => page.evaluate(() => app.zoom)).toBeGreaterThan(0.7);
  await press(SELECT);
  await onScreen(page, 'night');
  expect(errors).toEqual([]);
});

test('in co-op a friend joins in mid-game, builds for both, and has the same keeper after a reload', async () => {
  const desyncs = [];
  const host = await hostTide({ server: http(), threads: 1, onDesync: (desync) => desyncs.push(desync) });
  onTestFinished(() => host.dispose());
  const first = await openTide({}, '?online');
  await first.page.getByText('Light the lamp').click();
  await onScreen(first.page, 'day');
  // The day must outlast the loading of a page on a busy machine.
  await first.page.keyboard.press('KeyP');

  const { page, errors } = await openTide({}, '?online');
  const keeper = await page.evaluate(() => app.player);
  expect(host.world.resource(Siege).keepers[1]).toBe(keeper);
  await page.reload();
  await ready(page);
  expect(await page.evaluate(() => app.player)).toBe(keeper);
  await page.getByRole('button', { name: 'Resume' }).click();
  await onScreen(page, 'day');
  await page.keyboard.press('Digit3');
  await eventually(() => buildingsOf(first.page)).toBe(1);

  const { tick } = host.world;
  await eventually(() => page.evaluate(() => app.stats().tick)).toBeGreaterThan(tick + 150);
  expect([desyncs, errors, first.errors]).toEqual([[], [], []]);
}, 240_000);

test('a phone that refuses the largest horde joins a host that has a smaller one', async () => {
  const desyncs = [];
  const host = await hostTide({ server: http(), threads: 1, onDesync: (desync) => desyncs.push(desync) }, 25_000);
  onTestFinished(() => host.dispose());
  // That is enough for 50,000, so its second try is refused by the host and its third has the host's limits.
  const { page, errors } = await openTide({ ...PHONE, prepare: withMemory(0.7) }, '?online');
  expect(await page.evaluate(() => app.stats().bufferBytes)).toBeLessThan(160e6);
  await page.locator('#hordes button[value="50000"]:disabled').waitFor();
  await page.getByText('Light the lamp').tap();
  await onScreen(page, 'day');
  expect(host.world.resource(Siege).keepers[0]).toBe(await page.evaluate(() => app.player));

  const { tick } = host.world;
  await eventually(() => page.evaluate(() => app.stats().tick)).toBeGreaterThan(tick + 150);
  expect([desyncs, errors]).toEqual([[], []]);
}, 240_000);
