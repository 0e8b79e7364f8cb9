// The headline: a whole game tick with a crowd of agents, beside other ways of moving the same crowd.
import { Agent, Collider, Transform, type Entity, type Query, type World } from 'shoal-engine';
import { Walker } from '../../examples/scenes/horde.ts';
import { qualityOf } from '../../examples/scenes/quality.ts';
import { besideBareKernel, jammed, JAMMED, targetAt } from '../harness/crowds.ts';
import { modelledMs } from '../harness/many-cores.ts';
import { burst, type Recorder } from '../harness/recorder.ts';
import type { Target } from '../harness/report.ts';
import { defineSuite, type Trial } from '../harness/suite.ts';
import { atEachSize, HEADLINE, shoalOn, stepping, TWO } from '../harness/worlds.ts';
import { box2dWalkers } from '../peers/box2d.ts';
import { detourWalkers } from '../peers/detour.ts';
import { walkersOf } from '../peers/walkers.ts';

const MILLION = 1_000_000;
const DETOUR_SIZE = 20_000;
const BARE_TARGETS: Record<number, Target> = { [HEADLINE]: { atMost: 1 }, [MILLION]: { atMost: 0.8 } };
const MODEL_TARGETS: [cores: number, target: Target][] = [
  [8, { atLeast: 6 }],
  [16, { atLeast: 10 }],
];
const PROFILED_TICKS = 100;

async function speedAndQuality(bench: Recorder, entities: number, threads: number[]): Promise<void> {
  const most = threads.at(-1)!;
  const lead = await jammed(bench, 'throng', entities, most);
  const { softness, speed, reversals, buried } = qualityOf(lead.world);
  await besideBareKernel(bench, 'throng', lead, entities, threads, most === TWO ? BARE_TARGETS[entities] : undefined);
  bench.figure('softness', softness, '', targetAt(entities, most, { atMost: 0.075 }));
  bench.figure('real speed, of 50', speed, '', targetAt(entities, most, { atLeast: 25 }));
  bench.figure('moves that oppose the last', 100 * reversals, '%', targetAt(entities, most, { atMost: 7 }));
  bench.figure('centres inside a wall', buried, '', targetAt(entities, most, { atMost: 0 }));
}

async function besideBox2D(bench: Recorder, entities: number, threads: number): Promise<void> {
  const own = await jammed(bench, 'throng', entities, threads);
  bench.progress('setting up Box2D');
  const peer = await box2dWalkers(walkersOf(own.world), threads);
  // Its first steps find every pair anew.
  burst(peer, 0, 3);
  const [timing, box2d] = bench.compare([own, peer], { rounds: 4, calls: 10, warmUpMs: 0 });
  bench.ratio(`${own.name}, against Box2D v3`, box2d, timing, targetAt(entities, threads, { atLeast: 35 }));
  bench.note(
    `Box2D gets the walkers and walls of tick ${JAMMED} as rigid bodies, with no friction, turning or sleep. It makes ` +
      'one substep, and only its step is timed.',
  );
}

async function besideDetour(bench: Recorder): Promise<void> {
  const own = await jammed(bench, 'throng', DETOUR_SIZE, 1);
  bench.progress('setting up DetourCrowd');
  const peer = await detourWalkers(walkersOf(own.world));
  burst(peer, 0, 3);
  const [timing, detour] = bench.compare([own, peer], { rounds: 4, calls: 10, warmUpMs: 0 });
  bench.ratio(`${own.name}, against DetourCrowd`, detour, timing, { atLeast: 50 });
  bench.note(
    `DetourCrowd gets the walkers of tick ${JAMMED} and their velocities, on open ground with no walls or goals. It looks ` +
      'ahead to avoid others, which agents do not, and only its update is timed.',
  );
}

/** The share of the agents that one tick leaves where they were. */
function shareAtRest(world: World): number {
  const { x, y } = world.columns(Transform);
  const [rows, lastX, lastY] = [[...world.query({ all: [Agent] })], x.slice(), y.slice()];
  world.step();
  return rows.filter((row) => x[row] === lastX[row] && y[row] === lastY[row]).length / rows.length;
}

async function atRest(bench: Recorder, entities: number, threads: number): Promise<void> {
  const busy = await jammed(bench, 'throng', entities, threads, `${shoalOn(threads)}, throng`);
  const calm = await stepping('throng', entities, threads, `${shoalOn(threads)}, nine in ten standing`);
  const { world } = calm;
  const entitiesOf = (query: Query): Entity[] => Array.from(world.query(query), (row) => world.entityAt(row));
  for (const tower of entitiesOf({ all: [Transform], none: [Collider] })) world.destroy(tower);
  for (const [i, entity] of entitiesOf({ all: [Walker] }).entries()) {
    if (i % 10 > 0) world.remove(entity, Walker);
  }
  world.step(JAMMED);
  const [standing, walking] = bench.compare([calm, busy], { rounds: 12, calls: 10, warmUpMs: 0 });
  bench.ratio('against throng', standing, walking, targetAt(entities, threads, { atMost: 0.5 }));
  bench.figure('agents that a tick does not move', 100 * shareAtRest(world), '%');
  bench.note(
    'The same ground and agents, with no towers. Every tenth agent walks, and pushes its way through the rest.',
  );
}

async function modelOfManyCores(bench: Recorder, entities: number): Promise<void> {
  const { world } = await jammed(bench, 'throng', entities, 1);
  const profiles = Array.from({ length: PROFILED_TICKS }, () => world.profile());
  const timeOn = (cores: number): number[] => profiles.map((profile) => modelledMs(profile, cores));
  const alone = bench.timing(shoalOn(1), timeOn(1));
  for (const [cores, target] of MODEL_TARGETS) {
    const modelled = bench.timing(`A model of ${cores} cores`, timeOn(cores));
    bench.ratio(`a model of ${cores} cores, against 1`, alone, modelled, entities === HEADLINE ? target : undefined);
  }
  bench.note(
    'This is a model, and no such machine was measured. It deals the timed work items of one thread to ideal cores, ' +
      'which share no cache or memory bus and wake at once.',
  );
}

const titled = (words: string, trials: Trial[]): Trial[] =>
  trials.map((trial) => ({ ...trial, title: `${trial.title}, ${words}` }));

export default defineSuite({
  description: 'A whole game with a crowd of agents, beside a bare kernel, Box2D v3 and DetourCrowd.',
  trials({ full, sizes: given, threads = [1, TWO] }) {
    const [sizes, most] = [given ?? [HEADLINE], threads.at(-1)!];
    return [
      ...atEachSize(sizes, (bench, entities) => speedAndQuality(bench, entities, threads)),
      ...atEachSize(full && !given ? [MILLION] : [], (bench, entities) => speedAndQuality(bench, entities, [most])),
      ...titled(
        'beside Box2D',
        atEachSize(sizes, (bench, entities) => besideBox2D(bench, entities, most)),
      ),
      ...titled('beside DetourCrowd', atEachSize([DETOUR_SIZE], besideDetour)),
      ...titled(
        'nine in ten at rest',
        atEachSize(sizes, (bench, entities) => atRest(bench, entities, most)),
      ),
      ...titled('a model of many cores', atEachSize(sizes, modelOfManyCores)),
    ];
  },
});
