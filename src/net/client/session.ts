// A client's hold on its seat. It has one connection at a time. When that breaks, and the server keeps seats, it opens
// others until one is welcomed or the grace period is over. Whatever else goes wrong is kept for the client to throw.
import { ShoalError, type ErrorCode } from '../../core/errors.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { checkLink, messageOf, shielded, Violation, type DropReason, type Link } from '../link.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import type { Credentials, Pass, Welcome } from '../wire/credentials.ts';
import { Connection, type ConnectionOwner } from './connection.ts';
import type { Follower } from './follower.ts';

const SILENT_SECONDS = 10;
/** A client that can come back loses little by giving up on a quiet link sooner. */
const SILENT_SECONDS_WITH_PASS = 4;
/** The pause before each attempt to come back. The last is repeated. */
const RETRY_SECONDS = [0, 0.25, 0.5, 1, 2];

const ERROR_CODES: Partial<Record<DropReason, ErrorCode>> = {
  game: 'GAME_MISMATCH',
  protocol: 'PROTOCOL_MISMATCH',
  full: 'SERVER_FULL',
  refused: 'NOT_ADMITTED',
};

export interface SessionOptions {
  /** What the server's `admit` sees, such as a signed claim from your login service. Up to 4,096 bytes. */
  token?: string;
  /** Opens a new link when the last has broken. With it, and the server's `graceSeconds`, the client keeps its seat. */
  reconnect?: () => Link | PromiseLike<Link>;
}

/** A break that is being mended. */
interface Outage {
  readonly cause: string;
  /** In ticks. */
  readonly giveUpAt: number;
  retryAt: number;
  attempts: number;
}

export class Session implements ConnectionOwner {
  /** The client's number, or 0 until it has been admitted. */
  number = 0;
  failure: ShoalError | undefined;
  private connection: Connection | undefined;
  private pass: Pass | undefined;
  private outage: Outage | undefined;
  private tick = 0;

  constructor(
    readonly catalogue: Catalogue,
    readonly tickRate: number,
    private readonly options: SessionOptions,
    private readonly follow: (connection: Connection, welcome: Welcome) => Follower,
  ) {}

  get credentials(): Credentials | undefined {
    const { token, reconnect } = this.options;
    if (this.pass) return { token: '', ticket: this.pass.ticket };
    return token === undefined && !reconnect ? undefined : { token: token ?? '', ticket: '' };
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
      const seconds = Math.round(this.pass!.graceTicks / this.tickRate);
      this.fail(
        'closed',
        new ShoalError('DISCONNECTED', `${outage.cause}. It was not back within ${seconds} seconds.`),
      );
    } else if (outage && tick >= outage.retryAt) this.retry(outage);
    this.connection?.step(input, this.pass ? SILENT_SECONDS_WITH_PASS : SILENT_SECONDS);
  }

  welcomed(connection: Connection, welcome: Welcome): Follower {
    if (this.pass && welcome.pass?.ticket !== this.pass.ticket) {
      throw new Violation('expired', 'it is for another seat, so the server must have restarted');
    }
    this.number = welcome.client;
    this.pass = this.options.reconnect && welcome.pass?.graceTicks ? welcome.pass : undefined;
    this.outage = undefined;
    return this.follow(connection, welcome);
  }

  ended(reason: DropReason, detail: string, isAccident: boolean): void {
    const { pass, tick, connection } = this;
    if (!isAccident || !pass)
      return this.fail(reason, new ShoalError(ERROR_CODES[reason] ?? 'DISCONNECTED', `${detail}.`));
    this.connection = undefined;
    connection?.close();
    const outage = (this.outage ??= { cause: detail, giveUpAt: tick + pass.graceTicks, retryAt: 0, attempts: 0 });
    outage.retryAt = tick + RETRY_SECONDS[Math.min(outage.attempts++, RETRY_SECONDS.length - 1)] * this.tickRate;
  }

  failed(thrown: unknown): void {
    if (!(thrown instanceof ShoalError)) throw thrown;
    this.fail('closed', thrown);
  }

  /** Ends the session for good, and gives up the seat. */
  fail(reason: DropReason, failure: ShoalError): void {
    if (this.failure) return;
    this.failure = failure;
    this.outage = undefined;
    this.connection?.close(reason);
  }

  private retry(outage: Outage): void {
    outage.retryAt = Infinity;
    new Promise<Link>((resolve) => resolve(this.options.reconnect!())).then(
      (link) => this.resume(link),
      (thrown) => this.failure ?? this.ended('closed', messageOf(thrown), true),
    );
  }

  private resume(link: Link): void {
    try {
      checkLink(link);
      if (this.failure) shielded(link, () => {}).close();
      else this.connect(link);
    } catch (thrown) {
      this.failed(thrown);
    }
  }
}
