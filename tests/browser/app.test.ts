import { expect, test } from 'vitest';
import { pixelsOf } from '../support/browser.ts';
import { openWorld } from '../support/worlds.ts';
import churn from '../threads/fixtures/churn.ts';
import { SMALL, usePuppet } from './support.ts';

const open = usePuppet();
const openPuppet = (options = {}) => open({ ...SMALL, ...options });
const MOVER = { Transform: { x: 320, y: 240 }, Velocity: { x: 60 }, Sprite: { width: 200, tint: 0xff0000 } };
const refusal = (code, message) => ({ code, message: expect.stringMatching(message) });

test('a game has the same hash in Chromium at 1, 2, 3 and 8 threads as in Node', async () => {
  const world = await openWorld(churn, { capacity: 30_000 });
  world.step(30);
  const { page, errors } = await openPuppet();
  for (const threads of [1, 2, 3, 8]) {
    const result = await page.evaluate(async (threads) => {
      const app = await playChurn({ capacity: 30_000, threads });
      app.debug = true;
      for (let i = 0; i < 3; i++) await app.step(10);
      const result = { hash: await app.hash(), threads: app.stats().threads };
      await app.dispose();
      return result;
    }, threads);
    expect(result).toEqual({ hash: world.hash(), threads });
  }
  expect(errors).toEqual([]);
});

test('the page reads the fields of many entities in one call, and leaves out those that lack them', async () => {
  const { page, errors } = await openPuppet();
  const seen = await page.evaluate(async (mover) => {
    const app = await start([mover, { Transform: { x: 5 }, copies: 3 }, { Transform: { x: 1 }, parent: 0 }]);
    const [first, still, child] = app.resource(puppet.Totals).entities;
    const { Transform, Velocity, WorldTransform, Child } = shoal;
    const listed = await app.read([still, 123_456_789, first], { at: Transform, velocity: Velocity });
    const queried = await app.read({ none: [Velocity, Child] }, { at: Transform });
    const composed = await app.read(Uint32Array.of(child), { at: WorldTransform });
    return [listed.entities.map((each) => each === first), listed.velocity.x, queried.at.x, composed.at.x].map(
      (values) => [...values],
    );
  }, MOVER);
  expect(seen).toEqual([[1], [60], [5, 5, 5], [321]]);
  expect(errors).toEqual([]);
});

test.each([true, false])(
  'events cross once each way, across pauses and a busy page (isolated: %s)',
  async (isolated) => {
    const { page, errors, warnings } = await openPuppet({ isolated });
    const seen = await page.evaluate(async (mover) => {
      const app = await start([mover], { paused: false, threads: 2 });
      const ticks = [];
      app.on(puppet.Ticked, ({ tick }) => ticks.push(tick));
      const ticksPass = async (count) => {
        for (const until = ticks.length + count; ticks.length < until;) await requestFrame();
      };
      app.send(puppet.Add({ amount: 1 }));
      await ticksPass(3);
      // The lead goes on while this thread is held up, so the page skips frames.
      for (const until = app.stats().tick + 5; crossOriginIsolated && app.stats().tick < until;);
      await app.pause();
      app.send(puppet.Add({ amount: 10 }));
      await app.step(2);
      app.send(puppet.Add({ amount: 100 }));
      await app.resume();
      await ticksPass(3);
      await app.pause();
      const { sum, entities } = app.resource(puppet.Totals);
      return { ticks, sum, stats: app.stats(), x: (await app.get(entities[0], shoal.Transform)).x };
    }, MOVER);

    expect(seen.ticks).toEqual(Array.from({ length: seen.stats.tick }, (_, tick) => tick));
    expect(seen).toMatchObject({ sum: 111, x: expect.closeTo(320 + seen.stats.tick, 1) });
    expect(seen.stats).toMatchObject({ entities: 1, contacts: 0, threads: isolated ? 2 : 1, ticksPerSecond: 0 });
    expect(seen.stats.mainThreadMs).toBeGreaterThanOrEqual(0);
    expect(warnings).toEqual(isolated ? [] : [expect.stringMatching(/Opener-Policy.*Embedder-Policy/)]);
    expect(errors).toEqual([]);
  },
);

test('the page gets the events of a tick that resets the world', async () => {
  const { page } = await openPuppet();
  const ticks = await page.evaluate(async () => {
    const app = await start();
    const ticks = [];
    app.on(puppet.Ticked, ({ tick }) => ticks.push(tick));
    await app.step(2);
    order('reset');
    await app.step(3);
    return ticks;
  });
  expect(ticks).toEqual([0, 1, 2, 0, 1]);
});

test('without isolation it still draws, and starts no worker', async () => {
  const { page } = await openPuppet({ isolated: false });
  await page.evaluate((mover) => start([mover]).then(() => {}), MOVER);
  expect((await pixelsOf(page)).find(0xff0000).count).toBe(50 * 50);
  expect(page.workers()).toEqual([]);
});

test('a hidden tab stops the clock, and owes no ticks afterwards', async () => {
  const { page } = await openPuppet();
  const seen = await page.evaluate(async () => {
    const app = await start([], { paused: false, tickRate: 10 });
    const nextTick = () => new Promise((resolve) => app.on(puppet.Ticked, resolve));
    const setHidden = (value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
      return app.hash().then(() => app.stats().tick);
    };
    await nextTick();
    const hiddenAt = await setHidden(true);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const [whileHidden, shownAt] = [app.stats().tick - hiddenAt, performance.now()];
    await setHidden(false);
    await nextTick();
    await app.pause();
    const ahead = app.stats().tick - hiddenAt - (performance.now() - shownAt) / 100;
    return { whileHidden, ahead };
  });
  expect(seen.whileHidden).toBe(0);
  expect(seen.ahead).toBeLessThan(1);
});

test("on the page's own thread, the clock sets no timer from within a timer, which a hidden tab would stall", async () => {
  const { page } = await openPuppet({ isolated: false });
  const ticks = await page.evaluate(async () => {
    const app = await start();
    app.pixi.stop();
    // Chrome's rule for a tab that has long been hidden: from the fifth link on, a chain of timers runs once a minute.
    const { setTimeout } = window;
    let depth = 0;
    window.setTimeout = (work, ms) => {
      const link = depth + 1;
      return setTimeout(() => ((depth = link), work(), (depth = 0)), link >= 5 ? 60_000 : ms);
    };
    await app.resume();
    for (const end = performance.now() + 20_000; app.stats().tick < 20 && performance.now() < end;)
      await requestFrame();
    return app.stats().tick;
  });
  expect(ticks).toBeGreaterThanOrEqual(20);
});

test('a signal gives up a start whose `setup` is still running, and leaves nothing behind', async () => {
  const { page, errors } = await openPuppet();
  const building = page.waitForEvent('console', (message) => message.text() === 'building');
  await page.evaluate(() => {
    window.giveUp = new AbortController();
    window.outcome = start([], { params: { endless: true }, signal: giveUp.signal }).catch((reason) => reason);
  });
  await building;
  expect(await page.evaluate(() => (giveUp.abort('enough'), outcome))).toBe('enough');
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
  expect([await page.locator('canvas').count(), errors]).toEqual([0, []]);
});

test('it draws under a Content-Security-Policy that allows only its own files and WebAssembly', async () => {
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'">`;
  const { page } = await openPuppet();
  await page.evaluate((policy) => document.head.insertAdjacentHTML('beforeend', policy), policy);
  // What the test evaluates is exempt from the policy, but a timer's work is not.
  await page.evaluate((mover) => new Promise((done) => setTimeout(() => done(start([mover]).then(() => {})))), MOVER);
  expect(await page.evaluate(() => pixi.unsafeEvalSupported())).toBe(false);
  expect((await pixelsOf(page)).find(0xff0000).count).toBe(50 * 50);
});

test('reset starts over with new params or the last, and a refused call changes nothing', async () => {
  const { page, errors } = await openPuppet();
  const seen = await page.evaluate(async (mover) => {
    const app = await start([mover]);
    const first = await app.hash();
    const caught = async (call) => {
      try {
        await call();
      } catch (error) {
        return error instanceof shoal.ShoalError && error.code;
      }
    };
    const codes = await Promise.all(
      [
        () => app.get(shoal.NO_ENTITY, shoal.Transform),
        () => app.get(app.resource(puppet.Totals).entities[0], shoal.Camera),
        () => app.step(-1),
        () => app.reset({ callback() {} }),
        () => app.on(shoal.defineEvent('Stray'), () => {}),
        () => (app.resource(puppet.Totals).sum = 1),
        () => (app.camera = { x: 0, y: 0, zoom: 0 }),
        () => app.pick(NaN, 0),
      ].map(caught),
    );
    await app.step(5);
    await app.reset();
    const same = (await app.hash()) === first;
    await app.reset({ entities: [mover, mover] });
    const { tick, entities } = app.stats();
    await app.dispose();
    return { codes, same, tick, entities, disposed: await caught(() => app.step()) };
  }, MOVER);
  const BAD = 'INVALID_ARGUMENT';
  const codes = ['DEAD_ENTITY', 'MISSING_COMPONENT', BAD, BAD, 'NOT_LISTED', 'READ_ONLY', BAD, BAD];
  expect(seen).toEqual({ codes, same: true, tick: 0, entities: 2, disposed: 'DISPOSED' });
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
  expect(await page.locator('canvas').count()).toBe(0);
  expect(errors).toEqual([]);
});

test.each([
  ['throw', 'SYSTEM_FAILED', /"obey" threw: as ordered[^]*puppet-worker/],
  ['throwOnPool', 'SYSTEM_FAILED', /"misbehave" threw: on the pool[^]*puppet-worker/],
  ['hang', 'TIMEOUT', /"obey"/],
  ['hangOnPool', 'TIMEOUT', /"misbehave"/],
  ['kill', 'TIMEOUT', /lead worker/],
])('onError hears of a fault (%s) once, and no worker is left', async (fault, code, stack) => {
  const { page, errors } = await openPuppet();
  const heard = await page.evaluate(async (fault) => {
    const app = await start([{ copies: 5000 }], { paused: false, threads: 2, timeoutMs: 1000 });
    app.pixi.stop();
    const heard = [];
    const failed = new Promise((resolve) => app.onError(resolve));
    app.onError = ({ code, stack }) => heard.push({ code, stack });
    if (fault === 'kill') workers[0].terminate();
    else order(fault);
    await failed;
    return { heard, later: await app.step().catch(({ code }) => code) };
  }, fault);
  expect(heard).toEqual({ heard: [{ code, stack: expect.stringMatching(stack) }], later: code });
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
  expect(errors).toEqual([]);
});

test('with no handler, a failure is shown in the page', async () => {
  const { page } = await openPuppet();
  await page.evaluate(() => start([], { paused: false }).then(() => order('throw')));
  expect(await page.getByRole('alert').textContent()).toMatch(/SYSTEM_FAILED.*as ordered/);
});

test('play refuses what it cannot run by name, and leaves nothing behind', async () => {
  const { page } = await openPuppet();
  const refusals = await page.evaluate(async () => {
    const refusals = [];
    for (const [entities, options] of [
      [[], { textures: { ...textures, quarters: undefined } }],
      [[], { textures: { ...textures, blink: textures.blink.slice(1) } }],
      [[{ Transform: {}, Sprite: { frame: 'ghost' } }], {}],
      [[{ copies: 11 }], { capacity: 10 }],
      [[], { worker: undefined }],
      [[], { worker: () => new Worker('/nowhere.js', { type: 'module' }) }],
      [[], { worker: () => puppetWorker(30) }],
      [[], { view: { fit: 'fill' } }],
    ]) {
      await start(entities, options).catch(({ code, message }) => refusals.push({ code, message }));
    }
    return refusals;
  });
  expect(refusals).toEqual([
    refusal('MISSING_TEXTURE', /"quarters"/),
    refusal('MISSING_TEXTURE', /"blink" needs 3.*has 2/),
    refusal('MISSING_TEXTURE', /"ghost"/),
    refusal('CAPACITY', /holds 10/),
    refusal('WORKER_REQUIRED', /"worker"/),
    refusal('WORKER_FAILED', /did not load/),
    refusal('GAME_MISMATCH', /30 ticks/),
    refusal('INVALID_ARGUMENT', /view\.fit/),
  ]);
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(0);
  expect(await page.locator('canvas').count()).toBe(0);
});

test.each([
  [
    'NO_WEBGL',
    () => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return kind === 'webgl2' ? null : getContext.call(this, kind, options);
      };
    },
  ],
  ['NO_SIMD', () => void (WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError('no SIMD')))],
])('a browser that lacks something gets the message %s in the page', async (code, cripple) => {
  const { page } = await openPuppet({ prepare: (page) => page.addInitScript(cripple) });
  expect(await page.evaluate(() => start().catch(({ code }) => code))).toBe(code);
  expect(await page.getByRole('alert').textContent()).toContain(code);
});
