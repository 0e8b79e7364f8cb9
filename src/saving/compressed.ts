// A compressed snapshot is an ordinary one in gzip.
import { checkKeys, refuse } from '../core/checks.ts';
import { formatCount, ShoalError } from '../core/errors.ts';

/** What `save` takes. */
export interface SaveOptions {
  /** Whether to gzip the snapshot. A World's `save` and `load` then return promises. */
  compress?: boolean;
}

/** A snapshot has no more than the world's buffer, and its `params`. */
const ROOM_FOR_PARAMS = 2 ** 28;

export function wantsCompression(options: SaveOptions): boolean {
  const { compress = false } = checkKeys('save', options, ['compress']);
  return typeof compress === 'boolean' ? compress : refuse('"compress"', 'true or false', compress);
}

export function isCompressed(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export async function compressSnapshot(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  return (await import('../core/files/compression.ts')).compressInTurns(bytes);
}

export async function expandSnapshot(bytes: Uint8Array, bufferBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  const packed = new Uint8Array(bytes);
  const { expand } = await import('../core/files/compression.ts');
  const limit = bufferBytes + ROOM_FOR_PARAMS;
  const pieces: Uint8Array[] = [];
  let length = 0;
  try {
    expand(packed, (piece) => {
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
  return new Uint8Array(await new Blob(pieces as BlobPart[]).arrayBuffer());
}
