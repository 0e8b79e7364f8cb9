// Finding enemies. Both trials time one part of a tick, as `world.profile` reports it.
import { createWorld, Worker, type Game, type TickProfile, type World } from 'shoal-engine';
import { entitiesOf } from '../harness/format.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite, type Trial } from '../harness/suite.ts';
import { HEADLINE, shoalOn, TWO } from '../harness/worlds.ts';
import { FlatbushTargets } from '../peers/flatbush-targets.ts';
import {
  QUERIES,
  RADIUS,
  Scout,
  scoutingGame,
  targetingGame,
  type Formation,
  type Scouting,
} from '../targets/games.ts';

const WARM_UP_TICKS = 60;
const ROUNDS = 8;
const TICKS_PER_ROUND = 20;

function worldOf(game: Game, forWorker: unknown, capacity: number, threads: number): Promise<World> {
  const script = new URL(`../targets/worker.ts?game=${JSON.stringify(forWorker)}`, import.meta.url);
  return createWorld(game, { capacity, threads, worker: () => new Worker(script, { type: 'module' }) });
}

/** Targeting is the last that `collision`'s turn does. */
function targetingMs({ systems, threads }: TickProfile): number {
  const starts = threads.flat().flatMap(({ name, start }) => (name === 'noteLayers' ? start : []));
  return systems.find(({ name }) => name === 'collision')!.end - Math.min(...starts);
}

async function againstFlatbush(bench: Recorder, formation: Formation, units: number, threads: number): Promise<void> {
  const world = await worldOf(targetingGame(formation, units), [formation, units], units, threads);
  const peer = new FlatbushTargets(world, RADIUS);
  world.step(WARM_UP_TICKS);
  peer.find();
  const [own, theirs]: number[][] = [[], []];
  for (let round = 1; round <= ROUNDS; round++) {
    bench.progress(`round ${round} of ${ROUNDS}`);
    world.step();
    let total = 0;
    for (let tick = 0; tick < TICKS_PER_ROUND; tick++) total += targetingMs(world.profile());
    own.push(total / TICKS_PER_ROUND);
    const started = performance.now();
    peer.find();
    theirs.push(performance.now() - started);
  }
  const timings = [bench.timing(shoalOn(threads), own), bench.timing('Flatbush', theirs, true)];
  const target = units === HEADLINE && threads === TWO ? { atLeast: 30 } : undefined;
  bench.ratio(`${shoalOn(threads)}, against Flatbush`, timings[1], timings[0], target);
  bench.figure('units with a target, checked against Flatbush', peer.check(), '');
  bench.note(
    `Each of Shoal's samples is the mean of ${TICKS_PER_ROUND} ticks, so it counts those that sort the tree again.`,
  );
  bench.note('Flatbush has one thread and a tree for each army, and knows that all units are circles of one size.');
}

async function amongFriends(
  bench: Recorder,
  enemies: Scouting['enemies'],
  units: number,
  threads: number,
): Promise<void> {
  for (const query of Object.keys(QUERIES) as Scouting['query'][]) {
    bench.progress(query);
    const worlds = await Promise.all(
      [units, 0].map((friends) => {
        const scouting = { query, enemies, friends, units };
        return worldOf(scoutingGame(scouting), scouting, 3 * units, threads);
      }),
    );
    const samples: number[][] = [[], []];
    for (let tick = 0; tick < 40; tick++) {
      worlds.forEach((world, i) => {
        const { start, end } = world.profile().systems.find(({ name }) => name === 'scout')!;
        if (tick >= 10) samples[i].push(end - start);
      });
    }
    const [crowded, alone] = worlds.map((world) =>
      world
        .columns(Scout)
        .found.slice(0, units / 10)
        .join(),
    );
    if (crowded !== alone) throw new Error(`Friends change what ${query} finds.`);
    const timings = [
      bench.timing(`${query}, among friends`, samples[0]),
      bench.timing(`${query}, with none`, samples[1]),
    ];
    bench.ratio(`${query}, among friends against with none`, timings[0], timings[1], { atMost: 2 });
    await Promise.all(worlds.map((world) => world.dispose()));
  }
}

export default defineSuite({
  description: 'A target for every unit, beside Flatbush, and what friends nearby add to a search for enemies.',
  trials: ({ sizes = [HEADLINE], threads: [threads] = [TWO] }) =>
    sizes.flatMap((entities): Trial[] => [
      ...(['fronts', 'melee'] as const).map((formation) => ({
        title: `${entitiesOf(entities)}, ${formation}`,
        entities,
        run: (bench: Recorder) => againstFlatbush(bench, formation, entities, threads),
      })),
      ...(['far', 'near'] as const).map((enemies) => ({
        title: `${entitiesOf(entities)}, queries for ${enemies} enemies`,
        entities,
        run: (bench: Recorder) => amongFriends(bench, enemies, entities / 2, threads),
      })),
    ]),
});
