// What a lockstep page draws for its own player, which `showAhead` puts in the world for as long as it packs a frame.
import { Camera, childOf, defineGame, defineSerialSystem, defineSystem, Joined, Owner } from 'shoal-engine';
import { Confine, PlayerInput, Transform, Velocity, WorldTransform } from 'shoal-engine';
import { Agent, agents, box, capsule, circle, orientedColliders, Player, Solid, Static } from 'shoal-engine';
import { expect, test } from 'vitest';
import skirmish, { SPEED, WALL_X } from './fixtures/skirmish.ts';
import { expectInStep, openMatch } from './lockstep-support.ts';
import { DELAYED, LOSSY } from './network.ts';

const EMPTY = { world: { params: { units: 0 } } };

/** Notes what `look` sees after each of the member's steps. */
function watch(member, look) {
  const [seen, compare] = [[], member.onStep];
  member.onStep = () => {
    member.client.showAhead(() => seen.push(look(member.world, member.client.player)));
    compare();
  };
  return seen;
}

test.each([
  ['delay', DELAYED],
  ['delay, jitter and loss', LOSSY],
])('over %s, the ship and its camera move in the very next step, and never back', async (_, conditions) => {
  const match = await openMatch(skirmish, EMPTY);
  const member = await match.join(conditions);
  match.network.run(120);
  const seen = watch(member, (world, ship) => ({
    ship: world.get(ship, Transform).y,
    camera: world.get(world.entityAt(world.query({ all: [Camera] })[0]), Transform).y,
  }));
  member.input = { moveY: 1 };
  match.network.run(2);
  expect(seen[1].ship).toBeGreaterThan(100);
  expect(member.world.get(member.client.player, Transform).y).toBe(100);
  match.network.run(118);
  member.input = {};
  match.network.run(120);

  const steps = seen.slice(1).map(({ ship }, i) => ship - seen[i].ship);
  expect(steps.filter((step) => step !== 0 && step !== SPEED / 60)).toEqual([]);
  expect(seen.filter(({ ship, camera }) => ship !== camera)).toEqual([]);
  expect(seen[120].ship).toBe(match.world.get(member.client.player, Transform).y);
  expectInStep(match, [member], 30);
});

test('the ship is not shown in a wall or beyond the bounds', async () => {
  const match = await openMatch(skirmish, EMPTY);
  const member = await match.join(DELAYED);
  const seen = watch(member, (world, ship) => world.get(ship, Transform));
  member.input = { moveX: -1 };
  match.network.run(70);
  expect(Math.min(...seen.map(({ x }) => x))).toBeCloseTo(WALL_X + 20, -0.5);
  member.input = { moveY: -1 };
  match.network.run(90);
  expect(Math.min(...seen.map(({ y }) => y))).toBe(0);
  expectInStep(match, [member], 20);
});

test.each([
  ['a capsule', orientedColliders, [capsule({ length: 60, radius: 4 }), Solid()], 34],
  ['an agent', agents, [circle({ radius: 4 }), Agent()], 4],
])('%s is shown sliding along a thin wall, just where the host will have it', async (_, plugin, parts, reach) => {
  const admit = defineSerialSystem({
    name: 'admit',
    run(world) {
      for (const client of world.events(Joined).client) {
        world.spawn(Player({ speed: 900 }), ...parts, Owner({ client }));
        world.spawn(Transform({ x: 101 }), box({ width: 2, height: 4000 }), Solid(), Static());
      }
    },
  });
  const match = await openMatch(defineGame({ plugins: [plugin], systems: [admit], replicate: { lockstep: true } }));
  const member = await match.join(DELAYED);
  match.network.run(60);
  const seen = watch(member, (world, ship) => world.get(ship, Transform));
  member.input = { moveX: 0.6, moveY: 0.8 };
  match.network.run(30);
  const shown = seen.at(-1);
  member.input = {};
  match.network.run(60);
  expectInStep(match, [member], 20);
  expect(Math.max(...seen.map(({ x }) => x))).toBeCloseTo(100 - reach, 1);
  const { x, y } = match.world.get(member.client.player, Transform);
  expect([shown.x, shown.y]).toEqual([expect.closeTo(x, 1), expect.closeTo(y, 1)]);
});

test('a predicted system moves the player and its children ahead, and its commands are dropped', async () => {
  const thrust = defineSystem({
    name: 'thrust',
    predicted: true,
    reads: { input: PlayerInput },
    writes: { velocity: Velocity },
    lookup: { others: Velocity },
    run(rows, { input, velocity }, tick) {
      for (const row of rows) {
        velocity.x[row] = velocity.x[row] * 0.9 + input.moveX[row] * 30;
        if (input.moveX[row] > 0) tick.commands.spawn();
      }
    },
  });
  const admit = defineSerialSystem({
    name: 'admit',
    run(world) {
      for (const client of world.events(Joined).client) {
        const ship = world.spawn(Transform(), Velocity(), PlayerInput(), Confine.bounce(), Owner({ client }));
        world.spawn(Transform({ x: 7 }), childOf(ship));
      }
    },
  });
  const bounds = { minX: 0, minY: 0, maxX: 100, maxY: 100 };
  const match = await openMatch(defineGame({ bounds, systems: [admit, thrust], replicate: { lockstep: true } }));
  const member = await match.join(DELAYED);
  match.network.run(90);
  const truths = [];
  const noteHash = match.network.onStep;
  match.network.onStep = () => noteHash(truths.push(match.world.get(member.client.player, Transform).x + 7));
  const seen = watch(member, (world, ship) => world.get(world.childrenOf(ship)[0], WorldTransform).x);
  member.input = { moveX: 1 };
  match.network.run(100);
  const moved = (list) => list.filter((x) => x !== 7).slice(0, 60);
  expect(seen[0]).toBeGreaterThan(7);
  expect(moved(seen)).toEqual(moved(truths).map((x) => expect.closeTo(x, 2)));
  expectInStep(match, [member], 20);
});
