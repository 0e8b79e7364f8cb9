// Steps and straight lines over a graph's cells. A point is a vector of x and y, in cells.
import { BLOCKED } from '../../navigation/kernels/format';
import { columnOf, costAt, Graph, indexAt, lineOf } from './graph';

// @inline
export function point(x: f32, y: f32): v128 {
  return f32x4(x, y, 0, 0);
}

// @inline
export function xOf(point: v128): f32 {
  return f32x4.extract_lane(point, 0);
}

// @inline
export function yOf(point: v128): f32 {
  return f32x4.extract_lane(point, 1);
}

// @inline
export function centreOf(cell: i32): v128 {
  return point(<f32>columnOf(cell) + 0.5, <f32>lineOf(cell) + 0.5);
}

// @inline
export function fromWorld(graph: Graph, x: f32, y: f32): v128 {
  return point((x - graph.left) / graph.tileWidth, (y - graph.top) / graph.tileHeight);
}

// @inline
export function toWorld(graph: Graph, at: v128): v128 {
  return point(graph.left + xOf(at) * graph.tileWidth, graph.top + yOf(at) * graph.tileHeight);
}

/** In the scale of CELL_LENGTH. */
// @inline
export function lengthBetween(graph: Graph, from: v128, to: v128): f32 {
  const x = (xOf(to) - xOf(from)) * graph.stepX;
  const y = (yOf(to) - yOf(from)) * graph.stepY;
  return sqrt<f32>(x * x + y * y);
}

/** The cost of a step to one of the eight cells around an open one. It cuts no corner of a wall or of dearer ground. */
// @inline
export function stepCost(graph: Graph, column: i32, line: i32, dx: i32, dy: i32): f32 {
  const other = costAt(graph, column + dx, line + dy);
  const mean = <f32>(costAt(graph, column, line) + other) * 0.5;
  if (dx == 0 || dy == 0) return other == BLOCKED ? Infinity : mean * (dy == 0 ? graph.stepX : graph.stepY);
  const beside = max(costAt(graph, column + dx, line), costAt(graph, column, line + dy));
  if (max(other, beside) == BLOCKED) return Infinity;
  return (<f32>beside > mean ? <f32>beside : mean) * graph.stepDiagonal;
}

/** Whether none of the nine cells around and at this one is blocked. */
// @inline
export function isInTheOpen(graph: Graph, cell: i32): bool {
  const middle = graph.costs + indexAt(graph, columnOf(cell) - 1, lineOf(cell));
  const worst = i8x16.max_u(
    v128.load(middle),
    i8x16.max_u(v128.load(middle - graph.stride), v128.load(middle + graph.stride)),
  );
  return (i8x16.bitmask(i8x16.eq(worst, i8x16.splat(<i8>BLOCKED))) & 7) == 0;
}

/** A steep line is first tried in bands of this many lines of cells, by the box around each band's part of it. */
const BAND = 8;

/** Whether some lines of cells, from `start` on, have no cell above the limit between two columns. */
// @inline
function isBandClear(start: usize, lineStep: i32, lines: i32, columns: v128, limits: v128): bool {
  const last = i32x4.extract_lane(columns, 1);
  for (let column = i32x4.extract_lane(columns, 0); column <= last; column += 16) {
    let worst = limits;
    for (let i = 0; i < lines; i++) worst = i8x16.max_u(worst, v128.load(start + <usize>(column + i * lineStep)));
    const over = i8x16.bitmask(i8x16.ne(worst, limits));
    if (over != 0 && ctz(over) <= last - column) return false;
  }
  return true;
}

/**
 * Whether a box with the half sides `margin` moves from one point on the map to another over no cell above `limit`.
 * Navigation's `Ground.isClear` asks the same of the live map, for any radius. This is the planner's inner loop, so it
 * reads the graph's copy, whose costs are already widened for one size of unit, sixteen cells at a time.
 */
export function isClear(graph: Graph, from: v128, to: v128, margin: v128, limit: i32): bool {
  const rise = abs(yOf(to) - yOf(from));
  const slope = (xOf(to) - xOf(from)) / (rise + 0.000001);
  const sign = yOf(to) < yOf(from) ? -1 : 1;
  const ahead = <f32>sign * yOf(margin);
  const firstLine = <i32>floor(yOf(from) - ahead);
  const lineCount = abs(<i32>floor(yOf(to) + ahead) - firstLine) + 1;
  const lineStep = sign * graph.stride;
  const origin = f32x4.splat(xOf(from));
  const lowest = f32x4.pmin(origin, f32x4.splat(xOf(to)));
  const highest = f32x4.pmax(origin, f32x4.splat(xOf(to)));
  // The 1 counts the border, and makes rounding toward zero round down.
  const sides = point(1 - xOf(margin), 1 + xOf(margin));
  const limits = i8x16.splat(<i8>limit);
  // How far the centre has gone in y when the box enters a band and when it leaves it, with the leftmost first.
  const edge = <f32>sign * (<f32>(firstLine + <i32>(sign < 0)) - yOf(from));
  const leaving = slope < 0 ? point(1, 0) : point(0, 1);
  const first = f32x4.add(f32x4.splat(edge - yOf(margin)), f32x4.mul(leaving, f32x4.splat(yOf(margin) * 2)));
  const start = graph.costs + indexAt(graph, -1, firstLine);
  for (let line = 0, singlesEnd = abs(slope) < 2 ? 0 : lineCount; line < lineCount;) {
    const lines = line < singlesEnd || lineCount - line < BAND ? 1 : BAND;
    const gone = f32x4.add(f32x4.add(first, f32x4.splat(<f32>line)), f32x4.mul(leaving, f32x4.splat(<f32>lines)));
    const xs = f32x4.pmin(highest, f32x4.pmax(lowest, f32x4.add(origin, f32x4.mul(gone, f32x4.splat(slope)))));
    const columns = i32x4.trunc_sat_f32x4_s(f32x4.add(xs, sides));
    const cells = start + <usize>(line * lineStep);
    if (lines == 1 && !isBandClear(cells, lineStep, 1, columns, limits)) return false;
    if (lines == 1 || isBandClear(cells, lineStep, BAND, columns, limits)) line += lines;
    else singlesEnd = line + BAND;
  }
  return true;
}
