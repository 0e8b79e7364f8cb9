// A client's events, and its budget for them. An event costs by its size in memory, however few bytes it takes on the
// wire. A client may have one second of its `eventRate` on the way or waiting at the server, and each status says how
// many of its events the world has taken. So a client that keeps count is never too fast, whatever its clock does.
import type { GameEvent } from '../../core/definitions/event.ts';

export const DEFAULT_EVENT_RATE = 600;
/** This many items in an event's lists and texts cost as much as one more event. */
const ITEMS_AN_EVENT = 256;
/** A message takes no further event once it has this many bytes. */
export const BATCH_BYTES = 1000;

export function costOf({ type, values }: GameEvent): number {
  return 1 + (values.length - type.list.names.length) / ITEMS_AN_EVENT;
}
