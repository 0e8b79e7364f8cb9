// What the suites `horde` and `throng` share.
import { bareCrowd } from '../peers/bare-crowd.ts';
import { walkersOf } from '../peers/walkers.ts';
import { burst, type Recorder } from './recorder.ts';
import type { Target, Timing } from './report.ts';
import { HEADLINE, reportScaling, SCALING_TARGETS, stepping, TWO, type Stepping } from './worlds.ts';

type CrowdScene = 'horde' | 'throng';

/** By this tick the jams have formed. */
export const JAMMED = 400;

export async function jammed(
  bench: Recorder,
  scene: CrowdScene,
  entities: number,
  threads: number,
  name?: string,
): Promise<Stepping> {
  const own = await stepping(scene, entities, threads, name);
  bench.progress(`gathering the crowd of ${own.name}`);
  own.world.step(JAMMED);
  return own;
}

/** The target, if this is the size and the thread count for which it is set. */
export const targetAt = (entities: number, threads: number, target: Target): Target | undefined =>
  entities === HEADLINE && threads === TWO ? target : undefined;

/** Times `lead`, and copies of it on fewer threads, beside the bare kernel. Returns the timing of `lead`. */
export async function besideBareKernel(
  bench: Recorder,
  scene: CrowdScene,
  lead: Stepping,
  entities: number,
  threads: number[],
  target?: Target,
): Promise<Timing> {
  const fewer = await Promise.all(threads.slice(0, -1).map((count) => stepping(scene, entities, count)));
  for (const { world } of fewer) world.load(lead.world.save());
  const bare = await bareCrowd(walkersOf(lead.world));

  // The jams go on growing, so every world makes the same few ticks.
  for (const { world } of fewer) world.step(10);
  burst(bare, 200, 10);
  const rounds = entities > HEADLINE ? 4 : 12;
  const timings = bench.compare([...fewer, lead, bare], { rounds, calls: 10, warmUpMs: 0 });
  const [own, yardstick] = timings.slice(-2);
  bench.ratio(`${own.name}, in steps of the bare kernel`, own, yardstick, target);
  reportScaling(bench, threads, timings, entities === HEADLINE ? SCALING_TARGETS[entities] : undefined);
  bench.note(
    `The bare kernel only moves and parts the walkers as they are at tick ${JAMMED}. Shoal runs the whole game.`,
  );
  return own;
}
