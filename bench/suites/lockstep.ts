// A lockstep host and its clients in one process, stepped by hand, with links that count what they carry.
import { createWorld, Worker, type Input, type World } from 'shoal-engine';
import { createClient, createServer, type Client, type Link, type Server } from 'shoal-engine/net';
import { scenes, type SceneName } from '../../examples/scenes/index.ts';
import { counted, entitiesOf } from '../harness/format.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';
import { HEADLINE, TWO } from '../harness/worlds.ts';
import { lockstepGame, Order } from '../lockstep/game.ts';

const PLAYERS = 4;
/** The ticks of a second, and so from one digest to the next. */
const SECOND = 60;
const ORDERED_UNITS = 5000;
const DIGESTS = 5;

class End implements Link {
  readonly reliable = true;
  readonly maxBytes = 2 ** 16;
  readonly buffered = 0;
  bytes = 0;
  peer!: End;
  private readonly inbox: Uint8Array[] = [];
  private onMessage!: (message: Uint8Array) => void;

  send(message: Uint8Array): void {
    this.bytes += message.length;
    this.peer.inbox.push(message);
  }

  listen(onMessage: (message: Uint8Array) => void): void {
    this.onMessage = onMessage;
  }

  deliver(): void {
    for (const message of this.inbox.splice(0)) this.onMessage(message);
  }

  close(): void {}
}

interface Match {
  world: World;
  server: Server;
  members: { client: Client; up: End; down: End }[];
  run(ticks: number, input?: (tick: number) => Omit<Input, 'sequenceId'>): void;
  close(): Promise<void>;
}

async function openMatch(scene: SceneName, entities: number, players: number, threads: number): Promise<Match> {
  const game = lockstepGame(scene, entities);
  const { limits } = scenes[scene].build(entities);
  const options = { ...limits, capacity: limits.capacity + players };
  const script = new URL(`../lockstep/worker.ts?scene=${scene}&entities=${entities}`, import.meta.url);
  const world = await createWorld(game, { ...options, threads, worker: () => new Worker(script, { type: 'module' }) });
  const server = createServer(world, { idleSeconds: 1000 });
  const members: Match['members'] = [];
  for (let i = 0; i < players; i++) {
    const [up, down] = [new End(), new End()];
    [up.peer, down.peer] = [down, up];
    server.accept(down);
    members.push({ client: await createClient(game, up, options), up, down });
  }
  const run: Match['run'] = (ticks, input) => {
    for (let tick = 0; tick < ticks; tick++) {
      for (const { client, up, down } of members) {
        up.deliver();
        client.step(input?.(world.tick));
        down.deliver();
      }
      server.step();
    }
  };
  while (!members.every(({ client }) => client.player)) run(1);
  const close = async (): Promise<void> => {
    const mended = members.some(({ client }) => client.corrections > 0);
    await Promise.all([world, ...members.map(({ client }) => client)].map((each) => each.dispose()));
    if (mended) throw new Error('A client differed from the host.');
  };
  return { world, server, members, run, close };
}

async function measureBytes(bench: Recorder, entities: number): Promise<void> {
  const { world, members, run, close } = await openMatch('drift', entities, PLAYERS, 1);
  const [{ client, up, down }] = members;
  const measure = (name: string, input: Parameters<Match['run']>[1]): number => {
    run(6, input);
    up.bytes = down.bytes = 0;
    run(SECOND, input);
    bench.figure(`to each client, ${name}`, down.bytes, 'bytes/s', { atMost: 8000 });
    bench.figure(`from each client, ${name}`, up.bytes, 'bytes/s');
    return down.bytes;
  };
  measure('keys', (tick) => ({ moveX: (tick >> 4) % 2, moveY: 1 }));
  measure('stick and aim', (tick) => {
    const [x, y] = [Math.cos(tick), Math.sin(tick)];
    return { moveX: x, moveY: y, angle: tick, aimX: 99 * x, aimY: 99 * y };
  });
  const idle = measure('idle', undefined);
  const share = ORDERED_UNITS / entities;
  const units = world.query().filter(() => Math.random() < share);
  down.bytes = 0;
  client.send(Order({ units: Array.from(units, (row) => world.entityAt(row)) }));
  run(SECOND);
  bench.figure('an order, for each unit', (down.bytes - idle) / units.length, 'bytes');
  bench.note('Bytes leave out the headers of WebSocket, TCP and IP. The units of the order are picked at random.');
  await close();
}

/** The digest is what the server's step takes beyond its tick, in the ticks that have one. The client only listens. */
async function measureDigest(bench: Recorder, scene: SceneName, entities: number, threads: number): Promise<void> {
  const { world, server, members, close } = await openMatch(scene, entities, 1, threads);
  bench.figure('snapshot', world.save().length, 'bytes');
  bench.figure('sent to a joiner', members[0].down.bytes, 'bytes');
  while (world.tick < 2 * SECOND) server.step();
  const [ticks, digests]: number[][] = [[], []];
  while (digests.length < DIGESTS) {
    const started = performance.now();
    server.step();
    const stepMs = performance.now() - started;
    const { tickMs } = world.stats();
    ticks.push(tickMs);
    if (world.tick % SECOND === 0) digests.push(stepMs - tickMs);
  }
  const [tick, digest] = [bench.timing('tick', ticks), bench.timing('digest', digests)];
  bench.figure("share of the ticks' time", (100 * digest.median) / (SECOND * tick.median), '%', { atMost: 3 });
  await close();
}

export default defineSuite({
  description: "Lockstep: the bytes for four players, and the digest's share of the ticks' time.",
  trials: ({ sizes, threads = [TWO] }) => [
    ...(sizes ?? [10_000, HEADLINE]).map((entities) => ({
      title: `bytes, ${PLAYERS} players, ${entitiesOf(entities)}`,
      entities,
      run: (bench: Recorder) => measureBytes(bench, entities),
    })),
    ...(['horde', 'swarm', 'drift'] as const).flatMap((scene) =>
      (sizes ?? [HEADLINE]).flatMap((entities) =>
        threads.map((count) => ({
          title: `digest, ${scene}, ${entitiesOf(entities)}, ${counted(count, 'thread')}`,
          entities,
          run: (bench: Recorder) => measureDigest(bench, scene, entities, count),
        })),
      ),
    ),
  ],
});
