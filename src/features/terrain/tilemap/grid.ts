// What any thread, and the page, can read of a map.
import { checkInteger, refuse } from '../../../core/checks.ts';
import { describe, ShoalError } from '../../../core/errors.ts';
import { hashText } from '../../../core/math/random.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { FIRST_LAYER, STAMP_CELLS, tilemapMemory } from './memory.ts';
import type { CellGrid } from './raster.ts';

export const TILES = 0;
export const VALUES = 1;
/** More tiles for the cells of the layer before it. */
export const STACKED = 2;

export type LayerShape = [nameHash: number, kind: number, width: number, height: number];

export interface Plane {
  readonly width: number;
  readonly height: number;
  readonly cells: Uint8Array | Uint32Array;
  readonly stamps: Int32Array;
  readonly kind: number;
  readonly nameHash: number;
}

export const hashOfName = (name: string): number => hashText(name) | 0;

export class Grid {
  readonly memory: Views<typeof tilemapMemory>;
  private cachedPlanes: Plane[] = [];
  private cachedEpoch = -1;

  constructor(heap: Heap) {
    this.memory = heap.get(tilemapMemory);
  }

  get width(): number {
    return this.memory.width[0];
  }

  get height(): number {
    return this.memory.height[0];
  }

  /** By `WALLS`, `COSTS`, and the layers from `FIRST_LAYER`. */
  get planes(): readonly Plane[] {
    if (this.cachedEpoch !== this.memory.epoch[0]) {
      this.cachedEpoch = this.memory.epoch[0];
      this.cachedPlanes = this.planesFor(this.width, this.height, this.layerShapes());
    }
    return this.cachedPlanes;
  }

  layerShapes(): LayerShape[] {
    const { layerCount, layerShapes } = this.memory;
    return Array.from({ length: layerCount[0] }, (_, i) => [...layerShapes.subarray(4 * i, 4 * i + 4)] as LayerShape);
  }

  /** Where the planes of a map of this shape lie. */
  planesFor(width: number, height: number, layers: readonly LayerShape[]): Plane[] {
    const { walls, costs, layerCells, stamps } = this.memory;
    let [nextCell, nextStamp] = [0, 0];
    const plane = (cells: Plane['cells'], [nameHash, kind, width, height]: LayerShape): Plane => {
      const own = stamps.subarray(nextStamp, (nextStamp += Math.ceil(cells.length / STAMP_CELLS)));
      return { width, height, cells, stamps: own, kind, nameHash };
    };
    return [
      ...[walls, costs].map((cells) => plane(cells.subarray(0, width * height), [0, VALUES, width, height])),
      ...layers.map((shape) => plane(layerCells.subarray(nextCell, (nextCell += shape[2] * shape[3])), shape)),
    ];
  }

  /** The plane of a layer, given by its name, its path or its place among those of its kind. */
  planeOf(layer: string | number, kind: number): number {
    const { planes } = this;
    const nameHash = typeof layer === 'string' ? hashOfName(layer) : NaN;
    for (let plane = FIRST_LAYER, place = 0; plane < planes.length; plane++) {
      if (planes[plane].kind === kind && (planes[plane].nameHash === nameHash || place++ === layer)) return plane;
    }
    const pathHash = typeof layer === 'string' ? hashOfName(layer.replace(/^\/?/, '/')) : NaN;
    const atPath = planes.findIndex(
      (plane, i) => plane.kind === kind && this.memory.layerPaths[i - FIRST_LAYER] === pathHash,
    );
    if (atPath >= 0) return atPath;
    this.requireMap();
    throw new ShoalError(
      'INVALID_ARGUMENT',
      `the map has no layer ${describe(layer)} of ${kind ? 'values' : 'tiles'}.`,
    );
  }

  /** 0 outside the map. */
  read(plane: number, x: number, y: number): number {
    if (!Number.isInteger(x)) refuse('cellX', 'a whole number', x);
    if (!Number.isInteger(y)) refuse('cellY', 'a whole number', y);
    const { width, height, cells } = this.planes[plane];
    return x >= 0 && y >= 0 && x < width && y < height ? cells[y * width + x] : 0;
  }

  /** The index of a cell that is about to be written. */
  indexOf(plane: number, x: number, y: number): number {
    if (plane < FIRST_LAYER) this.ground();
    else this.requireMap();
    const { width, height } = this.planes[plane];
    return checkInteger('cellX', x, 0, width - 1) + checkInteger('cellY', y, 0, height - 1) * width;
  }

  /** The grid of walls and costs, of a map that has one. */
  ground(): CellGrid {
    const { x, y, tileWidth, tileHeight, isometric } = this.requireMap();
    if (isometric[0]) throw notOrthogonal();
    return {
      x: x[0],
      y: y[0],
      tileWidth: tileWidth[0],
      tileHeight: tileHeight[0],
      width: this.width,
      height: this.height,
    };
  }

  /** The cell that a world point is in, along x (0) or y (1). It can lie outside the map. */
  cellAt(axis: 0 | 1, worldX: number, worldY: number): number {
    const { x, y, tileWidth, tileHeight, isometric } = this.requireMap();
    const across = (worldX - x[0]) / tileWidth[0];
    const down = (worldY - y[0]) / tileHeight[0];
    return Math.floor(isometric[0] ? (axis ? down - across : down + across) : axis ? down : across);
  }

  centerOf(axis: 0 | 1, cellX: number, cellY: number): number {
    const { x, y, tileWidth, tileHeight, isometric } = this.requireMap();
    if (axis === 0) return x[0] + tileWidth[0] * (isometric[0] ? (cellX - cellY) / 2 : cellX + 0.5);
    return y[0] + tileHeight[0] * (isometric[0] ? (cellX + cellY + 1) / 2 : cellY + 0.5);
  }

  private requireMap(): Grid['memory'] {
    if (this.width > 0) return this.memory;
    throw new ShoalError('INVALID_ARGUMENT', 'there is no map yet. Call map.create or map.load first.');
  }
}

export function notOrthogonal(): ShoalError {
  return new ShoalError(
    'INVALID_ARGUMENT',
    'this map is isometric, and walls, costs and navigation are for orthogonal ones.',
  );
}
