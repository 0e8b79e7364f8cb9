// A compressed snapshot is an ordinary one in gzip.
import { checkKeys, refuse } from '../core/checks.ts';
import { formatCount, ShoalError } from '../core/errors.ts';
import { decompress } from '../core/files/compression.ts';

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

export async function expandSnapshot(
  bytes: Uint8Array<ArrayBuffer>,
  bufferBytes: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const limit = bufferBytes + ROOM_FOR_PARAMS;
  try {
    return await decompress(bytes, limit);
  } catch (cause) {
    const fault =
      cause instanceof RangeError
        ? `holds more than ${formatCount(limit)} bytes, too much for this world`
        : 'is damaged or cut short';
    throw new ShoalError('BAD_SNAPSHOT', `this compressed snapshot ${fault}.`, { cause });
  }
}
