// The examples are what people copy, so each must keep the rules. A checked world also has an unchecked one's hash.
import { expect, test } from 'vitest';
import { createScene } from '../../examples/scenes/headless.ts';
import { scenes } from '../../examples/scenes/index.ts';
import { openWorld } from '../support/worlds.ts';

async function expectSound(open, ticks) {
  const [plain, checked] = [await open({}), await open({ check: true })];
  const before = plain.hash();
  for (const world of [plain, checked]) world.step(ticks);
  expect(checked.hash()).toBe(plain.hash());
  expect(checked.hash()).not.toBe(before);
  await Promise.all([plain.dispose(), checked.dispose()]);
}

test.for(Object.keys(scenes))('the scene %s passes the check', (name) =>
  expectSound((options) => createScene(name, 2500, options), 8),
);

test.for(['pegs', 'lantern', 'orrery', 'three'])('the example %s passes the check', async (name) => {
  const { default: game } = await import(`../../examples/${name}/game.ts`);
  await expectSound((options) => openWorld(game, { capacity: 10_000, ...options }), 4);
});
