// A map's cells lie in planes, each line by line with no gaps: the walls, the costs, and one for each layer.
// Kernels import these by the same names, from generated/layout.
import { array, constant, defineMemory, eachRow, perThread } from '../../../core/memory/regions.ts';
import { FACE_BYTES, MAX_FACES } from './kernels/format.ts';

/** The largest grid of walls. Each side has a bound, and so has the area, which can be less than their product. */
export interface GridLimits {
  maxWidth: number;
  maxHeight: number;
  maxCells: number;
}

export interface TilemapLimits extends GridLimits {
  /** The part of `maxCells` that the game has asked for, where a side that it has not given counts as 256. */
  askedCells: number;
  /** How many layers there can be, and how many cells they can have together. */
  maxLayers: number;
  maxLayerCells: number;
  maxPictures: number;
  /** The walls' collision layers, and those that they meet. */
  layer: number;
  mask: number;
}

export const WALLS = 0;
export const COSTS = 1;
export const FIRST_LAYER = 2;
/** Counting those that LDtk's stacked tiles make. */
export const MAX_LAYERS = 256;
/** The page uploads a plane in lines of this many cells, each with a stamp. */
export const STAMP_CELLS = 2048;

/** The most that (width + pad) × (height + pad) can be, for memory that is laid out with a border or in blocks. */
export function paddedCells({ maxWidth, maxHeight, maxCells }: GridLimits, pad: number): number {
  const [long, short] = [Math.max(maxWidth, maxHeight), Math.min(maxWidth, maxHeight)];
  return maxCells + pad * (long + Math.min(short, Math.ceil(maxCells / long))) + pad * pad;
}

const wallCells = ({ maxCells }: TilemapLimits): number => maxCells;
const layerCells = ({ maxLayerCells }: TilemapLimits): number => maxLayerCells;

export const tilemapMemory = defineMemory('tilemap', {
  /** The size of the grid of walls and costs, in cells. Both are 0 while there is no map. */
  width: array(Int32Array, 1),
  height: array(Int32Array, 1),
  /** Where that grid's top left corner is, and the size of a cell, in world units. */
  x: array(Float32Array, 1),
  y: array(Float32Array, 1),
  tileWidth: array(Float32Array, 1),
  tileHeight: array(Float32Array, 1),
  /** How many of these cells lie along a tile. */
  subdivide: array(Int32Array, 1),
  /** 1 for an isometric map, which has no walls. */
  isometric: array(Int32Array, 1),
  /** The entity that names the walls in contacts and queries. */
  entity: array(Uint32Array, 1),
  layer: constant<TilemapLimits>('i32', ({ layer }) => layer & 0xffff),
  mask: constant<TilemapLimits>('i32', ({ mask }) => mask & 0xffff),
  /** 1 for a wall, else 0. */
  walls: array(Uint8Array, wallCells),
  /** From 1 to 255. */
  costs: array(Uint8Array, wallCells),
  /** Goes up whenever a wall or a cost changes, or the whole map. The number is saved, so results may depend on it. */
  revision: array(Int32Array, 1),

  layerCount: array(Int32Array, 1),
  /** A `LayerShape` for each layer, as words. */
  layerShapes: array(Int32Array, 4 * MAX_LAYERS),
  /** The hash of each layer's path. */
  layerPaths: array(Int32Array, MAX_LAYERS),
  layerCells: array(Uint32Array, layerCells),
  /** The page's textures have whole lines, so the last plane's can run on into this. */
  overrun: array(Uint32Array, STAMP_CELLS),

  // What follows is not state.
  maxPictures: constant<TilemapLimits>('i32', ({ maxPictures }) => maxPictures),
  /** Goes up when the whole map is replaced. */
  epoch: array(Int32Array, 1),
  /** Counts changes to cells. A stamp is the count at the latest change to its cells. */
  changes: array(Int32Array, 1),
  stamps: array(
    Int32Array,
    (limits: TilemapLimits) => Math.ceil((2 * wallCells(limits) + layerCells(limits)) / STAMP_CELLS) + MAX_LAYERS + 2,
  ),
  /** The tick's number, for animated tiles. */
  tick: array(Float64Array, 1),
});

/** The wall cell of each contact with the map in the latest pass. The hits of one row are stored together. */
export const hitsMemory = defineMemory('hits', {
  count: array(Int32Array, 1),
  rows: array(Int32Array, ({ maxContacts }) => maxContacts),
  cells: array(Int32Array, ({ maxContacts }) => maxContacts),
  firstOfRow: array(Int32Array, eachRow),
  /** The faces that one collider touches: see kernels/faces.ts. */
  faces: perThread(Uint8Array, MAX_FACES * FACE_BYTES),
});
