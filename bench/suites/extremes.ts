// Inputs whose cost could outgrow the job, each against a smaller or a plainer input of its own kind.
import { box, circle, collision, createWorld, defineGame, defineSystem, Static, Transform } from 'shoal-engine';
import type { Entity, GameOptions, NearestQuery, World } from 'shoal-engine';
import { scattered, SPACING, squareFor, swarmShape, uniform } from '../../examples/scenes/scene.ts';
import { entitiesOf } from '../harness/format.ts';
import type { Contender, Recorder } from '../harness/recorder.ts';
import { defineSuite, type Trial } from '../harness/suite.ts';
import { HEADLINE } from '../harness/worlds.ts';

const [FEW, MANY] = [4000, 64_000];
const STATICS = 250_000;
const QUERIES_PER_CALL = 100;
const EFFORT = { ms: 200, warmUpMs: 200 };

function worldOf(count: number, spawn: (world: World, i: number) => void, game: GameOptions = {}): Promise<World> {
  const setup = (world: World): void => {
    for (let i = 0; i < count; i++) spawn(world, i);
  };
  return createWorld(defineGame({ ...game, setup }), { capacity: count });
}

/** A trial of whether a tick grows in proportion to the colliders. */
function growth(title: string, spawn: (world: World, i: number, count: number) => void, game?: GameOptions): Trial {
  const stepping = async (count: number): Promise<Contender> => {
    const world = await worldOf(count, (world, i) => spawn(world, i, count), game);
    return { name: entitiesOf(count), run: () => world.step() };
  };
  async function run(bench: Recorder): Promise<void> {
    const [few, many] = bench.compare([await stepping(FEW), await stepping(MANY)], EFFORT);
    const perCollider = many.median / MANY / (few.median / FEW);
    bench.figure(`time per collider against ${entitiesOf(FEW)}`, perCollider, '×', { atMost: 2.5 });
  }
  return { title, run };
}

/** Reports each contender against the first. */
function againstFirst(bench: Recorder, contenders: Contender[], atMost: number): void {
  const [plain, ...others] = bench.compare(contenders, EFFORT);
  for (const timing of others) bench.ratio(`${timing.name}, against ${plain.name}`, timing, plain, { atMost });
}

const countNewContacts = defineSystem({
  name: 'countNewContacts',
  after: [collision],
  contacts: true,
  run(rows, _, tick) {
    for (const row of rows) for (let i = tick.contactCount(row) - 1; i >= 0; i--) tick.contactBegan(row, i);
  },
});

async function nearest(bench: Recorder): Promise<void> {
  const [COMMON, RARE, EMPTY] = [1, 2, 4];
  const bounds = squareFor(HEADLINE);
  const world = await worldOf(HEADLINE, (world, i) => {
    world.spawn(...scattered(world, bounds), swarmShape(world, i, 1, 2, { layer: i % 20_000 ? COMMON : RARE }));
  });
  const asking = (name: string, mask: number, shiftX = 0, shiftY = 0): Contender => {
    const somewhere = (): number => uniform(world, 0, bounds.maxX);
    const queryAt = (): NearestQuery => ({ x: somewhere() + shiftX, y: somewhere() + shiftY, mask });
    const queries = Array.from({ length: QUERIES_PER_CALL }, queryAt);
    return { name, run: () => queries.forEach((query) => world.nearest(query)) };
  };
  const far = [asking('far to one side', COMMON, -1e5), asking('far past a corner', COMMON, 1e5, 1e5)];
  againstFirst(
    bench,
    [asking('near', COMMON), asking('a rare layer', RARE), asking('an empty layer', EMPTY), ...far],
    40,
  );
  bench.note(`Each time is for ${QUERIES_PER_CALL} queries among ${entitiesOf(HEADLINE)}.`);
}

async function editThenQuery(bench: Recorder): Promise<void> {
  const bounds = squareFor(HEADLINE);
  const all: Entity[] = [];
  const world = await worldOf(HEADLINE, (world, i) => {
    all.push(world.spawn(...scattered(world, bounds), swarmShape(world, i)));
  });
  const [root, parent, child] = all;
  world.addChild(parent, child);
  const moving = (name: string, entity: Entity): Contender => ({
    name,
    run: () => (world.set(entity, Transform, { x: 100 * world.random() }), world.overlap({ x: 500, y: 500 })),
  });
  againstFirst(bench, [moving('a root', root), moving('a child', child), moving('a parent', parent)], 3);
}

async function changingStatics(bench: Recorder): Promise<void> {
  const [across, movers] = [Math.sqrt(STATICS), 1000];
  const stepping = async (name: string, changes: number): Promise<Contender> => {
    const tiles: Entity[] = [];
    const world = await worldOf(STATICS + movers, (world, i) => {
      if (i >= STATICS) return void world.spawn(...scattered(world, squareFor(STATICS)), circle({ radius: 4 }));
      const place = Transform({ x: SPACING * (i % across), y: SPACING * Math.floor(i / across) });
      tiles.push(world.spawn(place, box({ width: 4, height: 4 }), Static()));
    });
    function run(): void {
      for (let i = 0; i < changes; i++) {
        const tile = tiles[Math.floor(world.random() * STATICS)];
        world.set(tile, Transform, { x: uniform(world, 0, SPACING * across) });
      }
      world.step();
    }
    return { name, run };
  };
  againstFirst(bench, [await stepping('no change', 0), await stepping('one changes', 1)], 3);
  bench.note(`${entitiesOf(STATICS)} are static, and ${entitiesOf(movers)} move. Each change is to a random one.`);
}

export default defineSuite({
  description: 'Thin boxes, many masks, a collider that touches all, hard searches, and edits in a large world.',
  trials: () => [
    growth('long, thin boxes', (world, i, count) => {
      const [along, across] = [8 * count, 4 * (i >> 1)];
      if (i % 2 === 0) world.spawn(Transform({ y: across }), box({ width: along, height: 2 }));
      else world.spawn(Transform({ x: along + across }), box({ width: 2, height: along }));
    }),
    growth('a heap with 64 masks', (world, i) => {
      const place = Transform({ x: uniform(world, 0, 100), y: uniform(world, 0, 100) });
      world.spawn(place, circle({ radius: 2, layer: 1, mask: (i % 64) << 1 }));
    }),
    growth(
      'one collider touches all',
      (world, i, count) => {
        const shape = i === count >> 1 ? circle({ radius: 2 * squareFor(count).maxX }) : circle({ radius: 1 });
        world.spawn(scattered(world, squareFor(count))[0], shape);
      },
      { systems: [countNewContacts] },
    ),
    { title: 'nearest', run: nearest },
    { title: 'set, then overlap', run: editThenQuery },
    { title: 'changing statics', run: changingStatics },
  ],
});
