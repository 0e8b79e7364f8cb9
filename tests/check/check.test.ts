import {
  createWorld,
  defineComponent,
  defineSerialSystem,
  defineSystem,
  entityField,
  Static,
  Transform,
} from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import churn from '../threads/fixtures/churn.ts';
import faulty from './fixtures/faulty.ts';

const FAULTS = {
  writesRival: /wrote Health.points at row \d+, which is not one of its own rows/,
  readsRival: /read Health.points at row \d+, which is not one of its own rows.*"lookup"/,
  readsRivalByAlias: /read Health.points at row \d+, which is not one of its own rows/,
  writesByEntity: /wrote Health.points at row \d{7}, which is not one of its own rows/,
  fillsColumn: /wrote Health.points at row \d+, which is not one of its own rows/,
  setsThroughSubarray: /wrote Health.points at row \d+, which is not one of its own rows/,
  writesRead: /wrote Health.points, which it only reads/,
  writesLookup: /wrote Health.points, which it only reads/,
  writesResource: /wrote Chosen.field, which it only reads/,
  writesEvent: /wrote Noise.volume, which it only reads/,
  counts: /keeps state between calls.*wrote \d+ to Health.points/,
  remembers: /keeps state between calls/,
  keepsTimer: /keeps state between calls.*different commands/,
  rollsDice: /keeps state between calls/,
  dividesByZero: /wrote Infinity to Health.points/,
  overflows: /wrote 1e\+39 to Health.points/,
  countsNaN: /wrote NaN to Health.hits/,
  spoilsSerially: /wrote NaN to Health.points at row 1/,
};

const named = (fault: string) => shoalError('CHECK_FAILED', new RegExp(`"${fault}" .*${FAULTS[fault].source}`));

describe('a faulty system', () => {
  test.for(Object.keys(FAULTS))('%s is named, even in a world of two entities', async (fault) => {
    const world = await openWorld(faulty, { check: true, params: { fault, count: 2 } });
    expect(() => world.step(2)).toThrow(named(fault));
  });

  test.for(['writesRival', 'counts'])('%s is named on several threads, in a world of many chunks', async (fault) => {
    const worker = workerFor(new URL('./fixtures/faulty-worker.ts', import.meta.url));
    const params = { fault, count: 20_000 };
    const world = await openWorld(faulty, { check: true, capacity: 30_000, threads: 2, worker, params });
    expect(() => world.step()).toThrow(named(fault));
  });

  test("the error's stack has the line that broke the rule", async () => {
    const world = await openWorld(faulty, { check: true, params: { fault: 'writesRival', count: 2 } });
    expect(() => world.step()).toThrow(expect.objectContaining({ stack: expect.stringContaining('faulty.ts') }));
  });

  test('goes unnoticed without the check', async () => {
    const world = await openWorld(faulty, { params: { fault: 'writesRead', count: 2 } });
    world.step();
    expect(world.tick).toBe(1);
  });
});

describe('a sound game', () => {
  const Level = defineComponent('Level', { value: 0 });

  test('has the same hash with the check as without', async () => {
    const hashes = [];
    for (const check of [false, true]) {
      const world = await openWorld(churn, { capacity: 30_000, check });
      world.step(3);
      hashes.push(world.hash());
    }
    expect(hashes[1]).toBe(hashes[0]);
  });

  test('may keep scratch arrays and caches, sum over a call, and use the methods of its columns', async () => {
    const scratch = new Float32Array(1);
    let squares;
    const sound = defineSystem({
      name: 'sound',
      writes: { level: Level },
      lookup: { before: Level },
      run(rows, { level, before }, tick) {
        squares ??= [0, 1, 4];
        let sum = 0;
        for (const row of rows) {
          scratch.set(level.value.subarray(row, row + 1));
          level.value.fill(scratch[0] + squares[2] + before.value.slice(0, 1)[0], row, row + 1);
          sum += level.value.at(row);
        }
        tick.commands.spawn(Transform({ x: sum }));
      },
    });
    const world = await worldOf({ systems: [sound] }, { check: true });
    const entities = world.spawnMany(3, Level({ value: 1 }));
    world.step();
    expect([...entities].map((entity) => world.get(entity, Level).value)).toEqual([6, 6, 6]);
    expect([...world.query({ all: [Transform] })].map((row) => world.columns(Transform).x[row])).toEqual([18]);
  });

  test('may move a Static by set or by its columns', async () => {
    const rewrite = defineSystem({
      name: 'rewrite',
      writes: { transform: Transform },
      run: (rows, { transform }) => rows.forEach((row) => transform.x[row]++),
    });
    const build = defineSerialSystem({
      name: 'build',
      run(world) {
        world.set(wall, Transform, { x: world.tick });
        world.columns(Transform).y[world.rowOf(world.spawn(Transform(), Static()))] = 5;
      },
    });
    const world = await worldOf({ systems: [rewrite, build] }, { check: true });
    const wall = world.spawn(Transform(), Static());
    world.step(3);
    expect(world.get(wall, Transform).x).toBe(2);
  });

  test('is not blamed for a bad value that was there before', async () => {
    const raise = defineSystem({
      name: 'raise',
      writes: { level: Level },
      run: (rows, { level }) => rows.forEach((row) => level.value[row]++),
    });
    const world = await worldOf({ systems: [raise, defineSerialSystem({ name: 'idle', run() {} })] }, { check: true });
    world.columns(Level).value[world.rowOf(world.spawn(Level()))] = NaN;
    world.step();
    expect(world.tick).toBe(1);
  });
});

test('a system that queues without end still meets the command limit', async () => {
  const flood = defineSystem({
    name: 'flood',
    run(_, __, tick) {
      for (;;) tick.commands.spawn();
    },
  });
  const world = await worldOf({ systems: [flood] }, { check: true, maxCommandBytes: 65_536 });
  world.spawn();
  expect(() => world.step()).toThrow(shoalError('COMMAND_LIMIT'));
});

test('"check" must be true or false', async () => {
  await expect(createWorld(faulty, { check: 'yes' })).rejects.toEqual(shoalError('INVALID_ARGUMENT', /"check"/));
});

test('a provisional handle fails the check in a column, and passes in a command', async () => {
  const Nest = defineComponent('Nest', { egg: entityField() });
  const layWith = async (lay) => {
    const system = defineSystem({
      name: 'lay',
      writes: { nest: Nest },
      run: ([row], { nest }, tick) => lay(row, nest, tick),
    });
    const world = await worldOf({ systems: [system] }, { check: true });
    const nest = world.spawn(Nest());
    world.step();
    return world.isAlive(world.get(nest, Nest).egg);
  };
  await expect(layWith((row, nest, tick) => (nest.egg[row] = tick.commands.spawn()))).rejects.toThrow(
    shoalError('CHECK_FAILED', /"lay" wrote a provisional handle.*Nest.egg/),
  );
  expect(await layWith((row, _, { commands }) => commands.set(2 ** 22 + row, Nest, { egg: commands.spawn() }))).toBe(
    true,
  );
});
