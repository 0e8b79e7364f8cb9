// A server and its clients over real WebSockets on loopback. They are stepped by hand, so that time is counted in ticks.
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createClient, createServer, webSocketLink } from 'shoal-engine/net';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { openWorld } from '../support/worlds.ts';

/** `start` runs a server, in the place of any other. A member's `received` has all that its sockets were sent. */
export async function openSockets(game, worldOptions = {}) {
  const listener = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(listener, 'listening');
  listener.on('connection', (socket) => site.server.accept(webSocketLink(socket)));
  const crash = () => listener.clients.forEach((socket) => socket.terminate());
  onTestFinished(() => (crash(), listener.close()));
  const members = [];

  const site = {
    server: undefined,
    world: undefined,
    drops: [],
    crash,

    async start(options = {}, save = undefined) {
      const world = await openWorld(game, { capacity: 256, ...worldOptions });
      if (save) world.load(save);
      const server = createServer(world, { onDrop: (drop) => site.drops.push(drop), ...options });
      Object.assign(site, { world, server });
    },

    async add(token = undefined, { reconnects = false } = {}) {
      const member = { received: [], input: {}, error: undefined, isOffline: false };
      const open = () => {
        if (member.isOffline) throw new Error('offline');
        member.socket = new WebSocket(`ws://127.0.0.1:${listener.address().port}`);
        member.socket.on('message', (data) => member.received.push(Buffer.from(data)));
        return webSocketLink(member.socket);
      };
      const options = { capacity: 256, ...worldOptions, token, reconnect: reconnects ? open : undefined };
      const client = await createClient(game, open(), options);
      onTestFinished(() => client.dispose());
      if (member.socket.readyState === WebSocket.CONNECTING) await once(member.socket, 'open');
      members.push(Object.assign(member, { client, world: client.world }));
      return member;
    },

    async join(...given) {
      const member = await site.add(...given);
      await site.until(() => member.client.ready || member.error);
      return member;
    },

    async run(ticks = 1) {
      for (; ticks > 0; ticks--) {
        for (const member of members.filter(({ error }) => !error)) {
          try {
            member.client.step(member.input);
            member.onStep?.();
          } catch (error) {
            if (error.name !== 'ShoalError') throw error;
            member.error = error;
          }
        }
        await nextTurn();
        site.server.step();
        site.onStep?.();
        await nextTurn();
      }
    },

    async until(condition, limit = 3000) {
      for (; !condition(); await site.run()) if (limit-- === 0) throw new Error(`never came true: ${condition}`);
    },
  };
  return site;
}
