// Loads a map's pictures, each once.
import { wrapError } from '../../../../core/errors.ts';
import type { Level } from '../level.ts';

export type Picture = HTMLImageElement | HTMLCanvasElement;

/** The URLs in the levels among `params`. */
function urlsIn(params: unknown, depth = 0): string[] {
  if (typeof params !== 'object' || params === null || ArrayBuffer.isView(params) || depth > 4) return [];
  const { tilesets, layers } = params as Level;
  if (!Array.isArray(tilesets) || !Array.isArray(layers)) {
    return (params instanceof Map ? [...params.values()] : Object.values(params)).flatMap((value) =>
      urlsIn(value, depth + 1),
    );
  }
  const owners = [...layers, ...tilesets, ...tilesets.flatMap(({ tiles = {} }) => Object.values(tiles))];
  return owners.flatMap((owner) => ('image' in owner && owner.image) || []);
}

export class Pictures {
  private readonly ownUrls: string[];
  private readonly loaded = new Map<string, Promise<Picture>>();

  constructor(params: unknown) {
    this.ownUrls = urlsIn(params);
  }

  get(url: string, transparentColor: number | null): Promise<Picture> {
    const key = `${transparentColor} ${url}`;
    if (!this.loaded.has(key)) this.loaded.set(key, load(this.locate(url), transparentColor));
    return this.loaded.get(key)!.catch((error: unknown) => {
      this.loaded.delete(key);
      throw error;
    });
  }

  /** A map that was made in Node names files. The page's own copy of the level has the URL that ends most like each. */
  private locate(url: string): string {
    if (!url.startsWith('file:')) return url;
    const names = url.slice('file:'.length).split('/').filter(Boolean);
    for (let first = 0; first < names.length; first++) {
      const found = this.ownUrls.find((own) => own.endsWith(`/${names.slice(first).join('/')}`));
      if (found) return found;
    }
    return url;
  }
}

async function load(url: string, transparentColor: number | null): Promise<Picture> {
  const image = Object.assign(new Image(), { crossOrigin: 'anonymous' });
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: url })).catch(() => {
    const cause = url.startsWith('file:')
      ? 'give play the same level in "params".'
      : 'it is missing, or is not a picture.';
    throw wrapError('MISSING_FILE', `cannot load the map's picture ${url.slice(0, 1000)}`, cause);
  });
  if (transparentColor === null) return image;
  const context = createCanvas(image.width, image.height);
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const { data } = pixels;
  for (let i = 0; i < data.length; i += 4) {
    if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === transparentColor) data[i + 3] = 0;
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}

export function createCanvas(width: number, height: number): CanvasRenderingContext2D {
  return Object.assign(document.createElement('canvas'), { width, height }).getContext('2d', {
    willReadFrequently: true,
  })!;
}
