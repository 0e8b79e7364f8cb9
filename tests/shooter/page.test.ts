// The shooter's page in Chromium, played with real keys and fingers. To go at one pace on any machine, most of a test
// stops the clock and steps the game while it holds the keys.
import { expect, test, vi } from 'vitest';
import { BLANK_PAGE, pixelsOf, useBrowser } from '../support/browser.ts';

const { open } = useBrowser();
const PATIENCE = { timeout: 90_000, interval: 100 };
const SCREEN = { width: 480, height: 270 };
/** Where the first player's ship starts, in world units. */
const START = { x: 260, y: 669.6 };

const SPIES = `
  window.AudioContext = class extends AudioContext { constructor() { super(); window.audio = this; } };
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (when) { window.notes = (window.notes ?? 0) + 1; start.call(this, when); };
  window.pads = [];
  navigator.getGamepads = () => pads;`;

async function openShooter(options = {}) {
  const prepare = (page) => page.addInitScript(SPIES);
  const opened = await open('/', { viewport: SCREEN, prepare, ...options });
  const { page } = opened;
  await page.waitForFunction('window.app?.stats().tick > 0');
  await page.evaluate(`(async () => {
    window.shoal = await import('/src/index.ts');
    window.rules = await import('/examples/shooter/rules/match.ts');
  })()`);
  const step = (ticks) =>
    page.evaluate(`new Promise((drawn) => requestAnimationFrame(drawn)).then(() => app.step(${ticks}))`);
  return {
    ...opened,
    step,
    match: () => page.evaluate('({ ...app.resource(rules.Match) })'),
    /** Finds the ship where it starts, and returns a function that says where it is. */
    async trackShip() {
      const ship = await page.evaluate(`(({ x, y }) => app.pick(x, y))(app.worldToScreen(${START.x}, ${START.y}))`);
      return () => page.evaluate(`app.get(${ship}, shoal.WorldTransform)`);
    },
    async hold(key, ticks) {
      await page.keyboard.down(key);
      await step(ticks);
      await page.keyboard.up(key);
    },
  };
}

test('with keys, a player starts, shoots, scores, moves, pauses, mutes, dies and starts again', async () => {
  const { page, errors, warnings, match, step, hold, trackShip } = await openShooter();
  const shown = (text) => page.getByText(text, { exact: true }).waitFor();
  await shown('Dive');
  expect(await page.getByRole('link', { name: /Stress test/ }).getAttribute('href')).toMatch(/^\?scene=swarm/);
  // The page has timed the title and replaced the default size.
  await page.waitForFunction('app.resource(rules.Setting).swarm !== 20000');

  await page.evaluate('app.pause().then(() => app.reset({ swarm: 500 }))');
  await hold('Space', 1);
  await page.getByText('Dive', { exact: true }).waitFor({ state: 'hidden' });
  expect(await match()).toMatchObject({ score: 0, lives: 3 });
  const whereIsShip = await trackShip();

  // The first enemies come straight at the ship.
  await hold('Space', 240);
  expect((await match()).score).toBeGreaterThanOrEqual(300);
  await page.waitForFunction('audio.state === "running" && notes > 0');
  await page.keyboard.press('KeyM');
  await page.waitForFunction('audio.state === "suspended"');

  await hold('ArrowRight', 30);
  await hold('KeyS', 6);
  const { x, y } = await whereIsShip();
  expect([x, y]).toEqual([expect.closeTo(START.x + 310, 1), expect.closeTo(START.y + 62, 1)]);
  const hull = (await pixelsOf(page)).at(x / 4 - 2, y / 4);
  expect(hull >> 16).toBeGreaterThan(0x60);

  await hold('KeyP', 1);
  await shown('Paused');
  await hold('ArrowRight', 30);
  expect((await whereIsShip()).x).toBe(x);
  await hold('KeyP', 1);

  const lives = new Set();
  for (let seconds = 0; !lives.has(0) && seconds < 150; seconds += 2) {
    await page.evaluate('app.step(120)');
    lives.add((await match()).lives);
  }
  expect([...lives]).toEqual([3, 2, 1, 0]);
  await step(120);
  await shown('Lost to the deep');
  const score = Math.floor((await match()).score).toLocaleString('en');
  await vi.waitFor(async () => expect(await page.locator('.score:visible').textContent()).toBe(score), PATIENCE);

  await page.evaluate('app.resume()');
  await page.keyboard.press('Space');
  await page.getByText('Lost to the deep').waitFor({ state: 'hidden' });
  expect((await match()).lives).toBe(3);
  expect([errors, warnings]).toEqual([[], []]);
}, 400_000);

test('it plays by touch, and by gamepad', async () => {
  const { page, errors, match, step, trackShip } = await openShooter({ hasTouch: true, isMobile: true });
  await page.evaluate('app.pause().then(() => app.reset({ swarm: 500 }))');
  await page.getByText('Dive', { exact: true }).tap();
  await step(1);
  const whereIsShip = await trackShip();

  const devTools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devTools.send('Input.dispatchTouchEvent', { type, touchPoints });
  const thumb = { id: 0, x: 160, y: 200 };
  await touch('touchStart', { ...thumb, x: 80 });
  await touch('touchMove', thumb);
  await vi.waitFor(async () => {
    await step(5);
    expect((await whereIsShip()).x).toBeGreaterThan(START.x + 50);
  }, PATIENCE);
  await touch('touchEnd');
  const fire = await page.getByText('fire', { exact: true }).boundingBox();
  await touch('touchStart', { id: 1, x: fire.x + fire.width / 2, y: fire.y + fire.height / 2 });
  await step(200);
  await touch('touchEnd');
  expect((await match()).score).toBeGreaterThanOrEqual(300);

  const setPad = (axes, pressed) =>
    page.evaluate(`pads[0] = { index: 0, connected: true, mapping: 'standard', axes: ${JSON.stringify(axes)},
      buttons: Array.from({ length: 17 }, (_, i) => ({ pressed: i === ${pressed}, value: Number(i === ${pressed}) })) };
      dispatchEvent(new Event('gamepadconnected'))`);
  await setPad([0, 1, 0, 0], -1);
  await step(10);
  expect((await whereIsShip()).y).toBeGreaterThan(START.y + 50);
  await setPad([0, 0, 0, 0], 9);
  await step(1);
  await page.getByText('Paused', { exact: true }).waitFor();
  expect(errors).toEqual([]);
}, 400_000);

test('every cell of every picture is painted', async () => {
  const { page } = await open(BLANK_PAGE);
  const coverage = await page.evaluate(`import('/examples/shooter/art/atlas.ts').then(({ paintTextures }) =>
    Object.entries(paintTextures()).flatMap(([name, cells]) => cells.map(({ source, frame: { x, y, width, height } }) => {
      const { data } = source.resource.getContext('2d').getImageData(x, y, width, height);
      return { name, share: data.filter((alpha, i) => i % 4 === 3 && alpha > 0).length / (width * height) };
    })))`);
  expect(coverage.length).toBeGreaterThan(60);
  expect(coverage.filter(({ share }) => share < 0.1)).toEqual([]);
});
