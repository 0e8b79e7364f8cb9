// One hash at every thread count says something only about the phases that were really shared out.
import { expect, onTestFinished, test } from 'vitest';
import { RUNS } from '../released/runs.ts';
import { watchPhases } from '../support/phases.ts';
import { openWorld, workerFor } from '../support/worlds.ts';
import annex, { MOVED, STATICS, WATCHERS } from './annex.ts';
import { PINNED } from './pinned.ts';
import { openGolden, TICKS } from './run.ts';

/** The phases that the annex forks on three threads, where it must give the hash of one. */
async function forkedByAnnex(): Promise<string[]> {
  const worker = workerFor(new URL('./annex-worker.ts', import.meta.url));
  const [alone, world] = await Promise.all(
    [1, 3].map((threads) => openWorld(annex, { capacity: 60_000, threads, worker })),
  );
  alone.step(4);
  const { forked } = watchPhases(world, 4);
  expect([world.contacts.count, world.count, world.hash()]).toEqual([MOVED + 2, STATICS + 5 * WATCHERS, alone.hash()]);
  return forked;
}

test('the golden game or its annex forks every phase that it has, and every built-in one that other games have', async () => {
  const elsewhere = await forkedByAnnex();
  const world = await openGolden({ threads: 3 });
  onTestFinished(() => world.dispose());
  const forked = PINNED.filter(({ params }) => !params.plugins).flatMap(({ name, params, hash }) => {
    world.reset(params);
    const phases = watchPhases(world, TICKS);
    expect(
      phases.neverForked.filter((phase) => !elsewhere.includes(phase)),
      name,
    ).toEqual([]);
    expect(world.hash(), name).toBe(hash);
    return [...phases.forked, ...elsewhere];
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
