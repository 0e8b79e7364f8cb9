// The map on the world's own thread, where every change to it is made.
import { defineBuiltIn } from '../../../core/definitions/component.ts';
import { NO_ENTITY, type Entity } from '../../../core/entities/handles.ts';
import type { FeatureCommand } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { NO_ART, type Art } from './art.ts';
import { STACKED, type Grid, type LayerShape } from './grid.ts';
import { COSTS, FIRST_LAYER, STAMP_CELLS, type TilemapLimits } from './memory.ts';
import type { CellGrid } from './raster.ts';

/** Marks the map's own entity, which names its walls in contacts and queries. Destroying it removes the map. */
export const MapEntity = defineBuiltIn('MapEntity', {}, { managed: 'Call map.create or map.load.' });

/** All of a map but its cells. */
export interface MapShape extends CellGrid {
  isometric: boolean;
  layers: LayerShape[];
  /** How many cells of walls lie along a tile. */
  subdivide: number;
  /** The hash of each layer's path, if it came from a level. */
  paths: number[];
}

export interface MapForPage {
  art: Art;
  shape: MapShape;
  epoch: number;
}

const NO_MAP: MapShape = {
  width: 0,
  height: 0,
  x: 0,
  y: 0,
  tileWidth: 0,
  tileHeight: 0,
  isometric: false,
  layers: [],
  subdivide: 1,
  paths: [],
};
const NUMBERS = ['width', 'height', 'x', 'y', 'tileWidth', 'tileHeight', 'subdivide'] as const;

export interface MapWatcher {
  /** A cell has a new value. `index` counts line by line. */
  changed(plane: number, index: number): void;
  /** The whole map is new, or gone. */
  replaced(): void;
}

export class MapState {
  readonly watchers: MapWatcher[] = [];
  shape = NO_MAP;
  art = NO_ART;

  constructor(
    readonly simulation: Simulation,
    readonly grid: Grid,
    /** A feature that has room for fewer cells lowers `maxCells`, so that a larger map is refused. */
    public limits: TilemapLimits,
  ) {
    const { table } = simulation.context;
    const changed = (): void => void (table.rowOf(this.entity) < 0 && this.remove());
    simulation.store.watch({ changes: [MapEntity], changed });
  }

  get entity(): Entity {
    return this.grid.memory.entity[0] as Entity;
  }

  /** Puts another map in place, whose shape fits. A plane that `cells` leaves out is open ground. */
  replace(entity: Entity, shape: MapShape, art: Art, cells: readonly (ArrayLike<number> | undefined)[]): void {
    const { memory } = this.grid;
    for (const plane of this.grid.planes) plane.cells.fill(0);
    [this.shape, this.art] = [shape, art];
    for (const key of NUMBERS) memory[key][0] = shape[key];
    memory.isometric[0] = Number(shape.isometric);
    memory.entity[0] = entity;
    memory.layerCount[0] = shape.layers.length;
    memory.layerShapes.set(shape.layers.flat());
    memory.layerPaths.fill(0).set(shape.paths);
    memory.epoch[0]++;
    memory.revision[0]++;
    this.grid.planes.forEach((plane, i) => {
      if (cells[i]) plane.cells.set(cells[i]);
      else if (i === COSTS) plane.cells.fill(1);
    });
    for (const watcher of this.watchers) watcher.replaced();
  }

  remove(): void {
    if (this.shape !== NO_MAP) this.replace(NO_ENTITY, NO_MAP, NO_ART, []);
  }

  /** A tile also takes the place of those that were stacked on it. */
  write(plane: number, index: number, value: number): void {
    // A predicted change to a cell could not be undone, so a client takes changes only from the server.
    if (this.simulation.isClient) return;
    const { planes } = this.grid;
    this.writeOne(plane, index, value);
    if (plane >= FIRST_LAYER) while (planes[++plane]?.kind === STACKED) this.writeOne(plane, index, 0);
  }

  writeOne(plane: number, index: number, value: number): void {
    const { memory, planes } = this.grid;
    const { cells, stamps } = planes[plane];
    if (cells[index] === value || index >= cells.length) return;
    cells[index] = value;
    if (plane < FIRST_LAYER) memory.revision[0]++;
    // The stamp is written before the count. The page reads the count first, so it misses no change.
    const count = (memory.changes[0] + 1) | 0;
    stamps[Math.floor(index / STAMP_CELLS)] = count;
    Atomics.store(memory.changes, 0, count);
    for (const watcher of this.watchers) watcher.changed(plane, index);
  }
}

/** Gives a run of cells one value. */
export const writeCommand: FeatureCommand<MapState> = {
  apply(state, reader) {
    const [plane, start, end, value] = [reader.read(), reader.read(), reader.read(), reader.read()];
    // An earlier command may have destroyed the map.
    for (let index = start; index < end && state.entity !== NO_ENTITY; index++) state.write(plane, index, value);
  },
};
