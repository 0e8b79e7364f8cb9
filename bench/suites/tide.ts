// The last night of the game Tide, beside the scene `throng`.
import { createWorld, Worker } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { autopilot } from '../../examples/tide/autopilot.ts';
import game from '../../examples/tide/game.ts';
import { ISLAND } from '../../examples/tide/host.ts';
import { HORDES, limitsFor, Phase, Resize, SECOND, Siege, USUAL_HORDE } from '../../examples/tide/rules/siege.ts';
import { NIGHTS } from '../../examples/tide/rules/tides.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { stepping, TWO } from '../harness/worlds.ts';

/** By then the whole horde has risen, and has piled up at the gaps. */
const SECONDS_IN = 45;
const JAMMED = 400;

async function lastNight(bench: Recorder, crabs: number, threads: number): Promise<void> {
  const level = await loadTiled(ISLAND);
  const world = await createWorld(game, {
    params: { level },
    ...limitsFor(crabs),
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
  world.emit(Resize({ horde: crabs }));
  playUntil(() => siege.phase === Phase.night && siege.ticksLeft < (NIGHTS[siege.night].seconds - SECONDS_IN) * SECOND);

  const throng = await stepping('throng', crabs, threads, 'throng');
  throng.world.step(JAMMED);
  const tide = { name: 'Tide', run: () => world.step() };
  const timings = bench.compare([tide, throng], { rounds: 12, calls: 10, warmUpMs: 0 });
  bench.ratio('Tide’s tick against throng’s', timings[0], timings[1], threads === TWO ? { atMost: 1.3 } : undefined);
  bench.figure('living crabs', siege.living, '');
  bench.note(
    `${SECONDS_IN} seconds into the night, with the fort that the scripted keeper has built against a smaller horde.`,
  );
}

export default defineSuite({
  description: 'The last night of Tide, beside throng.',
  trials: ({ sizes = [USUAL_HORDE], threads = [TWO] }) =>
    sizes
      .filter((crabs) => HORDES.includes(crabs) && crabs >= USUAL_HORDE)
      .map((crabs) => ({
        title: 'the last night',
        entities: crabs,
        run: (bench) => lastNight(bench, crabs, threads.at(-1)!),
      })),
});
