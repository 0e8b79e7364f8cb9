// The examples are what people copy, so each must keep the rules. A checked world also has an unchecked one's hash.
import { expect, test } from 'vitest';
import { createScene } from '../../examples/scenes/headless.ts';
import { scenes } from '../../examples/scenes/index.ts';
import shooter from '../../examples/shooter/game.ts';
import { Match, Phase } from '../../examples/shooter/rules/match.ts';
import { pilotsOf, playTick } from '../shooter/bot.ts';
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

test.for(['pegs', 'lantern', 'orrery', 'fog', 'three'])('the example %s passes the check', async (name) => {
  const { default: game } = await import(`../../examples/${name}/game.ts`);
  await expectSound((options) => openWorld(game, { capacity: 12_000, ...options }), 4);
});

// A whole match under the check would take minutes, so a checked twin joins in for a few ticks of every four seconds.
test('the shooter passes the check, from its title to the end of its boss', async () => {
  const open = (options) => openWorld(shooter, { capacity: 20_000, params: { swarm: 500 }, ...options });
  const [plain, checked] = [await open({}), await open({ check: true })];
  const play = (world, ticks) => {
    for (let i = 0; i < ticks; i++) {
      playTick(world, pilotsOf(world)[0]);
      world.step();
    }
  };
  const match = plain.resource(Match);
  let sawBoss = false;
  while (match.phase !== Phase.won && match.phase !== Phase.lost && plain.tick < 12_000) {
    checked.load(plain.save());
    for (const world of [plain, checked]) play(world, 2);
    expect(checked.hash()).toBe(plain.hash());
    sawBoss ||= match.boss > 0;
    play(plain, 238);
  }
  expect(sawBoss).toBe(true);
});
