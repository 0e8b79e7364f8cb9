// The client's end of one link, in any mode: the handshake, reports, statuses, and a reliable stream each way.
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { DATAGRAM_BYTES, malformed, shielded, Violation, type DropReason, type Link } from '../link.ts';
import { Reader, Writer } from '../wire/bytes.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import { encodeCredentials, readWelcome, type Credentials, type Welcome } from '../wire/credentials.ts';
import { MAX_FRAME_BYTES } from '../wire/frame.ts';
import { encodeHello, readGoodbye, sayGoodbye } from '../wire/handshake.ts';
import { CHALLENGE, CHUNK, CREDENTIALS, GOODBYE, REPORT, STATUS } from '../wire/kinds.ts';
import { writeReport } from '../wire/report.ts';
import { readStatus, type Status } from '../wire/status.ts';
import { Inbox, Outbox, readChunk, writeChunk } from '../wire/stream.ts';
import type { Follower } from './follower.ts';

/** How long a message goes unanswered before a lossy link is given it again. */
const REPEAT_SECONDS = 0.25;
/** Why a server may end a connection and still keep its seat. */
const ACCIDENTS: readonly DropReason[] = ['closed', 'silent', 'slow'];
/** The refusals whose detail says it all. */
const REFUSALS: readonly DropReason[] = ['game', 'protocol', 'full', 'refused'];
const UNREACHABLE = 'cannot reach the server. Check the address, and that its "origins" allow this page';

/** What a connection needs of its session. */
export interface ConnectionOwner {
  readonly catalogue: Catalogue;
  readonly tickRate: number;
  /** None if the client has no token and would not come back, so that it need not be challenged. */
  readonly credentials: Credentials | undefined;
  /** Gives what will follow the server over this connection. */
  welcomed(connection: Connection, welcome: Welcome): Follower;
  /** `isAccident` says that the network is to blame, rather than what either end decided. */
  ended(reason: DropReason, detail: string, isAccident: boolean): void;
  /** Hears of anything else that reading or following throws. */
  failed(thrown: unknown): void;
}

export class Connection {
  readonly link: Link;
  follower: Follower | undefined;
  /** The newest. */
  status: Status | undefined;
  private isOpen = true;
  private readonly inbox = new Inbox(MAX_FRAME_BYTES);
  private readonly outbox: Outbox;
  /** The credentials, once the server has asked for them. */
  private answer: Outbox | undefined;
  private readonly out = new Writer();
  private packets = 0;
  private tick = 0;
  private heardAt = 0;

  constructor(
    link: Link,
    private readonly owner: ConnectionOwner,
  ) {
    this.link = shielded(link, (detail) => this.end('closed', detail, true));
    this.outbox = new Outbox(link, DATAGRAM_BYTES);
  }

  listen(): void {
    this.link.listen(
      (message) => this.guarded(() => this.read(new Reader(message))),
      () => this.end('closed', this.follower ? 'the connection to the server was lost' : UNREACHABLE, true),
    );
  }

  step(input: CheckedInput, silentSeconds: number): void {
    if (++this.tick - this.heardAt > silentSeconds * this.owner.tickRate) {
      this.end('silent', `the server has sent nothing for ${silentSeconds} seconds`, true);
    }
    this.guarded(() => (this.follower ? this.follower.step(input) : this.greet()));
  }

  /** Queues a message that will arrive once and in order. It goes with the next report. */
  send(message: Uint8Array): void {
    this.outbox.push(message);
  }

  /** A follower calls this in every step, with inputs or without, since a report carries the acknowledgements. */
  report(inputs: readonly CheckedInput[]): void {
    const { out, link } = this;
    link.send(writeReport(out.u8(REPORT).varint(this.packets++), this.status?.tick ?? 0, this.inbox, inputs).take());
    this.outbox.flush(this.tick, this.repeatTicks, (chunk) =>
      link.send(writeChunk(out.u8(CHUNK).varint(this.packets++), chunk).take()),
    );
  }

  /** With a reason it says goodbye, which gives up the seat. */
  close(reason?: DropReason): void {
    this.isOpen = false;
    if (reason) sayGoodbye(this.link, { reason, detail: '', line: 0 });
    else this.link.close();
  }

  private get repeatTicks(): number {
    return REPEAT_SECONDS * this.owner.tickRate;
  }

  private greet(): void {
    const { link, out, owner, tick } = this;
    if (this.answer) {
      this.answer.flush(tick, this.repeatTicks, (chunk) => link.send(writeChunk(out.u8(CREDENTIALS), chunk).take()));
    } else if (tick === 1 || (!link.reliable && tick % Math.ceil(this.repeatTicks) === 0)) {
      link.send(encodeHello(owner.catalogue.fingerprint, owner.credentials !== undefined));
    }
  }

  private read(from: Reader): void {
    this.heardAt = this.tick;
    const kind = from.u8();
    if (kind === CHUNK) this.inbox.receive(readChunk(from), (message) => this.readReliable(new Reader(message)));
    else if (kind === STATUS) this.readStatus(from);
    else if (kind === GOODBYE) this.readGoodbye(from);
    else if (kind === CHALLENGE) this.readChallenge(from);
    // Over datagrams, a mode's message may overtake the welcome.
    else if (this.follower || this.link.reliable)
      (this.follower ?? malformed('it is not a welcome')).readLoose(kind, from);
  }

  private readChallenge(from: Reader): void {
    const credentials = this.owner.credentials ?? malformed('it asks for credentials that were not offered');
    from.end();
    if (this.answer) return;
    this.answer = new Outbox(this.link, DATAGRAM_BYTES);
    this.answer.push(encodeCredentials(credentials));
  }

  private readReliable(from: Reader): void {
    if (this.follower) return this.follower.read(from);
    this.follower = this.owner.welcomed(this, readWelcome(from, this.answer !== undefined, this.owner.tickRate));
  }

  private readStatus(from: Reader): void {
    const status = readStatus(from, this.owner.catalogue);
    this.outbox.acknowledge(status.ack);
    this.follower?.observe(status);
    if (!this.status || status.tick > this.status.tick) this.status = status;
  }

  private readGoodbye(from: Reader): void {
    const { reason, detail, line } = readGoodbye(from);
    const ours = this.owner.catalogue.fingerprint[line - 1];
    const opening = REFUSALS.includes(reason) ? '' : `the server ended the connection (${reason}): `;
    this.end(reason, opening + detail + (ours ? `; this client has the ${ours}` : ''), ACCIDENTS.includes(reason));
  }

  private guarded(work: () => void): void {
    if (!this.isOpen) return;
    try {
      work();
    } catch (thrown) {
      if (thrown instanceof Violation)
        this.end(thrown.reason, `refused what the server sent: ${thrown.message}`, false);
      else this.owner.failed(thrown);
    }
  }

  private end(reason: DropReason, detail: string, isAccident: boolean): void {
    if (this.isOpen) this.owner.ended(reason, detail, isAccident);
  }
}
