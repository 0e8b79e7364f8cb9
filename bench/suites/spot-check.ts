// What the default check of parallel systems costs. It runs within the turns of a game's systems, so only those turns
// are compared: the noise of whole ticks would hide it.
import { createScene } from '../../examples/scenes/headless.ts';
import { scenes } from '../../examples/scenes/index.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSizeAndCount, HEADLINE, TWO } from '../harness/worlds.ts';

/** Each system is checked once in this many ticks. */
const PERIOD = 54;
const PERIODS = 5;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

async function shareOfHorde(bench: Recorder, entities: number, threads: number): Promise<void> {
  const ownSystems = new Set(scenes.horde.build(entities).game.systems!.map(({ name }) => name));
  const checked = await createScene('horde', entities, { threads });
  const plain = await createScene('horde', entities, { threads, check: false });
  checked.step(2 * PERIOD);
  plain.load(checked.save());
  for (const world of [checked, plain]) world.step(10);

  const shares = Array.from({ length: PERIODS }, (_, period) => {
    bench.progress(`period ${period + 1} of ${PERIODS}`);
    let [extraMs, tickMs] = [0, 0];
    for (let tick = 0; tick < PERIOD; tick++) {
      const profiles = [checked.profile(), plain.profile()];
      const [withCheck, without] = profiles.map(({ systems }) =>
        sum(systems.filter(({ name }) => ownSystems.has(name)).map(({ start, end }) => end - start)),
      );
      extraMs += withCheck - without;
      tickMs += profiles[1].ms;
    }
    return (100 * extraMs) / tickMs;
  });
  if (checked.hash() !== plain.hash()) throw new Error('The spot check has changed the result.');
  const target = entities === HEADLINE && threads === TWO ? { atMost: 1 } : undefined;
  bench.figure("the spot check's share of horde's time", shares.sort((a, b) => a - b)[PERIODS >> 1], '%', target);
}

export default defineSuite({
  description: 'What the default check of parallel systems adds to horde.',
  trials: ({ sizes = [HEADLINE], threads = [TWO] }) => atEachSizeAndCount(sizes, threads, shareOfHorde),
});
