// Unpacks zstd in bounded memory and time. The decoder takes the window that a frame's header asks for, up to 2 GB, and
// copies that window for every block. So the headers are checked first; RFC 8878 describes them.
import { Decompress } from 'fzstd';

const MAGIC = 0xfd2fb528;
/** Flags in a frame's header. */
const [CHECKSUM, SINGLE_SEGMENT] = [0x04, 0x20];
const [LAST_BLOCK, RUN_BLOCK] = [1, 1];
/** Real blocks have up to 128 kB. Many far smaller ones are refused if their copies would pass `MAX_COPIED` bytes. */
const SMALL_BLOCK = 2 ** 14;
const MAX_COPIED = 2 ** 32;

/** `size` is how many bytes are expected. */
export function expandZstd(packed: Uint8Array, size: number, append: (part: Uint8Array) => void): void {
  const view = new DataView(packed.buffer);
  if (packed.length < 9 || view.getUint32(0, true) !== MAGIC) throw new Error('it has no zstd header');
  const flags = packed[4];
  const isSingle = (flags & SINGLE_SEGMENT) !== 0;
  const sizeAt = (isSingle ? 5 : 6) + [0, 1, 2, 4][flags & 3];
  const sizeBytes = [Number(isSingle), 2, 4, 8][flags >> 6];
  // A single segment's window is its content. Any other window need not be larger than the content.
  if (!isSingle) packed[5] = Math.min(packed[5], Math.max(22 - Math.clz32(size), 0) << 3);
  const stated = packed.subarray(sizeAt, sizeAt + sizeBytes).reduceRight((sum, byte) => sum * 256 + byte, 0);
  if (stated > size) throw new Error('it is longer than its layer');

  let at = sizeAt + sizeBytes;
  for (let header = 0, blocks = 1; !(header & LAST_BLOCK); blocks++) {
    if (at + 3 > packed.length) throw new Error('it is cut short');
    if (blocks > size / SMALL_BLOCK && blocks * size > MAX_COPIED) throw new Error('it has too many blocks');
    header = view.getUint16(at, true) | (packed[at + 2] << 16);
    at += 3 + (((header >> 1) & 3) === RUN_BLOCK ? 1 : header >> 3);
  }
  if (at + (flags & CHECKSUM ? 4 : 0) < packed.length)
    throw new Error('it has more than the one frame that Tiled writes');
  new Decompress(append).push(packed, true);
}
