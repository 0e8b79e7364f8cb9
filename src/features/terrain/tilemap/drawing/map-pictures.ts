// Which of a map's pictures are loaded, and what a missing one means. A picture that the map shows is needed. Any other
// is loaded ahead if that is cheap, since a game may set one of its tiles later, and nothing is wrong if it is missing.
import { warn } from '../../../../core/errors.ts';
import type { Art } from '../art.ts';
import type { Plane } from '../grid.ts';
import { addressesOfTile, buildAtlas, type Atlas } from './atlas.ts';
import { isAseprite, Pictures, type Picture } from './pictures.ts';

export class MapPictures {
  private readonly pictures: Pictures;
  /** Kept, since a game that starts over loads the same tilesets again. */
  private last: { tilesets: string; atlas: Atlas } | undefined;
  /** The addresses that the latest atlas left out because no tile needed them. */
  private unused = new Set<string>();
  /** A saved world is worth more than its pictures, so from the first load on a missing one only gives a warning. */
  private isLenient = false;

  constructor(
    params: unknown,
    private readonly maxSide: number,
  ) {
    this.pictures = new Pictures(params);
  }

  /** The atlas, and the picture of each image layer by the layer's index. */
  load(art: Art, planes: readonly Plane[]): Promise<[Atlas, ...(Picture | undefined)[]]> {
    this.isLenient ||= art.isRestored === true;
    const images = art.layers.map((layer) =>
      layer.kind === 'image' ? this.need(art, layer.image!, layer.transparentColor) : undefined,
    );
    return Promise.all([this.atlasOf(art, planes), ...images]);
  }

  /** Whether `load` must be called again to show a tile. */
  lacks(art: Art, tile: number): boolean {
    return this.unused.size > 0 && addressesOfTile(art.tilesets, tile).some((address) => this.unused.has(address));
  }

  private async atlasOf(art: Art, planes: readonly Plane[]): Promise<Atlas> {
    const [tilesets, tiles] = [JSON.stringify(art.tilesets), [...tilesShown(art, planes)]];
    if (this.last?.tilesets === tilesets && !tiles.some((tile) => this.lacks(art, tile))) return this.last.atlas;
    const needed = new Set(tiles.flatMap((tile) => addressesOfTile(art.tilesets, tile)));
    const unused = new Set<string>();
    const load = async (address: string, color: number | null): Promise<Picture | undefined> => {
      if (art.needsAllTilesets || needed.has(address)) return this.need(art, address, color);
      const skip = (): undefined => void unused.add(address);
      return isAseprite(address) ? skip() : this.pictures.get(address, color, art.isOnDisk).catch(skip);
    };
    const atlas = await buildAtlas(art.tilesets, load, this.maxSide);
    [this.last, this.unused] = [{ tilesets, atlas }, unused];
    return atlas;
  }

  private need(art: Art, address: string, transparentColor: number | null): Promise<Picture | undefined> {
    return this.pictures.get(address, transparentColor, art.isOnDisk).catch((error: Error) => {
      if (!this.isLenient) throw error;
      return void warn(`${error.message} The map is drawn without that picture.`);
    });
  }
}

function tilesShown({ layers, pictures }: Art, planes: readonly Plane[]): Set<number> {
  const tiles = new Set(pictures);
  for (const layer of layers) {
    if (layer.kind === 'objects') for (const { tile } of layer.objects) tiles.add(tile);
    if (layer.kind !== 'tiles') continue;
    for (const { tile } of layer.loose) tiles.add(tile);
    const { cells } = planes[layer.plane];
    for (let i = 0, last = 0; i < cells.length; i++) if (cells[i] !== last) tiles.add((last = cells[i]) | 0);
  }
  return tiles;
}
