// All that the protocol asks of a transport: one connection that carries whole messages.
import { checkInteger, refuse } from '../core/checks.ts';
import { messageOf } from '../core/errors.ts';

/** Why a connection ended or was refused. Later releases may add more. */
export type DropReason = (typeof DROP_REASONS)[number];

/** A reason travels as its index in this list. Every release must find `protocol` at 2. */
export const DROP_REASONS = [
  'closed',
  'shutdown',
  'protocol',
  'game',
  'limits',
  'full',
  'origin',
  'malformed',
  'oversized',
  'replayed',
  'flooding',
  'slow',
  'silent',
  'kicked',
  'refused',
  'expired',
  'restarted',
  'replaced',
  'unreachable',
  'overloaded',
] as const;

/** Worlds that differ in these hand out rows differently, or fail at different loads. In lockstep they must agree. */
export const LIMIT_KEYS = ['capacity', 'maxContacts', 'maxEvents', 'maxCommandBytes'] as const;
export type Limits = Record<(typeof LIMIT_KEYS)[number], number>;

declare module '../core/errors.ts' {
  interface ShoalError {
    /** On an error that ends a client's connection: why it ended, or was refused. */
    reason?: DropReason;
    /** With the reason `limits`: the options that the lockstep host's world was made with. */
    limits?: Limits;
  }
}

/** The least that a link must carry in one message, and the most that a client may send in one. */
export const DATAGRAM_BYTES = 1200;

/** The most that is put in one WebSocket message. */
export const SOCKET_MESSAGE_BYTES = 2 ** 16;

/** One end of a connection: a WebSocket, a WebRTC data channel, WebTransport's datagrams, a test's queue. */
export interface Link {
  /** True if every message arrives once and in order. If false, messages may be lost, repeated and reordered. */
  readonly reliable: boolean;
  /** The largest message that it carries: 1,200 or more. */
  readonly maxBytes: number;
  /** Bytes that `send` has taken but not yet sent. */
  readonly buffered: number;
  /** If it throws, the connection ends. The link may keep `message` but must not change it: other links are given the same one. */
  send(message: Uint8Array): void;
  /** Called once, with what to call for each message that arrives and when the connection ends. */
  listen(onMessage: (message: Uint8Array) => void, onClose: (reason?: DropReason) => void): void;
  close(): void;
}

export function checkLink(link: Link): Link {
  if (![link?.send, link?.listen, link?.close].every((method) => typeof method === 'function')) {
    refuse('a link', 'an object with send, listen and close', link);
  }
  checkInteger('the "maxBytes" of a link', link.maxBytes, DATAGRAM_BYTES, 2 ** 31);
  if (!(typeof link.buffered === 'number' && link.buffered >= 0)) {
    refuse('the "buffered" of a link', 'a number of bytes, or 0 if it cannot tell', link.buffered);
  }
  return link;
}

/** A link that never throws. It tells `onFailure` instead, so that a transport's fault ends one connection only. */
export class ShieldedLink implements Link {
  readonly reliable: boolean;
  readonly maxBytes: number;

  constructor(
    private readonly link: Link,
    private readonly onFailure: (detail: string) => void,
  ) {
    ({ reliable: this.reliable, maxBytes: this.maxBytes } = link);
  }

  get buffered(): number {
    return this.attempt(() => this.link.buffered) ?? 0;
  }

  send(message: Uint8Array): void {
    this.attempt(() => this.link.send(message));
  }

  listen(...listeners: Parameters<Link['listen']>): void {
    this.attempt(() => this.link.listen(...listeners));
  }

  close(): void {
    this.attempt(() => this.link.close());
  }

  private attempt<T>(work: () => T): T | void {
    try {
      return work();
    } catch (thrown) {
      this.onFailure(`its link failed: ${messageOf(thrown)}`);
    }
  }
}

/** Thrown while reading from a peer that has broken the protocol. It ends that connection and nothing else. */
export class Violation extends Error {
  constructor(
    readonly reason: DropReason,
    detail: string,
  ) {
    super(detail);
  }
}

export function malformed(detail: string): never {
  throw new Violation('malformed', detail);
}
