// What one viewer sees, by shadow casting. A cell is seen if its middle is less than the range from the middle of the
// viewer's cell, and the line between the two touches no wall.
//
// The rays that leave the viewer upward, and those that leave it downward, are followed line by line as fans. A fan is
// an open interval of slopes, in columns to a line. Each gap between walls narrows it, and several gaps split it. Whole
// runs of cells are found and painted with bit operations, so a line costs about the same however long it is.
import { getInt, setInt } from '../../../../core/kernels/rows';
import { vision } from '../../../../generated/layout';
import { bitIn, sightGrid } from './grid';

/** Less than the gap between any two different slopes, and more than their rounding. */
const TOUCH: f64 = 1e-9;
const ALL: u64 = <u64>-1;
// Sixty-four cells of one kind.
const OPEN: u64 = 0;
const WALL = ALL;

/** The range that `vision.halfWidths` is for, and how many lines that reaches. */
let tableRange: f32 = 0;
let tableLines = 0;

// The viewer in hand, and the half of its disc. Lines count away from the viewer.
let home = 0;
let lastColumn = 0;
let homeWalls: usize = 0;
let homeFound: usize = 0;
/** From one line's address to the next one's. */
let lineStep = 0;
let firstPainted = 0;
let lastPainted = 0;

/** Call it once the grid may have changed. */
export function forgetTable(): void {
  tableRange = 0;
}

function fillTable(range: f32): void {
  const grid = sightGrid();
  tableRange = range;
  for (tableLines = 0; tableLines < grid.height; tableLines++) {
    const down = <f64>tableLines * grid.cellHeight;
    if (down >= range) break;
    const across = sqrt(<f64>range * range - down * down) / grid.cellWidth;
    setInt(vision.halfWidths, tableLines, <i32>ceil(min<f64>(across, grid.columns)) - 1);
  }
}

/** The first column from `from` on whose bit differs from those of `skipped`, or one past `to`. */
// @inline
function skip(skipped: u64, line: usize, from: i32, to: i32): i32 {
  for (; from <= to; from += 56) {
    const bits = ((load<u64>(line + <usize>(from >> 3)) ^ skipped) >> (from & 7)) & 0xffffffffffffff;
    if (bits != 0) return min(from + <i32>ctz(bits), to + 1);
  }
  return to + 1;
}

/** Other threads paint the same words, but only ever add bits, so the order does not matter. */
// @inline
export function paint(line: usize, from: i32, to: i32): void {
  for (; from <= to; from = (from | 63) + 1) {
    const word = line + <usize>((from >> 6) << 3);
    const bits = (ALL << (from & 63)) & (ALL >> (63 - (min(to, from | 63) & 63)));
    if ((load<u64>(word) & bits) != bits) atomic.or<u64>(word, bits);
  }
}

// @inline
function lesser(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
}

// @inline
function greater(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}

/** Follows a fan from the near edge of a line on. */
function followFan(line: i32, low: f64, high: f64): void {
  for (; line <= lastPainted && low < high; line++) {
    const walls = homeWalls + <usize>(line * lineStep);
    const near = <f64>line - 0.5;
    const far = <f64>line + 0.5;
    const half = getInt(vision.halfWidths, line);
    const from = max(home + <i32>greater(floor(lesser(low * near, low * far) + 0.5), -half), 0);
    const to = min(home + <i32>lesser(ceil(greater(high * near, high * far) - 0.5), half), lastColumn);
    let nextLow: f64 = 0;
    let nextHigh: f64 = 0;
    for (let start = skip(WALL, walls, from, to); start <= to;) {
      const end = skip(OPEN, walls, start, to);
      const left = <f64>(start - home) - 0.5;
      const right = <f64>(end - home) - 0.5;
      const enteringLow = greater(low, left / near);
      const enteringHigh = lesser(high, right / near);
      if (line >= firstPainted) {
        const first = home + <i32>floor(enteringLow * line + TOUCH) + 1;
        const last = home + <i32>ceil(enteringHigh * line - TOUCH) - 1;
        paint(homeFound + <usize>(line * lineStep), max(first, start), min(last, end - 1));
      }
      if (nextLow < nextHigh) followFan(line + 1, nextLow, nextHigh);
      nextLow = greater(enteringLow, left / far);
      nextHigh = lesser(enteringHigh, right / far);
      start = skip(WALL, walls, end + 1, to);
    }
    low = nextLow;
    high = nextHigh;
  }
}

/** `low` and `high` are the fan that the viewer's own line lets out. Until a wall is met, whole lines are painted. */
function castHalf(isOpen: bool, isBlocked: bool, low: f64, high: f64): void {
  let line = isBlocked ? 1 : firstPainted;
  for (; isOpen && line <= lastPainted; line++) {
    const half = getInt(vision.halfWidths, line);
    const from = max(home - half, 0);
    const to = min(home + half, lastColumn);
    if (isBlocked && skip(OPEN, homeWalls + <usize>(line * lineStep), from, to) <= to) break;
    if (line >= firstPainted) paint(homeFound + <usize>(line * lineStep), from, to);
  }
  followFan(line, low, high);
}

/** Paints what a viewer sees of the lines from `top` to `bottom`. One that stands on a wall sees over all walls. */
export function cast(team: i32, column: i32, line: i32, range: f32, top: i32, bottom: i32, hasWalls: bool): void {
  const grid = sightGrid();
  if (range != tableRange) fillTable(range);
  home = column;
  lastColumn = grid.width - 1;
  homeWalls = grid.lineIn(vision.blocking, 0, line);
  homeFound = grid.lineIn(vision.found, team, line);
  const isBlocked = hasWalls && !bitIn(homeWalls, column);

  const from = max(column - getInt(vision.halfWidths, 0), 0);
  const to = min(column + getInt(vision.halfWidths, 0), lastColumn);
  let start = from;
  let end = to + 1;
  if (isBlocked) {
    end = skip(OPEN, homeWalls, column, to);
    for (let wall = from; (wall = skip(OPEN, homeWalls, wall, column)) < column;) start = ++wall;
  }
  if (top <= line && line <= bottom) paint(homeFound, start, end - 1);

  for (let down = -1; down <= 1; down += 2) {
    lineStep = down * grid.lineBytes;
    firstPainted = max(down > 0 ? top - line : line - bottom, 1);
    lastPainted = min(down > 0 ? bottom - line : line - top, tableLines - 1);
    if (firstPainted > lastPainted) continue;
    castHalf(start == from && end > to, isBlocked, 2 * (start - column) - 1, 2 * (end - column) - 1);
  }
}
