import { host } from 'shoal-engine/net';
import { expect, onTestFinished, test } from 'vitest';
import { usePuppet } from '../browser/support.ts';
import { pixelsOf } from '../support/browser.ts';
import scouts, { UNITS } from './fixtures/scouts.ts';

const open = usePuppet(new URL('fixtures/scouts.html', import.meta.url));
const VIEW = { viewport: { width: 320, height: 240 } };
/** The ground is white, so its blue says how much of it shows: seen, explored and unexplored. */
const [SEEN, EXPLORED, UNEXPLORED] = [255, expect.closeTo(0.45 * 255, -0.5), 0];
const groundAt = (pixels, ...points) => points.map(([x, y]) => pixels.at(x, y) & 255);
const unitsIn = (pixels) => Object.keys(UNITS).filter((name) => pixels.find(UNITS[name].tint).count > 0);

test('the page draws a soft fog, and shows, picks and plays only what its viewer sees', async () => {
  const { page, errors } = await open(VIEW);
  await page.evaluate(() => start({ paused: true, threads: 2 }));
  const after = async (change, name) => {
    await page.evaluate(change);
    await page.evaluate(() => app.step(20));
    return pixelsOf(page, process.env.SHOAL_PICTURES && `${process.env.SHOAL_PICTURES}/${name}.png`);
  };
  const picked = () =>
    page.evaluate(async ({ x, y }) => {
      const boxed = await app.pickAll({ x: 0, y: 0 }, { x: 320, y: 240 }, { all: [Sight] });
      return [boxed.length, (await app.pick(x, y, { all: [Sight] })) !== 0];
    }, UNITS.behind);

  let pixels = await after('', 'clear');
  expect([unitsIn(pixels), groundAt(pixels, [200, 220]), await picked()]).toEqual([
    Object.keys(UNITS),
    [SEEN],
    [4, true],
  ]);

  pixels = await after('app.viewer = 0', 'fog');
  expect([unitsIn(pixels), await picked()]).toEqual([['near'], [2, false]]);
  expect(groundAt(pixels, [60, 100], [150, 124], [200, 220])).toEqual([SEEN, UNEXPLORED, UNEXPLORED]);
  const edge = groundAt(pixels, ...Array.from({ length: 40 }, (_, i) => [70, 25 + i]));
  expect(edge).toEqual(edge.toSorted((a, b) => a - b));
  expect(new Set(edge).size).toBeGreaterThan(12);

  pixels = await after('app.send(Walk({ x: 244, y: 150 }))', 'walked');
  expect([unitsIn(pixels), groundAt(pixels, [60, 100], [230, 120])]).toEqual([['far'], [EXPLORED, SEEN]]);

  await page.keyboard.press('k');
  const heard = await page.evaluate(async () => {
    const [{ addSounds }, { Sound, sound: library }] = await loadSound();
    await library.context.audioContext.resume();
    const sounds = addSounds(app, [
      { event: Bang, sound: Sound.from(new AudioBuffer({ length: 5e5, sampleRate: 8000 })) },
    ]);
    const voices = [];
    for (const x of [60, 230]) {
      app.send(Bang({ x, y: 120 }));
      await app.step();
      await app.hash();
      voices.push(sounds.voices);
    }
    return voices;
  });
  expect(heard).toEqual([0, 1]);

  pixels = await after('app.viewer = 1', 'other');
  expect([unitsIn(pixels), groundAt(pixels, [230, 120]), await picked()]).toEqual([
    Object.keys(UNITS),
    [UNEXPLORED],
    [3, true],
  ]);
  pixels = await after('app.viewer = null', 'lifted');
  expect([groundAt(pixels, [200, 220]), await picked(), errors]).toEqual([[SEEN], [4, true], []]);
});

test('a client draws the fog that its server sends, and another viewer uncovers nothing', async () => {
  const server = await host(scouts, { port: 0, capacity: 100, threads: 1, idleSeconds: 60 });
  onTestFinished(() => server.dispose());
  const { page, errors } = await open(VIEW);
  await page.evaluate((connect) => start({ connect, threads: 1 }), `ws://127.0.0.1:${server.port}`);
  const seeing = (...points) =>
    expect.poll(async () => ((pixels) => [unitsIn(pixels), groundAt(pixels, ...points)])(await pixelsOf(page)), {
      timeout: 60_000,
    });

  await page.evaluate('app.pixi.ticker.maxFPS = 10, app.viewer = 0');
  await seeing([60, 100], [150, 124]).toEqual([['near'], [SEEN, UNEXPLORED]]);
  await page.evaluate('app.send(Walk({ x: 244, y: 150 }))');
  await seeing([60, 100], [230, 120]).toEqual([['far'], [EXPLORED, SEEN]]);
  await page.evaluate('app.viewer = null');
  await seeing([60, 100], [150, 124]).toEqual([['far'], [SEEN, SEEN]]);
  expect(errors).toEqual([]);
});
