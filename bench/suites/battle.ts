// Armies under orders: the scene `battle`, a burst of orders, and many destinations at once.
import { MoveTo, NO_ENTITY, Sight, Target, Transform, type Entity, type World } from 'shoal-engine';
import { battle, CELL, placeRocks, REGIMENT, Soldier, SPEED } from '../../examples/scenes/battle.ts';
import { createScene } from '../../examples/scenes/headless.ts';
import { jammed, targetAt } from '../harness/crowds.ts';
import { entitiesOf } from '../harness/format.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, shoalOn, stepping, TWO, type Stepping } from '../harness/worlds.ts';

/** By this tick the archers have been shooting for three seconds, and those who fight hand to hand have met. */
const FRONTS_MET = 540;
const [SMALL, LARGE] = [20_000, 200_000];
const BURSTS = 5;
const TICKS_AFTER_ORDERS = 60;
const [FEW, MANY] = [10, 1000];

const soldiersOf = (world: World): Entity[] =>
  Array.from(world.query({ all: [Soldier] }), (row) => world.entityAt(row));

async function fighting(bench: Recorder, entities: number, threads: number): Promise<Stepping> {
  const contender = await stepping(
    'battle',
    entities,
    threads,
    `${shoalOn(threads)}, battle of ${entitiesOf(entities)}`,
  );
  bench.progress('marching to the front');
  contender.world.step(FRONTS_MET);
  return contender;
}

async function againstThrong(bench: Recorder, entities: number, threads: number): Promise<void> {
  const own = await fighting(bench, entities, threads);
  const throng = await jammed(bench, 'throng', entities, threads, `${shoalOn(threads)}, throng`);
  const [ownTime, throngTime] = bench.compare([own, throng], { rounds: 12, calls: 10, warmUpMs: 0 });
  bench.ratio('battle, against throng', ownTime, throngTime, targetAt(entities, threads, { atMost: 2 }));
  const { entity } = own.world.columns(Target);
  const engaged = own.world.query({ all: [Target] }).filter((row) => entity[row] !== NO_ENTITY).length;
  bench.figure('units with a target', (100 * engaged) / entities, '%');
  bench.note(`The battle is timed from tick ${FRONTS_MET}, when the fronts have met.`);
}

async function growth(bench: Recorder, threads: number): Promise<void> {
  const contenders = [await fighting(bench, SMALL, threads), await fighting(bench, LARGE, threads)];
  const [small, large] = bench.compare(contenders, { rounds: 10, calls: 10, warmUpMs: 0 });
  const ratio = large.median / LARGE / (small.median / SMALL);
  bench.figure('time for each unit, large against small', ratio, '×', threads === TWO ? { atMost: 1.5 } : undefined);
}

function timeOf(work: () => void): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

async function burstOfOrders(bench: Recorder, entities: number, threads: number): Promise<void> {
  const setup = battle.build(entities);
  const world = await createScene('battle', entities, { threads }, setup);
  const side = setup.map.info(world).width * CELL;
  const soldiers = soldiersOf(world);
  world.step(TICKS_AFTER_ORDERS);
  const [calls, slowest, ticks]: number[][] = [[], [], []];
  for (let burst = 0; burst < BURSTS; burst++) {
    // A change to the map leaves no route that an earlier burst worked out.
    setup.map.setCost(world, 0, 0, burst + 2);
    const orderAll = (): void => {
      for (let first = 0; first < entities; first += REGIMENT) {
        const x = side * (first < entities / 2 ? 0.6 : 0.05) + 0.35 * side * world.random();
        setup.army.march(world, soldiers.slice(first, first + REGIMENT), {
          x,
          y: side * (0.05 + 0.9 * world.random()),
        });
      }
    };
    calls.push(timeOf(orderAll));
    const times = Array.from({ length: TICKS_AFTER_ORDERS }, () => timeOf(() => world.step()));
    ticks.push(...times);
    slowest.push(Math.max(...times));
  }
  const ratio = [bench.timing('The slowest tick after the orders', slowest), bench.timing('Any tick', ticks)] as const;
  bench.timing('All the calls of march, between two ticks', calls);
  bench.ratio('the slowest tick, against the median', ...ratio, targetAt(entities, threads, { atMost: 3 }));
  bench.note(
    `${BURSTS} times, each regiment is sent to a random place beyond the rocks, and ${TICKS_AFTER_ORDERS} ticks are timed.`,
  );
}

function resident(): number {
  globalThis.gc?.();
  return process.memoryUsage.rss() / 1e6;
}

/** The units of `battle`, unarmed and scattered over a map that has rocks everywhere. */
async function travelling(
  entities: number,
  threads: number,
  destinations: number,
): Promise<Stepping & { megabytes: number }> {
  const before = resident();
  const setup = battle.build(entities);
  const world = await createScene('battle', entities, { threads }, setup);
  const { map } = setup;
  const { width } = map.info(world);
  placeRocks(world, map, width);
  const openPoint = (): { x: number; y: number } => {
    const [x, y] = [world.random() * width, world.random() * width];
    return map.isWall(world, Math.floor(x), Math.floor(y)) ? openPoint() : { x: x * CELL, y: y * CELL };
  };
  const orders = Array.from({ length: destinations }, () => MoveTo({ ...openPoint(), speed: SPEED }));
  soldiersOf(world).forEach((unit, i) => {
    for (const component of [Target, Sight]) world.remove(unit, component);
    world.add(unit, Transform(openPoint()), orders[i % destinations]);
  });
  world.step(2 * TICKS_AFTER_ORDERS);
  const name = `${shoalOn(threads)}, ${destinations} destinations`;
  return { world, name, run: () => world.step(), megabytes: resident() - before };
}

async function manyDestinations(bench: Recorder, entities: number, threads: number): Promise<void> {
  // The first world also pays for loading and compiling the code, so it is left out of the comparison of memory.
  await travelling(REGIMENT, threads, 1);
  const [few, many] = [await travelling(entities, threads, FEW), await travelling(entities, threads, MANY)];
  const [fewTime, manyTime] = bench.compare([few, many], { rounds: 12, calls: 10, warmUpMs: 0 });
  bench.ratio(`time, ${MANY} against ${FEW}`, manyTime, fewTime, targetAt(entities, threads, { atMost: 1.5 }));
  bench.figure(
    'more memory in use',
    many.megabytes - few.megabytes,
    'MB',
    targetAt(entities, threads, { atMost: 100 }),
  );
  bench.note('The units of battle, with no sight or targets, start anywhere on a map that has rocks all over it.');
}

export default defineSuite({
  description: 'Armies that take orders, see and fight.',
  trials({ sizes = [HEADLINE], threads = [TWO] }) {
    const most = threads.at(-1)!;
    const kinds = {
      'against throng': againstThrong,
      'all ordered at once': burstOfOrders,
      'many destinations': manyDestinations,
    };
    return [
      ...sizes.flatMap((entities) =>
        Object.entries(kinds).map(([words, run]) => ({
          title: `${entitiesOf(entities)}, ${words}`,
          entities,
          run: (bench: Recorder) => run(bench, entities, most),
        })),
      ),
      {
        title: `${entitiesOf(LARGE)} against ${entitiesOf(SMALL)}`,
        entities: LARGE,
        run: (bench) => growth(bench, most),
      },
    ];
  },
});
