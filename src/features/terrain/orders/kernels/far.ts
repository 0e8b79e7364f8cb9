// A long way follows a shared route from portal to portal. The unit aims at the furthest of the next few portals that
// it can walk straight to, and then on along the small field that leads to the one after.
import { at, getFloat, getFour, getInt, setInt } from '../../../../core/kernels/rows';
import { orders } from '../../../../generated/layout';
import { costsAt, fieldsOf, placeOf } from './fields';
import { SECTOR, SECTOR_SHIFT, TRAIL_CELLS } from './format';
import { CELL_LENGTH, cellAt, columnOf, cornerOf, crossingsFrom, Graph, lineOf, sectorAt } from './graph';
import { sectorBeyond, sectorOf } from './graph';
import { centreOf, lengthBetween, stepCost, xOf, yOf } from './ground';
import { anchorFor, canAnchor, lowestOf, routeTo } from './routes';
import { aimAlongTrail, extendTrail, hasRoom, isShortCut, Trip } from './trip';

/** The share of its length that a way may lose, at worst, by using a shared anchor. */
const ANCHOR_LOSS: f32 = 0.08;
/** A unit looks at portals until one is this far away, or until it has this many. */
const LOOK_AHEAD: f32 = 40 * CELL_LENGTH;
const MOST_HOPS = 6;
/** A portal this far away is aim enough, since the unit looks again well before it gets there. */
const FAR_ENOUGH: f32 = 24 * CELL_LENGTH;

/** One of the next portals, and the sector that is crossed to get there. */
@unmanaged
class Hop {
  sector: i32;
  /** Among that sector's portals. */
  index: i32;
  cell: i32;
  /** The cost from the portal on, and from the start of the hop on. */
  beyond: f32;
  total: f32;
}

// @inline
function hopAt(number: i32): Hop {
  return changetype<Hop>(orders.chain + <usize>number * offsetof<Hop>());
}

/** Makes `hop` go to the best of a sector's portals, given the costs to each, if that is better than what it has. */
function improveHop(graph: Graph, hop: Hop, route: usize, sector: i32, costs: usize): void {
  const record = sectorAt(graph, sector);
  for (let group = 0; group < record.groups; group++) {
    const totals = f32x4.add(getFour(costs, 4 * group), getFour(route, record.slotOf(group)));
    const lowest = lowestOf(totals);
    if (lowest >= hop.total) continue;
    const lane = ctz(i32x4.bitmask(f32x4.eq(totals, f32x4.splat(lowest))));
    hop.sector = sector;
    hop.index = 4 * group + lane;
    hop.cell = getInt(graph.portals, record.portalOf(group) + lane);
    hop.beyond = getFloat(route, record.slotOf(group) + lane);
    hop.total = lowest;
  }
}

/** A cell on an edge lies in the sectors on both sides. Returns false if the cache is full. */
function findFirstHop(graph: Graph, route: usize, cell: i32): bool {
  hopAt(0).total = Infinity;
  for (let line = max(lineOf(cell) - 1, 0) >> SECTOR_SHIFT; line <= lineOf(cell) >> SECTOR_SHIFT; line++) {
    for (let column = max(columnOf(cell) - 1, 0) >> SECTOR_SHIFT; column <= columnOf(cell) >> SECTOR_SHIFT; column++) {
      const sector = line * graph.across + column;
      const fields = fieldsOf(graph, sector);
      if (fields == 0) return false;
      improveHop(graph, hopAt(0), route, sector, costsAt(graph, fields, sector, cell));
    }
  }
  return true;
}

/** Finds the route and the first hop. A route that turns out too short is replaced. Returns 0 if a cache is full. */
export function findRoute(trip: Trip, tolerance: f32 = ANCHOR_LOSS): usize {
  const graph = trip.graph;
  const spotFields = fieldsOf(graph, sectorOf(graph, trip.spotCell));
  if (spotFields == 0) return 0;
  let least = (lengthBetween(graph, trip.start, trip.spot) + CELL_LENGTH) * <f32>graph.cheapest;
  let isKept = trip.reach >= 1 && canAnchor(graph, trip.spotCell, trip.anchor);
  while (true) {
    if (!isKept) {
      trip.anchor = anchorFor(graph, spotFields, trip.spotCell, tolerance * least);
      // A power of two, so that units with ways of much the same length share it.
      trip.reach = reinterpret<f32>(reinterpret<i32>(3 * least) & 0x7f800000);
    }
    const route = routeTo(graph, spotFields, trip.anchor, trip.reach);
    if (route == 0 || !findFirstHop(graph, route, trip.startCell)) return 0;
    if (routeCost() <= trip.reach) return route;
    least = max(least, trip.reach);
    isKept = false;
  }
}

// @inline
export function routeCost(): f32 {
  return hopAt(0).total;
}

/** Finds the hop after this one. Returns false if the way goes on to the anchor by no other portal. */
function findNextHop(trip: Trip, route: usize, hop: Hop, next: Hop): bool {
  const graph = trip.graph;
  const portal = sectorAt(graph, hop.sector).portalAt(hop.index);
  const other = sectorBeyond(graph, hop.sector, portal);
  next.total = Infinity;
  improveHop(graph, next, route, other, crossingsFrom(graph, other, sectorAt(graph, other).indexOf(portal)));
  improveHop(graph, next, route, hop.sector, crossingsFrom(graph, hop.sector, hop.index));
  return next.total <= hop.beyond;
}

/** Lays the trail from a cell down a sector's field to the portal, from which the way costs `beyond`. */
function descend(trip: Trip, fields: usize, sector: i32, index: i32, cell: i32, beyond: f32): void {
  const graph = trip.graph;
  const corner = cornerOf(graph, sector);
  const cellFloats = 4 * sectorAt(graph, sector).groups;
  const field = at(fields, index);
  trip.trailLength = 0;
  for (
    let own = getFloat(field, placeOf(cell, corner) * cellFloats);
    extendTrail(trip, cell, own + beyond) && own > 0;
  ) {
    const from = cell;
    const before = own;
    let best: f32 = Infinity;
    for (let dy = -(<i32>(lineOf(from - corner) > 0)); dy <= <i32>(lineOf(from - corner) < SECTOR); dy++) {
      for (let dx = -(<i32>(columnOf(from - corner) > 0)); dx <= <i32>(columnOf(from - corner) < SECTOR); dx++) {
        const cost = getFloat(field, placeOf(from + cellAt(dx, dy), corner) * cellFloats);
        if (cost >= before) continue;
        const total = cost + stepCost(graph, columnOf(from), lineOf(from), dx, dy);
        if (total >= best) continue;
        best = total;
        own = cost;
        cell = from + cellAt(dx, dy);
      }
    }
  }
}

/** Lays the trail from the last portal to the spot, which is the way from the spot to that portal, backward. */
function layLastTrail(trip: Trip, hop: Hop): void {
  const graph = trip.graph;
  const sector = sectorOf(graph, trip.spotCell);
  const index = sectorAt(graph, sector).indexOf(sectorAt(graph, hop.sector).portalAt(hop.index));
  descend(trip, fieldsOf(graph, sector), sector, index, trip.spotCell, 0);
  for (let front = 0, back = trip.trailLength - 1; front <= back; front++, back--) {
    const cell = getInt(orders.trail, 2 * front);
    const cost = getFloat(orders.trail, 2 * front + 1);
    setInt(orders.trail, 2 * front, getInt(orders.trail, 2 * back));
    setInt(orders.trail, 2 * front + 1, reinterpret<i32>(hop.beyond - getFloat(orders.trail, 2 * back + 1)));
    setInt(orders.trail, 2 * back, cell);
    setInt(orders.trail, 2 * back + 1, reinterpret<i32>(hop.beyond - cost));
  }
}

/** On open ground, keeps the unit as far to the side of the route as its spot is from the anchor, so a block stays one. */
function keepLane(trip: Trip): void {
  const graph = trip.graph;
  const lane = f32x4.add(trip.aim, f32x4.sub(trip.spot, centreOf(trip.anchor)));
  const aside = lengthBetween(graph, trip.aim, lane);
  const isOnMap = min(xOf(lane), yOf(lane)) > 0 && xOf(lane) < <f32>graph.width && yOf(lane) < <f32>graph.height;
  if (!isOnMap || aside * 2 > lengthBetween(graph, trip.start, trip.aim)) return;
  if (!hasRoom(trip, trip.aim, lane, graph.cheapest) || !hasRoom(trip, trip.start, lane, graph.cheapest)) return;
  trip.aim = lane;
  trip.beyond += aside * <f32>graph.cheapest;
}

/** Aims along the route that `findRoute` gave. Returns false if the cache is full. */
export function aimAlongRoute(trip: Trip, route: usize): bool {
  const graph = trip.graph;
  const total = routeCost();
  let count = 1;
  let goesOn = true;
  while (
    goesOn &&
    count < MOST_HOPS &&
    lengthBetween(graph, trip.start, centreOf(hopAt(count - 1).cell)) < LOOK_AHEAD
  ) {
    goesOn = findNextHop(trip, route, hopAt(count - 1), hopAt(count));
    count += <i32>goesOn;
  }
  let seen = count - 1;
  for (; seen >= 0; seen--) {
    const hop = hopAt(seen);
    if (hop.cell == trip.startCell || isShortCut(trip, centreOf(hop.cell), total - hop.beyond)) break;
  }
  const isFarEnough = seen >= 0 && lengthBetween(graph, trip.start, centreOf(hopAt(seen).cell)) >= FAR_ENOUGH;
  if (isFarEnough && seen < count - 1) {
    count = seen + 1;
    goesOn = true;
  }
  if (seen == count - 1) {
    trip.aim = centreOf(hopAt(seen).cell);
    trip.beyond = hopAt(seen).beyond;
    if (goesOn) keepLane(trip);
    else layLastTrail(trip, hopAt(seen));
    // A winding last trail that did not fit does not start at the portal.
    if (goesOn || trip.trailLength == TRAIL_CELLS) return true;
  } else {
    const next = hopAt(seen + 1);
    const fields = fieldsOf(graph, next.sector);
    if (fields == 0) return false;
    descend(trip, fields, next.sector, next.index, seen < 0 ? trip.startCell : hopAt(seen).cell, next.beyond);
  }
  aimAlongTrail(trip, total);
  return true;
}
