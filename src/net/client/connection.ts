// The client's end of one link, in any mode: the handshake, reports, statuses, and a reliable stream each way.
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { DATAGRAM_BYTES, malformed, ShieldedLink, Violation, type DropReason, type Link } from '../link.ts';
import { Reader, Writer } from '../wire/bytes.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import { MAX_FRAME_BYTES } from '../wire/frame.ts';
import { encodeHello, readGoodbye, readWelcome, sayGoodbye, writeHelloHead } from '../wire/handshake.ts';
import type { Credentials, Goodbye, Welcome } from '../wire/handshake.ts';
import { CHUNK, GOODBYE, REPORT, STATUS, WELCOME } from '../wire/kinds.ts';
import { writeReport } from '../wire/report.ts';
import { readStatus, type Status } from '../wire/status.ts';
import { Inbox, Outbox, readChunk, writeChunk } from '../wire/stream.ts';
import type { Follower } from './follower.ts';
import { InputSender } from './input-sender.ts';

/** How long a message goes unanswered before a lossy link is given it again. */
const REPEAT_SECONDS = 0.25;
/** The refusals whose detail says it all. */
const REFUSALS: readonly DropReason[] = ['game', 'limits', 'protocol', 'full', 'refused'];
/** The reasons for which the network is to blame, so that the server may keep the client's seat. */
const ACCIDENTS: readonly DropReason[] = ['closed', 'silent', 'slow', 'unreachable'];
const UNREACHABLE: Goodbye = {
  reason: 'unreachable',
  detail: 'cannot reach the server. Check the address, and that its "origins" allow this page',
};
const LOST: Goodbye = { reason: 'closed', detail: 'the connection to the server was lost' };

/** What a connection needs of its session. */
export interface ConnectionOwner {
  readonly catalogue: Catalogue;
  readonly tickRate: number;
  readonly credentials: Credentials;
  /** Gives what will follow the server over this connection. */
  welcomed(connection: Connection, welcome: Welcome): Follower;
  ended(goodbye: Goodbye, isAccident: boolean): void;
  /** Hears of anything else that reading or following throws. */
  failed(thrown: unknown): void;
}

export class Connection {
  readonly link: Link;
  welcome: Welcome | undefined;
  follower: Follower | undefined;
  /** The newest status that has arrived. */
  status: Status | undefined;
  private isOpen = true;
  private readonly inbox = new Inbox(MAX_FRAME_BYTES);
  private readonly outbox: Outbox;
  private readonly hello: Outbox;
  private readonly inputs = new InputSender();
  private readonly out = new Writer();
  private packets = 0;
  private tick = 0;
  private heardAt = 0;

  constructor(
    link: Link,
    private readonly owner: ConnectionOwner,
  ) {
    this.link = new ShieldedLink(link, (detail) => this.end({ reason: 'closed', detail }));
    this.outbox = new Outbox(link, DATAGRAM_BYTES);
    this.hello = new Outbox(link, DATAGRAM_BYTES);
    this.hello.push(encodeHello(owner.catalogue, owner.credentials));
  }

  listen(): void {
    this.link.listen(
      (message) => this.guarded(() => this.read(new Reader(message))),
      () => this.end(this.follower ? LOST : UNREACHABLE),
    );
  }

  step(input: CheckedInput, silentSeconds: number): void {
    if (++this.tick - this.heardAt > silentSeconds * this.owner.tickRate) {
      this.end({ reason: 'silent', detail: `the server has sent nothing for ${silentSeconds} seconds` });
    }
    this.guarded(() => (this.follower ? this.follower.step(input) : this.greet()));
  }

  /** Queues a message that will arrive once and in order. It goes with the next report. */
  send(message: Uint8Array): void {
    this.outbox.push(message);
  }

  /**
   * A follower calls this in every step, with an input or without, since a report carries the acknowledgements. Returns
   * the input as it was sent, unless this tick goes without.
   */
  report(given?: CheckedInput): CheckedInput | undefined {
    const { out, link, status } = this;
    const input = given && this.inputs.next(given, status);
    const inputs = link.reliable ? (input ? [input] : []) : this.inputs.unreceived(status);
    link.send(writeReport(out.u8(REPORT).varint(this.packets++), status?.tick ?? 0, this.inbox, inputs).take());
    this.outbox.flush(this.tick, this.repeatTicks, (chunk) =>
      link.send(writeChunk(out.u8(CHUNK).varint(this.packets++), chunk).take()),
    );
    return input;
  }

  /** With a reason it says goodbye, which gives up the seat. */
  close(reason?: DropReason): void {
    this.isOpen = false;
    if (reason) sayGoodbye(this.link, { reason, detail: '' });
    else this.link.close();
  }

  private get repeatTicks(): number {
    return REPEAT_SECONDS * this.owner.tickRate;
  }

  private greet(): void {
    const { link, out } = this;
    this.hello.flush(this.tick, this.repeatTicks, (chunk) => link.send(writeChunk(writeHelloHead(out), chunk).take()));
  }

  private read(from: Reader): void {
    this.heardAt = this.tick;
    const kind = from.u8();
    if (kind === CHUNK) this.inbox.receive(readChunk(from), (message) => this.readReliable(new Reader(message)));
    else if (kind === STATUS) this.readStatus(from);
    else if (kind === GOODBYE) this.readGoodbye(from);
    // Over datagrams, a mode's message may overtake the welcome.
    else if (this.follower || this.link.reliable)
      (this.follower ?? malformed('it is not a welcome')).readLoose(kind, from);
  }

  private readReliable(from: Reader): void {
    const kind = from.u8();
    if (kind !== WELCOME) return (this.follower ?? malformed('it is not a welcome')).read(kind, from);
    // A server that has loaded a save may welcome a client again, under another number.
    this.welcome = readWelcome(from, this.owner.tickRate);
    this.follower = this.owner.welcomed(this, this.welcome);
  }

  private readStatus(from: Reader): void {
    const status = readStatus(from, this.owner.catalogue);
    this.outbox.acknowledge(status.ack);
    this.follower?.observe(status);
    if (!this.status || status.tick > this.status.tick) this.status = status;
  }

  private readGoodbye(from: Reader): void {
    const { reason, detail, data = [] } = readGoodbye(from);
    const ours = reason === 'game' && this.owner.catalogue.fingerprint[data[0]];
    const opening = REFUSALS.includes(reason) ? '' : `the server ended the connection (${reason}): `;
    this.end({ reason, detail: opening + detail + (ours ? `; this client has the ${ours}` : ''), data });
  }

  private guarded(work: () => void): void {
    if (!this.isOpen) return;
    try {
      work();
    } catch (thrown) {
      if (thrown instanceof Violation)
        this.end({ reason: thrown.reason, detail: `refused what the server sent: ${thrown.message}` }, false);
      else this.owner.failed(thrown);
    }
  }

  private end(goodbye: Goodbye, isAccident = ACCIDENTS.includes(goodbye.reason)): void {
    if (this.isOpen) this.owner.ended(goodbye, isAccident);
  }
}
