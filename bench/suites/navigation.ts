// The plugins `tilemap` and `navigation`, beside what a game would write in their place.
import { cos, createWorld, defineGame, Goal, navigation, sin, tilemap, Transform } from 'shoal-engine';
import type { Tilemap, World } from 'shoal-engine';
import { createScene } from '../../examples/scenes/headless.ts';
import { softnessOf } from '../../examples/scenes/horde.ts';
import { scenes } from '../../examples/scenes/index.ts';
import type { Contender, Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { atEachSize, HEADLINE, stepping, TWO } from '../harness/worlds.ts';
import { gridDijkstra } from '../peers/dijkstra.ts';

/** By this tick the jams have formed. */
const JAMMED = 400;
const SIDE = 512;
const WALL_SHARE = 0.08;

/** In every tick one goal moves on around a circle, and one wall is put up or taken down again. */
function everChanging(world: World, map: Tilemap): Contender {
  const goal = world.entityAt(world.query({ all: [Goal] })[0]);
  const { x, y } = world.get(goal, Transform);
  const { width, height } = map.info(world);
  const run = (): void => {
    const { tick } = world;
    world.set(goal, Transform, { x: x + 40 * sin(tick / 40), y: y + 40 * cos(tick / 40) - 40 });
    const cell = ((tick >> 1) * 7919) % (width * height);
    const [cellX, cellY] = [cell % width, Math.floor(cell / width)];
    map.setWall(world, cellX, cellY, !map.isWall(world, cellX, cellY));
    world.step();
  };
  return { name: 'with a goal and a wall that change', run };
}

async function hordes(bench: Recorder, entities: number, threads: number): Promise<void> {
  const byHand = await stepping('horde', entities, threads, 'static boxes and a hand-made field');
  const still = await stepping('siege', entities, threads, 'tilemap and navigation');
  for (const { name, world } of [byHand, still]) {
    bench.progress(`gathering the crowd of ${name}`);
    world.step(JAMMED);
  }
  const setup = scenes.siege.build(entities);
  const copy = await createScene('siege', entities, { threads }, setup);
  copy.load(still.world.save());
  const changing = everChanging(copy, setup.game.plugins![0] as Tilemap);
  for (let i = 0; i < 20; i++) for (const { run } of [byHand, still, changing]) run();

  const timings = bench.compare([byHand, still, changing], { rounds: 16, calls: 8, warmUpMs: 0 });
  const hasTargets = entities === HEADLINE && threads === TWO;
  bench.ratio('time on the plugins, against by hand', timings[1], timings[0], hasTargets ? { atMost: 1 } : undefined);
  bench.ratio('time with changes, against without', timings[2], timings[1], hasTargets ? { atMost: 1.15 } : undefined);
  for (const { name, world } of [byHand, still]) {
    bench.figure(`${name}: touching pairs for each walker`, softnessOf(world).pairsPerWalker, '');
  }
  bench.note(
    `The scenes \`horde\` and \`siege\` from tick ${JAMMED}. Each crowd takes the way that its own field shows.`,
  );
}

async function wholeField(bench: Recorder): Promise<void> {
  const map = tilemap({ maxWidth: SIDE, maxHeight: SIDE, maxLayers: 1 });
  const paths = navigation(map);
  const world = await createWorld(defineGame({ plugins: [map, paths] }), { threads: 1, capacity: 16 });
  const [stride, middle] = [SIDE + 2, SIDE / 2];
  const indexOf = (x: number, y: number): number => (y + 1) * stride + x + 1;
  const walls = new Uint8Array(stride * stride).fill(1);
  const eachCell = (visit: (x: number, y: number) => void): void => {
    for (let y = 0; y < SIDE; y++) for (let x = 0; x < SIDE; x++) visit(x, y);
  };
  eachCell((x, y) => (walls[indexOf(x, y)] = Number(world.random() < WALL_SHARE && x !== middle)));
  world.spawn(Transform({ x: middle + 0.5, y: middle + 0.5 }), Goal());

  // The first tick of a new map works out the whole field.
  const beforeEach = (): void => {
    map.create(world, { width: SIDE, height: SIDE, tileSize: 1 });
    eachCell((x, y) => walls[indexOf(x, y)] && map.setWall(world, x, y, true));
  };
  const dijkstra = gridDijkstra(walls, stride);
  const peer = { name: 'Dijkstra with a binary heap', run: () => dijkstra(indexOf(middle, middle)), peer: true };
  const [own, theirs] = bench.compare([{ name: 'Shoal, 1 thread', run: () => world.step(), beforeEach }, peer]);
  bench.ratio('speed against Dijkstra', theirs, own, { atLeast: 3 });

  const distances = peer.run();
  eachCell((x, y) => {
    if (paths.distance(world, 0, x + 0.5, y + 0.5) < Infinity === distances[indexOf(x, y)] < Infinity) return;
    throw new Error(`Shoal and Dijkstra differ on whether the cell ${x}, ${y} has a way.`);
  });
  bench.note(
    `${100 * WALL_SHARE}% of the cells are walls. Dijkstra is in JavaScript, and steps in only eight directions.`,
  );
}

export default defineSuite({
  description: 'A horde on a tile map with flow fields, and one whole field beside Dijkstra.',
  trials: ({ sizes = [HEADLINE], threads = [TWO] }) => [
    ...atEachSize(sizes, (bench, entities) => hordes(bench, entities, threads.at(-1)!)),
    { title: `a whole field of ${SIDE} × ${SIDE}`, run: wholeField },
  ],
});
