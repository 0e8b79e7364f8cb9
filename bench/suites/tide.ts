// The last night of the game Tide, beside the scene `horde`.
import { createWorld, Worker } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { autopilot } from '../../examples/tide/autopilot.ts';
import game, { limitsFor } from '../../examples/tide/game.ts';
import { ISLAND } from '../../examples/tide/host.ts';
import { FULL_HORDE, HORDES, Phase, Resize, SECOND, Siege } from '../../examples/tide/rules/siege.ts';
import { NIGHTS } from '../../examples/tide/rules/tides.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { stepping, TWO } from '../harness/worlds.ts';

/** By then the whole horde has risen, and has piled up at the gaps. */
const SECONDS_IN = 45;
const JAMMED = 400;

async function lastNight(bench: Recorder, threads: number): Promise<void> {
  const level = await loadTiled(ISLAND);
  const world = await createWorld(game, {
    params: { level },
    ...limitsFor(FULL_HORDE),
    threads,
    worker: () => new Worker(new URL('../../examples/tide/worker.ts', import.meta.url), { type: 'module' }),
  });
  const [siege, playTick] = [world.resource(Siege), autopilot(world)];
  const playUntil = (isThere: () => boolean): void => {
    while (!isThere() && siege.phase !== Phase.lost) playTick();
    if (!isThere()) throw new Error('The scripted keeper has lost the game.');
  };
  bench.progress('building a fort over four nights');
  world.emit(Resize({ horde: HORDES[0] }));
  playUntil(() => siege.night === NIGHTS.length - 1);
  bench.progress('gathering the last night’s crabs');
  world.emit(Resize({ horde: FULL_HORDE }));
  playUntil(() => siege.phase === Phase.night && siege.ticksLeft < (NIGHTS[siege.night].seconds - SECONDS_IN) * SECOND);

  const horde = await stepping('horde', FULL_HORDE, threads, 'horde');
  horde.world.step(JAMMED);
  const tide = { name: 'Tide', run: () => world.step() };
  const timings = bench.compare([tide, horde], { rounds: 12, calls: 10, warmUpMs: 0 });
  bench.ratio('Tide’s tick against horde’s', timings[0], timings[1], threads === TWO ? { atMost: 1.5 } : undefined);
  bench.figure('living crabs', siege.living, '');
  bench.figure('contacts for each crab', world.contacts.count / siege.living, '');
  bench.note(
    `${SECONDS_IN} seconds into the night, with the fort that the scripted keeper has built against a smaller horde.`,
  );
}

export default defineSuite({
  description: 'The last night of Tide, with 100,000 crabs, beside horde.',
  trials: ({ sizes = [FULL_HORDE], threads = [TWO] }) =>
    sizes.includes(FULL_HORDE)
      ? [{ title: 'the last night', entities: FULL_HORDE, run: (bench) => lastNight(bench, threads.at(-1)!) }]
      : [],
});
