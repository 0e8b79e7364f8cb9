import {
  box,
  Collider,
  defineComponent,
  defineGame,
  defineSerialSystem,
  defineSystem,
  Owner,
  Player,
  PlayerInput,
  Replicated,
  Solid,
  Static,
  Transform,
  Velocity,
} from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import arena, { admit, Boom, declaration, describeWorld, find, Tag } from './fixtures/arena.ts';
import { DELAYED, LOSSY, openNetwork, seeded } from './network.ts';

const xOf = (world, id) => world.get(find(world, id), Transform).x;

function wander(network, member, ticks) {
  const random = seeded(5);
  network.run(ticks, (tick) => {
    if (tick % 7 !== 0) return;
    member.input = {
      moveX: random() * 3 - 2,
      moveY: random() * 2 - 1,
      angle: random() * 9,
      buttons: Math.round(random()),
    };
  });
  member.input = {};
}

const Fuel = defineComponent('Fuel', { left: 50 });

/** Momentum, a button and a private component: none of which the built-in mover has. */
const thrust = defineSystem({
  name: 'thrust',
  predicted: true,
  reads: { input: PlayerInput },
  writes: { velocity: Velocity, fuel: Fuel },
  run(rows, { input, velocity, fuel }) {
    for (const row of rows) {
      const boost = input.pressed[row] !== 0 && fuel.left[row]-- > 0 ? 200 : 10;
      velocity.x[row] = velocity.x[row] * 0.9 + input.moveX[row] * boost;
      velocity.y[row] = velocity.y[row] * 0.9 + input.moveY[row] * boost;
    }
  },
});

describe("one's own player", () => {
  test('moves in the tick of its input, and with delay alone needs no correction', async () => {
    const network = await openNetwork(arena);
    const member = await network.join(DELAYED);
    member.input = { moveX: 1 };
    network.run();
    expect([xOf(member.world, -1), xOf(network.world, -1)]).toEqual([102, 100]);
    wander(network, member, 600);
    network.run(60);
    expect(member.client.corrections).toBe(0);
    expect(describeWorld(member.world)).toEqual(describeWorld(network.world));
  });

  test('needs none under loss either, since inputs are repeated', async () => {
    const network = await openNetwork(arena);
    const member = await network.join(LOSSY);
    wander(network, member, 600);
    network.run(120);
    expect(member.client.corrections).toBe(0);
    expect(describeWorld(member.world)).toEqual(describeWorld(network.world));
  });

  test('is corrected once when the server moves it, and keeps the inputs that were on their way', async () => {
    const network = await openNetwork(arena);
    const member = await network.join(DELAYED);
    const path = [];
    member.onStep = () => path.push(xOf(member.world, -1));
    member.input = { moveX: 1 };
    network.run(100, (tick) => {
      if (tick === 40) network.world.set(find(network.world, -1), Transform, { x: xOf(network.world, -1) + 50 });
    });
    expect(member.client.corrections).toBe(1);
    expect(path.map((x, i) => x - (path[i - 1] ?? 100)).filter((step) => step !== 2)).toEqual([52]);
  });

  test('is predicted by predicted systems and movement', async () => {
    const network = await openNetwork(defineGame({ ...declaration, systems: [admit, thrust] }));
    const { world } = network;
    const member = await network.join(DELAYED);
    world.remove(find(world, -1), Player);
    world.add(find(world, -1), Velocity(), Fuel(), Transform({ x: 400, y: 300 }));
    network.run(60);
    const before = member.client.corrections;
    member.input = { moveX: 1 };
    network.run();
    expect(xOf(member.world, -1)).toBeCloseTo(400 + 10 / 60, 3);
    wander(network, member, 400);
    network.run(60);
    expect(member.client.corrections).toBe(before);
    expect(member.world.get(member.client.player, Fuel)).toEqual(world.get(find(world, -1), Fuel));
    expect(world.get(find(world, -1), Fuel).left).toBeLessThan(45);
  });

  test('stops at a wall without correction, if colliders are replicated', async () => {
    const replicate = { components: [Tag, Collider, Solid, Static] };
    const network = await openNetwork(defineGame({ ...declaration, replicate }));
    const { world } = network;
    const member = await network.join(DELAYED);
    world.add(find(world, -1), box({ width: 10, height: 10 }), Solid());
    world.spawn(Replicated(), Transform({ x: 150, y: 100 }), box({ width: 10, height: 200 }), Solid(), Static());
    network.run(60);
    member.input = { moveX: 1 };
    network.run(90);
    expect(xOf(member.world, -1)).toBeCloseTo(140, 1);
    expect(member.client.corrections).toBe(0);
  });

  test("a predicted system's spawns and events happen on the server alone, and other systems do not run", async () => {
    const shoot = defineSerialSystem({
      name: 'shoot',
      predicted: true,
      run(world) {
        for (const row of world.query({ all: [PlayerInput, Owner] })) {
          if (world.columns(PlayerInput).pressed[row] === 0) continue;
          world.spawn(Replicated());
          world.emit(Boom());
        }
      },
    });
    const ran = new Set();
    const rule = defineSerialSystem({ name: 'rule', run: (world) => void ran.add(world) });
    const network = await openNetwork(defineGame({ ...declaration, systems: [admit, shoot, rule] }));
    const member = await network.join(DELAYED);
    let booms = 0;
    member.onStep = () => (booms += member.world.events(Boom).count);
    member.input = { buttons: 1 };
    network.run(60);
    expect([booms, member.world.count, ran.size]).toEqual([1, 2, 1]);
  });

  test('holds still while the server is paused', async () => {
    const network = await openNetwork(arena);
    const member = await network.join(DELAYED);
    network.world.paused = true;
    network.run(30);
    member.input = { moveX: 1 };
    network.run(30);
    expect(xOf(member.world, -1)).toBe(100);
  });

  test('gains no speed from a fast clock, and no lag', async () => {
    const network = await openNetwork(arena);
    const member = await network.join(DELAYED);
    network.world.set(find(network.world, -1), Player, { speed: 15 });
    network.run(60);
    member.pace = 1.05;
    member.input = { moveX: 1 };
    network.run(2000);
    const [ours, theirs] = [xOf(member.world, -1), xOf(network.world, -1)];
    expect(theirs).toBeLessThanOrEqual(100 + 2000 / 4);
    // Nine ticks are the link's. Left alone, the queue would have grown by 100.
    expect((ours - theirs) * 4).toBeLessThan(9 + 8);
  });
});

describe('other entities', () => {
  async function watchMover(conditions, pace) {
    const network = await openNetwork(arena);
    network.world.spawn(Replicated(), Tag({ id: 1 }), Transform(), Velocity({ x: 60 }));
    const member = await network.join(conditions);
    member.pace = pace;
    network.run(900);
    const steps = [];
    const lags = [];
    let last = xOf(member.world, 1);
    member.onStep = () => {
      const x = xOf(member.world, 1);
      steps.push((x - last) * pace);
      lags.push(xOf(network.world, 1) - (last = x));
    };
    network.run(3000);
    return { steps, lag: Math.max(...lags) };
  }

  test.each([0.8, 0.98, 1, 1.02, 1.25])("glide at an even speed when the client's clock runs at %f", async (pace) => {
    const { steps, lag } = await watchMover(DELAYED, pace);
    expect(Math.min(...steps)).toBeGreaterThan(0.95);
    expect(Math.max(...steps)).toBeLessThan(1.05);
    expect(lag).toBeLessThan(9 + 10);
  });

  test('never go back, and seldom stall, on a lossy link', async () => {
    const { steps, lag } = await watchMover(LOSSY, 1);
    expect(Math.min(...steps)).toBeGreaterThanOrEqual(0);
    expect(steps.filter((step) => Math.abs(step - 1) > 0.2).length / steps.length).toBeLessThan(0.05);
    expect(lag).toBeLessThan(40);
  });

  test('turn the short way, and do not glide when teleported', async () => {
    const network = await openNetwork(arena);
    const entity = network.world.spawn(Replicated(), Tag({ id: 1 }), Transform({ rotation: 3 }));
    const member = await network.join();
    const seen = [];
    member.onStep = () => seen.push(member.world.get(find(member.world, 1), Transform));
    network.world.set(entity, Transform, { rotation: -3 });
    network.run(30);
    network.world.teleport(entity, { x: 500, y: 0 });
    network.run(30);
    expect(new Set(seen.map(({ rotation }) => rotation)).size).toBeGreaterThan(2);
    expect(Math.min(...seen.map(({ rotation }) => Math.abs(rotation)))).toBe(3);
    expect([...new Set(seen.map(({ x }) => x))]).toEqual([0, 500]);
  });
});
