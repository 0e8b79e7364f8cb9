// The unit that a thread is planning for: where it is and where it goes, as points at which it fits between the walls,
// and the aim that has been found for it.
import { getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { orders } from '../../../../generated/layout';
import { BLOCKED } from '../../navigation/kernels/format';
import { TRAIL_CELLS } from './format';
import { CELL_LENGTH, cellAt, costAt, costOf, Graph, labelOf, NONE } from './graph';
import { centreOf, isClear, isInTheOpen, lengthBetween, point, xOf, yOf } from './ground';

/** Lines are tried with a little less than the unit's size, so that one which touches a wall can walk along it. */
const SLIMMER: f32 = 0.95;

@unmanaged
export class Trip {
  start: v128;
  spot: v128;
  /** How far the unit reaches beyond the block that its cell stands for. */
  margin: v128;
  aim: v128;
  /** The cost of the way on from the aim. */
  beyond: f32;
  graph: Graph;
  startCell: i32;
  spotCell: i32;
  anchor: i32;
  reach: f32;
  /** The next cells of the way are in `orders.trail`, each with the cost from there on. */
  trailLength: i32;
}

/** The point of an open cell that is nearest to `to`, of those at which the unit fits. */
export function fitInto(trip: Trip, cell: i32, to: v128): v128 {
  const graph = trip.graph;
  const centre = centreOf(cell);
  const room = f32x4.sub(f32x4.splat(0.5), trip.margin);
  const inside = f32x4.pmin(f32x4.add(centre, f32x4.splat(0.5)), f32x4.pmax(f32x4.sub(centre, f32x4.splat(0.5)), to));
  const inset = f32x4.pmin(f32x4.add(centre, room), f32x4.pmax(f32x4.sub(centre, room), to));
  if (isInTheOpen(graph, cell) || hasRoom(trip, inside, inside, BLOCKED - 1)) return inside;
  let best = inset;
  for (let axis = 0; axis < 2; axis++) {
    const other = axis == 0 ? point(xOf(inset), yOf(inside)) : point(xOf(inside), yOf(inset));
    const isNearer = lengthBetween(graph, other, to) < lengthBetween(graph, best, to);
    if (isNearer && hasRoom(trip, other, other, BLOCKED - 1)) best = other;
  }
  return best;
}

// @inline
export function hasRoom(trip: Trip, from: v128, to: v128, limit: i32): bool {
  return isClear(trip.graph, from, to, f32x4.mul(trip.margin, f32x4.splat(SLIMMER)), limit);
}

/** The nearest open cell to a point on the map, within `limit`, or NONE. Unless `label` is NONE, the cell must have it. */
export function nearestOpen(graph: Graph, to: v128, label: i32, limit: f32): i32 {
  const homeX = min(<i32>xOf(to), graph.width - 1);
  const homeY = min(<i32>yOf(to), graph.height - 1);
  const rings = max(graph.width, graph.height);
  let best = NONE;
  for (let ring = 0; ring < rings && <f32>(ring - 1) * CELL_LENGTH < limit; ring++) {
    for (let line = max(homeY - ring, 0); line <= min(homeY + ring, graph.height - 1); line++) {
      const step = abs(line - homeY) == ring ? 1 : 2 * ring;
      for (let column = homeX - ring; column <= homeX + ring; column += step) {
        if (<u32>column >= <u32>graph.width || costAt(graph, column, line) == BLOCKED) continue;
        const corner = point(<f32>column, <f32>line);
        const gap = lengthBetween(graph, to, f32x4.pmin(f32x4.add(corner, f32x4.splat(1)), f32x4.pmax(corner, to)));
        if (gap >= limit || (label != NONE && labelOf(graph, cellAt(column, line)) != label)) continue;
        best = cellAt(column, line);
        if (ring == 0) return best;
        limit = gap;
      }
    }
  }
  return best;
}

/** Whether the unit can walk straight to a point for no more than `cost`. */
export function isShortCut(trip: Trip, to: v128, cost: f32): bool {
  const graph = trip.graph;
  // Costs are counted between the centres of cells, and the unit is seldom at one.
  const slack = <f32>costOf(graph, trip.startCell) * (lengthBetween(graph, trip.start, centreOf(trip.startCell)) + 1);
  const rate = (cost + slack) / (lengthBetween(graph, trip.start, to) + 0.01);
  return hasRoom(trip, trip.start, to, rate < <f32>BLOCKED ? max(<i32>rate, graph.cheapest) : BLOCKED - 1);
}

/** Returns whether the trail has room for more. */
// @inline
export function extendTrail(trip: Trip, cell: i32, beyond: f32): bool {
  setInt(orders.trail, 2 * trip.trailLength, cell);
  setFloat(orders.trail, 2 * trip.trailLength + 1, beyond);
  return ++trip.trailLength < TRAIL_CELLS;
}

/** Aims as far along the trail as the unit can walk straight. It can reach the first cell, and its whole way costs `total`. */
export function aimAlongTrail(trip: Trip, total: f32): void {
  let good = 0;
  for (let bad = trip.trailLength; bad - good > 1;) {
    const middle = (good + bad) >> 1;
    const cost = total - getFloat(orders.trail, 2 * middle + 1);
    if (isShortCut(trip, centreOf(getInt(orders.trail, 2 * middle)), cost)) good = middle;
    else bad = middle;
  }
  // A step onto dearer ground is never a short cut, but from its own cell the unit must take it.
  if (good == 0 && trip.trailLength > 1 && getInt(orders.trail, 0) == trip.startCell) {
    const next = getInt(orders.trail, 2);
    const limit = max(costOf(trip.graph, trip.startCell), costOf(trip.graph, next));
    const isCentred = lengthBetween(trip.graph, trip.start, centreOf(trip.startCell)) < CELL_LENGTH / 4;
    good = <i32>hasRoom(trip, trip.start, centreOf(next), isCentred ? BLOCKED - 1 : limit);
  }
  trip.aim = centreOf(getInt(orders.trail, 2 * good));
  trip.beyond = getFloat(orders.trail, 2 * good + 1);
}
