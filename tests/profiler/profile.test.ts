import { defineSerialSystem } from 'shoal-engine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScene } from '../../examples/scenes/headless.ts';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import paced, { ENTITIES, SERIAL_MS } from './fixtures/paced.ts';

function pacedWorld(threads, skew = 0) {
  const worker = workerFor(new URL(`./fixtures/paced-worker.ts?skew=${skew}`, import.meta.url));
  return openWorld(paced, { capacity: ENTITIES, threads, worker, timeoutMs: 60_000 });
}

function expectToCover(spans, ms) {
  expect(spans.map((span) => span.start)).toEqual([0, ...spans.slice(0, -1).map((span) => span.end)]);
  expect(spans.filter((span) => span.end < span.start)).toEqual([]);
  expect(spans.at(-1).end).toBe(ms);
}

const sharesOf = (profile) => profile.threads.map((spans) => spans.find((span) => span.name === 'meet' && span.items));

test.each([1, 3])('on %i threads, the systems and each thread cover the whole tick in order', async (threads) => {
  const world = await pacedWorld(threads);
  world.step(2);
  const profile = world.profile();
  expect([profile.tick, world.tick, profile.threads.length]).toEqual([2, 3, threads]);
  const names = profile.systems.map((system) => system.name);
  expect(names.filter((name) => ['meet', 'movement', 'ponder'].includes(name))).toEqual(['meet', 'movement', 'ponder']);
  for (const spans of [profile.systems, ...profile.threads]) expectToCover(spans, profile.ms);
});

test('a serial system is serial work on the lead, and a wait on the helpers', async () => {
  const profile = (await pacedWorld(2)).profile();
  const [lead, helper] = profile.threads.map((spans) => spans.filter((span) => span.system === 'ponder'));
  expect([lead, helper]).toMatchObject([[{ kind: 'serial', name: 'ponder' }], [{ kind: 'wait' }]]);
  expect(lead[0].end - lead[0].start).toBeGreaterThan(SERIAL_MS - 0.01);
});

test('the threads share out the work that one thread does, and work that was simultaneous overlaps', async () => {
  const [alone] = sharesOf((await pacedWorld(1)).profile());
  const world = await pacedWorld(3);
  for (let tick = 0; tick < 3; tick++) {
    const shares = sharesOf(world.profile());
    expect(shares.reduce((items, share) => items + share.items, 0)).toBe(alone.items);
    const [lastStart, firstEnd] = [Math.max(...shares.map((s) => s.start)), Math.min(...shares.map((s) => s.end))];
    expect(lastStart).toBeLessThan(firstEnd + 0.5);
    world.step();
  }
});

test.each([-60_000, 60_000])("a helper whose clock is off by %i ms stays within its system's turn", async (skew) => {
  const profile = (await pacedWorld(2, skew)).profile();
  const turn = profile.systems.find((system) => system.name === 'meet');
  const [, share] = sharesOf(profile);
  expect(share.start).toBeGreaterThanOrEqual(turn.start);
  expect(share.end).toBeLessThanOrEqual(turn.end);
  expectToCover(profile.threads[1], profile.ms);
});

test('profiling changes no result, and leaves later ticks reading the clock no more than before', async () => {
  const [plain, profiled] = [await createScene('swarm', 20_000), await createScene('swarm', 20_000)];
  const clock = vi.spyOn(performance, 'now');
  onTestFinished(() => clock.mockRestore());
  const readsIn = (work) => (clock.mockClear(), work(), clock.mock.calls.length);

  const usual = readsIn(() => plain.step());
  expect(readsIn(() => profiled.profile())).toBeGreaterThan(usual);
  plain.step();
  expect(readsIn(() => profiled.step())).toBe(usual);
  expect(profiled.hash()).toBe(plain.hash());
});

test('profile cannot be called from a system', async () => {
  const world = await worldOf({ systems: [defineSerialSystem({ name: 'nosy', run: (world) => world.profile() })] });
  expect(() => world.profile()).toThrow(shoalError('SYSTEM_FAILED', /REENTRANT/));
});
