// The server's end of one client. Messages are read whole as they arrive, and what they ask for only waits in queues
// here: nothing that a client sends touches the world until the server's next tick takes it.
import { formatCount } from '../../core/errors.ts';
import { isNewer, type CheckedInput } from '../../features/input/input.ts';
import { DATAGRAM_BYTES, malformed, Violation, type DropReason, type Link } from '../link.ts';
import { Reader, Writer } from '../wire/bytes.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import { readEvent, type EventRecord } from '../wire/frame.ts';
import { checkHello, sayGoodbye } from '../wire/handshake.ts';
import { CHUNK, GOODBYE, HELLO, REPORT } from '../wire/kinds.ts';
import { readReport, type Report } from '../wire/report.ts';
import { NO_SEQUENCE, writeStatus, type Status } from '../wire/status.ts';
import { Inbox, Outbox, readChunk, writeChunk, type Chunk } from '../wire/stream.ts';
import { Guard } from './guard.ts';

/** More inputs than these seconds hold are too late to matter, so the oldest go. */
const INPUT_QUEUE_SECONDS = 0.5;
const MAX_WAITING_EVENTS = 512;
/** While a link holds more than this, loose poses would be out of date before they left it. */
const CONGESTED_BYTES = 2 ** 17;

/** What a connection needs of its server. */
export interface Terms {
  readonly catalogue: Catalogue;
  readonly tickRate: number;
  /** Ticks between frames. */
  readonly interval: number;
  readonly idleTicks: number;
  readonly maxBufferedBytes: number;
  /** Gives a client its number, or throws a Violation. */
  admit(): number;
  dropped(connection: Connection, reason: DropReason, detail: string): void;
}

export class Connection {
  /** 0 until its hello is accepted. */
  client = 0;
  isOpen = true;
  /** Whether the world has seen it join, and whether it has been sent the whole state. */
  hasJoined = false;
  hasState = false;
  /** The entity that its inputs go to, or 0. */
  player = 0;
  readonly events: EventRecord[] = [];

  private readonly inputs: CheckedInput[] = [];
  private received = NO_SEQUENCE;
  private applied = NO_SEQUENCE;
  private fewestWaiting = Infinity;
  private readonly guard: Guard;
  private readonly inbox = new Inbox(DATAGRAM_BYTES);
  private readonly outbox: Outbox;
  private readonly out = new Writer();
  /** The size of the first frame, which does not count against the client. */
  private allowance = 0;
  /** In ticks: when it last sent anything, the newest status it has read, and how long an answer takes. */
  private spokeAt: number;
  private heardTick: number;
  private roundTrip: number;

  constructor(
    readonly link: Link,
    private readonly terms: Terms,
    private tick: number,
  ) {
    this.guard = new Guard(link.reliable, terms.tickRate);
    this.outbox = new Outbox(link, link.maxBytes);
    this.spokeAt = this.heardTick = tick;
    this.roundTrip = terms.tickRate / 4;
  }

  listen(): void {
    this.link.listen(
      (message) => this.receive(message),
      (reason = 'closed') =>
        this.drop(reason, reason === 'closed' ? 'its connection closed' : `its message was ${reason}`),
    );
  }

  drop(reason: DropReason, detail: string, line = 0): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    sayGoodbye(this.link, { reason, detail, line });
    this.terms.dropped(this, reason, detail);
  }

  /** Drops a client that has gone quiet or fallen behind. `seconds` is the time since the last call. */
  beginTick(tick: number, seconds: number): void {
    const { idleTicks, tickRate, maxBufferedBytes } = this.terms;
    this.tick = tick;
    this.guard.refill(seconds);
    if (tick - this.spokeAt > idleTicks) {
      this.drop('silent', `it sent nothing for ${idleTicks / tickRate} seconds`);
    } else if (tick - this.heardTick > idleTicks && tick - this.spokeAt < idleTicks / 2) {
      this.drop('slow', `it read nothing for ${idleTicks / tickRate} seconds`);
    } else if (Math.max(this.outbox.backlog - this.allowance, this.link.buffered) > maxBufferedBytes) {
      this.drop('slow', `more than ${formatCount(maxBufferedBytes)} bytes are waiting for it to read them`);
    }
  }

  /** The input for this tick, which counts as applied whether or not there is a player to take it. */
  takeInput(): CheckedInput | undefined {
    const input = this.inputs.shift();
    if (input) this.applied = input.sequenceId;
    this.fewestWaiting = Math.min(this.fewestWaiting, this.inputs.length);
    return input;
  }

  sendState(whole: Uint8Array): void {
    this.hasState = true;
    this.allowance = whole.length;
    this.outbox.push(this.out.varint(this.client).varint(this.terms.interval).take());
    this.outbox.push(whole);
  }

  sendFrame(frame: Uint8Array): void {
    this.outbox.push(frame);
  }

  sendLoose(messages: readonly Uint8Array[]): void {
    if (this.link.buffered <= CONGESTED_BYTES) for (const message of messages) this.link.send(message);
  }

  sendStatus(paused: boolean, state: Status['state']): void {
    const { tick, received, applied, player } = this;
    const status = { tick, paused, received, applied, waiting: this.fewestWaiting, player, state };
    this.fewestWaiting = Infinity;
    this.link.send(writeStatus(this.out, status, this.inbox, this.terms.catalogue).take());
  }

  flush(): void {
    if (this.outbox.backlog === 0) this.allowance = 0;
    else this.outbox.flush(this.tick, this.roundTrip * 1.25 + 2, this.sendChunk);
  }

  private readonly sendChunk = (chunk: Chunk): void => this.link.send(writeChunk(this.out.u8(CHUNK), chunk).take());

  private receive(message: Uint8Array): void {
    if (!this.isOpen) return;
    try {
      this.guard.admit(message);
      // An empty message stands for a transport's own keep-alive.
      if (message.length > 0) this.read(new Reader(message));
    } catch (thrown) {
      if (!(thrown instanceof Violation)) throw thrown;
      this.drop(
        thrown.reason,
        thrown.reason === 'malformed' ? `a message is malformed: ${thrown.message}` : thrown.message,
      );
    }
  }

  private read(from: Reader): void {
    const kind = from.u8();
    if (kind === GOODBYE) return this.drop('closed', 'it left');
    if (kind === HELLO) return this.client === 0 ? this.readHello(from) : this.guard.repeatHello();
    if (this.client === 0) malformed('it is not a hello');
    if (kind !== REPORT && kind !== CHUNK) malformed('it is of an unknown kind');
    if (!this.guard.isFresh(from.varint())) return;
    this.spokeAt = this.tick;
    if (kind === REPORT) this.accept(readReport(from));
    else this.inbox.receive(readChunk(from), (message) => this.readEvent(new Reader(message)));
  }

  private readHello(from: Reader): void {
    const refusal = checkHello(from, this.terms.catalogue.fingerprint);
    if (refusal) return this.drop(refusal.reason, refusal.detail, refusal.line);
    this.client = this.terms.admit();
    this.spokeAt = this.heardTick = this.tick;
  }

  private accept({ heardTick, ack, inputs }: Report): void {
    if (heardTick > this.tick) malformed('it answers a status that was never sent');
    this.outbox.acknowledge(ack);
    if (heardTick > this.heardTick) {
      this.heardTick = heardTick;
      this.roundTrip += (this.tick - heardTick - this.roundTrip) / 8;
    }
    for (const input of inputs) {
      if (this.received !== NO_SEQUENCE && !isNewer(input.sequenceId, this.received)) continue;
      this.guard.inputs.spend();
      this.received = input.sequenceId;
      if (this.inputs.push(input) > Math.ceil(this.terms.tickRate * INPUT_QUEUE_SECONDS) + 1) this.inputs.shift();
    }
  }

  private readEvent(from: Reader): void {
    const record = readEvent(from, this.terms.catalogue.clientEvents);
    from.end();
    const { shape } = record.event;
    try {
      shape.valuesOf(record.words).forEach((value, i) => shape.list.check(i, value));
    } catch {
      malformed(`a field of ${shape.list.owner} is out of range`);
    }
    this.guard.events.spend();
    if (this.events.push(record) > MAX_WAITING_EVENTS)
      throw new Violation('flooding', 'too many of its events are waiting');
  }
}
