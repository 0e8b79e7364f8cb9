import { collision, defineComponent, defineGame, defineSerialSystem, defineSystem, movement } from 'shoal-engine';
import { Child, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const idle = (name, options) => defineSerialSystem({ name, run() {}, ...options });

test('a system runs as early as before and after allow, ties in listed order, by default before movement', async () => {
  const log = [];
  const logging = (name, options) =>
    idle(name, { ...options, run: (world) => log.push(`${name} ${world.columns(Transform).x[0]}`) });
  const [last, first] = [logging('last', { after: [collision] }), logging('first')];
  const moved = logging('moved', { after: [movement] });
  const systems = [last, logging('third', { after: [first] }), moved, logging('zeroth', { before: [first] }), first];
  const world = await worldOf({ systems });
  world.spawn(Transform(), Velocity({ x: 60 }));
  world.step();
  expect(log).toEqual(['zeroth 0', 'first 0', 'third 0', 'moved 1', 'last 1']);
});

test('a system runs at its usual place without those that it is ordered against', async () => {
  const log = [];
  const unlisted = idle('unlisted', { after: [movement], run: () => log.push('unlisted') });
  const tested = idle('tested', { after: [unlisted], run: (world) => log.push(world.columns(Transform).x[0]) });
  const world = await worldOf({ systems: [tested] });
  world.spawn(Transform(), Velocity({ x: 60 }));
  world.step();
  expect(log).toEqual([1]);
});

test('while paused, only whilePaused systems run and nothing moves', async () => {
  const log = [];
  const systems = [
    idle('game', { run: () => log.push('game') }),
    idle('menu', { whilePaused: true, run: () => log.push('menu') }),
  ];
  const world = await worldOf({ systems });
  const entity = world.spawn(Transform(), Velocity({ x: 60 }));
  world.paused = true;
  world.step(2);
  world.paused = false;
  world.step();
  expect([log, world.get(entity, Transform).x, world.tick]).toEqual([['menu', 'menu', 'game', 'menu'], 1, 3]);
});

const late = idle('late', { after: [collision] });

test.each([
  [
    'a cycle',
    { systems: [late, idle('odd', { after: [late], before: [movement] })] },
    'ORDER_CYCLE',
    /late → odd → movement|odd → movement.*late/,
  ],
  ['two systems of one name', { systems: [idle('twin'), idle('twin')] }, 'DUPLICATE_NAME', /"twin"/],
  ["a built-in's name", { systems: [idle('movement')] }, 'DUPLICATE_NAME', /"movement"/],
  ['two components of one name', { components: [defineComponent('Velocity')] }, 'DUPLICATE_NAME', /"Velocity"/],
  [
    'an ordering against what is no system',
    { systems: [idle('a', { after: [undefined] })] },
    'INVALID_ARGUMENT',
    /"after" of a must be a system/,
  ],
  ['an async setup', { setup: async () => {} }, 'INVALID_DEFINITION', /async/],
])('%s is refused at the start, by name', async (_, game, code, message) => {
  await expect(worldOf(game)).rejects.toThrow(shoalError(code, message));
});

test('a faulty declaration is refused where it is made', () => {
  const declaring = (options) => () => defineSystem({ name: 'odd', run() {}, ...options });
  expect(declaring({ write: {} })).toThrow(shoalError('INVALID_ARGUMENT', /"write"/));
  expect(declaring({ reads: [Transform] })).toThrow(shoalError('INVALID_ARGUMENT', /"reads" of odd/));
  expect(declaring({ writes: { Child } })).toThrow(shoalError('READ_ONLY', /odd cannot write Child/));
  expect(declaring({ with: [Child], without: [Child] })).toThrow(shoalError('INVALID_DEFINITION', /never run/));
  expect(declaring({ reads: { a: Transform }, lookup: { a: Child } })).toThrow(
    shoalError('INVALID_DEFINITION', /twice/),
  );
  expect(() => defineComponent('Odd', { name: 'text' })).toThrow(shoalError('INVALID_DEFINITION', /Odd\.name/));
  expect(() => defineGame({ bounds: { minX: 1, maxX: 1, minY: 0, maxY: 1 } })).toThrow(/minX/);
});

test('a serial system that throws, or steps, stops the world with its name and the original stack', async () => {
  function stumble() {
    throw new TypeError('oops');
  }
  const world = await worldOf({ systems: [idle('clumsy', { run: stumble })] });
  const failure = expect.objectContaining({
    code: 'SYSTEM_FAILED',
    stack: expect.stringMatching(/"clumsy".*oops.*stumble/s),
  });
  expect(() => world.step()).toThrow(failure);
  expect(() => world.step()).toThrow(failure);
  const nested = await worldOf({ systems: [idle('eager', { run: (world) => world.step() })] });
  expect(() => nested.step()).toThrow(shoalError('SYSTEM_FAILED', /"eager".*REENTRANT/));
});

test('an async system is refused by name', () => {
  expect(() => defineSerialSystem({ name: 'fetcher', async run() {} })).toThrow(/fetcher cannot be async/);
});
