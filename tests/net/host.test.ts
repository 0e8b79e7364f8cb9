// Real WebSockets, on loopback.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { defineGame, defineSerialSystem, NO_ENTITY, Replicated, Transform } from 'shoal-engine';
import { createClient, host, webSocketLink } from 'shoal-engine/net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { cpuQuota } from '../../src/net/server/cpu-quota.ts';
import { isAllowed } from '../../src/net/server/origin.ts';
import { openWorld, shoalError, workerFor } from '../support/worlds.ts';
import arena, { declaration, describeWorld, find, Health, Say, Score } from './fixtures/arena.ts';

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });

async function openHost(options = { port: 0 }, game = arena) {
  const drops = [];
  const running = await host(game, {
    capacity: 4096,
    threads: 1,
    idleSeconds: 60,
    onDrop: (drop) => drops.push(drop),
    ...options,
  });
  onTestFinished(() => running.dispose());
  return { running, drops, url: `ws://127.0.0.1:${running.port}` };
}

async function join(url, game = arena, token = undefined) {
  const socket = new WebSocket(url);
  const client = await createClient(game, webSocketLink(socket), { capacity: 4096, token });
  const member = { socket, client, world: client.world, input: {}, error: undefined };
  const timer = setInterval(() => {
    try {
      client.step(member.input);
    } catch (error) {
      member.error = error;
    }
  }, 17);
  onTestFinished(() => (clearInterval(timer), client.dispose()));
  await until(() => client.player !== NO_ENTITY || member.error);
  return member;
}

test('two clients play together on a pool of two threads, and one that is cut off leaves', async () => {
  const { running, url } = await openHost({
    port: 0,
    threads: 2,
    worker: workerFor(new URL('./fixtures/arena-worker.ts', import.meta.url)),
  });
  expect(running.world.stats().threads).toBe(2);
  const [first, second] = [await join(url), await join(url)];
  first.input = { moveY: 1 };
  await until(() => second.world.get(find(second.world, -1), Transform).y > 130);
  first.input = {};
  await vi.waitFor(() => expect(describeWorld(second.world)).toEqual(describeWorld(running.world)), 60_000);
  first.socket.terminate();
  await until(() => find(second.world, -1) === NO_ENTITY && first.error);
  expect(first.error).toEqual(shoalError('DISCONNECTED', /lost/));
  await running.dispose();
  await until(() => second.error);
  expect(second.error).toEqual(shoalError('DISCONNECTED', /shut down/));
});

test('it listens on loopback, and says so if the port is taken', async () => {
  const listen = vi.spyOn(Object.getPrototypeOf(createServer()), 'listen');
  onTestFinished(() => listen.mockRestore());
  const { running } = await openHost();
  expect(listen.mock.contexts[0].address().address).toBe('127.0.0.1');
  await expect(host(arena, { port: running.port, threads: 1 })).rejects.toEqual(
    shoalError('LISTEN_FAILED', /EADDRINUSE/),
  );
});

test('it shares your HTTP server on one path, and leaves it running', async () => {
  const server = createServer((_, response) => response.end('page'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { running, url } = await openHost({ server, path: '/play' });
  expect((await join(`${url}/play?room=1`)).error).toBeUndefined();
  expect((await join(`${url}/other`)).error).toEqual(shoalError('DISCONNECTED', /cannot reach/));
  await running.dispose();
  expect(await (await fetch(url.replace('ws', 'http'))).text()).toBe('page');
});

test('a failed tick is reported, and the clients are told only that the server has stopped', async () => {
  let fails = false;
  const faulty = defineSerialSystem({ name: 'faulty', run: () => fails && JSON.parse('{') });
  const game = defineGame({ ...declaration, systems: [...declaration.systems, faulty] });
  const errors = [];
  const { url } = await openHost({ port: 0, onError: (error) => errors.push(error) }, game);
  const member = await join(url, game);
  fails = true;
  await until(() => member.error);
  expect(errors).toEqual([shoalError('SYSTEM_FAILED', /faulty/)]);
  expect(member.error.message).not.toMatch(/faulty/);
});

test("when a client's event makes a system throw, onError saves a world that loads and goes on", async () => {
  const fragile = defineSerialSystem({ name: 'fragile', run: (world) => world.events(Say).count && JSON.parse('{') });
  const game = defineGame({ ...declaration, systems: [...declaration.systems, fragile] });
  const options = { port: 0, graceSeconds: 60, admit: ({ token }) => ({ account: token }) };
  let save;
  const onError = async (_, world) => {
    await until(() => member.error);
    save = await world.save({ compress: true });
  };
  const { running, url } = await openHost({ ...options, onError }, game);
  const member = await join(url, game, 'ann');
  running.world.resource(Score).total = 7;
  member.client.send(Say());
  await until(() => save);

  const next = await openHost(options, game);
  await next.running.world.load(save);
  const back = await join(next.url, game, 'ann');
  expect([back.error, back.world.resource(Score).total, next.running.world.count]).toEqual([undefined, 7, 1]);
});

test.each([
  ['throws', () => JSON.parse('{')],
  ['rejects', async () => JSON.parse('{')],
])('an onDrop that %s is reported, and the game goes on', async (_, onDrop) => {
  const errors = [];
  const { url } = await openHost({ port: 0, onDrop, onError: (error) => errors.push(error) });
  const [stayer, leaver] = [await join(url), await join(url)];
  await until(() => find(stayer.world, -2));
  leaver.socket.terminate();
  await once(new WebSocket(url, { origin: 'https://elsewhere.example' }), 'error');
  await until(() => find(stayer.world, -2) === NO_ENTITY);
  expect([stayer.error, errors]).toEqual([undefined, Array(2).fill(shoalError('CALLBACK_FAILED', /onDrop/))]);
});

/** A folder with these files, which is removed when the test ends. */
function folderOf(files = {}) {
  const folder = mkdtempSync(`${tmpdir()}/shoal-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, text);
  }
  return folder;
}

describe('a saveFile', () => {
  test('is written as the game goes and by dispose, and the next host goes on from it', async () => {
    const saveFile = `${folderOf()}/world.save`;
    const options = { port: 0, saveFile, admit: ({ token }) => ({ account: token }) };
    const first = await openHost({ ...options, saveSeconds: 0.02 });
    await join(first.url, arena, 'ann');
    await join(first.url, arena, 'bob');
    const copy = await openWorld(arena);
    await until(() => (copy.load(readFileSync(saveFile)), copy.count === 2));
    first.running.world.resource(Score).total = 7;
    await first.running.dispose();

    const { client, world } = await join((await openHost(options)).url, arena, 'bob');
    expect([client.number, world.count, world.resource(Score).total]).toEqual([2, 2, 7]);
  });

  test('that does not load is left as it is, and one that cannot be written is refused at the start', async () => {
    const folder = folderOf({ 'notes.txt': 'my notes' });
    await expect(openHost({ port: 0, saveFile: `${folder}/notes.txt` })).rejects.toEqual(shoalError('BAD_SNAPSHOT'));
    expect(readFileSync(`${folder}/notes.txt`, 'utf8')).toBe('my notes');
    await expect(openHost({ port: 0, saveFile: `${folder}/no/such` })).rejects.toEqual(shoalError('SAVE_FAILED'));
  });
});

test.each([
  [Infinity, {}],
  [Infinity, { 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': 'max 100000\n' }],
  [1, { 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': '100000 100000\n' }],
  [
    1.5,
    { 'proc/self/cgroup': '0::/a/b\n', 'sys/fs/cgroup/a/cpu.max': '75000 50000\n', 'sys/fs/cgroup/a/b/cpu.max': '4 1' },
  ],
  [
    2,
    {
      'proc/self/cgroup': '5:cpuset:/\n4:cpu,cpuacct:/docker/f00\n',
      'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '200000\n',
      'sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
    },
  ],
  [Infinity, { 'proc/self/cgroup': '4:cpu:/\n', 'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '-1\n' }],
])('the quota is %d CPUs with %j', (cpus, files) => {
  expect(cpuQuota(folderOf(files))).toBe(cpus);
});

test("an app's own scheme and a subdomain are admitted over a real socket", async () => {
  const { url } = await openHost({ port: 0, origins: ['capacitor://localhost', 'https://*.example.com'] });
  for (const origin of ['capacitor://localhost', 'https://play.example.com']) {
    const socket = new WebSocket(url, { origin });
    await once(socket, 'open');
    socket.close();
  }
});

test.each([
  [{}, /"port"/],
  [{ port: 0, origins: ['https://*example.com'] }, /origins/],
  [{ port: 0, origins: ['example.com:8080'] }, /origins/],
  [{ port: 0, eventRate: 0 }, /eventRate/],
  [{ port: 0, origins: ['https://example.com/game'] }, /origins/],
  [{ port: 0, maxClient: 2 }, /maxClient/],
  [{ port: 0, sendRate: 0 }, /sendRate/],
])('the options %j are refused', async (options, message) => {
  await expect(host(arena, options)).rejects.toEqual(shoalError('INVALID_ARGUMENT', message));
});

describe('over a real socket, a client is dropped', () => {
  const repeat = (count, act) => Array.from({ length: count }, act);

  test.each([
    ['for text', 'malformed', (socket) => socket.send('hello')],
    ['for a large message', 'oversized', (socket) => socket.send(new Uint8Array(2000))],
    ['for a huge one', 'oversized', (socket) => socket.send(new Uint8Array(2 ** 22))],
    [
      'for endless fragments',
      'malformed',
      (socket) => repeat(50, () => socket.send(new Uint8Array(1), { fin: false })),
    ],
    ['for a flood of pings', 'flooding', (socket) => repeat(20_000, () => socket.ping())],
  ])('%s', async (_, reason, misbehave) => {
    const { running, drops, url } = await openHost();
    const [, culprit] = [await join(url), await join(url)];
    misbehave(culprit.socket);
    await until(() => drops.length > 0 && culprit.error);
    expect(drops).toMatchObject([{ client: 2, reason }]);
    expect(running.clients).toEqual([1]);
  });

  test('when it stops reading', async () => {
    const { running, drops, url } = await openHost({ port: 0, maxBufferedBytes: 100_000 });
    running.world.spawnMany(1000, Replicated(), Health());
    const { socket } = await join(url);
    socket.pause();
    await until(() => (running.world.columns(Health).points.fill(running.world.tick), drops.length > 0));
    expect(drops).toMatchObject([{ client: 1, reason: 'slow' }]);
    socket.terminate();
  });

  test('for coming from another page', async () => {
    const { drops, url } = await openHost();
    const [error] = await once(new WebSocket(url, { origin: 'https://elsewhere.example' }), 'error');
    expect(error.message).toMatch(/403/);
    expect(drops).toEqual([{ client: 0, reason: 'origin', detail: expect.stringMatching(/elsewhere\.example/) }]);
  });
});

test.each([
  ['http://localhost:5173', '127.0.0.1:8080', undefined, true],
  ['http://192.0.2.7:5173', '192.0.2.7:8080', undefined, true],
  ['http://192.0.2.8', '192.0.2.7', undefined, false],
  ['http://localhost.evil.example', 'localhost:8080', undefined, false],
  ['http://rebound.example:8080', 'rebound.example:8080', undefined, false],
  ['null', 'localhost', undefined, false],
  ['https://game.example', 'localhost', ['https://game.example'], true],
  ['http://game.example', 'localhost', ['https://game.example'], false],
  ['http://localhost', 'localhost', ['https://game.example'], false],
  ['tauri://localhost', 'localhost', ['tauri://localhost'], true],
  ['capacitor://localhost', 'localhost', ['tauri://localhost'], false],
  ['null', 'localhost', ['tauri://localhost'], false],
  ['https://game.example', 'localhost', ['HTTPS://Game.Example:443/'], true],
  ['https://a.b.example.com', 'localhost', ['https://*.example.com'], true],
  ['https://example.com', 'localhost', ['https://*.example.com'], false],
  ['https://notexample.com', 'localhost', ['https://*.example.com'], false],
  ['https://a.example.com.evil.example', 'localhost', ['https://*.example.com'], false],
  ['https://a.example.com:8443', 'localhost', ['https://*.example.com'], false],
  ['http://a.example.com', 'localhost', ['https://*.example.com'], false],
  ['https://any.example', 'localhost', ['*'], true],
])('a page at %s asking for %s with the origins %j: %s', (origin, hostHeader, origins, allowed) => {
  expect(isAllowed(origin, hostHeader, origins)).toBe(allowed);
});
