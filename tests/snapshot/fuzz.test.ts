// Files are changed at random, and then given a checksum that fits, so that the checks behind it are reached.
import fc from 'fast-check';
import { createWorld, defineGame, ShoalError } from 'shoal-engine';
import { expect, test } from 'vitest';
import { seal } from '../../src/core/files/file.ts';
import { captureWarnings, openWorld } from '../support/worlds.ts';
import arena, { Shot } from './fixtures/arena.ts';
import { furnished } from './fixtures/furnished.ts';
import { edited, playArena } from './support.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 1500);
const seed = Number(process.env.FUZZ_SEED ?? 1);

const word = fc.oneof(
  fc.integer(),
  fc.integer({ min: -70, max: 70 }),
  fc.nat(70).map((row) => 2 ** 22 + row),
  fc.constantFrom(0, 2 ** 31 - 1, -(2 ** 31), 0x7fc00000, 0x7f800000, 0x7f7fffff),
);
const place = fc.noBias(fc.nat());

/** Every value in a manifest, as its holder and its key. */
const placesIn = (holder): [object, string][] =>
  Object.entries(holder).flatMap(([key, value]) => [
    [holder, key] as [object, string],
    ...(typeof value === 'object' && value !== null ? placesIn(value) : []),
  ]);

const change = fc.oneof(
  fc.tuple(place, place, word).map(([which, at, value]) => (_, sections) => {
    const section = sections[which % sections.length];
    const words = new Int32Array(section.buffer, 0, section.byteLength >> 2);
    words[at % words.length] = value;
  }),
  fc.tuple(place, place, fc.nat(31)).map(([which, at, bit]) => (_, sections) => {
    // The first sections say which rows are alive, and what they have.
    const section = sections[which % Math.min(sections.length, 6)];
    section[at % section.length] ^= 1 << bit;
  }),
  fc.tuple(place, place).map(([which, length]) => (_, sections) => {
    const section = sections[which % sections.length];
    sections[which % sections.length] = section.slice(0, length % (section.length + 1));
  }),
  fc
    .tuple(place, fc.oneof(word, fc.double(), fc.jsonValue(), fc.constant(undefined)))
    .map(([at, value]) => (manifest) => {
      const places = placesIn(manifest);
      const [holder, key] = places[at % places.length];
      holder[key] = structuredClone(value);
    }),
);

/** Gives functions, so that a failure does not print a whole file. */
function mutationsOf(bytes: Uint8Array) {
  return fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .array(change, { minLength: 1, maxLength: 3 })
        .map((changes) => () => edited(bytes, (...file) => changes.forEach((each) => each(...file)))),
    },
    fc.tuple(place, fc.nat(255)).map(([at, value]) => () => {
      const copy = bytes.slice();
      copy[at % copy.length] = value;
      seal(copy);
      return copy;
    }),
  );
}

test('a changed snapshot is refused with the world untouched, or gives a world that works', async () => {
  captureWarnings();
  // With none of the game's own systems, which need not expect such values, any failure is the engine's.
  const game = defineGame({ ...furnished.declaration, components: [Shot], systems: [] });
  const world = await openWorld(game, { capacity: 128 });
  furnished.play(world, 12);
  const bytes = world.save();
  const outcomes = { refused: 0, opened: 0 };

  const property = fc.property(mutationsOf(bytes), fc.boolean(), (mutate, dropUnknown) => {
    const mutated = mutate();
    try {
      world.load(mutated, { dropUnknown });
    } catch (error) {
      expect(error.code, error.stack).toMatch(/^(BAD_SNAPSHOT|GAME_MISMATCH|CAPACITY|CONTACT_LIMIT|EVENT_LIMIT)$/);
      expect(Buffer.compare(world.save(), bytes)).toBe(0);
      return void outcomes.refused++;
    }
    world.paused = false;
    world.step(2);
    world.load(world.save());
    expect(world.query().length).toBe(world.count);
    for (const row of world.query()) world.destroy(world.entityAt(row));
    world.step();
    expect(new Set(world.spawnMany(128).map((entity) => world.rowOf(entity as never))).size).toBe(128);
    world.load(bytes);
    outcomes.opened++;
  });
  fc.assert(property, { seed, numRuns: RUNS, endOnFailure: true });
  expect(Math.min(outcomes.refused, outcomes.opened)).toBeGreaterThan(RUNS / 10);
});

test('a changed replay plays to its end, or stops with an error of its own', async () => {
  captureWarnings();
  const recorded = await openWorld(arena, { record: true, capacity: 32, maxEvents: 64, maxCommandBytes: 4096 });
  playArena(recorded, 8);
  const saved = recorded.save();
  recorded.reset({ shots: 2 });
  recorded.paused = true;
  playArena(recorded, 3);
  recorded.load(saved);
  playArena(recorded, 8);
  const codes = new Set();

  const property = fc.asyncProperty(mutationsOf(recorded.recording()), async (mutate) => {
    const replay = mutate();
    let world;
    try {
      world = await createWorld(arena, { replay });
      world.step(world.replayTicksLeft);
      codes.add('played');
    } catch (error) {
      expect(error, error.stack).toBeInstanceOf(ShoalError);
      expect(error.code, error.stack).not.toBe('WORKER_FAILED');
      codes.add(error.code);
    }
    await world?.dispose();
  });
  await fc.assert(property, { seed, numRuns: RUNS / 5, endOnFailure: true });
  expect([...codes]).toEqual(expect.arrayContaining(['played', 'BAD_REPLAY', 'REPLAY_DIVERGED']));
});
