// What one client can cost the server and the others. Real sockets.
import { defineEvent, defineGame, defineSerialSystem, entityListField, intField, numberListField } from 'shoal-engine';
import { senderField } from 'shoal-engine';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { eventsOf } from './network.ts';
import { openSockets } from './sockets.ts';

const Order = defineEvent('Order', { from: senderField(), serial: intField(), units: entityListField(65_536) });
const Path = defineEvent('Path', { points: numberListField(20_000) });

describe.each([false, true])('with lockstep %s', (lockstep) => {
  const game = defineGame({ replicate: { lockstep, clientEvents: [Order, Path] } });

  async function open(options) {
    const site = await openSockets(game);
    await site.start(options);
    const heard = [];
    site.onStep = () => heard.push(...eventsOf(site.world, Order).map(({ from, serial }) => ({ from, serial })));
    return { site, heard };
  }

  test.each([
    [108, 5],
    [500, 1],
  ])('%i events at once, %i times in as many seconds, all arrive in order within a second', async (count, times) => {
    const { site, heard } = await open();
    const { client } = await site.join();
    for (let serial = 0; serial < count * times;) {
      for (let i = 0; i < count; i++) client.send(Order({ serial: serial++ }));
      await site.run(60);
      expect(heard.length).toBe(serial);
    }
    expect([heard.every(({ serial }, i) => serial === i), site.drops]).toEqual([true, []]);
  });

  test('a client keeps to `eventRate` however fast it steps, and refuses a backlog of 30 seconds', async () => {
    const { site, heard } = await open({ eventRate: 120 });
    const member = await site.join();
    await site.run();
    member.onStep = () => member.client.step();
    for (let serial = 0; serial < 3600; serial++) member.client.send(Order({ serial }));
    expect(() => member.client.send(Order())).toThrow(shoalError('EVENT_LIMIT', /eventRate/));
    await site.run(180);
    // Three seconds of the rate, and the quarter of a second that it had saved up.
    expect(heard.length).toBeGreaterThan(360);
    expect(heard.length).toBeLessThanOrEqual(390);
    member.client.send(Order());
    expect([member.error, site.drops]).toEqual([undefined, []]);
  });

  test('the longest lists use up only the budgets of their senders, and stay small for the others', async () => {
    const { site, heard } = await open();
    const members = [await site.join(), await site.join(), await site.join()];
    const order = Order({ units: Uint32Array.from({ length: 65_536 }, (_, i) => 2 ** 22 + i) });
    for (const { client } of members.slice(0, 2)) for (let i = 0; i < 8; i++) client.send(order);
    members[2].client.send(Order({ units: [2 ** 22] }));
    members[2].received.length = 0;
    await site.run(5);
    expect(heard.map(({ from }) => from).sort()).toEqual([1, 2, 3]);
    await site.run(60);
    // Each list costs 257 of the 800 that a client has had by now, and the fourth goes into debt.
    expect(heard.length).toBe(9);
    expect(Buffer.concat(members[2].received).length).toBeLessThan(2000);
    expect([site.drops, members.map(({ error }) => error)]).toEqual([[], [undefined, undefined, undefined]]);
  });

  test('lists of numbers, which do not pack, are never taken for a flood', async () => {
    const { site } = await open({ eventRate: 200 });
    const { client } = await site.join();
    let count = 0;
    site.onStep = () => (count += site.world.events(Path).count);
    const path = Path({ points: Float32Array.from({ length: 20_000 }, (_, i) => i / 3) });
    for (let i = 0; i < 12; i++) client.send(path);
    await site.until(() => count === 12, 330);
    expect(site.drops).toEqual([]);
  });
});

/** Time passes only as the test says, so that what things cost does not depend on the machine. */
function fakeClock() {
  const clock = { now: 0 };
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => clock.now);
  onTestFinished(() => spy.mockRestore());
  return clock;
}

test('saving for lockstep joiners takes a tenth of the time, however often they come, and they share a snapshot', async () => {
  const site = await openSockets(defineGame({ replicate: { lockstep: true } }));
  await site.start();
  const clock = fakeClock();
  const save = site.world.save.bind(site.world);
  const saves = vi.spyOn(site.world, 'save').mockImplementation(() => ((clock.now += 75), save()));
  const members = [];
  for (let i = 0; i < 20; i++) {
    members.push(await site.add());
    await site.run(3);
  }
  // 100 ms that were saved up, a tenth of one second, and a last save that goes over.
  expect(saves.mock.calls.length).toBeLessThanOrEqual(3);
  await site.until(() => members.every(({ client }) => client.ready), 60);
});

test.each([2, 12])('a lockstep client that is woken once a second keeps up with ticks of %i ms', async (tickMs) => {
  const clock = fakeClock();
  const work = defineSerialSystem({
    name: 'work',
    run: (world) => void (world !== site.world && (clock.now += tickMs)),
  });
  const site = await openSockets(defineGame({ systems: [work], replicate: { lockstep: true } }));
  await site.start();
  const { client, world } = await site.join();
  const step = client.step.bind(client);
  client.step = () => {};
  for (let second = 0; second < 120; second++) {
    for (let tick = 1; tick < 60; tick++) site.server.step();
    await site.run();
    step();
  }
  expect([site.drops, site.world.tick - world.tick < 120]).toEqual([[], true]);
});
