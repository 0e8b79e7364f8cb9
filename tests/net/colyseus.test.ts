// A real Colyseus server on loopback, with its in-process presence. `npm run test:cluster` has Redis and two processes.
// On Node 22 that command installs the current release of Colyseus, which these tests then use in place of 0.16.
import { existsSync } from 'node:fs';
import { defineEvent, defineGame, defineSerialSystem, intField, NO_ENTITY, senderField, Transform } from 'shoal-engine';
import { colyseusLink, gameRoom } from 'shoal-engine/colyseus';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { loadColyseus, serveRooms, startBot, until } from '../cluster/colyseus.ts';
import { shoalError } from '../support/worlds.ts';
import { declaration, find } from './fixtures/arena.ts';
import { eventsOf } from './network.ts';

const isCurrentInstalled = existsSync(new URL('../cluster/current/node_modules', import.meta.url));
const packages = await (isCurrentInstalled ? loadColyseus() : import('../cluster/packages.js'));
const { Room } = packages;

const Account = defineEvent('Account', { client: senderField(), id: intField() });
const [accounts, errors, drops] = [[], [], []];
const rooms = new Map();
const watch = defineSerialSystem({
  name: 'watch',
  run(world) {
    accounts.push(...eventsOf(world, Account));
    if (accounts.at(-1)?.id === 13) throw new Error(`unlucky ${accounts.pop().id}`);
  },
});
const game = defineGame({
  ...declaration,
  systems: [...declaration.systems, watch],
  events: [Account],
  replicate: { ...declaration.replicate, view: { width: 800, height: 600 } },
});

class Arena extends gameRoom(Room, game, ({ seats = 2, grace = 60, idle = 60 }) => ({
  capacity: 256,
  maxClients: seats,
  idleSeconds: idle,
  graceSeconds: grace,
  admit: ({ request, token }) => ({ identity: Account({ id: request.auth.id }), account: token }),
  onDrop: (drop) => drops.push(drop),
  onError: (error) => errors.push(error),
})) {
  static onAuth = (_, { id = 1 } = {}) => id > 0 && { id };

  async onCreate(options) {
    await super.onCreate(options);
    rooms.set(this.roomId, this);
  }

  async onDispose() {
    await super.onDispose();
    rooms.delete(this.roomId);
  }
}

/** As Colyseus's manual shows: in `onDrop`, or on 0.16 in `onLeave`. */
class Patient extends Arena {
  onDrop(client) {
    this.allowReconnection(client, 30);
  }

  async onLeave(client, consented) {
    if (consented === false) await this.allowReconnection(client, 30).catch(() => {});
    await super.onLeave(client, consented);
  }
}

let served;
beforeAll(async () => void (served = await serveRooms(packages, { arena: Arena, patient: Patient }, 0)));
afterAll(() => served.server.gracefullyShutdown(false));

async function enter(method, options = {}, name = 'arena', botOptions = {}) {
  const bot = await startBot(packages, game, served.url, (client) => client[method](name, options), botOptions);
  onTestFinished(() => bot.stop());
  return bot;
}

test('Colyseus fills a room, opens another, and its authentication reaches the game', async () => {
  const bots = [];
  for (const id of [7, 8, 9]) bots.push(await enter('joinOrCreate', { id }));
  await expect(enter('joinOrCreate', { id: -1 })).rejects.toThrow(/onAuth failed/);
  expect(accounts.splice(0)).toEqual([
    { client: 1, id: 7 },
    { client: 2, id: 8 },
    { client: 1, id: 9 },
  ]);
  bots[0].input = { moveY: 1 };
  const { world } = bots[1].client;
  await until(() => world.get(find(world, -1), Transform).y > 130);
  expect(bots[2].client.world.count).toBe(1);

  const { shoal } = rooms.get(bots[0].room.roomId);
  await Promise.all([bots[0].stop(), bots[1].room.leave(), bots[2].stop()]);
  await until(() => rooms.size === 0 && bots[1].error);
  expect(bots[1].error).toEqual(shoalError('DISCONNECTED', /room was left/));
  expect(() => shoal.world.step()).toThrow(shoalError('DISPOSED'));
});

test.each(['arena', 'patient'])(
  'in %s, a client whose socket breaks gets its player back, and one that is kicked frees its seat',
  async (name) => {
    const bot = await enter('create', { seats: 1 }, name);
    const room = rooms.get(bot.room.roomId);
    const { world } = room.shoal;
    const player = find(world, -1);
    for (let breaks = 1; breaks <= 2; breaks++) {
      room.clients[0].ref.terminate();
      await until(() => bot.client.reconnecting);
      await until(() => !bot.client.reconnecting);
      const { y } = world.get(player, Transform);
      bot.input = { moveY: 1 };
      await until(() => world.get(player, Transform).y > y + 10);
    }
    expect([bot.error, bot.client.number, world.count]).toEqual([undefined, 1, 1]);
    const chat = new Promise((resolve) => bot.room.onMessage('chat', resolve));
    room.broadcast('chat', 'still here');
    expect(await chat).toBe('still here');
    room.shoal.kick(1, 'no camping');
    await until(() => bot.error && (name === 'patient' || !rooms.has(room.roomId)));
    expect(bot.error).toEqual(shoalError('DISCONNECTED', /no camping/));
  },
);

test.each([
  ["Shoal's", (room) => until(() => room.clients[0]?.state === 1).then(() => room.clients[0].ref.terminate())],
  [
    "Colyseus's own",
    (room) => until(() => room.clients[0]?.state === 0, 'it is joining', 0).then(() => room.clients[0].ref.terminate()),
  ],
])('a second break within %s handshake costs a lone player nothing', async (_, breakAgain) => {
  const bot = await enter('create', { seats: 1 });
  const room = rooms.get(bot.room.roomId);
  const step = vi.spyOn(bot.client, 'step').mockImplementation(() => {});
  room.clients[0].ref.terminate();
  // The bot is stepped just once more, which asks for the reconnection but says no hello.
  await until(() => room.clients.length === 0 && bot.client.session.outage, 'both ends have noticed', 0);
  bot.client.session.step();
  await breakAgain(room);
  await until(() => room.clients.length === 0);
  step.mockRestore();
  await until(() => bot.error || (room.shoal.clients.length > 0 && !bot.client.reconnecting));
  expect([bot.error, bot.client.number, room.shoal.world.count]).toEqual([undefined, 1, 1]);
});

test('after the grace has run out, the same function joins afresh', async () => {
  const bot = await enter('create', { grace: 0.3 });
  const { roomId } = bot.room;
  const { resume } = bot.open;
  bot.open.resume = () => Promise.reject(new Error('offline'));
  rooms.get(roomId).clients[0].ref.terminate();
  await until(() => bot.error && !rooms.has(roomId));
  const next = await enter('', {}, '', { open: Object.assign(bot.open, { resume }) });
  expect([next.error, next.client.number, bot.room.roomId === roomId]).toEqual([undefined, 1, false]);
});

test('a client may wait in the room for longer than `idleSeconds` before it plays', async () => {
  const lobby = await new packages.Client(served.url).create('arena', { idle: 1 });
  const { shoal } = rooms.get(lobby.roomId);
  for (let tick = 0; tick < 70; tick++) shoal.step();
  const bot = await startBot(packages, game, served.url, async () => lobby);
  onTestFinished(() => bot.stop());
  expect(bot.client.number).toBe(1);
});

test('a page that is reloaded in a full room gets its seat back', async () => {
  const stored = new Map();
  const [getItem, setItem, removeItem] = [stored.get, stored.set, stored.delete].map((method) => method.bind(stored));
  vi.stubGlobal('sessionStorage', { getItem, setItem, removeItem });
  vi.stubGlobal('location', new URL('http://localhost/arena'));
  onTestFinished(() => void vi.unstubAllGlobals());
  const before = await enter('create', { seats: 1 });
  const room = rooms.get(before.room.roomId);
  vi.spyOn(before.client, 'step').mockImplementation(() => {});
  room.clients[0].ref.terminate();
  await until(() => room.shoal.clients.length === 0);
  const after = await enter('joinOrCreate');
  expect([after.room.roomId, after.client.number, room.shoal.world.count]).toEqual([room.roomId, 1, 1]);
});

test('an account gets its seat in a full room from a new tab, and matchmaking sends no stranger there', async () => {
  const before = await enter('create', { seats: 1 }, 'patient', { token: 'ann' });
  const room = rooms.get(before.room.roomId);
  vi.spyOn(before.client, 'step').mockImplementation(() => {});
  room.clients[0].ref.terminate();
  await until(() => room.shoal.clients.length === 0 && !room.locked);
  expect((await enter('joinOrCreate', { seats: 1 }, 'patient')).room.roomId).not.toBe(room.roomId);
  const after = await enter('joinById', {}, room.roomId, { token: 'ann' });
  expect([after.error, after.client.number, room.shoal.world.count]).toEqual([undefined, 1, 1]);
  await until(() => room.maxClients === 1);
});

test('a failed tick closes its room and no other, and a message that is not bytes drops only its sender', async () => {
  const bystander = await enter('create');
  const culprit = await enter('joinById', {}, bystander.room.roomId);
  culprit.room.send('shoal', { not: 'bytes' });
  await until(() => culprit.error);
  expect(drops.at(-1)).toMatchObject({ client: 2, reason: 'malformed' });

  const unlucky = await enter('create', { id: 13 });
  await until(() => !rooms.has(unlucky.room.roomId));
  expect([errors, unlucky.error]).toEqual([
    [shoalError('SYSTEM_FAILED', /unlucky/)],
    shoalError('DISCONNECTED', /shut down/),
  ]);
  await until(() => find(bystander.client.world, -2) === NO_ENTITY);
  expect(bystander.error).toBeUndefined();
});

test('what is no room, and a misspelt option, are refused', () => {
  expect(() => gameRoom(game)).toThrow(shoalError('INVALID_ARGUMENT', /Colyseus's Room/));
  expect(() => gameRoom(Room, game, { port: 80 })).toThrow(shoalError('INVALID_ARGUMENT', /no option "port"/));
  expect(() => colyseusLink(Promise.resolve())).toThrow(shoalError('INVALID_ARGUMENT', /awaited/));
});

test('a link sends nothing once its socket has begun to close', async () => {
  const room = await new packages.Client(served.url).create('arena');
  const sendBytes = vi.spyOn(room, 'sendBytes');
  const link = colyseusLink(room);
  link.listen(vi.fn(), vi.fn());
  link.send(Uint8Array.of());
  const left = room.leave(false);
  link.send(Uint8Array.of());
  await left;
  expect(sendBytes).toHaveBeenCalledOnce();
});
