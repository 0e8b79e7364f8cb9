// The events of one client that wait for the world, which takes them at that client's rate. wire/events.ts has the budget.
import type { GameEvent } from '../../core/definitions/event.ts';
import { isListKind } from '../../core/definitions/list-fields.ts';
import { formatCount } from '../../core/errors.ts';
import { malformed, Violation } from '../link.ts';
import type { Reader } from '../wire/bytes.ts';
import type { SentEvent } from '../wire/catalogue.ts';
import { costOf } from '../wire/events.ts';
import { readEvent, type EventRecord } from '../wire/frame.ts';
import type { Terms } from './options.ts';

/** A client that has been quiet may use this many seconds of its rate in one tick. */
const BURST_SECONDS = 0.25;

export interface WaitingEvent extends EventRecord {
  readonly cost: number;
}

export class EventQueue {
  /** How many events the world has taken. */
  taken = 0;
  private readonly waiting: WaitingEvent[] = [];
  private waitingCost = 0;
  /** What the client may still spend. A large event takes it below 0. */
  private credit = Infinity;

  constructor(private readonly terms: Terms) {}

  /** The event that is due, if any. */
  get next(): WaitingEvent | undefined {
    return this.credit > 0 ? this.waiting[0] : undefined;
  }

  beginTick(): void {
    const { eventRate, tickRate } = this.terms;
    this.credit = Math.min(this.credit + eventRate / tickRate, eventRate * Math.max(BURST_SECONDS, 1 / tickRate));
  }

  /** Reads a message that holds one event or more. */
  read(from: Reader): void {
    const { catalogue, eventRate } = this.terms;
    do {
      if (this.waitingCost >= eventRate) {
        throw new Violation('flooding', `it sent more than ${formatCount(eventRate)} events a second`);
      }
      const { event, words } = readEvent(from, catalogue.clientEvents);
      const cost = costOf(checked(event, event.shape.valuesOf(words)));
      this.waiting.push({ event, words, cost });
      this.waitingCost += cost;
    } while (from.remaining > 0);
  }

  /** The world has taken `next`. */
  shift(): void {
    const { cost } = this.waiting.shift()!;
    this.taken++;
    this.waitingCost -= cost;
    this.credit -= cost;
  }
}

function checked({ type, shape }: SentEvent, values: number[]): GameEvent {
  try {
    shape.kinds.forEach((kind, i) => isListKind(kind) || shape.list.check(i, values[i]));
  } catch {
    malformed(`a field of ${type.name} is out of range`);
  }
  return { type, values };
}
