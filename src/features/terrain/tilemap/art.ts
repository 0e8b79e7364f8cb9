// How a map looks: all that the page needs besides the cells. No tick reads it, so it is saved and sent but not hashed,
// and the addresses of its pictures may differ from one machine to the next.
import type { ImageLayer, Level, LevelObject, LayerBase, TileLayer, Tileset } from './level.ts';

/** The blend modes that a GPU has, besides the normal one. */
export const BLEND_MODES = ['add', 'multiply', 'screen'] as const;

type Looks = Pick<LayerBase, 'opacity' | 'tint' | 'offsetX' | 'offsetY' | 'parallaxX' | 'parallaxY'> & {
  zIndex: number;
  blendMode?: (typeof BLEND_MODES)[number];
};

export type TileArt = Looks & Omit<TileLayer, keyof LayerBase | 'cells' | 'stacked'> & { plane: number };
export type ImageArt = Looks & Omit<ImageLayer, keyof LayerBase>;
/** The tile objects that did not become entities, in drawing order. */
export type SceneryArt = Looks & {
  kind: 'objects';
  objects: Pick<LevelObject, 'tile' | 'x' | 'y' | 'width' | 'height' | 'rotation' | 'opacity'>[];
};
/** The walls, in one colour. */
export type WallArt = Looks & { kind: 'walls' };
export type LayerArt = TileArt | ImageArt | SceneryArt | WallArt;

export interface Art extends Pick<
  Level,
  'orientation' | 'x' | 'y' | 'renderOrder' | 'parallaxOriginX' | 'parallaxOriginY' | 'tilesets'
> {
  /** See addresses.ts. */
  isOnDisk?: boolean;
  layers: LayerArt[];
  /** The tile that each of the plugin's frames shows. */
  pictures: number[];
  smooth: boolean;
  /** Whether a tileset's picture is needed even while no cell shows it, as after `map.create`. */
  needsAllTilesets?: boolean;
  /** Whether it came from a snapshot. */
  isRestored?: boolean;
}

export const NO_ART: Art = {
  orientation: 'orthogonal',
  x: 0,
  y: 0,
  renderOrder: 'right-down',
  parallaxOriginX: 0,
  parallaxOriginY: 0,
  tilesets: [],
  layers: [],
  pictures: [],
  smooth: false,
};

export function wallArt(tint: number, zIndex: number): WallArt {
  return { kind: 'walls', tint, zIndex, opacity: 1, offsetX: 0, offsetY: 0, parallaxX: 1, parallaxY: 1 };
}

/** A copy without what only the game reads. */
export function looksOf(tileset: Tileset): Tileset {
  const tiles = Object.entries(tileset.tiles)
    .filter(([, { image, animation }]) => image || animation?.length)
    .map(([id, details]) => [id, { ...details, type: '', properties: {}, shapes: [] }]);
  return { ...tileset, properties: {}, tiles: Object.fromEntries(tiles) };
}

export const pictureFrame = (index: number): string => `tilemap:${index}`;
