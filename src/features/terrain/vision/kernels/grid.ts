// The grid that sight is kept on, and its planes of bits.
import { vision } from '../../../../generated/layout';

const NO_CELL = -1;

/** JavaScript knows these numbers by the constants in format.ts. */
@unmanaged
export class SightGrid {
  columns: f32;
  lines: f32;
  left: f32;
  top: f32;
  cellWidth: f32;
  cellHeight: f32;

  // @inline
  get width(): i32 {
    return <i32>this.columns;
  }

  // @inline
  get height(): i32 {
    return <i32>this.lines;
  }

  // @inline
  get lineBytes(): i32 {
    return ((this.width + 63) >> 6) << 3;
  }

  /** The address of a line in an array of planes. */
  // @inline
  lineIn(planes: usize, team: i32, line: i32): usize {
    return planes + <usize>((team * this.height + line) * this.lineBytes);
  }

  // @inline
  columnAt(x: f64): i32 {
    const place = (x - this.left) / this.cellWidth;
    return place >= 0 && place < this.columns ? <i32>place : NO_CELL;
  }

  // @inline
  lineAt(y: f64): i32 {
    const place = (y - this.top) / this.cellHeight;
    return place >= 0 && place < this.lines ? <i32>place : NO_CELL;
  }
}

// @inline
export function sightGrid(): SightGrid {
  return changetype<SightGrid>(vision.shape);
}

// @inline
export function bitIn(line: usize, column: i32): i32 {
  return ((<i32>load<u8>(line + <usize>(column >> 3))) >> (column & 7)) & 1;
}

/** Those of the teams `asked` whose plane has the cell at a point. */
// @inline
export function teamsWith(planes: usize, asked: i32, x: f64, y: f64): i32 {
  const grid = sightGrid();
  const column = grid.columnAt(x);
  const line = grid.lineAt(y);
  let teams = 0;
  for (asked = (column | line) < 0 ? 0 : asked & ((1 << vision.teams) - 1); asked != 0; asked &= asked - 1) {
    teams |= bitIn(grid.lineIn(planes, ctz(asked), line), column) << ctz(asked);
  }
  return teams;
}

export function teamsSeeing(asked: i32, x: f64, y: f64): i32 {
  return teamsWith(vision.seen, asked, x, y);
}

export function teamsHavingExplored(asked: i32, x: f64, y: f64): i32 {
  return teamsWith(vision.explored, asked, x, y);
}
