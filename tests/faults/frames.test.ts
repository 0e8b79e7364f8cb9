import { definePrefab, defineSystem, Sprite } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const frames = { ship: { width: 8, height: 8 } };
const misspelt = { frame: 'shpi' };
const refusal = shoalError('MISSING_TEXTURE', /"shpi"/);

test('a headless world refuses a frame that the game does not list, and stays as it was', async () => {
  const world = await worldOf({ frames });
  const entity = world.spawn(Sprite({ frame: 'ship' }));
  world.spawn(Sprite({ frame: '' }), Sprite());
  const hash = world.hash();
  const Wreck = definePrefab('Wreck', { parts: [Sprite(misspelt)] });
  expect(() => world.spawn(Sprite(misspelt))).toThrow(refusal);
  expect(() => world.spawnMany(2, Wreck())).toThrow(refusal);
  expect(() => world.add(entity, Sprite(misspelt))).toThrow(refusal);
  expect(() => world.set(entity, Sprite, misspelt)).toThrow(refusal);
  expect(world.hash()).toBe(hash);
});

test.each([
  ['spawn', (commands) => commands.spawn(Sprite(misspelt))],
  ['set', (commands, entity) => commands.set(entity, Sprite, misspelt)],
])('so does commands.%s', async (_, queue) => {
  const run = ([row], _, tick) => queue(tick.commands, tick.entityAt(row));
  const world = await worldOf({ frames, systems: [defineSystem({ name: 'paint', with: [Sprite], run })] });
  world.spawn(Sprite());
  expect(() => world.step()).toThrow(refusal);
});
