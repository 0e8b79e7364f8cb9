import fc from 'fast-check';
import { bitsField, defineComponent, defineSystem, entityField, intField, Pattern, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

const Spawner = defineComponent('Spawner');
const Wide = defineComponent('Wide', Object.fromEntries(Array.from({ length: 600 }, (_, i) => [`f${i}`, i % 3])));
const mixed = Array.from({ length: 20 }, (_, i) =>
  defineComponent(`C${i}`, { float: i, int: intField(-i), bits: bitsField(0x80000000), entity: entityField() }),
);

test('queued spawns give the world that the same spawns give at once', async () => {
  let queued = [];
  const spawner = defineSystem({
    name: 'spawner',
    with: [Spawner],
    run: (_, __, tick) => queued.forEach((parts) => tick.commands.spawn(...parts)),
  });
  const game = { components: [Wide, ...mixed], systems: [spawner], setup: (world) => void world.spawn(Spawner()) };
  const [quick, direct] = [await worldOf(game), await worldOf(game)];
  const values = fc.record(
    { float: fc.constantFrom(0, -0, 0.1, -3e38), int: fc.integer(), bits: fc.constantFrom(0, -1, 2 ** 32 - 2) },
    { requiredKeys: [] },
  );
  const part = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.tuple(fc.constantFrom(mixed[0], mixed[10], mixed[19]), values).map(([C, given]) => C(given)),
    },
    { weight: 1, arbitrary: fc.constantFrom(Wide({ f599: 9 }), Pattern.linear({ speed: 6 }), Transform({ x: 4 })) },
  );
  const property = fc.property(fc.array(fc.array(part, { maxLength: 5 }), { maxLength: 60, size: 'max' }), (spawns) => {
    for (const world of [quick, direct]) world.reset();
    queued = spawns;
    quick.step();
    queued = [];
    for (const parts of spawns) direct.spawn(...parts);
    direct.step();
    expect([quick.count, quick.hash()]).toEqual([1 + spawns.length, direct.hash()]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('more queued spawns than can wait for their fields all get the components that they require', async () => {
  const spawns = Array.from({ length: 12_000 }, (_, i) => Pattern.linear({ speed: i }));
  const spawner = defineSystem({
    name: 'spawner',
    with: [Spawner],
    run: (_, __, tick) => spawns.forEach((part) => tick.commands.spawn(part)),
  });
  const world = await worldOf({ systems: [spawner] }, { capacity: 20_000 });
  world.spawn(Spawner());
  world.step();
  const { scaleX } = world.columns(Transform);
  const scales = Array.from(world.query({ all: [Pattern, Transform] }), (row) => scaleX[row]);
  expect(scales).toEqual(spawns.map(() => 1));
});
