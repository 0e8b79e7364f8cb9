// Pages in Chromium, against a real server on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { defineGame, Joined, NO_ENTITY, Transform } from 'shoal-engine';
import { createClient, host, webSocketLink } from 'shoal-engine/net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { pixelsOf, useBrowser } from '../support/browser.ts';
import arena, { admit, Boom, COLOURS, declaration, find, playerParts, Say, Score } from './fixtures/arena.ts';
import { eventsOf } from './network.ts';

const { open } = useBrowser({ bundle: ['/tests/net/fixtures/arena.html'] });
const PATIENCE = { timeout: 90_000, interval: 50 };

async function openHost(game = arena, options = {}) {
  const running = await host(game, { port: 0, capacity: 1000, threads: 1, idleSeconds: 60, ...options });
  onTestFinished(() => running.dispose());
  return running;
}

async function join(port, { query = '', ...options } = {}) {
  const opened = await open(`/tests/net/fixtures/arena.html?connect=ws://127.0.0.1:${port}${query}`, options);
  await opened.page.waitForFunction('window.joined');
  return { ...opened, refusal: await opened.page.evaluate('joined') };
}

/** Where a client's ship is drawn, in world units, or `undefined`. The page shows 800 units in 640 pixels. */
async function shipOn(page, client) {
  const { count, left, right, top, bottom } = (await pixelsOf(page)).find(COLOURS[client]);
  return count > 0 ? { x: (left + right) / 1.6, y: (top + bottom) / 1.6 } : undefined;
}

test("two pages play together, and a killed client's ship leaves", async () => {
  const said = [];
  const listening = {
    ...admit,
    run(world) {
      admit.run(world);
      said.push(...eventsOf(world, Say));
      for (const serial of world.events(Joined).client) world.emit(Boom({ serial }));
    },
  };
  const { world, port } = await openHost(defineGame({ ...declaration, systems: [listening] }));
  // The second is not isolated, so its client runs on the page's own thread.
  const [first, second] = [await join(port), await join(port, { isolated: false })];
  expect(await first.page.evaluate('app.get(app.player, shoal.Owner)')).toEqual({ client: 1 });
  expect(await second.page.evaluate('app.client')).toBe(2);

  const positionOf = (client) => world.get(find(world, -client), Transform);
  await first.page.keyboard.down('ArrowDown');
  await vi.waitUntil(() => positionOf(1).y > 160, PATIENCE);
  await first.page.keyboard.up('ArrowDown');
  await second.page.keyboard.down('ArrowRight');
  await vi.waitUntil(() => positionOf(2).x > 260, PATIENCE);
  await second.page.keyboard.up('ArrowRight');
  await vi.waitFor(async () => {
    for (const { page } of [first, second]) {
      for (const client of [1, 2]) {
        const { x, y } = positionOf(client);
        expect(await shipOn(page, client)).toEqual({ x: expect.closeTo(x, -1), y: expect.closeTo(y, -1) });
      }
    }
  }, PATIENCE);
  expect([positionOf(1).x, positionOf(2).y]).toEqual([100, 100]);

  world.resource(Score).total = 12;
  await second.page.evaluate('app.send(arena.Say({ word: 3, about: app.player }))');
  await vi.waitFor(() => expect(said).toEqual([{ from: 2, word: 3, about: find(world, -2) }]), PATIENCE);
  await first.page.waitForFunction('app.resource(arena.Score).total === 12');
  expect([await first.page.evaluate('booms'), await second.page.evaluate('booms')]).toEqual([[1, 2], [2]]);

  const crashed = first.page.waitForEvent('crash');
  void (await first.page.context().newCDPSession(first.page)).send('Page.crash').catch(() => {});
  await crashed;
  await vi.waitFor(async () => expect(await shipOn(second.page, 1)).toBeUndefined(), PATIENCE);
  expect(find(world, -1)).toBe(NO_ENTITY);
  expect([...first.errors, ...second.errors]).toEqual([]);
}, 300_000);

test('a page follows its respawns, is refused what only the server may do, and says when it is cut off', async () => {
  const running = await openHost();
  const { page } = await join(running.port);
  running.world.destroy(find(running.world, -1));
  await page.waitForFunction('app.player === shoal.NO_ENTITY');
  running.world.spawn(...playerParts(1));
  await page.waitForFunction('app.player !== shoal.NO_ENTITY');

  const codeOf = (call) => page.evaluate(`(async () => ${call})().catch((error) => error.code)`);
  for (const call of ['app.pause()', 'app.step()', 'app.reset()']) expect(await codeOf(call)).toBe('READ_ONLY');
  expect(await codeOf('app.send(arena.Cheat())')).toBe('NOT_LISTED');
  expect(await codeOf('{ for (;;) app.send(arena.Say()); }')).toBe('EVENT_LIMIT');
  expect(await page.evaluate('failures')).toEqual([]);

  await running.dispose();
  await page.waitForFunction('failures.length > 0');
  expect(await page.evaluate('failures')).toEqual([expect.stringMatching(/^DISCONNECTED.*shut down/)]);
});

test.each([true, false])(
  'play rejects, and says why, when the server will not have the page (isolated: %s)',
  async (isolated) => {
    const other = await openHost(defineGame({ ...declaration, buttons: ['jump'] }));
    expect((await join(other.port, { isolated })).refusal).toMatch(/^GAME_MISMATCH.*jump.*dash/);
    const choosy = await openHost(arena, { origins: ['https://game.example'] });
    expect((await join(choosy.port, { isolated })).refusal).toMatch(/^DISCONNECTED.*"origins"/);
  },
);

test.each([
  ['address', true],
  ['function', true],
  ['function', false],
])('a page that connects by %s (isolated: %s) is admitted, comes back by itself, and leaves', async (by, isolated) => {
  const [sockets, drops] = [[], []];
  const server = createServer().on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const admit = ({ token, request }) => token === 'sesame' && request.headers.origin.startsWith('http://');
  const onDrop = (drop) => drops.push(drop);
  const { world, port } = await openHost(arena, { port: undefined, server, graceSeconds: 60, admit, onDrop });
  const { page, errors } = await join(port, { isolated, query: `&by=${by}&token=sesame` });
  const player = find(world, -1);

  const refuse = (socket) => socket.destroy();
  server.on('connection', refuse);
  sockets.forEach(refuse);
  await page.waitForFunction('app.reconnecting');
  server.off('connection', refuse);
  await page.waitForFunction('!app.reconnecting');
  await page.keyboard.down('ArrowDown');
  await vi.waitUntil(() => world.get(player, Transform).y > 130, PATIENCE);
  expect(await page.evaluate('app.get(app.player, shoal.Owner)')).toEqual({ client: 1 });
  expect(await shipOn(page, 1)).toBeDefined();
  expect([await page.evaluate('failures'), errors.filter((error) => !/WebSocket/.test(error))]).toEqual([[], []]);

  await page.evaluate('app.dispose()');
  await vi.waitUntil(() => drops.length === 2, PATIENCE);
  expect(drops.map(({ mayReturn }) => mayReturn)).toEqual([true, undefined]);
});

test.each([
  ['address', true],
  ['function', false],
])(
  'with `retry`, a page that connects by %s (isolated: %s) waits, says why, and can play alone offline',
  async (by, isolated) => {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const options = { port: undefined, server, graceSeconds: 60, admit: ({ token }) => ({ account: token }) };
    const query = `&by=${by}&token=ann&retry=1`;
    server.on('request', (_, response) => response.writeHead(503).end());
    const { page } = await join(server.address().port, { isolated, query });
    const becomes = (state) => page.waitForFunction(`states.at(-1).startsWith('${state}')`);

    const first = await openHost(arena, options);
    await page.waitForFunction('app.player');
    first.world.resource(Score).total = 5;
    const save = first.world.save();
    await first.dispose();
    await becomes('offline');
    const second = await openHost(arena, options);
    second.world.load(save);
    await becomes('connected');
    expect([await page.evaluate('app.resource(arena.Score).total'), second.world.count]).toEqual([5, 1]);

    const socket = new WebSocket(`ws://127.0.0.1:${second.port}`);
    const tab = await createClient(arena, webSocketLink(socket), { token: 'ann', capacity: 10 });
    onTestFinished(() => tab.dispose());
    tab.step();
    await becomes('offline: replaced');
    expect(await page.evaluate('app.connection.willRetry')).toBe(false);

    await page.context().setOffline(true);
    await page.evaluate('app.connection.playAlone()');
    await page.evaluate('app.send(shoal.Joined({ client: 1 }))');
    await page.keyboard.down('ArrowDown');
    await vi.waitFor(async () => expect((await shipOn(page, 1)).y).toBeGreaterThan(130), PATIENCE);
    await page.evaluate('app.pause()');
    const states = await page.evaluate('states');
    expect(states.slice(0, 3)).toEqual(['offline: unreachable', 'connected', 'offline: shutdown']);
    expect(states.slice(-3)).toEqual(['connected', 'offline: replaced', 'alone']);
    expect(await page.evaluate('[failures, app.client]')).toEqual([[], 0]);
  },
);

test('a page plays over a link that it has opened, or is told why not', async () => {
  const { port } = await openHost(arena, { admit: ({ token }) => (token ? { refuse: '<b>banned</b>' } : true) });
  expect((await join(port, { query: '&by=link&token=x' })).refusal).toBe('NOT_ADMITTED: <b>banned</b>.');
  const { page } = await join(port, { query: '&by=link' });
  await vi.waitFor(async () => expect(await shipOn(page, 1)).toBeDefined(), PATIENCE);
});
