// Agents among the engine's other promises.
import {
  Agent,
  AgentPush,
  agents,
  box,
  childOf,
  circle,
  Collider,
  defineGame,
  defineSerialSystem,
  Joined,
} from 'shoal-engine';
import { Owner, Player, realVelocities, RealVelocity, Replicated, Solid, Static, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { DELAYED, openNetwork } from '../net/network.ts';
import { captureWarnings, openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import melee from './melee.ts';
import { crowdWorld, many, placeOf, placesOf, spawnAgent, spawnWall, uniform, WALKER } from './support.ts';

test('the bits are the same at any thread count and capacity, and after a load', async () => {
  const alone = await openWorld(melee, { threads: 1, capacity: 5100 });
  const worker = workerFor(new URL('./melee-worker.ts', import.meta.url));
  const shared = await openWorld(melee, { threads: 3, capacity: 30_000, worker });
  for (const world of [alone, shared]) world.step(20);
  expect(shared.hash()).toBe(alone.hash());

  // This world has made other plans for its grids, and another map of its walls.
  const loaded = await openWorld(melee, { threads: 1, capacity: 9000, seed: 7 });
  loaded.clear();
  many(200, (i) => spawnAgent(loaded, { x: 1000 * i, y: 0, radius: 40 }));
  loaded.step(2);
  loaded.load(alone.save());
  for (const world of [alone, shared, loaded]) world.step(20);
  expect([shared.hash(), loaded.hash()]).toEqual([alone.hash(), alone.hash()]);
}, 60_000);

test('a result does not depend on how the walls that are near are found', async () => {
  // These take the table of lone walls, the bitmap, and a search for every agent.
  const outcomes = [];
  for (const farStatics of [0, 100, 600]) {
    const world = await crowdWorld();
    many(40, () => spawnWall(world, uniform(world, 0, 300), uniform(world, 0, 300), 20, 5));
    const crowd = many(400, () => {
      const [x, y, vx, vy] = many(4, (i) => uniform(world, i < 2 ? 0 : -300, 300));
      return spawnAgent(world, { x, y, vx, vy });
    });
    many(farStatics, (i) => spawnWall(world, 5000, 10 * i, 1, 1));
    world.step(40);
    outcomes.push(placesOf(world, crowd));
  }
  expect(outcomes.slice(1)).toEqual([outcomes[0], outcomes[0]]);
});

test('one that stands at a place that is not finite has no push, whichever walls are thought to be near', async () => {
  captureWarnings();
  const world = await crowdWorld();
  spawnWall(world, 0, 0, 20, 20);
  const rows = [NaN, Infinity].map((x) => {
    const row = world.rowOf(spawnAgent(world, { x: 0, y: 0, offsetX: 1 }));
    world.columns(Transform).x[row] = x;
    return row;
  });
  spawnAgent(world, { x: 50, y: 0 });
  world.step(2);
  expect(rows.map((row) => world.columns(AgentPush).x[row])).toEqual([0, 0]);
});

test('RealVelocity is how far walls and others let an agent get', async () => {
  const world = await crowdWorld({ plugins: [realVelocities] });
  spawnWall(world, 30, 0, 2, 400);
  const crowd = many(40, () =>
    spawnAgent(world, { x: uniform(world, -20, 20), y: uniform(world, -20, 20), vx: 90 }, RealVelocity()),
  );
  world.step(30);
  const before = placesOf(world, crowd);
  world.step();
  for (const [i, at] of placesOf(world, crowd).entries()) {
    const real = world.get(crowd[i], RealVelocity);
    expect([real.x, real.y]).toEqual(
      [at.x - before[i].x, at.y - before[i].y].map((step) => expect.closeTo(60 * step, 2)),
    );
  }
  expect(Math.min(...crowd.map((entity) => world.get(entity, RealVelocity).x))).toBeLessThan(10);
});

test('contacts go by layers and masks alone', async () => {
  const world = await crowdWorld();
  for (const [y, mask] of [
    [0, 0],
    [100, WALKER],
  ])
    for (const x of [0, 5]) spawnAgent(world, { x, y, mask });
  world.step();
  expect([world.contacts.count, world.contacts.rowA[0], world.contacts.rowB[0]]).toEqual([1, 2, 3]);
});

test('one that loses Agent, or is scaled to nothing, parts no more', async () => {
  const world = await crowdWorld();
  const [former, tiny, other] = [0, 1, 2].map((x) => spawnAgent(world, { x, y: 0 }));
  world.remove(former, Agent);
  world.set(tiny, Transform, { scaleX: 0, scaleY: 0 });
  world.step(5);
  expect(placesOf(world, [former, tiny, other]).map(({ x }) => x)).toEqual([0, 1, 2]);
});

test.each([
  ['Solid', () => Solid(), /also Solid/],
  ['Static', () => Static(), /also Static/],
  ['a child', (world) => childOf(world.spawn(Transform())), /also a child/],
  ['a box', () => box({ width: 4, height: 4 }), /not a circle/],
])('an agent that is %s is an error that names it', async (_, partIn, problem) => {
  const world = await crowdWorld();
  many(100, (i) => spawnAgent(world, { x: 10 * i, y: 0 }));
  const entity = spawnAgent(world, { x: 0, y: 50 }, partIn(world));
  expect(() => world.step()).toThrow(shoalError('INVALID_VALUE', new RegExp(`entity ${entity} .*${problem.source}`)));
});

test('a 3D game, a game without the plugin, a bad mass and a write to AgentPush are refused', async () => {
  await expect(worldOf({ dimensions: 3, plugins: [agents] })).rejects.toThrow(shoalError('INVALID_DEFINITION', /2D/));
  const [plain, world] = [await worldOf(), await crowdWorld()];
  expect(() => plain.spawn(Agent())).toThrow(shoalError('NOT_LISTED', /plugin agents/));
  expect(() => Agent({ mass: 0 })).toThrow(shoalError('INVALID_VALUE', /mass/));
  expect(() => world.remove(spawnAgent(world, { x: 0, y: 0 }), AgentPush)).toThrow(shoalError('READ_ONLY'));
});

test('a client predicts its agent round a post and up to a line of enemies, and moves no other', async () => {
  const shape = circle({ radius: 4, layer: WALKER, mask: 0 });
  const admit = defineSerialSystem({
    name: 'admit',
    run(world) {
      for (const client of world.events(Joined).client) {
        world.spawn(Replicated(), Transform(), Player({ speed: 90 }), shape, Agent(), Owner({ client }));
      }
    },
  });
  const setup = (world) => {
    world.spawn(Replicated(), Transform({ x: 40 }), circle({ radius: 8 }), Solid(), Static());
    many(21, (i) => world.spawn(Replicated(), Transform({ x: 100, y: 8 * i - 80 }), shape, Agent({ team: 1 })));
    world.spawn(Replicated(), Transform({ x: -50 }), shape, Agent());
  };
  const replicate = { components: [Agent, Collider, Solid, Static], view: { width: 800, height: 600 } };
  const network = await openNetwork(defineGame({ plugins: [agents], systems: [admit], setup, replicate }));
  const member = await network.join(DELAYED);
  network.run(60);
  const placesIn = (world) => {
    const places = Array.from(world.query({ all: [Agent] }), (row) => placeOf(world, world.entityAt(row)));
    return places.map(({ x, y }) => [Math.round(x * 4), Math.round(y * 4)].join()).sort();
  };

  member.input = { moveX: 1 };
  network.run(120);
  expect(placeOf(member.world, member.client.player).x).toBeCloseTo(92, -0.5);
  expect(member.client.corrections).toBe(0);

  // The friend makes way on the server, which the client learns.
  member.input = { moveX: -1, moveY: -0.07 };
  network.run(130);
  member.input = {};
  network.run(120);
  expect(placesIn(member.world)).toEqual(placesIn(network.world));
});
