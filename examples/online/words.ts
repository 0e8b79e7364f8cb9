// What a player is told about the connection and about the other players. Both games use these words.
import { Disconnected, Joined, Left, Reconnected } from 'shoal-engine';
import type { App, DropReason, ServerConnection } from 'shoal-engine/browser';

export interface Words {
  heading: string;
  advice: string;
  /** Whether only a reload of the page can help, and not `connection.retry()`. */
  needsReload?: boolean;
}

const LOST = { heading: 'Connection lost', advice: 'The network has broken, or is too slow.' };
const OUTDATED = {
  heading: 'The game has changed',
  advice: 'Trying again fetches the new version.',
  needsReload: true,
};
const BY_REASON: Partial<Record<DropReason, Words>> = {
  unreachable: { heading: 'No answer', advice: 'The server may be down, or this device may be offline.' },
  closed: LOST,
  silent: LOST,
  slow: LOST,
  shutdown: { heading: 'The server has stopped', advice: 'It may be restarting.' },
  restarted: { heading: 'The server has restarted', advice: 'You will join as a new player.' },
  expired: { heading: 'You were away too long', advice: 'You will join as a new player.' },
  full: { heading: 'The game is full', advice: 'You will join as soon as a player leaves.' },
  replaced: { heading: 'Playing in another tab', advice: 'Trying again brings your seat back to this one.' },
  refused: { heading: 'Not admitted', advice: 'The server does not let this player in.' },
  overloaded: { heading: 'This device cannot keep up', advice: 'Close other tabs and apps, or play alone.' },
  protocol: OUTDATED,
  game: OUTDATED,
  limits: OUTDATED,
};
const OTHERWISE = { heading: 'Disconnected', advice: 'The server has ended the connection.' };

/** For a connection that is offline. `own` has a game's own words for some reasons. */
export function wordsFor({ error, willRetry }: ServerConnection, own: typeof BY_REASON = {}): Words {
  const words: Words = { ...BY_REASON, ...own }[error!.reason!] ?? OTHERWISE;
  return willRetry ? { ...words, advice: `${words.advice} This page keeps trying by itself.` } : words;
}

/** The game must list these under `events` and, unless it is in lockstep, under `replicate.events`. */
const NEWS = [
  [Joined, 'has joined'],
  [Disconnected, 'has lost the connection'],
  [Reconnected, 'is back'],
  [Left, 'has left'],
] as const;

/** Says when this page's own connection breaks and comes back, and when a partner's does. */
export function announcePlayers(app: App, say: (text: string) => void): void {
  for (const [type, news] of NEWS) app.on(type, ({ client }) => client !== app.client && say(`A partner ${news}.`));
  let before = app.connection?.state;
  app.connection?.onChange(({ state }) => {
    if (state === 'reconnecting') say('The connection is lost. Trying again…');
    else if (state === 'connected' && before !== state) say('You are in the game.');
    before = state;
  });
}
