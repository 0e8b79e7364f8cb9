// `npm run test:cluster`: Redis and two server processes, with rooms full of bots on both. One process is killed.
import assert from 'node:assert/strict';
import { execSync, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { Transform } from 'shoal-engine';
import arena, { find } from '../net/fixtures/arena.ts';
import { IS_CURRENT, loadColyseus, startBot, until } from './colyseus.ts';

const [ROOMS, BOTS_A_ROOM] = [4, 3];
const children = [];
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function startRedis() {
  const port = await freePort();
  const redis = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], { stdio: 'ignore' });
  children.push(redis);
  await once(redis, 'spawn').catch((cause) => assert.fail(new Error('Install redis-server first.', { cause })));
  const answers = () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  };
  await until(answers, 'Redis listens');
  return port;
}

async function startProcess(redisPort) {
  const port = await freePort();
  const child = fork(new URL('process.ts', import.meta.url), [port, redisPort]);
  children.push(child);
  // Colyseus sends messages of its own.
  await new Promise((resolve, reject) => {
    child.on('message', (message) => message === 'listening' && resolve());
    child.on('exit', () => reject(new Error('A server process did not start.')));
  });
  return { child, port, url: `ws://127.0.0.1:${port}` };
}

/** Fills a room through one process's matchmaker, and asks where it has been put. */
async function fillRoom({ url }) {
  const bots = [];
  while (bots.length < BOTS_A_ROOM)
    bots.push(await startBot(await loadColyseus(), arena, url, (client) => client.joinOrCreate('arena')));
  const { room } = bots[0];
  for (const bot of bots) assert.deepEqual([bot.error, bot.room.roomId], [undefined, room.roomId]);
  const port = await new Promise((resolve) => (room.onMessage('where', resolve), room.send('where')));
  return { bots, port };
}

/** Each bot walks, and every other in its room sees that. */
async function play({ bots }) {
  const heights = () =>
    bots.flatMap(({ client: { world } }) =>
      bots.map(({ client }) =>
        find(world, -client.number) ? world.get(find(world, -client.number), Transform).y : NaN,
      ),
    );
  await until(() => !heights().some(Number.isNaN), 'the bots see each other');
  const before = heights();
  for (const bot of bots) bot.input = { moveY: before[0] < 300 ? 1 : -1 };
  await until(() => heights().every((y, i) => Math.abs(y - before[i]) > 20), 'the bots see each other walk');
  for (const bot of bots) bot.input = {};
  for (const { error } of bots) assert.ifError(error);
}

const current = new URL('current/', import.meta.url);
if (IS_CURRENT && !existsSync(new URL('node_modules/.package-lock.json', current))) {
  execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: current, stdio: 'inherit' });
}
console.log(`Colyseus ${IS_CURRENT ? 'at its current release' : '0.16'}, on Node ${process.versions.node}.`);

const redisPort = await startRedis();
const [survivor, victim] = [await startProcess(redisPort), await startProcess(redisPort)];
const rooms = [];
const roomsOn = ({ port }) => rooms.filter((room) => room.port === port);
// Colyseus picks the process with the fewest rooms, by figures that can be a second old.
while (rooms.length < ROOMS || ![survivor, victim].every((each) => roomsOn(each).length > 0)) {
  assert.ok(rooms.length < 4 * ROOMS, 'Colyseus has put every room on one process.');
  rooms.push(await fillRoom(rooms.length % 2 ? survivor : victim));
}
await Promise.all(rooms.map(play));
console.log(
  `${roomsOn(survivor).length} and ${roomsOn(victim).length} rooms of ${BOTS_A_ROOM} bots play on two processes.`,
);

const [mover] = roomsOn(survivor)[0].bots;
const [brokenRoom, number] = [mover.room, mover.client.number];
brokenRoom.connection.close();
await until(() => mover.error || (mover.room !== brokenRoom && !mover.client.reconnecting), 'the bot is back');
assert.deepEqual([mover.error, mover.client.number], [undefined, number]);
console.log('A bot whose socket was closed is back in its seat.');

victim.child.kill('SIGKILL');
await once(victim.child, 'exit');
await Promise.all(roomsOn(survivor).map(play));
console.log("One process is killed, and the other's rooms play on.");

for (let i = 0; i < 2; i++) {
  const room = await fillRoom(survivor);
  assert.equal(room.port, survivor.port);
  await play(room);
}
console.log('New rooms open, and play.');

const stranded = roomsOn(victim).flatMap(({ bots }) => bots);
await until(() => stranded.every(({ error }) => error), "the killed process's bots give up");
assert.deepEqual([...new Set(stranded.map(({ error }) => error.code))], ['DISCONNECTED']);
await Promise.all(roomsOn(survivor).map(play));
console.log("The killed process's bots are told that they are disconnected.");
process.exit(0);
