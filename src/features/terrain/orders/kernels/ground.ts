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

/** Whether a box with the half sides `margin` moves from one point on the map to another over no cell above `limit`. */
export function isClear(graph: Graph, from: v128, to: v128, margin: v128, limit: i32): bool {
  const marginX = xOf(margin);
  const rise = abs(yOf(to) - yOf(from));
  const slope = (xOf(to) - xOf(from)) / (rise > 0.0001 ? rise : 0.0001);
  const sign = yOf(to) < yOf(from) ? -1 : 1;
  const ahead = <f32>sign * yOf(margin);
  const firstLine = <i32>floor(yOf(from) - ahead);
  const lowest = f32x4.pmin(f32x4.splat(xOf(from)), f32x4.splat(xOf(to)));
  const highest = f32x4.pmax(f32x4.splat(xOf(from)), f32x4.splat(xOf(to)));
  const limits = i8x16.splat(<i8>limit);
  // How far the centre has gone in y when the box enters the line in hand, and when it leaves it.
  const edge = <f32>sign * (<f32>(firstLine + <i32>(sign < 0)) - yOf(from));
  const enters = edge - yOf(margin);
  const leaves = edge + 1 + yOf(margin);
  let gone = slope < 0 ? point(leaves, enters) : point(enters, leaves);
  let line = graph.costs + indexAt(graph, 0, firstLine) - 1;
  for (let left = abs(<i32>floor(yOf(to) + ahead) - firstLine); left >= 0; left--) {
    const xs = f32x4.add(f32x4.splat(xOf(from)), f32x4.mul(gone, f32x4.splat(slope)));
    const within = rise > 0.0001 ? f32x4.pmin(highest, f32x4.pmax(lowest, xs)) : point(xOf(lowest), xOf(highest));
    // The 1 makes rounding toward zero round down.
    const columns = i32x4.trunc_sat_f32x4_s(f32x4.add(within, point(1 - marginX, 1 + marginX)));
    const last = i32x4.extract_lane(columns, 1);
    for (let column = i32x4.extract_lane(columns, 0); column <= last; column += 16) {
      const over = i8x16.bitmask(i8x16.gt_u(v128.load(line + <usize>column), limits));
      if (over != 0 && ctz(over) <= last - column) return false;
    }
    line += <usize>(sign * graph.stride);
    gone = f32x4.add(gone, f32x4.splat(1));
  }
  return true;
}
