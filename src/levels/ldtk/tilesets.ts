// LDtk's tilesets, numbered one after another as Tiled would.
import {
  TILE_MASK,
  type Crop,
  type TileDetails,
  type Tileset,
  type Tiling,
} from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';

const SPANNING = { name: 'entities', image: null, columns: 0, margin: 0, spacing: 0, properties: {} };

export class Tilesets {
  readonly all: Tileset[] = [];
  private readonly byUid = new Map<number, Tileset>();
  private readonly spanning = new Map<string, number>();
  private nextTile = 1;

  constructor(definitions: Fields) {
    for (const fields of definitions.list('tilesets')) {
      const size = fields.integer('tileGridSize', 1);
      const [margin, spacing] = [fields.integer('padding', 0, 0), fields.integer('spacing', 0, 0)];
      const count = (key: string): number =>
        Math.max(Math.ceil((fields.number(key) - 2 * margin) / (size + spacing)), 1);
      const tileset: Tileset = {
        name: fields.text('identifier'),
        firstTile: this.nextTile,
        image: fields.picture('relPath'),
        transparentColor: null,
        tileWidth: size,
        tileHeight: size,
        columns: count('pxWid'),
        margin,
        spacing,
        offsetX: 0,
        offsetY: 0,
        sizing: 'own',
        properties: {},
        tiles: detailsOf(fields),
      };
      this.all.push(tileset);
      this.byUid.set(fields.number('uid'), tileset);
      this.nextTile += tileset.columns * count('pxHei');
      if (this.nextTile > TILE_MASK) fields.fail('has too many tiles');
    }
  }

  /** The number of the tile whose corner is at x, y in the picture of the tileset that `owner[key]` names. */
  tileAt(owner: Fields, key: string, x: number, y: number): number {
    const tileset = this.byUid.get(owner.number(key)) ?? owner.wrong(key, "a tileset's uid");
    const index = (pixels: number): number =>
      Math.floor((pixels - tileset.margin) / (tileset.tileWidth + tileset.spacing));
    return tileset.firstTile + index(y) * tileset.columns + index(x);
  }

  /** An entity's picture that is not exactly one tile becomes a tile of a collection after the tilesets. */
  tileOfPicture(picture: Fields, crop: Crop, tiling?: Tiling): number {
    const tile = this.tileAt(picture, 'tilesetUid', crop.x, crop.y);
    const { image, tileWidth, margin, spacing, firstTile } = this.byUid.get(picture.number('tilesetUid'))!;
    const isOnGrid = [crop.x, crop.y].every((at) => (at - margin) % (tileWidth + spacing) === 0);
    if (isOnGrid && !tiling && crop.width === tileWidth && crop.height === tileWidth) return tile;
    const key = JSON.stringify([firstTile, crop, tiling]);
    if (!this.spanning.has(key)) {
      if (this.spanning.size === 0) this.all.push({ ...this.all[0], ...SPANNING, firstTile: this.nextTile, tiles: {} });
      this.all.at(-1)!.tiles[this.spanning.size] = { ...plainTile(), image, crop, ...(tiling && { tiling }) };
      this.spanning.set(key, this.nextTile++);
    }
    return this.spanning.get(key)!;
  }
}

function plainTile(): TileDetails {
  return { type: '', properties: {}, image: null, crop: null, animation: [], shapes: [] };
}

/** Each enum value that a tile is tagged with becomes a property that is true, and its custom data the property `data`. */
function detailsOf(tileset: Fields): Record<number, TileDetails> {
  const tiles: Record<number, TileDetails> = {};
  const set = (id: number, name: string, value: string | boolean): void => {
    tiles[id] ??= plainTile();
    tiles[id].properties[name] = value;
  };
  for (const tag of tileset.list('enumTags')) {
    for (const id of tag.numbers('tileIds', tag.array('tileIds').length)) set(id, tag.text('enumValueId'), true);
  }
  for (const custom of tileset.list('customData')) set(custom.integer('tileId', 0), 'data', custom.text('data'));
  return tiles;
}
