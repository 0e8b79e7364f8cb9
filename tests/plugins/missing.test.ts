import * as shoal from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

test.each([
  ['Lifetime', 'lifetimes'],
  ['Navigate', 'navigation'],
  ['LabelNumber', 'labels'],
  ['HealthBar', 'healthBars'],
])('%s without its plugin names it, whether it is spawned or listed', async (name, plugin) => {
  const refusal = shoalError('NOT_LISTED', new RegExp(`${name} needs the plugin ${plugin}`));
  const world = await worldOf();
  expect(() => world.spawn(shoal[name]())).toThrow(refusal);
  await expect(worldOf({ components: [shoal[name]] })).rejects.toThrow(refusal);
});
