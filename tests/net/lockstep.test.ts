import { defineGame, defineSerialSystem, Disconnected, Joined, Left, Owner, Transform } from 'shoal-engine';
import { Camera, Child, childOf, Player } from 'shoal-engine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ownerOf } from '../../src/features/gameplay/replication/departures.ts';
import { captureWarnings, openWorld, shoalError, workerFor } from '../support/worlds.ts';
import skirmish, { Chat, declaration, Order, Restart, SPEED, Tally, Unit } from './fixtures/skirmish.ts';
import { expectInStep, openMatch } from './lockstep-support.ts';
import { DELAYED, eventsOf, LOSSY, PERFECT, seeded } from './network.ts';

const unitsOf = (world) => world.query({ all: [Unit] }).map((row) => world.entityAt(row));
const withSystem = (run, more = {}) =>
  defineGame({
    ...declaration,
    ...more,
    systems: [...declaration.systems, defineSerialSystem({ name: 'extra', run })],
  });

/** Every field of an input that a page's controls give, changing in every tick. */
function wildInput(random) {
  const [moveX, moveY, angle, aimX, aimY] = [0, 0, 0, 0, 0].map(() => random() * 2 - 1);
  return { moveX, moveY, angle, aimX, aimY, buttons: Number(random() < 0.01) };
}

test.each([
  ['a perfect link', PERFECT, 10],
  ['delay', DELAYED, 20],
  ['delay, jitter and loss', LOSSY, 90],
])("over %s, clients that come late have the host's hash at every tick", async (_, conditions, maxLag) => {
  const match = await openMatch(skirmish, { world: { seed: 77, params: { units: 150 } } });
  const { network, world } = match;
  const random = seeded(1);
  const play = () => {
    for (const member of network.members) {
      member.input = wildInput(random);
      if (random() > 0.03 || !member.client.ready) continue;
      member.client.send(Order({ units: unitsOf(member.world).filter(() => random() < 0.5), x: random() * 50 }));
    }
  };
  for (let i = 0; i < 3; i++) {
    await match.enter(conditions);
    network.run(130, play);
  }
  expectInStep(match, network.members, maxLag);
  expect(Math.max(...world.columns(Unit).orders)).toBeGreaterThan(3);
  expect(unitsOf(world).at(-1) % 2 ** 22).toBeGreaterThan(160);
  for (const { client } of network.members) {
    expect(world.get(client.player, Owner)).toEqual({ client: client.number });
    expect(world.get(client.player, Transform).rotation).not.toBe(0);
  }
});

test('the same module runs alone, and a client on its own workers follows a host with none', async () => {
  const options = { capacity: 12_000, params: { units: 9000 } };
  const [alone, plain] = await Promise.all(
    [skirmish, defineGame({ ...declaration, replicate: undefined })].map((game) =>
      openWorld({ ...game, events: [Order, Restart] }, options),
    ),
  );
  for (const world of [alone, plain]) world.step(3);
  expect(alone.hash()).toBe(plain.hash());

  const match = await openMatch(skirmish, { world: options });
  const worker = workerFor(new URL('./fixtures/skirmish-worker.ts', import.meta.url));
  const member = await match.join(PERFECT, { threads: 2, worker });
  member.client.send(Order({ units: unitsOf(member.world).slice(0, 5000), x: 9 }));
  match.network.run(70);
  expectInStep(match, [member]);
  expect(Math.max(...match.world.columns(Unit).orders)).toBe(1);
});

test('four players who change every field of their input in every tick cost each other under 8 kB a second', async () => {
  const { network, join } = await openMatch();
  const random = seeded(2);
  for (let i = 0; i < 4; i++) await join(DELAYED);
  const [{ up, down }] = network.members;
  up.sent.length = down.sent.length = 0;
  network.run(120, () => network.members.forEach((member) => (member.input = wildInput(random))));
  expect(down.bytes / 2).toBeGreaterThan(4 * 60 * 20);
  expect(down.bytes / 2).toBeLessThan(8000);
  expect(up.bytes / 2).toBeLessThan(2500);
});

test('every machine hears each event once, with its sender, and a joiner hears its own Joined', async () => {
  const heard = new Map();
  const game = withSystem((world) => {
    const now = [Joined, Chat, Left].flatMap((type) => eventsOf(world, type).map((each) => [type.name, each]));
    heard.set(world, [...(heard.get(world) ?? []), ...now]);
  });
  const match = await openMatch(game);
  const [first, second] = [await match.join(LOSSY), await match.join(PERFECT)];
  second.client.send(Chat({ from: 1, text: 'grüß 🐟' }));
  match.network.run(10);
  match.world.emit(Chat({ text: 'from the host' }));
  match.network.run(10);
  match.network.server.kick(2);
  match.network.run(150);
  const all = [
    ['Joined', { client: 1 }],
    ['Joined', { client: 2 }],
    ['Chat', { from: 2, text: 'grüß 🐟' }],
    ['Chat', { from: 0, text: 'from the host' }],
    ['Left', { client: 2 }],
  ];
  expect([heard.get(match.world), heard.get(first.world)]).toEqual([all, all]);
  expect(heard.get(second.world).slice(0, 2)).toEqual(all.slice(1, 3));
  expect(first.world.query({ all: [Owner] })).toHaveLength(2);
  expectInStep(match, [first], 90);
});

test("a pause, a reset by a system, and the host's own input, reset and load all reach the clients", async () => {
  const match = await openMatch(skirmish, { world: { seed: 5, params: { units: 30 }, record: true } });
  const { network, world } = match;
  const member = await match.join(DELAYED);
  const saved = world.save();
  const changes = [
    () => (world.paused = true),
    () => (world.paused = false),
    () => world.inputToSlot(0, { sequenceId: 40, moveY: 1 }),
    () => member.client.send(Restart()),
    () => world.reset({ units: 50 }),
    () => member.client.send(Restart()),
    () => world.load(saved),
  ];
  for (const change of changes) {
    change();
    network.onStep();
    network.run(71);
    expectInStep(match, [member], 20);
    expect(member.world.tick).toBeLessThanOrEqual(world.tick);
    expect([member.world.paused, member.world.has(member.client.player, Owner)]).toEqual([world.paused, true]);
  }
  const replay = await openWorld(skirmish, { replay: world.recording() });
  replay.step(replay.replayTicksLeft);
  expect(replay.hash()).toBe(world.hash());
});

test.each([
  ['Tally.heat', (world) => (world.resource(Tally).heat[3] = 1)],
  ['Transform.z', (world, ship) => world.set(ship, Transform, { z: 1 })],
  ['(entities)', (world) => world.spawn()],
])('a difference in %s is named, and mended within three seconds', async (column, spoil) => {
  const warnings = captureWarnings();
  const match = await openMatch(skirmish, { world: { params: { units: 0 } } });
  const [spoilt, bystander] = [await match.join(DELAYED), await match.join(DELAYED)];
  match.network.until(() => spoilt.world.tick > 60);
  spoil(spoilt.world, spoilt.client.player);
  match.network.run(180);
  expect(match.desyncs.splice(0)).toEqual([expect.objectContaining({ client: 1, tick: 120, column })]);
  expect(warnings).toEqual([expect.stringContaining(`at tick 120, first in ${column},`)]);
  expect([spoilt.client.corrections, spoilt.differences.splice(0).length > 0]).toEqual([1, true]);
  match.network.run(130);
  expect([spoilt.differences, spoilt.client.corrections]).toEqual([[], 1]);
  expectInStep(match, [bystander], 20);
});

test('an edit of the host reaches the clients by mending, and is warned of once', async () => {
  const warnings = captureWarnings();
  const { network, world, join } = await openMatch(skirmish, { onDesync: undefined });
  const member = await join(LOSSY);
  for (const value of [1, 2]) {
    world.resource(Tally).heat[0] = value;
    network.until(() => member.world.resource(Tally).heat[0] === value, 300);
  }
  expect(warnings.filter((warning) => /client 1 differed .* Tally.heat/.test(warning))).toHaveLength(1);
});

test('a joiner sees its progress while the others play on, and the state is compressed', async () => {
  const setup = (world) => {
    for (let i = 0; i < 30_000; i++) world.spawn(Transform({ x: world.random(), y: world.random() }), Unit());
  };
  const match = await openMatch(
    withSystem(() => {}, { setup }),
    { world: { capacity: 32_000 } },
  );
  const { network, world } = match;
  network.onStep = undefined;
  const first = await match.join();
  const late = await match.enter(LOSSY);
  const [progress, lags] = [[], []];
  first.onStep = () => lags.push(world.tick - first.world.tick);
  late.onStep = () => progress.push(late.client.progress);
  network.until(() => late.client.ready);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect([progress[0], progress.at(-1)]).toEqual([0, 1]);
  expect(new Set(progress).size).toBeGreaterThan(2);
  expect(Math.max(...lags)).toBeLessThan(12);
  expect(first.down.bytes).toBeLessThan(world.save().length * 0.7);
});

test('a client that is stopped or seldom stepped stalls nobody, and catches up', async () => {
  const match = await openMatch(skirmish, { world: { params: { units: 20 } } });
  const [steady, hidden] = [await match.join(), await match.join()];
  for (const pace of [0, 1 / 60, 0.5]) {
    hidden.pace = pace;
    match.network.run(300);
    expectInStep(match, [steady]);
    hidden.pace = 1;
    match.network.run(200);
    expectInStep(match, [steady, hidden]);
  }
});

test('a client that cannot keep up is told so, and one that can catch up is not', async () => {
  let [now, slowWorld, tickMs] = [0, undefined, 0];
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const game = withSystem((world) => void (world === slowWorld && (now += tickMs)));
  const match = await openMatch(game, { world: { params: { units: 0 } } });
  const [steady, slow] = [await match.join(), await match.join()];
  slowWorld = slow.world;
  // It steps once in 50 ms. At 12 ms a tick it runs five ticks while the host runs three.
  [tickMs, slow.pace] = [12, 0];
  match.network.run(540);
  slow.pace = 1 / 3;
  match.network.run(1000);
  expectInStep(match, [steady, slow], 40);
  tickMs = 25;
  match.network.until(() => slow.error);
  expect(slow.error).toEqual(shoalError('TOO_SLOW', /\d+ seconds behind/));
  expectInStep(match, [steady]);
});

test('a client whose link breaks gets its ship back, and the state that it missed', async () => {
  const match = await openMatch(defineGame({ ...declaration, events: [Disconnected] }), { graceSeconds: 10 });
  const { network, world } = match;
  const other = await match.join();
  const member = await match.join(DELAYED, { reconnect: () => network.connect(LOSSY).up });
  const ship = member.client.player;
  member.input = { moveY: 1 };
  network.run(150);
  member.up.cut();
  await network.settle(() => member.client.reconnecting);
  await network.settle(() => !member.client.reconnecting);
  const { y } = world.get(ship, Transform);
  network.run(150);
  expect(member.client.player).toBe(ship);
  expect(world.get(ship, Transform).y - y).toBeGreaterThan(SPEED);
  expectInStep(match, [other, member], 90);
});

test.each([{ capacity: 5000 }, { maxContacts: 9 }, { maxEvents: 9 }, { maxCommandBytes: 9 }])(
  "a client with %o is refused, with the host's values, before the game hears of it",
  async (options) => {
    const match = await openMatch(skirmish, { world: { capacity: 3000, maxEvents: 1234 } });
    const member = await match.enter(PERFECT, { maxEvents: 1234, ...options });
    match.network.until(() => member.error);
    expect(member.error).toEqual(shoalError('GAME_MISMATCH', /capacity: 3000, .* maxEvents: 1234/));
    expect((await match.join(PERFECT, member.error.limits)).client.number).toBe(1);
  },
);

test('a game that differs in anything else gives no limits to retry with', async () => {
  const match = await openMatch();
  const game = defineGame({ ...declaration, replicate: { ...declaration.replicate, lockstep: false } });
  const member = await match.enter(PERFECT, { game, capacity: 9 });
  match.network.until(() => member.error);
  expect(member.error).toEqual(shoalError('GAME_MISMATCH', /lockstep/));
  expect(member.error.limits).toBeUndefined();
  expect(() => defineGame({ replicate: { lockstep: 1 } })).toThrow(shoalError('INVALID_ARGUMENT', /lockstep/));
});

test('an order that names dead or false entities reaches the game with NO_ENTITY for them', async () => {
  const heard = [];
  const match = await openMatch(withSystem((world) => void heard.push(...world.events(Order).units)));
  const { client } = await match.join();
  const dead = client.player + 2 ** 22;
  client.send(Order({ units: [client.player, dead, 5] }));
  match.network.until(() => heard.length > 0);
  expect([...heard[0]]).toEqual([client.player, 0, 0]);
});

test("a departed player's kept camera is nobody's, also for a later joiner, until it is given away", async () => {
  const keep = (world) => {
    for (const client of world.events(Joined).client) {
      const ship = world.query({ all: [Player] }).find((row) => world.columns(Owner).client[row] === client);
      if (client === 1) world.spawn(Camera({ priority: 9 }), childOf(world.entityAt(ship)));
    }
    const [camera] = world.query({ all: [Camera, Child] });
    if (world.events(Left).count > 0) world.remove(world.parentOf(world.entityAt(camera)), Owner);
    if (world.events(Chat).count > 0) world.add(world.parentOf(world.entityAt(camera)), Owner({ client: 2 }));
  };
  const match = await openMatch(withSystem(keep), { world: { params: { units: 0 } } });
  const ownerIn = ({ world }) => ownerOf(world.simulation.context.table, world.query({ all: [Camera, Child] })[0]);
  const [, other] = [await match.join(), await match.join()];
  expect(ownerIn(other)).toBe(1);
  match.network.server.kick(1);
  const late = await match.join();
  expect([other, late].map(ownerIn)).toEqual([-1, -1]);
  other.client.send(Chat());
  match.network.run(70);
  expect([other, late].map(ownerIn)).toEqual([2, 2]);
  expectInStep(match, [other, late]);
});
