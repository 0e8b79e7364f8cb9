import { Session } from 'node:inspector/promises';
import { arrayField, childOf, Confine, defineComponent, defineResource, defineSystem, intField } from 'shoal-engine';
import { Pattern, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const Cell = defineComponent('Cell', { value: 0, second: 0 });
/** More than two chunks. */
const COUNT = 5000;

test('a lookup of a written component holds the values from before the system, at any row', async () => {
  const shift = defineSystem({
    name: 'shift',
    writes: { cell: Cell },
    without: [Transform],
    lookup: { before: Cell, unused: Velocity },
    run(rows, { cell, before }) {
      for (const row of rows) cell.value[row] = before.value[row - 1];
    },
  });
  const world = await worldOf({ systems: [shift] }, { capacity: COUNT });
  world.spawn(Cell({ value: 1 }), Transform());
  world.spawnMany(COUNT - 1, Cell({ second: 7 }));
  const { value, second } = world.columns(Cell);
  value.set(value.map((_, row) => row));
  world.step(2);
  expect([...value]).toEqual([...value.keys()].map((row) => Math.max(row - 2, 0)));
  expect(second.filter((each) => each === 7)).toHaveLength(COUNT - 1);
});

test('worldX gives positions from before a system that is moving them', async () => {
  const shift = defineSystem({
    name: 'shift',
    writes: { transform: Transform },
    run(rows, { transform }, tick) {
      for (const row of rows) transform.x[row] = tick.worldX((row + COUNT - 1) % COUNT) + 1;
    },
  });
  const world = await worldOf({ systems: [shift] }, { capacity: COUNT });
  world.spawnMany(COUNT, Transform());
  world.step(3);
  expect(new Set(world.columns(Transform).x)).toEqual(new Set([3]));
});

test('tick.random is uniform, and depends on the seed, tick, system, row and call alone', async () => {
  const draw = async ({ seed = 1, name = 'draw', ticks = 1, holes = false }) => {
    const run = (rows, { cell }, tick) => {
      for (const row of rows) [cell.value[row], cell.second[row]] = [tick.random(row), tick.random(row)];
    };
    const systems = [defineSystem({ name, writes: { cell: Cell }, run })];
    const world = await worldOf({ systems }, { capacity: COUNT, seed });
    world.spawnMany(COUNT, Cell()).forEach((entity, row) => holes && row % 2 === 0 && world.destroy(entity));
    world.step(ticks);
    return world.columns(Cell);
  };
  const { value, second } = await draw({});
  const shared = (other) => value.filter((each, row) => each === other[row]).length;
  expect(shared((await draw({ holes: true })).value)).toBe(COUNT / 2);
  expect(shared(second)).toBe(0);
  for (const change of [{ seed: 2 }, { name: 'other' }, { ticks: 2 }])
    expect(shared((await draw(change)).value)).toBe(0);
  // Pairs of draws over a 4×4 grid: 312 a cell, give or take 17.
  const cells = Array(16).fill(0);
  value.forEach((each, row) => cells[4 * Math.floor(each * 4) + Math.floor(second[row] * 4)]++);
  expect(cells.filter((count) => !(Math.abs(count - COUNT / 16) < 70))).toEqual([]);
});

test('world.random is mulberry32', async () => {
  const world = await worldOf({}, { seed: 1 });
  expect([world.random(), world.random()]).toEqual([0.6270739405881613, 0.002735721180215478]);
});

test('a resource is live and checked outside, and readable in a parallel system', async () => {
  const Field = defineResource('Field', { gain: 2, level: intField(1), heights: arrayField(Uint8Array, 3) });
  const sample = defineSystem({
    name: 'sample',
    writes: { cell: Cell },
    run(rows, { cell }, tick) {
      const { gain, heights } = tick.resource(Field);
      for (const row of rows) cell.value[row] = gain * heights[row];
    },
  });
  const world = await worldOf({ systems: [sample], resources: [Field] }, { capacity: 3 });
  const field = world.resource(Field);
  world.spawnMany(3, Cell());
  const before = world.hash();
  field.heights[2] = 9;
  expect(world.hash()).not.toBe(before);
  field.gain += 1;
  world.step();
  expect([...world.columns(Cell).value]).toEqual([0, 0, 27]);
  expect(() => (field.level = 1.5)).toThrow(shoalError('INVALID_VALUE', /Field\.level/));
  expect(() => (field.heights = [])).toThrow(shoalError('READ_ONLY', /Field\.heights/));
  expect(() => (field.gian = 1)).toThrow(shoalError('UNKNOWN_FIELD', /gian.*gain/));
  expect(() => world.resource(defineResource('Stray', {}))).toThrow(shoalError('NOT_LISTED', /Stray.*"resources"/));
});

async function bytesAllocatedBy(work) {
  const session = new Session();
  session.connect();
  const everything = { includeObjectsCollectedByMinorGC: true, includeObjectsCollectedByMajorGC: true };
  await session.post('HeapProfiler.startSampling', { samplingInterval: 4096, ...everything });
  work();
  const { profile } = await session.post('HeapProfiler.stopSampling');
  session.disconnect();
  const total = (node) => node.children.reduce((sum, child) => sum + total(child), node.selfSize);
  return total(profile.head);
}

test('a steady tick allocates nothing per entity', async () => {
  const [entities, ticks] = [40_000, 10];
  const wander = defineSystem({
    name: 'wander',
    writes: { velocity: Velocity },
    run(rows, { velocity }, tick) {
      for (let i = 0; i < rows.length; i++)
        velocity.spin[rows[i]] = tick.random(rows[i]) + tick.worldX(rows[i]) * tick.dt;
    },
  });
  const bounds = { minX: 0, minY: 0, maxX: 50, maxY: 50 };
  const world = await worldOf({ systems: [wander], bounds }, { capacity: entities });
  const leaders = world.spawnMany(
    entities / 2,
    Pattern.sine({ speed: 90, amplitude: 5, frequency: 1 }),
    Confine.wrap(),
  );
  for (const leader of leaders) world.spawn(Transform({ x: 1 }), childOf(leader));

  // The measure does notice one small object for each entity.
  expect(await bytesAllocatedBy(() => Array.from(leaders, (entity) => ({ entity })))).toBeGreaterThan(entities);
  // Code boxes its numbers until V8 has optimised it, which happens in the background.
  const bytesPerEntity = async () => (await bytesAllocatedBy(() => world.step(ticks))) / ticks / entities;
  await expect.poll(bytesPerEntity, { timeout: 60_000, interval: 1 }).toBeLessThan(0.5);
});
