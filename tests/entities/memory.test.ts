import { defineGame, defineSystem } from 'shoal-engine';
import { expect, test } from 'vitest';
import shooter, { CAPACITY, MAX_EVENTS, MAX_THREADS } from '../../examples/shooter/game.ts';
import { planLayout } from '../../src/core/plan.ts';
import { schemaOf } from '../../src/world/schema.ts';
import { settingsOf } from '../../src/world/settings.ts';
import { worldOf } from '../support/worlds.ts';

const megabytesFor = (game, options, drawn = false) =>
  planLayout(schemaOf(game), settingsOf(options), drawn).bytes / 1e6;

test('an empty game and the shooter reserve what a phone can give', () => {
  expect(megabytesFor(defineGame({}), { threads: 16 })).toBeLessThan(130);
  expect(megabytesFor(shooter, { capacity: CAPACITY, maxEvents: MAX_EVENTS, threads: MAX_THREADS }, true)).toBeLessThan(
    200,
  );
});

test.each([
  ['2D', {}],
  ['3D', { dimensions: 3 }],
  ['2D with a parallel system', { systems: [defineSystem({ name: 'idle', run() {} })] }],
])('the highest capacity starts with the default limits: %s', async (_, game) => {
  const world = await worldOf(game, { capacity: 4_194_304 });
  world.spawn();
  world.step();
  expect(world.count).toBe(1);
});
