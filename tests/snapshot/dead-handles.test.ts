import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

const GENERATIONS = 1023;

test('no handle repeats until every spare row has used all its generations, also across a save', async () => {
  // Larger than the rows that churn among themselves, so that some stay fresh while those run out.
  const [capacity, kept, batch] = [1400, 10, 139];
  const world = await worldOf({}, { capacity });
  world.spawnMany(kept);
  const seen = new Uint8Array(capacity * (GENERATIONS + 1));
  const indexOf = (entity) => (entity % 2 ** 22) * (GENERATIONS + 1) + (entity >>> 22);
  let repeats = 0;
  for (let round = 0; round < ((capacity - kept) * GENERATIONS) / batch; round++) {
    if (round % 1000 === 999) world.load(world.save());
    for (const entity of world.spawnMany(batch)) {
      repeats += seen[indexOf(entity)]++;
      world.destroy(entity);
    }
  }
  expect(repeats).toBe(0);
  // Now they must repeat, and the world still has all its room.
  expect(world.spawnMany(capacity - kept).every((entity) => seen[indexOf(entity)] === 1)).toBe(true);
  expect(world.count).toBe(capacity);
});
