// The page's side of `play(game, { connect })`. The protocol is the lead's, and so is a WebSocket to an address.
import { proxy, transfer } from 'comlink';
import type { JoinOptions, Reopen } from '../../workers/lead-connection.ts';
import type { SeatNews } from '../../workers/lead-messages.ts';
import { checkFlag, refuse } from '../core/checks.ts';
import type { GameEvent } from '../core/definitions/event.ts';
import { NO_ENTITY } from '../core/entities/handles.ts';
import { errorOf, messageOf, ShoalError } from '../core/errors.ts';
import { backlogIsFull, notAClientEvent } from '../net/client/refusals.ts';
import { relay, type RelayedLink } from '../net/client/relay.ts';
import type { LinkOpener } from '../net/client/session.ts';
import { checkLink, type DropReason, type Link as ServerLink } from '../net/link.ts';
import { costOf } from '../net/wire/events.ts';
import { checkToken } from '../net/wire/handshake.ts';
import { copyParams } from './arguments.ts';
import type { Link } from './link.ts';
import { callEach } from './page-events.ts';

const SOCKET_PROTOCOLS: Record<string, string> = { 'ws:': 'ws:', 'wss:': 'wss:', 'http:': 'ws:', 'https:': 'wss:' };
const LOCAL_ONLY_OPTIONS = ['paused', 'record', 'replay'];
/** The reasons for which another attempt may succeed. `replaced` is not among them, or two tabs would take the seat by turns. */
const TRANSIENT_REASONS: readonly (DropReason | undefined)[] = [
  'unreachable',
  'closed',
  'silent',
  'slow',
  'shutdown',
  'restarted',
  'expired',
  'full',
];
/** The pause before each attempt to join again. The last is repeated. */
const RETRY_MS = [1000, 1000, 2000, 4000];

export type Connect = string | URL | ServerLink | LinkOpener;

interface ConnectOptions {
  connect?: Connect;
  token?: string;
  retry?: boolean;
}

function parseUrl(address: string | URL): URL | undefined {
  try {
    return new URL(address, location.href);
  } catch {
    return undefined;
  }
}

/** Checks `connect`, `token` and `retry` among the options of `play`. An address becomes that of a WebSocket. */
export function serverOf(options: ConnectOptions): Exclude<Connect, URL> | undefined {
  const { connect, token, retry = false } = options;
  checkToken(token);
  checkFlag('"retry"', retry);
  if (connect === undefined) return undefined;
  for (const [key, value] of Object.entries(options)) {
    if (value && LOCAL_ONLY_OPTIONS.includes(key)) refuse(`"${key}"`, 'left out with "connect"', value);
  }
  if (typeof connect === 'function') return connect;
  if (typeof connect === 'object' && connect !== null && !(connect instanceof URL)) {
    return retry ? refuse('with "retry", "connect"', 'an address or a function', connect) : checkLink(connect);
  }
  const url = connect instanceof URL || (typeof connect === 'string' && connect) ? parseUrl(connect) : undefined;
  if (!url || !(url.protocol in SOCKET_PROTOCOLS))
    refuse('"connect"', 'an address such as "ws://localhost:8080"', connect);
  url.protocol = SOCKET_PROTOCOLS[url.protocol];
  url.hash = '';
  return url.href;
}

/** How a page stands with its server. It is `app.connection`. */
export class ServerConnection<P = unknown> {
  /** `reconnecting` is within the server's `graceSeconds`. `offline` needs the option `retry`, and `alone` follows `playAlone`. */
  state: 'connected' | 'reconnecting' | 'offline' | 'alone' = 'connected';
  /** While offline, why: see its `reason`. */
  error: ShoalError | undefined;
  /** @internal What the lead last said. */
  seat: SeatNews = { client: 0, player: NO_ENTITY, reconnecting: false, allowance: 0, error: undefined };
  /** @internal Shows the local world that has taken the place of the server's. */
  afterStartingAlone: () => Promise<void> = async () => {};
  private readonly handlers = new Set<(connection: this) => void>();
  /** The cost of all the events that the page has sent. */
  private sentCost = 0;
  private failures = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** @internal */
  constructor(
    private readonly link: Link,
    private readonly params: unknown,
  ) {
    link.listen('seat', (seat) => this.hear(seat));
  }

  /** Whether the page is offline, and will try to join again by itself. */
  get willRetry(): boolean {
    return TRANSIENT_REASONS.includes(this.error?.reason);
  }

  /** Calls `handler` now, and whenever the state or the reason changes. Returns a function that stops it. */
  onChange(handler: (connection: this) => void): () => void {
    if (typeof handler !== 'function') refuse('the handler for onChange', 'a function', handler);
    this.handlers.add(handler);
    callEach([handler], this);
    return () => void this.handlers.delete(handler);
  }

  /** While offline, tries to join again at once. */
  retry(): void {
    clearTimeout(this.timer);
    if (this.state === 'offline') this.link.tell((lead) => lead.rejoin());
  }

  /** Leaves the server for good, and starts a local game on the same workers: with these params, or else those of `play`. */
  async playAlone(params = this.params as P): Promise<void> {
    const copy = copyParams(params);
    await this.link.call((lead) => lead.playAlone(copy));
    this.link.afterLeaving?.();
    const shown = this.state === 'alone' || this.afterStartingAlone();
    this.change('alone', undefined);
    await shown;
  }

  /** @internal Throws unless the page may send this event now. */
  checkSend(event: GameEvent): void {
    const allowed = this.link.schema.game.replicate?.clientEvents ?? [];
    if (!allowed.includes(event.type)) throw notAClientEvent(event.type.name);
    if (this.state !== 'offline' && this.sentCost >= this.seat.allowance) throw backlogIsFull(event.type.name);
    this.sentCost += costOf(event);
  }

  /** @internal Resolves when the world holds the server's state, or with `retry` when the first attempt has failed. */
  async join(connect: Exclude<Connect, URL>, { token, retry = false }: ConnectOptions): Promise<void> {
    const { link } = this;
    let relaying: ReturnType<typeof relay> | undefined;
    const relayed = (opened: ServerLink): RelayedLink => {
      relaying = relay(checkLink(opened));
      if (link.ended || this.state === 'alone') relaying.leave();
      return transfer(relaying.relayed, [relaying.relayed.port]);
    };
    link.afterLeaving = () => relaying?.leave();
    const start = (server: JoinOptions['server'], reopen?: Reopen): Promise<void> => {
      const options = transfer({ server, token, retry }, typeof server === 'object' ? [server.port] : []);
      return link.call((lead) => lead.join(options, reopen));
    };
    if (typeof connect !== 'function') return start(typeof connect === 'string' ? connect : relayed(connect));
    const reopen = async (isResuming: boolean): Promise<RelayedLink> =>
      relayed(await (isResuming && connect.resume ? connect.resume() : connect()));
    // The first link is opened here, so that `play` can reject with what the game's own function threw.
    const server = await reopen(false).catch((cause: unknown) => {
      if (cause instanceof ShoalError) throw cause;
      if (retry) return undefined;
      const error = new ShoalError('DISCONNECTED', `cannot connect to the server: ${messageOf(cause)}`, { cause });
      throw Object.assign(error, { reason: 'unreachable' });
    });
    await start(server, proxy(reopen));
  }

  private hear(seat: SeatNews): void {
    this.seat = seat;
    const error = seat.error && errorOf(seat.error);
    this.failures = error ? this.failures + 1 : 0;
    clearTimeout(this.timer);
    if (TRANSIENT_REASONS.includes(error?.reason)) {
      // Spread out, so that a server's clients do not all come back at once.
      const ms = RETRY_MS[Math.min(this.failures, RETRY_MS.length) - 1] * (1 + Math.random() / 2);
      this.timer = setTimeout(() => this.retry(), ms);
    }
    this.change(error ? 'offline' : seat.reconnecting ? 'reconnecting' : 'connected', error);
  }

  private change(state: this['state'], error: ShoalError | undefined): void {
    const hasChanged = state !== this.state || error?.reason !== this.error?.reason;
    Object.assign(this, { state, error });
    if (hasChanged) callEach(this.handlers, this);
  }
}
