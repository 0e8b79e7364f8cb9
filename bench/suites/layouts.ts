// The scenes that trouble a uniform grid, each against `swarm` at the same size.
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, stepping, atEachSizeAndCount, TWO } from '../harness/worlds.ts';

/** The most that each may cost, in ticks of `swarm`. */
const LIMITS = { mixed: 2.5, islands: 2.5, bullets: 2.5, tiles: 0.5 };
const NAMES = ['swarm', 'mixed', 'islands', 'bullets', 'tiles'] as const;

async function measure(bench: Recorder, entities: number, threads: number): Promise<void> {
  const contenders = await Promise.all(NAMES.map((scene) => stepping(scene, entities, threads, scene)));
  const [swarm, ...others] = bench.compare(contenders);
  for (const timing of others) {
    const atMost = LIMITS[timing.name as keyof typeof LIMITS];
    const target = entities === HEADLINE && threads === TWO ? { atMost } : undefined;
    bench.ratio(`${timing.name}, in ticks of swarm`, timing, swarm, target);
  }
  const counts = contenders.map(({ name, world }) => `${name} ${world.stats().contacts.toLocaleString('en-US')}`);
  bench.note(`Contacts in the last tick: ${counts.join(', ')}.`);
}

export default defineSuite({
  description: 'The scenes mixed, islands, bullets and tiles, against swarm.',
  trials: ({ sizes = [HEADLINE], threads = [TWO] }) => atEachSizeAndCount(sizes, threads, measure),
});
