// Most movers are near no wall, and these tests say so without a search. The grid of walls answers for itself. The statics
// are drawn into a bitmap, which wraps and ignores z. A set bit only means "search", so no result depends on the bitmap.
import { walls } from '../../../../generated/layout';
import { lowHalves, ROUNDER } from '../../collision/kernels/memory';
import { halfExtents, xOf, yOf } from '../../movement/kernels/vectors';
import { lanesNearGrid, wallGrid } from './grid';
import { ALL_FILTERS, findStatics, nextWall, scratchWall } from './search';

const FURTHEST_CELL: f32 = 4000000;
/** A cell's bit is set if a wall lies within this many cells of it. */
const REACH: f32 = 1;

/** The bitmap is one ring of bits, in which each line follows the last. */
// @inline
function bitOf(column: i32, line: i32): i32 {
  return (column + line * walls.bitmapSide) & (walls.bitmapSide * walls.bitmapSide - 1);
}

// @inline
function cellsAlong(positions: v128): v128 {
  const cells = f32x4.mul(positions, v128.load32_splat(walls.bitmapScale));
  const near = f32x4.pmin(f32x4.splat(FURTHEST_CELL), f32x4.pmax(f32x4.splat(-FURTHEST_CELL), cells));
  return f32x4.add(near, f32x4.splat(ROUNDER));
}

// @inline
function isSet(bit: i32): i32 {
  return ((<i32>load<u8>(walls.bitmap + (bit >>> 3))) >>> (bit & 7)) & 1;
}

/** A bit for each of four squares, given by their centres and half extents, that may meet a wall. */
// @inline
export function lanesNearWalls(x: v128, y: v128, half: v128): i32 {
  const cells = i32x4.add(cellsAlong(x), i32x4.shl(cellsAlong(y), ctz(walls.bitmapSide)));
  const bits = v128.and(cells, i32x4.splat(walls.bitmapSide * walls.bitmapSide - 1));
  const front = isSet(i32x4.extract_lane(bits, 0)) | (isSet(i32x4.extract_lane(bits, 1)) << 1);
  const back = isSet(i32x4.extract_lane(bits, 2)) | (isSet(i32x4.extract_lane(bits, 3)) << 1);
  const nearGrid = wallGrid().filter != 0 ? lanesNearGrid(wallGrid(), x, y, half, half) : 0;
  const tooLarge = f32x4.gt(f32x4.mul(half, v128.load32_splat(walls.bitmapScale)), f32x4.splat(REACH * 0.99));
  return nearGrid | front | (back << 2) | i32x4.bitmask(tooLarge);
}

/** A closer look at one square. It is clear if any of the four largest squares that have it in a corner is clear. */
// @inline
export function isNearWalls(centre: v128, half: f32): bool {
  const scale = load<f32>(walls.bitmapScale);
  const slack = (REACH * 0.98) / scale - half;
  if (!(scale > 0 && slack > 0)) return true;
  const x = f32x4.add(f32x4.splat(xOf(centre)), f32x4(-slack, slack, -slack, slack));
  const y = f32x4.add(f32x4.splat(yOf(centre)), f32x4(-slack, -slack, slack, slack));
  return lanesNearWalls(x, y, f32x4.splat(half + slack)) == 15;
}

// @inline
function bitmapBytes(): i32 {
  return (walls.bitmapSide * walls.bitmapSide) >>> 3;
}

/** Sets the bits of the cells under a box, and returns how many bytes it wrote. */
function drawBox(low: v128, high: v128): i32 {
  const cells = cellsAlong(lowHalves(low, high));
  const column = i32x4.extract_lane(cells, 0);
  const top = i32x4.extract_lane(cells, 1);
  const columns = i32x4.extract_lane(cells, 2) - column + 1;
  const lines = min(i32x4.extract_lane(cells, 3) - top + 1, walls.bitmapSide);
  let work = 0;
  for (let line = top; line < top + lines && work <= 2 * bitmapBytes(); line++) {
    for (let done = 0; done < columns; work++) {
      const bit = bitOf(column + done, line);
      const count = min(8 - (bit & 7), columns - done);
      const byte = walls.bitmap + (bit >>> 3);
      store<u8>(byte, (<i32>load<u8>(byte)) | (((1 << count) - 1) << (bit & 7)));
      done += count;
    }
  }
  return work;
}

/** Makes every place count as near. With a scale of 0 there is only one cell. */
export function dropBitmap(): void {
  store<f32>(walls.bitmapScale, 0);
  store<u8>(walls.bitmap + (bitOf(reinterpret<i32>(ROUNDER), reinterpret<i32>(ROUNDER)) >>> 3), 0xff);
}

/** Draws the statics, with `scale` cells to a world unit. It gives up if they would cover much of the bitmap. */
export function drawBitmap(scale: f32): void {
  store<f32>(walls.bitmapScale, scale);
  memory.fill(walls.bitmap, 0, bitmapBytes());
  findStatics(f32x4.splat(0), f32x4.splat(Infinity), ALL_FILTERS);
  const wall = scratchWall();
  for (let work = 0; nextWall(wall);) {
    const half = f32x4.add(halfExtents(wall.size), f32x4.splat(REACH / scale));
    work += drawBox(f32x4.sub(wall.centre, half), f32x4.add(wall.centre, half));
    if (work > 2 * bitmapBytes()) return dropBitmap();
  }
}
