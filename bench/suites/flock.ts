// Spatial queries from a user's parallel system. Boids bunch up as they fly, so the worlds are kept on the same tick.
import { createWorld, defineGame, Worker } from 'shoal-engine';
import type { Scene } from '../../examples/scenes/index.ts';
import { defineSuite } from '../harness/suite.ts';
import {
  atEachSize,
  HEADLINE,
  reportScaling,
  SCALING_TARGETS,
  shoalOn,
  TWO,
  type Stepping,
} from '../harness/worlds.ts';

/** Small worlds get more ticks, to warm up and to be timed. */
const ticksPerBurst = (entities: number): number => Math.min(Math.ceil((2 * HEADLINE) / entities), 50);

/**
 * Each world gets its own copy of the scene's module. V8 compiles a system best for a single world, so sharing one
 * would slow this thread and not the helpers, and flatter the ratio.
 */
async function flockOn(entities: number, threads: number): Promise<Stepping> {
  const copy = new URL(`../../examples/scenes/flock.ts?threads=${threads}`, import.meta.url);
  const script = new URL(`../../examples/scenes/headless-worker.ts?scene=flock&entities=${entities}`, import.meta.url);
  const { game, limits } = ((await import(copy.href)) as { flock: Scene }).flock.build(entities);
  const worker = (): InstanceType<typeof Worker> => new Worker(script, { type: 'module' });
  const world = await createWorld(defineGame(game), { ...limits, threads, worker });
  return { world, name: shoalOn(threads), run: () => world.step() };
}

export default defineSuite({
  description: 'Boids that read their neighbours from a parallel system, on each thread count.',
  trials: ({ sizes = [1000, HEADLINE], threads = [1, TWO], full }) =>
    atEachSize(sizes, async (bench, entities) => {
      const own = await Promise.all(threads.map((count) => flockOn(entities, count)));
      const calls = ticksPerBurst(entities);
      bench.progress('warming up');
      for (const { world } of own) world.step(4 * calls);
      const timings = bench.compare(own, { rounds: full ? 30 : 10, calls, warmUpMs: 0 });
      if (new Set(own.map(({ world }) => world.hash())).size > 1) throw new Error('The thread counts disagree.');
      reportScaling(bench, threads, timings, SCALING_TARGETS[entities]);
      bench.note(`Ticks ${4 * calls + 1} to ${own[0].world.tick} are timed.`);
    }),
});
