// Spatial queries from a user's parallel system. Boids bunch up as they fly, so the worlds are kept on the same tick.
import { defineSuite } from '../harness/suite.ts';
import { atEachSize, HEADLINE, reportScaling, SCALING_TARGETS, steppingOn, TWO } from '../harness/worlds.ts';

/** Small worlds get more ticks, to warm up and to be timed. */
const ticksPerBurst = (entities: number): number => Math.min(Math.ceil((3 * HEADLINE) / entities), 200);

export default defineSuite({
  description: 'Boids that read their neighbours from a parallel system, on each thread count.',
  trials: ({ sizes = [1000, HEADLINE], threads = [1, TWO] }) =>
    atEachSize(sizes, async (bench, entities) => {
      const own = await steppingOn('flock', entities, threads);
      const calls = ticksPerBurst(entities);
      bench.progress('warming up');
      for (const { world } of own) world.step(4 * calls);
      const timings = bench.compare(own, { rounds: 12, calls, warmUpMs: 0 });
      if (new Set(own.map(({ world }) => world.hash())).size > 1) throw new Error('The thread counts disagree.');
      reportScaling(bench, threads, timings, SCALING_TARGETS[entities]);
      bench.note(`Ticks ${4 * calls + 1} to ${own[0].world.tick} are timed.`);
    }),
});
