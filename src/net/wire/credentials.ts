// Who a client is. A server that has `admit` or a grace period challenges a client that offers credentials. The client
// answers with its token, and with a ticket if it has had a seat before. The welcome then gives it that seat's ticket.
import { refuse } from '../../core/checks.ts';
import { formatCount, ShoalError } from '../../core/errors.ts';
import { malformed } from '../link.ts';
import { Writer, type Reader } from './bytes.ts';

/** Browsers allow a cookie as much. */
const MAX_TOKEN_BYTES = 4096;
const MAX_TICKET_BYTES = 64;
export const MAX_CREDENTIALS_BYTES = MAX_TOKEN_BYTES + MAX_TICKET_BYTES + 4;

/** Each is empty if the client has none. */
export interface Credentials {
  token: string;
  ticket: string;
}

/** What lets a client back into its seat, and for how long after its connection breaks. */
export interface Pass {
  ticket: string;
  graceTicks: number;
}

/** The first message of the server's stream. */
export interface Welcome {
  client: number;
  /** Ticks between frames. */
  interval: number;
  /** Only for a client that was challenged. */
  pass: Pass | undefined;
}

/** The error never quotes a token, since errors end up in logs. */
export function checkToken(token: string | undefined): string | undefined {
  if (token === undefined) return token;
  if (typeof token !== 'string') refuse('"token"', 'a string', token);
  const { length } = new TextEncoder().encode(token);
  if (length <= MAX_TOKEN_BYTES) return token;
  const sizes = `${formatCount(length)} bytes, and may have ${formatCount(MAX_TOKEN_BYTES)}`;
  throw new ShoalError('INVALID_ARGUMENT', `"token" has ${sizes}. Send a key to the session instead.`);
}

function writeText(out: Writer, text: string): Writer {
  const bytes = new TextEncoder().encode(text);
  return out.varint(bytes.length).raw(bytes);
}

function readText(from: Reader, maxBytes: number): string {
  const length = from.varint();
  return length > maxBytes ? malformed('a text is too long') : new TextDecoder().decode(from.raw(length));
}

export function encodeCredentials({ token, ticket }: Credentials): Uint8Array {
  return writeText(writeText(new Writer(), token), ticket).take();
}

export function readCredentials(from: Reader): Credentials {
  const credentials = { token: readText(from, MAX_TOKEN_BYTES), ticket: readText(from, MAX_TICKET_BYTES) };
  from.end();
  return credentials;
}

export function writeWelcome(out: Writer, { client, interval, pass }: Welcome): Writer {
  out.varint(client).varint(interval);
  return pass ? writeText(out, pass.ticket).varint(pass.graceTicks) : out;
}

export function readWelcome(from: Reader, wasChallenged: boolean, tickRate: number): Welcome {
  const [client, interval] = [from.varint(), from.varint()];
  const pass = wasChallenged ? { ticket: readText(from, MAX_TICKET_BYTES), graceTicks: from.varint() } : undefined;
  from.end();
  if (client === 0 || interval === 0 || interval > tickRate + 1) malformed('its welcome is out of range');
  return { client, interval, pass };
}
