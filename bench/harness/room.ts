// A server and its puppets over WebSockets on loopback, stepped by hand.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createWorld, type Game } from 'shoal-engine';
import { createServer, webSocketLink } from 'shoal-engine/net';
import { WebSocketServer } from 'ws';
import { connectPuppets, helloOf } from './puppet.ts';

const TICKS_A_FRAME = 3;

export interface FrameCost {
  serverMs: number;
  /** The part of that which the world's steps took. */
  worldMs: number;
  /** To the first client. */
  bytes: number;
}

export async function openRoom(
  game: Game,
  capacity: number,
  clients: number,
): Promise<{ frame(): Promise<FrameCost>; close(): Promise<void> }> {
  const world = await createWorld(game, { capacity, threads: 1 });
  const server = createServer(world, { maxClients: clients, maxBufferedBytes: 2 ** 26 });
  const listener = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  listener.on('connection', (socket) => server.accept(webSocketLink(socket)));
  await once(listener, 'listening');
  const puppets = await connectPuppets((listener.address() as AddressInfo).port, await helloOf(game), clients);
  while (server.clients.length < clients) await nextTurn();

  async function frame(): Promise<FrameCost> {
    const cost = { serverMs: 0, worldMs: 0, bytes: -puppets[0].bytes };
    for (let tick = 0; tick < TICKS_A_FRAME; tick++) {
      const started = performance.now();
      server.step();
      cost.serverMs += performance.now() - started;
      cost.worldMs += world.stats().tickMs;
    }
    if (server.clients.length < clients) throw new Error('The server has dropped a client.');
    while (puppets.some(({ heardTick }) => heardTick < world.tick)) await nextTurn();
    for (const puppet of puppets) puppet.report(TICKS_A_FRAME);
    await nextTurn();
    await nextTurn();
    return { ...cost, bytes: cost.bytes + puppets[0].bytes };
  }

  async function close(): Promise<void> {
    for (const { socket } of puppets) socket.terminate();
    listener.close();
    await world.dispose();
  }
  return { frame, close };
}
