// All of a map's tilesets in one picture, so that a layer is one draw call whatever tiles it mixes.
import { formatCount, ShoalError } from '../../../../core/errors.ts';
import { detailsOf, TILE_MASK, tilesetOf, type Crop, type Tileset } from '../level.ts';
import { createCanvas, type Picture } from './pictures.ts';
import { tile } from './tiling.ts';

export interface AtlasTile extends Crop {
  tileset: Tileset;
}

export interface Atlas {
  canvas: HTMLCanvasElement;
  /** Where each tile lies, by its number. */
  tiles: Map<number, AtlasTile>;
}

/** The addresses of the pictures that a tile can show, with those of its animation. */
export function addressesOfTile(tilesets: readonly Tileset[], tile: number): string[] {
  const tileset = tilesetOf(tilesets, tile);
  if (!tileset) return [];
  const ids = [
    (tile & TILE_MASK) - tileset.firstTile,
    ...(detailsOf(tilesets, tile)?.animation ?? []).map((frame) => frame.tile),
  ];
  return ids.flatMap((id) => tileset.tiles[id]?.image ?? tileset.image ?? []);
}

/** `load` gives undefined for a picture to leave out. */
export async function buildAtlas(
  tilesets: readonly Tileset[],
  load: (address: string, transparentColor: number | null) => Promise<Picture | undefined>,
  maxSide: number,
): Promise<Atlas> {
  // An id of −1 stands for all the tiles of a sheet.
  const sources = tilesets.flatMap((tileset) =>
    [[-1, tileset] as const, ...Object.entries(tileset.tiles)].flatMap(([id, { image }]) =>
      image ? [{ tileset, id: Number(id), image }] : [],
    ),
  );
  const pictures = await Promise.all(sources.map(({ image, tileset }) => load(image, tileset.transparentColor)));
  const loaded = sources.flatMap(({ tileset, id }, i) => {
    const picture = pictures[i];
    const { crop, tiling } = tileset.tiles[id] ?? {};
    if (!picture) return [];
    if (!crop || !tiling) return { tileset, id, picture, crop };
    checkTextureSize("an entity's picture", tiling.width, tiling.height, maxSide);
    return { tileset, id, picture: tile(picture, crop, tiling), crop: null };
  });
  const { places, width, height } = pack([...new Set(loaded.map(({ picture }) => picture))], maxSide);
  const context = createCanvas(width, height);
  for (const [picture, { x, y }] of places) context.drawImage(picture, x, y);

  const tiles = new Map<number, AtlasTile>();
  for (const { tileset, id, picture, crop } of loaded) {
    const place = places.get(picture)!;
    const add = ({ x, y, width, height }: Crop, id: number): void => {
      // A later tileset keeps its numbers, even if the picture before it has grown.
      if (tilesetOf(tilesets, tileset.firstTile + id) !== tileset) return;
      tiles.set(tileset.firstTile + id, { x: place.x + x, y: place.y + y, width, height, tileset });
    };
    if (id >= 0) add(crop ?? { ...place, x: 0, y: 0 }, id);
    else cut(tileset, place).forEach(add);
  }
  return { canvas: context.canvas, tiles };
}

function cut(tileset: Tileset, picture: Crop): Crop[] {
  const { tileWidth: width, tileHeight: height, margin, spacing } = tileset;
  const fitting = (side: number, tile: number): number => Math.floor((side - margin + spacing) / (tile + spacing));
  const [across, lines] = [fitting(picture.width, width), fitting(picture.height, height)];
  const columns = (!tileset.followsPicture && tileset.columns) || across;
  const crops: Crop[] = [];
  for (let line = 0; line < lines; line++) {
    for (let column = 0; column < Math.min(across, columns); column++) {
      const [x, y] = [margin + column * (width + spacing), margin + line * (height + spacing)];
      crops[line * columns + column] = { x, y, width, height };
    }
  }
  return crops;
}

/** Shelves, tallest first. The shaders never sample outside a tile, so the pictures need no gaps. */
function pack(pictures: Picture[], maxSide: number): { places: Map<Picture, Crop>; width: number; height: number } {
  const area = pictures.reduce((sum, { width, height }) => sum + width * height, 0);
  const widest = pictures.reduce((most, { width }) => Math.max(most, width), 1);
  const side = Math.max(Math.min(Math.ceil(1.5 * Math.sqrt(area)), maxSide), widest);
  const places = new Map<Picture, Crop>();
  let [x, y, right, bottom] = [0, 0, 1, 1];
  for (const picture of pictures.sort((a, b) => b.height - a.height)) {
    const { width, height } = picture;
    if (x + width > side) [x, y] = [0, bottom];
    places.set(picture, { x, y, width, height });
    [x, right, bottom] = [x + width, Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  checkTextureSize("the map's tilesets", right, bottom, maxSide);
  return { places, width: right, height: bottom };
}

export function checkTextureSize(what: string, width: number, height: number, maxSide: number): void {
  if (Math.max(width, height) <= maxSide) return;
  const [needed, limit] = [[width, height].map(formatCount).join(' × '), formatCount(maxSide)];
  throw new ShoalError(
    'LEVEL_LIMIT',
    `${what} would take a texture of ${needed}, and this GPU's largest side is ${limit}.`,
  );
}
