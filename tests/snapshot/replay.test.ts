import { defineComponent, defineGame, defineSerialSystem, PlayerInput, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import arena, { Bonus, declaration, Score } from './fixtures/arena.ts';
import { edited, playArena } from './support.ts';

const worker = workerFor(new URL('./fixtures/arena-worker.ts', import.meta.url));
const withSystem = (run) =>
  defineGame({ ...declaration, systems: [...declaration.systems, defineSerialSystem({ name: 'extra', run })] });

async function recordedRun(ticks = 60, record: true | object = true, shots = 30) {
  const world = await openWorld(arena, { record, seed: 77, params: { shots } });
  playArena(world, ticks);
  return world;
}

test('a run with input, events, a pause, a reset and a load replays to the same state on other threads', async () => {
  const world = await openWorld(arena, { record: true, seed: 77, capacity: 9000, params: { shots: 5000 } });
  playArena(world, 40);
  const saved = world.save();
  world.paused = true;
  playArena(world, 5);
  world.paused = false;
  world.reset({ shots: 3 });
  playArena(world, 20);
  world.emit(Bonus());
  world.load(saved);
  for (let sequenceId = 0; sequenceId < 4; sequenceId++) world.input(world.entityAt(0), { sequenceId, moveY: 1 });
  playArena(world, 30);

  const replayed = await openWorld(arena, { replay: world.recording(), threads: 3, worker, seed: 2, capacity: 5 });
  expect(replayed.replayTicksLeft).toBe(95);
  replayed.step(replayed.replayTicksLeft);
  expect(replayed.resource(Score).fired).toBe(13);
  expect([replayed.hash(), replayed.tick]).toEqual([world.hash(), 70]);
  expect(Buffer.compare(replayed.save(), world.save())).toBe(0);
});

test('what systems do, their input and resets included, is not done twice', async () => {
  const game = withSystem((world) => {
    world.emit(Bonus());
    world.input(world.entityAt(0), { sequenceId: world.tick, moveX: world.random() });
    if (world.tick === 9) world.reset({ shots: 2 });
    world.paused = world.tick === 5;
  });
  const world = await openWorld(game, { record: true });
  for (let i = 0; i < 27; i++) {
    world.step();
    world.paused = false;
  }
  const replayed = await openWorld(game, { replay: world.recording() });
  replayed.step(27);
  expect([replayed.hash(), replayed.resource(Score).points]).toEqual([world.hash(), 6]);
});

test('live input and events are shut out until the replay ends', async () => {
  const world = await recordedRun(20);
  const replayed = await openWorld(arena, { replay: world.recording() });
  while (replayed.replayTicksLeft > 0) {
    expect(replayed.inputToSlot(0, { sequenceId: 1000, moveY: 1 })).toBe('stale');
    replayed.emit(Bonus());
    replayed.paused = true;
    replayed.step();
  }
  for (const each of [world, replayed]) playArena(each, 10);
  expect(replayed.hash()).toBe(world.hash());
});

test('a reset from outside ends the replay', async () => {
  const replayed = await openWorld(arena, { replay: (await recordedRun()).recording() });
  replayed.step(5);
  replayed.reset();
  replayed.step(5);
  expect([replayed.replayTicksLeft, replayed.get(replayed.entityAt(0), PlayerInput).applied]).toEqual([0, 0]);
});

test('a replay can be recorded, and a recording taken midway leaves the rest as it would be', async () => {
  const world = await recordedRun(10);
  world.recording();
  playArena(world, 50);
  const bytes = world.recording();
  expect(Buffer.compare(bytes, (await recordedRun(60)).recording())).toBe(0);
  const replayed = await openWorld(arena, { replay: bytes, record: true });
  replayed.step(60);
  expect(Buffer.compare(replayed.recording(), bytes)).toBe(0);
});

test('a reset after the last tick is replayed, also with no tick at all', async () => {
  for (const ticks of [0, 3]) {
    const world = await recordedRun(ticks);
    world.reset({ shots: 1 });
    const replayed = await openWorld(arena, { replay: world.recording() });
    replayed.step(ticks);
    expect(replayed.count).toBe(2);
  }
});

const nudged = withSystem((world) => world.tick === 33 && world.set(world.entityAt(0), Transform, { y: 1 }));

test.each([
  [true, 30, /at tick 34, having agreed at tick 33/],
  [true, 4000, /at tick 36, having agreed at tick 32/],
  [{ hashEvery: 1 }, 4000, /at tick 34, having agreed at tick 33/],
  [{ hashEvery: 1000 }, 30, /at tick 60, having agreed at tick 0/],
])(
  'with record: %j and %i entities, a changed game is told where it diverges, once',
  async (record, shots, message) => {
    const replayed = await openWorld(nudged, { replay: (await recordedRun(60, record as never, shots)).recording() });
    expect(() => replayed.step(60)).toThrow(shoalError('REPLAY_DIVERGED', message));
    replayed.step(replayed.replayTicksLeft);
    expect([replayed.tick, replayed.resource(Score).fired]).toEqual([60, 12]);
  },
);

test('a different setup is noticed before the first tick', async () => {
  const replay = (await recordedRun()).recording();
  await expect(worldOf({ ...declaration, setup() {} }, { replay })).rejects.toThrow(
    shoalError('REPLAY_DIVERGED', /tick 0, straight after "setup"/),
  );
});

test('a game that has gained a component still agrees, and one that has lost an event is refused', async () => {
  const replay = (await recordedRun()).recording();
  const Glow = defineComponent('Glow', { strength: 1 });
  const setup = (world, params) => (declaration.setup(world, params), world.add(world.entityAt(0), Glow()));
  const replayed = await worldOf({ ...declaration, components: [Glow], setup }, { replay });
  replayed.step(60);
  expect(replayed.resource(Score).fired).toBe(12);
  await expect(worldOf({}, { replay })).rejects.toThrow(shoalError('GAME_MISMATCH', /Bonus/));
});

test('the recording of a run that failed fails again in the same tick', async () => {
  const game = withSystem((world) => {
    if (world.resource(Score).fired === 3) throw new Error(`jammed in tick ${world.tick}`);
  });
  const world = await openWorld(game, { record: true });
  expect(() => playArena(world, 60)).toThrow(/jammed in tick 10/);
  const replayed = await openWorld(game, { replay: world.recording() });
  expect(() => replayed.step(replayed.replayTicksLeft)).toThrow(shoalError('SYSTEM_FAILED', /jammed in tick 10/));
});

test('bad options are refused by name', async () => {
  const world = await worldOf();
  expect(() => world.recording()).toThrow(shoalError('NOT_RECORDING', /record: true/));
  await expect(worldOf({}, { record: 1 })).rejects.toThrow(shoalError('INVALID_ARGUMENT', /"record"/));
  await expect(worldOf({}, { record: { hashEvery: 0 } })).rejects.toThrow(shoalError('INVALID_ARGUMENT', /hashEvery/));
  await expect(worldOf({}, { record: true, params: { at: new Date() } })).rejects.toThrow(/"params" holds a Date/);
  await expect(worldOf({}, { replay: 'run.bin' })).rejects.toThrow(shoalError('INVALID_ARGUMENT', /Uint8Array/));
  await expect(worldOf({}, { replay: world.save() })).rejects.toThrow(shoalError('BAD_REPLAY', /are a snapshot/));
});

test.each([
  [{ tickRate: 30 }, /"tickRate" 60, and this one has 30/],
  [{ dimensions: 3 }, /"dimensions" 2, and this one has 3/],
  [{ bounds: { minX: 0, minY: 0, maxX: 9, maxY: 8 } }, /"bounds" .*maxY: 9.*, and this one has .*maxY: 8/],
  [{ bounds: undefined }, /"bounds" .*, and this one has none/],
])('a recording is refused by a game with %o', async (change, message) => {
  const bounds = { minX: 0, minY: 0, maxX: 9, maxY: 9 };
  const replay = (await worldOf({ bounds }, { record: true })).recording();
  await worldOf({ bounds: { maxY: 9, maxX: 9, minY: 0, minX: 0 } }, { replay });
  await expect(worldOf({ bounds, ...change }, { replay })).rejects.toThrow(shoalError('GAME_MISMATCH', message));
});

test('a recording with no rules says so when it diverges, and one with later rules is refused', async () => {
  const recorded = (await worldOf({}, { record: true })).recording();
  const withRules = (rules) => ({ replay: edited(recorded, (manifest) => (manifest.rules = rules)) });
  const changed = { setup: (world) => void world.spawn() };
  await expect(worldOf(changed, withRules(undefined))).rejects.toThrow(
    shoalError('REPLAY_DIVERGED', /earlier rules.*CHANGELOG/),
  );
  await expect(worldOf(changed, { replay: recorded })).rejects.toThrow(
    shoalError('REPLAY_DIVERGED', /between ticks\.$/),
  );
  await expect(worldOf({}, withRules(99))).rejects.toThrow(shoalError('BAD_REPLAY', /rules 99.*Update/));
});
