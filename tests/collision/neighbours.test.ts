// A system that calls `within` for every row gets its answers from lists that were made ahead.
import fc from 'fast-check';
import { circle, collision, createWorld, defineGame, defineSystem, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';
import { builderFor, recipes } from './random-worlds.ts';

/** Whether a tick made lists, which shows as a phase of the profile. */
const stepListsAhead = (world) => JSON.stringify(world.profile()).includes('listNeighbours');

test('lists made ahead hold exactly the rows that overlap finds', async () => {
  let [ticksListed, rowsFound] = [0, 0];
  const faults = [];
  await fc.assert(
    fc.asyncProperty(
      recipes,
      fc.constantFrom(0, 4, 12.3),
      fc.constantFrom(0xffff, ~2),
      async (recipe, radius, mask) => {
        const [near, expected] = [new Uint32Array(recipe.seed % 2 ? 1000 : 5), new Uint32Array(1000)];
        const shape = radius > 0 ? circle({ radius }) : undefined;
        function run(rows, _, tick) {
          for (const row of rows) {
            const query = {
              x: tick.worldX(row),
              y: tick.worldY(row),
              z: tick.worldZ(row),
              mask,
              ignore: tick.entityAt(row),
            };
            const found = near.subarray(0, tick.within(row, Math.fround(radius), mask, near));
            const count = Math.min(tick.overlap(query, shape, expected), near.length);
            rowsFound += count;
            if (found.join() !== expected.subarray(0, count).join()) faults.push({ recipe, row, radius, mask });
          }
        }
        const systems = [
          defineSystem({ name: 'before', run }),
          defineSystem({ name: 'after', after: [collision], run }),
        ];
        const world = await createWorld(defineGame({ dimensions: recipe.dimensions, systems }), {
          capacity: 1000,
          seed: recipe.seed,
        });
        const builder = builderFor(world, recipe);
        for (let i = 0; i < recipe.count; i++) builder.spawn({ fast: i % 20 === 0 });
        for (let tick = 0; tick < 3; tick++) {
          ticksListed += Number(stepListsAhead(world));
          builder.churn(0.1);
        }
        await world.dispose();
        expect(faults.slice(0, 1)).toEqual([]);
      },
    ),
    { seed: 4, numRuns: Number(process.env.SHOAL_RUNS ?? 50), endOnFailure: true },
  );
  expect(ticksListed).toBeGreaterThan(60);
  expect(rowsFound).toBeGreaterThan(20_000);
});

test('a system that changes its radius gets the right rows, and lists only while it keeps asking', async () => {
  const counts = [];
  const near = new Uint32Array(64);
  const radii = [0, 15, 15, 25, 25];
  const ask = defineSystem({
    name: 'ask',
    run(rows, _, tick) {
      if (tick.number < radii.length)
        counts.push([...rows].map((row) => tick.within(row, radii[tick.number], 1, near))[50]);
    },
  });
  const world = await worldOf({ systems: [ask] });
  for (let i = 0; i < 100; i++) world.spawn(Transform({ x: 10 * i }), circle({ radius: 1 }));
  const listed = Array.from({ length: 7 }, () => stepListsAhead(world));
  expect(counts).toEqual([0, 2, 2, 4, 4]);
  expect(listed.slice(-2)).toEqual([true, false]);
});
