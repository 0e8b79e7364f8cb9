// A map in a snapshot, and in the hash.
import { NO_ENTITY, type Entity } from '../../../core/entities/handles.ts';
import { ShoalError } from '../../../core/errors.ts';
import type { FileReader } from '../../../core/files/file.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import type { Art } from './art.ts';
import { STACKED, type Grid, type LayerShape } from './grid.ts';
import { unmetNeeds } from './limits.ts';
import { COSTS, FIRST_LAYER, WALLS } from './memory.ts';
import type { MapShape, MapState } from './state.ts';

const WHAT = 'tile map';

function hashedArrays({ memory, planes }: Grid): Record<string, ArrayBufferView> {
  const { width, height, x, y, tileWidth, tileHeight, isometric, layerCount, layerShapes, layerCells } = memory;
  const used = planes.slice(FIRST_LAYER).reduce((sum, { cells }) => sum + cells.length, 0);
  return {
    ...{ width, height, x, y, tileWidth, tileHeight, isometric },
    walls: planes[WALLS].cells,
    costs: planes[COSTS].cells,
    layers: layerShapes.subarray(0, 4 * layerCount[0]),
    cells: layerCells.subarray(0, used),
  };
}

export function saveMap({ entity, shape, art, grid }: MapState, out: StateWriter): object {
  out.expose(hashedArrays(grid));
  const map =
    entity === NO_ENTITY ? null : { entity, shape, art, planes: grid.planes.map(({ cells }) => out.add(cells)) };
  return { tilemap: { revision: grid.memory.revision[0], map } };
}

/** The checks that a snapshot's reader and the wire's share. */
export type Checks = Pick<FileReader, 'record' | 'list' | 'int' | 'flag' | 'damaged'>;

export function readShape(from: Checks, stored: unknown): MapShape {
  const record = from.record(stored, WHAT);
  const size = (value: unknown): number => from.int(value, WHAT, 0, 2 ** 31 - 1);
  const [x, y, tileWidth, tileHeight] = [record.x, record.y, record.tileWidth, record.tileHeight] as number[];
  const isPlaced = [x, y, tileWidth, tileHeight].every(Number.isFinite) && tileWidth > 0 && tileHeight > 0;
  if (!isPlaced) from.damaged(WHAT);
  const layers = from.list(record.layers, WHAT).map((layer): LayerShape => {
    const [nameHash, kind, width, height] = from.list(layer, WHAT);
    return [
      from.int(nameHash, WHAT, -(2 ** 31), 2 ** 31 - 1),
      from.int(kind, WHAT, 0, STACKED),
      size(width),
      size(height),
    ];
  });
  const [width, height] = [size(record.width), size(record.height)];
  return { width, height, x, y, tileWidth, tileHeight, isometric: from.flag(record.isometric, WHAT), layers };
}

export function readMap(state: MapState, { file, handles }: StoredWorld): Install | void {
  if (file.manifest.tilemap === undefined) return;
  const record = file.record(file.manifest.tilemap, WHAT);
  const revision = file.int(record.revision, WHAT, -(2 ** 31), 2 ** 31 - 1);
  const installRevision = (): void => void (state.grid.memory.revision[0] = revision);
  if (record.map === null) return installRevision;

  const map = file.record(record.map, WHAT);
  const entity = file.int(map.entity, WHAT, 1, 2 ** 32 - 1) as Entity;
  if (!handles.includes(entity | 0)) file.damaged(WHAT);
  const shape = readShape(file, map.shape);
  const needs = unmetNeeds(state.limits, shape);
  if (needs) throw new ShoalError('GAME_MISMATCH', `this snapshot's map needs ${needs}. Raise that in tilemap.`);
  const sections = file.list(map.planes, WHAT);
  const cells = state.grid
    .planesFor(shape.width, shape.height, shape.layers)
    .map((plane, i) =>
      file.sectionOf<Uint8Array | Uint32Array>(
        i < FIRST_LAYER ? Uint8Array : Uint32Array,
        sections[i],
        WHAT,
        plane.cells.length,
      ),
    );
  if (cells[WALLS].some((wall) => wall > 1) || cells[COSTS].includes(0)) file.damaged(WHAT);
  const art = file.record(map.art, WHAT) as unknown as Art;
  return () => {
    state.replace(entity, shape, art, cells);
    installRevision();
  };
}
