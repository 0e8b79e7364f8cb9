// Finds and loads a map's pictures, each once.
import { wrapError } from '../../../../core/errors.ts';
import { addressesIn, mapLevels } from '../addresses.ts';

export type Picture = HTMLImageElement | HTMLCanvasElement;

export const isAseprite = (address: string): boolean => /\.(ase|aseprite)($|[?#])/i.test(address);

export class Pictures {
  /** Those of the levels in the page's `params`. */
  private readonly ownUrls = new Set<string>();
  private readonly loaded = new Map<string, Promise<Picture>>();

  constructor(params: unknown) {
    mapLevels(params, (level) => (addressesIn(level).forEach((url) => this.ownUrls.add(url)), level));
  }

  /** `isOnDisk` says that a relative address counts from a folder of Node's, and not from the page. */
  get(address: string, transparentColor: number | null, isOnDisk = false): Promise<Picture> {
    const key = `${transparentColor} ${isOnDisk} ${address}`;
    if (!this.loaded.has(key)) {
      const picture = this.load(address, isOnDisk).then((each) => withTransparent(each, transparentColor));
      picture.catch(() => this.loaded.delete(key));
      this.loaded.set(key, picture);
    }
    return this.loaded.get(key)!;
  }

  /** A map from a server or from an old save can have addresses that mean nothing here. The page's levels then help. */
  private async load(address: string, isOnDisk: boolean): Promise<Picture> {
    const { href, protocol, origin } = new URL(address, document.baseURI);
    const twin = this.ownUrls.has(href) || protocol === 'data:' ? undefined : this.mostLike(address);
    const isForeign =
      (isOnDisk && !this.ownUrls.has(href)) ||
      ![location.origin, twin && new URL(twin, document.baseURI).origin].includes(origin);
    let cause: unknown = 'give play the same level in "params".';
    for (const url of isForeign ? [twin, href] : [href, twin]) {
      if (!url || (url.startsWith('file:') && location.protocol !== 'file:')) continue;
      try {
        return await (isAseprite(url) ? loadAseprite(url) : loadImage(url));
      } catch (thrown) {
        if (!isOnDisk || twin) cause = thrown;
      }
    }
    throw wrapError('MISSING_FILE', `cannot load the map's picture ${address.slice(0, 1000)}`, cause);
  }

  /** The page's own URL that has the longest ending in common with an address. */
  private mostLike(address: string): string | undefined {
    const names = address
      .replace(/^file:/, '')
      .split('/')
      .filter(Boolean);
    for (let first = 0; first < names.length; first++) {
      const ending = `/${names.slice(first).join('/')}`;
      for (const own of this.ownUrls) if (own.endsWith(ending)) return own;
    }
    return undefined;
  }
}

function loadImage(src: string): Promise<Picture> {
  return new Promise((resolve, reject) => {
    const onerror = (): void => reject(new Error('it is missing, or is not a picture.'));
    const image = Object.assign(new Image(), { crossOrigin: 'anonymous', onload: () => resolve(image), onerror, src });
  });
}

async function loadAseprite(url: string): Promise<Picture> {
  const [{ readAseprite }, response] = await Promise.all([import('./aseprite.ts'), fetch(url)]);
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  const { width, height, cels } = readAseprite(new Uint8Array(await response.arrayBuffer()));
  const context = createCanvas(width, height);
  for (const cel of cels) {
    const layer = createCanvas(cel.width, cel.height);
    layer.putImageData(new ImageData(cel.pixels, cel.width), 0, 0);
    Object.assign(context, { globalAlpha: cel.opacity, globalCompositeOperation: cel.blend });
    context.drawImage(layer.canvas, cel.x, cel.y);
  }
  return context.canvas;
}

function withTransparent(picture: Picture, color: number | null): Picture {
  if (color === null) return picture;
  const context = createCanvas(picture.width, picture.height);
  context.drawImage(picture, 0, 0);
  const pixels = context.getImageData(0, 0, picture.width, picture.height);
  const { data } = pixels;
  for (let i = 0; i < data.length; i += 4) {
    if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === color) data[i + 3] = 0;
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}

export function createCanvas(width: number, height: number): CanvasRenderingContext2D {
  return Object.assign(document.createElement('canvas'), { width, height }).getContext('2d', {
    willReadFrequently: true,
  })!;
}
