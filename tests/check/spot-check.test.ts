import { arrayField, circle, defineComponent, defineGame, defineJob, defineResource } from 'shoal-engine';
import { defineSystem, intField, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import faulty from './fixtures/faulty.ts';

const TWO_SECONDS = 120;
const Health = defineComponent('Health', { points: 100, hits: intField() });
const Boss = defineComponent('Boss');
const caught = (column = 'Health.points') => shoalError('CHECK_FAILED', new RegExp(`wrote ${column} outside its own`));

const hitsNext = (rows, { health }) => rows.forEach((row) => health.points[row + 1]--);
const FAULTS = {
  'through "writes"': { writes: { health: Health }, run: hitsNext },
  'through "reads"': { reads: { health: Health }, run: hitsNext },
  'through "lookup"': { with: [Health], lookup: { health: Health }, run: hitsNext },
  'in a component that it also looks up': { writes: { health: Health }, lookup: { seen: Health }, run: hitsNext },
  'with a row for each call': { writes: { health: Health }, rowsPerCall: 1, run: hitsNext },
  'only from one row': { with: [Boss], lookup: { health: Health }, run: (_, { health }) => health.points[1]-- },
  'only in some ticks, by "when"': { writes: { health: Health }, when: ({ tick }) => tick % 25 === 0, run: hitsNext },
};

async function faultyWorld(fault, count, options = {}) {
  const systems = [defineSystem({ name: 'careless', ...FAULTS[fault] })];
  const world = await worldOf({ systems, components: [Boss] }, { capacity: 30_000, ...options });
  world.spawn(Health(), Boss());
  world.spawnMany(count - 1, Health());
  return world;
}

test.each(Object.keys(FAULTS))('by default, a write to other rows %s fails within two seconds', async (fault) => {
  for (const count of [2, 3000]) {
    const world = await faultyWorld(fault, count);
    expect(() => world.step(TWO_SECONDS)).toThrow(caught());
  }
});

test('the one careless row among hundreds is found, and so is a write to a resource', async () => {
  const run = (rows, { health }) => rows.includes(217) && health.hits[5]++;
  const world = await worldOf({ systems: [defineSystem({ name: 'careless', writes: { health: Health }, run })] });
  world.spawnMany(300, Health());
  expect(() => world.step(TWO_SECONDS)).toThrow(caught('Health.hits'));
  const other = await openWorld(faulty, { params: { fault: 'writesResource', count: 2 } });
  expect(() => other.step(TWO_SECONDS)).toThrow(caught('Chosen.field'));
});

test('it fails in the same tick on any number of threads', async () => {
  const worker = workerFor(new URL('./fixtures/faulty-worker.ts', import.meta.url));
  const ticks = [];
  for (const threads of [1, 2]) {
    const params = { fault: 'hurtsRival', count: 5000 };
    const world = await openWorld(faulty, { capacity: 6000, threads, worker, params });
    expect(() => world.step(TWO_SECONDS)).toThrow(caught());
    ticks.push(world.tick);
  }
  expect(ticks[1]).toBe(ticks[0]);
});

test('check: false turns it off', async () => {
  const world = await faultyWorld('through "writes"', 2, { check: false });
  world.step(TWO_SECONDS);
  expect(world.columns(Health).points[1]).toBe(100 - TWO_SECONDS);
});

test('a correct game raises no alarm, and has the same state as without the check', async () => {
  const near = new Uint32Array(8);
  const busy = defineSystem({
    name: 'busy',
    writes: { health: Health, at: Transform },
    lookup: { seen: Health },
    contacts: true,
    run(rows, { health, at, seen }, tick) {
      for (const row of rows) {
        for (let i = tick.within(row, 6, 1, near); i-- > 0;) health.points[row] += seen.hits[near[i]];
        health.hits[row] += tick.contactCount(row);
        at.y[row] += tick.random(row) - 0.5;
        if (tick.random(row) < 0.01) tick.commands.increment(tick.entityAt(rows[0] & ~1023), Health, 'hits', 1);
      }
    },
  });
  const setup = (world) => {
    for (let i = 0; i < 1200; i++) world.spawn(Health(), Transform({ x: 5 * i }), Velocity(), circle({ radius: 3 }));
  };
  const game = defineGame({ systems: [busy], setup });
  const [checked, plain] = [await openWorld(game), await openWorld(game, { check: false })];
  for (const world of [checked, plain]) world.step(TWO_SECONDS);
  expect(Buffer.compare(checked.save(), plain.save())).toBe(0);
});

const Field = defineResource('Field', { heat: arrayField(Float32Array, 1000), seen: arrayField(Uint8Array, 7) });
const Source = defineResource('Source', { heat: arrayField(Float32Array, 1000) });

/** A game whose one job calls `each` with every number. */
function gameOf(each, count = 1000) {
  const run = (start, end, resources, tick) => {
    for (let i = start; i < end; i++) each(i, resources, tick);
  };
  const job = defineJob({ name: 'spread', count, reads: { source: Source }, writes: { field: Field }, run });
  return defineGame({ systems: [job], components: [Health] });
}

test.each([
  ['adds into one element', /Field.seen that depend on the order/, (_, { field }) => field.seen[6]++],
  [
    'reads its neighbour',
    /Field.heat that depend on/,
    (i, { field }, tick) => (field.heat[i] = (field.heat[i - 1] ?? 0) / 2 + tick.random(i)),
  ],
  ['writes what it only reads', /Source.heat, which it only reads/, (i, { source }) => source.heat[i]++],
])('by default, a job that %s fails within two seconds', async (_, message, each) => {
  for (const count of [2, 1000]) {
    const world = await openWorld(gameOf(each, count));
    expect(() => world.step(TWO_SECONDS)).toThrow(shoalError('CHECK_FAILED', message));
  }
});

test.each([1, 3, 1000])('a correct job of %i numbers raises no alarm, and has the same state', async (count) => {
  const game = gameOf((i, { field, source }, tick) => {
    field.heat[i] += source.heat[(i + 1) % 1000] + tick.random(i);
    // Many numbers write one value, to bytes that share a word.
    field.seen[i % 7] = (tick.number + (i % 7)) & 255;
    if (tick.random(i) * count < 1) tick.commands.spawn(Health({ hits: i }));
  }, count);
  const [checked, plain] = [await openWorld(game), await openWorld(game, { check: false })];
  for (const world of [checked, plain]) world.step(TWO_SECONDS);
  expect(plain.count).toBeGreaterThan(0);
  expect(Buffer.compare(checked.save(), plain.save())).toBe(0);
});
