// A compressed snapshot is an ordinary one in gzip.
import { checkFlag, checkKeys } from '../core/checks.ts';
import { formatCount, ShoalError } from '../core/errors.ts';
import { HEADER_BYTES, headLength, isOfKind, SNAPSHOT } from '../core/files/file.ts';

/** What `save` takes. */
export interface SaveOptions {
  /** Whether to gzip the snapshot. A World's `save` and `load` then return promises. */
  compress?: boolean;
}

/** Whatever the world, a file may expand to this many times its own size. That covers data that the game has dropped. */
const PLAIN_EXPANSION = 32;
/** What `describeFile` allows for a manifest, which has the text and the numbers of the world's `params`. */
const MANIFEST_BYTES = 2 ** 25;

export function wantsCompression(options: SaveOptions): boolean {
  const { compress = false } = checkKeys('save', options, ['compress']);
  return checkFlag('"compress"', compress);
}

export function isCompressed(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export async function compressSnapshot(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  return (await import('../core/files/compression.ts')).compressInTurns(bytes);
}

/** `bytesHeld` is what the world could hold. */
export function expandSnapshot(bytes: Uint8Array, bytesHeld: number): Promise<Uint8Array<ArrayBuffer>> {
  return expandStart(bytes, bytesHeld, () => Infinity);
}

/** At least the header and the manifest. The rest is expanded only for gzip's checksum, and is not kept. */
export function expandHead(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const isSnapshot = (start: Uint8Array): boolean => start.length >= HEADER_BYTES && isOfKind(SNAPSHOT, start);
  return expandStart(bytes, MANIFEST_BYTES, (start) => (isSnapshot(start) ? headLength(start) : 0));
}

/** `wanted` says from the first piece how many bytes to keep. */
async function expandStart(
  bytes: Uint8Array,
  room: number,
  wanted: (firstPiece: Uint8Array) => number,
): Promise<Uint8Array<ArrayBuffer>> {
  const packed = new Uint8Array(bytes);
  const { expand } = await import('../core/files/compression.ts');
  const limit = room + PLAIN_EXPANSION * packed.length;
  const pieces: Uint8Array[] = [];
  let length = 0;
  try {
    expand(packed, (piece) => {
      if (pieces.length > 0 && length >= wanted(pieces[0])) return;
      if ((length += piece.length) > limit) throw new RangeError('too large');
      pieces.push(piece);
    });
  } catch (cause) {
    const fault =
      length > limit
        ? `holds more than ${formatCount(limit)} bytes, too much for this world`
        : 'is damaged or cut short';
    throw new ShoalError('BAD_SNAPSHOT', `this compressed snapshot ${fault}.`, { cause });
  }
  const plain = new Uint8Array(length);
  pieces.reduce((at, piece) => (plain.set(piece, at), at + piece.length), 0);
  return plain;
}
