import { expect } from 'vitest';
import skirmish from './fixtures/skirmish.ts';
import { openNetwork, PERFECT } from './network.ts';

/** A network whose host notes its hash at every tick. A member's `differences` are the ticks at which it had another. */
export async function openMatch(game = skirmish, options = {}) {
  const desyncs = [];
  const network = await openNetwork(game, { onDesync: (desync) => desyncs.push(desync), ...options });
  const { world } = network;
  const hashes = new Set([`0 ${world.hash()}`]);
  network.onStep = () => hashes.add(`${world.tick} ${world.hash()}`);

  async function enter(conditions = PERFECT, { game: ownGame = game, ...clientOptions } = {}) {
    const member = await network.add(conditions, ownGame, { capacity: world.stats().capacity, ...clientOptions });
    return Object.assign(member, {
      compared: 0,
      differences: [],
      onStep() {
        if (!member.client.ready) return;
        member.compared++;
        if (!hashes.has(`${member.world.tick} ${member.world.hash()}`)) member.differences.push(member.world.tick);
      },
    });
  }
  async function join(conditions, clientOptions) {
    const member = await enter(conditions, clientOptions);
    network.until(() => member.error || member.client.player);
    expect(member.error).toBeUndefined();
    return member;
  }
  return { network, world, desyncs, hashes, enter, join };
}

export function expectInStep({ world, desyncs }, members, maxLag = 10) {
  expect(desyncs).toEqual([]);
  for (const member of members) {
    expect([member.error, member.differences, member.client.corrections]).toEqual([undefined, [], 0]);
    expect(member.compared).toBeGreaterThan(0);
    expect(world.tick - member.world.tick).toBeLessThanOrEqual(maxLag);
  }
}

/** The hashes of a running host's ticks from now on. Even a paused world's hash changes, with its players' inputs. */
export function hashesFromNowOn(world): string[] {
  const [hashes, step] = [[], world.step.bind(world)];
  world.step = () => (step(), hashes.push(world.hash()));
  return hashes;
}
