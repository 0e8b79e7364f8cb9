// Standard scenes as contenders.
import type { World } from 'shoal-engine';
import { createScene } from '../../examples/scenes/headless.ts';
import { scenes, type SceneName } from '../../examples/scenes/index.ts';
import { Bodies, type Detector } from '../peers/bodies.ts';
import { checkSamePairs } from '../peers/same-pairs.ts';
import { counted, entitiesOf } from './format.ts';
import type { Contender, Recorder } from './recorder.ts';
import type { Target, Timing } from './report.ts';
import type { Trial } from './suite.ts';

/** The size and the thread count for which most targets are set. */
export const HEADLINE = 100_000;
export const TWO = 2;
/** Two threads against one, by size. */
export const SCALING_TARGETS: Record<number, Target> = { 1000: { atLeast: 1 }, [HEADLINE]: { atLeast: 1.7 } };

export interface Stepping extends Contender {
  world: World;
}

/** A trial for each size. */
export function atEachSize(sizes: number[], run: (bench: Recorder, entities: number) => Promise<void>): Trial[] {
  return sizes.map((entities) => ({ title: entitiesOf(entities), entities, run: (bench) => run(bench, entities) }));
}

/** A trial for each size on each thread count. */
export function atEachSizeAndCount(
  sizes: number[],
  counts: number[],
  run: (bench: Recorder, entities: number, threads: number) => Promise<void>,
): Trial[] {
  return counts.flatMap((threads) =>
    atEachSize(sizes, (bench, entities) => run(bench, entities, threads)).map((trial) => ({
      ...trial,
      title: `${trial.title}, ${counted(threads, 'thread')}`,
    })),
  );
}

export const shoalOn = (threads: number): string => `Shoal, ${counted(threads, 'thread')}`;

export async function stepping(scene: SceneName, entities: number, threads: number, name?: string): Promise<Stepping> {
  const world = await createScene(scene, entities, { threads });
  return { world, name: name ?? shoalOn(threads), run: () => world.step() };
}

/** One contender for each thread count. */
export function steppingOn(scene: SceneName, entities: number, threads: number[]): Promise<Stepping[]> {
  return Promise.all(threads.map((count) => stepping(scene, entities, count)));
}

/** Reports each thread count against one thread, if that ran. `timings` starts with one for each count. */
export function reportScaling(bench: Recorder, threads: number[], timings: Timing[], targetForTwo?: Target): void {
  if (threads[0] !== 1) return;
  for (let i = 1; i < threads.length; i++) {
    const target = threads[i] === TWO ? targetForTwo : undefined;
    bench.ratio(`${threads[i]} threads against 1`, timings[0], timings[i], target);
  }
}

/** Gives each peer a copy of a world that has not yet stepped, and checks that one tick finds the same pairs in all. */
export async function checkedPeers(
  bench: Recorder,
  scene: SceneName,
  world: World,
  makers: ((bodies: Bodies) => Detector | Promise<Detector>)[],
): Promise<Contender[]> {
  const copies = makers.map(() => new Bodies(world, scenes[scene].build(world.count).game));
  world.step();
  const { count, rowA, rowB } = world.contacts;
  const own = Array.from({ length: 2 * count }, (_, i) => (i % 2 === 0 ? rowA : rowB)[i >> 1]);
  const peers: Contender[] = [];
  for (const [i, make] of makers.entries()) {
    bench.progress(`setting up peer ${i + 1} of ${makers.length}`);
    const { name, note, tick, pairs } = await make(copies[i]);
    tick();
    checkSamePairs(name, copies[i], own, pairs());
    bench.note(note);
    peers.push({ name, run: tick, peer: true });
  }
  bench.figure('pairs, checked against each peer', count, '');
  return peers;
}
