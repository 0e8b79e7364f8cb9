// All of a map's tilesets in one picture, so that a layer is one draw call whatever tiles it mixes.
import { formatCount, ShoalError } from '../../../../core/errors.ts';
import type { Crop, Tileset } from '../level.ts';
import { createCanvas, type Picture, type Pictures } from './pictures.ts';

export interface AtlasTile extends Crop {
  tileset: Tileset;
}

export interface Atlas {
  canvas: HTMLCanvasElement;
  /** Where each tile lies, by its number. */
  tiles: Map<number, AtlasTile>;
}

export async function buildAtlas(tilesets: readonly Tileset[], pictures: Pictures, maxSide: number): Promise<Atlas> {
  const sources = tilesets.flatMap((tileset) => [
    ...(tileset.image ? [{ tileset, id: -1, url: tileset.image }] : []),
    ...Object.entries(tileset.tiles).flatMap(([id, { image }]) =>
      image ? [{ tileset, id: Number(id), url: image }] : [],
    ),
  ]);
  const loaded = await Promise.all(sources.map(({ url, tileset }) => pictures.get(url, tileset.transparentColor)));
  const { places, width, height } = pack([...new Set(loaded)], maxSide);
  const context = createCanvas(width, height);
  for (const [picture, { x, y }] of places) context.drawImage(picture, x, y);

  // A later tileset takes over the numbers from its first, even if the picture before it has grown since.
  const tiles = new Map<number, AtlasTile>();
  sources.forEach(({ tileset, id }, i) => {
    const place = places.get(loaded[i])!;
    const add = (id: number, { x, y, width, height }: Crop): void =>
      void tiles.set(tileset.firstTile + id, { x: place.x + x, y: place.y + y, width, height, tileset });
    if (id >= 0) add(id, tileset.tiles[id].crop ?? { ...place, x: 0, y: 0 });
    else cut(tileset, place).forEach((crop, id) => add(id, crop));
  });
  return { canvas: context.canvas, tiles };
}

function cut(
  { tileWidth: width, tileHeight: height, margin, spacing, columns: stated }: Tileset,
  picture: Crop,
): Crop[] {
  const fitting = (side: number, tile: number): number => Math.floor((side - margin + spacing) / (tile + spacing));
  const [across, lines] = [fitting(picture.width, width), fitting(picture.height, height)];
  const crops: Crop[] = [];
  for (let line = 0; line < lines; line++) {
    for (let column = 0; column < Math.min(across, stated || across); column++) {
      const [x, y] = [margin + column * (width + spacing), margin + line * (height + spacing)];
      crops[line * (stated || across) + column] = { x, y, width, height };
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
