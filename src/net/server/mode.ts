// A server keeps the sessions: who is admitted, their seats, limits, inputs and events. Its mode decides what is streamed.
import type { Reader } from '../wire/bytes.ts';
import type { Connection } from './connection.ts';
import type { TakenSeat } from './seats.ts';

export interface Mode {
  /** The longest message of its own that a client may send, if that is longer than a datagram. */
  readonly maxMessageBytes?: number;
  /** Reads such a message as it arrives. It may throw a Violation, and must not change the world. */
  receive(connection: Connection, kind: number, from: Reader): void;
  /** The entity that a client means by a handle in one of its events, or 0. */
  entityOf(handle: number): number;
  /** Called when the world has been given all that has arrived, and is about to step. */
  beforeTick?(tick: number, seats: readonly TakenSeat[]): void;
  /**
   * Sends what is due after a tick. A connection that is not yet welcomed is new, or back after a break, and knows
   * nothing: it needs `welcome` and then the whole state.
   */
  afterTick(tick: number, seats: readonly TakenSeat[]): void;
}
