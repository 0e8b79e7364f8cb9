// Spatial queries from a user's parallel system. Boids bunch up as they fly, so the worlds are kept on the same tick.
import { createWorld, defineGame, Velocity, Worker, type World } from 'shoal-engine';
import type { Scene } from '../../examples/scenes/index.ts';
import { squareFor } from '../../examples/scenes/scene.ts';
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
import { BoidGrid } from '../peers/boid-grid.ts';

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

/** Throws unless the grid steers as the world does. They add in different orders, so their bits differ. */
function checkSameHeadings(world: World, { boids }: BoidGrid): void {
  const { x, y } = world.columns(Velocity);
  const row = boids.vx.findIndex((vx, i) => !(Math.hypot(vx - x[i], boids.vy[i] - y[i]) < 0.01));
  if (row >= 0) throw new Error(`The grid steers row ${row} differently.`);
}

export default defineSuite({
  description: 'Boids that read their neighbours from a parallel system, beside a grid written by hand.',
  trials: ({ sizes = [1000, HEADLINE], threads = [1, TWO], full }) =>
    atEachSize(sizes, async (bench, entities) => {
      const own = await Promise.all(threads.map((count) => flockOn(entities, count)));
      // The first tick has no index to search yet.
      for (const { world } of own) world.step();
      const grid = new BoidGrid(own[0].world, squareFor(entities));
      const all = [...own, { name: 'a grid by hand', run: () => grid.tick(), peer: true }];
      const calls = ticksPerBurst(entities);
      bench.progress('warming up');
      for (let tick = 1; tick < 4 * calls; tick++) {
        for (const { run } of all) run();
        if (tick === 1) checkSameHeadings(own[0].world, grid);
      }
      const timings = bench.compare(all, { rounds: full ? 30 : 10, calls, warmUpMs: 0 });
      if (new Set(own.map(({ world }) => world.hash())).size > 1) throw new Error('The thread counts disagree.');
      threads.forEach((count, i) => {
        const target = count === TWO && entities === HEADLINE ? { atLeast: 1.5 } : undefined;
        bench.ratio(`${own[i].name}, against the grid`, timings.at(-1)!, timings[i], target);
      });
      reportScaling(bench, threads, timings, SCALING_TARGETS[entities]);
      bench.note(`Ticks ${4 * calls + 1} to ${own[0].world.tick} are timed.`);
      bench.note(
        'The grid has one thread, knows the range and the bounds, and visits the boids in the order of its cells.',
      );
    }),
});
