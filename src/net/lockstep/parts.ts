// A snapshot travels in parts that are each compressed alone, so that neither end stops for long, and progress can be told.
import { compress, expand } from '../../core/files/compression.ts';
import { malformed } from '../link.ts';

/** How many bytes of the snapshot are in every part but the last. */
export const PART_BYTES = 2 ** 16;

/** Transposes a table of bytes. With the bytes of each word apart, floats' signs and exponents compress well. */
function transpose(from: Uint8Array, to: Uint8Array, width: number): Uint8Array {
  const height = from.length / width;
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) to[x * height + y] = from[y * width + x];
  return to;
}

/** A snapshot is whole words. */
export function compressPart(part: Uint8Array): Uint8Array {
  return compress(transpose(part, new Uint8Array(part.length), 4));
}

/** The part must fill `into` exactly. Expanding stops as soon as the part turns out to be longer. */
export function expandPart(compressed: Uint8Array, into: Uint8Array): void {
  const planes = new Uint8Array(into.length);
  let length = 0;
  try {
    expand(compressed, (piece) => {
      // This throws if the piece does not fit.
      planes.set(piece, length);
      length += piece.length;
    });
  } catch {
    malformed('a part of a state is damaged, or too long');
  }
  if (length < planes.length || length % 4 !== 0) malformed('a part of a state is too short');
  transpose(planes, into, length / 4);
}
