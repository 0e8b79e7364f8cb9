// What a headless swarm costs in memory. Like every trial, it has a new process to itself.
import { createScene } from '../../examples/scenes/headless.ts';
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

export default defineSuite({
  description: 'Resident memory and the size of the buffer, for a headless swarm.',
  trials: ({ sizes = [MILLION], threads = [TWO] }) => atEachSizeAndCount(sizes, threads, measure),
});
