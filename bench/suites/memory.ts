// What a headless swarm costs in memory, and what worlds reserve. Like every trial, each has a new process to itself.
import { createWorld, defineGame } from 'shoal-engine';
import { createScene } from '../../examples/scenes/headless.ts';
import type * as ShooterPage from '../chromium/shooter.ts';
import { inChromium } from '../harness/chromium.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSizeAndCount, TWO } from '../harness/worlds.ts';

const MILLION = 1_000_000;
const TICKS = 20;

function resident(): number {
  globalThis.gc?.();
  return process.memoryUsage.rss();
}

async function measure(bench: Recorder, entities: number, threads: number): Promise<void> {
  const before = resident();
  const world = await createScene('swarm', entities, { threads });
  world.step(TICKS);
  const after = resident();
  const target = entities === MILLION && threads === TWO ? { atMost: 300 } : undefined;
  bench.figure('resident, the whole process, per entity', after / entities, 'bytes', target);
  bench.figure('resident, added by the world, per entity', (after - before) / entities, 'bytes');
  bench.figure('resident, the whole process', after / 2 ** 20, 'MiB');
  bench.figure("the world's buffer", world.stats().bufferBytes / 2 ** 20, 'MiB');
  bench.note('The whole process includes Node itself and the helpers. Unused pages of the buffer are not resident.');
}

async function measureReserved(bench: Recorder): Promise<void> {
  const emptyGame = async (capacity?: number): Promise<number> => {
    const world = await createWorld(defineGame({}), { capacity });
    const { bufferBytes } = world.stats();
    await world.dispose();
    return bufferBytes / 1e6;
  };
  bench.figure('an empty headless game', await emptyGame(), 'MB', { atMost: 130 });
  bench.figure('the same at the highest capacity', await emptyGame(2 ** 22), 'MB');
  await inChromium<typeof ShooterPage>('/bench/chromium/shooter.ts', async (shooter) => {
    const bytes = await shooter.evaluate(({ reservedBytes }) => reservedBytes());
    bench.figure('the shooter, as its page starts it', bytes / 1e6, 'MB', { atMost: 200 });
  });
}

export default defineSuite({
  description: 'Resident memory for a headless swarm, and the buffers that an empty game and the shooter reserve.',
  trials: ({ sizes = [MILLION], threads = [TWO] }) => [
    ...atEachSizeAndCount(sizes, threads, measure),
    { title: 'reserved', run: measureReserved },
  ],
});
