// Choosing a unit's next aim. A plan follows from the map, the unit and its last plan alone, whatever the caches hold.
import { getFloat, getFour, getInt, lanesOf, setFloat, setInt, setLanes } from '../../../../core/kernels/rows';
import { MoveTo, OrderPlan, orders, tilemap, Transform } from '../../../../generated/layout';
import { BLOCKED } from '../../navigation/kernels/format';
import { floatOf, laneOf, radiiOf } from '../../navigation/kernels/lanes';
import { aimAlongRoute, findRoute, routeCost } from './far';
import { GOING, MAX_SIZE, NEW_ORDER, PLAN_ROWS, RESTING, SECTOR, STRANDED, UNPLANNED, WINDOW } from './format';
import { CELL_LENGTH, cellAt, columnOf, costAt, costOf, Graph, graphAt, labelOf, lineOf, NONE } from './graph';
import { centreOf, fromWorld, lengthBetween, point, toWorld, xOf, yOf } from './ground';
import { searchNear } from './near';
import { areAtRest, hasTurn, steerFour } from './steer';
import { aimAlongTrail, fitInto, hasRoom, isShortCut, nearestOpen, Trip } from './trip';

/** From this distance on, a unit searches for its own way. */
const NEAR: f32 = 36 * CELL_LENGTH;
/** That search steps in eight directions, so it overstates a length by up to this factor. */
const NEAR_EXCESS: f32 = 1.1;
/** A place in a wall may be reached from a side that is this much further away than its nearest side. */
const OTHER_SIDE: f32 = 2 * CELL_LENGTH;

// @inline
function clampToMap(graph: Graph, at: v128): v128 {
  return f32x4.pmin(point(<f32>graph.width, <f32>graph.height), f32x4.pmax(f32x4.splat(0), at));
}

/** Finds the open cell for a place, and returns false if the unit has no way there. */
function findSpot(trip: Trip, place: v128): bool {
  const graph = trip.graph;
  const label = labelOf(graph, trip.startCell);
  let cell = nearestOpen(graph, place, NONE, Infinity);
  if (labelOf(graph, cell) != label) {
    const gap = lengthBetween(graph, place, fitInto(trip, cell, place));
    if (costAt(graph, <i32>xOf(place), <i32>yOf(place)) != BLOCKED) return false;
    cell = nearestOpen(graph, place, label, gap + OTHER_SIDE * <f32>max(graph.spanX, graph.spanY));
    if (cell == NONE) return false;
  }
  trip.spotCell = cell;
  trip.spot = fitInto(trip, cell, place);
  return true;
}

// @inline
function aimAtSpot(trip: Trip): bool {
  trip.aim = trip.spot;
  trip.beyond = 0;
  return true;
}

// @inline
function isInLastSector(trip: Trip): bool {
  const offset = trip.startCell - (trip.spotCell & ~cellAt(SECTOR - 1, SECTOR - 1));
  return max(columnOf(offset), lineOf(offset)) <= SECTOR;
}

/** Returns false if a cache is full. */
function findAim(trip: Trip, isNear: bool): bool {
  const graph = trip.graph;
  if (trip.startCell == trip.spotCell) {
    aimAtSpot(trip);
    if (!hasRoom(trip, trip.start, trip.spot, BLOCKED - 1)) trip.aim = centreOf(trip.spotCell);
    return true;
  }
  if (hasRoom(trip, trip.start, trip.spot, graph.cheapest)) return aimAtSpot(trip);
  const cost: f32 = isNear ? searchNear(trip) : Infinity;
  // No way that leaves the window can be shorter than this.
  const detour = CELL_LENGTH * 2 * <f32>WINDOW - lengthBetween(graph, trip.start, trip.spot);
  if (cost == Infinity || (cost > detour * <f32>graph.cheapest && labelOf(graph, trip.spotCell) >= 0)) {
    // Its cost can be compared with that of the search only if the route leads to the spot itself.
    if (isNear && trip.anchor != trip.spotCell) trip.reach = 0;
    const route = isNear ? findRoute(trip, -1) : findRoute(trip);
    if (route == 0) return false;
    if (routeCost() * NEAR_EXCESS < cost) return aimAlongRoute(trip, route);
  }
  if (isShortCut(trip, trip.spot, cost)) return aimAtSpot(trip);
  aimAlongTrail(trip, cost);
  return true;
}

/** Costs are estimates, so a unit could turn to and fro between two ways. It gives up an aim only for a better one. */
function keepBetterAim(trip: Trip, row: i32): void {
  const graph = trip.graph;
  const aim = clampToMap(graph, fromWorld(graph, getFloat(OrderPlan.aimX, row), getFloat(OrderPlan.aimY, row)));
  const beyond = getFloat(OrderPlan.beyond, row) * graph.scale;
  const length = lengthBetween(graph, trip.start, aim);
  const cost = costOf(graph, trip.startCell);
  const gain = beyond - trip.beyond + <f32>cost * (length - lengthBetween(graph, trip.start, trip.aim));
  if (trip.beyond == 0 || !(length > CELL_LENGTH && gain < 0) || !hasRoom(trip, trip.start, aim, cost)) return;
  trip.aim = aim;
  trip.beyond = beyond;
}

function setAim(row: i32, phase: i32, aim: v128, beyond: f32): void {
  const dx = xOf(aim) - getFloat(Transform.x, row);
  const dy = yOf(aim) - getFloat(Transform.y, row);
  const distance = sqrt<f32>(dx * dx + dy * dy);
  const cell = min(load<f32>(tilemap.tileWidth), load<f32>(tilemap.tileHeight));
  if (getInt(OrderPlan.phase, row) != GOING) setInt(OrderPlan.stalled, row, 0);
  setInt(OrderPlan.phase, row, phase);
  setFloat(OrderPlan.aimX, row, xOf(aim));
  setFloat(OrderPlan.aimY, row, yOf(aim));
  setFloat(OrderPlan.lineX, row, distance > 0 ? dx / distance : 0);
  setFloat(OrderPlan.lineY, row, distance > 0 ? dy / distance : 0);
  setFloat(OrderPlan.beyond, row, beyond);
  setFloat(OrderPlan.nearest, row, isFinite(distance) ? distance : 0);
  // It looks again more and more often as it nears a corner, and so rounds it.
  setFloat(OrderPlan.turnAt, row, distance > 2 * cell ? distance / 3 : distance > cell / 2 ? distance - cell / 2 : 0);
}

function strand(row: i32): bool {
  const x = getFloat(Transform.x, row);
  const y = getFloat(Transform.y, row);
  setAim(row, STRANDED, isFinite(x + y) ? point(x, y) : point(0, 0), 0);
  return true;
}

/** Returns false, having changed nothing, if a cache is full. */
function planWay(trip: Trip, row: i32, radius: f32, isNew: bool, isCurrent: bool): bool {
  const graph = trip.graph;
  const position = fromWorld(graph, getFloat(Transform.x, row), getFloat(Transform.y, row));
  const place = fromWorld(graph, getFloat(MoveTo.x, row), getFloat(MoveTo.y, row));
  if (graph.cheapest == BLOCKED || !isFinite(xOf(position) + yOf(position) + xOf(place) + yOf(place)))
    return strand(row);
  const beyondBlock = point(<f32>(graph.spanX - 1) / 2, <f32>(graph.spanY - 1) / 2);
  const margin = f32x4.sub(point(radius / graph.tileWidth, radius / graph.tileHeight), beyondBlock);
  trip.margin = f32x4.pmin(f32x4.splat(0.499), f32x4.pmax(f32x4.splat(0.02), margin));
  trip.startCell = nearestOpen(graph, clampToMap(graph, position), NONE, Infinity);
  trip.start = fitInto(trip, trip.startCell, position);
  const isOutside = lengthBetween(graph, position, trip.start) > radius * graph.scale + CELL_LENGTH / 8;
  const hasWay = findSpot(trip, clampToMap(graph, place));
  if (!hasWay && !isOutside) return strand(row);

  // A place at which the unit fits is kept to the bit.
  let spot = point(getFloat(MoveTo.x, row), getFloat(MoveTo.y, row));
  if (hasWay && lengthBetween(graph, place, trip.spot) > 0) spot = toWorld(graph, trip.spot);
  const hasSameSpot = xOf(spot) == getFloat(OrderPlan.spotX, row) && yOf(spot) == getFloat(OrderPlan.spotY, row);
  const phase = getInt(OrderPlan.phase, row);
  const isAtRest = phase == RESTING && laneOf(areAtRest(row & ~3, f32x4.splat(radius)), row & 3) != 0;
  if (isAtRest && hasSameSpot && !isOutside) return true;

  const wasNear = !isNew && getInt(OrderPlan.isNear, row) != 0;
  let isNear = false;
  trip.anchor = getInt(OrderPlan.anchor, row);
  trip.reach = isCurrent ? getFloat(OrderPlan.reach, row) : 0;
  if (isOutside) {
    trip.aim = centreOf(trip.startCell);
    trip.beyond = Infinity;
  } else {
    isNear = wasNear || lengthBetween(graph, trip.start, trip.spot) <= NEAR || isInLastSector(trip);
    if (!findAim(trip, isNear)) return false;
    if (isCurrent && phase == GOING && isNear == wasNear) keepBetterAim(trip, row);
  }
  const isLast = lengthBetween(graph, trip.aim, trip.spot) == 0 && !isOutside;
  setAim(row, GOING, isLast ? spot : toWorld(graph, trip.aim), min<f32>(trip.beyond / graph.scale, 1e30));
  if (isNew) setInt(OrderPlan.stalled, row, 0);
  setFloat(OrderPlan.spotX, row, xOf(spot));
  setFloat(OrderPlan.spotY, row, yOf(spot));
  setInt(OrderPlan.anchor, row, trip.anchor);
  setFloat(OrderPlan.reach, row, trip.reach);
  setInt(OrderPlan.isNear, row, <i32>isNear);
  return true;
}

function plan(slot: i32, row: i32, isNew: bool): bool {
  const trip = changetype<Trip>(orders.trip);
  const radius = floatOf(radiiOf(row & ~3), row & 3);
  const revision = load<i32>(tilemap.revision);
  const isCurrent = !isNew && getInt(OrderPlan.revision, row) == revision && getFloat(OrderPlan.radius, row) == radius;
  trip.graph = graphAt(max(slot, 0));
  if (!(slot == NONE ? strand(row) : planWay(trip, row, radius, isNew, isCurrent))) return false;
  setInt(OrderPlan.placeX, row, getInt(MoveTo.x, row));
  setInt(OrderPlan.placeY, row, getInt(MoveTo.y, row));
  setFloat(OrderPlan.radius, row, radius);
  setInt(OrderPlan.revision, row, revision);
  return true;
}

/** A unit whose new order must wait for its turn stands, unless its place has barely moved, as that of a chaser does. */
function waitForTurn(row: i32): void {
  const dx = abs(getFloat(MoveTo.x, row) - getFloat(OrderPlan.placeX, row)) / load<f32>(tilemap.tileWidth);
  const dy = abs(getFloat(MoveTo.y, row) - getFloat(OrderPlan.placeY, row)) / load<f32>(tilemap.tileHeight);
  if (!(dx + dy < 2) || getInt(OrderPlan.phase, row) != GOING) setInt(OrderPlan.phase, row, UNPLANNED);
}

/**
 * Plans for the due units of one size, and steers them. `slot` is their graph, or NONE if there is no map. The low byte
 * of `turns` is the tick's number, and the rest is how many ticks the new orders are spread over.
 */
export function planUnits(item: i32, size: i32, slot: i32, turns: i32): void {
  for (let row = item * PLAN_ROWS; row < (item + 1) * PLAN_ROWS; row += 4) {
    const lanes = i32x4.eq(v128.and(getFour(orders.due, row), i32x4.splat(MAX_SIZE)), i32x4.splat(size));
    let done = 0;
    for (let left = i32x4.bitmask(lanes); left != 0; left &= left - 1) {
      const unit = row + ctz(left);
      const isNew = (getInt(orders.due, unit) & NEW_ORDER) != 0;
      if (isNew && !hasTurn(row, turns & 255, turns >> 8)) waitForTurn(unit);
      else if (!plan(slot, unit, isNew)) break;
      done |= left & -left;
    }
    if (done != 0) {
      const steered = lanesOf(done);
      steerFour(row, steered, radiiOf(row));
      setLanes(orders.due, row, i32x4.splat(0), steered);
    }
    if (done != i32x4.bitmask(lanes)) return;
  }
}
