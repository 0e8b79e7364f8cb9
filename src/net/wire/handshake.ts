// How a connection begins and ends. The start of a hello and the whole of a goodbye are the same in every version of
// the protocol, so that any two releases can tell each other why they cannot play.
import { hashText } from '../../core/math/random.ts';
import { DROP_REASONS, malformed, Violation, type DropReason, type Link } from '../link.ts';
import { Writer, type Reader } from './bytes.ts';
import { GOODBYE, HELLO } from './kinds.ts';

export const PROTOCOL_VERSION = 1;

/** "SHOL" */
const MAGIC = 0x4c4f4853;
/** A hello has a short hash for this many lines of the fingerprint, to find what differs. Its digest covers them all. */
const MAX_LINES = 512;
const MAX_TEXT_BYTES = 1000;
/** Nothing acknowledges a goodbye, so a link that may lose it gets several. */
const GOODBYE_COPIES = 3;
/**
 * One more hash at the end of a hello's list says that the client can answer a challenge. A server that knows nothing of
 * challenges looks at that list only when the games differ, so it admits such a client like any other.
 */
const OFFERS_CREDENTIALS = 0xc4ed;

export interface Goodbye {
  reason: DropReason;
  detail: string;
  /** A line of the client's fingerprint that the server's lacks, counted from 1, or 0. */
  line: number;
}

const digestOf = (fingerprint: readonly string[]): number => hashText(fingerprint.join('\n')) >>> 0;
const shortHashes = (fingerprint: readonly string[]): number[] =>
  fingerprint.slice(0, MAX_LINES).map((line) => hashText(line) & 0xffff);

export function encodeHello(fingerprint: readonly string[], offersCredentials: boolean): Uint8Array {
  const hashes = shortHashes(fingerprint);
  if (offersCredentials) hashes.push(OFFERS_CREDENTIALS);
  const out = new Writer().u8(HELLO).u32(MAGIC).u16(PROTOCOL_VERSION).u32(digestOf(fingerprint)).varint(hashes.length);
  for (const hash of hashes) out.u16(hash);
  return out.take();
}

/** Gives the goodbye for a client that runs another game, and otherwise what the client offers. */
export function checkHello(from: Reader, fingerprint: readonly string[]): Goodbye | { offersCredentials: boolean } {
  if (from.u32() !== MAGIC) malformed('it is not a hello from a Shoal client');
  const version = from.u16();
  if (version !== PROTOCOL_VERSION) {
    throw new Violation('protocol', `the server speaks protocol ${PROTOCOL_VERSION} and the client ${version}`);
  }
  const digest = from.u32();
  const theirs = from.list(() => from.u16());
  from.end();
  const endsWithOffer = theirs.at(-1) === OFFERS_CREDENTIALS;
  if (digest === digestOf(fingerprint)) {
    return { offersCredentials: endsWithOffer && theirs.length > Math.min(fingerprint.length, MAX_LINES) };
  }
  if (endsWithOffer) theirs.pop();
  const ours = shortHashes(fingerprint);
  const missing = fingerprint[ours.findIndex((hash) => !theirs.includes(hash))];
  const line = theirs.findIndex((hash) => !ours.includes(hash)) + 1;
  const difference = missing ? `: it has the ${missing}` : line === 0 ? ', or lists it in another order' : '';
  return { reason: 'game', detail: `the server hosts a different game${difference}`, line };
}

export function encodeGoodbye({ reason, detail, line }: Goodbye): Uint8Array {
  const text = new TextEncoder().encode(detail).subarray(0, MAX_TEXT_BYTES);
  return new Writer().u8(GOODBYE).u8(DROP_REASONS.indexOf(reason)).u16(line).raw(text).take();
}

export function sayGoodbye(link: Link, goodbye: Goodbye): void {
  const message = encodeGoodbye(goodbye);
  for (let i = 0; i < (link.reliable ? 1 : GOODBYE_COPIES); i++) link.send(message);
  link.close();
}

export function readGoodbye(from: Reader): Goodbye {
  const reason = DROP_REASONS[from.u8()] ?? 'closed';
  const line = from.u16();
  return { reason, line, detail: new TextDecoder().decode(from.raw(Math.min(from.remaining, MAX_TEXT_BYTES))) };
}
