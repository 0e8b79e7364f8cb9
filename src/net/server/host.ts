// A server for real: a world, WebSockets and a timer.
import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { checkInteger, checkKeys, refuse } from '../../core/checks.ts';
import { describe, wrapError } from '../../core/errors.ts';
import { createWorld } from '../../world/create-world.ts';
import type { Game } from '../../world/game.ts';
import type { Params } from '../../world/plugins.ts';
import { schemaOf } from '../../world/schema.ts';
import { MAX_THREADS, WORLD_OPTION_KEYS, type WorldOptions } from '../../world/settings.ts';
import type { World } from '../../world/world.ts';
import { DATAGRAM_BYTES, type Link } from '../link.ts';
import { usableCores } from './cpu-quota.ts';
import { keepTime } from './keep-time.ts';
import { logError, RESTART_GRACE_SECONDS, SERVER_OPTION_KEYS, type ServerOptions } from './options.ts';
import { checkOrigins, isAllowed } from './origin.ts';
import { SaveFile } from './save-file.ts';
import { Server } from './server.ts';
import { socketLink } from './socket-link.ts';

/** A message that is somewhat too large is read, so that its sender can be told. Beyond this the socket refuses it. */
const MAX_PAYLOAD = 16 * DATAGRAM_BYTES;

/** What `host` takes. `threads` defaults to the cores that the process may use, unless that needs a `worker` and none is given. */
export interface HostOptions<P = Params> extends WorldOptions<P>, ServerOptions<IncomingMessage> {
  /** The port to listen on. 0 takes any that is free. */
  port?: number;
  /** The address to listen on. The default, `127.0.0.1`, admits only this machine, and `0.0.0.0` every network. */
  hostname?: string;
  /** Instead of `port`: your own HTTP or HTTPS server. Starting and closing it is left to you. */
  server?: HttpServer;
  /** Takes only the WebSockets for this path, such as `/play`. By default it takes all. */
  path?: string;
  /** The pages that may join, such as `https://example.com`, `https://*.example.com` or `*`. By default, those from the server's own IP address. */
  origins?: readonly string[];
  /** Keeps the world in this file: it is loaded at the start if it exists, and written every `saveSeconds` and by `dispose`. */
  saveFile?: string | URL;
  /** The default is 30. */
  saveSeconds?: number;
}

/** A running server. */
export interface Host {
  /** To read and change between ticks. The host steps it. */
  readonly world: World;
  /** The port that it listens on, or 0 while your own server is not listening. */
  readonly port: number;
  /** The numbers of the clients that are connected. */
  readonly clients: number[];
  /** Takes a connection from another transport. `admit` sees the `request`. */
  accept(link: Link, request?: IncomingMessage): void;
  /** Drops a client, and tells it why. */
  kick(client: number, why?: string): void;
  /** Drops every client, stops listening, writes the `saveFile` and disposes of the world. */
  dispose(): Promise<void>;
}

const HOST_KEYS = ['port', 'hostname', 'server', 'path', 'origins', 'saveFile', 'saveSeconds'];

function checkOptions(options: HostOptions<unknown>): void {
  const { port, hostname, server, path, origins, saveFile, saveSeconds } = options;
  if (server === undefined) checkInteger('"port", unless "server" is given,', port, 0, 65_535);
  else if (typeof server?.listen !== 'function') refuse('"server"', "one of Node's HTTP servers", server);
  else if ((port ?? hostname) !== undefined)
    refuse('"port" and "hostname"', 'left out with "server"', port ?? hostname);
  if (hostname !== undefined && (typeof hostname !== 'string' || !hostname))
    refuse('"hostname"', 'an address', hostname);
  if (path !== undefined && !String(path).startsWith('/')) refuse('"path"', 'such as "/play"', path);
  checkOrigins(origins);
  if (saveFile !== undefined && !(saveFile instanceof URL) && !(typeof saveFile === 'string' && saveFile))
    refuse('"saveFile"', 'a path', saveFile);
  if (saveSeconds !== undefined && !(saveSeconds > 0 && saveSeconds <= 86_400))
    refuse('"saveSeconds"', 'above 0, and at most 86,400', saveSeconds);
}

function turnAway(socket: Duplex, status: string): void {
  socket.on('error', () => socket.destroy());
  socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}

/** Runs a game as an authoritative server, which pages join with `play(game, { connect })`. */
export async function host<P>(game: Game<P>, options: HostOptions<NoInfer<P>>): Promise<Host> {
  checkOptions(checkKeys('host', options, [...HOST_KEYS, ...SERVER_OPTION_KEYS, ...WORLD_OPTION_KEYS]));
  const { port, hostname = '127.0.0.1', path, origins, saveFile, saveSeconds = 30, onError } = options;
  const canFork = options.worker !== undefined || schemaOf(game).pooledSystems.length === 0;
  const world = await createWorld(game, {
    ...Object.fromEntries(Object.entries(options).filter(([key]) => WORLD_OPTION_KEYS.includes(key))),
    threads: options.threads ?? (canFork ? Math.min(usableCores(), MAX_THREADS) : 1),
  });

  const http = options.server ?? createHttpServer((_, response) => response.writeHead(426).end('Use a WebSocket.\n'));
  let server: Server<IncomingMessage>, file: SaveFile | undefined;
  try {
    const { graceSeconds = saveFile === undefined ? undefined : RESTART_GRACE_SECONDS } = options;
    server = new Server(world, { ...options, graceSeconds });
    file = saveFile === undefined ? undefined : new SaveFile(world, saveFile);
    await file?.load();
    if (!options.server) await listen(http, port!, hostname);
  } catch (error) {
    await world.dispose();
    throw error;
  }

  const limits = { maxPayload: MAX_PAYLOAD, maxFragments: 16, perMessageDeflate: false };
  const sockets = new WebSocketServer({ noServer: true, ...limits });
  const upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
    const { origin, host } = request.headers;
    if (path !== undefined && request.url?.split('?')[0] !== path) {
      if (http.listenerCount('upgrade') === 1) turnAway(socket, '404 Not Found');
    } else if (isAllowed(origin, host, origins)) {
      sockets.handleUpgrade(request, socket, head, (accepted) => server.accept(socketLink(accepted, socket), request));
    } else {
      turnAway(socket, '403 Forbidden');
      server.terms.onDrop?.({
        client: 0,
        reason: 'origin',
        detail: `its page ${describe(origin)} is not among "origins"`,
      });
    }
  };
  http.on('upgrade', upgrade);

  let closing: Promise<unknown> | undefined;
  /** A world whose tick has failed is not written over the last sound one. */
  const close = (hasFailed: boolean): Promise<unknown> => {
    stop();
    http.off('upgrade', upgrade);
    server.close();
    if (!options.server) http.close().closeAllConnections();
    return Promise.all([new Promise((resolve) => sockets.close(resolve)), file?.stop(), hasFailed || file?.save()]);
  };
  const dispose = async (): Promise<void> => void (await Promise.all([(closing ??= close(false)), world.dispose()]));
  const stop = keepTime(server, (error) => {
    closing ??= close(true);
    if (onError) return void new Promise((resolve) => resolve(onError(error, world))).finally(dispose);
    void dispose();
    throw error;
  });
  file?.saveEvery(saveSeconds, (error) => (onError ?? logError)(error, world));

  return {
    world,
    get port(): number {
      return (http.address() as AddressInfo | null)?.port ?? 0;
    },
    get clients(): number[] {
      return server.clients;
    },
    accept: (link, request) => server.accept(link, request),
    kick: (client, why) => server.kick(client, why),
    dispose,
  };
}

async function listen(http: HttpServer, port: number, hostname: string): Promise<void> {
  try {
    await once(http.listen(port, hostname), 'listening');
  } catch (thrown) {
    throw wrapError('LISTEN_FAILED', `choose another "port" or "hostname" than ${hostname}:${port}`, thrown);
  }
}
