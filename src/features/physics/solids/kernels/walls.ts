// Where the response gets its walls. `findWalls` names a box, and each `nextWall` then reads one wall that may meet it.
// They come in no fixed order, so whoever chooses among them breaks ties by `wallId`.
//
// Most solids are near no wall, and `lanesNearWalls` says so from a map with a bit for each cell of a grid. The grid
// wraps, and ignores z. A set bit only means "ask the index", so results never depend on the map.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat, getInt, setFloat } from '../../../../core/kernels/rows';
import { collision, game, has, Solid, solids } from '../../../../generated/layout';
import { aimAt, collect } from '../../collision/kernels/collect';
import { RECORD_FILTER, RECORD_TAG, STATIC_INDEX, TAG_SOLID } from '../../collision/kernels/format';
import { endGroupOf, filtersMeet, firstGroupOf, groupAt, recordAt } from '../../collision/kernels/memory';
import { isOriented, ORIENTED, shapeForm } from '../../collision/kernels/oriented';
import { readSlot } from '../../collision/kernels/shape';
import { HEADER_MAP_SCALE } from './format';
import { lanesNearGrid, wallGrid } from './grid';
import { halfExtents, rowHas, shapeCentre, shapeSize, vector, xOf, yOf, zOf } from './vectors';

/** A filter that meets every wall that anything can. */
export const ALL_FILTERS = -1;

/** The wall that was last read. */
export let wallCentre = f32x4(0, 0, 0, 0);
export let wallSize = f32x4(0, 0, 0, 0);
export let wallBounce: f32 = 0;
export let wallId = 0;
/** Whether the latest from `nextWall` is an oriented collider, whose size is only its bounds, and its form. */
export let wallTurns = false;
export let wallForm = f32x4(0, 0, 0, 0);

/** The slots of the walls that were found lie in `collision.candidates`. */
let next: usize = 0;
let end: usize = 0;
/** The cells of the grid of walls that were found, and the next to look at. */
let firstColumn = 0;
let lastColumn = 0;
let firstLine = 0;
let endLine = 0;
let nextColumn = 0;
let nextLine = 0;

/** Finds the walls that meet a box and a collider's `filter`. They stay until the next search of any index. */
export function findWalls(centre: v128, half: v128, filter: i32): void {
  findStatics(centre, half, filter);
  const grid = wallGrid();
  if (!filtersMeet(grid.filter, filter)) return;
  nextColumn = firstColumn = max(grid.columnAt(<f64>xOf(centre) - xOf(half)), 0);
  lastColumn = min(grid.columnAt(<f64>xOf(centre) + xOf(half)), grid.width - 1);
  nextLine = firstLine = max(grid.lineAt(<f64>yOf(centre) - yOf(half)), 0);
  endLine = min(grid.lineAt(<f64>yOf(centre) + yOf(half)) + 1, grid.height);
}

const CELL_HALF_DEPTH: f32 = 1e18;

function nextCell(): bool {
  const grid = wallGrid();
  for (; nextLine < endLine; nextLine++, nextColumn = firstColumn) {
    const column = grid.findWall(nextLine, nextColumn, lastColumn);
    if (column > lastColumn) continue;
    nextColumn = column + 1;
    wallCentre = vector(<f32>grid.xOf(<f64>column + 0.5), <f32>grid.yOf(<f64>nextLine + 0.5), 0);
    wallSize = vector(grid.tileWidth / 2, grid.tileHeight / 2, game.dimensions == 3 ? CELL_HALF_DEPTH : 0);
    if (ORIENTED) {
      wallTurns = false;
      wallForm = wallSize;
    }
    wallId = ROW_MASK + 1 + nextLine * grid.width + column;
    wallBounce = rowHas(grid.row, has.Solid) ? getFloat(Solid.bounce, grid.row) : 0;
    return true;
  }
  return false;
}

function findStatics(centre: v128, half: v128, filter: i32): void {
  nextLine = firstLine = endLine = 0;
  aimAt(xOf(centre), yOf(centre), zOf(centre), xOf(half), yOf(half), zOf(half));
  let found = collision.candidates;
  for (let id = firstGroupOf(STATIC_INDEX); id < endGroupOf(STATIC_INDEX); id++) found = collect(groupAt(id), found);
  next = end = collision.candidates;
  for (let candidate = collision.candidates; candidate < found; candidate += 4) {
    const slot = load<i32>(candidate);
    const record = recordAt(slot);
    if ((getInt(record, RECORD_TAG) & TAG_SOLID) == 0 || !filtersMeet(getInt(record, RECORD_FILTER), filter)) continue;
    store<i32>(end, slot);
    end += 4;
  }
}

/** Starts again from the first of them. */
// @inline
export function rewindWalls(): void {
  next = collision.candidates;
  nextColumn = firstColumn;
  nextLine = firstLine;
}

// @inline
export function nextWall(): bool {
  if (next == end) return nextLine < endLine && nextCell();
  const slot = load<i32>(next);
  next += 4;
  readSlot(slot);
  wallCentre = shapeCentre();
  wallSize = shapeSize();
  if (ORIENTED) {
    wallTurns = isOriented();
    wallForm = shapeForm();
  }
  wallId = getInt(recordAt(slot), RECORD_TAG) & ROW_MASK;
  wallBounce = getFloat(Solid.bounce, wallId);
  return true;
}

/** Goes back to a wall that was read before. */
export function setWall(centre: v128, size: v128, bounce: f32): void {
  wallCentre = centre;
  wallSize = size;
  wallBounce = bounce;
}

/** Adding this to a float below 2^22 leaves the nearest whole number in the low bits. */
const ROUNDER: f32 = 12582912;
const FURTHEST_CELL: f32 = 4000000;
/** A cell is marked if a wall lies within this many cells of it. */
const MAP_REACH: f32 = 1;

/** The map is one ring of bits, in which each line follows the last. */
// @inline
function bitOf(column: i32, line: i32): i32 {
  return (column + line * solids.mapSide) & (solids.mapSide * solids.mapSide - 1);
}

// @inline
function cellsAlong(positions: v128, scale: v128): v128 {
  const near = f32x4.pmin(
    f32x4.splat(FURTHEST_CELL),
    f32x4.pmax(f32x4.splat(-FURTHEST_CELL), f32x4.mul(positions, scale)),
  );
  return f32x4.add(near, f32x4.splat(ROUNDER));
}

// @inline
function isSet(bit: i32): i32 {
  return ((<i32>load<u8>(solids.wallMap + (bit >>> 3))) >>> (bit & 7)) & 1;
}

/** Which of four squares, by their centres and half extents, may meet a wall. */
// @inline
export function lanesNearWalls(x: v128, y: v128, half: v128): i32 {
  const scale = v128.load32_splat(solids.header, HEADER_MAP_SCALE * 4);
  const cells = i32x4.add(cellsAlong(x, scale), i32x4.shl(cellsAlong(y, scale), ctz(solids.mapSide)));
  const bits = v128.and(cells, i32x4.splat(solids.mapSide * solids.mapSide - 1));
  const front = isSet(i32x4.extract_lane(bits, 0)) | (isSet(i32x4.extract_lane(bits, 1)) << 1);
  const back = isSet(i32x4.extract_lane(bits, 2)) | (isSet(i32x4.extract_lane(bits, 3)) << 1);
  // The map of bits leaves out the grid of walls, which answers for itself.
  const nearGrid = wallGrid().filter != 0 ? lanesNearGrid(wallGrid(), x, y, half, half) : 0;
  return (
    nearGrid | front | (back << 2) | i32x4.bitmask(f32x4.gt(f32x4.mul(half, scale), f32x4.splat(MAP_REACH * 0.99)))
  );
}

/** A closer look at one square. It is clear if any of the four squares of the map's own size that have it in a corner is. */
// @inline
export function isNearWalls(centre: v128, half: f32): bool {
  const scale = getFloat(solids.header, HEADER_MAP_SCALE);
  const slack = (MAP_REACH * 0.98) / scale - half;
  if (!(scale > 0 && slack > 0)) return true;
  const x = f32x4.add(f32x4.splat(xOf(centre)), f32x4(-slack, slack, -slack, slack));
  const y = f32x4.add(f32x4.splat(yOf(centre)), f32x4(-slack, -slack, slack, slack));
  return lanesNearWalls(x, y, f32x4.splat(half + slack)) == 15;
}

// @inline
function mapBytes(): i32 {
  return (solids.mapSide * solids.mapSide) >>> 3;
}

/** Marks the cells under a box, and returns how many bytes that took. */
function markWall(low: v128, high: v128): i32 {
  const cells = cellsAlong(i64x2.shuffle(low, high, 0, 2), v128.load32_splat(solids.header, HEADER_MAP_SCALE * 4));
  const column = i32x4.extract_lane(cells, 0);
  const top = i32x4.extract_lane(cells, 1);
  const columns = i32x4.extract_lane(cells, 2) - column + 1;
  const lines = min(i32x4.extract_lane(cells, 3) - top + 1, solids.mapSide);
  let work = 0;
  for (let line = top; line < top + lines && work <= 2 * mapBytes(); line++) {
    for (let done = 0; done < columns; work++) {
      const bit = bitOf(column + done, line);
      const count = min(8 - (bit & 7), columns - done);
      const byte = solids.wallMap + (bit >>> 3);
      store<u8>(byte, (<i32>load<u8>(byte)) | (((1 << count) - 1) << (bit & 7)));
      done += count;
    }
  }
  return work;
}

/** With a scale of 0 there is one cell, which is set. */
export function dropWallMap(): void {
  setFloat(solids.header, HEADER_MAP_SCALE, 0);
  store<u8>(solids.wallMap + (bitOf(reinterpret<i32>(ROUNDER), reinterpret<i32>(ROUNDER)) >>> 3), 0xff);
}

/** Maps all walls, with `scale` cells to a world unit. Walls that would cover much of the map are left to the index. */
export function drawWallMap(scale: f32): void {
  setFloat(solids.header, HEADER_MAP_SCALE, scale);
  memory.fill(solids.wallMap, 0, mapBytes());
  findStatics(f32x4.splat(0), f32x4.splat(Infinity), ALL_FILTERS);
  for (let work = 0; nextWall();) {
    const half = f32x4.add(halfExtents(wallSize), f32x4.splat(MAP_REACH / scale));
    work += markWall(f32x4.sub(wallCentre, half), f32x4.add(wallCentre, half));
    if (work > 2 * mapBytes()) return dropWallMap();
  }
}
