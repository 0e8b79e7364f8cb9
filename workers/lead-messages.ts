// What passes from the lead to the page, besides frames and the answers to calls.
import type { Entity } from '../src/core/entities/handles.ts';
import type { ErrorReport } from '../src/core/errors.ts';
import type { TickProfile } from '../src/core/threads/timeline.ts';
import type { WorldStats } from '../src/world/world.ts';

/** Who a page is on its server. */
export interface SeatNews {
  client: number;
  player: Entity;
  reconnecting: boolean;
  /** The total cost of the page's events at which its backlog is full. */
  allowance: number;
  /** Why it is offline, if it is. */
  error: ErrorReport | undefined;
}

/** What the lead tells the page unasked. It arrives in order with the answers to calls. */
export type LeadMessage =
  | { topic: 'failure'; report: ErrorReport; recording?: Uint8Array<ArrayBuffer>; snapshot?: Uint8Array<ArrayBuffer> }
  | ({ topic: 'seat' } & SeatNews)
  | { topic: 'progress'; progress: number }
  | { topic: 'profile'; profile: TickProfile }
  | { topic: 'events'; type: number; count: number; columns: ArrayLike<unknown>[] };

export type Post = (message: LeadMessage) => void;

/** A world's figures, and the lead's. */
export interface LeadStats extends WorldStats {
  /** How many sprites the latest frame has in view. */
  sprites: number;
  /** How long packing that frame took, in milliseconds. It is not part of `tickMs`. */
  packMs: number;
  /** The recent rate of ticks. It falls below the game's `tickRate` when the machine cannot keep up. */
  ticksPerSecond: number;
  /** How many ticks of the option `replay` are still to run. */
  replayTicksLeft: number;
}
