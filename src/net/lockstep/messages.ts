// Lockstep's messages on the reliable streams. Their kinds are numbered on from those in wire/kinds.ts.
import type { Reader, Writer } from '../wire/bytes.ts';
import { malformed } from '../link.ts';

// From the host.
/** Some sealed ticks, which follow the last that were sent; see sealed-ticks.ts. */
export const TICKS = 4;
/** The head of a state, which takes the world's place before the next sealed tick. Its parts follow, among the ticks. */
export const STATE = 5;
/** A part of the latest state; see parts.ts. */
export const PART = 6;

// From a client.
/** Its digest differs from the host's. */
export const DIFFERENCE = 7;

export const MAX_STATE_BYTES = 2 ** 30;

/** Where a client's world was found to differ: the world's tick, and the first such column of the digest. */
export interface Finding {
  readonly tick: number;
  readonly column: number;
}

export interface StateHead {
  /** The server's tick that comes next. The state has that tick's inputs and events in it already. */
  readonly nextTick: number;
  readonly bytes: number;
  /** Why it is sent, if it is to mend a client. */
  readonly finding: Finding | undefined;
}

export function writeStateHead(out: Writer, { nextTick, bytes, finding }: StateHead): Writer {
  out
    .u8(STATE)
    .varint(nextTick)
    .varint(bytes)
    .u8(finding ? 1 : 0);
  return finding ? out.varint(finding.column).varint(finding.tick) : out;
}

export function readStateHead(from: Reader, columns: number): StateHead {
  const [nextTick, bytes] = [from.varint(), from.varint()];
  if (bytes === 0 || bytes > MAX_STATE_BYTES) malformed('a state is empty, or larger than 1 GiB');
  const finding = from.flags(1) ? { column: from.varint(), tick: from.varint() } : undefined;
  if (finding && finding.column >= columns) malformed('it names an unknown column');
  from.end();
  return { nextTick, bytes, finding };
}

export interface Difference {
  /** The server's tick, after which the digest was taken. */
  readonly tick: number;
  readonly hashes: Int32Array;
}

export const maxDifferenceBytes = (columns: number): number => 8 + 4 * columns;

export function writeDifference(out: Writer, { tick, hashes }: Difference): Writer {
  out.u8(DIFFERENCE).varint(tick);
  for (const hash of hashes) out.u32(hash);
  return out;
}

export function readDifference(from: Reader, columns: number): Difference {
  const difference = { tick: from.varint(), hashes: Int32Array.from({ length: columns }, () => from.u32()) };
  from.end();
  return difference;
}
