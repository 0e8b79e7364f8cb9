// Who is sent which of a frame's changes.
import type { FrameWriter } from '../../wire/frame.ts';
import type { TakenSeat } from '../seats.ts';
import type { Notice } from './notices.ts';

/** What a frame holds besides the entities, which are the mirror's. */
export interface Bulletin {
  readonly tick: number;
  /** Encoded: what has changed of each resource, and all of each. */
  readonly resources: readonly Uint8Array[];
  wholeResources(): readonly Uint8Array[];
  readonly notices: readonly Notice[];
}

export interface Delivery {
  /** For the reliable stream. None if nothing has changed. */
  readonly frame: Uint8Array | undefined;
  readonly loose: readonly Uint8Array[];
}

export interface Audience {
  /** The mirror has been updated. */
  beginFrame(bulletin: Bulletin, seats: readonly TakenSeat[]): void;
  /** A seat whose connection is not yet welcomed gets a frame with its whole state. */
  deliveryFor(seat: TakenSeat): Delivery;
  /** Whether a replicated row is kept secret from a seat. */
  hides?(seat: TakenSeat, row: number): boolean;
}

export function writeResources(frame: FrameWriter, bulletin: Bulletin, isWhole: boolean): void {
  for (const resource of isWhole ? bulletin.wholeResources() : bulletin.resources) frame.resources.next().raw(resource);
}
