// A plane of cells as a texture over the shared buffer. After the first upload, only lines that change are sent.
import type { BufferImageSource } from 'pixi.js';
import type { DrawingHost } from '../../../drawing/view/drawer.ts';
import type { Plane } from '../grid.ts';
import { STAMP_CELLS } from '../memory.ts';
import { checkTextureSize } from './atlas.ts';

export class PlaneTexture {
  readonly source: BufferImageSource;
  private readonly seen: Int32Array;

  constructor(
    { pixi, maxTextureSize }: DrawingHost,
    private readonly plane: Pick<Plane, 'width' | 'height' | 'cells' | 'stamps'>,
  ) {
    const { cells, stamps } = plane;
    const [width, height] = [(STAMP_CELLS * cells.BYTES_PER_ELEMENT) / 16, stamps.length];
    checkTextureSize(`a layer of ${plane.width} × ${plane.height} cells`, width, height, maxTextureSize);
    this.seen = stamps.slice();
    // The last line runs on into whatever follows the plane, which no shader reads.
    const resource = new Uint32Array(cells.buffer, cells.byteOffset, 4 * width * height);
    this.source = new pixi.BufferImageSource({
      resource,
      width,
      height,
      scaleMode: 'nearest',
      alphaMode: 'no-premultiply-alpha',
    });
  }

  /** Sends the lines that have changed, and shows their cells to `visit`. */
  upload(visit?: (cells: Plane['cells']) => void): void {
    const { seen, source } = this;
    const { stamps, cells } = this.plane;
    for (let line = 0; line < seen.length; line++) {
      const first = line;
      for (let stamp; line < seen.length && (stamp = stamps[line]) !== seen[line];) seen[line++] = stamp;
      if (line === first) continue;
      source.update(first * source.width, line * source.width);
      visit?.(cells.subarray(first * STAMP_CELLS, line * STAMP_CELLS));
    }
  }
}
