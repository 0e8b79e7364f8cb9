// Messages that must arrive once and in order, over a link that promises neither. Each is cut into numbered chunks.
// The receiver says which it has, and the sender repeats the rest. Chunks are views, so many clients share one frame.
import { formatCount } from '../../core/errors.ts';
import { malformed, Violation, type Link } from '../link.ts';
import type { Reader, Writer } from './bytes.ts';

/** The most chunks, and bytes, that may be on their way at once. */
const WINDOW_CHUNKS = 256;
const WINDOW_BYTES = 2 ** 18;
/** A kind, a packet number and a chunk number, at their longest. */
const HEADER_BYTES = 16;

/** Losses come in bursts, so copies go this far apart. */
const COPY_TICKS = 2;

export interface Chunk {
  readonly number: number;
  /** Whether it ends a message. */
  readonly last: boolean;
  readonly payload: Uint8Array;
}

export interface Ack {
  /** Every chunk before this one has arrived. */
  readonly next: number;
  /** Bit i is set if chunk `next + i` has too. */
  readonly later: Uint8Array;
}

export function writeChunk(out: Writer, { number, last, payload }: Chunk): Writer {
  return out.varint(number * 2 + Number(last)).raw(payload);
}

export function readChunk(from: Reader): Chunk {
  const head = from.varint();
  if (from.remaining === 0) malformed('a chunk is empty');
  return { number: Math.floor(head / 2), last: head % 2 === 1, payload: from.raw(from.remaining) };
}

export function readAck(from: Reader): Ack {
  const next = from.varint();
  const length = from.u8();
  return length * 8 > WINDOW_CHUNKS ? malformed('an acknowledgement is too long') : { next, later: from.raw(length) };
}

export class Outbox {
  /** Bytes that are not yet acknowledged. */
  backlog = 0;
  private readonly chunks: (Chunk & { sentAt: number; arrived: boolean; copies: number })[] = [];
  private queued = 0;
  private sent = 0;
  private readonly chunkBytes: number;

  constructor(
    private readonly link: Link,
    maxBytes: number,
  ) {
    this.chunkBytes = maxBytes - HEADER_BYTES;
  }

  /** A link that may lose it is given `copies` more in the next ticks, without waiting to hear that it has. */
  push(message: Uint8Array, copies = 0): void {
    this.backlog += message.length;
    for (let at = 0; at < message.length; at += this.chunkBytes) {
      const payload = message.subarray(at, at + this.chunkBytes);
      const last = at + payload.length === message.length;
      this.chunks.push({ number: this.queued++, last, payload, sentAt: -Infinity, arrived: false, copies });
    }
  }

  /** Sends what is new, and again what has gone unanswered for `patience` ticks. */
  flush(tick: number, patience: number, send: (chunk: Chunk) => void): void {
    const count = Math.min(this.chunks.length, WINDOW_CHUNKS);
    for (let i = 0, bytes = 0; i < count && bytes < WINDOW_BYTES; i++) {
      const chunk = this.chunks[i];
      bytes += chunk.payload.length;
      const wait = chunk.copies > 0 ? COPY_TICKS : patience;
      const isNew = chunk.number >= this.sent;
      if (!isNew && (this.link.reliable || chunk.arrived || tick - chunk.sentAt < wait)) continue;
      if (isNew) this.sent++;
      else chunk.copies--;
      chunk.sentAt = tick;
      send(chunk);
    }
  }

  acknowledge({ next, later }: Ack): void {
    if (next > this.sent) malformed('it acknowledges a chunk that was never sent');
    const { chunks } = this;
    const done = next - (this.queued - chunks.length);
    if (done > 0) for (const chunk of chunks.splice(0, done)) this.backlog -= chunk.payload.length;
    for (let i = 0; i < chunks.length && chunks[i].number - next < later.length * 8; i++) {
      const bit = chunks[i].number - next;
      if (later[bit >> 3] & (1 << (bit & 7))) chunks[i].arrived = true;
    }
  }
}

export class Inbox {
  private next = 0;
  private readonly early = new Map<number, Chunk>();
  private message = new Uint8Array(0);
  private length = 0;

  constructor(private readonly maxMessageBytes: number) {}

  /** Calls `deliver` with each message that this chunk completes. */
  receive(chunk: Chunk, deliver: (message: Uint8Array) => void): void {
    if (chunk.number < this.next) return;
    if (chunk.number >= this.next + WINDOW_CHUNKS) malformed('a chunk is too far ahead');
    // A copy, since a socket's message may be a view that keeps a far larger buffer alive.
    if (chunk.number > this.next) this.early.set(chunk.number, { ...chunk, payload: new Uint8Array(chunk.payload) });
    for (let due = chunk.number === this.next ? chunk : undefined; due; due = this.early.get(this.next)) {
      this.early.delete(this.next++);
      this.append(due.payload);
      if (!due.last) continue;
      const message = this.message.subarray(0, this.length);
      [this.message, this.length] = [new Uint8Array(0), 0];
      deliver(message);
    }
  }

  writeAck(out: Writer): void {
    let length = 0;
    for (const number of this.early.keys()) length = Math.max(length, ((number - this.next) >> 3) + 1);
    out.varint(this.next).u8(length);
    for (let first = this.next; first < this.next + length * 8; first += 8) {
      let bits = 0;
      for (let bit = 0; bit < 8; bit++) if (this.early.has(first + bit)) bits |= 1 << bit;
      out.u8(bits);
    }
  }

  private append(payload: Uint8Array): void {
    const length = this.length + payload.length;
    if (length > this.maxMessageBytes) {
      throw new Violation('oversized', `a message is longer than ${formatCount(this.maxMessageBytes)} bytes`);
    }
    if (length > this.message.length) {
      const larger = new Uint8Array(length + this.length);
      larger.set(this.message);
      this.message = larger;
    }
    this.message.set(payload, this.length);
    this.length = length;
  }
}
