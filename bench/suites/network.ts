// A server with 32 real clients over WebSockets on loopback. Only the server's step is timed, socket writes included.
// A sample is the mean of the three ticks that make one frame, since two of them send nothing.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Confine, createWorld, defineGame, defineSerialSystem, Joined, Owner, Player } from 'shoal-engine';
import { Replicated, Sprite, Transform, Velocity, type Game } from 'shoal-engine';
import { createClient, createServer, webSocketLink } from 'shoal-engine/net';
import { WebSocket, WebSocketServer } from 'ws';
import { entitiesOf } from '../harness/format.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';

const CLIENTS = 32;
const TICKS_A_FRAME = 3;
const FRAMES_A_SECOND = 20;
const WARM_UP_FRAMES = 20;
const FRAMES = 40;
const SIDE = 4000;

const admit = defineSerialSystem({
  name: 'admit',
  run(world) {
    for (const client of world.events(Joined).client) world.spawn(Player(), Sprite(), Owner({ client }), Replicated());
  },
});

function gameOf(entities: number, speed: number): Game {
  return defineGame({
    bounds: { minX: 0, minY: 0, maxX: SIDE, maxY: SIDE },
    systems: [admit],
    setup(world) {
      for (let i = 0; i < entities; i++) {
        const at = { x: world.random() * SIDE, y: world.random() * SIDE };
        world.spawn(Transform(at), Velocity({ x: speed, y: speed / 2 }), Confine.bounce(), Sprite(), Replicated());
      }
    },
  });
}

interface FrameCost {
  serverMs: number;
  clientMs: number;
  bytes: number;
}

interface Session {
  frame(): Promise<FrameCost>;
  close(): Promise<void>;
}

/** A server and its clients, all stepped by hand. */
async function openSession(game: Game, capacity: number): Promise<Session> {
  const world = await createWorld(game, { capacity });
  const server = createServer(world);
  const listener = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  listener.on('connection', (socket) => server.accept(webSocketLink(socket)));
  await once(listener, 'listening');
  let bytes = 0;
  const clients = await Promise.all(
    Array.from({ length: CLIENTS }, async () => {
      const socket = new WebSocket(`ws://127.0.0.1:${(listener.address() as AddressInfo).port}`);
      socket.on('message', (data: ArrayBuffer) => (bytes += data.byteLength));
      await once(socket, 'open');
      return createClient(game, webSocketLink(socket), { capacity });
    }),
  );

  async function frame(): Promise<FrameCost> {
    let [serverMs, clientMs] = [0, 0];
    bytes = 0;
    for (let tick = 0; tick < TICKS_A_FRAME; tick++) {
      const started = performance.now();
      for (const client of clients) client.step();
      clientMs += performance.now() - started;
      await nextTurn();
      const resumed = performance.now();
      server.step();
      serverMs += performance.now() - resumed;
      await nextTurn();
    }
    return { serverMs: serverMs / TICKS_A_FRAME, clientMs: clientMs / TICKS_A_FRAME / CLIENTS, bytes: bytes / CLIENTS };
  }

  async function close(): Promise<void> {
    const behind = clients.filter((client) => client.world.count !== world.count).length;
    await Promise.all([world, ...clients].map((each) => each.dispose()));
    listener.close();
    if (behind > 0) throw new Error(`${behind} clients do not have the server's entities.`);
  }
  return { frame, close };
}

/** Reports the times, and returns the bytes that a client gets in a second. */
async function measure(bench: Recorder, name: string, entities: number, speed: number): Promise<number> {
  bench.progress(name);
  const session = await openSession(gameOf(entities, speed), entities + CLIENTS);
  const frames = [];
  for (let i = 0; i < WARM_UP_FRAMES + FRAMES; i++) frames.push(await session.frame());
  await session.close();
  const timed = frames.slice(WARM_UP_FRAMES);
  bench.timing(
    `server tick, ${name}`,
    timed.map(({ serverMs }) => serverMs),
  );
  if (speed > 0)
    bench.timing(
      `client tick, ${name}`,
      timed.map(({ clientMs }) => clientMs),
    );
  const bytes = (timed.reduce((sum, frame) => sum + frame.bytes, 0) / FRAMES) * FRAMES_A_SECOND;
  bench.figure(`to each client, ${name}`, bytes, 'bytes/s');
  return bytes;
}

export default defineSuite({
  description: 'Server time and bytes sent for 32 clients, with replicated entities moving and at rest.',
  trials: ({ sizes = [2000] }) =>
    sizes.map((entities) => ({
      title: `${CLIENTS} clients, ${entitiesOf(entities)}`,
      entities,
      async run(bench) {
        const moving = await measure(bench, 'all moving', entities, 100);
        const resting = await measure(bench, 'all at rest', entities, 0);
        const empty = await measure(bench, 'players only', 0, 0);
        bench.figure('a moving entity', (moving - empty) / entities, 'bytes/s');
        bench.figure('a resting entity', (resting - empty) / entities, 'bytes/s', { atMost: 0 });
        bench.note(`${FRAMES_A_SECOND} frames a second. Bytes leave out the headers of WebSocket, TCP and IP.`);
      },
    })),
});
