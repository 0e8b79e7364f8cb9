import { defineGame, defineSerialSystem, Joined, MoveTo, Owner, Player, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { ordersMemory } from '../../src/features/terrain/orders/memory.ts';
import { ARRIVED, centreOf, LOST, randomLines, randomOf, WALKING } from '../navigation/support.ts';
import { expectInStep, openMatch } from '../net/lockstep-support.ts';
import { openWorld, workerFor } from '../support/worlds.ts';
import game, { declaration } from './fixtures/armies.ts';
import { ordersWorld } from './support.ts';

const options = { capacity: 2600, seed: 4 };
const hashesOf = (world, ticks: number) => Array.from({ length: ticks }, () => (world.step(), world.hash()));

test('three threads, with another capacity, give the bits of one', async () => {
  const worker = workerFor(new URL('./fixtures/armies-worker.ts', import.meta.url));
  const one = await openWorld(game, { ...options, threads: 1 });
  const three = await openWorld(game, { ...options, capacity: 9000, threads: 3, worker });
  expect(hashesOf(three, 30)).toEqual(hashesOf(one, 30));
  expect(new Set(one.columns(MoveTo).state)).toEqual(new Set([WALKING, ARRIVED, LOST]));
});

test('a snapshot from any tick goes on as the world that saved it does', async () => {
  const world = await openWorld(game, { ...options, threads: 1 });
  const copy = await openWorld(game, { ...options, threads: 1 });
  const snapshots = new Map();
  const hashes = Array.from({ length: 28 }, (_, tick) => {
    if ([0, 1, 10, 20].includes(tick)) snapshots.set(tick, world.save());
    return hashesOf(world, 1)[0];
  });
  for (const [tick, snapshot] of snapshots) {
    copy.load(snapshot);
    expect(hashesOf(copy, 8)).toEqual(hashes.slice(tick, tick + 8));
  }
});

test('caches that fill up in the middle of a tick change no result', async () => {
  const runs = [];
  for (const fills of [false, true]) {
    const { world, draw } = await ordersWorld({ side: 96 });
    draw(randomLines(1, 96, 0.1));
    const random = randomOf(2);
    const anywhere = () => centreOf(random() * 95, random() * 95);
    for (let i = 0; i < 300; i++) world.spawn(Transform(anywhere()), MoveTo({ ...anywhere(), speed: 400 }));
    const { fields, routes } = world.simulation.context.heap.get(ordersMemory);
    const used = [fields, routes].map(({ buffer, byteOffset }) => new Int32Array(buffer, byteOffset, 1));
    runs.push(
      Array.from({ length: 8 }, () => {
        if (!fills) return hashesOf(world, 1)[0];
        for (const [i, cache] of [fields, routes].entries()) used[i][0] = cache.fill(0, 0, 2 ** 16).length - 34_000;
        const [hash] = hashesOf(world, 1);
        expect([used[0][0] < fields.length / 2, used[1][0] < routes.length / 2]).toEqual([true, true]);
        return hash;
      }),
    );
  }
  expect(runs[1]).toEqual(runs[0]);
});

test('in lockstep, a client that joins while the units march has the hash of the host', async () => {
  const seat = defineSerialSystem({
    name: 'seat',
    run: (world) => world.events(Joined).client.forEach((client) => world.spawn(Player(), Owner({ client }))),
  });
  const online = defineGame({ ...declaration, systems: [...declaration.systems, seat], replicate: { lockstep: true } });
  const match = await openMatch(online, { world: options });
  match.network.run(3);
  const member = await match.join();
  match.network.run(20);
  expectInStep(match, [member]);
});
