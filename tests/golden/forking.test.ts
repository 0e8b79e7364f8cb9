// One hash at every thread count says something only about the phases that were really shared out.
import { expect, onTestFinished, test } from 'vitest';
import { RUNS } from '../released/runs.ts';
import { watchPhases } from '../support/phases.ts';
import { openWorld } from '../support/worlds.ts';
import { PINNED } from './pinned.ts';
import { openGolden, TICKS } from './run.ts';

test('the golden game forks every phase that it has, and every built-in one that other games have', async () => {
  const world = await openGolden({ threads: 3 });
  onTestFinished(() => world.dispose());
  const forked = PINNED.flatMap(({ name, params, hash }) => {
    world.reset(params);
    const phases = watchPhases(world, TICKS);
    expect(phases.neverForked, name).toEqual([]);
    expect(world.hash(), name).toBe(hash);
    return phases.forked;
  });

  for (const { game, options } of [RUNS.garden, RUNS.yard]) {
    const ownSystems = game.systems.map(({ name }) => name);
    const builtIn = watchPhases(await openWorld(game, options), 12).all.filter((name) => !ownSystems.includes(name));
    expect(builtIn.length).toBeGreaterThan(3);
    expect(builtIn.filter((name) => !forked.includes(name))).toEqual([]);
  }
});

test('a game that is too small to fork is found out', async () => {
  const world = await openWorld(RUNS.yard.game, { threads: 2 });
  expect(watchPhases(world, 3).neverForked).not.toEqual([]);
});
