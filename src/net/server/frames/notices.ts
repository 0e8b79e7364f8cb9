// The events that are on their way to clients: encoded once, each with whom it is for.
import type { Events } from '../../../core/messages/events.ts';
import { Writer } from '../../wire/bytes.ts';
import type { Catalogue } from '../../wire/catalogue.ts';

export interface Notice {
  readonly bytes: Uint8Array;
  /** The one client that gets it, or 0. */
  readonly recipient: number;
  /** Where it happened, if only those who see that place get it. */
  readonly place: { x: number; y: number } | undefined;
}

const out = new Writer();

/** Adds the last tick's events. */
export function gatherNotices(notices: Notice[], events: Events, catalogue: Catalogue): void {
  catalogue.events.forEach(({ type, shape, recipientField, isLocal }, index) => {
    const log = events.logOf(type);
    const [first] = log.window;
    const seen = log.read() as Record<string, Float32Array> & { count: number };
    for (let i = 0; i < seen.count; i++) {
      shape.write(out.varint(index), shape.wordsOf(log.valuesAt(first + i)));
      const recipient = recipientField === undefined ? 0 : seen[recipientField][i];
      notices.push({ bytes: out.take(), recipient, place: isLocal ? { x: seen.x[i], y: seen.y[i] } : undefined });
    }
  });
}
