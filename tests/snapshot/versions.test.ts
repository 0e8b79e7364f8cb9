import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { arrayField, defineComponent, defineEvent, defineGame, defineResource, defineSerialSystem } from 'shoal-engine';
import { defineSystem, describeFile, entityField, intField, NO_ENTITY, Transform } from 'shoal-engine';
import { describe, expect, test, vi } from 'vitest';
import { Hatch as OldHatch } from '../released/0.2/churn.ts';
import { captureWarnings, openWorld, shoalError } from '../support/worlds.ts';
import { storedPath } from './fixtures/stored.ts';

/** One small game under any names. `armour` is a field that no rule reads. */
function version(names: Record<string, string>, options = {}, { armour = true, damage = 1 } = {}) {
  const { Foe, hp, Score, points, Hit, force, strike } = names;
  const Unit = defineComponent(Foe, { [hp]: 100, ...(armour && { armour: intField(3) }) });
  const Total = defineResource(Score, { [points]: 0, lanes: arrayField(Uint8Array, 3) });
  const Blow = defineEvent(Hit, { [force]: 1 });
  const hurt = defineSystem({
    name: strike,
    writes: { unit: Unit },
    run: (rows, { unit }, tick) => rows.forEach((row) => (unit[hp][row] -= damage * tick.random(row))),
  });
  const count = defineSerialSystem({
    name: 'count',
    run: (world) => world.events(Blow)[force].forEach((value) => (world.resource(Total)[points] += value)),
  });
  const game = defineGame({
    systems: [hurt, count],
    resources: [Total],
    events: [Blow],
    setup(world) {
      for (let i = 0; i < 3; i++) world.spawn(Unit({ [hp]: 10 * i, ...(armour && { armour: i + 5 }) }));
      world.resource(Total).lanes.set([1, 2, 3]);
    },
    ...options,
  });
  const play = (world, ticks) => {
    for (let i = 0; i < ticks; i++) {
      world.step();
      world.emit(Blow({ [force]: world.tick }));
    }
    return world;
  };
  const state = (world) => ({
    health: [...world.columns(Unit)[hp].subarray(0, 3)],
    points: world.resource(Total)[points],
    lanes: [...world.resource(Total).lanes],
  });
  return { game, play, state, Unit };
}

const FIRST = { Foe: 'Foe', hp: 'hp', Score: 'Score', points: 'points', Hit: 'Hit', force: 'force', strike: 'strike' };
const SECOND = {
  Foe: 'Enemy',
  hp: 'health',
  Score: 'Tally',
  points: 'sum',
  Hit: 'Blow',
  force: 'power',
  strike: 'attack',
};
const TO_SECOND = {
  ...{ Foe: 'Enemy', 'Foe.hp': 'Enemy.health', Score: 'Tally', 'Score.points': 'Tally.sum' },
  ...{ Hit: 'Blow', 'Hit.force': 'Blow.power', strike: 'attack' },
};
const first = version(FIRST);
const second = (lines = {}, options = {}, rules = {}) =>
  version(SECOND, { version: 2, renamed: { 2: { ...TO_SECOND, ...lines } }, ...options }, rules);
const played = async (options = {}) => first.play(await openWorld(first.game, options), 5);

describe('renamed', () => {
  test.each([false, true])('a save goes on as if nothing had a new name (compressed: %s)', async (compress) => {
    const [before, next] = [await played(), second()];
    const world = await openWorld(next.game);
    await world.load(await before.save({ compress }));
    expect(next.state(next.play(world, 5))).toEqual(first.state(first.play(before, 5)));
  });

  test('a file goes through each version above its own, whose lines apply at once', async () => {
    const swap = { Enemy: 'Tally', Tally: 'Enemy', 'Enemy.health': 'Tally.life', attack: 'assault' };
    const names = { ...SECOND, Foe: 'Tally', Score: 'Enemy', hp: 'life', strike: 'assault' };
    const last = version(names, { version: 7, renamed: { 2: TO_SECOND, 5: swap } });
    const middle = second();
    const expected = first.state(first.play(await played(), 5));
    for (const saver of [first, middle, last]) {
      const world = await openWorld(last.game);
      world.load(saver.play(await openWorld(saver.game), 5).save());
      expect(last.state(last.play(world, 5))).toEqual(expected);
    }
  });

  test('a new system that takes over a name draws numbers of its own', async () => {
    const drawn = {};
    const draws = (name) => defineSystem({ name, run: ([row], _, tick) => (drawn[name] = tick.random(row)) });
    const run = async (options) =>
      (await openWorld(defineGame({ setup: (world) => world.spawn(), ...options }))).step();
    await run({ systems: [draws('strike')] });
    const original = drawn.strike;
    await run({ systems: [draws('strike'), draws('attack')], version: 2, renamed: { 2: { strike: 'attack' } } });
    expect([drawn.attack === original, drawn.strike === original]).toEqual([true, false]);
  });

  test.each([
    ['Foe', /'Foe': '<new name>'.*'Foe': null/, { 'Foe.hp': undefined }],
    ['Foe.hp', /'Foe.hp': 'Enemy.<new name>'.*'Foe.hp': null/],
    ['Score', /resource Score.*'Score': null/, { 'Score.points': undefined }],
    ['Score.points', /'Score.points': 'Tally.<new name>'/],
    ['Hit', /pending Hit events.*'Hit': null/, { 'Hit.force': undefined }],
    ['Hit.force', /'Hit.force': null/],
  ])('without the line for %s, the refusal gives that line, and null mends it', async (key, message, more = {}) => {
    const lines = JSON.parse(JSON.stringify({ ...TO_SECOND, [key]: undefined, ...more }));
    const bytes = (await played()).save();
    const world = await openWorld(version(SECOND, { version: 2, renamed: { 2: lines } }).game);
    expect(() => world.load(bytes)).toThrow(shoalError('GAME_MISMATCH', message));
    expect(() => world.load(bytes)).toThrow(/add a line under renamed: \{ 2:/);
    const mended = await openWorld(version(SECOND, { version: 2, renamed: { 2: { ...lines, [key]: null } } }).game);
    mended.load(bytes);
    expect(mended.tick).toBe(5);
  });

  test('the line is in the names of the version before, and a game that has no new version is told to raise it', async () => {
    const bytes = (await played()).save();
    const third = version({ ...SECOND, hp: 'life' }, { version: 3, renamed: { 2: TO_SECOND } });
    await expect(openWorld(third.game).then((world) => world.load(bytes))).rejects.toThrow(
      /Foe.hp \(renamed Enemy.health\).*\{ 3:.*'Enemy.health': 'Enemy.<new name>'/,
    );
    const same = await openWorld(version({ ...FIRST, hp: 'life' }).game);
    expect(() => same.load(bytes)).toThrow(/set "version" to 2.*\{ 2:.*'Foe.hp'/);
  });

  test('two names that would become one are refused, and so is a field that moves to another owner', async () => {
    const bytes = (await played()).save();
    const load = async (lines) => (await openWorld(second(lines, {}, { armour: false }).game)).load(bytes);
    await expect(load({ 'Foe.armour': 'Tally.sum' })).rejects.toThrow(shoalError('INVALID_DEFINITION', /migrate/));
    const Pair = (fields) => defineComponent('Pair', fields);
    const Old = Pair({ a: 1, b: 2 });
    const saved = await openWorld(defineGame({ components: [Old], setup: (world) => world.spawn(Old()) }));
    const world = await openWorld(
      defineGame({ components: [Pair({ b: 0 })], version: 2, renamed: { 2: { 'Pair.a': 'Pair.b' } } }),
    );
    expect(() => world.load(saved.save())).toThrow(shoalError('GAME_MISMATCH', /both.*'Pair.b': null/));
  });

  test.each([null, 'Cry'])('a line for an event (to %s) leaves a component of the same name alone', async (after) => {
    const Shout = defineComponent('Shout', { volume: 1 });
    const setup = (world) => world.spawn(Shout({ volume: 7 }));
    const before = await openWorld(defineGame({ components: [Shout], events: [defineEvent('Shout', {})], setup }));
    const events = [defineEvent('Cry', {})];
    const world = await openWorld(
      defineGame({ components: [Shout], events, version: 2, renamed: { 2: { Shout: after } } }),
    );
    world.load(before.save());
    expect(world.get(world.entityAt(0), Shout)).toEqual({ volume: 7 });
  });

  test.each([
    [{ version: 0 }, 'INVALID_ARGUMENT'],
    [{ version: 1.5 }, 'INVALID_ARGUMENT'],
    [{ renamed: { 2: {} } }, 'INVALID_DEFINITION'],
    [{ version: 2, renamed: { 1: {} } }, 'INVALID_DEFINITION'],
    [{ version: 2, renamed: { Foe: 'Enemy' } }, 'INVALID_DEFINITION'],
    [{ version: 2, renamed: { 2: { Foe: undefined } } }, 'INVALID_ARGUMENT'],
    [{ migrate: 2 }, 'INVALID_ARGUMENT'],
  ])('defineGame refuses %j', (options, code) => {
    expect(() => defineGame(options)).toThrow(shoalError(code));
  });

  test('a file of a higher version is refused', async () => {
    const later = await openWorld(version(FIRST, { version: 2 }).game, { record: true });
    const world = await played();
    const refusal = shoalError('GAME_MISMATCH', /version 2 of the game, and this is version 1/);
    expect(() => world.load(later.save(), { dropUnknown: true })).toThrow(refusal);
    await expect(openWorld(first.game, { replay: later.recording() })).rejects.toThrow(refusal);
  });
});

describe('migrate', () => {
  const Shield = defineComponent('Shield', { points: 0 });
  const migrating = (migrate, options = {}) =>
    second({ 'Foe.armour': null }, { components: [Shield], migrate, ...options }, { armour: false });

  test('it reads what was dropped, under any of its names, and runs only for a lower version', async () => {
    const calls = [];
    const next = migrating((world, from, old) => {
      for (const row of old.rows('Foe'))
        world.add(world.entityAt(row), Shield({ points: old.column('Foe.armour')[row] }));
      const has = ['Enemy', 'Foe.armour', 'Foe.wings', 'Shield'].map((name) => old.has(name));
      const sameColumn = old.column('Enemy.health') === old.column('Foe.hp');
      calls.push([from, has, sameColumn, ...old.column('Score.points'), ...old.column('Tally.lanes')]);
    });
    const [before, world] = [await played(), await openWorld(next.game)];
    before.destroy(before.entityAt(1));
    world.load(before.save());
    world.load(world.save());
    expect(calls).toEqual([[1, [true, true, false, false], true, 1 + 2 + 3 + 4, 1, 2, 3]]);
    expect(Array.from(world.query({ all: [Shield] }), (row) => [row, world.columns(Shield).points[row]])).toEqual([
      [0, 5],
      [2, 7],
    ]);
  });

  test('it converts a field whose type has changed, and may ask for a component that no entity had', async () => {
    const [Before, After] = [0, entityField()].map((target) => defineComponent('Aim', { target }));
    const Unused = defineComponent('Unused', { size: 1 });
    const before = await openWorld(defineGame({ components: [Before, Unused] }));
    const entity = before.spawn(Before({ target: 2 ** 22 }));
    const changed = { components: [After], version: 2 };
    await expect(openWorld(defineGame(changed)).then((world) => world.load(before.save()))).rejects.toThrow(
      shoalError('GAME_MISMATCH', /another type.*'Aim.target': null.*migrate/),
    );
    const migrate = (world, _, old) => {
      expect([world.get(entity, After).target, old.column('Unused.size').length]).toEqual([NO_ENTITY, 1]);
      world.set(entity, After, { target: old.column('Aim.target')[0] });
    };
    const world = await openWorld(defineGame({ ...changed, renamed: { 2: { 'Aim.target': null } }, migrate }));
    world.load(before.save());
    expect(world.get(entity, After).target).toBe(entity);
  });

  test.each([
    ['throws', () => JSON.parse('{'), shoalError('SYSTEM_FAILED', /"migrate" threw/)],
    ['asks for a field that never was', (_, old) => old.column('Foe.wings'), shoalError('UNKNOWN_FIELD', /Foe.wings/)],
    ['steps', (world) => (world.reset({}), world.step()), shoalError('REENTRANT')],
    ['is async', async () => {}, shoalError('INVALID_DEFINITION', /async/)],
  ])('if it %s, so does load, and the world and its recording go on as they were', async (_, fail, error) => {
    const next = migrating((world, _, old) => (world.spawn(Transform(), Shield()), fail(world, old)));
    const options = { record: true, seed: 9, params: { level: 2 } };
    const [world, twin] = [await openWorld(next.game, options), await openWorld(next.game, options)];
    const bytes = (await played()).save();
    for (const each of [world, twin]) next.play(each, 3);
    expect(() => world.load(bytes)).toThrow(error);
    await expect(world.load(gzipSync(bytes))).rejects.toThrow(error);
    for (const each of [world, twin]) next.play(each, 3);
    const stateOf = (each) => [each.hash(), each.tick, each.random(), each.spawn(), each.simulation.params];
    expect(stateOf(world)).toEqual(stateOf(twin));
    expect(Buffer.compare(world.recording(), twin.recording())).toBe(0);
  });

  test('it can start over when a save is too old', async () => {
    const world = await openWorld(migrating((world) => world.reset()).game);
    const fresh = world.hash();
    world.load((await played()).save());
    expect([world.tick, world.hash()]).toEqual([0, fresh]);
  });
});

describe('recordings', () => {
  const replayed = async ({ game }, replay) => {
    const world = await openWorld(game, { replay });
    world.step(world.replayTicksLeft);
    return world;
  };

  test.each([true, false])('one replays under new names (keeping every field: %s)', async (armour) => {
    const before = await played({ record: true });
    before.load(before.save());
    first.play(before, 3);
    const next = second(armour ? {} : { 'Foe.armour': null }, {}, { armour });
    expect(next.state(await replayed(next, before.recording()))).toEqual(first.state(before));
  });

  test('other rules are still noticed when a field was dropped, and the error names the field and the versions', async () => {
    const next = second({ 'Foe.armour': null }, {}, { armour: false, damage: 2 });
    await expect(replayed(next, (await played({ record: true })).recording())).rejects.toThrow(
      shoalError('REPLAY_DIVERGED', /tick 5.*differs in Foe.hp\..*Version 1 of the game/),
    );
  });

  test("an event's field that the game lacks is refused by name, unless it is dropped", async () => {
    const [Before, ...others] = [{ a: 0, b: 0 }, { a: 0 }, { a: 0, b: intField() }].map((each) =>
      defineEvent('Ping', each),
    );
    const world = await openWorld(defineGame({ events: [Before] }), { record: true });
    world.emit(Before({ a: 1, b: 2 }));
    world.step();
    for (const After of others) {
      await expect(replayed({ game: defineGame({ events: [After] }) }, world.recording())).rejects.toThrow(
        shoalError('GAME_MISMATCH', /replay has the float field Ping.b.*'Ping.b': null/),
      );
      const game = defineGame({ events: [After], version: 2, renamed: { 2: { 'Ping.b': null } } });
      expect([...(await replayed({ game }, world.recording())).events(After).a]).toEqual([1]);
    }
    expect(
      (await replayed({ game: defineGame({ version: 2, renamed: { 2: { Ping: null } } }) }, world.recording())).tick,
    ).toBe(1);
  });
});

describe('the files of release 0.2', () => {
  const read = (name) => readFileSync(new URL(`../released/0.2/stored/churn-full.${name}`, import.meta.url));
  const Brood = defineResource('Brood', OldHatch.fields);
  const updated = (field, lines, { extra = 0, ...options } = {}) => {
    const Fly = defineComponent('Fly', field ? { [field]: intField() } : {});
    const run = (world) => {
      for (const row of world.query({ all: [Fly] })) world.destroy(world.entityAt(row));
      world.spawnMany(world.resource(Brood).size, Fly(field ? { [field]: world.tick + extra } : {}));
    };
    return defineGame({
      ...{ components: [Fly], resources: [Brood], systems: [defineSerialSystem({ name: 'breed', run })] },
      ...{ version: 2, renamed: { 2: { Mayfly: 'Fly', Hatch: 'Brood', ...lines } }, ...options },
      setup: (world, { size = 0 }) => void (world.resource(Brood).size = size),
    });
  };

  test('are of version 1, and open and replay under new names', async () => {
    const migrate = vi.fn((_, from, old) => [from, old.column('Mayfly.born')[old.rows('Mayfly')[0]]]);
    const game = updated('since', { 'Mayfly.born': 'Fly.since' }, { migrate });
    (await openWorld(game)).load(read('snapshot'));
    expect(migrate).toHaveReturnedWith([1, 1139]);
    const world = await openWorld(game, { replay: read('replay') });
    world.step(world.replayTicksLeft);
    expect(world.tick).toBe(1300);
  });

  test('a divergence names the earlier rules, and a hash that covers a dropped field is skipped with a warning', async () => {
    const other = await openWorld(updated('born', {}, { extra: 1 }), { replay: read('replay') });
    expect(() => other.step(100)).toThrow(shoalError('REPLAY_DIVERGED', /earlier rules \(rules 2, .* rules 3\)/));
    const warnings = captureWarnings();
    (await openWorld(updated('', { 'Mayfly.born': null }), { replay: read('replay') })).step(100);
    expect(warnings).toEqual([expect.stringMatching(/unchecked.*Mayfly.born/)]);
  });
});

test('describeFile reads the kind, version and tick of any file, and rejects a damaged one', async () => {
  const next = second();
  const world = next.play(await openWorld(next.game, { record: true, params: { text: 'long '.repeat(40_000) } }), 4);
  const [plain, small] = [world.save(), await world.save({ compress: true })];
  for (const bytes of [plain, small, small.buffer])
    expect(await describeFile(bytes)).toEqual({ kind: 'snapshot', version: 2, tick: 4 });
  expect(await describeFile(world.recording())).toEqual({ kind: 'recording', version: 2, tick: 4 });
  expect(await describeFile(readFileSync(storedPath('v1.snapshot')))).toEqual({
    kind: 'snapshot',
    version: 1,
    tick: 12,
  });
  expect(await describeFile(readFileSync(storedPath('v1.replay')))).toEqual({
    kind: 'recording',
    version: 1,
    tick: 53,
  });

  for (const bad of [plain.slice(0, -16), small.slice(0, -4), gzipSync('a diary'), new Uint8Array(0)])
    await expect(describeFile(bad)).rejects.toThrow(shoalError('BAD_SNAPSHOT'));
  await expect(describeFile(world.recording().slice(0, -16))).rejects.toThrow(shoalError('BAD_REPLAY'));
  await expect(describeFile('save')).rejects.toThrow(shoalError('INVALID_ARGUMENT'));
});
