// Asks a server's `admit` about each connection. Whatever is not a clear yes is a no, so a fault in it lets nobody in.
import { checkKeys, refuse } from '../../core/checks.ts';
import type { GameEvent } from '../../core/definitions/event.ts';
import type { World } from '../../world/world.ts';

/** Someone who asks to join. `R` is the transport's request: for `host`, Node's `IncomingMessage`. */
export interface Applicant<R = unknown> {
  /** The `token` that was given to `play` or `createClient`, or `''`. */
  token: string;
  /** What was given to `accept` with the link. */
  request: R | undefined;
  /** For a client that is back after a break, the seat that it has proved to be its own. Its token may have run out since. */
  returning?: { client: number; account: string | undefined };
}

/** What `admit` answers. Only `true` and a plain object without `refuse` admit. */
export type Verdict =
  | boolean
  | {
      /** Refuses the client, and tells it this. */
      refuse?: string;
      /** One of the game's events, emitted with each `Joined` of this client. Its `senderField()` holds the number. */
      identity?: GameEvent;
      /** An account has one seat. Its next client, such as a page that was reloaded, takes that seat over. */
      account?: string;
    };

export type Admit<R> = (applicant: Applicant<R>) => Verdict | PromiseLike<Verdict>;

export type Decision = Exclude<Verdict, boolean>;

function isPlainObject(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export async function decide<R>(admit: Admit<R>, applicant: Applicant<R>, world: World): Promise<Decision> {
  const verdict = await admit(applicant);
  if (typeof verdict === 'boolean') return verdict ? {} : { refuse: 'the server did not admit this client' };
  if (verdict instanceof Error) throw verdict;
  if (!isPlainObject(verdict)) refuse('the answer of "admit"', 'true, false or a plain object', verdict);
  checkKeys('the answer of "admit"', verdict, ['refuse', 'identity', 'account']);
  for (const key of ['refuse', 'account'] as const) {
    if (key in verdict && typeof verdict[key] !== 'string') refuse(`"${key}"`, 'a string, or left out', verdict[key]);
  }
  if (verdict.identity !== undefined) world.simulation.context.events.logFor(verdict.identity);
  // With `{ account: token }`, all who send no token must not share one seat.
  return { ...verdict, account: verdict.account || undefined };
}
