// A whole game tick with a crowd of solids, beside three other ways of moving the same crowd.
import { Static, Transform } from 'shoal-engine';
import { softnessOf } from '../../examples/scenes/horde.ts';
import { besideBareKernel, jammed, JAMMED, targetAt } from '../harness/crowds.ts';
import { entitiesOf } from '../harness/format.ts';
import { burst, type Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSize, HEADLINE, shoalOn, stepping, TWO, type Stepping } from '../harness/worlds.ts';
import { box2dWalkers } from '../peers/box2d.ts';
import { rapierWalkers } from '../peers/rapier.ts';
import { walkersOf } from '../peers/walkers.ts';

const [SMALL, LARGE] = [50_000, 500_000];

async function speedAndQuality(bench: Recorder, entities: number, threads: number[]): Promise<void> {
  const most = threads.at(-1)!;
  const lead = await jammed(bench, 'horde', entities, most);
  const { softness, pairsPerWalker } = softnessOf(lead.world);
  const own = await besideBareKernel(
    bench,
    'horde',
    lead,
    entities,
    threads,
    targetAt(entities, most, { atMost: 1.5 }),
  );
  bench.figure('softness', softness, '', targetAt(entities, most, { atMost: 0.13 }));
  bench.figure('touching pairs for each walker', pairsPerWalker, '');
  bench.figure(
    '99th percentile against the median',
    own.p99 / own.median,
    '×',
    targetAt(entities, most, { atMost: 2 }),
  );
}

async function besideEngines(bench: Recorder, entities: number, threads: number): Promise<void> {
  const own = await jammed(bench, 'horde', entities, threads);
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

/** The watch runs in every tick once a game has taken the columns, and its cost does not depend on the jams. */
async function watchOnStatics(bench: Recorder, entities: number, threads: number): Promise<void> {
  const { world } = await stepping('horde', entities, threads);
  world.columns(Transform);
  world.step(100);
  const shares = Array.from({ length: 61 }, () => {
    const { ms, threads } = world.profile();
    const spans = threads.flat().filter(({ name }) => name === 'findWrittenStatics');
    if (spans.length === 0) throw new Error('The profile does not show the watch on statics.');
    return (Math.max(...spans.map(({ end }) => end)) - Math.min(...spans.map(({ start }) => start))) / ms;
  }).sort((a, b) => a - b);
  bench.figure("the watch's share of a tick", 100 * shares[30], '%', targetAt(entities, threads, { atMost: 1 }));
  bench.note(
    `The game holds the columns of Transform, so each pass compares ${entitiesOf(world.query({ all: [Static] }).length)} with the index of statics.`,
  );
}

async function growth(bench: Recorder, threads: number): Promise<void> {
  const at = (entities: number): Promise<Stepping> =>
    jammed(bench, 'horde', entities, threads, `${shoalOn(threads)}, ${entitiesOf(entities)}`);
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
    ...atEachSize(sizes, (bench, entities) => speedAndQuality(bench, entities, threads)),
    ...atEachSize(sizes, (bench, entities) => besideEngines(bench, entities, threads.at(-1)!)).map((trial) => ({
      ...trial,
      title: `${trial.title}, beside other engines`,
    })),
    ...atEachSize(sizes, (bench, entities) => watchOnStatics(bench, entities, threads.at(-1)!)).map((trial) => ({
      ...trial,
      title: `${trial.title}, the watch on statics`,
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
