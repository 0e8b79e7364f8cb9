import { expect, test } from 'vitest';
import game, { Score } from '../snapshot/fixtures/arena.ts';
import { playArena as playHeadless } from '../snapshot/support.ts';
import { openWorld } from '../support/worlds.ts';
import { SMALL, usePuppet } from './support.ts';

const open = usePuppet();

test('a run that is played by keys and by the clock in a page replays headless to the same hash', async () => {
  const { page, errors } = await open(SMALL);
  await page.evaluate(async () => {
    await playArena({ record: true, seed: 9, params: { shots: 50 }, threads: 2, paused: false });
  });
  await page.waitForFunction(() => app.stats().tick > 0);
  await page.keyboard.down('KeyD');
  for (let shots = 1; shots <= 3; shots++) {
    await page.keyboard.press('Space');
    await page.evaluate(() => app.send(arena.Bonus({ points: 7 })));
    await page.waitForFunction((shots) => app.resource(arena.Score).fired === shots, shots);
  }
  const { bytes, hash } = await page.evaluate(async () => {
    await app.pause();
    await app.step();
    return { bytes: await app.recording(), hash: await app.hash() };
  });

  const world = await openWorld(game, { replay: bytes });
  world.step(world.replayTicksLeft);
  expect(world.hash()).toBe(hash);
  expect([world.resource(Score).fired, world.resource(Score).points]).toEqual([3, 21]);
  expect(errors).toEqual([]);
});

test('a headless run replays in a page to the same hash, whatever keys are pressed there', async () => {
  const world = await openWorld(game, { record: true, seed: 4, params: { shots: 50 } });
  playHeadless(world, 60);
  const { page, errors } = await open(SMALL);
  await page.evaluate((replay) => playArena({ replay, threads: 2 }).then(() => app.step(10)), world.recording());
  await page.keyboard.down('KeyW');
  await page.keyboard.press('Space');
  const seen = await page.evaluate(async () => {
    const left = app.stats().replayTicksLeft;
    await app.step(left);
    return { left, hash: await app.hash() };
  });
  expect(seen).toEqual({ left: 50, hash: world.hash() });
  expect(errors).toEqual([]);
});

test.each([true, false])('snapshots pass between a page and Node (isolated: %s)', async (isolated) => {
  const world = await openWorld(game, { params: { shots: 50 } });
  playHeadless(world, 30);
  const { page, errors } = await open({ ...SMALL, isolated });
  const seen = await page.evaluate(async (bytes) => {
    const app = await playArena({ controls: false, threads: 2 });
    await app.load(bytes);
    const refusal = await app.load(bytes.subarray(0, 100)).catch(({ code }) => code);
    await app.step(10);
    return { refusal, hash: await app.hash(), tick: app.stats().tick, bytes: await app.save() };
  }, world.save());

  world.step(10);
  expect(seen).toMatchObject({ refusal: 'BAD_SNAPSHOT', hash: world.hash(), tick: 40 });
  expect(Buffer.compare(seen.bytes, world.save())).toBe(0);
  expect(errors).toEqual([]);
});

test('the recording of a page whose system threw can still be had, and fails again', async () => {
  const { page } = await open(SMALL);
  const failures = await page.evaluate(async () => {
    const failures = [];
    const app = await start([], { record: true });
    app.onError(() => {});
    await app.step(3);
    order('throw');
    await app.step().catch(({ message }) => failures.push(message));
    const again = await start([], { replay: await app.recording() });
    again.onError(() => {});
    await again.step(3);
    await again.step().catch(({ message }) => failures.push(message));
    return failures;
  });
  expect(failures).toEqual(Array(2).fill(expect.stringContaining('as ordered')));
});
