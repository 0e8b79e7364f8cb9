import { gunzipSync, gzipSync } from 'node:zlib';
import { circle, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

async function crowd() {
  const world = await worldOf();
  for (let i = 0; i < 4000; i++) world.spawn(Transform({ x: 8 * (i % 64), y: 8 * (i >> 6) }), circle({ radius: 5 }));
  world.step();
  return world;
}

test('a compressed save is the snapshot of that moment in gzip, and load takes both kinds', async () => {
  const [world, other] = [await crowd(), await worldOf()];
  const [plain, pending, hash] = [world.save(), world.save({ compress: true }), world.hash()];
  world.clear();
  const small = await pending;
  expect(small.length).toBeLessThan(plain.length / 3);
  expect(gunzipSync(small).equals(plain)).toBe(true);
  for (const bytes of [small, plain, small.buffer, gzipSync(plain)]) {
    other.clear();
    await other.load(bytes);
    expect(other.hash()).toBe(hash);
  }
});

test('compressed bytes that are cut short, foreign or endless are refused, and the world is untouched', async () => {
  const world = await crowd();
  const [small, hash] = [await world.save({ compress: true }), world.hash()];
  const zeros = gzipSync(new Uint8Array(2 ** 29), { level: 1 });
  await expect(world.load(small.slice(0, -9))).rejects.toThrow(shoalError('BAD_SNAPSHOT', /damaged or cut short/));
  await expect(world.load(gzipSync('a diary'))).rejects.toThrow(shoalError('BAD_SNAPSHOT', /not a Shoal snapshot/));
  await expect(world.load(zeros)).rejects.toThrow(shoalError('BAD_SNAPSHOT', /too much/));
  expect(() => world.save({ compress: 'yes' })).toThrow(shoalError('INVALID_ARGUMENT', /"compress"/));
  expect(world.hash()).toBe(hash);
});
