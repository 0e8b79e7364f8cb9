import fc from 'fast-check';
import {
  arrayField,
  bitsField,
  createWorld,
  defineComponent,
  defineEvent,
  defineGame,
  defineResource,
} from 'shoal-engine';
import { defineSerialSystem, intField, PlayerInput, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { captureWarnings, openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import churn, { Died } from '../threads/fixtures/churn.ts';
import arena, { Bonus, declaration, Expired, Score } from './fixtures/arena.ts';
import { playArena } from './support.ts';

const handlesOf = (world) => Array.from(world.query(), (row) => world.entityAt(row));
const same = (a: ArrayBufferView, b: ArrayBufferView) =>
  Buffer.from(a.buffer, a.byteOffset, a.byteLength).equals(new Uint8Array(b.buffer, b.byteOffset, b.byteLength));

describe('a snapshot restores everything', () => {
  test('100 ticks, then 100 in a new world with other threads and another seed, are 200 ticks', async () => {
    const worker = workerFor(new URL('../threads/fixtures/churn-worker.ts', import.meta.url));
    const first = await openWorld(churn, { capacity: 30_000, seed: 5 });
    const second = await openWorld(churn, { capacity: 30_000, seed: 6, threads: 3, worker });
    first.step(100);
    second.load(first.save());
    expect(second.events(Died).count).toBeGreaterThan(0);
    expect(same(second.events(Died).x as never, first.events(Died).x as never)).toBe(true);
    first.step(100);
    second.step(100);
    expect([second.hash(), second.tick, second.random()]).toEqual([first.hash(), 200, first.random()]);
    expect(handlesOf(second).join()).toBe(handlesOf(first).join());
    expect(same(second.save(), first.save())).toBe(true);
  });

  test('pending events reach each system once, even those that a pause held back', async () => {
    const [first, second] = [await openWorld(arena, { params: { shots: 9 } }), await openWorld(arena)];
    first.step(3);
    first.paused = true;
    first.emit(Bonus({ points: 10 }));
    first.step(2);
    first.emit(Bonus({ points: 100 }));
    second.load(first.save());
    expect(second.paused).toBe(true);
    second.paused = false;
    second.step();
    expect(second.resource(Score).points).toBe(110);
    expect(second.resource(Score).lanes.reduce((sum, count) => sum + count)).toBe(3);
    expect([...second.events(Bonus).points]).toEqual([100]);
  });

  test('queued input, sequences and held buttons', async () => {
    const [first, second] = [await openWorld(arena), await openWorld(arena)];
    const player = first.entityAt(0);
    first.inputToSlot(0, { sequenceId: 7, buttons: 1 });
    first.step();
    first.inputToSlot(0, { sequenceId: 8, buttons: 3, moveX: 1 });
    first.input(player, { sequenceId: 40 });
    first.inputToSlot(0, { sequenceId: 9, buttons: 3, angle: 2, moveY: 1 });
    second.load(first.save());
    expect(second.input(player, { sequenceId: 40 })).toBe('stale');
    second.step(2);
    expect(second.get(player, Transform)).toMatchObject({ x: 200, y: 152, rotation: 2 });
    expect(second.get(player, PlayerInput)).toMatchObject({ sequenceId: 9, buttons: 3, pressed: 0 });
  });

  test('the seed and the parameters, for a later reset', async () => {
    const seen = [];
    const setup = (world, params) => void seen.push([params, world.random()]);
    const params = {
      list: [1, 'two', null, undefined, NaN, -0, ['array']],
      tiles: Uint8Array.of(1, 2, 3),
      lookup: new Map([[1, new Set([-Infinity])]]),
      ['__proto__']: { nested: true },
    };
    const [first, second] = [await worldOf({ setup }, { params, seed: 9 }), await worldOf({ setup })];
    second.load(first.save());
    second.reset();
    expect(seen).toHaveLength(3);
    expect(seen[2]).toEqual(seen[0]);
  });

  test('parameters that cannot be stored are left out, with one warning', async () => {
    const warnings = captureWarnings();
    const world = await worldOf({}, { params: { level: () => 1 } });
    world.load(world.save());
    world.save();
    expect(warnings).toEqual([expect.stringMatching(/leaves out.*the function level/)]);
  });

  test('any history, loaded over any other, gives the same columns and the same next handles', async () => {
    const tags = Array.from({ length: 40 }, (_, i) => defineComponent(`C${i}`, { value: i, bits: bitsField() }));
    const components = [Transform, tags[0], tags[39]];
    const game = defineGame({ components: tags });
    const [first, second] = [await openWorld(game, { capacity: 700 }), await openWorld(game, { capacity: 700 })];
    const actions = fc.array(fc.tuple(fc.nat(6), fc.nat(699), fc.nat(150), fc.nat(2)), { maxLength: 25 });
    const act = (world, [kind, start, count, which]) => {
      const component = components[which];
      const part = (value) => component(which === 0 ? { x: value } : { value });
      const some = handlesOf(world)
        .slice(start % (world.count || 1))
        .slice(0, count);
      if (kind <= 1) world.spawnMany(Math.min(count, 700 - world.count), part(kind));
      if (kind === 2) some.forEach((entity) => world.add(entity, part(world.random())));
      if (kind === 3) some.forEach((entity) => world.remove(entity, component));
      if (kind === 4) some.forEach((entity) => world.destroy(entity));
      if (kind === 5) world.query({ all: [component] });
      if (kind === 6 && count < 40) world.reset();
    };
    const property = fc.property(actions, actions, actions, (history, other, future) => {
      for (const world of [first, second]) world.reset();
      history.forEach((action) => act(first, action));
      other.forEach((action) => act(second, action));
      second.load(first.save());
      for (const world of [first, second]) future.forEach((action) => act(world, action));
      expect(handlesOf(second)).toEqual(handlesOf(first));
      for (const component of components) {
        expect(second.query({ all: [component] })).toEqual(first.query({ all: [component] }));
        // Rows that lack the component too: a lookup can read them.
        const theirs = second.columns(component as never);
        for (const [name, ours] of Object.entries(first.columns(component as never))) {
          expect(same(ours as never, theirs[name]), `${component.name}.${name}`).toBe(true);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('a value written straight into a column keeps its bits', async () => {
    const [first, second] = [await worldOf(), await worldOf()];
    first.spawnMany(3, Velocity());
    first.columns(Velocity).x.set([NaN, -0, Infinity]);
    second.load(first.save());
    expect([...second.columns(Velocity).x.subarray(0, 3)]).toEqual([NaN, -0, Infinity]);
  });

  test('saving changes no later tick, and views that were taken before a load stay live', async () => {
    const [saved, untouched] = [await openWorld(arena), await openWorld(arena)];
    const [score, { x }] = [saved.resource(Score), saved.columns(Transform)];
    for (let i = 0; i < 30; i++) {
      playArena(saved, 1);
      saved.load(saved.save());
    }
    playArena(untouched, 30);
    expect([saved.hash(), score.fired, x[0]]).toEqual([untouched.hash(), 6, untouched.columns(Transform).x[0]]);
  });

  test('bytes may be a Buffer at any offset, an ArrayBuffer or shared', async () => {
    const world = await openWorld(arena, { params: { shots: 5 } });
    const [bytes, hash] = [world.save(), world.hash()];
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    shared.set(bytes);
    for (const source of [Buffer.concat([Buffer.alloc(3), bytes]).subarray(3), bytes.buffer, shared]) {
      world.step();
      world.load(source);
      expect(world.hash()).toBe(hash);
    }
  });
});

describe('a game that has changed', () => {
  const Health = defineComponent('Health', { points: 100 });
  const Level = defineResource('Level', { depth: 0, tiles: arrayField(Uint8Array, 2) });
  const Hit = defineEvent('Hit', { damage: 0 });

  async function savedGame() {
    const world = await worldOf({ components: [Health], resources: [Level], events: [Hit] }, { capacity: 8 });
    const entities = [world.spawn(Health({ points: 5 })), world.spawn(Transform({ x: 3 }))];
    world.resource(Level).depth = 4;
    world.resource(Level).tiles.set([8, 9]);
    world.emit(Hit({ damage: 2 }));
    return { bytes: world.save(), entities };
  }

  test('opens it after gaining components, fields, resources, systems and capacity', async () => {
    const { bytes, entities } = await savedGame();
    const extras = Array.from({ length: 40 }, (_, i) => defineComponent(`Extra${i}`, { value: 1 }));
    const NewHealth = defineComponent('Health', { armour: intField(7), points: 100 });
    const NewLevel = defineResource('Level', { tiles: arrayField(Uint8Array, 3), light: 0.5, depth: 0 });
    const Weather = defineResource('Weather', { wind: 3 });
    const NewHit = defineEvent('Hit', { critical: intField(1), damage: 0 });
    const hits = [];
    const watch = defineSerialSystem({
      name: 'watch',
      run: (world) => void hits.push(...world.events(NewHit).critical, ...world.events(NewHit).damage),
    });
    const world = await worldOf({
      components: [...extras, NewHealth],
      resources: [Weather, NewLevel],
      events: [NewHit],
      systems: [watch],
    });
    world.spawnMany(100, extras[0](), NewHealth({ armour: 1 }));
    world.resource(Weather).wind = 9;
    world.load(bytes);
    world.step(2);
    expect(world.get(entities[0], NewHealth)).toEqual({ armour: 7, points: 5 });
    expect([world.count, world.query({ all: [NewHealth] }).length, world.query({ any: extras }).length]).toEqual([
      2, 1, 0,
    ]);
    expect({ ...world.resource(NewLevel) }).toEqual({ depth: 4, light: 0.5, tiles: Uint8Array.of(8, 9, 0) });
    expect([world.resource(Weather).wind, hits]).toEqual([3, [1, 2]]);
  });

  test.each([
    ['the component Health', { components: [] }],
    ['the float field Health.points', { components: [defineComponent('Health', { lives: 1 })] }],
    ['the float field Health.points', { components: [defineComponent('Health', { points: intField() })] }],
    ['the resource Level', { resources: [] }],
    ['the array Level.tiles', { resources: [defineResource('Level', { depth: 0, tiles: arrayField(Uint8Array, 1) })] }],
    ['pending Hit events', { events: [] }],
  ])('refuses to lose %s unless told to', async (culprit, changes) => {
    const { bytes, entities } = await savedGame();
    const world = await worldOf({ components: [Health], resources: [Level], events: [Hit], ...changes });
    const before = world.save();
    expect(() => world.load(bytes)).toThrow(shoalError('GAME_MISMATCH', new RegExp(`${culprit}.*dropUnknown`)));
    expect(same(world.save(), before)).toBe(true);
    world.load(bytes, { dropUnknown: true });
    expect([world.isAlive(entities[0]), world.get(entities[1], Transform).x]).toEqual([true, 3]);
  });

  test('a component that no entity has may be gone', async () => {
    const first = await worldOf({ components: [Health] });
    first.remove(first.spawn(Health()), Health);
    const second = await worldOf();
    second.load(first.save());
    expect(second.count).toBe(1);
  });

  test('too little room, and other dimensions, are refused by name', async () => {
    const world = await openWorld(arena, { params: { shots: 20 } });
    for (let i = 0; i < 3; i++) world.emit(Expired());
    const bytes = world.save();
    const load = async (changes, options) => (await worldOf({ ...declaration, ...changes }, options)).load(bytes);
    await expect(load({}, { capacity: 20 })).rejects.toThrow(shoalError('CAPACITY', /21 rows.*holds 20/));
    await expect(load({}, { maxEvents: 2 })).rejects.toThrow(shoalError('EVENT_LIMIT', /3 Expired/));
    await expect(load({ dimensions: 3 }, {})).rejects.toThrow(shoalError('GAME_MISMATCH', /2D.*3D/));
  });
});

test('save and load are refused during a tick, and after dispose', async () => {
  const errors = [];
  const bytes = (await worldOf()).save();
  const meddle = defineSerialSystem({
    name: 'meddle',
    run(world) {
      for (const call of [() => world.save(), () => world.load(bytes)]) {
        try {
          call();
        } catch (error) {
          errors.push(error.code);
        }
      }
    },
  });
  const world = await createWorld(defineGame({ systems: [meddle] }), { capacity: 1 });
  world.step();
  await world.dispose();
  expect(errors).toEqual(['REENTRANT', 'REENTRANT']);
  expect(() => world.load(bytes)).toThrow(shoalError('DISPOSED'));
});
