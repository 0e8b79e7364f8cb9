// Tiled's tilesets, embedded in a map or in files of their own.
import type { TileDetails, Tileset } from '../../features/terrain/tilemap/level.ts';
import { Fields } from '../fields.ts';
import { readDocument } from './document.ts';
import { ALIGNMENTS, readObject, type ObjectTileset } from './objects.ts';
import { propertiesOf, typeOf } from './properties.ts';

export interface LoadedTileset extends ObjectTileset {
  /** The URL of its own file. */
  source: string | null;
}

export async function loadTileset(reference: Fields, firstTile: number): Promise<LoadedTileset> {
  const file = reference.has('source') ? reference.file.sibling(reference.text('source')) : null;
  const fields = file ? await readDocument(file, 'tileset') : reference;
  const offset = fields.child('tileoffset');
  const fills = fields.text('tilerendersize', '') === 'grid';
  const [tileWidth, tileHeight] = ['tilewidth', 'tileheight'].map((key) =>
    fields.integer(key, fields.has('image') ? 1 : 0),
  );
  const [margin, spacing] = [fields.integer('margin', 0, 0), fields.integer('spacing', 0, 0)];
  const fitting = Math.floor((fields.number('imagewidth', 0) - margin + spacing) / (tileWidth + spacing));
  const tileset: Tileset = {
    name: fields.text('name', ''),
    firstTile,
    image: fields.picture('image'),
    transparentColor: fields.color('transparentcolor')?.rgb ?? null,
    tileWidth,
    tileHeight,
    columns: fields.has('image') ? fields.integer('columns', 0, 0) || Math.max(fitting, 0) : 0,
    followsPicture: true,
    margin,
    spacing,
    offsetX: offset.number('x', 0),
    offsetY: offset.number('y', 0),
    sizing: !fills ? 'own' : fields.text('fillmode', '') === 'preserve-aspect-fit' ? 'fit' : 'stretch',
    properties: propertiesOf(fields),
    tiles: Object.fromEntries(
      tilesOf(fields)
        .map((tile) => [tile.integer('id', 0), readTile(tile)] as const)
        .filter(([, details]) => !isPlain(details)),
    ),
  };
  const alignment = ALIGNMENTS.get(
    fields.choice('objectalignment', [...ALIGNMENTS.keys(), 'unspecified'], 'unspecified'),
  );
  return { firstTile, tileset, alignment, source: file?.url.href ?? null };
}

function tilesOf(tileset: Fields): Fields[] {
  if (Array.isArray(tileset.raw.tiles)) return tileset.list('tiles');
  // Before 1.2, JSON had one object of tiles by their number, and another of their properties.
  const [tiles, properties] = [tileset.child('tiles'), tileset.child('tileproperties')];
  const ids = Object.keys({ ...tiles.raw, ...properties.raw });
  return ids.map((id) => tiles.child(id).over({ id, properties: properties.raw[id] }));
}

function readTile(tile: Fields): TileDetails {
  const width = tile.integer('width', 0, tile.integer('imagewidth', 0, 0));
  const height = tile.integer('height', 0, tile.integer('imageheight', 0, 0));
  return {
    type: typeOf(tile),
    properties: propertiesOf(tile),
    image: tile.picture('image'),
    crop: width > 0 ? { x: tile.integer('x', 0, 0), y: tile.integer('y', 0, 0), width, height } : null,
    animation: tile
      .list('animation')
      .map((frame) => ({ tile: frame.integer('tileid', 0), seconds: frame.integer('duration', 0) / 1000 })),
    shapes: tile
      .child('objectgroup')
      .list('objects')
      .map((shape) => readObject(shape)),
  };
}

/** A tile is also listed for what only the editor uses, such as its terrain. */
function isPlain({ type, image, properties, animation, shapes }: TileDetails): boolean {
  return !type && !image && Object.keys(properties).length + animation.length + shapes.length === 0;
}
