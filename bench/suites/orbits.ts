// The scene `orbits`, beside the same trees as pixi Containers. Only hubs move, in both.
import type { Container } from 'pixi.js';
import { Child, Transform, WorldTransform, type Entity, type World } from 'shoal-engine';
import { createScene } from '../../examples/scenes/headless.ts';
import { counted, entitiesOf } from '../harness/format.ts';
import { defineSuite, type Trial } from '../harness/suite.ts';

const TARGET = { entities: 100_000, threads: 2, atLeast: 10 };
/** World units; float32 against float64, thousands of units from the origin. */
const TOLERANCE = 0.01;

const threadsOf = (count: number): string => counted(count, 'thread');

interface Peer {
  /** Gives the hubs the world's poses. */
  moveHubs(): void;
  update(): void;
  /** How far any container is from its entity. */
  worstError(): number;
}

async function pixiTwinOf(world: World): Promise<Peer> {
  // pixi reads `navigator` as it loads, and Node 20 has none.
  (globalThis as { navigator?: object }).navigator ??= { userAgent: '' };
  const pixi = await import('pixi.js');
  const stage = new pixi.Container({ isRenderGroup: true });
  const containers: Container[] = [];
  const copy = (entity: Entity, parent: Container): void => {
    const { x, y, rotation } = world.get(entity, Transform);
    const container = parent.addChild(new pixi.Container({ x, y, rotation }));
    containers[world.rowOf(entity)] = container;
    for (const child of world.childrenOf(entity)) copy(child, container);
  };
  const hubs = world.query({ none: [Child] });
  for (const row of hubs) copy(world.entityAt(row), stage);

  const { x, y, xx, xy } = world.columns(WorldTransform);
  return {
    moveHubs() {
      for (const row of hubs) {
        // By way of another pose, since pixi skips a container whose values have not changed.
        containers[row].position.set(NaN).set(x[row], y[row]);
        containers[row].rotation = Math.atan2(xy[row], xx[row]);
      }
    },
    update: () => pixi.updateRenderGroupTransforms(stage.renderGroup),
    worstError: () =>
      containers.reduce(
        (worst, { groupTransform: { tx, ty } }, row) => Math.max(worst, Math.hypot(tx - x[row], ty - y[row])),
        0,
      ),
  };
}

function trial(entities: number, threadCounts: number[]): Trial {
  return {
    title: entitiesOf(entities),
    entities,
    async run(bench) {
      const worlds = await Promise.all(threadCounts.map((threads) => createScene('orbits', entities, { threads })));
      const peer = await pixiTwinOf(worlds[0]);
      const [pixi, ...own] = bench.compare([
        { name: 'pixi Container', beforeEach: peer.moveHubs, run: peer.update, peer: true },
        ...worlds.map((world, i) => ({ name: `Shoal, ${threadsOf(threadCounts[i])}`, run: () => world.step() })),
      ]);
      peer.moveHubs();
      peer.update();
      if (!(peer.worstError() < TOLERANCE)) throw new Error(`pixi's positions differ by ${peer.worstError()}.`);

      threadCounts.forEach((threads, i) => {
        const hasTarget = entities === TARGET.entities && threads === TARGET.threads;
        const target = hasTarget ? { atLeast: TARGET.atLeast } : undefined;
        bench.ratio(`speed against pixi, ${threadsOf(threads)}`, pixi, own[i], target);
      });
      bench.note(
        "Shoal's time is a whole tick, movement included. pixi's is the update alone, after its hubs were set.",
      );
      await Promise.all(worlds.map((world) => world.dispose()));
    },
  };
}

export default defineSuite({
  description: 'Composing trees of 13 entities, beside a tree of pixi Containers.',
  trials: ({ sizes = [TARGET.entities], threads = [1, 2] }) => sizes.map((size) => trial(size, threads)),
});
