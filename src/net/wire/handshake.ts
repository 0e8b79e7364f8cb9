// How a connection begins and ends. Two releases must be able to tell each other that they cannot play, so the head of a
// hello and the layout of a goodbye never change.
import { refuse } from '../../core/checks.ts';
import { formatCount, ShoalError } from '../../core/errors.ts';
import { hashText } from '../../core/math/random.ts';
import { DROP_REASONS, LIMIT_KEYS, malformed, Violation, type DropReason, type Link } from '../link.ts';
import { Writer, type Reader } from './bytes.ts';
import type { Catalogue } from './catalogue.ts';
import { GOODBYE, HELLO, WELCOME } from './kinds.ts';

const PROTOCOL_VERSION = 2;
/** The version in package.json. Both ends of a connection must run the same release. */
export const RELEASE = '0.3.0';

/** "SHOL" */
const MAGIC = 0x4c4f4853;
/** A hello has a short hash for this many lines of the fingerprint, to find what differs. Its digest covers them all. */
const MAX_LINES = 512;
/** Browsers allow a cookie as much. */
const MAX_TOKEN_BYTES = 4096;
const MAX_NAME_BYTES = 64;
export const MAX_HELLO_BYTES = 6000;
const MAX_DETAIL_BYTES = 1000;
/** Nothing acknowledges a goodbye, so a link that may lose it gets several. */
const GOODBYE_COPIES = 3;

/** Who a client says it is. Each text is empty if the client has none. */
export interface Credentials {
  token: string;
  /** From its last welcome. */
  ticket: string;
  /** Whether it would open another link after a break. */
  reconnects: boolean;
}

export interface Welcome {
  client: number;
  /** Ticks between frames. */
  interval: number;
  /** The secret that lets the client back into its seat, and for how long after a break. */
  ticket: string;
  graceTicks: number;
  eventRate: number;
}

export interface Goodbye {
  reason: DropReason;
  detail: string;
  /**
   * With `game`, the index of a line of the client's fingerprint that the server's lacks, if there is one. With `limits`,
   * the server's, in the order of `LIMIT_KEYS`.
   */
  data?: readonly number[];
}

/** The error never quotes a token, since errors end up in logs. */
export function checkToken(token: string | undefined): void {
  if (token !== undefined && typeof token !== 'string') refuse('"token"', 'a string', token);
  const { length } = new TextEncoder().encode(token);
  if (length <= MAX_TOKEN_BYTES) return;
  const sizes = `${formatCount(length)} bytes, and may have ${formatCount(MAX_TOKEN_BYTES)}`;
  throw new ShoalError('INVALID_ARGUMENT', `"token" has ${sizes}. Send a key to the session instead.`);
}

/** A hello may not fit in a datagram, so it travels in chunks. Each follows this head. */
export const writeHelloHead = (out: Writer): Writer => out.u8(HELLO).u32(MAGIC).u16(PROTOCOL_VERSION);

export function checkHelloHead(from: Reader): void {
  if (from.u32() !== MAGIC) malformed('it is not a hello from a Shoal client');
  const version = from.u16();
  if (version === PROTOCOL_VERSION) return;
  throw new Violation('protocol', `the server speaks protocol ${PROTOCOL_VERSION} and the client ${version}`);
}

const digestOf = (fingerprint: readonly string[]): number => hashText(fingerprint.join('\n')) >>> 0;
const shortHashes = (fingerprint: readonly string[]): number[] =>
  fingerprint.slice(0, MAX_LINES).map((line) => hashText(line) & 0xffff);

export function encodeHello(
  { fingerprint, limits }: Catalogue,
  { token, ticket, reconnects }: Credentials,
): Uint8Array {
  const out = new Writer().text(RELEASE).u32(digestOf(fingerprint));
  for (const list of [shortHashes(fingerprint), Object.values(limits ?? {})]) {
    out.varint(list.length);
    for (const value of list) out.varint(value);
  }
  return out.text(token).text(ticket).u8(Number(reconnects)).take();
}

/** Gives the client's credentials, or the goodbye for a client that cannot play with this server. */
export function readHello(from: Reader, { fingerprint, limits }: Catalogue): Credentials | Goodbye {
  const release = from.text(MAX_NAME_BYTES).replace(/[^\w.+-]/g, '?');
  if (release !== RELEASE) {
    return { reason: 'protocol', detail: `the server runs Shoal ${RELEASE} and the client ${release}` };
  }
  const digest = from.u32();
  const [theirLines, theirLimits] = [from.list(() => from.varint()), from.list(() => from.varint())];
  const [token, ticket, reconnects] = [from.text(MAX_TOKEN_BYTES), from.text(MAX_NAME_BYTES), from.flags(1) === 1];
  from.end();
  if (digest !== digestOf(fingerprint)) return differenceOf(fingerprint, theirLines);
  const data = Object.values(limits ?? {});
  if (data.every((limit, i) => limit === theirLimits[i])) return { token, ticket, reconnects };
  const listed = LIMIT_KEYS.map((key, i) => `${key}: ${data[i]}`).join(', ');
  return { reason: 'limits', detail: `in lockstep a client needs the host's limits: ${listed}`, data };
}

function differenceOf(fingerprint: readonly string[], theirs: readonly number[]): Goodbye {
  const ours = shortHashes(fingerprint);
  const missing = fingerprint[ours.findIndex((hash) => !theirs.includes(hash))];
  const extra = theirs.findIndex((hash) => !ours.includes(hash));
  const difference = missing ? `: it has the ${missing}` : extra < 0 ? ', or lists it in another order' : '';
  return { reason: 'game', detail: `the server hosts a different game${difference}`, data: extra < 0 ? [] : [extra] };
}

export function encodeWelcome({ client, interval, ticket, graceTicks, eventRate }: Welcome): Uint8Array {
  return new Writer()
    .u8(WELCOME)
    .varint(client)
    .varint(interval)
    .text(ticket)
    .varint(graceTicks)
    .varint(eventRate)
    .take();
}

export function readWelcome(from: Reader, tickRate: number): Welcome {
  const [client, interval] = [from.varint(), from.varint()];
  const [ticket, graceTicks, eventRate] = [from.text(MAX_NAME_BYTES), from.varint(), from.varint()];
  from.end();
  if (client * interval * eventRate === 0 || interval > tickRate + 1) malformed('its welcome is out of range');
  return { client, interval, ticket, graceTicks, eventRate };
}

export function encodeGoodbye({ reason, detail, data = [] }: Goodbye): Uint8Array {
  const out = new Writer().u8(GOODBYE).u8(DROP_REASONS.indexOf(reason)).u16(data.length);
  for (const value of data) out.u32(value);
  return out.raw(new TextEncoder().encode(detail).subarray(0, MAX_DETAIL_BYTES)).take();
}

export function sayGoodbye(link: Link, goodbye: Goodbye): void {
  const message = encodeGoodbye(goodbye);
  for (let i = 0; i < (link.reliable ? 1 : GOODBYE_COPIES); i++) link.send(message);
  link.close();
}

export function readGoodbye(from: Reader): Goodbye {
  const reason = DROP_REASONS[from.u8()] ?? 'closed';
  const data = Array.from({ length: from.u16() }, () => from.u32());
  return { reason, data, detail: new TextDecoder().decode(from.raw(Math.min(from.remaining, MAX_DETAIL_BYTES))) };
}
