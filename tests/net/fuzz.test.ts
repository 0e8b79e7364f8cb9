// Real traffic, mutated at random, in both directions. The only outcomes allowed are to carry on and to refuse cleanly.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { childOf, Confine, defineGame, Despawned, LeftView, Owner } from 'shoal-engine';
import { Replicated, Sprite, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { Violation } from '../../src/net/link.ts';
import { Reader, Writer } from '../../src/net/wire/bytes.ts';
import { Catalogue } from '../../src/net/wire/catalogue.ts';
import { readFrame } from '../../src/net/wire/frame.ts';
import { checkHelloHead, readGoodbye, readHello } from '../../src/net/wire/handshake.ts';
import { CHUNK, GOODBYE, HELLO, POSES, REPORT, STATUS } from '../../src/net/wire/kinds.ts';
import { readPoses } from '../../src/net/wire/poses.ts';
import { readReport, writeReport } from '../../src/net/wire/report.ts';
import { readStatus } from '../../src/net/wire/status.ts';
import { Inbox, readChunk } from '../../src/net/wire/stream.ts';
import { checkInput } from '../../src/features/gameplay/input/input.ts';
import { captureWarnings } from '../support/worlds.ts';
import arena, { Boom, declaration, describeWorld, find, Health, Say, Score, Tag } from './fixtures/arena.ts';
import { mutate } from './mutate.ts';
import { openNetwork, PERFECT, seeded } from './network.ts';

/** A network in which every kind of message and record keeps occurring. */
async function busyNetwork() {
  const network = await openNetwork(arena, { maxClients: 1000 });
  const { world } = network;
  const roots = [];
  network.onStep = () => {
    const { tick } = world;
    const root = world.spawn(Replicated(), Tag({ id: tick }), Transform(), Velocity({ x: 90 }), Sprite());
    world.spawn(Transform(), Health({ target: root }), childOf(root));
    if (roots.push(root) > 5) world.destroy(roots.shift());
    world.resource(Score).tiles[tick % 3001]++;
    world.emit(Boom({ victim: root }));
    for (const member of network.members) {
      member.input = { moveX: tick % 2, angle: tick % 3 || undefined, buttons: tick % 2 };
      if (tick % 4 === 0 && !member.error) {
        try {
          member.client.send(Say({ word: tick }));
        } catch (error) {
          member.error = error;
        }
      }
    }
  };
  return network;
}

/** Counts the values in something decoded. */
function sizeOf(value) {
  if (typeof value !== 'object' || ArrayBuffer.isView(value) || 'shape' in value) return 1;
  return Object.values(value).reduce((sum, item) => sum + sizeOf(item), 1);
}

test('every decoder gives a result in proportion to its message, or a violation', async () => {
  const network = await busyNetwork();
  const { up, down } = await network.join();
  network.run(30);
  network.server.kick(1);
  const catalogue = new Catalogue(network.world.simulation.context);
  const decoders = {
    [HELLO]: (from) => (checkHelloHead(from), readHello(new Reader(readChunk(from).payload), catalogue)),
    [GOODBYE]: readGoodbye,
    [REPORT]: (from) => (from.varint(), readReport(from)),
    [STATUS]: (from) => readStatus(from, catalogue),
    [POSES]: (from) => (from.varint(), readPoses(from)),
    [CHUNK]: (from) => readFrame(new Reader(readChunk(from).payload.subarray(1)), catalogue),
  };
  const random = seeded(1);
  for (const [kind, decode] of Object.entries(decoders)) {
    const samples = [...(kind == CHUNK ? [] : up.sent), ...down.sent].filter((message) => message[0] == kind);
    let [refused, worst] = [0, 0];
    for (let i = 0; i < 8000; i++) {
      const bytes = mutate(samples[i % samples.length].subarray(1), random);
      try {
        worst = Math.max(worst, sizeOf(decode(new Reader(bytes))) / (bytes.length + 8));
      } catch (thrown) {
        if (!(thrown instanceof Violation)) throw thrown;
        refused++;
      }
    }
    expect(worst).toBeLessThan(8);
    expect(refused).toBeGreaterThan(0);
    expect(refused).toBeLessThan(8000);
  }
});

test('reports carry any inputs unchanged', () => {
  const random = seeded(2);
  const maybe = () => [undefined, 0, 1, random() * 1e6 - 5e5][Math.floor(random() * 4)];
  for (let i = 0; i < 300; i++) {
    const inputs = Array.from({ length: i % 33 }, (_, at) => {
      const floats = ['moveX', 'moveY', 'angle', 'aimX', 'aimY', 'x', 'y'].map((key) => [key, maybe()]);
      return checkInput({ sequenceId: (65_520 + at) & 0xffff, buttons: maybe() | 0, ...Object.fromEntries(floats) });
    });
    const bytes = writeReport(new Writer(), i, new Inbox(1), inputs).take();
    expect(readReport(new Reader(bytes)).inputs).toEqual(inputs);
  }
});

test.each(['up', 'down'])('mutated traffic going %s harms only its own connection', async (direction) => {
  captureWarnings();
  const network = await busyNetwork();
  const bystander = await network.join();
  const random = seeded(3);
  const errors = new Set();
  for (let i = 0; i < 150; i++) {
    const member = await network.add({ reliable: i % 2 === 0 }, arena, { capacity: 256 });
    const end = member[direction];
    const send = end.send.bind(end);
    end.send = (message) => send(random() < 0.1 ? mutate(message, random).subarray(0, 1200) : message);
    for (let tick = 0; tick < 60 && !member.error; tick++) network.run();
    if (member.error) errors.add(member.error.code);
    network.members.pop();
    await member.client.dispose();
  }
  expect(errors).toContain('DISCONNECTED');
  const clean = ['DISCONNECTED', 'GAME_MISMATCH', 'PROTOCOL_MISMATCH', 'SERVER_FULL', 'INVALID_LINK', 'CAPACITY'];
  expect([...errors].filter((code) => !clean.includes(code))).toEqual([]);

  network.onStep = undefined;
  bystander.input = {};
  for (const row of network.world.query({ all: [Velocity] }))
    network.world.remove(network.world.entityAt(row), Velocity);
  network.run(700);
  expect(network.server.clients).toEqual([1]);
  expect(describeWorld(bystander.world)).toEqual(describeWorld(network.world));
});

test.each(['up', 'down'])(
  'mutated credentials, tickets and views going %s harm only their own connection',
  async (direction) => {
    captureWarnings();
    const game = defineGame({
      ...declaration,
      events: [LeftView, Despawned],
      replicate: { ...declaration.replicate, view: { width: 60, height: 60 } },
    });
    const network = await openNetwork(game, {
      maxClients: 1000,
      graceSeconds: 1,
      admit: ({ token }) => token.length > 0,
    });
    const { world } = network;
    for (let id = 1; id <= 40; id++) {
      const moving = [Velocity({ x: 30 * id, y: 900 }), Confine.bounce()];
      world.spawn(
        Replicated(),
        Tag({ id }),
        Transform({ x: 20 * id }),
        Health({ target: find(world, id - 1) }),
        ...moving,
      );
    }
    const bystander = await network.add(PERFECT, game, { token: 'honest' });
    const random = seeded(4);
    const garble = (end) => {
      const send = end.send.bind(end);
      const rate = () => (end.sent.length < 4 ? 0.2 : 0.05);
      end.send = (message) => send(random() < rate() ? mutate(message, random).subarray(0, 1200) : message);
    };
    const [errors, returns] = [new Set(), new Set()];
    for (let i = 0; i < 80; i++) {
      const conditions = { reliable: i % 2 === 0 };
      const reconnect = () => (garble(Object.assign(member, network.connect(conditions))[direction]), member.up);
      const member = await network.add(conditions, game, { capacity: 256, token: 'k'.repeat(i * 40), reconnect });
      garble(member[direction]);
      for (let tick = 0; tick < 60 && !member.error; tick++) {
        if (tick === 20) member.up.cut();
        if (tick > 21 && member.client.ready && !member.client.reconnecting) returns.add(i);
        network.run();
        await nextTurn();
      }
      if (member.error) errors.add(member.error.code);
      network.members.pop();
      await member.client.dispose();
    }
    const clean = ['DISCONNECTED', 'GAME_MISMATCH', 'PROTOCOL_MISMATCH', 'NOT_ADMITTED', 'INVALID_LINK', 'CAPACITY'];
    expect([...errors].filter((code) => !clean.includes(code))).toEqual([]);
    expect([errors.has('DISCONNECTED'), returns.size > 0]).toEqual([true, true]);
    network.run(700);
    expect([bystander.error, network.server.clients]).toEqual([undefined, [bystander.client.number]]);
    expect(world.query({ all: [Owner] })).toHaveLength(1);
  },
);
