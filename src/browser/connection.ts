// The page's side of `play(game, { connect })`. The socket and the protocol are the lead's.
import { refuse } from '../core/checks.ts';
import { NO_ENTITY, type Entity } from '../core/entities/handles.ts';
import { ShoalError } from '../core/errors.ts';
import type { Link } from './link.ts';

const SOCKET_PROTOCOLS: Record<string, string> = { 'ws:': 'ws:', 'wss:': 'wss:', 'http:': 'ws:', 'https:': 'wss:' };
const LOCAL_ONLY_OPTIONS = ['paused', 'record', 'replay'];

/** Who a page is on its server. */
export interface Seat {
  client: number;
  player: Entity;
}

function parseUrl(address: string | URL): URL | undefined {
  try {
    return new URL(address, location.href);
  } catch {
    return undefined;
  }
}

/** Checks `connect` among the options of `play`, and gives the WebSocket's address. */
export function serverAddress(options: { connect?: string | URL }): string | undefined {
  const { connect } = options;
  if (connect === undefined) return undefined;
  const url = connect instanceof URL || (typeof connect === 'string' && connect) ? parseUrl(connect) : undefined;
  if (!url || !(url.protocol in SOCKET_PROTOCOLS))
    refuse('"connect"', 'an address such as "ws://localhost:8080"', connect);
  for (const [key, value] of Object.entries(options)) {
    if (value && LOCAL_ONLY_OPTIONS.includes(key)) refuse(`"${key}"`, 'left out with "connect"', value);
  }
  url.protocol = SOCKET_PROTOCOLS[url.protocol];
  url.hash = '';
  return url.href;
}

/** Resolves when the world holds the server's state. The seat then follows the client's player. */
export async function joinServer(link: Link, url: string): Promise<Seat> {
  const seat: Seat = { client: 0, player: NO_ENTITY };
  link.listen('player', ({ client, player }) => Object.assign(seat, { client, player }));
  try {
    await link.call((lead) => lead.join(url));
  } catch (thrown) {
    // A browser refuses some sockets outright, such as `ws:` from an HTTPS page.
    if (thrown instanceof ShoalError) throw thrown;
    throw new ShoalError('DISCONNECTED', `cannot connect to ${url}: ${(thrown as Error).message}`, { cause: thrown });
  }
  return seat;
}
