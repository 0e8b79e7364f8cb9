// The events that are on their way to clients: encoded once, each with whom it is for.
import type { Events } from '../../../core/messages/events.ts';
import type { Visibility } from '../../../features/gameplay/replication/visibility.ts';
import { Writer } from '../../wire/bytes.ts';
import type { Catalogue } from '../../wire/catalogue.ts';

/** As a set of teams: everyone, also a client that has no team. */
export const ALL_TEAMS = 0xffff;

export interface Notice {
  readonly bytes: Uint8Array;
  /** The one client that gets it, or 0. */
  readonly recipient: number;
  /** Where it happened, if only those who see that place get it. */
  readonly place: { x: number; y: number } | undefined;
  /** The teams that get it, with a bit for each. */
  readonly teams: number;
}

const out = new Writer();

/** Adds the last tick's events. */
export function gatherNotices(notices: Notice[], events: Events, catalogue: Catalogue, fog?: Visibility): void {
  catalogue.events.forEach(({ type, shape, recipientField, isLocal, isFogged }, index) => {
    const log = events.logOf(type);
    const [first] = log.window;
    const seen = log.read() as Record<string, Float32Array> & { count: number };
    for (let i = 0; i < seen.count; i++) {
      shape.write(out.varint(index), shape.wordsOf(log.valuesAt(first + i)));
      const recipient = recipientField === undefined ? 0 : seen[recipientField][i];
      const place = isLocal ? { x: seen.x[i], y: seen.y[i] } : undefined;
      const teams = fog && (isLocal || isFogged) ? fog.teamsSeeing(seen.x[i], seen.y[i]) : ALL_TEAMS;
      notices.push({ bytes: out.take(), recipient, place, teams });
    }
  });
}
