// A level as plain data: what the loaders in src/levels make, and what a tile map takes. World units are the editor's
// pixels, with y pointing down.

/** A tile's number holds these flags above it, as in Tiled. The diagonal flip comes first. */
export const FLIP_X = 0x8000_0000;
export const FLIP_Y = 0x4000_0000;
export const FLIP_DIAGONAL = 0x2000_0000;
/** What is left of a tile's number without its flags, the lowest of which turns a hexagon. */
export const TILE_MASK = 0x0fff_ffff;

/** What a property of a level can hold. Colours and files are text, as the editor wrote them. */
export type LevelValue = string | number | boolean | null | LevelValue[] | { [name: string]: LevelValue };

/** Tiled's custom properties, or LDtk's fields. */
export type LevelProperties = Record<string, LevelValue>;

/** A map from Tiled or a level from LDtk. It survives `structuredClone`, so it can be a param. */
export interface Level {
  /** Tiled's class, or the level's name in LDtk. */
  type: string;
  orientation: 'orthogonal' | 'isometric' | 'staggered' | 'hexagonal' | 'oblique';
  /** In cells. */
  width: number;
  height: number;
  tileWidth: number;
  tileHeight: number;
  /** Where the first cell's top left corner is in the world, or its top corner if the map is isometric. */
  x: number;
  y: number;
  /** Which of an orthogonal map's overlapping tiles is drawn later. */
  renderOrder: 'right-down' | 'right-up' | 'left-down' | 'left-up';
  /** How the cells of a staggered or hexagonal map interlock. */
  stagger: { axis: 'x' | 'y'; index: 'odd' | 'even'; sideLength: number } | null;
  /** In an oblique map, how far each line of cells is moved along x, and each column along y. */
  skew?: { x: number; y: number };
  /** Where it lies among the levels of an LDtk project, or of a Tiled world. */
  world?: WorldPlace;
  /** With the camera here, parallax moves nothing. */
  parallaxOriginX: number;
  parallaxOriginY: number;
  /** As 0xRRGGBB. */
  background: number | null;
  properties: LevelProperties;
  /** @internal See addresses.ts. */
  isOnDisk?: boolean;
  /** In the order of their `firstTile`. */
  tilesets: Tileset[];
  /** Bottom first, with groups flattened. */
  layers: LevelLayer[];
}

/** A level's place in its editor's world. The level's own coordinates do not include it. */
export interface WorldPlace {
  /** Where the level's 0, 0 is. */
  x: number;
  y: number;
  /** LDtk's storey: 0 is the ground, and higher is above. */
  depth: number;
  neighbours: LevelNeighbour[];
}

/** A level that touches another, or lies over or under it. */
export interface LevelNeighbour {
  /** Its name in LDtk, or its file's path as a Tiled world has it. */
  name: string;
  /** What to give a loader as `level`: LDtk's `iid`, or else the name. */
  id: string;
  /** North is up. */
  side: `${'north' | 'south'}${'' | '-east' | '-west'}` | 'east' | 'west' | 'above' | 'below' | 'overlap';
  /** Its place and size in the world. */
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A part of a picture, in pixels. */
export interface Crop {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** One picture cut into tiles, or a collection in which each tile has a picture of its own. */
export interface Tileset {
  name: string;
  /** The number by which cells and objects know its tile 0. */
  firstTile: number;
  /** The picture's URL, or null for a collection. */
  image: string | null;
  /** The colour, as 0xRRGGBB, that stands for transparent in the picture. */
  transparentColor: number | null;
  tileWidth: number;
  tileHeight: number;
  /** 0 for a collection, or if the file leaves it to the picture's width. */
  columns: number;
  /** Whether the picture's real width decides the columns, whatever `columns` says, as in Tiled. */
  followsPicture?: boolean;
  margin: number;
  spacing: number;
  /** Moves every tile as it is drawn. */
  offsetX: number;
  offsetY: number;
  /** Whether a tile in a layer keeps its own size, is stretched to its cell, or is fitted into it. */
  sizing: 'own' | 'stretch' | 'fit';
  properties: LevelProperties;
  /** The tiles of which there is more to say, by their number within the tileset. */
  tiles: Record<number, TileDetails>;
}

/** What the editor knows of one tile. */
export interface TileDetails {
  type: string;
  properties: LevelProperties;
  /** In a collection: the picture's URL, and which part of it, if the file says. */
  image: string | null;
  crop: Crop | null;
  /** For an LDtk entity whose picture is repeated to fill it. */
  tiling?: Tiling;
  /** Tiles of the same tileset, by their number within it. */
  animation: { tile: number; seconds: number }[];
  /** Collision shapes, from the tile's top left corner. */
  shapes: LevelObject[];
}

/** The size to fill with copies of a picture, and its top, right, bottom and left borders, which stay at the edges. */
export interface Tiling {
  width: number;
  height: number;
  borders: number[];
}

/** What every layer has. Its groups' visibility, opacity, tint, offset and parallax are worked in. */
export interface LayerBase {
  name: string;
  type: string;
  /** The names of the groups that it is in, outermost first. */
  groups: string[];
  visible: boolean;
  opacity: number;
  /** As 0xRRGGBB. */
  tint: number;
  /** Tiled's name for it, such as `'multiply'`, unless it is normal. */
  blendMode?: string;
  offsetX: number;
  offsetY: number;
  /** 1 moves with the world, and 0 stays with the camera. */
  parallaxX: number;
  parallaxY: number;
  properties: LevelProperties;
}

/** A layer with a number in each cell. In LDtk its grid can differ from the level's. */
export interface GridLayer extends LayerBase {
  width: number;
  height: number;
  tileWidth: number;
  tileHeight: number;
  /** Line by line. */
  cells: Uint32Array;
}

/** A cell is 0 for none, or a tile's number with its flips. Tiles that LDtk stacks make further layers of one name. */
export interface TileLayer extends GridLayer {
  kind: 'tiles';
  /** Whether it has more tiles for the cells of the layer before it. */
  stacked: boolean;
  /** The point, from 0 to 1, that a tile of another size shares with its cell. */
  anchorX: number;
  anchorY: number;
  /** LDtk's tiles that are off the grid or translucent, drawn over the cells. Each is placed as a cell at x, y is. */
  loose: { tile: number; x: number; y: number; opacity: number }[];
}

/** An IntGrid from LDtk. */
export interface ValueLayer extends GridLayer {
  kind: 'values';
  /** The values that have a name. */
  names: Record<number, string>;
}

/** Tiled's objects or LDtk's entities, in the file's order. Their positions include the layer's offset. */
export interface ObjectLayer extends LayerBase {
  kind: 'objects';
  objects: LevelObject[];
  /** Whether the editor draws them by `anchorY`, and not in the file's order. */
  topDown: boolean;
}

/** A picture whose top left corner is at the layer's offset. */
export interface ImageLayer extends LayerBase {
  kind: 'image';
  /** The picture's URL, or null if none was chosen. */
  image: string | null;
  transparentColor: number | null;
  /** Null for the whole picture. */
  crop: Crop | null;
  scaleX: number;
  scaleY: number;
  repeatX: boolean;
  repeatY: boolean;
}

/** A layer of any kind. */
export type LevelLayer = TileLayer | ValueLayer | ObjectLayer | ImageLayer;

/** An object with its template applied. One that shows a tile has that tile's type and properties under its own. */
export interface LevelObject {
  /** What references to it hold: a number in Tiled, and the `iid` in LDtk. */
  id: number | string;
  name: string;
  /** Tiled's class or type, or the entity's name in LDtk; '' for none. */
  type: string;
  shape: 'rectangle' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'text' | 'tile';
  /** Its centre in the world. */
  x: number;
  y: number;
  /** The point that the editor gives as its position, in the world. */
  anchorX: number;
  anchorY: number;
  width: number;
  height: number;
  /** In radians, from x toward y, around its centre. */
  rotation: number;
  visible: boolean;
  /** From 0 to 1, if it is not 1. */
  opacity?: number;
  /** The tile that it shows, with its flips, or 0. */
  tile: number;
  /** Where that tile is drawn, from the object's top left corner, if it does not fill the object exactly. */
  tileBox?: Crop;
  /** The corners of a polygon or polyline, from the centre and before the rotation. */
  points: { x: number; y: number }[];
  text: string;
  properties: LevelProperties;
}

/** Such as `/Cellar/Walls`. */
export function pathOf({ groups = [], name }: LayerBase): string {
  return `/${[...groups, name].join('/')}`;
}

/** The tileset that a tile's number falls in. Flips are ignored. */
export function tilesetOf<T extends Pick<Tileset, 'firstTile'>>(tilesets: readonly T[], tile: number): T | undefined {
  let i = tilesets.length - 1;
  while (i >= 0 && tilesets[i].firstTile > (tile & TILE_MASK)) i--;
  return tilesets[i];
}

export function detailsOf(tilesets: readonly Tileset[], tile: number): TileDetails | undefined {
  const tileset = tilesetOf(tilesets, tile);
  return tileset?.tiles[(tile & TILE_MASK) - tileset.firstTile];
}
