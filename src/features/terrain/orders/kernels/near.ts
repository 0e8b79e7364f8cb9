// The last part of a way is the unit's own: A* from its spot to the unit, within a window around the spot.
import { at, getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { orders } from '../../../../generated/layout';
import { WINDOW, WINDOW_CELLS, WINDOW_STRIDE } from './format';
import { cellAt, columnOf, Graph, lineOf } from './graph';
import { stepCost } from './ground';
import { clearQueue, pop, push, queueLength } from './queue';
import { extendTrail, Trip } from './trip';

// Each cell of the window has two words in `orders.visits`: its cost, and a mark. The mark has the number of the search
// that last reached the cell, whether it is closed, and the step that led to it. The first mark counts the searches.
const CLOSED = 16;
const SEARCH = 32;
const MIDDLE = (WINDOW + 1) * WINDOW_STRIDE + WINDOW + 1;

// @inline
function visitAt(dx: i32, dy: i32): usize {
  return at(orders.visits, 2 * (MIDDLE + dy * WINDOW_STRIDE + dx));
}

function beginSearch(): i32 {
  if (getInt(orders.visits, 1) < 0) memory.fill(orders.visits, 0, 8 * WINDOW_CELLS);
  setInt(orders.visits, 1, getInt(orders.visits, 1) + SEARCH);
  clearQueue();
  return getInt(orders.visits, 1);
}

// @inline
function estimate(graph: Graph, dx: i32, dy: i32): f32 {
  const slanted = min(abs(dx), abs(dy));
  const straight = <f32>(abs(dx) - slanted) * graph.stepX + <f32>(abs(dy) - slanted) * graph.stepY;
  // A hair too high, so that of many equal ways one is followed to its end.
  return (<f32>slanted * graph.stepDiagonal + straight) * <f32>graph.cheapest * 1.001;
}

/** Follows the steps back from a cell of the window to the spot. */
function layTrail(trip: Trip, x: i32, y: i32): void {
  trip.trailLength = 0;
  while (extendTrail(trip, trip.spotCell + cellAt(x, y), getFloat(visitAt(x, y), 0)) && (x | y) != 0) {
    const step = getInt(visitAt(x, y), 1) & (CLOSED - 1);
    x -= (step % 3) - 1;
    y -= step / 3 - 1;
  }
}

/** Returns the cost of the way, and lays its trail. It is Infinity if there is none in the window. */
export function searchNear(trip: Trip): f32 {
  const graph = trip.graph;
  const spotX = columnOf(trip.spotCell);
  const spotY = lineOf(trip.spotCell);
  const endX = columnOf(trip.startCell) - spotX;
  const endY = lineOf(trip.startCell) - spotY;
  if (max(abs(endX), abs(endY)) > WINDOW) return Infinity;
  const search = beginSearch();
  setFloat(visitAt(0, 0), 0, 0);
  setInt(visitAt(0, 0), 1, search);
  for (push(0, MIDDLE); queueLength() > 0;) {
    const place = pop();
    const x = (place & (WINDOW_STRIDE - 1)) - WINDOW - 1;
    const y = <i32>(<u32>place / WINDOW_STRIDE) - WINDOW - 1;
    const visit = visitAt(x, y);
    if ((getInt(visit, 1) & CLOSED) != 0) continue;
    setInt(visit, 1, getInt(visit, 1) | CLOSED);
    if (x == endX && y == endY) {
      layTrail(trip, x, y);
      return getFloat(visit, 0);
    }
    for (let dy = -1, step = 0; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++, step++) {
        const next = visitAt(x + dx, y + dy);
        const mark = getInt(next, 1) & -CLOSED;
        if (mark == search + CLOSED || max(abs(x + dx), abs(y + dy)) > WINDOW) continue;
        const cost = getFloat(visit, 0) + stepCost(graph, spotX + x, spotY + y, dx, dy);
        if (cost >= (mark == search ? getFloat(next, 0) : Infinity)) continue;
        setFloat(next, 0, cost);
        setInt(next, 1, search + step);
        push(cost + estimate(graph, endX - x - dx, endY - y - dy), place + dy * WINDOW_STRIDE + dx);
      }
    }
  }
  return Infinity;
}
