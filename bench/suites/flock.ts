// Spatial queries from a parallel system, and how they scale with threads.
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, reportScaling, steppingOn, atEachSize, TWO } from '../harness/worlds.ts';

export default defineSuite({
  description: 'Boids that read their neighbours from a parallel system, on one thread and on two.',
  trials: ({ sizes = [HEADLINE], threads = [1, TWO] }) =>
    atEachSize(sizes, async (bench, entities) => {
      const own = await steppingOn('flock', entities, threads);
      // Flocks grow denser as they form, so every world runs the same ticks.
      for (const { world } of own) world.step(Math.max(12, Math.ceil(1_000_000 / entities)));
      const timings = bench.compare(own, { warmUpMs: 0, calls: 4 });
      if (new Set(own.map(({ world }) => world.hash())).size > 1) throw new Error('The thread counts disagree.');
      reportScaling(bench, threads, timings, entities === HEADLINE ? { atLeast: 1.7 } : undefined);
    }),
});
