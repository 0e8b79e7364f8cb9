// Scripts on threads, in files, in lockstep, and across changes to their steps.
import { defineComponent, defineScript, scripts } from 'shoal-engine';
import { expect, test } from 'vitest';
import { expectInStep, openMatch } from '../net/lockstep-support.ts';
import { captureWarnings, openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import barrage, { Bullet, Shard } from './fixtures/barrage.ts';

test('steps start scripts on what they spawn, with the same result on any threads and under the race checker', async () => {
  const worker = workerFor(new URL('fixtures/barrage-worker.ts', import.meta.url));
  const hashAfter = async (guns, options) => {
    const world = await openWorld(barrage, { capacity: 20_000, params: { guns }, ...options });
    world.step(14);
    expect([Bullet, Shard].map((script) => world.query({ all: [script] }).length)).toEqual([8 * guns, 16 * guns]);
    world.step(12);
    return world.hash();
  };
  expect(await hashAfter(300, { threads: 3, worker })).toBe(await hashAfter(300, {}));
  expect(await hashAfter(2, { check: true })).toBe(await hashAfter(2, {}));
});

test('a save at any tick goes on as the world did, and a recording replays', async () => {
  const [world, copy] = [await openWorld(barrage, { record: true }), await openWorld(barrage)];
  for (let tick = 0; tick < 40; tick++) {
    copy.load(world.save());
    for (const each of [world, copy]) each.step();
    expect(copy.hash()).toBe(world.hash());
  }
  const replay = await openWorld(barrage, { replay: world.recording() });
  replay.step(40);
  expect(replay.hash()).toBe(world.hash());
});

test('a player who joins a lockstep game in mid-script stays in step', async () => {
  const match = await openMatch(barrage);
  match.network.until(() => match.world.tick >= 17);
  const member = await match.enter();
  match.network.until(() => member.compared > 70);
  expectInStep(match, [member]);
});

/** Each `add` appends a digit, so the number tells which steps ran. */
const Trail = defineComponent('Trail', { digits: 0 });

async function version(steps, game = {}) {
  const Story = defineScript({
    name: 'Story',
    writes: { trail: Trail },
    steps: (makers) =>
      steps({
        ...makers,
        add: (n) => makers.run(`add ${n}`, (row, { trail }) => (trail.digits[row] = 10 * trail.digits[row] + n)),
      }),
  });
  const setup = (world) => void world.spawn(Story());
  const migrate = game.migrate && ((world) => game.migrate(world, Story));
  return worldOf({ plugins: [scripts(Story)], tickRate: 10, setup, ...game, migrate }, { capacity: 16 });
}

const FIRST = ({ add, wait }) => ({ one: [add(1), wait(0.2)], two: [add(2), wait(0.2), add(3), wait(0.2), add(4)] });

/** Saves the first version just after it has added 3, and goes on in another. */
async function digitsAfterUpdate(steps, game) {
  const [before, after] = [await version(FIRST), await version(steps, game)];
  before.step(5);
  after.load(before.save());
  after.step(20);
  return after.columns(Trail).digits[0];
}

test.each([
  ['nothing', FIRST, 1234],
  ['another label', (s) => ({ zero: [s.wait(9)], ...FIRST(s), one: [s.add(7)] }), 1234],
  ['later steps', ({ add, wait }) => ({ two: [add(2), wait(0.2), add(3), wait(0.2), add(8), add(9)] }), 12389],
])('a save goes on from its step after a change to %s', async (_, steps, digits) => {
  const warnings = captureWarnings();
  expect([await digitsAfterUpdate(steps), warnings]).toEqual([digits, []]);
});

test.each([
  ['inserted', ({ add, wait }) => ({ two: [add(2), add(7), wait(0.2), add(3), wait(0.2)] }), 123273],
  ['swapped', ({ add, wait }) => ({ two: [add(3), wait(0.2), add(2), wait(0.2)] }), 12332],
])('a save goes back to its label, with a warning, after earlier steps were %s', async (_, steps, digits) => {
  const warnings = captureWarnings();
  expect(await digitsAfterUpdate(steps)).toBe(digits);
  expect(warnings).toEqual([expect.stringMatching(/script Story has changed/)]);
});

test('a long wait that has left the script is not waited out', async () => {
  captureWarnings();
  const [before, after] = [await version(({ wait }) => [wait(600)]), await version(({ add }) => [add(5)])];
  before.step();
  after.load(before.save());
  after.step(16);
  expect(after.columns(Trail).digits[0]).toBe(5);
});

test('a label that is gone makes load fail, unless migrate has set another step', async () => {
  const steps = ({ add }) => ({ start: [add(7)], middle: [add(8)] });
  const refusal = shoalError('GAME_MISMATCH', /Story no longer has.*migrate/);
  for (const options of [{}, { version: 2, migrate() {} }])
    await expect(digitsAfterUpdate(steps, options)).rejects.toThrow(refusal);
  const migrate = (world, Story) => world.set(world.entityAt(0), Story, { step: 'middle' });
  expect(await digitsAfterUpdate(steps, { version: 2, migrate })).toBe(1238);
});
