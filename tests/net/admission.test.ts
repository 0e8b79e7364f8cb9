// Who is let in, and who is let back in. Real sockets.
import { childOf, defineEvent, defineGame, definePlugin, ForOwner, Owner, recipientField } from 'shoal-engine';
import { Replicated } from 'shoal-engine';
import { expect, test } from 'vitest';
import { openWorld, shoalError } from '../support/worlds.ts';
import arena, { declaration, find, Tag } from './fixtures/arena.ts';
import { openSockets } from './sockets.ts';

async function open(options, game = arena) {
  const site = await openSockets(game);
  await site.start({ graceSeconds: 1, ...options });
  return site;
}

test('an Error that `admit` returns lets nobody in', async () => {
  const site = await open({ admit: () => Promise.reject(new Error('no database')).catch((error) => error) });
  expect((await site.join('ann')).error).toMatchObject({ code: 'NOT_ADMITTED', reason: 'refused' });
  expect(site.drops).toMatchObject([{ detail: '"admit" failed: no database' }]);
});

test('clients that send no token do not share an empty account', async () => {
  const site = await open({ admit: ({ token }) => ({ account: token }) });
  await site.join();
  await site.join();
  expect(site.server.clients).toEqual([1, 2]);
});

test.each([
  ['refuses', { refuse: 'banned' }, /banned/],
  ['names another account', { account: 'bob' }, /another account/],
])('a ticket does not let a client back in when `admit` now %s', async (_, laterVerdict, message) => {
  const site = await open({
    admit: ({ returning }) => (returning?.account === 'ann' ? laterVerdict : { account: 'ann' }),
  });
  const member = await site.join('ann', { reconnects: true });
  member.socket.terminate();
  await site.until(() => member.error);
  expect([member.error, site.server.clients]).toEqual([shoalError('NOT_ADMITTED', message), []]);
});

test.each([
  ['replaced', (site) => site.join('ann')],
  ['expired', (site) => site.server.kick(1)],
])('a client that was away is told that it is %s', async (reason, meanwhile) => {
  const site = await open({ graceSeconds: 20, admit: ({ token }) => ({ account: token }) });
  const member = await site.join('ann', { reconnects: true });
  member.isOffline = true;
  member.socket.terminate();
  await site.until(() => site.drops.length > 0);
  await meanwhile(site);
  member.isOffline = false;
  await site.until(() => member.error);
  expect(member.error).toMatchObject({ code: 'DISCONNECTED', reason });
});

test('the replicated child of a hand that is not replicated goes only to the owner of the hand', async () => {
  const site = await open({}, defineGame({ ...declaration, components: [ForOwner] }));
  const members = [await site.join(), await site.join()];
  const hand = site.world.spawn(Owner({ client: 2 }), ForOwner());
  site.world.spawn(childOf(site.world.spawn(childOf(hand))), Replicated(), Tag({ id: 7 }));
  const holders = async () => (await site.run(30), members.map(({ world }) => find(world, 7) !== 0));
  expect(await holders()).toEqual([false, true]);
  site.world.set(hand, Owner, { client: 1 });
  expect(await holders()).toEqual([true, false]);
  site.world.remove(hand, ForOwner);
  expect(await holders()).toEqual([true, true]);
});

const Whisper = defineEvent('Whisper', { to: recipientField() });

test.each([
  [{ components: [ForOwner] }, /ForOwner/],
  [{ events: [Whisper] }, /Whisper/],
  [{ plugins: [definePlugin({ name: 'cards', components: [ForOwner] })] }, /ForOwner/],
])('a lockstep game that has secrets is refused (%#)', async (contents, message) => {
  const game = defineGame({ ...contents, replicate: { lockstep: true } });
  await expect(openWorld(game)).rejects.toEqual(shoalError('INVALID_DEFINITION', message));
});
