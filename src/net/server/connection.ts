// The server's end of one link, in any mode: the handshake, the limits, inputs, and a reliable stream each way.
// Messages are read whole as they arrive, and what they ask for only waits in queues: nothing that a client sends touches
// the world until the server's next tick takes it.
import { formatCount } from '../../core/errors.ts';
import { isNewer, type CheckedInput } from '../../features/gameplay/input/input.ts';
import { DATAGRAM_BYTES, malformed, ShieldedLink, Violation, type DropReason, type Link } from '../link.ts';
import { Reader, Writer } from '../wire/bytes.ts';
import { BATCH_BYTES } from '../wire/events.ts';
import { checkHelloHead, encodeWelcome, MAX_HELLO_BYTES, readHello, sayGoodbye } from '../wire/handshake.ts';
import type { Credentials, Goodbye } from '../wire/handshake.ts';
import { CHUNK, EVENTS, GOODBYE, HELLO, REPORT } from '../wire/kinds.ts';
import { readReport, type Report } from '../wire/report.ts';
import { NO_SEQUENCE, writeStatus, type Status } from '../wire/status.ts';
import { Inbox, Outbox, readChunk, writeChunk, type Chunk } from '../wire/stream.ts';
import { EventQueue } from './event-queue.ts';
import { Guard } from './guard.ts';
import type { Terms } from './options.ts';

/** More inputs than these seconds hold are too late to matter, so the oldest go. */
const INPUT_QUEUE_SECONDS = 0.5;
const EVENT_HEAD_BYTES = 8;
/** While a link holds more than this, a loose message would be out of date before it left. */
const CONGESTED_BYTES = 2 ** 17;

/** How a connection ended. */
export interface Ending {
  reason: DropReason;
  detail: string;
  /** Whether the network is to blame, rather than what either end decided. */
  isAccident: boolean;
}

interface DropOptions extends Pick<Goodbye, 'data'> {
  /** What the server hears in place of the detail. */
  secret?: string;
  isAccident?: boolean;
}

/** What a connection tells its server. */
export interface ConnectionListener {
  /** The longest message that it takes, besides events. */
  readonly maxMessageBytes: number;
  /** It runs the same release and the same game. It now waits for a `client` number. */
  applied(credentials: Credentials): void;
  /** A message of the mode's own has arrived in its reliable stream. This may throw a Violation. */
  received(kind: number, from: Reader): void;
  ended(ending: Ending): void;
}

export class Connection {
  readonly link: Link;
  /** 0 until it is admitted. */
  client = 0;
  isOpen = true;
  /** Whether its client would open another link after a break. */
  reconnects = false;
  isWelcomed = false;
  readonly events: EventQueue;

  private hasApplied = false;
  private readonly hello = new Inbox(MAX_HELLO_BYTES);
  private readonly inputs: CheckedInput[] = [];
  private received = NO_SEQUENCE;
  private applied = NO_SEQUENCE;
  private fewestWaiting = Infinity;
  private readonly guard: Guard;
  private readonly inbox: Inbox;
  private readonly outbox: Outbox;
  private readonly out = new Writer();
  /** The size of the state that it joins with, which does not count against it. */
  private allowance = 0;
  /** In ticks: when it last sent anything, the newest status it has read, and how long an answer takes. */
  private spokeAt: number;
  private heardTick: number;
  private roundTrip: number;

  constructor(
    link: Link,
    private readonly terms: Terms,
    private readonly listener: ConnectionListener,
    private tick: number,
  ) {
    this.link = new ShieldedLink(link, (detail) => this.lose('closed', detail));
    this.guard = new Guard(link.reliable, terms);
    this.events = new EventQueue(terms);
    const eventBytes = terms.catalogue.clientEvents.map(({ shape }) => BATCH_BYTES + EVENT_HEAD_BYTES + shape.maxBytes);
    this.inbox = new Inbox(Math.max(DATAGRAM_BYTES, listener.maxMessageBytes, ...eventBytes));
    this.outbox = new Outbox(link, link.maxBytes);
    this.spokeAt = this.heardTick = tick;
    this.roundTrip = terms.tickRate / 4;
  }

  /** Bytes of its reliable stream that it has not yet acknowledged. */
  get backlog(): number {
    return this.outbox.backlog;
  }

  listen(): void {
    this.link.listen(
      (message) => this.receive(message),
      (reason = 'closed') =>
        reason === 'closed'
          ? this.lose(reason, 'its connection closed')
          : this.drop(reason, `its message was ${reason}`),
    );
  }

  /** Gives the client its number. The client then needs a welcome and a whole state, even if it has had them before. */
  admitAs(client: number): void {
    this.client = client;
    this.isWelcomed = false;
    this.spokeAt = this.heardTick = this.tick;
  }

  /** Ends it on purpose, and tells the client why. */
  drop(reason: DropReason, detail: string, { data, secret = detail, isAccident = false }: DropOptions = {}): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    sayGoodbye(this.link, { reason, detail, data });
    this.listener.ended({ reason, detail: secret, isAccident });
  }

  private lose(reason: DropReason, detail: string): void {
    this.drop(reason, detail, { isAccident: true });
  }

  /** Drops a client that has gone quiet or fallen behind. `seconds` is the time since the last call. */
  beginTick(tick: number, seconds: number): void {
    const { idleTicks, tickRate, maxBufferedBytes } = this.terms;
    this.tick = tick;
    this.guard.refill(seconds);
    this.events.beginTick();
    if (tick - this.spokeAt > idleTicks) {
      const idleSeconds = idleTicks / tickRate;
      if (this.hasApplied && this.client === 0)
        this.drop('refused', `"admit" gave no answer in ${idleSeconds} seconds`);
      else this.lose('silent', `it sent nothing for ${idleSeconds} seconds`);
    } else if (tick - this.heardTick > idleTicks && tick - this.spokeAt < idleTicks / 2) {
      this.lose('slow', `it read nothing for ${idleTicks / tickRate} seconds`);
    } else if (Math.max(this.outbox.backlog - this.allowance, this.link.buffered) > maxBufferedBytes) {
      this.lose('slow', `more than ${formatCount(maxBufferedBytes)} bytes are waiting for it to read them`);
    }
  }

  /** The input for this tick, which counts as applied whether or not there is a player to take it. */
  takeInput(): CheckedInput | undefined {
    const input = this.inputs.shift();
    if (input) this.applied = input.sequenceId;
    this.fewestWaiting = Math.min(this.fewestWaiting, this.inputs.length);
    return input;
  }

  /** Tells the client its number and the terms. The mode's messages follow. */
  welcome(ticket: string): void {
    const { interval, graceTicks, eventRate } = this.terms;
    this.isWelcomed = true;
    this.send(encodeWelcome({ client: this.client, interval, ticket, graceTicks, eventRate }));
  }

  /** Queues a message that will arrive once and in order. */
  send(message: Uint8Array, copies = 0): void {
    this.outbox.push(message, copies);
  }

  /** The same, for a whole state, whose size does not count against `maxBufferedBytes`. */
  sendState(state: Uint8Array): void {
    this.allowance += state.length;
    this.send(state);
  }

  /** Sends messages that may be lost, and that begin with their kind. A congested link is spared them. */
  sendLoose(messages: readonly Uint8Array[]): void {
    if (this.link.buffered <= CONGESTED_BYTES) for (const message of messages) this.transmit(message);
  }

  /** A client must be sent a status with every frame, since the status carries the clock and the acknowledgements. */
  sendStatus(paused: boolean, player: number, state: Status['state']): void {
    const { tick, received, applied } = this;
    const status = {
      tick,
      paused,
      received,
      applied,
      waiting: this.fewestWaiting,
      eventsTaken: this.events.taken,
      player,
      state,
    };
    this.fewestWaiting = Infinity;
    this.transmit(writeStatus(this.out, status, this.inbox, this.terms.catalogue).take());
  }

  flush(): void {
    if (this.outbox.backlog === 0) this.allowance = 0;
    else this.outbox.flush(this.tick, this.roundTrip * 1.25 + 2, this.sendChunk);
  }

  private readonly sendChunk = (chunk: Chunk): void => this.transmit(writeChunk(this.out.u8(CHUNK), chunk).take());

  private transmit(message: Uint8Array): void {
    if (this.isOpen) this.link.send(message);
  }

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
    if (kind === HELLO) return this.readHello(from);
    if (this.client === 0) malformed('it is not a hello');
    if (kind !== REPORT && kind !== CHUNK) malformed('it is of an unknown kind');
    if (!this.guard.isFresh(from.varint())) return;
    this.spokeAt = this.tick;
    if (kind === REPORT) this.accept(readReport(from));
    else this.inbox.receive(readChunk(from), (message) => this.readReliable(new Reader(message)));
  }

  private readHello(from: Reader): void {
    if (this.hasApplied) return this.guard.repeatHello();
    checkHelloHead(from);
    this.hello.receive(readChunk(from), (message) => {
      if (this.hasApplied || !this.isOpen) return;
      const hello = readHello(new Reader(message), this.terms.catalogue);
      if ('reason' in hello) return this.drop(hello.reason, hello.detail, hello);
      this.hasApplied = true;
      this.reconnects = hello.reconnects;
      this.listener.applied(hello);
    });
  }

  private readReliable(from: Reader): void {
    const kind = from.u8();
    if (kind === EVENTS) this.events.read(from);
    else this.listener.received(kind, from);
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
}
