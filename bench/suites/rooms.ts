// How many rooms fit on a core. Real hosts share one thread and keep real time, with their clients on another thread.
// The share of the time that their thread is busy includes the game's ticks, the frames, and reading and writing sockets.
import { once } from 'node:events';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { host, type Host } from 'shoal-engine/net';
import { pellets } from '../harness/pellets.ts';
import { helloOf } from '../harness/puppet.ts';
import type { Recorder } from '../harness/recorder.ts';
import { defineSuite } from '../harness/suite.ts';

const [WARM_UP_MS, MEASURED_MS] = [4000, 4000];

interface Load {
  rooms: number;
  clients: number;
  entities: number;
}

async function measure(bench: Recorder, { rooms, clients, entities }: Load): Promise<void> {
  const game = pellets(entities, 0.1, true);
  const hello = await helloOf(game);
  const ports: number[] = [];
  const hosts: Host[] = [];
  const memoryBefore = process.memoryUsage.rss();
  while (hosts.length < rooms) {
    hosts.push(await host(game, { port: 0, threads: 1, capacity: entities + clients, maxClients: clients }));
    ports.push(hosts.at(-1)!.port);
  }
  const worker = new Worker(new URL('../harness/puppet-worker.ts', import.meta.url), {
    workerData: { ports, hello, clients },
  });
  const sample = async (): Promise<{ bytes: number; ticks: number; at: number }> => {
    worker.postMessage(null);
    const [bytes] = await once(worker, 'message');
    return { bytes, ticks: hosts.reduce((sum, { world }) => sum + world.tick, 0), at: performance.now() };
  };
  await sample();
  await sleep(WARM_UP_MS);
  const [first, idle] = [await sample(), performance.eventLoopUtilization()];
  await sleep(MEASURED_MS);
  const [{ utilization }, last] = [performance.eventLoopUtilization(idle), await sample()];
  const isFull = hosts.every((each) => each.clients.length === clients);
  const memory = process.memoryUsage.rss() - memoryBefore;
  await Promise.all([worker.terminate(), ...hosts.map((each) => each.dispose())]);
  if (!isFull) throw new Error('A host has dropped a client.');

  // A room that has fallen behind counts for as much as it has run.
  const roomSeconds = (last.ticks - first.ticks) / 60;
  bench.figure('rooms that fill a core', roomSeconds / ((utilization * (last.at - first.at)) / 1000), 'rooms');
  bench.figure('from a room', (last.bytes - first.bytes) / roomSeconds, 'bytes/s');
  bench.figure('memory for a room', memory / rooms / 1e6, 'MB');
  bench.note("Memory is the growth of the process, so it has a share of the clients' thread too.");
}

export default defineSuite({
  description: 'Rooms for each core, with their bytes and memory, for a small .io game and a large one.',
  trials: ({ sizes = [2000, 50_000] }) =>
    sizes.map((entities) => {
      const load = entities > 10_000 ? { rooms: 1, clients: 100, entities } : { rooms: 12, clients: 8, entities };
      return {
        title: `rooms of ${load.clients} clients, ${entities.toLocaleString('en')} entities`,
        entities,
        run: (bench) => measure(bench, load),
      };
    }),
});
