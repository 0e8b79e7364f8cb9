// Solids under pressure, beside Rapier. Both start alike and run the same ticks under the same steering.
import { scenes } from '../../examples/scenes/index.ts';
import { TOP_SPEED } from '../../examples/scenes/scene.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSize, reportScaling, steppingOn, TWO } from '../harness/worlds.ts';
import { Bodies } from '../peers/bodies.ts';
import { flatbush } from '../peers/broad-phases.ts';
import { rapierCrowd } from '../peers/rapier.ts';

const CROWD = 20_000;
const TIMED = { rounds: 8, calls: 5, warmUpMs: 0 };

/** Measured by the same code for both, from the positions alone. */
function reportOverlap(bench: Recorder, name: string, bodies: Bodies): void {
  for (const axis of bodies.velocity) axis.fill(0);
  const detector = flatbush(bodies);
  detector.tick();
  const pairs = detector.pairs();
  const diameter = 2 * bodies.radius[0];
  const depths = Array.from({ length: pairs.length / 2 }, (_, i) => bodies.margin(pairs[2 * i], pairs[2 * i + 1]));
  const [sum, deepest] = depths.reduce(([sum, most], depth) => [sum + depth, Math.max(most, depth)], [0, 0]);
  bench.figure(`${name}: pairs that overlap`, depths.length, '');
  bench.figure(`${name}: mean overlap, of a diameter`, (100 * sum) / (depths.length || 1) / diameter, '%');
  bench.figure(`${name}: deepest overlap, of a diameter`, (100 * deepest) / diameter, '%');
}

async function measure(bench: Recorder, entities: number, threads: number[], untimed: number): Promise<void> {
  const own = await steppingOn('crowd', entities, threads);
  const { game } = scenes.crowd.build(entities);
  const theirs = new Bodies(own[0].world, game);
  const rapier = await rapierCrowd(theirs, TOP_SPEED);
  const contenders = [...own, { name: 'Rapier', run: rapier.tick, peer: true }];
  for (const { name, run } of contenders) {
    bench.progress(`gathering the crowd of ${name}`);
    for (let tick = 0; tick < untimed; tick++) run();
  }

  const timings = bench.compare(contenders, TIMED);
  threads.forEach((count, i) => {
    const target = entities === CROWD && count === TWO ? { atLeast: 10 } : undefined;
    bench.ratio(`${own[i].name}, against Rapier`, timings.at(-1)!, timings[i], target);
  });
  reportScaling(bench, threads, timings);
  rapier.readPositions();
  reportOverlap(bench, 'Shoal', new Bodies(own[0].world, game));
  reportOverlap(bench, 'Rapier', theirs);
  bench.note(`Ticks ${untimed + 1} to ${own[0].world.tick} are timed, and overlap is measured after the last.`);
  bench.note(
    'Rapier has dynamic bodies and its default solver, with no rotation, friction or sleeping. Its time includes steering them from JavaScript.',
  );
}

export default defineSuite({
  description: 'Solid circles steered to the centre, beside Rapier, with the overlap that each leaves.',
  trials: ({ sizes = [CROWD], threads = [TWO], full }) =>
    atEachSize(sizes, (bench, entities) => measure(bench, entities, threads, full ? 560 : 140)),
});
