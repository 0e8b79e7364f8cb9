import { expect, test } from 'vitest';
import { createScene } from '../../examples/scenes/headless.ts';
import { scenes } from '../../examples/scenes/index.ts';

// Large enough that every phase is shared out, also in `tiles`, where few entities move.
const ENTITIES = 30_000;

async function hashOf(name, options) {
  const world = await createScene(name, ENTITIES, options);
  try {
    world.step(30);
    return world.hash();
  } finally {
    await world.dispose();
  }
}

test.each(Object.keys(scenes))('%s has one hash at every thread count, and another with another seed', async (name) => {
  const alone = await hashOf(name, { threads: 1 });
  for (const threads of [2, 3, 8]) expect(await hashOf(name, { threads }), `${threads} threads`).toBe(alone);
  expect(await hashOf(name, { seed: 99 })).not.toBe(alone);
});

test('the islands keep their density', async () => {
  const world = await createScene('islands', 4000);
  world.step();
  const atFirst = world.stats().contacts;
  world.step(1200);
  expect(world.stats().contacts).toBeGreaterThan(0.8 * atFirst);
  await world.dispose();
});
