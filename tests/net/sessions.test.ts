// Who gets in, who gets back in, and what a faulty link costs.
import { defineEvent, defineGame, Disconnected, intField, Joined, Left, NO_ENTITY, PlayerInput } from 'shoal-engine';
import { Reconnected, Replicated, senderField, Transform } from 'shoal-engine';
import { createClient } from 'shoal-engine/net';
import { describe, expect, test, vi } from 'vitest';
import { defineFeature } from '../../src/core/plugins/feature.ts';
import { Writer } from '../../src/net/wire/bytes.ts';
import { Catalogue } from '../../src/net/wire/catalogue.ts';
import { encodeHello, writeHelloHead } from '../../src/net/wire/handshake.ts';
import { REPORT } from '../../src/net/wire/kinds.ts';
import { shoalError } from '../support/worlds.ts';
import { Cheat, declaration, describeWorld, find, Say, Score, Tag } from './fixtures/arena.ts';
import { DELAYED, eventsOf, LOSSY, openNetwork, PERFECT } from './network.ts';

const Account = defineEvent('Account', { client: senderField(), id: intField() });
const game = defineGame({ ...declaration, events: [Cheat, Account, Disconnected, Reconnected] });
const LINKS = [
  ['a reliable link', DELAYED],
  ['a lossy link', LOSSY],
];

/** `log` has what the game was told of its clients. */
async function open(options) {
  const network = await openNetwork(game, options);
  const log = [];
  network.onStep = () => {
    for (const type of [Joined, Account, Disconnected, Reconnected, Say, Left]) {
      for (const event of eventsOf(network.world, type)) log.push(`${type.name} ${Object.values(event).slice(0, 2)}`);
    }
  };
  /** A client that reconnects while `member.isOffline` is false. */
  const enter = async (conditions = PERFECT, token = undefined) => {
    const reconnect = () => {
      if (member.isOffline) throw new Error('offline');
      return Object.assign(member, network.connect(conditions)).up;
    };
    const member = await network.add(conditions, game, { token, reconnect });
    await network.settle(() => member.client.player !== NO_ENTITY || member.error);
    return member;
  };
  const wait = (ticks) => network.settle(() => ticks-- === 0, Infinity);
  return { network, log, enter, wait };
}

describe('admit', () => {
  test.each(LINKS)('sees a token of the greatest size over %s, and gives the game an identity', async (_, link) => {
    const token = 'é'.repeat(2048);
    const admit = vi.fn(async () => ({ identity: Account({ id: 77, client: 9 }) }));
    const { network, log, enter } = await open({ admit });
    await enter(link, token);
    expect(admit.mock.calls).toEqual([[{ token, request: undefined }]]);
    network.world.reset();
    network.run();
    expect(log).toEqual(['Joined 1', 'Account 1,77', 'Joined 1', 'Account 1,77']);
  });

  test('is asked about a client that has no token', async () => {
    const { network } = await open({ admit: ({ token }) => token === '' });
    const { client } = await network.add();
    await network.settle(() => client.ready);
    expect(client.number).toBe(1);
  });

  test.each([
    [() => ({ refuse: 'you are banned' }), /: you are banned\.$/, /banned/],
    [() => false, /did not admit/, /did not admit/],
    [() => Promise.reject(new Error('database at 10.0.0.5')), /could not check this client\.$/, /10\.0\.0\.5/],
    [() => {}, /could not check/, /must be true, false or a plain object/],
    [() => Promise.reject(new Error('no database')).catch((error) => error), /could not check/, /no database/],
    [() => new Response('', { status: 401 }), /could not check/, /plain object/],
    [() => new Map(), /could not check/, /plain object/],
    [() => 'yes', /could not check/, /plain object/],
    [() => ({ refused: 'misspelt' }), /could not check/, /no option "refused"/],
    [() => ({ account: undefined }), /could not check/, /"account" must be a string/],
    [() => ({ identity: defineEvent('Stray')() }), /could not check/, /NOT_LISTED.*Stray/],
    [() => new Promise(() => {}), /no answer in 2 seconds/, /no answer/],
  ])('refuses with %s', async (admit, told, logged) => {
    const { network, log, enter } = await open({ admit, idleSeconds: 2 });
    expect((await enter(LOSSY, 'key')).error).toEqual(shoalError('NOT_ADMITTED', told));
    expect(network.drops).toEqual([{ client: 0, reason: 'refused', detail: expect.stringMatching(logged) }]);
    expect(log).toEqual([]);
  });

  test('holds nobody else up, and seats nobody who has gone meanwhile', async () => {
    let answer;
    const admit = ({ token }) => token === 'quick' || new Promise((resolve) => (answer = resolve));
    const { network, log, enter, wait } = await open({ admit });
    const slow = await network.add(PERFECT, game, { token: 'slow' });
    await enter(PERFECT, 'quick');
    slow.up.cut();
    answer(true);
    await wait(10);
    expect([log, network.server.clients]).toEqual([['Joined 1'], [1]]);
  });

  test("an account's next client takes over its seat, even on a full server", async () => {
    const { network, log, enter, wait } = await open({
      admit: ({ token }) => ({ account: token }),
      maxClients: 1,
      graceSeconds: 5,
    });
    const first = await enter(PERFECT, 'ann');
    await wait(200);
    const second = await enter(PERFECT, 'ann');
    expect((await enter(PERFECT, 'bob')).error).toEqual(shoalError('SERVER_FULL'));
    expect(first.error).toEqual(shoalError('DISCONNECTED', /replaced/));
    second.input = { moveX: 1 };
    await wait(30);
    expect(network.world.get(find(network.world, -1), Transform).x).toBeGreaterThan(150);
    expect([second.client.number, log]).toEqual([1, ['Joined 1', 'Disconnected 1', 'Reconnected 1']]);
  });

  test('a token that is too long is refused, and not quoted', async () => {
    const { network } = await open();
    const refusal = createClient(game, network.connect().up, { token: 'x'.repeat(4097) });
    await expect(refusal).rejects.toEqual(shoalError('INVALID_ARGUMENT', /has 4,097 bytes, and may have 4,096\. Send/));
  });

  const piece = (number, last) => writeHelloHead(new Writer()).varint(number * 2 + last);
  test.each([
    ['an endless hello', 'oversized', () => [0, 1, 2, 3, 4, 5, 6].map((i) => piece(i, 0).raw(new Uint8Array(1000)))],
    ['a long ticket', 'malformed', (hello) => [piece(0, 1).raw(hello('x'.repeat(65)))]],
    ['a guessed ticket', 'restarted', (hello) => [piece(0, 1).raw(hello('0'))]],
    ['a report before it is admitted', 'malformed', () => [new Writer().u8(REPORT).varint(0)]],
    ['two hellos', 'replayed', (hello) => [piece(0, 1).raw(hello('')), piece(1, 1).raw(hello(''))]],
  ])('a client is dropped for %s', async (_, reason, messages) => {
    const { network, wait } = await open({ admit: () => true });
    const catalogue = new Catalogue(network.world.simulation.context);
    const { down } = network.connect();
    const hello = (ticket) => encodeHello(catalogue, { token: '', ticket, reconnects: true });
    for (const message of messages(hello)) down.onMessage(message.take());
    await wait(1);
    expect(network.drops).toMatchObject([{ client: 0, reason }]);
  });
});

describe('within the grace period', () => {
  test.each(LINKS.flatMap((link) => [true, false].map((noticed) => [...link, noticed])))(
    'a client on %s gets its player back, and what changed (%j, noticed: %s)',
    async (_, link, noticed) => {
      const admit = vi.fn(() => true);
      const { network, log, enter, wait } = await open({ graceSeconds: 20, admit });
      const { world } = network;
      const doomed = world.spawn(Replicated(), Tag({ id: 1 }));
      world.resource(Score).tiles[7] = world.resource(Score).total = 3;
      const member = await enter(link, 'key');
      const player = find(world, -1);
      member.input = { buttons: 1 };
      await wait(40);
      member.isOffline = true;
      member.up.cut(noticed);
      await network.settle(() => member.client.reconnecting);
      member.client.send(Say({ word: 5 }));
      world.destroy(doomed);
      world.spawn(Replicated(), Tag({ id: 2 }));
      world.resource(Score).tiles[7] = world.resource(Score).total = 0;
      await wait(100);
      expect(world.get(player, PlayerInput).buttons).toBe(noticed ? 0 : 1);
      expect(member.world.isAlive(member.client.player)).toBe(true);

      Object.assign(member, { isOffline: false, input: { moveY: 1 } });
      await network.settle(() => world.get(player, Transform).y > 150);
      member.input = {};
      await wait(120);
      expect([member.error, member.client.reconnecting, member.client.number]).toEqual([undefined, false, 1]);
      expect(describeWorld(member.world)).toEqual(describeWorld(world));
      expect([member.world.count, member.client.player]).toEqual([2, find(member.world, -1)]);
      expect(log).toEqual(['Joined 1', 'Disconnected 1', 'Reconnected 1', 'Say 1,5']);
      expect(admit).toHaveBeenLastCalledWith({ token: 'key', returning: { client: 1 } });
    },
  );

  test('the seat is kept from others, and then both ends give up', async () => {
    const { network, log, enter, wait } = await open({ graceSeconds: 2, maxClients: 1 });
    const member = await enter();
    member.isOffline = true;
    member.up.cut();
    expect(network.drops).toEqual([{ client: 1, reason: 'closed', detail: 'its connection closed', mayReturn: true }]);
    await wait(100);
    expect((await enter()).error).toEqual(shoalError('SERVER_FULL'));
    expect([log, member.error]).toEqual([['Joined 1', 'Disconnected 1'], undefined]);
    await wait(25);
    expect([log.at(-1), network.world.count]).toEqual(['Left 1', 0]);
    expect(member.error).toEqual(shoalError('DISCONNECTED', /lost\. It was not back within 2 seconds/));
  });

  test('a client that is away is given a player again after a reset, and can be kicked', async () => {
    const { network, log, enter, wait } = await open({ graceSeconds: 20 });
    const member = await enter();
    member.isOffline = true;
    member.up.cut();
    await wait(3);
    network.world.reset();
    await wait(3);
    network.server.kick(1);
    member.isOffline = false;
    await network.settle(() => member.error);
    expect(member.error).toEqual(shoalError('DISCONNECTED', /expired/));
    expect(log).toEqual(['Joined 1', 'Disconnected 1', 'Joined 1', 'Disconnected 1', 'Left 1']);
  });

  test.each([
    ['leaves', ({ client }) => client.dispose()],
    ['is kicked', (_, { server }) => server.kick(1)],
    ['breaks the protocol', ({ down }) => down.onMessage(Uint8Array.of(99))],
  ])('no seat is kept for a client that %s', async (_, act) => {
    const { network, log, enter, wait } = await open({ graceSeconds: 20 });
    await act(await enter(), network);
    await wait(30);
    expect(log).toEqual(['Joined 1', 'Left 1']);
  });

  test('no seat is kept for a client that cannot come back, nor by a server with no grace period', async () => {
    const patient = await open({ graceSeconds: 20 });
    const strict = await open();
    for (const member of [await patient.network.join(), await strict.enter()]) member.up.cut();
    for (const { network, log, wait } of [patient, strict]) {
      await wait(3);
      expect([log, network.members[0].error]).toEqual([['Joined 1', 'Left 1'], shoalError('DISCONNECTED', /lost/)]);
    }
  });
});

test("a plugin's own state reaches a client on joining, as it changes, and afresh after a break", async () => {
  const tally = defineFeature({
    name: 'tally',
    start: () => ({ count: 0 }),
    replicated: {
      sender(state) {
        let sent = 0;
        return {
          changes: (out) => void (sent !== state.count && out.varint((sent = state.count))),
          whole: (out) => void out.varint(state.count),
        };
      },
      receive: (state, from) => void (state.count = from.varint()),
    },
  });
  const withTally = defineGame({ ...declaration, plugins: [tally] });
  const network = await openNetwork(withTally, { graceSeconds: 5 });
  const ours = network.world.simulation.get(tally);
  ours.count = 1;
  network.run(6);
  const member = await network.add(LOSSY, withTally, { reconnect: () => network.connect(LOSSY).up });
  const theirs = member.world.simulation.get(tally);
  await network.settle(() => theirs.count === 1);
  ours.count = 201;
  await network.settle(() => theirs.count === 201);
  member.up.cut();
  ours.count = 7;
  await network.settle(() => theirs.count === 7);
  expect(member.error).toBeUndefined();
});

describe('a faulty link', () => {
  const fail = () => {
    throw new Error('the pipe burst');
  };

  test.each([
    ['send', { send: { value: fail }, close: { value: fail } }],
    ['buffered', { buffered: { get: fail } }],
  ])('whose %s throws loses only its own client', async (_, faults) => {
    const { network, log, enter, wait } = await open();
    const [victim, bystander] = [await enter(), await enter()];
    Object.defineProperties(victim.down, faults);
    bystander.input = { moveX: 1 };
    await wait(30);
    expect(network.drops).toEqual([{ client: 1, reason: 'closed', detail: 'its link failed: the pipe burst' }]);
    expect([log.at(-1), bystander.error]).toEqual(['Left 1', undefined]);
    expect(network.world.get(find(network.world, -2), Transform).x).toBeGreaterThan(250);
  });

  test("at a client's end is a lost connection", async () => {
    const { enter, wait } = await open();
    const member = await enter();
    member.up.send = fail;
    await wait(2);
    expect(member.error).toEqual(shoalError('DISCONNECTED', /pipe burst/));
  });

  test.each([undefined, NaN, '0'])('whose buffered is %s is refused', async (buffered) => {
    const { network } = await open();
    const link = { reliable: true, maxBytes: 1200, buffered, send() {}, listen() {}, close() {} };
    expect(() => network.server.accept(link)).toThrow(shoalError('INVALID_ARGUMENT', /"buffered"/));
    await expect(createClient(game, link)).rejects.toEqual(shoalError('INVALID_ARGUMENT', /"buffered"/));
  });
});
