// The container that snapshots and replays share: a header, a manifest in JSON, and sections of raw numbers that the
// manifest refers to by index. docs/saving.md gives the bytes. Nothing that is read is trusted: every value passes
// through one of the reader's checks, and the memory that reading takes follows the file's own size.
import { isRecord, refuse } from '../checks.ts';
import { describe, formatCount, ShoalError, type ErrorCode } from '../errors.ts';
import type { ArrayType } from '../memory/regions.ts';
import { checksum } from './checksum.ts';

export interface FileKind {
  readonly noun: string;
  /** Eight ASCII letters. */
  readonly magic: string;
  /** The version that this release writes. It reads all from 1 up to this. */
  readonly version: number;
  readonly code: ErrorCode;
}

export const SNAPSHOT: FileKind = { noun: 'snapshot', magic: 'SHOALSAV', version: 3, code: 'BAD_SNAPSHOT' };
export const REPLAY: FileKind = { noun: 'replay', magic: 'SHOALREC', version: 3, code: 'BAD_REPLAY' };

export const ARRAY_TYPES = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};
export type ArrayName = keyof typeof ARRAY_TYPES;
export type NumberArray = (typeof ARRAY_TYPES)[ArrayName]['prototype'];

// The header's words, after the magic. The checksum covers everything from CHECKED on.
const VERSION = 2;
const CHECKSUM = 3;
const CHECKED = 4;
const FILE_BYTES = 4;
const MANIFEST_BYTES = 5;
export const HEADER_BYTES = 32;

const aligned = (bytes: number): number => Math.ceil(bytes / 16) * 16;

/** The name of a typed array's type. Unlike `instanceof`, it also knows the arrays of another realm. */
export function arrayNameOf(value: unknown): ArrayName | undefined {
  const name = ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : '';
  return Object.hasOwn(ARRAY_TYPES, name) ? (name as ArrayName) : undefined;
}

export class FileWriter {
  private readonly sections: { type: ArrayName; length: number; fill(out: NumberArray): void }[] = [];

  /** Returns the section's index. The array is not copied until `finish`. */
  add(array: NumberArray): number {
    return this.reserve(arrayNameOf(array)!, array.length, (out) => out.set(array));
  }

  /** A section that `fill` writes straight into the file. */
  reserve(type: ArrayName, length: number, fill: (out: NumberArray) => void): number {
    return this.sections.push({ type, length, fill }) - 1;
  }

  /** A writer with the same sections so far, which leaves this one as it is. */
  fork(): FileWriter {
    const copy = new FileWriter();
    for (const section of this.sections) copy.sections.push(section);
    return copy;
  }

  finish(kind: FileKind, contents: object): Uint8Array<ArrayBuffer> {
    const sections = this.sections.map(({ type, length }) => [type, length]);
    const manifest = new TextEncoder().encode(JSON.stringify({ ...contents, format: kind.version, sections }));
    let end = HEADER_BYTES + aligned(manifest.length);
    const starts = this.sections.map(({ type, length }) => {
      const start = end;
      end += aligned(length * ARRAY_TYPES[type].BYTES_PER_ELEMENT);
      return start;
    });

    const bytes = new Uint8Array(end);
    bytes.set(new TextEncoder().encode(kind.magic));
    bytes.set(manifest, HEADER_BYTES);
    this.sections.forEach(({ type, length, fill }, i) => fill(new ARRAY_TYPES[type](bytes.buffer, starts[i], length)));
    const words = new Int32Array(bytes.buffer);
    words[VERSION] = kind.version;
    words[FILE_BYTES] = end;
    words[MANIFEST_BYTES] = manifest.length;
    seal(bytes);
    return bytes;
  }
}

/** Writes the checksum of a file that fills its buffer. */
export function seal(bytes: Uint8Array): void {
  const words = new Int32Array(bytes.buffer);
  words[CHECKSUM] = checksum(words.subarray(CHECKED));
}

/** How many bytes the header and the manifest of a file take, going by its header. */
export function headLength(header: Uint8Array): number {
  return HEADER_BYTES + new DataView(header.buffer, header.byteOffset).getUint32(4 * MANIFEST_BYTES, true);
}

export function isOfKind(kind: FileKind, bytes: Uint8Array): boolean {
  return magicOf(bytes) === kind.magic;
}

const magicOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 4 * VERSION));

export class FileReader {
  readonly manifest: Record<string, unknown>;
  /** Each section is handed out once, so that a small file cannot make the reader copy one section many times. */
  private readonly sections: (NumberArray | undefined)[] = [];

  /** With `isHead`, the bytes need only reach the manifest's end. The reader then has no sections, and no checksum. */
  constructor(
    readonly kind: FileKind,
    source: Uint8Array | ArrayBuffer,
    isHead = false,
  ) {
    const bytes = alignedBytes(`the ${kind.noun}`, source);
    const version = this.checkHeader(bytes);
    if (!isHead) this.checkWhole(bytes);
    const manifestEnd = this.int(headLength(bytes), "manifest's length", HEADER_BYTES, bytes.length);
    this.manifest = this.record(this.parse(bytes.subarray(HEADER_BYTES, manifestEnd)), 'manifest');
    // The checksum does not cover the header's version.
    if ((this.manifest.format ?? version) !== version) this.damaged('version');
    if (isHead) return;

    let end = aligned(manifestEnd);
    this.sections = this.list(this.manifest.sections, 'list of sections').map((entry) => {
      const [name, count] = this.list(entry, 'section');
      if (typeof name !== 'string' || !Object.hasOwn(ARRAY_TYPES, name)) this.damaged('type of a section');
      const Type: ArrayType<NumberArray> = ARRAY_TYPES[name as ArrayName];
      const length = this.int(count, 'length of a section', 0, (bytes.length - end) / Type.BYTES_PER_ELEMENT);
      const section = new Type(bytes.buffer, bytes.byteOffset + end, length);
      end += aligned(section.byteLength);
      return section;
    });
    if (end !== bytes.length) this.damaged('list of sections');
  }

  damaged(what: string): never {
    this.refuse(`is damaged: its ${what} cannot be right.`);
  }

  int(value: unknown, what: string, min: number, max: number): number {
    const fits = Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
    return fits ? (value as number) : this.damaged(what);
  }

  flag(value: unknown, what: string): boolean {
    return typeof value === 'boolean' ? value : this.damaged(what);
  }

  text(value: unknown, what: string): string {
    return typeof value === 'string' ? value : this.damaged(what);
  }

  list(value: unknown, what: string): unknown[] {
    return Array.isArray(value) ? value : this.damaged(what);
  }

  record(value: unknown, what: string): Record<string, unknown> {
    return isRecord(value) ? (value as Record<string, unknown>) : this.damaged(what);
  }

  /** A list of records that each have a different `name`, by that name and in order. */
  named(value: unknown, what: string): Map<string, Record<string, unknown>> {
    const records = this.list(value, what).map((entry) => this.record(entry, what));
    const byName = new Map(records.map((record) => [this.text(record.name, what), record]));
    return byName.size === records.length ? byName : this.damaged(what);
  }

  /** A view of the file's own bytes. */
  section(index: unknown, what: string): NumberArray {
    const at = this.int(index, what, 0, this.sections.length - 1);
    const section = this.sections[at] ?? this.damaged(what);
    this.sections[at] = undefined;
    return section;
  }

  sectionOf<T extends NumberArray>(Type: ArrayType<T>, index: unknown, what: string, length?: number): T {
    const section = this.section(index, what);
    const fits = section instanceof Type && section.length === (length ?? section.length);
    return fits ? (section as T) : this.damaged(what);
  }

  refuse(reason: string): never {
    throw new ShoalError(this.kind.code, `this ${this.kind.noun} ${reason}`);
  }

  /** Returns the version of the format. */
  private checkHeader(bytes: Uint8Array): number {
    const { kind } = this;
    const magic = magicOf(bytes);
    if (magic === '' || !kind.magic.startsWith(magic)) {
      const other = [SNAPSHOT, REPLAY].find((each) => each.magic === magic);
      const found = other ? `they are a ${other.noun}` : `they start with ${describe(magic)}, not "${kind.magic}"`;
      throw new ShoalError(kind.code, `these bytes are not a Shoal ${kind.noun}: ${found}.`);
    }
    if (bytes.length < HEADER_BYTES) this.refuse(`is cut short: it has only ${bytes.length} bytes.`);
    const header = new Uint32Array(bytes.buffer, bytes.byteOffset, HEADER_BYTES / 4);
    if (header[VERSION] === 0 || header[VERSION] > kind.version) {
      this.refuse(`has version ${header[VERSION]}, and this release reads up to ${kind.version}. Update Shoal.`);
    }
    return header[VERSION];
  }

  private checkWhole(bytes: Uint8Array): void {
    const header = new Uint32Array(bytes.buffer, bytes.byteOffset, HEADER_BYTES / 4);
    if (header[FILE_BYTES] !== bytes.length) {
      const fault = bytes.length < header[FILE_BYTES] ? 'is cut short' : 'is too long';
      this.refuse(`${fault}: it has ${formatCount(bytes.length)} bytes, not ${formatCount(header[FILE_BYTES])}.`);
    }
    if (bytes.length !== aligned(bytes.length)) this.damaged('length');
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    if (checksum(words.subarray(CHECKED)) !== header[CHECKSUM]) this.refuse('is damaged: its checksum does not match.');
  }

  private parse(json: Uint8Array): unknown {
    try {
      return JSON.parse(new TextDecoder().decode(json));
    } catch {
      return this.damaged('manifest');
    }
  }
}

/** Copies bytes that typed arrays cannot view in place, or that another thread could change once they are checked. */
export function alignedBytes(name: string, source: Uint8Array | ArrayBuffer): Uint8Array<ArrayBuffer> {
  const isPlain = (buffer: unknown): boolean => Object.prototype.toString.call(buffer) === '[object ArrayBuffer]';
  if (isPlain(source)) return new Uint8Array(source as ArrayBuffer);
  if (arrayNameOf(source) !== 'Uint8Array') refuse(name, 'a Uint8Array or an ArrayBuffer', source);
  const bytes = source as Uint8Array<ArrayBuffer>;
  return isPlain(bytes.buffer) && bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}
