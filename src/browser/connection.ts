// The page's side of `play(game, { connect })`. The protocol is the lead's, and so is a WebSocket to an address.
import { proxy, transfer } from 'comlink';
import { refuse } from '../core/checks.ts';
import { NO_ENTITY, type Entity } from '../core/entities/handles.ts';
import { ShoalError } from '../core/errors.ts';
import { relay, type RelayedLink } from '../net/client/relay.ts';
import { checkLink, messageOf, type Link as ServerLink } from '../net/link.ts';
import { checkToken } from '../net/wire/handshake.ts';
import type { Link } from './link.ts';

const SOCKET_PROTOCOLS: Record<string, string> = { 'ws:': 'ws:', 'wss:': 'wss:', 'http:': 'ws:', 'https:': 'wss:' };
const LOCAL_ONLY_OPTIONS = ['paused', 'record', 'replay'];

type OpenLink = () => ServerLink | PromiseLike<ServerLink>;
export type Connect = string | URL | ServerLink | OpenLink;

/** Who a page is on its server. */
export interface Seat {
  client: number;
  player: Entity;
  reconnecting: boolean;
}

function parseUrl(address: string | URL): URL | undefined {
  try {
    return new URL(address, location.href);
  } catch {
    return undefined;
  }
}

/** Checks `connect` and `token` among the options of `play`. An address becomes that of a WebSocket. */
export function serverOf(options: { connect?: Connect; token?: string }): Exclude<Connect, URL> | undefined {
  const { connect, token } = options;
  checkToken(token);
  if (connect === undefined) return undefined;
  for (const [key, value] of Object.entries(options)) {
    if (value && LOCAL_ONLY_OPTIONS.includes(key)) refuse(`"${key}"`, 'left out with "connect"', value);
  }
  if (typeof connect === 'function') return connect;
  if (typeof connect === 'object' && connect !== null && !(connect instanceof URL)) return checkLink(connect);
  const url = connect instanceof URL || (typeof connect === 'string' && connect) ? parseUrl(connect) : undefined;
  if (!url || !(url.protocol in SOCKET_PROTOCOLS))
    refuse('"connect"', 'an address such as "ws://localhost:8080"', connect);
  url.protocol = SOCKET_PROTOCOLS[url.protocol];
  url.hash = '';
  return url.href;
}

/** Resolves when the world holds the server's state. The seat then follows the client's player. */
export async function joinServer(link: Link, server: Exclude<Connect, URL>, token: string | undefined): Promise<Seat> {
  const seat: Seat = { client: 0, player: NO_ENTITY, reconnecting: false };
  link.listen('player', ({ client, player, reconnecting }) => Object.assign(seat, { client, player, reconnecting }));
  let relaying: ReturnType<typeof relay> | undefined;
  const relayed = (opened: ServerLink): RelayedLink => {
    relaying = relay(checkLink(opened));
    if (link.ended) relaying.leave();
    return transfer(relaying.relayed, [relaying.relayed.port]);
  };
  link.afterLeaving = () => relaying?.leave();
  try {
    const reopen = typeof server === 'function' ? async () => relayed(await server()) : undefined;
    const first = typeof server === 'string' ? server : reopen ? await reopen() : relayed(server as ServerLink);
    await link.call((lead) => lead.join(first, token, reopen && proxy(reopen)));
  } catch (thrown) {
    // A browser refuses some sockets outright, such as `ws:` from an HTTPS page.
    if (thrown instanceof ShoalError) throw thrown;
    const where = typeof server === 'string' ? server : 'the server';
    throw new ShoalError('DISCONNECTED', `cannot connect to ${where}: ${messageOf(thrown)}`, { cause: thrown });
  }
  return seat;
}
