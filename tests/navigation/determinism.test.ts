import { defineGame, defineSerialSystem, Joined, Navigate, Owner, Player } from 'shoal-engine';
import { expect, test } from 'vitest';
import { expectInStep, openMatch } from '../net/lockstep-support.ts';
import { openWorld, workerFor } from '../support/worlds.ts';
import game, { declaration } from './fixtures/siege.ts';
import { ARRIVED } from './support.ts';

const options = { capacity: 10_000, seed: 4 };

function hashesOf(world, ticks: number): string[] {
  return Array.from({ length: ticks }, () => (world.step(), world.hash()));
}

test('three threads give the bits of one', async () => {
  const worker = workerFor(new URL('./fixtures/siege-worker.ts', import.meta.url));
  const [one, three] = [
    await openWorld(game, { ...options, threads: 1 }),
    await openWorld(game, { ...options, threads: 3, worker }),
  ];
  expect(hashesOf(three, 24)).toEqual(hashesOf(one, 24));
  expect(one.columns(Navigate).state.filter((state) => state === ARRIVED).length).toBeGreaterThan(50);
});

test('a snapshot from any tick of an update goes on as the world that saved it does', async () => {
  const [world, copy] = [
    await openWorld(game, { ...options, threads: 1 }),
    await openWorld(game, { ...options, threads: 1 }),
  ];
  const snapshots = [];
  const hashes = Array.from({ length: 24 }, (_, tick) => {
    if (tick < 8) snapshots.push(world.save());
    return hashesOf(world, 1)[0];
  });
  snapshots.forEach((snapshot, tick) => {
    copy.load(snapshot);
    expect(hashesOf(copy, 14)).toEqual(hashes.slice(tick, tick + 14));
  });
});

test('in lockstep, a client that joins in mid-update has the hash of the host', async () => {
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
