// Clash in Chromium: by mouse, by touch on a phone, and against a friend.
import { MoveTo } from 'shoal-engine';
import { expect, onTestFinished, test } from 'vitest';
import { hostClash } from '../../examples/clash/host.ts';
import { Battle, SIDES } from '../../examples/clash/rules/battle.ts';
import { isNear, pixelsOf, useBrowser } from '../support/browser.ts';
import { fingersOn, middleOf } from '../support/fingers.ts';
import { faultsOfLayout, PHONE } from '../support/phone.ts';

const { open, http } = useBrowser({ bundle: ['/examples/clash/index.html', '/tests/clash/probe.ts'] });
const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });
const onScreen = (page, screen) => page.locator(`body[data-screen=${screen}]`).waitFor({ state: 'attached' });
const selectedOn = async (page) => Number(await page.locator('#count').textContent());
const cameraOf = (page) => page.evaluate(() => app.camera);
const pikesOn = (page) => page.evaluate(() => pikesSent());
/** To within 16 CSS pixels, which is about the room of one soldier. */
const near = (value) => expect.closeTo(value, -1.5);

async function openClash(query = '', options = {}) {
  const opened = await open(`/examples/clash/?army=100${query}`, options);
  await opened.page.waitForFunction(() => window.app);
  // Drawing in software would take most of the test's time.
  await opened.page.evaluate(() => app.pixi.ticker.remove(app.pixi.render, app.pixi));
  await opened.page.addScriptTag({ type: 'module', url: '/probe.js' });
  await onScreen(opened.page, 'title');
  opened.page.on('dialog', (dialog) => dialog.accept());
  return opened;
}

/** The screen position at these fractions of the minimap, which is 192 by 128 view units and 8 from the corner. */
function onMinimap(page, across, down) {
  const { width, height } = page.viewportSize();
  const scale = Math.min(width, height) / 640;
  return { x: width - (200 - 192 * across) * scale, y: (8 + 128 * down) * scale };
}

async function drag({ mouse }, button, from, to) {
  await mouse.move(...from);
  await mouse.down({ button });
  await mouse.move(...to);
  await mouse.up({ button });
}

test('by mouse: a box selects, a right-drag forms a line, the minimap moves the view, and giving up loses', async () => {
  const { page, errors, warnings } = await openClash();
  await page.getByText('To battle').click();
  await onScreen(page, 'fighting');
  await page.keyboard.press('KeyP');
  expect(await page.evaluate(() => app.viewer)).toBe(0);
  await drag(page, 'left', [2, 400], [400, 130]);
  await eventually(() => selectedOn(page)).toBeGreaterThan(10);
  await page.keyboard.press('Digit4');
  await eventually(() => selectedOn(page)).toBe(100);

  await page.keyboard.press('KeyF');
  await drag(page, 'right', [300, 170], [300, 310]);
  await eventually(() => pikesOn(page)).toMatchObject({
    right: near(300),
    top: near(170),
    bottom: near(310),
    ignoresEnemies: 1,
  });

  const before = await cameraOf(page);
  await page.mouse.wheel(0, -400);
  await eventually(async () => (await cameraOf(page)).zoom).toBeGreaterThan(1.5 * before.zoom);
  await drag(page, 'left', ...[0.1, 0.9].map((across) => Object.values(onMinimap(page, across, 0.5))));
  expect((await cameraOf(page)).x).toBeGreaterThan(before.x + 400);

  await page.getByText('Give up').click();
  await page.getByText('Blue has given up.').waitFor();
  expect(await page.locator('h1').textContent()).toBe('Defeat');
  expect([errors, warnings]).toEqual([[], []]);
}, 240_000);

test('the minimap is lit only where the player’s side sees', async () => {
  const { page } = await openClash();
  await page.getByText('To battle').click();
  await onScreen(page, 'fighting');
  await page.evaluate(() => app.pause());
  const litSides = async () => {
    await page.evaluate(() => app.step().then(() => app.pixi.render()));
    const pixels = await pixelsOf(page);
    const isLit = ({ x, y }) => isNear(pixels.at(x, y), 0x4c7036);
    // Trees and soldiers cover some spots, wherever the seed puts them.
    const downs = Array.from({ length: 17 }, (_, i) => 0.1 + 0.05 * i);
    return [0.22, 0.85].map((across) => downs.some((down) => isLit(onMinimap(page, across, down))));
  };
  await eventually(litSides).toEqual([true, false]);
}, 240_000);

test('by touch on a phone: a drag selects, a tap and a drag give orders, and two fingers zoom', async () => {
  const { page, errors } = await openClash('', PHONE);
  const fingers = await fingersOn(page);
  const swipe = async (from, to) => {
    await fingers.down('a', from);
    await fingers.down('a', to);
    await fingers.up('a');
  };
  expect(await faultsOfLayout(page)).toEqual([]);
  await page.getByText('To battle').tap();
  await onScreen(page, 'fighting');
  await page.getByText('Pause').tap();
  expect(await faultsOfLayout(page)).toEqual([]);

  await swipe({ x: 5, y: 130 }, { x: 350, y: 560 });
  await eventually(() => selectedOn(page)).toBeGreaterThan(10);
  await page.locator('#all').tap();
  await eventually(() => selectedOn(page)).toBe(100);
  await fingers.tap({ x: 300, y: 320 });
  await eventually(async () => (await pikesOn(page)).left).toBeGreaterThan(280);
  await swipe({ x: 260, y: 230 }, { x: 260, y: 410 });
  const line = { right: near(260), top: near(230), bottom: near(410), ignoresEnemies: 0 };
  await eventually(() => pikesOn(page)).toMatchObject(line);

  const { zoom } = await cameraOf(page);
  await fingers.down('a', { x: 150, y: 300 });
  await fingers.down('b', { x: 200, y: 300 });
  await fingers.down('b', { x: 300, y: 300 });
  await fingers.up('b');
  await fingers.up('a');
  await eventually(async () => (await cameraOf(page)).zoom).toBeGreaterThan(2 * zoom);
  const { x } = await cameraOf(page);
  await fingers.tap(onMinimap(page, 0.9, 0.5));
  await eventually(async () => (await cameraOf(page)).x).toBeGreaterThan(x + 400);
  expect(await selectedOn(page)).toBe(100);
  await fingers.tap(await middleOf(page.locator('#none')));
  await eventually(() => selectedOn(page)).toBe(0);
  expect(errors).toEqual([]);
}, 240_000);

test('two pages play in lockstep, each as its own side', async () => {
  const desyncs = [];
  const host = await hostClash({ server: http(), threads: 1, onDesync: (desync) => desyncs.push(desync) }, 100);
  onTestFinished(() => host.dispose());
  const { world } = host;
  const [blue, red] = [await openClash('&online'), await openClash('&online')];
  await blue.page.getByText('To battle').click();
  await red.page.getByText('You are Red. Your friend is ready.').waitFor();
  await red.page.getByText('To battle').click();
  for (const { page } of [blue, red]) await onScreen(page, 'fighting');
  expect(await red.page.evaluate(() => app.viewer)).toBe(1);

  await red.page.keyboard.press('Digit4');
  const ring = onMinimap(red.page, 0.5, 0.5);
  await red.page.mouse.click(ring.x, ring.y, { button: 'right' });
  const { width } = world.resource(Battle);
  const sentToRing = (side) =>
    world.query({ all: [side] }).filter((row) => Math.abs(world.columns(MoveTo).x[row] - width / 2) < 150).length;
  await eventually(() => SIDES.map(sentToRing)).toEqual([0, 100]);
  const { tick } = world;
  for (const { page } of [blue, red])
    await eventually(() => page.evaluate(() => app.stats().tick)).toBeGreaterThan(tick + 130);

  await blue.page.getByText('Give up').click();
  await red.page.getByText('Victory').waitFor();
  await blue.page.getByText('Defeat').waitFor();
  expect([desyncs, blue.errors, red.errors]).toEqual([[], [], []]);
}, 240_000);
