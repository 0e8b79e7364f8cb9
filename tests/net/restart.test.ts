// A server's save holds its seats. Real sockets, in every mode.
import { defineComponent, defineGame, defineSerialSystem, Disconnected, ForOwner, intField } from 'shoal-engine';
import { Joined, Left, Owner, Player, PlayerInput, Reconnected, Replicated, Transform } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { openWorld } from '../support/worlds.ts';
import { eventsOf } from './network.ts';
import { openSockets } from './sockets.ts';

const Hand = defineComponent('Hand', { card: intField() });
const MODES = {
  'everything is replicated': { components: [Hand] },
  'clients have views': { components: [Hand], view: { width: 100, height: 100 } },
  'in lockstep': { lockstep: true },
};
const OPTIONS = { graceSeconds: 5, admit: ({ token }) => ({ account: token && `account of ${token}` }) };

describe.each(Object.keys(MODES))('when %s', (mode) => {
  const { lockstep } = MODES[mode];
  const secrecy = lockstep ? [] : [ForOwner];
  const deal = defineSerialSystem({
    name: 'deal',
    run(world) {
      for (const client of world.events(Joined).client) {
        const marks = secrecy.map((mark) => mark());
        world.spawn(Transform(), Player({ speed: 60 }), Owner({ client }), Replicated(), Hand(), ...marks);
      }
    },
  });
  const events = [Disconnected, Reconnected];
  const game = defineGame({ systems: [deal], components: [Hand, ...secrecy], events, replicate: MODES[mode] });

  const hands = (world) => Array.from(world.query({ all: [Hand] }), (row) => world.columns(Hand).card[row]);
  const cardOf = ({ client, world }) => client.player && world.get(client.player, Hand).card;

  /** Ann, Bob and a guest with no account hold the cards 11, 22 and 33. `log` has what the game hears after the save. */
  async function playAndSave() {
    const site = await openSockets(game);
    await site.start(OPTIONS);
    const members = [await site.join('ann'), await site.join('bob'), await site.join('', { reconnects: true })];
    const { world } = site;
    world.query({ all: [Hand] }).forEach((row, i) => (world.columns(Hand).card[row] = 11 * (i + 1)));
    const log = [];
    site.onStep = () => {
      for (const type of [Joined, Disconnected, Reconnected, Left]) {
        for (const { client } of eventsOf(site.world, type)) log.push(`${type.name} ${client}`);
      }
    };
    return { site, members, log, save: world.save() };
  }

  async function expectOwnCards(site, members, cards) {
    await site.until(() => members.every((member, i) => cardOf(member) === cards[i] && member.client.player));
    await site.run(70);
    expect(members.map(({ error, client }) => [error, client.corrections])).toEqual(members.map(() => [undefined, 0]));
    if (!lockstep) expect(members.map(({ world }) => hands(world))).toEqual(cards.map((card) => [card]));
  }

  test.each(['before the server is made', 'before anyone joins', 'after one has joined', 'after all have joined'])(
    'each account gets its own things from a save that is loaded %s',
    async (when) => {
      const { site, members: old, log, save } = await playAndSave();
      site.server.close();
      await site.start(OPTIONS, when.includes('server') ? save : undefined);
      const loadIf = (now) => when.includes(now) && ((log.length = 0), site.world.load(save));
      loadIf('anyone');
      const carl = await site.join('carl');
      loadIf('after one');
      const members = [carl, await site.join('bob'), await site.join('ann')];
      loadIf('after all');

      await expectOwnCards(site, members, [0, 22, 11]);
      expect(members.map(({ client }) => client.number)).toEqual([4, 2, 1]);
      expect(log.filter((line) => /Joined|Left/.test(line))).toEqual(['Joined 4']);
      members[2].input = { moveX: 1 };
      await site.until(() => site.world.columns(Transform).x[0] > 5);
      await site.until(() => log.includes('Left 3'));
      expect(hands(site.world)).toEqual([11, 22, 0]);
      for (const { received, world } of [...old, ...members]) {
        expect(Buffer.concat([...received, world.save()]).includes('account of')).toBe(false);
      }
    },
  );

  test('by default, a loaded save keeps the seats of its accounts for five minutes', async () => {
    const { site, log, save } = await playAndSave();
    site.server.close();
    await site.start({ admit: OPTIONS.admit });
    site.world.load(save);
    await site.run(60);
    const bob = await site.join('bob');
    await expectOwnCards(site, [bob], [22]);
    expect(log.filter((line) => /Joined|Left/.test(line))).toEqual(['Left 3']);

    site.server.kick(2);
    while (hands(site.world).includes(11) && site.world.tick < 400 * 60) site.server.step();
    expect(Math.round(site.world.tick / 600)).toBe(30);
  });

  test('a client with no account comes back by its ticket after a crash, and one with no seat is told why not', async () => {
    const { site, members, log, save } = await playAndSave();
    const late = await site.join('', { reconnects: true });
    site.crash();
    await site.start(OPTIONS, save);
    log.length = 0;
    await site.until(() => late.error && log.includes('Reconnected 3'));
    await expectOwnCards(site, [members[2]], [33]);
    expect(late.error).toMatchObject({ code: 'DISCONNECTED', reason: 'restarted' });
    expect(log).toEqual(['Disconnected 1', 'Disconnected 2', 'Disconnected 3', 'Reconnected 3']);
  });

  test('a load in the same run gives nobody a second player, and a reset gives everyone a new one', async () => {
    const { site, members, log, save } = await playAndSave();
    await site.run(10);
    site.world.load(save);
    await expectOwnCards(site, members, [11, 22, 33]);
    expect(log).toEqual([]);
    site.world.reset();
    await expectOwnCards(site, members, [0, 0, 0]);
    expect(log).toEqual(['Joined 1', 'Joined 2', 'Joined 3']);
  });

  test("a save with no seats gives its owners' things to nobody", async () => {
    const local = await openWorld(game, { capacity: 256 });
    local.emit(Joined({ client: 1 }));
    local.step();
    local.columns(Hand).card[0] = 99;
    const site = await openSockets(game);
    await site.start(OPTIONS);
    const ann = await site.join('ann');
    site.world.load(local.save());
    await site.until(() => ann.client.number === 2);
    await expectOwnCards(site, [ann], [0]);
    expect(hands(site.world)).toEqual([99, 0]);
  });

  test('a closed server is saved with its seats, and not with that of a client who has just been kicked', async () => {
    const { site, members, log } = await playAndSave();
    members[0].input = { buttons: 1 };
    await site.until(() => site.world.columns(PlayerInput).buttons[0] === 1);
    site.server.kick(2);
    site.server.close();
    await site.start(OPTIONS, site.world.save());
    await site.run(10);
    expect([log, hands(site.world)]).toEqual([
      ['Disconnected 1', 'Disconnected 3', 'Left 2'],
      [11, 33],
    ]);
    expect(site.world.columns(PlayerInput).buttons[0]).toBe(0);
    await expectOwnCards(site, [await site.join('ann')], [11]);
  });
});
