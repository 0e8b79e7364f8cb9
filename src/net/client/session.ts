// Keeps a client connected to its seat, over one connection at a time. When that breaks, and the server keeps seats, it opens
// others until one is welcomed or the grace period is over. Whatever else goes wrong is kept for the client to throw.
import { messageOf, ShoalError, type ErrorCode } from '../../core/errors.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { checkLink, LIMIT_KEYS, ShieldedLink, type DropReason, type Limits, type Link } from '../link.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import type { Credentials, Goodbye, Welcome } from '../wire/handshake.ts';
import { Connection, type ConnectionOwner } from './connection.ts';
import type { Follower } from './follower.ts';

const SILENT_SECONDS = 10;
/** A client that can come back loses little by giving up on a quiet link sooner. */
const SILENT_SECONDS_WITH_GRACE = 4;
/** The pause before each attempt to come back. The last is repeated. */
const RETRY_SECONDS = [0, 0.25, 0.5, 1, 2];

/** After these the server may still have the client's seat, or have it again from a save. */
const KEEPS_TICKET: readonly DropReason[] = ['closed', 'silent', 'slow', 'unreachable', 'shutdown'];

const ERROR_CODES: Partial<Record<DropReason, ErrorCode>> = {
  game: 'GAME_MISMATCH',
  limits: 'GAME_MISMATCH',
  protocol: 'PROTOCOL_MISMATCH',
  full: 'SERVER_FULL',
  refused: 'NOT_ADMITTED',
};

/** Opens a link. If it has a `resume`, that is called in its place to come back to a seat that the server keeps. */
export interface LinkOpener {
  (): Link | PromiseLike<Link>;
  resume?(): Link | PromiseLike<Link>;
}

export interface SessionOptions {
  /** What the server's `admit` sees, such as a signed claim from your login service. Up to 4,096 bytes. */
  token?: string;
  /** Opens a new link when the last has broken. With it, and the server's `graceSeconds`, the client keeps its seat. */
  reconnect?: LinkOpener;
}

function errorFor({ reason, detail, data = [] }: Goodbye): ShoalError {
  const error = Object.assign(new ShoalError(ERROR_CODES[reason] ?? 'DISCONNECTED', `${detail}.`), { reason });
  if (reason === 'limits') error.limits = Object.fromEntries(LIMIT_KEYS.map((key, i) => [key, data[i]])) as Limits;
  return error;
}

/** A break after which the client is trying to come back. */
interface Outage {
  readonly cause: Goodbye;
  /** In ticks. */
  readonly giveUpAt: number;
  retryAt: number;
  attempts: number;
}

export class Session implements ConnectionOwner {
  /** The client's number, or 0 until it has been admitted. */
  number = 0;
  failure: ShoalError | undefined;
  connection: Connection | undefined;
  private ticket = '';
  /** For how long the client would try to come back after a break. */
  private graceTicks = 0;
  private outage: Outage | undefined;
  private attempts = 0;
  private tick = 0;

  constructor(
    readonly catalogue: Catalogue,
    readonly tickRate: number,
    private readonly options: SessionOptions,
    private readonly follow: (connection: Connection, welcome: Welcome) => Follower,
  ) {}

  get credentials(): Credentials {
    const { token = '', reconnect } = this.options;
    return { token, ticket: this.ticket, reconnects: reconnect !== undefined };
  }

  /** None before the welcome, and during an outage. */
  get follower(): Follower | undefined {
    return this.connection?.follower;
  }

  connect(link: Link): void {
    this.connection = new Connection(link, this);
    this.connection.listen();
  }

  step(input: CheckedInput): void {
    const { outage } = this;
    const tick = ++this.tick;
    if (outage && tick > outage.giveUpAt) {
      const { reason, detail } = outage.cause;
      const seconds = Math.round(this.graceTicks / this.tickRate);
      this.fail(errorFor({ reason, detail: `${detail}. It was not back within ${seconds} seconds` }));
    } else if (outage && tick >= outage.retryAt) {
      outage.retryAt = Infinity;
      this.open();
    }
    this.connection?.step(input, this.graceTicks > 0 ? SILENT_SECONDS_WITH_GRACE : SILENT_SECONDS);
  }

  welcomed(connection: Connection, welcome: Welcome): Follower {
    ({ client: this.number, ticket: this.ticket } = welcome);
    this.graceTicks = this.options.reconnect ? welcome.graceTicks : 0;
    this.outage = undefined;
    return this.follow(connection, welcome);
  }

  /** `isAccident` says that the network is to blame, rather than what either end decided. */
  ended(cause: Goodbye, isAccident: boolean): void {
    const { graceTicks, tick, connection } = this;
    if (!isAccident || graceTicks === 0) return this.fail(errorFor(cause));
    this.connection = undefined;
    connection?.close();
    const outage = (this.outage ??= { cause, giveUpAt: tick + graceTicks, retryAt: 0, attempts: 0 });
    outage.retryAt = tick + RETRY_SECONDS[Math.min(outage.attempts++, RETRY_SECONDS.length - 1)] * this.tickRate;
  }

  failed(thrown: unknown): void {
    if (!(thrown instanceof ShoalError)) throw thrown;
    this.fail(thrown);
  }

  /** Ends the session, and gives up the seat. */
  fail(failure: ShoalError): void {
    if (this.failure) return;
    this.failure = failure;
    this.outage = undefined;
    this.connection?.close(failure.reason ?? 'closed');
  }

  /** Makes one attempt to connect, at the start or after the session has failed. */
  reopen(): void {
    if (!KEEPS_TICKET.includes(this.failure?.reason ?? 'closed')) this.ticket = '';
    this.failure = this.connection = undefined;
    this.graceTicks = 0;
    this.open();
  }

  private open(): void {
    const opener = this.options.reconnect!;
    const attempt = ++this.attempts;
    const isWanted = (): boolean => !this.failure && attempt === this.attempts;
    new Promise<Link>((resolve) => resolve(this.outage && opener.resume ? opener.resume() : opener())).then(
      (link) => this.take(link, isWanted()),
      (thrown) => isWanted() && this.ended({ reason: 'unreachable', detail: messageOf(thrown) }, true),
    );
  }

  private take(link: Link, isWanted: boolean): void {
    try {
      checkLink(link);
      if (isWanted) this.connect(link);
      else new ShieldedLink(link, () => {}).close();
    } catch (thrown) {
      this.failed(thrown);
    }
  }
}
