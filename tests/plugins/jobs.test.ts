import { arrayField, collision, defineComponent, defineJob, defineResource, defineSerialSystem } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import game, { CELLS, Flared, Heat, Spark } from './fixtures/heat.ts';

const worker = workerFor(new URL('./fixtures/heat-worker.ts', import.meta.url));
const Grid = defineResource('Grid', { cells: arrayField(Int32Array, 1000), total: 0 });
const Source = defineResource('Source', { cells: arrayField(Int32Array, 1000) });
const jobOf = (run, options = {}) =>
  defineJob({ name: 'fill', count: 1000, writes: { grid: Grid }, reads: { source: Source }, run, ...options });
const forEach = (body) =>
  jobOf((start, end, resources, tick) => {
    for (let i = start; i < end; i++) body(i, resources, tick);
  });

test('a job has every number once, its commands in order, and one hash at any thread count', async () => {
  const hashes = [];
  for (const threads of [1, 2, 3]) {
    const world = await openWorld(game, { threads, worker });
    world.step(2);
    const { cells, sparks } = world.resource(Heat);
    expect(cells.every((heat) => heat >= 2 && heat <= 2.5)).toBe(true);
    expect(new Set(cells.subarray(0, 10_000)).size).toBeGreaterThan(9000);
    const flared = Array.from({ length: Math.ceil(CELLS / 5000) }, (_, i) => 5000 * i);
    expect([...world.events(Flared).cell]).toEqual(flared);
    expect([sparks, world.count]).toEqual([4 * flared.length, 4 * flared.length]);
    const last = world.get(world.entityAt(world.count - 1), Spark);
    expect(world.get(last.twin, Spark).cell).toBe(-last.cell);
    hashes.push(world.hash());
  }
  expect(new Set(hashes).size).toBe(1);
});

test('a job needs a worker to run on more threads', async () => {
  await expect(openWorld(game, { threads: 2 })).rejects.toThrow(shoalError('WORKER_REQUIRED', /"warm"/));
});

test('a job is ordered, skipped and paused like any system', async () => {
  const seen = [];
  const job = jobOf((start, _, { grid }) => void (start === 0 && grid.cells[0]++), {
    after: [collision],
    when: (world) => world.tick !== 1,
  });
  const look = defineSerialSystem({
    name: 'look',
    after: [job],
    whilePaused: true,
    run: (world) => void seen.push(world.resource(Grid).cells[0]),
  });
  const world = await worldOf({ systems: [look, job] });
  world.step(3);
  world.paused = true;
  const names = world.profile().systems.map(({ name }) => name);
  expect(seen).toEqual([1, 1, 2, 2]);
  expect(names.slice(3, 6)).toEqual(['collision', 'fill', 'look']);
});

test('a job of no numbers is never called, and one that throws is named', async () => {
  const fail = () => {
    throw new Error('too hot');
  };
  (await worldOf({ systems: [jobOf(fail, { count: 0 })] })).step();
  const world = await worldOf({ systems: [jobOf(fail)] });
  expect(() => world.step()).toThrow(shoalError('SYSTEM_FAILED', /"fill".*too hot/));
});

test('a job cannot assign a scalar, which all its calls would share', async () => {
  const world = await worldOf({ systems: [jobOf((start, end, { grid }) => (grid.total += end - start))] });
  expect(() => world.step()).toThrow(shoalError('SYSTEM_FAILED', /Grid.total.*commands.increment/));
});

test.each([
  [{ count: 1.5 }, 'INVALID_ARGUMENT', /"count" of fill/],
  [{ count: undefined }, 'INVALID_ARGUMENT', /"count" of fill/],
  [{ writes: [Grid] }, 'INVALID_ARGUMENT', /"writes" of fill must be an object/],
  [{ writes: { tag: defineComponent('Tag') } }, 'INVALID_ARGUMENT', /must be a resource/],
  [{ reads: { grid: Grid } }, 'INVALID_DEFINITION', /"grid" twice/],
  [{ lookup: {} }, 'INVALID_ARGUMENT', /no option "lookup"/],
])('the declaration %o is refused', (options, code, message) => {
  expect(() => jobOf(() => {}, options)).toThrow(shoalError(code, message));
});

describe('the race checker', () => {
  let calls = 0;
  test.each([
    ['reads what an earlier number wrote', (i, { grid }) => (grid.cells[i] = grid.cells[Math.max(i - 1, 0)] + 1)],
    ['reads what a later number writes', (i, { grid }) => (grid.cells[i] = grid.cells[Math.min(i + 1, 999)] + 1)],
    ['sums into one element', (i, { grid }) => (grid.cells[0] += i)],
    ['writes two values to one element', (i, { grid }) => (grid.cells[i % 500] = i)],
    ['reads a neighbour through the tick', (i, { grid }, tick) => (grid.cells[i] = tick.resource(Grid).cells[999 - i])],
    ['writes what it only reads', (i, { source }) => (source.cells[i] = 1)],
    ['keeps state', (i, { grid }) => (grid.cells[i] = calls++)],
  ])('fails a job that %s', async (_, body) => {
    const world = await worldOf({ systems: [forEach(body)] }, { check: true });
    expect(() => world.step()).toThrow(shoalError('CHECK_FAILED', /"fill"/));
  });

  test.each([
    ['blurs another resource', (i, { grid, source }) => (grid.cells[i] += source.cells[(i + 1) % 1000] + i)],
    ['marks one element from many numbers', (i, { grid }) => (grid.cells[i % 7] = 1)],
    ['draws numbers and queues commands', (i, _, tick) => tick.commands.increment(Grid, 'total', tick.random(i))],
  ])('passes a job that %s, with the hash of an unchecked world', async (_, body) => {
    const systems = [forEach(body)];
    const worlds = [await worldOf({ systems }), await worldOf({ systems }, { check: true })];
    const before = worlds[0].hash();
    for (const world of worlds) world.step(2);
    expect(worlds[1].hash()).toBe(worlds[0].hash());
    expect(worlds[0].hash()).not.toBe(before);
  });
});
