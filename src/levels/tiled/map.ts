// A Tiled map as a Level. The world's coordinates are those of the editor's canvas.
import { checkKeys, refuse } from '../../core/checks.ts';
import type { Level } from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';
import { LevelFile, type LoadLevelOptions } from '../files.ts';
import { extentOfChunks } from './cells.ts';
import { readDocument } from './document.ts';
import { flatten, readLayer } from './layers.ts';
import { propertiesOf } from './properties.ts';
import { loadTemplates } from './templates.ts';
import { loadTileset } from './tilesets.ts';
import { mapOfWorld } from './world.ts';

/** Options of `loadTiled`. */
export interface TiledOptions extends LoadLevelOptions {
  /** Of a `.world` file: the map's path as the world has it, or its place there counted from 0. Default: the first. */
  level?: string | number;
  /** Of a `.world` file with patterns: the names of its maps' files, since a page cannot list a folder. */
  files?: readonly string[];
}

/**
 * Reads a Tiled map, in XML or JSON, with its tilesets and templates. `source` is the URL of the map or of a `.world`
 * file, or in Node also its path.
 */
export async function loadTiled(source: string | URL, options: TiledOptions = {}): Promise<Level> {
  const { level, files = [] } = checkKeys('loadTiled', options, ['level', 'files', 'maxBytes']);
  if (!Array.isArray(files)) refuse('"files"', 'a list of names', files);
  const document = await readDocument(LevelFile.at(source, options), 'map', 'world');
  if (document.raw.type === 'map')
    return level === undefined ? readMap(document) : refuse('"level"', 'given only with a .world file', level);
  const { map, place } = await mapOfWorld(document, level ?? 0, files);
  return { ...(await readMap(map)), world: place };
}

async function readMap(map: Fields): Promise<Level> {
  const orientation = map.choice('orientation', ['orthogonal', 'isometric', 'staggered', 'hexagonal', 'oblique']);
  const [tileWidth, tileHeight] = [map.integer('tilewidth', 1), map.integer('tileheight', 1)];
  const declared = { x: 0, y: 0, width: map.integer('width', 0), height: map.integer('height', 0) };
  const layers = flatten(map);
  const layerFields = layers.map(({ fields }) => fields);
  const extent = map.flag('infinite', false) ? (extentOfChunks(layerFields) ?? declared) : undefined;
  const { x: firstX, y: firstY, width, height } = extent ?? declared;

  const tilesets = await Promise.all(map.list('tilesets').map((set) => loadTileset(set, set.integer('firstgid', 1))));
  tilesets.sort((a, b) => a.firstTile - b.firstTile);
  const objects = layerFields.flatMap((layer) => layer.list('objects'));
  const applyTemplate = await loadTemplates(objects, tilesets);

  const isometric = orientation === 'isometric';
  const origin = { x: isometric ? (declared.height * tileWidth) / 2 : 0, y: 0 };
  const space = { tilesets, origin, isometricRatio: isometric ? tileWidth / tileHeight : undefined };
  const grid = { width, height, tileWidth, tileHeight };
  const stagger = orientation === 'staggered' || orientation === 'hexagonal' ? staggerOf(map, firstX, firstY) : null;
  const stride = (axis: string, size: number): number =>
    stagger?.axis === axis ? (size + stagger.sideLength) / 2 : size;
  return {
    type: map.text('class', ''),
    orientation,
    ...grid,
    x: isometric ? origin.x + ((firstX - firstY) * tileWidth) / 2 : firstX * stride('x', tileWidth),
    y: isometric ? ((firstX + firstY) * tileHeight) / 2 : firstY * stride('y', tileHeight),
    renderOrder: map.choice('renderorder', ['right-down', 'right-up', 'left-down', 'left-up'], 'right-down'),
    stagger,
    ...(orientation === 'oblique' && { skew: { x: map.number('skewx', 0), y: map.number('skewy', 0) } }),
    parallaxOriginX: map.number('parallaxoriginx', 0),
    parallaxOriginY: map.number('parallaxoriginy', 0),
    background: map.color('backgroundcolor')?.rgb ?? null,
    properties: propertiesOf(map),
    tilesets: tilesets.map(({ tileset }) => tileset),
    layers: layers.map((layer) => readLayer(layer, { grid, extent, space, applyTemplate })),
  };
}

function staggerOf(map: Fields, firstX: number, firstY: number): Level['stagger'] {
  const axis = map.choice('staggeraxis', ['x', 'y'], 'y');
  // The level counts its cells from the first, which in an infinite map can be an odd one.
  const startsOdd = (axis === 'x' ? firstX : firstY) % 2 !== 0;
  const shiftsOdd = map.choice('staggerindex', ['odd', 'even'], 'odd') === 'odd';
  const sideLength = map.raw.orientation === 'hexagonal' ? map.number('hexsidelength', 0) : 0;
  return { axis, index: shiftsOdd === startsOdd ? 'even' : 'odd', sideLength };
}
