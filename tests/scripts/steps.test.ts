// What each step does, and when.
import fc from 'fast-check';
import { defineComponent, defineScript, defineSerialScript, intField, scripts, Transform } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const Thing = defineComponent('Thing', { a: 0, b: 10, count: intField() });

/** A world of ten ticks a second, with one entity that runs these steps. */
async function running(steps, define = defineScript, more = {}) {
  const Script = define({ name: 'Trial', writes: { thing: Thing }, steps, ...more });
  // The spot check would call the steps again, and these tests count calls.
  const world = await worldOf({ plugins: [scripts(Script)], tickRate: 10 }, { capacity: 16, check: false });
  const entity = world.spawn(Script());
  const trace = (ticks, field = 'a') =>
    Array.from({ length: ticks }, () => (world.step(), world.get(entity, Thing)[field]));
  return { world, entity, Script, trace };
}

describe.each([defineScript, defineSerialScript])('%o', (define) => {
  test('tweens several fields, starts each step where the last ended, and then comes off', async () => {
    const { world, entity, Script, trace } = await running(
      ({ tween, wait }) => [
        tween({ seconds: 0.4, to: { thing: { a: 16 } }, by: { thing: { b: -4 } }, ease: 'inQuad' }),
        wait(0.2),
        tween({ seconds: 0.2, by: { thing: { a: 2 } } }),
      ],
      define,
    );
    expect(trace(8)).toEqual([1, 4, 9, 16, 16, 16, 17, 18]);
    expect([world.get(entity, Thing).b, world.has(entity, Script)]).toEqual([6, true]);
    world.step(2);
    expect(world.has(entity, Script)).toBe(false);
  });

  test('runs random scripts as a generator does', async () => {
    const { step } = fc.letrec((tie) => ({
      step: fc.oneof(
        { maxDepth: 3 },
        fc.record({ kind: fc.constantFrom('run', 'wait', 'during', 'until'), n: fc.integer({ min: 1, max: 3 }) }),
        fc.record({ kind: fc.constant('repeat'), n: fc.nat(3), body: fc.array(tie('step'), { maxLength: 3 }) }),
      ),
    }));
    const property = fc.asyncProperty(fc.array(step, { maxLength: 5 }), async (plan) => {
      const [log, expected] = [[], []];
      let now = 0;
      const stepsOf = (makers, list) =>
        list.map(({ kind, n, body }) => {
          const note = (...args) => log.push([now, kind, args.at(-1)]);
          if (kind === 'run') return makers.run('note', note);
          if (kind === 'wait') return makers.wait(n % 2 ? n / 10 : () => n / 10);
          if (kind === 'during') return makers.during('note', n / 10, note);
          if (kind === 'until') return [makers.wait(0), makers.waitUntil('it divides', () => now % n === 0)];
          return makers.repeat(n, stepsOf(makers, body));
        });
      function* twin(list, round = 0) {
        for (const { kind, n, body } of list) {
          if (kind === 'run') expected.push([now, kind, round]);
          if (kind === 'repeat') for (let i = 0; i < n; i++) yield* twin(body, i);
          if (kind === 'wait') for (let i = 0; i < n; i++) yield;
          if (kind === 'during') for (let i = 1; i <= n; i++) yield expected.push([now, kind, i / n]);
          if (kind === 'until') for (yield; now % n !== 0;) yield;
        }
      }
      const { world } = await running((makers) => stepsOf(makers, plan), define);
      for (const generator = twin(plan); now < 40; now++) {
        generator.next();
        world.step();
      }
      world.dispose();
      expect(log).toEqual(expected);
    });
    await fc.assert(property, { seed: 2, numRuns: 25 });
  });
});

const count = (run) => run('count', (row, { thing }) => thing.count[row]++);

test.each([
  ['a label', ({ run, goTo }) => ({ top: [count(run), goTo('top')] })],
  ['a repeat', ({ run, repeat }) => [repeat(Infinity, [count(run)])]],
  [
    'a condition that stays true',
    ({ run, repeat, waitUntil }) => [repeat(Infinity, [waitUntil('yes', () => true), count(run)])],
  ],
])('an endless loop of %s with no wait goes round once in each tick', async (_, steps) => {
  expect((await running(steps)).trace(3, 'count')).toEqual([1, 2, 3]);
});

test('labels make a state machine, which a game can read and steer', async () => {
  const { world, entity, Script, trace } = await running(({ goTo, repeat, run, wait, waitUntil }) => ({
    idle: [waitUntil('it is called', (row, { thing }) => thing.a[row] > 0)],
    busy: [repeat(3, [count(run), wait(0.1), goTo('asleep', (row, { thing }) => thing.a[row] > 1)]), goTo('idle')],
    asleep: [wait(99)],
  }));
  const state = () => ['idle', 'busy', 'asleep'].find((name) => Script.label(name) === world.get(entity, Script).label);
  expect([trace(2, 'count'), state()]).toEqual([[0, 0], 'idle']);
  world.set(entity, Thing, { a: 1 });
  expect([trace(2, 'count'), state()]).toEqual([[1, 2], 'busy']);
  world.set(entity, Thing, { a: 2 });
  expect([trace(2, 'count'), state()]).toEqual([[2, 2], 'asleep']);
  // The jump left the repeat in its second turn. It starts afresh.
  world.set(entity, Thing, { a: 0 });
  world.set(entity, Script, { step: 'busy' });
  expect([trace(5, 'count'), state()]).toEqual([[3, 4, 5, 5, 5], 'idle']);
  expect(() => Script({ step: 'dead' })).toThrow(shoalError('INVALID_ARGUMENT', /idle, busy, asleep/));
});

test('time stands still for a script while the world is paused, or its `when` is false', async () => {
  let isOn = true;
  const { world, trace } = await running(({ run, wait }) => [wait(0.2), count(run)], defineScript, {
    when: () => isOn,
  });
  world.step();
  world.paused = true;
  world.step(5);
  [world.paused, isOn] = [false, false];
  world.step(5);
  isOn = true;
  expect(trace(2, 'count')).toEqual([0, 1]);
});

test('a serial step can destroy its own entity, or one whose turn is yet to come', async () => {
  const calls = [];
  const { world, Script } = await running(
    ({ run }) => [
      run('end all', (entity, world) => {
        calls.push(entity);
        for (const row of world.query({ all: [Thing] })) world.destroy(world.entityAt(row));
      }),
      run('too late', (entity) => calls.push(entity)),
    ],
    defineSerialScript,
  );
  world.spawn(Script());
  world.step();
  expect([calls.length, world.count]).toEqual([1, 0]);
});

test.each([
  'linear',
  ...['in', 'out', 'inOut'].flatMap((way) => ['Quad', 'Cubic', 'Sine', 'Back'].map((name) => way + name)),
])('%s ends exactly at its target, and leans the way that it says', async (ease) => {
  const values = (await running(({ tween }) => [tween({ seconds: 0.4, to: { thing: { a: 1 } }, ease })])).trace(4);
  const lean = Math.sign(Math.round(1e4 * (values[1] - 0.5))) + 0;
  expect([lean, values[3]]).toEqual([/^in[^O]/.test(ease) ? -1 : Number(ease.startsWith('out')), 1]);
});

const to = { thing: { a: 1 } };

test.each([
  [/step 2 of "a" goes to "c". The labels are: a, b/, (s) => ({ a: [s.wait(1), s.goTo('c')], b: [] })],
  [/step 1 of the repeat in step 1 of its list lasts -1/, (s) => [s.repeat(2, [s.wait(-1)])]],
  [/repeats 1.5 times/, (s) => [s.repeat(1.5, [])]],
  [/over 2,147,483,647 turns/, (s) => [s.repeat(1e5, [s.repeat(1e5, [])])]],
  [/is undefined, not a step/, () => [undefined]],
  [/must return a list/, (s) => s.wait(1)],
  [/needs a function/, (s) => [s.run(() => {})]],
  [/neither async nor a generator/, (s) => [s.run('a', function* () {})]],
  [/needs a name/, (s) => [s.waitUntil('', () => true)]],
  [/"at", which is not in the script's "writes"/, (s) => [s.tween({ seconds: 1, to: { at: { x: 1 } } })]],
  [/Thing.count, which is not a float field/, (s) => [s.tween({ seconds: 1, to: { thing: { count: 1 } } })]],
  [/NaN for Thing.a/, (s) => [s.tween({ seconds: 1, to: { thing: { a: NaN } } })]],
  [/different fields, but has: thing.a, thing.a/, (s) => [s.tween({ seconds: 1, to, by: to })]],
  [/unknown easing "easeIn"/, (s) => [s.tween({ seconds: 1, to, ease: 'easeIn' })]],
  [/the option "duration"/, (s) => [s.tween({ duration: 1, to })]],
  [/the label "2" is a number/, () => ({ 2: [] })],
])('the world does not start with a script where %s', async (message, steps) => {
  await expect(running(steps)).rejects.toThrow(shoalError('INVALID_DEFINITION', message));
});

test('a script that is not listed is named, and an entity gets the components that its script needs', async () => {
  const [One, Two] = ['One', 'Two'].map((name) => defineScript({ name, reads: { at: Transform }, steps: () => [] }));
  const world = await worldOf({ plugins: [scripts(One)] });
  expect(world.has(world.spawn(One()), Transform)).toBe(true);
  expect(() => world.spawn(Two())).toThrow(shoalError('NOT_LISTED', /scripts\(Two\)/));
  await expect(worldOf({ plugins: [scripts(One)], components: [Two] })).rejects.toThrow(
    shoalError('NOT_LISTED', /scripts\(Two\)/),
  );
});
