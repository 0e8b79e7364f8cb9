// A real Colyseus server on loopback, with its in-process presence. `npm run test:cluster` has Redis and two processes.
import { Room } from '@colyseus/core';
import { defineEvent, defineGame, defineSerialSystem, intField, NO_ENTITY, senderField, Transform } from 'shoal-engine';
import { colyseusLink, gameRoom } from 'shoal-engine/colyseus';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import * as packages from '../cluster/packages.js';
import { serveRooms, startBot, until } from '../cluster/colyseus.ts';
import { shoalError } from '../support/worlds.ts';
import { declaration, find } from './fixtures/arena.ts';
import { eventsOf } from './network.ts';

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

class Arena extends gameRoom(Room, game, ({ seats = 2 }) => ({
  capacity: 256,
  maxClients: seats,
  idleSeconds: 60,
  graceSeconds: 60,
  admit: ({ request }) => ({ identity: Account({ id: request.auth.id }) }),
  onDrop: (drop) => drops.push(drop),
  onError: (error) => errors.push(error),
})) {
  static onAuth = (_, { id = 1 }) => id > 0 && { id };

  async onCreate(options) {
    await super.onCreate(options);
    rooms.set(this.roomId, this);
  }

  async onDispose() {
    await super.onDispose();
    rooms.delete(this.roomId);
  }
}

let served;
beforeAll(async () => void (served = await serveRooms(packages, { arena: Arena }, 0)));
afterAll(() => served.server.gracefullyShutdown(false));

async function enter(method, options = {}, name = 'arena') {
  const bot = await startBot(packages, game, served.url, (client) => client[method](name, options));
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

test('a client whose socket breaks gets its player back, and one that is kicked frees its seat', async () => {
  const bot = await enter('create', { seats: 1 });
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
  room.shoal.kick(1, 'no camping');
  await until(() => bot.error && !rooms.has(room.roomId));
  expect(bot.error).toEqual(shoalError('DISCONNECTED', /no camping/));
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
