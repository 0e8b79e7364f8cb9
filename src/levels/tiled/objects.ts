// Tiled's objects. The file gives an anchor, around which the object turns: the top left corner of a shape, and for a
// tile a point that its tileset chooses. A level gives the centre.
import { cos, sin } from '../../core/math/trigonometry.ts';
import { TILE_MASK, tilesetOf, type LevelObject, type Tileset } from '../../features/terrain/tilemap/level.ts';
import { sizeOf, type Fields } from '../fields.ts';
import { propertiesOf, typeOf } from './properties.ts';

interface Point {
  x: number;
  y: number;
}

export const ALIGNMENTS = new Map(
  ['topleft', 'top', 'topright', 'left', 'center', 'right', 'bottomleft', 'bottom', 'bottomright'].map(
    (name, i): [string, Point] => [name, { x: (i % 3) / 2, y: Math.floor(i / 3) / 2 }],
  ),
);

export const MARKED_SHAPES = ['ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text'] as const;

export interface ObjectTileset {
  firstTile: number;
  tileset: Tileset;
  alignment: Point | undefined;
}

/** How a layer's coordinates become the world's. */
export interface ObjectSpace {
  tilesets: readonly ObjectTileset[];
  /** Where the layer's 0, 0 is. */
  origin: Point;
  /** For an isometric map, the width of a cell over its height. */
  isometricRatio?: number;
}

/** An estimate of what an object takes without its text, properties and points. */
const OBJECT_BYTES = 256;

const WITHIN_TILE: ObjectSpace = { tilesets: [], origin: { x: 0, y: 0 } };

function project({ isometricRatio }: ObjectSpace, x: number, y: number): Point {
  return isometricRatio ? { x: ((x - y) * isometricRatio) / 2, y: (x + y) / 2 } : { x, y };
}

export function readObject(object: Fields, space = WITHIN_TILE): LevelObject {
  const tile = object.integer('gid', 0, 0);
  const owner = tilesetOf(space.tilesets, tile);
  const details = owner?.tileset.tiles[(tile & TILE_MASK) - owner.firstTile];
  const shape = tile ? 'tile' : (MARKED_SHAPES.find((name) => object.raw[name]) ?? 'rectangle');
  let [width, height] = [object.number('width', 0), object.number('height', 0)];
  let points: Point[] = [];
  // From the anchor to the centre, before the rotation. Tiles and text stand upright on an isometric map.
  let reach = shape === 'text' ? { x: width / 2, y: height / 2 } : project(space, width / 2, height / 2);

  if (shape === 'tile') {
    const { tileWidth = 0, tileHeight = 0, offsetX = 0, offsetY = 0 } = owner?.tileset ?? {};
    const natural = details?.crop ?? { width: tileWidth, height: tileHeight };
    width ||= natural.width;
    height ||= natural.height;
    const alignment = owner?.alignment ?? ALIGNMENTS.get(space.isometricRatio ? 'bottom' : 'bottomleft')!;
    reach = {
      x: width * (0.5 - alignment.x + offsetX / (natural.width || 1)),
      y: height * (0.5 - alignment.y + offsetY / (natural.height || 1)),
    };
  } else if (shape === 'polygon' || shape === 'polyline') {
    const corners = object.list(shape).map((point) => project(space, point.number('x'), point.number('y')));
    const [[left, right], [top, bottom]] = [spanOf(corners, 'x'), spanOf(corners, 'y')];
    [width, height] = [right - left, bottom - top];
    reach = { x: left + width / 2, y: top + height / 2 };
    points = corners.map(({ x, y }) => ({ x: x - reach.x, y: y - reach.y }));
  }

  const anchor = project(space, object.number('x', 0), object.number('y', 0));
  const [anchorX, anchorY] = [space.origin.x + anchor.x, space.origin.y + anchor.y];
  const rotation = (object.number('rotation', 0) / 180) * Math.PI;
  const opacity = object.number('opacity', 1);
  const read: LevelObject = {
    id: object.integer('id', 0, 0),
    name: object.text('name', ''),
    type: typeOf(object) || (details?.type ?? ''),
    shape,
    // The engine's own sine gives a server and a page the same bits.
    x: anchorX + (reach.x * cos(rotation) - reach.y * sin(rotation)),
    y: anchorY + (reach.x * sin(rotation) + reach.y * cos(rotation)),
    anchorX,
    anchorY,
    width,
    height,
    rotation,
    visible: object.flag('visible', true),
    ...(opacity !== 1 && { opacity }),
    tile,
    points,
    text: object.child('text').text('text', ''),
    properties: { ...details?.properties, ...propertiesOf(object) },
  };
  // An object can inherit far more from its template and its tile than the map's file holds.
  object.file.spendOnRecords(sizeOf([read.name, read.type, read.text, read.properties, points]) + OBJECT_BYTES);
  return read;
}

function spanOf(points: readonly Point[], axis: keyof Point): [number, number] {
  const first = points[0]?.[axis] ?? 0;
  return points.reduce(([min, max], point) => [Math.min(min, point[axis]), Math.max(max, point[axis])], [first, first]);
}
