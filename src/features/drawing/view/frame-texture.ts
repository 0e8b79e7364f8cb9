// An array that each frame brings anew, as a texture on the page. Only the rows in use are uploaded.
import type { BufferImageSource, TEXTURE_FORMATS } from 'pixi.js';
import type { PixiKit } from './drawer.ts';

/** A texture that has to grow gets this much more than it needs. */
const HEADROOM = 1.5;
const CHANNELS = { rgba32uint: 4, rg32uint: 2, r8uint: 1 } satisfies Partial<Record<TEXTURE_FORMATS, number>>;

type Values = Uint32Array | Uint8Array;

export class FrameTexture {
  readonly source: BufferImageSource;
  private readonly rowLength: number;

  /** `values` is any frame's array, which has whole rows of `width` texels. */
  constructor(
    pixi: Pick<PixiKit, 'BufferImageSource'>,
    values: Values,
    width: number,
    format: keyof typeof CHANNELS = 'rgba32uint',
  ) {
    this.rowLength = width * CHANNELS[format];
    const resource = values.subarray(0, this.rowLength);
    this.source = new pixi.BufferImageSource({ resource, width, height: 1, format, scaleMode: 'nearest' });
  }

  /** The texture's resource is always the page's own frame, so pixi can upload it again after losing its context. */
  upload(values: Values, changedTexels: number): void {
    const { source, rowLength } = this;
    const rows = Math.ceil(changedTexels / source.width);
    const grows = rows > source.height;
    const height = grows ? Math.min(Math.ceil(rows * HEADROOM), values.length / rowLength) : source.height;
    source.resource = values.subarray(0, height * rowLength);
    if (grows) source.resize(source.width, height);
    else if (rows > 0) source.update(0, rows * source.width);
  }
}

/** For a texture over a ring of `size` entries: uploads those numbered from `from` up to `next`. */
export function uploadRing(texture: BufferImageSource, size: number, from: number, next: number): void {
  const texels = (texture.width * texture.height) / size;
  const [start, end] = [from % size, (from % size) + next - from];
  if (end > start) texture.update(start * texels, Math.min(end, size) * texels);
  if (end > size) texture.update(0, (end - size) * texels);
}
