// Little-endian numbers in a row. A varint holds seven bits in each byte, lowest first, with the top bit set on all
// but the last. A Reader trusts nothing: whatever is short, out of range or not finite is a Violation.
import { malformed } from '../link.ts';

const MAX_VARINT_BYTES = 7;

export class Writer {
  length = 0;
  protected bytes = new Uint8Array(2048);
  protected view = new DataView(this.bytes.buffer);

  u8(value: number): this {
    const at = this.claim(1);
    this.bytes[at] = value;
    return this;
  }

  u16(value: number): this {
    const at = this.claim(2);
    this.view.setUint16(at, value, true);
    return this;
  }

  u32(value: number): this {
    const at = this.claim(4);
    this.view.setUint32(at, value, true);
    return this;
  }

  f32(value: number): this {
    const at = this.claim(4);
    this.view.setFloat32(at, value, true);
    return this;
  }

  varint(value: number): this {
    for (; value >= 128; value = Math.floor(value / 128)) this.u8(128 + (value % 128));
    return this.u8(value);
  }

  raw(bytes: Uint8Array): this {
    const at = this.claim(bytes.length);
    this.bytes.set(bytes, at);
    return this;
  }

  text(text: string): this {
    const bytes = new TextEncoder().encode(text);
    return this.varint(bytes.length).raw(bytes);
  }

  /** A copy of what has been written. The writer is then empty. */
  take(): Uint8Array {
    const written = this.bytes.slice(0, this.length);
    this.length = 0;
    return written;
  }

  protected claim(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > this.bytes.length) this.grow();
    return at;
  }

  private grow(): void {
    const larger = new Uint8Array(this.length * 2);
    larger.set(this.bytes);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}

/** A list whose count goes first on the wire, but is known only at its end. */
export class ListWriter extends Writer {
  count = 0;

  /** Starts an item. */
  next(): this {
    this.count++;
    return this;
  }

  moveTo(out: Writer): void {
    out.varint(this.count);
    if (this.length > 0) out.raw(this.bytes.subarray(0, this.length));
    this.count = this.length = 0;
  }
}

export class Reader {
  private at = 0;
  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get remaining(): number {
    return this.bytes.length - this.at;
  }

  u8(): number {
    return this.bytes[this.claim(1)];
  }

  u16(): number {
    return this.view.getUint16(this.claim(2), true);
  }

  u32(): number {
    return this.view.getUint32(this.claim(4), true);
  }

  f32(): number {
    const value = this.view.getFloat32(this.claim(4), true);
    return Number.isFinite(value) ? value : malformed('a number is not finite');
  }

  varint(): number {
    for (let i = 0, value = 0, scale = 1; i < MAX_VARINT_BYTES; i++, scale *= 128) {
      const byte = this.u8();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    return malformed('a number is too long');
  }

  /** A byte whose unknown bits must be 0. */
  flags(known: number): number {
    const flags = this.u8();
    return flags & ~known ? malformed('it has an unknown flag') : flags;
  }

  /** A view, not a copy. */
  raw(count: number): Uint8Array {
    const at = this.claim(count);
    return this.bytes.subarray(at, at + count);
  }

  text(maxBytes: number): string {
    const length = this.varint();
    return length > maxBytes ? malformed('a text is too long') : new TextDecoder().decode(this.raw(length));
  }

  /** A count and that many items. Each item takes at least a byte, so a false count runs out with the message. */
  list<T>(readItem: () => T): T[] {
    const items: T[] = [];
    for (let left = this.varint(); left > 0; left--) items.push(readItem());
    return items;
  }

  end(): void {
    if (this.remaining > 0) malformed('it has bytes left over');
  }

  private claim(count: number): number {
    if (count > this.remaining) malformed('it ends too soon');
    this.at += count;
    return this.at - count;
  }
}
