// A Colyseus server, and bots for it, with the `packages` of any release.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { NO_ENTITY } from 'shoal-engine';
import { colyseusLinks } from 'shoal-engine/colyseus';
import { createClient } from 'shoal-engine/net';

/** Node 22 and later get the current release of Colyseus, and Node 20 gets 0.16. */
export const IS_CURRENT = parseInt(process.versions.node) >= 22;

export const loadColyseus = () => import(IS_CURRENT ? './current/packages.js' : './packages.js');

/** Listens on loopback. `options` are for Colyseus's Server. */
export async function serveRooms({ Server, WebSocketTransport }, rooms, port, options = {}) {
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false, ...options });
  for (const [name, room] of Object.entries(rooms)) server.define(name, room);
  await server.listen(port, '127.0.0.1');
  return { server, url: `ws://127.0.0.1:${transport.server.address().port}` };
}

export async function until(condition, what = String(condition), everyMs = 10) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await (everyMs ? sleep(everyMs) : nextTurn())) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${what}`);
  }
}

/** Resolves when the bot has a player, or an `error`. `room` is the Colyseus room that it has now. */
export async function startBot(packages, game, url, join, options = {}) {
  const colyseus = new packages.Client(url);
  const bot = { input: {}, error: undefined };
  const {
    open = colyseusLinks(
      colyseus,
      () => join(colyseus),
      (room) => (bot.room = room),
    ),
    token,
  } = options;
  const client = await createClient(game, await open(), { capacity: 256, reconnect: open, token });
  const timer = setInterval(() => {
    try {
      client.step(bot.input);
    } catch (error) {
      bot.error = error;
    }
  }, 17);
  Object.assign(bot, { client, open, stop: () => (clearInterval(timer), client.dispose()) });
  await until(() => client.player !== NO_ENTITY || bot.error);
  return bot;
}
