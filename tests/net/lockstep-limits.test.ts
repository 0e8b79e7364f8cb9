// Lockstep's messages and events' lists: damaged at random, and made to break each limit.
import { gzip } from 'pako';
import { defineEvent, defineGame, entityListField, Replicated, textField } from 'shoal-engine';
import { expect, test } from 'vitest';
import { Violation } from '../../src/net/link.ts';
import { Digest } from '../../src/net/lockstep/digest.ts';
import { PART, STATE, TICKS, writeDifference } from '../../src/net/lockstep/messages.ts';
import { compressPart, expandPart } from '../../src/net/lockstep/parts.ts';
import { SealedTicks, Sealer, shapesOf } from '../../src/net/lockstep/sealed-ticks.ts';
import { Reader, Writer } from '../../src/net/wire/bytes.ts';
import { EVENTS } from '../../src/net/wire/kinds.ts';
import { Shape } from '../../src/net/wire/shape.ts';
import { captureWarnings, openWorld, shoalError } from '../support/worlds.ts';
import { declaration as arenaDeclaration, find, Tag } from './fixtures/arena.ts';
import skirmish, { Chat, Order } from './fixtures/skirmish.ts';
import { expectInStep, openMatch } from './lockstep-support.ts';
import { mutate } from './mutate.ts';
import { eventsOf, LOSSY, openNetwork, seeded } from './network.ts';

const SMALL = { world: { capacity: 256, params: { units: 5 } }, maxClients: 1000 };
const connectionOf = ({ client }) => client.session.connection;
const hostsEnd = ({ network }) => [...network.server.connections].at(-1);

test('any list crosses the wire unchanged, and 5,000 units in row order take a byte each or less', () => {
  const random = seeded(1);
  const shape = new Shape(Order.list);
  const encode = (units) => {
    const [out, { values }] = [new Writer(), Order({ from: 1, units, x: 2, y: 3 })];
    shape.write(out, shape.wordsOf(values));
    const bytes = out.take();
    expect(shape.valuesOf(shape.merge(shape.read(new Reader(bytes)))).join()).toBe(values.join());
    expect(bytes.length).toBeLessThanOrEqual(shape.maxBytes);
    return bytes.length;
  };
  for (let i = 0; i < 200; i++) {
    let last = 0;
    const next = () =>
      [last + 1, last + 1, last, 2 ** 22 - 1, 2 ** 32 - 1, random() * 2 ** 32][Math.floor(random() * 6)];
    encode(Array.from({ length: i }, () => (last = next() >>> 0)));
  }
  encode(Array.from({ length: 10_000 }, (_, i) => (i % 2 ? 2 ** 31 : 2 ** 32 - 2)));
  expect(encode(new Array(10_000).fill(0))).toBeLessThan(30);
  expect(encode(Array.from({ length: 5000 }, (_, i) => 2 ** 22 + i))).toBeLessThan(30);
  expect(encode(Array.from({ length: 5000 }, (_, i) => 2 ** 22 + 7 * i))).toBeLessThan(5030);
});

test('without lockstep, lists and texts go both ways, in the handles of whoever gets them', async () => {
  const Call = defineEvent('Call', { text: textField(), units: entityListField(3000) });
  const replicate = { ...arenaDeclaration.replicate, events: [Call], clientEvents: [Call] };
  const network = await openNetwork(defineGame({ ...arenaDeclaration, replicate }));
  const { world } = network;
  world.spawnMany(9);
  const units = Array.from({ length: 2000 }, (_, id) => world.spawn(Replicated(), Tag({ id: id + 1 })));
  const member = await network.join(LOSSY);
  const heard = [];
  network.onStep = () => heard.push(...eventsOf(world, Call));
  member.onStep = () => heard.push(...eventsOf(member.world, Call));
  const local = member.world.query({ all: [Tag] }).map((row) => member.world.entityAt(row));
  const sent = local.filter((unit) => member.world.get(unit, Tag).id > 0).reverse();
  member.client.send(Call({ text: 'à moi 🐟', units: sent }));
  network.until(() => heard.length === 2);
  expect(find(member.world, 1)).not.toBe(units[0]);
  expect(heard.map(({ text, units }) => [text, [...units]])).toEqual([
    ['à moi 🐟', units.toReversed()],
    ['à moi 🐟', [...sent]],
  ]);
});

test('damaged ticks and parts give a result within their limits, or a violation', async () => {
  const world = await openWorld(skirmish);
  const sealer = new Sealer(world.simulation);
  for (let tick = 0; tick < 3; tick++) {
    world.inputToSlot(tick % 2, { sequenceId: tick, moveX: tick, buttons: 5 });
    world.emit(tick === 1 ? Chat({ text: 'héllo' }) : Order({ units: [2 ** 22, 2 ** 22 + 1, 2 ** 23 + 9], x: 1 }));
    sealer.open(tick === 2);
    sealer.close(tick === 2 ? 7 : undefined);
  }
  const shapes = shapesOf(world.simulation);
  const receiver = {
    pause() {},
    input: (_, { moveX }) => Number.isFinite(moveX) || expect.unreachable(),
    event: (_, values) => values.length <= 10_004 || expect.unreachable(),
  };
  const readTicks = (bytes) => {
    for (const ticks = new SealedTicks(new Reader(bytes), shapes); ticks.left > 0;) ticks.readNext(receiver);
  };
  const part = world.save().subarray(0, 512);
  const random = seeded(2);
  for (const [sample, decode, count] of [
    [sealer.take().subarray(1), readTicks, 8000],
    [compressPart(part), (bytes) => expandPart(bytes, new Uint8Array(part.length)), 1000],
  ]) {
    decode(sample);
    let refused = 0;
    for (let i = 0; i < count; i++) {
      try {
        decode(mutate(sample, random));
      } catch (thrown) {
        if (!(thrown instanceof Violation)) throw thrown;
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(0);
    expect(refused).toBeLessThan(count);
  }
});

test.each(['up', 'down'])('damaged traffic going %s harms only its own connection', async (direction) => {
  captureWarnings();
  const match = await openMatch(skirmish, SMALL);
  const { network } = match;
  const bystander = await match.join();
  const random = seeded(3);
  const errors = new Set();
  for (let i = 0; i < 24; i++) {
    const member = await match.enter({ reliable: i % 2 === 0 });
    const end = member[direction];
    const send = end.send.bind(end);
    end.send = (message) => send(random() < 0.06 ? mutate(message, random).subarray(0, 1200) : message);
    member.input = { moveY: 1, angle: i };
    member.onStep = () => {
      // A difference, so that mending is among the traffic.
      if (member.client.ready) member.world.random();
      member.client.send(random() < 0.5 ? Chat({ text: 'hello' }) : Order({ units: [2 ** 22 + 1, 2 ** 22 + 2] }));
    };
    for (let tick = 0; tick < 70 && !member.error; tick++) network.run();
    if (member.error) errors.add(member.error.code);
    network.members.pop();
    network.server.kick(member.client.number);
    await member.client.dispose();
  }
  expect(errors).toContain('DISCONNECTED');
  const clean = ['DISCONNECTED', 'GAME_MISMATCH', 'PROTOCOL_MISMATCH', 'SERVER_FULL', 'BAD_SNAPSHOT', 'SYSTEM_FAILED'];
  expect([...errors].filter((code) => !clean.includes(code))).toEqual([]);
  match.desyncs = match.desyncs.filter(({ client }) => client === 1);
  expectInStep(match, [bystander]);
});

const difference = (world, tick) =>
  writeDifference(new Writer(), { tick, hashes: new Digest(world.simulation).take() }).take();

test.each([
  ['an unknown kind', () => Uint8Array.of(9), 'malformed'],
  ['a list that is too long', () => new Writer().u8(EVENTS).u8(0).u8(2).u32(10_001).take(), 'malformed'],
  ['a run past the end of its list', () => new Writer().u8(EVENTS).u8(0).u8(2).u32(2).u8(1).u8(5).take(), 'malformed'],
  [
    'a text that is too long',
    () => new Writer().u8(EVENTS).u8(1).u8(2).u32(257).raw(new Uint8Array(257)).take(),
    'malformed',
  ],
  ['a difference from a digest that was never taken', (world) => difference(world, 6000), 'malformed'],
  ['a difference that is cut short', (world) => difference(world, 60).subarray(0, 40), 'malformed'],
  ['a message longer than any event', () => new Uint8Array(62_000), 'oversized'],
])('a client that sends %s is dropped', async (_, message, reason) => {
  const match = await openMatch(skirmish, SMALL);
  const member = await match.join();
  connectionOf(member).send(message(member.world));
  match.network.until(() => member.error);
  expect(match.network.drops).toEqual([expect.objectContaining({ client: 1, reason })]);
});

test('ten orders of 10,000 units a second are taken as they come', async () => {
  const match = await openMatch(skirmish, SMALL);
  const member = await match.join();
  const order = Order({ units: Array.from({ length: 10_000 }, (_, i) => 2 ** 22 + i) });
  let heard = 0;
  match.network.onStep = () => (heard += match.world.events(Order).count);
  match.network.run(60, (tick) => tick % 6 === 0 && member.client.send(order));
  expect([heard, match.network.drops]).toEqual([10, []]);
});

test('a client that keeps claiming a difference gets one state for each digest', async () => {
  const match = await openMatch(skirmish, SMALL);
  const member = await match.join();
  const { network, world } = match;
  let saves = 0;
  const save = world.save.bind(world);
  world.save = () => (saves++, save());
  network.run(200, () => connectionOf(member).send(difference(world, world.tick - (world.tick % 60))));
  expect([saves, member.error]).toEqual([3, undefined]);
});

const head = (bytes) => new Writer().u8(STATE).varint(1).varint(bytes).u8(0).take();
const partOf = (bytes) => Uint8Array.of(PART, ...gzip(new Uint8Array(bytes)));

test.each([
  ['a state of more than 1 GiB', [head(2 ** 30 + 1)], 'DISCONNECTED', /1 GiB/],
  ['a state within a state', [head(64), head(64)], 'DISCONNECTED', /out of turn/],
  ['a part of no state', [partOf(64)], 'DISCONNECTED', /out of turn/],
  ['a part that expands too far', [head(64), partOf(2 ** 22)], 'DISCONNECTED', /too long/],
  ['a part that is too short', [head(64), partOf(60)], 'DISCONNECTED', /too short/],
  ['a state that is no snapshot', [head(64), partOf(64)], 'BAD_SNAPSHOT', /./],
  ['more ticks than bytes', [Uint8Array.of(TICKS, 99, 0)], 'DISCONNECTED', /number of ticks/],
])('a client that is sent %s says so', async (_, messages, code, detail) => {
  const match = await openMatch(skirmish, SMALL);
  const member = await match.join();
  for (const message of messages) hostsEnd(match).send(message);
  match.network.until(() => member.error);
  expect(member.error).toEqual(shoalError(code, detail));
});
