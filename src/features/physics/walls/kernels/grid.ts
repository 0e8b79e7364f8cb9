// A grid of walls, which a plugin such as a tile map can supply. Without one the record is all zeros, and has no cells.
// Each wall cell is a box, which has no end in z.
import { gather } from '../../../../core/kernels/rows';
import { walls } from '../../../../generated/layout';

@unmanaged
export class WallGrid {
  /** A byte for each cell, line by line: 0 for an open one. */
  cells: usize;
  width: i32;
  height: i32;
  left: f32;
  top: f32;
  tileWidth: f32;
  tileHeight: f32;
  /** The row of the static entity that stands for the walls, and their layers and mask. */
  row: i32;
  filter: i32;

  /** The outside is open. */
  // @inline
  isWall(column: i32, line: i32): bool {
    const isInside = <u32>column < <u32>this.width && <u32>line < <u32>this.height;
    return isInside && load<u8>(this.cells + <usize>(line * this.width + column)) != 0;
  }

  /** The column that x is in. All that is outside, and NaN, is one step past an edge. */
  // @inline
  columnAt(x: f64): i32 {
    return cellAlong((x - this.left) / this.tileWidth, this.width);
  }

  // @inline
  lineAt(y: f64): i32 {
    return cellAlong((y - this.top) / this.tileHeight, this.height);
  }

  /** Where a column begins, or with a fraction a place within it. */
  // @inline
  xOf(column: f64): f64 {
    return <f64>this.left + column * this.tileWidth;
  }

  // @inline
  yOf(line: f64): f64 {
    return <f64>this.top + line * this.tileHeight;
  }

  /** The first wall of a line from `column` on. If there is none up to `last`, a column after that. */
  // @inline
  findWall(line: i32, column: i32, last: i32): i32 {
    const start = this.cells + <usize>(line * this.width);
    while (column <= last && load<u64>(start + column) == 0) column += 8;
    return column > last ? column : column + ((<i32>ctz(load<u64>(start + column))) >> 3);
  }
}

// @inline
function cellAlong(place: f64, count: i32): i32 {
  return place >= 0 ? (place < count ? <i32>place : count) : -1;
}

// @inline
export function wallGrid(): WallGrid {
  return changetype<WallGrid>(walls.grid);
}

// @inline
function cellsAlong(positions: v128, start: f32, tile: f32, count: i32): v128 {
  const cells = f32x4.mul(f32x4.sub(positions, f32x4.splat(start)), f32x4.splat(1 / tile));
  return i32x4.trunc_sat_f32x4_s(f32x4.pmin(f32x4.splat(<f32>(count - 1)), f32x4.pmax(f32x4.splat(0), cells)));
}

/** Which of four boxes, by their centres and half extents, may meet a wall of a grid that has cells. */
// @inline
export function lanesNearGrid(grid: WallGrid, x: v128, y: v128, halfX: v128, halfY: v128): i32 {
  // Eight roundings of the largest number that is involved.
  const origin = f32x4.splat(abs(grid.left) + abs(grid.top) + grid.tileWidth + grid.tileHeight);
  const sizes = f32x4.add(f32x4.add(f32x4.abs(x), f32x4.abs(y)), f32x4.add(f32x4.add(halfX, halfY), origin));
  const slop = f32x4.mul(sizes, f32x4.splat(0.000001));
  const reachX = f32x4.add(halfX, slop);
  const reachY = f32x4.add(halfY, slop);
  const first = cellsAlong(f32x4.sub(x, reachX), grid.left, grid.tileWidth, grid.width);
  const moreColumns = i32x4.sub(cellsAlong(f32x4.add(x, reachX), grid.left, grid.tileWidth, grid.width), first);
  const top = cellsAlong(f32x4.sub(y, reachY), grid.top, grid.tileHeight, grid.height);
  const bottom = cellsAlong(f32x4.add(y, reachY), grid.top, grid.tileHeight, grid.height);

  // The low two bytes of each word are a cell and the cell after it.
  const width = i32x4.splat(grid.width);
  const upper = gather(grid.cells, i32x4.add(i32x4.mul(top, width), first));
  const lower = gather(grid.cells, i32x4.add(i32x4.mul(bottom, width), first));
  const zero = i32x4.splat(0);
  const covered = v128.bitselect(i32x4.splat(0xff), i32x4.splat(0xffff), i32x4.eq(moreColumns, zero));
  const isLarge = i32x4.gt_s(i32x4.max_s(moreColumns, i32x4.sub(bottom, top)), i32x4.splat(1));
  return i32x4.bitmask(v128.or(isLarge, i32x4.ne(v128.and(v128.or(upper, lower), covered), zero)));
}
