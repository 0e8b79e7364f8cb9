// `map.create`: an open map, with no level.
import { checkFinite, checkFlag, checkInteger, checkKeys, refuse } from '../../../core/checks.ts';
import type { Entity } from '../../../core/entities/handles.ts';
import { checkTint } from '../../drawing/view/components.ts';
import { NO_ART, wallArt, type TileArt } from './art.ts';
import { hashOfName, TILES } from './grid.ts';
import { checkFits, install } from './install.ts';
import type { Tileset } from './level.ts';
import { FIRST_LAYER } from './memory.ts';
import type { MapShape, MapState } from './state.ts';

/** What `map.create` takes. */
export interface CreateMapOptions {
  /** In cells. */
  width: number;
  height: number;
  /** The side of a cell, in world units. */
  tileSize: number;
  /** With `y`, where its top left corner is in the world. The default is the origin. */
  x?: number;
  y?: number;
  /** Names for its layers of tiles, bottom first. By default it has one, called `'tiles'`. */
  layers?: readonly string[];
  /** Each needs its picture's URL as `image`. The tiles of the first are numbered from 1. */
  tilesets?: readonly (Partial<Tileset> & { image: string | null })[];
  /** Draws the walls in this colour, or not at all if null. The default is grey for a map with no `tilesets`. */
  wallColor?: number | null;
  /** Blends neighbouring texels. By default pictures stay crisp, as pixel art should. */
  smooth?: boolean;
  /** Among the sprites. The default is −1. */
  zIndex?: number;
}

const BEHIND_SPRITES = -1;

export function createMap(state: MapState, options: CreateMapOptions): Entity {
  checkKeys('map.create', options, [
    'width',
    'height',
    'tileSize',
    'x',
    'y',
    'layers',
    'tilesets',
    'wallColor',
    'smooth',
    'zIndex',
  ]);
  const { tileSize, tilesets = [], layers = ['tiles'], zIndex = BEHIND_SPRITES } = options;
  const [width, height] = (['width', 'height'] as const).map((side) =>
    checkInteger(`"${side}"`, options[side], 1, 2 ** 30),
  );
  if (!(Math.fround(checkFinite('"tileSize"', tileSize)) > 0)) refuse('"tileSize"', 'above 0', tileSize);
  if (!Array.isArray(layers) || layers.some((name) => typeof name !== 'string'))
    refuse('"layers"', 'a list of names', layers);
  if (!Array.isArray(tilesets)) refuse('"tilesets"', 'an array', tilesets);
  const { wallColor = tilesets.length === 0 ? 0x707888 : null } = options;
  checkFinite('"zIndex"', zIndex);

  const corner = { x: checkFinite('"x"', options.x ?? 0), y: checkFinite('"y"', options.y ?? 0) };
  const grid = { width, height, tileWidth: tileSize, tileHeight: tileSize };
  const shape: MapShape = {
    ...grid,
    ...corner,
    isometric: false,
    subdivide: 1,
    paths: [],
    layers: layers.map((name) => [hashOfName(name), TILES, width, height]),
  };
  checkFits(state, shape);
  const plain = { ...wallArt(0xffffff, zIndex), ...grid, anchorX: 0, anchorY: 1, loose: [] };
  const tiles =
    tilesets.length === 0 ? [] : layers.map((_, i): TileArt => ({ ...plain, kind: 'tiles', plane: FIRST_LAYER + i }));
  const walls = wallColor === null ? [] : [wallArt(checkTint('"wallColor"', wallColor), zIndex)];
  const art = {
    ...NO_ART,
    ...corner,
    smooth: checkFlag('"smooth"', options.smooth ?? false),
    needsAllTilesets: true,
    tilesets: tilesets.map((set, i) => completeTileset(set, i, tileSize)),
    layers: [...tiles, ...walls],
  };
  return install(state, shape, art, []);
}

function completeTileset(given: Partial<Tileset>, index: number, tileSize: number): Tileset {
  const defaults: Tileset = {
    ...{ name: '', firstTile: 1, image: null, transparentColor: null, tileWidth: tileSize, tileHeight: tileSize },
    ...{ columns: 0, margin: 0, spacing: 0, offsetX: 0, offsetY: 0, sizing: 'stretch', properties: {}, tiles: {} },
  };
  const name = `tilesets[${index}]`;
  const tileset = { ...defaults, ...checkKeys(name, given, [...Object.keys(defaults), 'followsPicture']) };
  if (given.image !== null && typeof given.image !== 'string') refuse(`${name}.image`, 'a URL, as text', given.image);
  if (index > 0) checkInteger(`${name}.firstTile`, given.firstTile, 2, 2 ** 28);
  for (const key of ['tileWidth', 'tileHeight'] as const) checkInteger(`${name}.${key}`, tileset[key], 1, 2 ** 14);
  return tileset;
}
