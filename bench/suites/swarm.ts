// The headline: a whole tick of `swarm`, beside three other ways of finding the same pairs.
import { entitiesOf } from '../harness/format.ts';
import { fastest, type Contender, type Recorder } from '../harness/recorder.ts';
import type { Target } from '../harness/report.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSize, checkedPeers, HEADLINE, reportScaling, SCALING_TARGETS } from '../harness/worlds.ts';
import { stepping, steppingOn, TWO } from '../harness/worlds.ts';
import { boxIntersection, flatbush } from '../peers/broad-phases.ts';
import { rapierSensors } from '../peers/rapier.ts';

const MILLION = 1_000_000;
const AGAINST_PEER: Record<number, Target> = { [HEADLINE]: { atLeast: 45 }, [MILLION]: { atLeast: 60 } };

async function measure(bench: Recorder, entities: number, threads: number[], full: boolean): Promise<void> {
  const isLarge = entities > 2 * HEADLINE;
  const own = await steppingOn('swarm', entities, threads);
  const { world, name } = own.at(-1)!;
  // At a million, the other two take several times as long as Rapier.
  const makers = isLarge && !full ? [rapierSensors] : [rapierSensors, flatbush, boxIntersection];
  const peers = await checkedPeers(bench, 'swarm', world, makers);
  const reading: Contender = { name: `${name}, reading contacts`, run: () => (world.step(), world.contacts.rowA) };
  const smaller = isLarge
    ? [await stepping('swarm', HEADLINE, threads.at(-1)!, `${name}, ${entitiesOf(HEADLINE)}`)]
    : [];

  const effort = entities < HEADLINE ? { ms: 300, warmUpMs: 300 } : { ms: 800, rounds: isLarge ? 3 : 8 };
  const timings = bench.compare([...own, reading, ...smaller, ...peers], effort);
  const best = fastest(timings.filter((timing) => timing.peer));
  for (let i = 0; i <= own.length; i++) {
    const target = threads[i] === TWO ? AGAINST_PEER[entities] : undefined;
    bench.ratio(`${timings[i].name}, against ${best.name}`, best, timings[i], target);
  }
  reportScaling(bench, threads, timings, SCALING_TARGETS[entities]);
  const readingTarget = entities === MILLION && threads.at(-1) === TWO ? { atMost: 1.3 } : undefined;
  bench.ratio('reading contacts, against not', timings[own.length], timings[own.length - 1], readingTarget);
  if (isLarge) {
    const growth = timings[own.length - 1].median / entities / (timings[own.length + 1].median / HEADLINE);
    const target = entities === MILLION && threads.at(-1) === TWO ? { atMost: 1.5 } : undefined;
    bench.figure(`time per entity against ${entitiesOf(HEADLINE)}`, growth, '×', target);
  }
  bench.note('Shoal also finds each normal and depth. The first read of world.contacts sorts them into row order.');
}

export default defineSuite({
  description: 'Circles and boxes that drift and touch, beside Rapier, Flatbush and box-intersect.',
  trials: ({ full, sizes = [1000, ...(full ? [10_000] : []), HEADLINE, MILLION], threads = [1, TWO] }) =>
    atEachSize(sizes, (bench, entities) => measure(bench, entities, threads, full)),
});
