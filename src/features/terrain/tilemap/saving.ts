// A map in a snapshot, and in the hash.
import { urlOf } from '#platform';
import { NO_ENTITY, type Entity } from '../../../core/entities/handles.ts';
import { ShoalError } from '../../../core/errors.ts';
import type { FileReader } from '../../../core/files/file.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import { mapLevels, relativeTo, withoutFolders, type PictureOwner } from './addresses.ts';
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

/** A level or a map's art, with the addresses that a file gets. A lockstep host sends its snapshots to its players. */
function stored<T extends PictureOwner>({ simulation }: MapState, owner: T): T {
  return relativeTo(
    simulation.context.schema.game.replicate?.lockstep ? withoutFolders(owner) : owner,
    baseOf(simulation),
  );
}

const baseOf = ({ context }: MapState['simulation']): string => context.settings.pageUrl ?? urlOf('./').href;

export function storedParams(state: MapState, params: unknown): unknown {
  return mapLevels(params, (level) => stored(state, level));
}

export function saveMap(state: MapState, out: StateWriter): object {
  const { entity, shape, grid } = state;
  out.expose(hashedArrays(grid));
  // Two machines have different addresses, so no hash covers the art.
  const looks = out.sorted(
    () => ({ art: { ...stored(state, state.art), isRestored: undefined } }),
    () => ({}),
  );
  const map =
    entity === NO_ENTITY ? null : { entity, shape, ...looks, planes: grid.planes.map(({ cells }) => out.add(cells)) };
  return { tilemap: { revision: grid.memory.revision[0], map } };
}

/** The checks that a snapshot's reader and the wire's share. */
export type Checks = Pick<FileReader, 'record' | 'list' | 'int' | 'flag' | 'damaged'>;

export function readShape(from: Checks, stored: unknown): MapShape {
  const record = from.record(stored, WHAT);
  const size = (value: unknown): number => from.int(value, WHAT, 0, 2 ** 31 - 1);
  const hashOf = (value: unknown): number => from.int(value, WHAT, -(2 ** 31), 2 ** 31 - 1);
  const [x, y, tileWidth, tileHeight] = [record.x, record.y, record.tileWidth, record.tileHeight] as number[];
  const isPlaced = [x, y, tileWidth, tileHeight].every(Number.isFinite) && tileWidth > 0 && tileHeight > 0;
  if (!isPlaced) from.damaged(WHAT);
  const layers = from.list(record.layers, WHAT).map((layer): LayerShape => {
    const [nameHash, kind, width, height] = from.list(layer, WHAT);
    return [hashOf(nameHash), from.int(kind, WHAT, 0, STACKED), size(width), size(height)];
  });
  const [width, height] = [size(record.width), size(record.height)];
  const isometric = from.flag(record.isometric, WHAT);
  // Release 0.2 stored neither.
  const subdivide = from.int(record.subdivide ?? 1, WHAT, 1, 4);
  const paths = from
    .list(record.paths ?? [], WHAT)
    .slice(0, layers.length)
    .map(hashOf);
  return { width, height, x, y, tileWidth, tileHeight, isometric, layers, subdivide, paths };
}

export function readArt(from: Checks, stored: unknown): Art {
  const art = from.record(stored, WHAT);
  for (const list of [art.tilesets, art.layers]) for (const item of from.list(list, WHAT)) from.record(item, WHAT);
  return art as unknown as Art;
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
  const art = { ...readArt(file, map.art), isRestored: true };
  return () => {
    state.replace(entity, shape, art, cells);
    installRevision();
  };
}
