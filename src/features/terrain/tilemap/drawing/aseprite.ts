// The first frame of an .aseprite file, which LDtk can take as a tileset. The format is in Aseprite's
// docs/ase-file-specs.md. The parsers on npm need Node's zlib and Buffer, so they do not run in a page.
import { expand } from '../../../../core/files/compression.ts';

/** One layer's pixels. */
export interface Cel {
  x: number;
  y: number;
  width: number;
  height: number;
  /** Red, green, blue and alpha. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  opacity: number;
  blend: GlobalCompositeOperation;
}

interface Layer {
  visible: boolean;
  isBackground: boolean;
  opacity: number;
  blend: number;
}

const [FILE_MAGIC, HEADER_BYTES, FRAME_HEADER_BYTES] = [0xa5e0, 128, 16];
const [OLD_PALETTE, LAYER, CEL, PALETTE] = [0x0004, 0x2004, 0x2005, 0x2019];
const [RAW_CEL, PACKED_CEL] = [0, 2];
const [VISIBLE, BACKGROUND, REFERENCE] = [1, 8, 64];
const [GROUP, LAYERS_HAVE_OPACITY, GROUPS_HAVE_OPACITY] = [1, 1, 2];
/** For all cels together. */
const MAX_PIXELS = 2 ** 26;
/** By Aseprite's numbers. A canvas lacks the last two, subtract and divide. */
const BLEND_MODES = `source-over multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light
  difference exclusion hue saturation color luminosity lighter`.split(/\s+/) as GlobalCompositeOperation[];

/** The visible cels, bottom first. It throws if the file is damaged, or uses what cannot be drawn. */
export function readAseprite(bytes: Uint8Array): { width: number; height: number; cels: Cel[] } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [word, long] = [(at: number) => view.getUint16(at, true), (at: number) => view.getUint32(at, true)];
  if (bytes.length < HEADER_BYTES || word(4) !== FILE_MAGIC) throw new Error('it is not a file of Aseprite.');
  const [width, height, depth, flags, clearIndex] = [word(8), word(10), word(12) / 8, long(14), bytes[28]];
  const palette = new Uint8Array(256 * 4);
  const layers: Layer[] = [];
  /** The latest layer at each level of nesting. */
  const groups: Layer[] = [];
  const celChunks: [start: number, end: number][] = [];
  let pixelCount = 0;
  let hasPalette = false;

  function readLayer(at: number): Layer {
    const [bits, type, level] = [word(at), word(at + 2), word(at + 4)];
    const { visible = true, opacity = 1 } = groups[level - 1] ?? {};
    const hasOpacity = flags & (type === GROUP ? GROUPS_HAVE_OPACITY : LAYERS_HAVE_OPACITY);
    return (groups[level] = {
      visible: visible && (bits & (VISIBLE | REFERENCE)) === VISIBLE,
      isBackground: (bits & BACKGROUND) !== 0,
      opacity: opacity * (hasOpacity ? bytes[at + 12] / 255 : 1),
      blend: word(at + 10),
    });
  }

  function readPalette(at: number): void {
    const [first, last] = [long(at + 4), Math.min(long(at + 8), 255)];
    at += 20;
    // An entry has flags, a colour, and perhaps a name.
    for (let i = first; i <= last; i++, at += word(at) & 1 ? 8 + word(at + 6) : 6)
      palette.set(bytes.subarray(at + 2, at + 6), 4 * i);
    hasPalette = true;
  }

  function readOldPalette(at: number): void {
    let packets = word(at);
    at += 2;
    for (let index = 0; packets > 0; packets--) {
      const end = (index += bytes[at]) + (bytes[at + 1] || 256);
      for (at += 2; index < end; index++, at += 3) palette.set([...bytes.subarray(at, at + 3), 255], 4 * index);
    }
  }

  function count(pixels: number): void {
    if ((pixelCount += pixels) > MAX_PIXELS) throw new Error('it is too large. Export it as a PNG.');
  }

  function readCel(at: number, end: number): Cel[] {
    const layer = layers[word(at)];
    if (!layer?.visible) return [];
    const [type, blend] = [word(at + 7), BLEND_MODES[layer.blend]];
    if (type !== RAW_CEL && type !== PACKED_CEL) throw new Error('it has a tilemap layer. Export it as a PNG.');
    if (!blend) throw new Error('it has a layer that subtracts or divides. Export it as a PNG.');
    const size = { width: word(at + 16), height: word(at + 18) };
    if (size.width * size.height === 0) return [];
    count(size.width * size.height);
    const stored = new Uint8Array(size.width * size.height * depth);
    let filled = 0;
    const append = (part: Uint8Array): void => void (stored.set(part, filled), (filled += part.length));
    if (type === RAW_CEL) append(bytes.subarray(at + 20, end));
    else expand(bytes.subarray(at + 20, end), append);
    if (filled < stored.length) throw new Error('it is cut short.');
    const [x, y] = [view.getInt16(at + 2, true), view.getInt16(at + 4, true)];
    const pixels = coloursOf(stored, depth, palette, layer.isBackground ? -1 : clearIndex);
    return [{ x, y, ...size, pixels, opacity: (layer.opacity * bytes[at + 6]) / 255, blend }];
  }

  count(width * height);
  const frameEnd = HEADER_BYTES + long(HEADER_BYTES);
  for (let at = HEADER_BYTES + FRAME_HEADER_BYTES, end; at < frameEnd; at = end) {
    end = at + Math.max(long(at), 6);
    const type = word(at + 4);
    if (type === LAYER) layers.push(readLayer(at + 6));
    else if (type === CEL) celChunks.push([at + 6, end]);
    else if (type === PALETTE) readPalette(at + 6);
    else if (type === OLD_PALETTE && !hasPalette) readOldPalette(at + 6);
  }
  // A cel can be moved up or down among the layers.
  const shiftOf = (at: number): number => view.getInt16(at + 9, true);
  celChunks.sort(([a], [b]) => word(a) + shiftOf(a) - word(b) - shiftOf(b) || shiftOf(a) - shiftOf(b));
  return { width, height, cels: celChunks.flatMap(([at, end]) => readCel(at, end)) };
}

/** `depth` is 4 bytes for colour, 2 for grey and alpha, or 1 for an index in the palette. */
function coloursOf(stored: Uint8Array, depth: number, palette: Uint8Array, clearIndex: number): Cel['pixels'] {
  if (depth === 4) return new Uint8ClampedArray(stored);
  const pixels = new Uint8ClampedArray((4 * stored.length) / depth);
  for (let i = 0; i < pixels.length; i++) {
    const [pixel, channel] = [i >> 2, i & 3];
    if (depth === 2) pixels[i] = stored[2 * pixel + Number(channel === 3)];
    else if (stored[pixel] !== clearIndex) pixels[i] = palette[4 * stored[pixel] + channel];
  }
  return pixels;
}
