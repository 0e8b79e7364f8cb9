// The plugin `tilemap`, and its public methods. Each checks its arguments before it changes anything.
import { checkFinite, checkFlag, checkInteger, refuse } from '../../../core/checks.ts';
import type { ThreadContext } from '../../../core/context.ts';
import type { Entity, Row } from '../../../core/entities/handles.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { tilemapKernels } from '../../../generated/tilemap.ts';
import type { Tick } from '../../../world/tick.ts';
import type { World } from '../../../world/world.ts';
import { createMap, type CreateMapOptions } from './create.ts';
import { TILES, VALUES, type Grid } from './grid.ts';
import type { Level } from './level.ts';
import { limitsOf, type TilemapOptions } from './limits.ts';
import { loadLevel, type LoadedMap, type LoadMapOptions } from './load.ts';
import { COSTS, hitsMemory, WALLS } from './memory.ts';
import { tilemapFeature, type TilemapFeature } from './plugin.ts';
import { checkArea, figuresOf, rasterize, type Area } from './raster.ts';
import { writeCommand, type MapState } from './state.ts';
import { hitCell } from './walls.ts';

export type { TilemapOptions };

/** A `World`, or the `Tick` of a parallel system or a job. */
export type WorldOrTick = World | Tick<number>;

/** A cell of the grid of walls. */
export interface Cell {
  cellX: number;
  cellY: number;
}

/** The place and size of the grid of walls. */
export interface MapInfo {
  /** `NO_ENTITY` while there is no map. */
  entity: Entity;
  /** In cells. */
  width: number;
  height: number;
  /** Its top left corner, and the size of a cell, in world units. */
  x: number;
  y: number;
  tileWidth: number;
  tileHeight: number;
}

/**
 * A tile map, to list under `plugins`. A change that is given a `Tick` is a command: it takes effect when the system
 * ends. A layer is given by its name, its path, or its place among those of its kind.
 */
export interface Tilemap extends Plugin {
  /** @internal The same object. */
  readonly feature: TilemapFeature;
  /** Makes an open map with its corner at the origin, in place of any other. Returns the map's entity. */
  create(world: World, options: CreateMapOptions): Entity;
  /** Makes the map of a level, in place of any other, and spawns its objects. Entities of an earlier level stay. */
  load(world: World, level: Level, options?: LoadMapOptions): LoadedMap;
  info(from: WorldOrTick): MapInfo;
  /** The map's own entity, which names its walls in contacts and queries. */
  entity(from: WorldOrTick): Entity;
  /** The cell that a world point is in, which can be outside the map. */
  cellX(from: WorldOrTick, x: number, y: number): number;
  cellY(from: WorldOrTick, x: number, y: number): number;
  /** The tile that a world point is in. It differs from the cell if the map was loaded with `subdivide`. */
  tileX(from: WorldOrTick, x: number, y: number): number;
  tileY(from: WorldOrTick, x: number, y: number): number;
  /** The middle of a cell, in the world. */
  centerX(from: WorldOrTick, cellX: number, cellY: number): number;
  centerY(from: WorldOrTick, cellX: number, cellY: number): number;
  /** False outside the map. */
  isWall(from: WorldOrTick, cellX: number, cellY: number): boolean;
  setWall(to: WorldOrTick, cellX: number, cellY: number, isWall: boolean): void;
  /** Sets all the cells whose centres lie in a shape. What lies outside the map is ignored. */
  fillWalls(to: WorldOrTick, shape: Area, isWall: boolean): void;
  /**
   * The wall cell that a row touched in the latest collision pass, or null. With `i`, that of its `i`th contact with
   * the map's entity.
   */
  hitCell(from: WorldOrTick, row: Row, i?: number): Cell | null;
  /** The wall cell that is nearest to a world point, such as a ray's hit, or null if there is none within `maxDistance`. */
  nearestWall(from: WorldOrTick, x: number, y: number, maxDistance?: number): Cell | null;
  /** How many times as long a cell counts for navigation: a whole number from 1, the default, to 255. 0 outside the map. */
  cost(from: WorldOrTick, cellX: number, cellY: number): number;
  setCost(to: WorldOrTick, cellX: number, cellY: number, cost: number): void;
  fillCosts(to: WorldOrTick, shape: Area, cost: number): void;
  /** A tile's number with its flips, or 0. Setting a tile changes no wall. */
  tile(from: WorldOrTick, layer: string | number, cellX: number, cellY: number): number;
  setTile(to: WorldOrTick, layer: string | number, cellX: number, cellY: number, tile: number): void;
  /** A cell of an LDtk IntGrid. */
  value(from: WorldOrTick, layer: string | number, cellX: number, cellY: number): number;
  setValue(to: WorldOrTick, layer: string | number, cellX: number, cellY: number, value: number): void;
}

export function contextOf(from: WorldOrTick): ThreadContext {
  const context = (from as Tick)?.context ?? (from as World)?.simulation?.context;
  return context ?? refuse('the first argument', 'a world or a tick', from);
}

/** Makes the plugin for a game's tile map. */
export function tilemap(options: TilemapOptions = {}): Tilemap {
  const feature = tilemapFeature(limitsOf(options));

  const gridOf = (from: WorldOrTick): Grid => contextOf(from).get(feature);

  function cellOf(from: WorldOrTick, index: number): Cell | null {
    const { width } = gridOf(from);
    return index < 0 ? null : { cellX: index % width, cellY: Math.floor(index / width) };
  }

  function stateOf(world: World): MapState {
    return world?.simulation ? world.simulation.get(feature) : refuse('the first argument', 'a world', world);
  }

  function writeRun(to: WorldOrTick, plane: number, start: number, end: number, value: number): void {
    const { context } = to as Tick;
    if (context) {
      context.commands.open(writeCommand);
      context.commands.writeNumbers([plane, start, end, value]);
    } else for (let index = start; index < end; index++) stateOf(to as World).write(plane, index, value);
  }

  function write(to: WorldOrTick, plane: number, cellX: number, cellY: number, value: number): void {
    const index = gridOf(to).indexOf(plane, cellX, cellY);
    writeRun(to, plane, index, index + 1, value);
  }

  function fill(to: WorldOrTick, plane: number, area: Area, value: number): void {
    const grid = gridOf(to).ground();
    rasterize(figuresOf(checkArea(area)), grid, (line, start, end) =>
      writeRun(to, plane, line * grid.width + start, line * grid.width + end, value),
    );
  }

  const tileAt = (grid: Grid, axis: 0 | 1, x: number, y: number): number =>
    Math.floor(grid.cellAt(axis, x, y) / grid.memory.subdivide[0]);
  const checkCost = (cost: number): number => checkInteger('a cost', cost, 1, 255);
  // Flips set with `|` make a negative number.
  const checkCell = (name: string, value: number): number => checkInteger(name, value, -(2 ** 31), 2 ** 32 - 1) >>> 0;

  const methods: Omit<Tilemap, keyof Plugin> = {
    feature,
    create: (world, options) => createMap(stateOf(world), options),
    load: (world, level, options = {}) => loadLevel(stateOf(world), level, options),
    info(from) {
      const { entity, width, height, x, y, tileWidth, tileHeight } = gridOf(from).memory;
      const size = { width: width[0], height: height[0], tileWidth: tileWidth[0], tileHeight: tileHeight[0] };
      return { entity: entity[0] as Entity, x: x[0], y: y[0], ...size };
    },
    entity: (from) => gridOf(from).memory.entity[0] as Entity,
    cellX: (from, x, y) => gridOf(from).cellAt(0, x, y),
    cellY: (from, x, y) => gridOf(from).cellAt(1, x, y),
    tileX: (from, x, y) => tileAt(gridOf(from), 0, x, y),
    tileY: (from, x, y) => tileAt(gridOf(from), 1, x, y),
    centerX: (from, x, y) => gridOf(from).centerOf(0, x, y),
    centerY: (from, x, y) => gridOf(from).centerOf(1, x, y),
    isWall: (from, x, y) => gridOf(from).read(WALLS, x, y) !== 0,
    setWall: (to, x, y, isWall) => write(to, WALLS, x, y, Number(checkFlag('isWall', isWall))),
    fillWalls: (to, shape, isWall) => fill(to, WALLS, shape, Number(checkFlag('isWall', isWall))),
    hitCell(from, row, i = 0) {
      const { heap, table } = contextOf(from);
      checkInteger('the row', row, 0, table.capacity - 1);
      return cellOf(from, hitCell(heap.get(hitsMemory), row, checkInteger('"i"', i, 0, 2 ** 31)));
    },
    nearestWall(from, x, y, maxDistance = Infinity) {
      if (!(typeof maxDistance === 'number' && maxDistance >= 0)) refuse('"maxDistance"', '0 or more', maxDistance);
      const { nearestWall } = contextOf(from).heap.kernelsOf(tilemapKernels);
      return cellOf(from, nearestWall(checkFinite('x', x), checkFinite('y', y), 0, 0, maxDistance));
    },
    cost: (from, x, y) => gridOf(from).read(COSTS, x, y),
    setCost: (to, x, y, cost) => write(to, COSTS, x, y, checkCost(cost)),
    fillCosts: (to, shape, cost) => fill(to, COSTS, shape, checkCost(cost)),
    tile: (from, layer, x, y) => gridOf(from).read(gridOf(from).planeOf(layer, TILES), x, y),
    setTile: (to, layer, x, y, tile) => write(to, gridOf(to).planeOf(layer, TILES), x, y, checkCell('a tile', tile)),
    value: (from, layer, x, y) => gridOf(from).read(gridOf(from).planeOf(layer, VALUES), x, y),
    setValue: (to, layer, x, y, value) =>
      write(to, gridOf(to).planeOf(layer, VALUES), x, y, checkCell('a value', value)),
  };
  return Object.assign(feature, methods);
}
