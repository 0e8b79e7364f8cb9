// Movement alone, beside the same loop in plain JavaScript and in two ECS libraries.
import { Transform } from 'shoal-engine';
import { scenes } from '../../examples/scenes/index.ts';
import { fastest, type Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, reportScaling, steppingOn, atEachSize, TWO } from '../harness/worlds.ts';
import { Bodies } from '../peers/bodies.ts';
import { bitecsMover, kootaMover, plainMover } from '../peers/movers.ts';

/** koota's entities have 20 bits. */
const KOOTA_LIMIT = 2 ** 20 - 2;
const ROUNDING = 0.01;

async function measure(bench: Recorder, entities: number, threads: number[]): Promise<void> {
  const own = await steppingOn('drift', entities, threads);
  const { world } = own[0];
  const makers = [plainMover, bitecsMover, ...(entities <= KOOTA_LIMIT ? [kootaMover] : [])];
  const movers = makers.map((make) => make(new Bodies(world, scenes.drift.build(entities).game)));
  world.step();
  const { x } = world.columns(Transform);
  for (const { name, tick, xs } of movers) {
    tick();
    const stray = Array.from(xs()).findIndex((theirs, row) => !(Math.abs(theirs - x[row]) <= ROUNDING));
    if (stray >= 0) throw new Error(`${name} and Shoal moved body ${stray} to different places.`);
  }

  const peers = movers.map(({ name, tick }) => ({ name, run: tick, peer: true }));
  const timings = bench.compare([...own, ...peers], { ms: 300, warmUpMs: 200 });
  const best = fastest(timings.slice(own.length));
  own.forEach(({ name }, i) => bench.ratio(`${name}, against ${best.name}`, best, timings[i]));
  reportScaling(bench, threads, timings);
}

export default defineSuite({
  description: 'Movement and bouncing with no colliders, beside plain JavaScript, bitecs and koota.',
  trials: ({ sizes = [HEADLINE], threads = [1, TWO] }) =>
    atEachSize(sizes, (bench, entities) => measure(bench, entities, threads)),
});
