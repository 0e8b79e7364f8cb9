// What a page's world costs when nothing happens, and for each entity. Neither is timed: the first is counted in
// wake-ups and the second in bytes.
import { expect, test } from 'vitest';
import { SMALL, usePuppet } from './support.ts';

const open = usePuppet();

/** A second's worth of the page's frames, in which a running world would tick many times. */
const framesPass = (page) =>
  page.evaluate(async () => {
    for (let i = 0; i < 60; i++) await requestFrame();
  });

test('a paused world wakes no thread, and has nothing to upload', async () => {
  const { page } = await open(SMALL);
  await page.evaluate(async () => {
    const crowd = { Transform: {}, Velocity: { x: 1 }, Sprite: {}, copies: 20_000 };
    const app = await start([crowd], { paused: false, threads: 3, worker: countedWorkers(3) });
    app.camera = { x: 1e6, y: 0, zoom: 1 };
  });
  const counts = () => page.evaluate(() => [...wakeUps]);
  const awake = (counts) => counts.every((count) => count > 0);
  await expect.poll(counts, { timeout: 60_000 }).toSatisfy(awake);

  await page.evaluate(() => app.pause());
  // Helpers look for work a little longer, and then all wait on one word.
  await page.waitForFunction(() => Atomics.load(app.link.signals.words, HELPERS_ASLEEP) === 2);
  await page.evaluate(async () => {
    await requestFrame().then(requestFrame);
    window.uploads = 0;
    app.pixi.renderer.gl.texSubImage2D = () => window.uploads++;
  });
  const paused = await counts();
  await framesPass(page);
  expect(await counts()).toEqual(paused);
  expect(await page.evaluate(() => window.uploads)).toBe(0);

  await page.evaluate(() => app.resume());
  const since = async () => (await counts()).map((count, i) => count - paused[i]);
  await expect.poll(since, { timeout: 60_000 }).toSatisfy(awake);
});

test('a steady tick and its frame allocate nothing per entity', async () => {
  const [entities, frames] = [60_000, 10];
  // Without isolation the tick, the packing and the drawing are all on the one thread that is measured.
  const { page } = await open({ ...SMALL, isolated: false });
  await page.evaluate(async (copies) => {
    const mover = { Transform: { x: 9, y: 9 }, Velocity: { x: 1, spin: 1 }, copies };
    const kinds = [{ width: 1 }, { frame: 'blink', width: 1, zIndex: 1 }].map((Sprite) => ({ ...mover, Sprite }));
    const app = await start(kinds, { capacity: 2 * copies });
    app.pixi.stop();
    // Rasterising is the GPU's work, and slow in software.
    app.pixi.renderer.gl.drawArrays = () => {};
  }, entities / 2);
  const session = await page.context().newCDPSession(page);
  const bytesPerEntity = async (work) => {
    const everything = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true };
    await session.send('HeapProfiler.startSampling', { samplingInterval: 256, ...everything });
    await page.evaluate(work, frames);
    const { profile } = await session.send('HeapProfiler.stopSampling');
    const total = (node) => node.children.reduce((sum, child) => sum + total(child), node.selfSize);
    return total(profile.head) / frames / entities;
  };
  const run = async (frames) => {
    for (let i = 0; i < frames; i++) await app.step().then(() => app.pixi.render());
  };

  // The measure does notice one small object for each entity, even in one frame of the ten.
  const wasteful = () => void (window.kept = Array.from({ length: app.stats().entities }, (_, i) => ({ i })));
  expect(await bytesPerEntity(wasteful)).toBeGreaterThan(1);
  await page.evaluate(run, frames);
  expect(await bytesPerEntity(run)).toBeLessThan(1);
  expect(await page.evaluate(() => app.stats().sprites)).toBe(entities);
});
