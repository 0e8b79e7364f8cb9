// The shooter's page in Chromium, played with real keys and fingers. To go at one pace on any machine, most of a test
// stops the clock and steps the game while it holds the keys.
import { expect, test, vi } from 'vitest';
import { BLANK_PAGE, isNear, pixelsOf, useBrowser } from '../support/browser.ts';
import { fingersOn, middleOf } from '../support/fingers.ts';
import { faultsOfLayout, PHONE, withMemory } from '../support/phone.ts';

const { open } = useBrowser({ bundle: ['/index.html', BLANK_PAGE, '/tests/shooter/fixtures/probe.ts'] });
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

async function openShooter({ path = '/', ...options } = {}) {
  const prepare = (page) => page.addInitScript(SPIES);
  const opened = await open(path, { viewport: SCREEN, prepare, ...options });
  const { page } = opened;
  await page.waitForFunction('window.app?.stats().tick > 0');
  await page.evaluate(`import('/probe.js').then(() => {})`);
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

  const fingers = await fingersOn(page);
  for (const x of [80, 160]) await fingers.down('thumb', { x, y: 200 });
  await vi.waitFor(async () => {
    await step(5);
    expect((await whereIsShip()).x).toBeGreaterThan(START.x + 50);
  }, PATIENCE);
  // With the thumb still on the stick.
  for (const [label, phase] of [
    ['Pause', 2],
    ['Resume', 1],
  ]) {
    await fingers.tap(await middleOf(page.getByRole('button', { name: label })));
    await step(1);
    expect((await match()).phase).toBe(phase);
  }
  await fingers.up('thumb');
  await fingers.down('finger', await middleOf(page.getByText('fire', { exact: true })));
  await step(200);
  await fingers.up('finger');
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

test.for([
  ['upright', { width: 360, height: 640 }, { top: 44, bottom: 34 }],
  ['on its side', { width: 740, height: 340 }, { left: 44, right: 44, bottom: 20 }],
])('on a phone %s, every screen can be read and tapped, clear of the notch', async ([, viewport, insets]) => {
  // Without isolation, the title has its longest notice.
  const { page, step } = await openShooter({ ...PHONE, viewport, isolated: false });
  await (await page.context().newCDPSession(page)).send('Emulation.setSafeAreaInsetsOverride', { insets });
  await page.evaluate('app.pause().then(() => app.reset({ swarm: 100 }))');
  await step(1);
  await page.getByText('fire', { exact: true }).waitFor();
  await page.getByText('so the game has one thread').waitFor();
  for (const button of ['Dive', 'Pause', 'Resume']) {
    await page.getByRole('button', { name: button, exact: true }).waitFor();
    expect(await faultsOfLayout(page, insets), `the screen with ${button}`).toEqual([]);
    await page.getByRole('button', { name: button, exact: true }).tap();
    await step(1);
  }
  expect(await page.getByText('Score 0 · Lives 3').isVisible()).toBe(viewport.width < viewport.height);
});

test('a player who goes on tapping fire sees the losing screen', async () => {
  const { page, step, match } = await openShooter({ ...PHONE, viewport: { width: 320, height: 240 } });
  await page.evaluate('app.pause().then(() => app.reset({ swarm: 100, lives: 1 }))');
  const fire = await middleOf(page.getByText('fire', { exact: true }));
  const tap = (ticks) => page.touchscreen.tap(fire.x, fire.y).then(() => step(ticks));
  await tap(1);
  expect((await match()).lives).toBe(1);
  while ((await match()).lives > 0) await page.evaluate('app.step(60)');
  for (let taps = 0; taps < 8; taps++) await tap(30);
  expect((await match()).lives).toBe(0);
  await page.getByText('Lost to the deep').waitFor();
  await step(60);
  await tap(1);
  expect((await match()).lives).toBe(1);
});

test("the title shows the second player's keys, and Space works a button that has the focus", async () => {
  const { page, step, match } = await openShooter({ path: '/?players=2' });
  await page.evaluate('app.pause()');
  expect(await page.locator('.keys.second').innerText()).toMatch(/Second player[^]*Arrows[^]*Period[^]*Comma/);
  await page.getByRole('button', { name: 'Sound' }).press('Space');
  await step(1);
  expect([await page.locator('[aria-pressed=true]').count(), (await match()).phase]).toEqual([1, 0]);
});

test('with little memory the swarm is smaller, and with too little the player is told', async () => {
  const { page } = await openShooter({ prepare: withMemory(0.5) });
  await page.getByText('Memory is short').waitFor();
  const { swarm, maxSwarm } = await page.evaluate('({ ...app.resource(rules.Setting) })');
  expect([swarm <= maxSwarm, maxSwarm < 60_000]).toEqual([true, true]);
  await page.close();

  const starved = await open('/', { viewport: SCREEN, prepare: withMemory(0) });
  await starved.page.getByRole('heading', { name: 'Not enough memory' }).waitFor();
});

test('a lost WebGL context pauses the match and tells the player, and the picture comes back with it', async () => {
  const { page, step, match, hold } = await openShooter();
  await page.evaluate('app.pause().then(() => app.reset({ swarm: 100 }))');
  await hold('Space', 1);
  await page.evaluate(`(window.graphics = app.pixi.renderer.gl.getExtension('WEBGL_lose_context')).loseContext()`);
  await page.getByRole('button', { name: 'Try again' }).waitFor();
  expect(isNear((await pixelsOf(page)).at(2, 2), 0x020611)).toBe(true);
  await step(1);
  expect((await match()).phase).toBe(2);

  await page.evaluate('graphics.restoreContext()');
  await page.getByRole('button', { name: 'Resume' }).click();
  await step(1);
  await page.getByText('Paused', { exact: true }).waitFor({ state: 'hidden' });
  const sea = (await pixelsOf(page)).find((colour) => (colour & 255) > 0x20);
  expect(sea.count).toBeGreaterThan((SCREEN.width * SCREEN.height) / 2);
});

test('every cell of every picture is painted', async () => {
  const { page } = await open(BLANK_PAGE);
  const coverage = await page.evaluate(`import('/probe.js').then(() =>
    Object.entries(paintTextures()).flatMap(([name, cells]) => cells.map(({ source, frame: { x, y, width, height } }) => {
      const { data } = source.resource.getContext('2d').getImageData(x, y, width, height);
      return { name, share: data.filter((alpha, i) => i % 4 === 3 && alpha > 0).length / (width * height) };
    })))`);
  expect(coverage.length).toBeGreaterThan(60);
  expect(coverage.filter(({ share }) => share < 0.1)).toEqual([]);
});
