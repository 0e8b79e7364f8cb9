// The shooter's rules over simulated links. server.test.ts has the real server and real pages.
import { Owner, Sprite } from 'shoal-engine';
import { expect, test } from 'vitest';
import game, { ONLINE_CAPACITY } from '../../examples/shooter/game.ts';
import { Match, Phase, Proceed } from '../../examples/shooter/rules/match.ts';
import { SECOND } from '../../examples/shooter/rules/sea.ts';
import { Pilot } from '../../examples/shooter/rules/ship.ts';
import { DELAYED, openNetwork, PERFECT } from '../net/network.ts';
import { chooseInput, pilotsOf } from './bot.ts';

test('four players win a match together, within 4 Mbit/s each and with no correction', async () => {
  const options = { capacity: ONLINE_CAPACITY };
  const network = await openNetwork(game, { sendRate: 30, world: { ...options, params: { online: true } } });
  const { world, members } = network;
  for (const link of [PERFECT, PERFECT, PERFECT, DELAYED]) await network.add(link, game, options);
  network.until(() => members.every(({ client }) => client.player));
  expect(members.map((each) => each.world.get(each.client.player, Pilot).seat)).toEqual([0, 1, 2, 3]);

  members[3].client.send(Proceed());
  const bytesEachSecond = [];
  while (world.resource(Match).phase < Phase.lost && world.tick < 200 * SECOND) {
    for (const { up, down } of members) up.sent.length = down.sent.length = 0;
    network.run(SECOND, (tick) => {
      for (const pilot of tick % 3 === 0 ? pilotsOf(world) : []) {
        members[world.get(pilot, Owner).client - 1].input = chooseInput(world, pilot);
      }
    });
    bytesEachSecond.push(members[0].down.bytes);
  }
  for (const member of members) member.input = {};
  network.run(5 * SECOND);

  expect(network.drops).toEqual([]);
  expect(Math.max(...bytesEachSecond) * 8).toBeLessThan(4e6);
  for (const { world: copy, client } of members) {
    expect({ ...copy.resource(Match) }).toEqual({ ...world.resource(Match), phase: Phase.won });
    expect(copy.query({ all: [Sprite] }).length).toBe(world.query({ all: [Sprite] }).length);
    expect(client.corrections).toBe(0);
  }
}, 400_000);
