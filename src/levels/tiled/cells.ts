// A tile layer's cells, from each of Tiled's encodings. An infinite map has them in chunks.
import { ShoalError } from '../../core/errors.ts';
import { expand } from '../../core/files/compression.ts';
import type { Crop } from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';
import { expandZstd } from './zstd.ts';

const MIN_COORDINATE = -(2 ** 31);

function areaOf(chunk: Fields): Crop {
  const [x, y] = [chunk.integer('x', MIN_COORDINATE), chunk.integer('y', MIN_COORDINATE)];
  return { x, y, width: chunk.integer('width', 0), height: chunk.integer('height', 0) };
}

/** The cells that the layers' chunks span, if they have any. */
export function extentOfChunks(layers: readonly Fields[]): Crop | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of layers.flatMap((layer) => layer.list('chunks').map(areaOf))) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return left < right ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}

export function readChunks(layer: Fields, extent: Crop): Uint32Array {
  const cells = layer.file.allocateCells(extent.width, extent.height);
  for (const chunk of layer.list('chunks')) {
    const { x, y, width, height } = areaOf(chunk);
    const part = readCells(layer, chunk, width, height);
    for (let from = 0, line = y - extent.y; from < part.length; from += width, line++) {
      cells.set(part.subarray(from, from + width), line * extent.width + x - extent.x);
    }
  }
  return cells;
}

/** `holder` has the data: the layer itself, or one of its chunks. */
export function readCells(layer: Fields, holder: Fields, width: number, height: number): Uint32Array {
  const cells = layer.file.allocateCells(width, height);
  if (Array.isArray(holder.raw.data)) holder.fillCells(cells, holder.raw.data);
  else if (layer.choice('encoding', ['csv', 'base64']) === 'csv') holder.fillCells(cells, split(holder.text('data')));
  else unpack(holder, layer.choice('compression', ['', 'zlib', 'gzip', 'zstd'], ''), new Uint8Array(cells.buffer));
  return cells;
}

/** One value at a time, since an array of them all would take many times the cells' memory. */
function* split(csv: string): Iterable<string> {
  const text = csv.trim();
  for (let start = 0; start < text.length;) {
    const comma = text.indexOf(',', start);
    const end = comma < 0 ? text.length : comma;
    yield text.slice(start, end);
    start = end + 1;
  }
}

/** Stops at the first byte too many, so that a small file cannot unpack to more than its layer's size. */
function unpack(holder: Fields, compression: string, target: Uint8Array): void {
  let filled = 0;
  const append = (part: Uint8Array): void => {
    if (filled + part.length > target.length) holder.fail(`has more than the ${target.length / 4} cells of its size`);
    target.set(part, filled);
    filled += part.length;
  };
  try {
    const packed = bytesOf(holder.text('data'));
    if (compression === '') append(packed);
    else if (compression === 'zstd') expandZstd(packed, target.length, append);
    else expand(packed, append);
  } catch (thrown) {
    if (thrown instanceof ShoalError) throw thrown;
    holder.fail(`has damaged ${compression || 'base64'} data (${(thrown as Error).message})`);
  }
  if (filled < target.length) holder.fail(`has ${filled >> 2} cells, where its size calls for ${target.length / 4}`);
}

function bytesOf(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
