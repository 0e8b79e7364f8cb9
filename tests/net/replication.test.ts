import {
  Animation,
  Camera,
  childOf,
  defineGame,
  defineSerialSystem,
  Joined,
  Left,
  NO_ENTITY,
  Owner,
  Player,
  PlayerInput,
  Replicated,
  ScrollingBackground,
  Sprite,
  Transform,
  Velocity,
} from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { CHUNK, POSES, STATUS } from '../../src/net/wire/kinds.ts';
import { captureWarnings, openWorld, shoalError } from '../support/worlds.ts';
import arena, { admit, Boom, Cheat, declaration, describeWorld, find } from './fixtures/arena.ts';
import { Health, Hidden, playerParts, Say, Score, Secret, Tag } from './fixtures/arena.ts';
import { DELAYED, eventsOf, openNetwork } from './network.ts';

const SETTLE = 30;

const thing = (id, ...parts) => [Replicated(), Tag({ id }), Transform(), ...parts];

/** What the server sends a member in some ticks, besides its statuses. */
function sentDuring(network, member, ticks, beforeTick) {
  member.down.sent = [];
  network.run(ticks, beforeTick);
  return member.down.sent.filter(([kind]) => kind !== STATUS);
}

describe('entities', () => {
  test('spawns, changes and removals reach a client, and nothing that is not listed does', async () => {
    const network = await openNetwork(arena);
    const { world } = network;
    const member = await network.join();
    const crate = world.spawn(...thing(1, Transform({ x: 5, z: 3, scaleX: 2 }), Health(), Secret(), Velocity()));
    world.spawn(Transform(), Sprite());
    world.resource(Hidden).value = 7;
    network.run(SETTLE);
    const copy = find(member.world, 1);
    expect(member.world.count).toBe(2);
    expect(member.world.get(copy, Transform)).toMatchObject({ x: 5, z: 3, scaleX: 2 });
    expect([Secret, Velocity].filter((component) => member.world.has(copy, component))).toEqual([]);
    expect(member.world.resource(Hidden).value).toBe(0);

    world.columns(Health).flags[world.rowOf(crate)] = 0xffffffff;
    world.add(crate, Sprite({ tint: 0x123456 }));
    network.run(SETTLE);
    expect(member.world.get(copy, Health)).toEqual({ points: 100, flags: 0xffffffff, target: NO_ENTITY });
    expect(member.world.get(copy, Sprite).tint).toBe(0x123456);

    world.remove(crate, Health);
    network.run(SETTLE);
    expect(member.world.has(copy, Health)).toBe(false);
    world.remove(crate, Replicated);
    network.run(SETTLE);
    expect(member.world.isAlive(copy)).toBe(false);
  });

  test('a reference is translated, and is none while its entity is not replicated', async () => {
    const network = await openNetwork(arena);
    const { world } = network;
    world.spawnMany(50);
    const member = await network.join();
    const target = world.spawn(Tag({ id: 2 }));
    world.spawn(...thing(1, Health({ target })));
    world.resource(Score).leader = target;
    const seen = () => [member.world.get(find(member.world, 1), Health).target, member.world.resource(Score).leader];
    network.run(SETTLE);
    expect(seen()).toEqual([NO_ENTITY, NO_ENTITY]);
    world.add(target, Replicated());
    network.run(SETTLE);
    const copy = find(member.world, 2);
    expect([NO_ENTITY, target]).not.toContain(copy);
    expect(seen()).toEqual([copy, copy]);
    world.destroy(target);
    network.run(SETTLE);
    expect(seen()).toEqual([NO_ENTITY, NO_ENTITY]);
  });

  test('children come with their parent, and one that moves out survives it', async () => {
    const network = await openNetwork(arena);
    const { world } = network;
    const member = await network.join();
    const root = world.spawn(...thing(1, Transform({ x: 10 })));
    const other = world.spawn(...thing(4, Transform({ x: 100 })));
    const child = world.spawn(Tag({ id: 2 }), Transform({ x: 5 }), childOf(root));
    world.spawn(Tag({ id: 3 }), Transform({ x: 1 }), childOf(child));
    network.run(SETTLE);
    const leaf = find(member.world, 3);
    expect(member.world.worldPosition(leaf).x).toBe(16);
    world.adopt(other, child);
    world.destroy(root);
    network.run(SETTLE);
    expect(member.world.worldPosition(leaf).x).toBe(106);
    expect(describeWorld(member.world)).toEqual(describeWorld(world));
  });

  test('a child of a parent that is not replicated arrives as a root, in its place in the world', async () => {
    const network = await openNetwork(arena);
    const member = await network.join();
    const parent = network.world.spawn(Transform({ x: 10, rotation: Math.PI / 2 }));
    network.world.spawn(...thing(1, Transform({ x: 5 }), childOf(parent)));
    network.run(SETTLE);
    expect(member.world.get(find(member.world, 1), Transform)).toMatchObject({
      x: expect.closeTo(10),
      y: expect.closeTo(5),
      rotation: expect.closeTo(Math.PI / 2),
    });
  });

  test('a late joiner gets the whole state, and runs no setup', async () => {
    const setup = (world) => {
      for (let id = 1; id <= 500; id++) world.spawn(...thing(id, Transform({ x: id }), Health({ points: id })));
      world.resource(Score).tiles.fill(3, 1000);
    };
    const network = await openNetwork(defineGame({ ...declaration, setup }));
    await network.join();
    network.world.destroy(find(network.world, 7));
    network.world.resource(Score).total = -5;
    network.run(SETTLE);
    const late = await network.join(DELAYED);
    expect(late.world.count).toBe(501);
    expect(describeWorld(late.world)).toEqual(describeWorld(network.world));
  });

  test('a number that is not finite stays on the server', async () => {
    captureWarnings();
    const network = await openNetwork(arena);
    const { world } = network;
    const member = await network.join();
    const row = world.rowOf(world.spawn(...thing(1, Transform({ x: 3 }), Health())));
    network.run(SETTLE);
    world.columns(Transform).x[row] = NaN;
    world.columns(Health).points[row] = Infinity;
    network.run(SETTLE);
    expect(member.error).toBeUndefined();
    expect(describeWorld(member.world).entities[1]).toMatchObject({ Transform: { x: 3 }, Health: { points: 100 } });
  });

  test("another client's camera is no camera", async () => {
    const network = await openNetwork(arena);
    const members = [await network.join(), await network.join()];
    for (const id of [1, 2]) network.world.spawn(Tag({ id }), Camera(), childOf(find(network.world, -id)));
    network.run(SETTLE);
    const cameras = members.map(({ world }) => [1, 2].filter((id) => world.has(find(world, id), Camera)));
    expect(cameras).toEqual([[1], [2]]);
  });

  test("a camera that a departed client has left behind is nobody's, also after a restart", async () => {
    const first = await openNetwork(arena);
    await first.join();
    const camera = first.world.spawn(Tag({ id: 1 }), Camera(), Owner({ client: 1 }), Replicated());
    first.run();
    first.server.kick(1);
    first.world.remove(camera, Owner);
    first.run(2);

    const second = await openNetwork(arena);
    second.world.load(first.world.save());
    const { world, client } = await second.join();
    const isCamera = () => (second.run(SETTLE), world.has(find(world, 1), Camera));
    expect([world.isAlive(find(world, 1)), isCamera()]).toEqual([true, false]);
    second.world.add(camera, Owner({ client: client.number }));
    expect(isCamera()).toBe(true);
  });

  test('clients count from 1, also where `setup` has given things to their numbers', async () => {
    const setup = (world) =>
      [1, 2].forEach((client) => world.spawn(Transform(), Player(), Owner({ client }), Replicated()));
    const network = await openNetwork(defineGame({ setup }));
    const members = [await network.join(), await network.join()];
    const owners = members.map(({ client, world }) => [client.number, world.get(client.player, Owner).client]);
    expect(owners).toEqual([
      [1, 1],
      [2, 2],
    ]);
  });

  test('a client too small for the world says so', async () => {
    const network = await openNetwork(arena);
    network.world.spawnMany(20, Replicated());
    const member = await network.add(undefined, arena, { capacity: 10 });
    network.until(() => member.error);
    expect(member.error).toEqual(shoalError('CAPACITY'));
    network.until(() => network.server.clients.length === 0);
  });
});

describe('what is sent', () => {
  test('a pose is x, y and rotation as little-endian float32, after one byte for its entity', async () => {
    const network = await openNetwork(arena);
    const member = await network.join();
    const entity = network.world.spawn(...thing(1));
    network.run(SETTLE);
    network.world.set(entity, Transform, { x: 1, y: -2, rotation: 0.5 });
    const [message] = sentDuring(network, member, 3);
    expect(message[0]).toBe(POSES);
    // The kind, the tick, the count and the entity come first.
    expect(Buffer.from(message.subarray(4)).toString('hex')).toBe('0000803f' + '000000c0' + '0000003f');
  });

  test('resting entities cost nothing, and nor do animations and backgrounds that run by themselves, until the game writes them', async () => {
    const network = await openNetwork(
      defineGame({ ...declaration, frames: { walk: { width: 8, height: 8, count: 4 } } }),
    );
    const member = await network.join();
    const statusBytes = () => (network.run(3), member.down.sent.at(-1).length);
    const before = statusBytes();
    network.world.spawnMany(1000, Replicated(), Transform({ x: 4 }), Sprite(), Health());
    const walker = network.world.spawn(...thing(1, Sprite({ frame: 'walk' }), Animation()));
    network.world.spawn(...thing(2, Sprite({ width: 1000 }), ScrollingBackground({ speed: 60 })));
    network.run(SETTLE);
    const offset = () => member.world.get(find(member.world, 2), ScrollingBackground).offset;
    const start = offset();
    expect(sentDuring(network, member, 60)).toEqual([]);
    expect(statusBytes()).toBe(before);
    expect(offset() - start).toBeCloseTo(-63, 2);

    const { world } = network;
    world.columns(ScrollingBackground).offset[world.rowOf(find(world, 2))] = -600;
    network.run(SETTLE);
    expect(offset()).toBeLessThan(-600);

    network.world.set(walker, Animation, { fps: 0, cell: 2 });
    network.run(SETTLE);
    expect(member.world.get(find(member.world, 1), Animation)).toMatchObject({ fps: 0, cell: 2 });
  });

  test.each([
    ['x', 0, 0.49, 0.52],
    ['rotation', 0, 0.009, 0.011],
    ['rotation', 2 * Math.PI, 0.009, 0.011],
  ])('%s (from %f) is sent past its threshold, and exactly at rest', async (field, turn, under, over) => {
    const network = await openNetwork(arena, { sendRate: 60 });
    const member = await network.join();
    const entity = network.world.spawn(...thing(1));
    network.run(SETTLE);
    const moveTo = (value) => {
      network.world.set(entity, Transform, { [field]: turn + value });
      return sentDuring(network, member, 1).length;
    };
    expect([under / 2, under, over, over * 1.5].map(moveTo)).toEqual([0, 0, 1, 0]);
    expect(sentDuring(network, member, SETTLE).map(([kind]) => kind)).toEqual([CHUNK]);
    expect(member.world.get(find(member.world, 1), Transform)[field]).toBe(Math.fround(turn + over * 1.5));
  });

  test('one changed element of an array costs a few bytes', async () => {
    const network = await openNetwork(arena);
    const member = await network.join();
    network.world.resource(Score).tiles[3000] = 9;
    const sent = sentDuring(network, member, SETTLE);
    expect(sent.map(({ length }) => length < 24)).toEqual([true]);
    expect(member.world.resource(Score).tiles[3000]).toBe(9);
  });
});

describe('clients and events', () => {
  test('systems see a client join and leave, and what it owned is destroyed', async () => {
    const network = await openNetwork(arena);
    const log = [];
    network.onStep = () => {
      for (const type of [Joined, Left])
        for (const { client } of eventsOf(network.world, type)) log.push(`${type.name} ${client}`);
    };
    const [first, second] = [await network.join(), await network.join()];
    expect([first.client.number, second.client.number]).toEqual([1, 2]);
    expect(second.client.player).toBe(find(second.world, -2));
    expect(second.world.has(find(second.world, -1), PlayerInput)).toBe(false);
    await first.client.dispose();
    network.run(SETTLE);
    expect([find(network.world, -1), find(second.world, -1)]).toEqual([NO_ENTITY, NO_ENTITY]);
    await network.join();
    expect(log).toEqual(['Joined 1', 'Joined 2', 'Left 1', 'Joined 3']);
  });

  test('a client that comes and goes during a pause leaves nothing behind', async () => {
    const network = await openNetwork(defineGame({ ...declaration, systems: [{ ...admit, whilePaused: false }] }));
    network.world.paused = true;
    await (await network.join()).client.dispose();
    network.run(SETTLE);
    network.world.paused = false;
    network.run();
    expect(network.world.count).toBe(0);
  });

  test("a server's recording replays with no network", async () => {
    const network = await openNetwork(arena, { world: { record: true } });
    const [first, second] = [await network.join(DELAYED), await network.join()];
    first.input = second.input = { moveX: 1, moveY: 0.5 };
    network.run(SETTLE);
    await second.client.dispose();
    network.run(SETTLE);
    const replayed = await openWorld(arena, { replay: network.world.recording() });
    replayed.step(network.world.tick);
    expect([replayed.count, replayed.hash()]).toEqual([1, network.world.hash()]);
  });

  test('a client keeps control across a respawn and a reset', async () => {
    const network = await openNetwork(arena);
    const { world } = network;
    const member = await network.join(DELAYED);
    const expectControl = () => {
      network.run(2 * SETTLE);
      expect(member.client.player).toBe(find(member.world, -1));
      member.input = { moveX: 1 };
      network.run(10);
      member.input = {};
      network.run(2 * SETTLE);
      expect(world.get(find(world, -1), Transform).x).toBe(120);
      expect(describeWorld(member.world)).toEqual(describeWorld(world));
    };
    expectControl();
    world.destroy(find(world, -1));
    network.run(2 * SETTLE);
    expect(member.client.player).toBe(NO_ENTITY);
    world.spawn(...playerParts(1));
    expectControl();
    world.reset();
    expectControl();
  });

  test('a client joins again when the server loads a snapshot', async () => {
    const network = await openNetwork(arena);
    const empty = network.world.save();
    const member = await network.join();
    network.run(SETTLE);
    network.world.load(empty);
    network.run(2 * SETTLE);
    expect(member.client.player).toBe(find(member.world, -1));
    expect(member.client.player).not.toBe(NO_ENTITY);
    expect(describeWorld(member.world)).toEqual(describeWorld(network.world));
  });

  test('an entity that is handed to another client changes hands', async () => {
    const network = await openNetwork(arena);
    const { world } = network;
    const [first, second] = [await network.join(), await network.join()];
    world.destroy(find(world, -2));
    world.set(find(world, -1), Owner, { client: 2 });
    network.run(SETTLE);
    first.input = { moveX: 1 };
    second.input = { moveY: 1 };
    network.run(10);
    first.input = second.input = {};
    network.run(SETTLE);
    expect(first.client.player).toBe(NO_ENTITY);
    expect(first.world.has(find(first.world, -1), Player)).toBe(false);
    for (const each of [world, first.world, second.world]) {
      expect(each.get(find(each, -1), Transform)).toMatchObject({ x: 100, y: 120 });
    }
  });

  test("a client's event names its true sender and the server's entity", async () => {
    const network = await openNetwork(arena);
    network.world.spawnMany(9);
    await network.join();
    const { client, world } = await network.join();
    const heard = [];
    network.onStep = () => heard.push(...eventsOf(network.world, Say));
    client.send(Say({ from: 1, word: 2.5, about: find(world, -1) }));
    expect(() => client.send(Cheat())).toThrow(shoalError('NOT_LISTED', /Cheat.*clientEvents/));
    network.run(SETTLE);
    expect(heard).toEqual([{ from: 2, word: 2.5, about: find(network.world, -1) }]);
  });

  test('a newcomer gets the events from its Joined on, and an event can name an entity that has just died', async () => {
    const greet = defineSerialSystem({
      name: 'greet',
      run: (world) => world.events(Joined).client.forEach((serial) => world.emit(Boom({ serial }))),
    });
    const network = await openNetwork(defineGame({ ...declaration, systems: [admit, greet] }));
    const victim = network.world.spawn(...thing(1));
    await network.join();
    const member = await network.add();
    const heard = [];
    member.onStep = () => heard.push(...eventsOf(member.world, Boom));
    network.run(SETTLE);
    const copy = find(member.world, 1);
    network.world.emit(Boom({ serial: 9, victim }));
    network.world.destroy(victim);
    network.run(SETTLE);
    expect(heard).toEqual([
      { serial: 2, victim: NO_ENTITY },
      { serial: 9, victim: copy },
    ]);
  });

  test('a game cannot replicate inputs, or list the wrong kind of thing', async () => {
    await expect(openNetwork(defineGame({ replicate: { components: [PlayerInput] } }))).rejects.toEqual(
      shoalError('INVALID_DEFINITION', /PlayerInput/),
    );
    expect(() => defineGame({ replicate: { events: [Health] } })).toThrow(
      shoalError('INVALID_ARGUMENT', /events\[0\]/),
    );
  });
});

test('a newcomer to a loaded world does not inherit the player of an earlier client', async () => {
  const [earlier, later] = [await openNetwork(arena), await openNetwork(arena, { graceSeconds: 5 })];
  await earlier.join();
  later.world.load(earlier.world.save());
  const { client, world } = await later.join();
  expect([world.get(client.player, Owner).client, later.world.query({ all: [Owner, Player] }).length]).toEqual([2, 2]);
});
