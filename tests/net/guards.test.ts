// Each test breaks one rule over a link of its own, while an honest client plays on.
import { readFileSync } from 'node:fs';
import { defineComponent, defineGame, Replicated, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { Writer } from '../../src/net/wire/bytes.ts';
import { RELEASE } from '../../src/net/wire/handshake.ts';
import { CHUNK, EVENTS, HELLO, REPORT } from '../../src/net/wire/kinds.ts';
import { shoalError } from '../support/worlds.ts';
import arena, { declaration, find, Health, Say } from './fixtures/arena.ts';
import { eventsOf, LOSSY, openNetwork, PERFECT } from './network.ts';

const FAR_PACKET = 1_000_000;
const NAN = 0x7fc00000;

const packet = (kind, number = FAR_PACKET) => new Writer().u8(kind).varint(number);
/** Up to its inputs: it has heard nothing and acknowledges nothing. */
const report = (number) => packet(REPORT, number).varint(0).varint(0).u8(0);
const event = () => packet(CHUNK).varint(1).u8(EVENTS);

async function withBystander(conditions, options) {
  const network = await openNetwork(arena, options);
  const bystander = await network.join();
  const culprit = await network.join(conditions);
  const expectDropped = (reason, detail = /./) => {
    const xOf = () => network.world.get(find(network.world, -1), Transform).x;
    bystander.input = { moveX: 1 };
    network.run(30);
    expect(xOf()).toBe(160);
    expect(network.drops).toEqual([{ client: 2, reason, detail: expect.stringMatching(detail) }]);
    expect(network.server.clients).toEqual([1]);
    culprit.pace = 1;
    network.run(2);
    expect(culprit.error).toEqual(shoalError('DISCONNECTED', new RegExp(reason)));
  };
  return { network, culprit, expectDropped, send: (message) => culprit.down.onMessage(message) };
}

describe('a bad message drops its sender and changes nothing', () => {
  test.each([
    ['an unknown kind', 'malformed', packet(99)],
    ['a short report', 'malformed', packet(REPORT).u8(0)],
    ['bytes left over', 'malformed', report().u8(0).u16(0).u8(0)],
    ['an endless number', 'malformed', new Writer().u8(REPORT).raw(new Uint8Array(20).fill(255))],
    ['a good input before NaN', 'malformed', report().u8(2).u16(0).u8(1).u8(0).f32(1).u8(1).u8(0).u32(NAN)],
    ['too many inputs', 'malformed', report().u8(33).u16(0).raw(new Uint8Array(33))],
    ['an acknowledgement of nothing', 'malformed', packet(REPORT).varint(0).varint(9999).u8(0).u8(0).u16(0)],
    ['a tick in the future', 'malformed', packet(REPORT).varint(9999).varint(0).u8(0).u8(0).u16(0)],
    ['an event that is not allowed', 'malformed', event().varint(1).u8(0)],
    ['an event with NaN', 'malformed', event().varint(0).u8(2).u32(NAN)],
    ['a chunk far ahead', 'malformed', packet(CHUNK).varint(2001).u8(0)],
    ['1,201 bytes', 'oversized', new Writer().raw(new Uint8Array(1201).fill(REPORT))],
    ['an old packet', 'replayed', report(0).u8(0).u16(0)],
    ['a second hello', 'replayed', new Writer().u8(HELLO)],
  ])('%s', async (_, reason, message) => {
    const { network, send, expectDropped } = await withBystander();
    const hash = network.world.hash();
    send(message.take());
    expect(network.world.hash()).toBe(hash);
    let seen = 0;
    network.onStep = () => (seen += network.world.events(Say).count);
    expectDropped(reason);
    expect(seen).toBe(0);
  });

  test('an event that never ends', async () => {
    const { send, expectDropped } = await withBystander();
    for (const i of [0, 1])
      send(
        packet(CHUNK, FAR_PACKET + i)
          .varint(i * 2)
          .raw(new Uint8Array(1000))
          .take(),
      );
    expectDropped('oversized');
  });
});

describe('limits', () => {
  test('a datagram that is repeated acts once, and a stream of repeats drops its sender', async () => {
    const { network, culprit, send, expectDropped } = await withBystander({ reliable: false });
    const heard = [];
    network.onStep = () => heard.push(...eventsOf(network.world, Say));
    culprit.client.send(Say());
    network.run();
    const recorded = culprit.up.sent.find(([kind]) => kind === CHUNK);
    network.run(10, () => send(recorded));
    expect([heard.length, network.drops]).toEqual([1, []]);
    for (let i = 0; i < 100; i++) send(recorded);
    expectDropped('replayed');
  });

  test('a flood of messages', async () => {
    const { send, expectDropped } = await withBystander();
    for (let i = 0; i < 6000; i++)
      send(
        report(FAR_PACKET + i)
          .u8(0)
          .u16(0)
          .take(),
      );
    expectDropped('flooding', /1,440 messages a second/);
  });

  test('a flood of inputs', async () => {
    const { send, expectDropped } = await withBystander();
    for (let i = 0; i < 40; i++)
      send(
        report(FAR_PACKET + i)
          .u8(32)
          .u16(i * 32)
          .raw(new Uint8Array(32))
          .take(),
      );
    expectDropped('flooding', /240 inputs a second/);
  });

  test('a flood of events, from a client that does not pace itself', async () => {
    const { culprit, expectDropped } = await withBystander(PERFECT, { eventRate: 60 });
    const events = Uint8Array.of(EVENTS, ...new Uint8Array(2 * 61));
    culprit.client.session.connection.send(events);
    expectDropped('flooding', /60 events a second/);
  });

  test('events that the world has no room for wait, and every client has its turn', async () => {
    const network = await openNetwork(arena, { world: { maxEvents: 4 } });
    const members = [await network.join(), await network.join()];
    const heard = [];
    network.onStep = () => heard.push(...eventsOf(network.world, Say).map(({ from, word }) => `${from}:${word}`));
    for (const word of [1, 2, 3, 4]) for (const { client } of members) client.send(Say({ word }));
    network.run(10);
    expect([heard.join(' '), network.drops]).toEqual(['1:1 1:2 2:1 2:2 1:3 1:4 2:3 2:4', []]);
  });

  test('a stall of three seconds, delivered all at once, is no flood', async () => {
    const conditions = { reliable: true, delay: 180 };
    const { network, culprit } = await withBystander();
    culprit.up.conditions = conditions;
    network.run(180, () => conditions.delay--);
    network.run(60);
    expect(network.drops).toEqual([]);
  });

  test('a client that goes quiet', async () => {
    const { network, culprit, expectDropped } = await withBystander(PERFECT, { idleSeconds: 2 });
    culprit.pace = 0;
    network.run(110);
    expect(network.drops).toEqual([]);
    expectDropped('silent', /2 seconds/);
  });

  test('a client that talks but does not read', async () => {
    const { network, culprit } = await withBystander(PERFECT, { idleSeconds: 2 });
    culprit.up.onMessage = undefined;
    network.run(130);
    expect(network.drops).toEqual([{ client: 2, reason: 'slow', detail: 'it read nothing for 2 seconds' }]);
  });

  test('a client for which too much waits, though a large first frame is not held against one', async () => {
    const network = await openNetwork(arena, { maxBufferedBytes: 20_000 });
    network.world.spawnMany(2000, Replicated(), Transform(), Health());
    const member = await network.join(LOSSY);
    network.run(120);
    expect(network.drops).toEqual([]);
    member.up.onMessage = undefined;
    network.run(30, (tick) => network.world.columns(Health).points.fill(tick));
    expect(network.drops).toEqual([{ client: 1, reason: 'slow', detail: expect.stringMatching(/20,000 bytes/) }]);
  });

  test('a congested link is spared loose poses, and is dropped when it is full', async () => {
    const network = await openNetwork(arena);
    network.world.spawnMany(500, Replicated(), Transform(), Velocity({ x: 100 }));
    const { down } = await network.join();
    Object.assign(down, { buffered: 200_000, sent: [] });
    network.run(30);
    expect(down.bytes).toBeLessThan(1000);
    down.buffered = 5_000_000;
    network.run();
    expect(network.drops).toMatchObject([{ reason: 'slow' }]);
  });

  test('connections that never say hello are dropped, and keep nobody out', async () => {
    const network = await openNetwork(arena, { idleSeconds: 1 });
    for (let i = 0; i < 300; i++) network.connect();
    expect(network.drops).toHaveLength(44);
    await network.join();
    network.run(61);
    expect([network.drops.length, network.server.clients]).toEqual([300, [1]]);
  });
});

describe('a client is told', () => {
  async function refusalOf(network, game, conditions) {
    const member = await network.add(conditions, game);
    network.until(() => member.error);
    expect(network.world.count).toBe(network.server.clients.length);
    return member.error;
  }

  test.each([
    [{ components: [] }, /it has the component "Secret"/],
    [{ components: [...declaration.components, defineComponent('Mana')] }, /this client has the component "Mana"/],
    [{ tickRate: 30 }, /at 60 ticks a second.*at 30 ticks a second/],
    [
      { replicate: { ...declaration.replicate, clientEvents: [] }, events: [...declaration.events, Say] },
      /client events \[Say\]/,
    ],
  ])('how its game differs (%#)', async (difference, message) => {
    const error = await refusalOf(await openNetwork(arena), defineGame({ ...declaration, ...difference }), LOSSY);
    expect(error).toEqual(shoalError('GAME_MISMATCH', message));
  });

  test('that it speaks another protocol', async () => {
    const network = await openNetwork(arena);
    const member = await network.add();
    member.client.step();
    member.up.sent[0][5] = 7;
    network.until(() => member.error);
    expect(member.error).toEqual(shoalError('PROTOCOL_MISMATCH', /protocol 2 and the client 7/));
  });

  test('that it runs another release', async () => {
    expect(RELEASE).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
    const network = await openNetwork(arena);
    const member = await network.add();
    member.client.step();
    const [hello] = member.up.sent;
    hello[Buffer.from(hello).indexOf(RELEASE)] = '9'.charCodeAt(0);
    network.until(() => member.error);
    expect(member.error).toEqual(shoalError('PROTOCOL_MISMATCH', /and the client 9\./));
  });

  // A client of protocol 1 sends this hello, and reads a goodbye's reason from its second byte and its text from the fifth.
  test('in a form that every protocol reads', async () => {
    const network = await openNetwork(arena);
    const { down } = network.connect();
    down.onMessage(Uint8Array.of(1, ...Buffer.from('SHOL'), 1, 0, 9, 9, 9, 9, 0));
    const goodbye = Uint8Array.of(2, 2, 0, 0, ...Buffer.from('the server speaks protocol 2 and the client 1'));
    expect(down.sent).toEqual([goodbye]);
    const member = await network.add();
    member.up.onMessage(goodbye);
    network.run();
    expect(member.error).toMatchObject({ code: 'PROTOCOL_MISMATCH', reason: 'protocol' });
  });

  test('that the server is full', async () => {
    const network = await openNetwork(arena, { maxClients: 1 });
    await network.join();
    expect(await refusalOf(network, arena)).toEqual(shoalError('SERVER_FULL'));
  });

  test('why it was kicked', async () => {
    const { network, culprit, expectDropped } = await withBystander();
    network.server.kick(2, 'no camping');
    expectDropped('kicked');
    expect(culprit.error.message).toMatch(/no camping/);
  });

  test('that the server has gone quiet', async () => {
    const network = await openNetwork(arena);
    const { client } = await network.join();
    const stepAlone = () => Array.from({ length: 601 }, () => client.step());
    expect(stepAlone).toThrow(shoalError('DISCONNECTED', /nothing for 10 seconds/));
  });
});
