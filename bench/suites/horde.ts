// The headline: a whole game tick, beside three other ways of moving the same crowd.
import { softnessOf } from '../../examples/scenes/horde.ts';
import { entitiesOf } from '../harness/format.ts';
import { burst, type Recorder } from '../harness/recorder.ts';
import type { Target } from '../harness/report.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSize, HEADLINE, reportScaling, SCALING_TARGETS, shoalOn, stepping } from '../harness/worlds.ts';
import { TWO, type Stepping } from '../harness/worlds.ts';
import { bareCrowd } from '../peers/bare-crowd.ts';
import { box2dWalkers } from '../peers/box2d.ts';
import { rapierWalkers } from '../peers/rapier.ts';
import { walkersOf } from '../peers/walkers.ts';

/** By this tick the jams have formed. */
const JAMMED = 400;
const [SMALL, LARGE] = [50_000, 500_000];

async function jammed(bench: Recorder, entities: number, threads: number, name?: string): Promise<Stepping> {
  const own = await stepping('horde', entities, threads, name);
  bench.progress(`gathering the crowd of ${own.name}`);
  own.world.step(JAMMED);
  return own;
}

const targetAt = (entities: number, threads: number, target: Target): Target | undefined =>
  entities === HEADLINE && threads === TWO ? target : undefined;

async function besideBareKernel(bench: Recorder, entities: number, threads: number[]): Promise<void> {
  const most = threads.at(-1)!;
  const lead = await jammed(bench, entities, most);
  const fewer = await Promise.all(threads.slice(0, -1).map((count) => stepping('horde', entities, count)));
  for (const { world } of fewer) world.load(lead.world.save());
  const { softness, pairsPerWalker } = softnessOf(lead.world);
  const bare = await bareCrowd(walkersOf(lead.world));

  // The jams go on growing, so every world makes the same few ticks.
  for (const { world } of fewer) world.step(10);
  burst(bare, 200, 10);
  const timings = bench.compare([...fewer, lead, bare], { rounds: 12, calls: 10, warmUpMs: 0 });
  const [own, yardstick] = timings.slice(-2);
  bench.ratio(`${own.name}, in steps of the bare kernel`, own, yardstick, targetAt(entities, most, { atMost: 1.5 }));
  bench.figure('softness', softness, '', targetAt(entities, most, { atMost: 0.13 }));
  bench.figure('touching pairs for each walker', pairsPerWalker, '');
  bench.figure(
    '99th percentile against the median',
    own.p99 / own.median,
    '×',
    targetAt(entities, most, { atMost: 2 }),
  );
  reportScaling(bench, threads, timings, entities === HEADLINE ? SCALING_TARGETS[entities] : undefined);
  bench.note(
    `The bare kernel only moves and parts the walkers as they are at tick ${JAMMED}. Shoal runs the whole game.`,
  );
}

async function besideEngines(bench: Recorder, entities: number, threads: number): Promise<void> {
  const own = await jammed(bench, entities, threads);
  const walkers = walkersOf(own.world);
  bench.progress('setting up Box2D and Rapier');
  const peers = [await box2dWalkers(walkers, threads), await rapierWalkers(walkers)];
  // Their first steps find every pair anew.
  for (const peer of peers) burst(peer, 0, 3);
  const [timing, box2d, rapier] = bench.compare([own, ...peers], { ms: 1200, rounds: 6, warmUpMs: 0 });
  bench.ratio(`${own.name}, against Box2D v3`, box2d, timing, targetAt(entities, threads, { atLeast: 35 }));
  bench.ratio(`${own.name}, against Rapier`, rapier, timing);
  bench.note(
    `Box2D and Rapier get the walkers and walls of tick ${JAMMED}, with no friction, turning or sleep, and only their ` +
      'step is timed. Box2D makes one substep, and Rapier has its default solver and one thread.',
  );
}

async function growth(bench: Recorder, threads: number): Promise<void> {
  const at = (entities: number): Promise<Stepping> =>
    jammed(bench, entities, threads, `${shoalOn(threads)}, ${entitiesOf(entities)}`);
  const [small, large] = bench.compare([await at(SMALL), await at(LARGE)], { rounds: 8, calls: 6, warmUpMs: 0 });
  const ratio = large.median / LARGE / (small.median / SMALL);
  bench.figure(
    `time per walker against ${entitiesOf(SMALL)}`,
    ratio,
    '×',
    threads === TWO ? { atMost: 1.5 } : undefined,
  );
}

export default defineSuite({
  description: 'A whole game with a solid crowd, beside a bare kernel, Box2D v3 and Rapier.',
  trials: ({ full, sizes = [HEADLINE], threads = [1, TWO] }) => [
    ...atEachSize(sizes, (bench, entities) => besideBareKernel(bench, entities, threads)),
    ...atEachSize(sizes, (bench, entities) => besideEngines(bench, entities, threads.at(-1)!)).map((trial) => ({
      ...trial,
      title: `${trial.title}, beside other engines`,
    })),
    ...(full
      ? [
          {
            title: `growth to ${entitiesOf(LARGE)}`,
            entities: LARGE,
            run: (bench: Recorder) => growth(bench, threads.at(-1)!),
          },
        ]
      : []),
  ],
});
