// The events that a client has yet to send. They leave in order, as fast as the server takes them, and wait out a break.
import type { GameEvent } from '../../core/definitions/event.ts';
import { Writer } from '../wire/bytes.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import { BATCH_BYTES, costOf, DEFAULT_EVENT_RATE } from '../wire/events.ts';
import { EVENTS } from '../wire/kinds.ts';
import type { Connection } from './connection.ts';

/** Events that would take longer than this to send are a fault in the game. */
const MAX_BACKLOG_SECONDS = 30;

export class EventSender {
  /** The cost of all the events that it has been given. */
  total = 0;
  private readonly queue: GameEvent[] = [];
  private queuedCost = 0;
  private rate = DEFAULT_EVENT_RATE;
  /** Of the events sent over `connection`: how many there are, and the costs of the last, which the server has yet to take. */
  private connection: Connection | undefined;
  private sent = 0;
  private untaken: number[] = [];
  private untakenCost = 0;
  private readonly out = new Writer();

  constructor(private readonly catalogue: Catalogue) {}

  /** The `total` at which the backlog is full. It rises as events leave. */
  get allowance(): number {
    return this.total - this.queuedCost + this.rate * MAX_BACKLOG_SECONDS;
  }

  push(event: GameEvent): void {
    this.queue.push(event);
    this.total += costOf(event);
    this.queuedCost += costOf(event);
  }

  clear(): void {
    this.queue.length = this.queuedCost = 0;
  }

  /** Gives a connection that has been welcomed as many events as the server has room for. */
  flush(connection: Connection): void {
    const { queue, out, catalogue } = this;
    if (connection !== this.connection) Object.assign(this, { connection, sent: 0, untaken: [], untakenCost: 0 });
    this.rate = connection.welcome!.eventRate;
    const newlyTaken = (connection.status?.eventsTaken ?? 0) - (this.sent - this.untaken.length);
    for (const cost of this.untaken.splice(0, newlyTaken)) this.untakenCost -= cost;

    const toServer = (entity: number): number => connection.follower!.toServer(entity);
    let count = 0;
    for (; count < queue.length && this.untakenCost < this.rate; count++) {
      const { type, values } = queue[count];
      const index = catalogue.clientEvents.findIndex((sent) => sent.type === type);
      const { shape } = catalogue.clientEvents[index];
      if (out.length === 0) out.u8(EVENTS);
      shape.write(out.varint(index), shape.translate(shape.wordsOf(values), toServer));
      if (out.length >= BATCH_BYTES) connection.send(out.take());
      const cost = costOf(queue[count]);
      this.untaken.push(cost);
      this.untakenCost += cost;
      this.queuedCost -= cost;
    }
    if (out.length > 0) connection.send(out.take());
    this.sent += count;
    queue.splice(0, count);
  }
}
