// A route is the cost from every portal to one cell, its anchor. It is exact up to its reach, and goes little further.
// Units whose spots lie close together, for the length of their ways, share an anchor and so a route.
import { at, getFloat, getFour, setFloat, setFour, setInt, getInt } from '../../../../core/kernels/rows';
import { orders } from '../../../../generated/layout';
import { BLOCKED } from '../../navigation/kernels/format';
import { findEntry, publishEntry, reserveEntry } from './cache';
import { costsAt } from './fields';
import { EDGE_PORTALS, HEADER_ROUTES_FULL, SECTOR } from './format';
import { cellAt, costOf, crossingsFrom, Graph, regionOf, sectorAt, sectorBeyond } from './graph';
import { sectorOf } from './graph';
import { clearQueue, pop, push, queueLength } from './queue';

// @inline
export function lowestOf(values: v128): f32 {
  const halves = f32x4.pmin(values, f32x4.shuffle(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(halves, f32x4.shuffle(halves, halves, 1, 0, 3, 2)), 0);
}

/** A bit for each of a sector's four edges. */
// @inline
function edgeBit(sector: i32, portal: i32): i32 {
  const edge = <i32>(<u32>portal / EDGE_PORTALS);
  return 1 << ((edge & 1) + 2 * <i32>(edge >> 1 == sector));
}

/** Lowers the costs of one of a sector's groups. If any falls, the sector beyond waits for a turn. */
// @inline
function offer(graph: Graph, route: usize, reach: f32, sector: i32, group: i32, costs: v128): void {
  const record = sectorAt(graph, sector);
  const before = getFour(route, record.slotOf(group));
  const fallen = f32x4.lt(costs, before);
  if (!v128.any_true(fallen)) return;
  setFour(route, record.slotOf(group), f32x4.pmin(before, costs));
  const lowest = lowestOf(v128.bitselect(costs, f32x4.splat(Infinity), fallen));
  if (lowest > reach) return;
  const beyond = sectorBeyond(graph, sector, record.portalOf(group));
  const edges = <i32>load<u8>(orders.waiting + beyond);
  if (edges == 0) push(lowest, beyond);
  store<u8>(orders.waiting + beyond, edges | edgeBit(beyond, record.portalOf(group)));
}

/** Carries the costs across a sector, from the edges on which some have fallen. `chain` lists those portals. */
function crossSector(graph: Graph, route: usize, reach: f32, sector: i32): void {
  const record = sectorAt(graph, sector);
  const edges = <i32>load<u8>(orders.waiting + sector);
  store<u8>(orders.waiting + sector, 0);
  let end = orders.chain;
  for (let group = 0; group < record.groups; group++) {
    if ((edges & edgeBit(sector, record.portalOf(group))) == 0) continue;
    for (let lane = 0; lane < 4; lane++, end += 8) {
      setFloat(end, 0, getFloat(route, record.slotOf(group) + lane));
      setInt(end, 1, <i32>crossingsFrom(graph, sector, 4 * group + lane));
    }
  }
  for (let group = 0; group < record.groups; group++) {
    let costs = f32x4.splat(Infinity);
    for (let source = orders.chain; source < end; source += 8) {
      costs = f32x4.pmin(costs, f32x4.add(v128.load32_splat(source), getFour(<usize>getInt(source, 1), 4 * group)));
    }
    offer(graph, route, reach, sector, group, costs);
  }
}

/** `fields` are those of the anchor's sector. Returns 0 if the cache is full. */
export function routeTo(graph: Graph, fields: usize, anchor: i32, reach: f32): usize {
  let route = findEntry(orders.routes, graph.version, anchor, reinterpret<i32>(reach));
  if (route != 0) return route;
  route = reserveEntry(orders.routes, orders.routeBytes, 4 * graph.routeLength, HEADER_ROUTES_FULL);
  if (route == 0) return 0;
  for (let slot = 0; slot < graph.routeLength; slot += 4) setFour(route, slot, f32x4.splat(Infinity));
  const home = sectorOf(graph, anchor);
  const costs = costsAt(graph, fields, home, anchor);
  clearQueue();
  for (let group = 0; group < sectorAt(graph, home).groups; group++) {
    offer(graph, route, reach, home, group, v128.load(at(costs, 4 * group)));
  }
  while (queueLength() > 0) crossSector(graph, route, reach, pop());
  publishEntry(orders.routes, route, graph.version, anchor, reinterpret<i32>(reach));
  return route;
}

/** The most that a way to `spot` can lose by entering the sector through the portal that is best for `anchor`. */
function lossOf(graph: Graph, fields: usize, spot: i32, anchor: i32): f32 {
  const sector = sectorOf(graph, spot);
  const own = costsAt(graph, fields, sector, spot);
  const shared = costsAt(graph, fields, sector, anchor);
  let gains = f32x4.splat(Infinity);
  let losses = gains;
  for (let index = 0; index < 4 * sectorAt(graph, sector).groups; index += 4) {
    // A portal that neither can reach gives NaN, which `pmin` passes over.
    const differences = f32x4.sub(getFour(own, index), getFour(shared, index));
    gains = f32x4.pmin(gains, differences);
    losses = f32x4.pmin(losses, f32x4.neg(differences));
  }
  return -lowestOf(losses) - lowestOf(gains);
}

/** Whether a cell can stand for the spot at all. It may come from a snapshot, so it can be anything. */
export function canAnchor(graph: Graph, spot: i32, anchor: i32): bool {
  return (
    ((spot ^ anchor) & ~cellAt(SECTOR - 1, SECTOR - 1)) == 0 &&
    costOf(graph, anchor) != BLOCKED &&
    regionOf(graph, anchor) == regionOf(graph, spot)
  );
}

/** The middle of the largest square of cells around a spot that loses no more than `tolerance`. */
export function anchorFor(graph: Graph, fields: usize, spot: i32, tolerance: f32): i32 {
  for (let side = SECTOR; side > 1; side >>= 1) {
    const anchor = (spot & ~cellAt(side - 1, side - 1)) + cellAt(side >> 1, side >> 1);
    if (canAnchor(graph, spot, anchor) && lossOf(graph, fields, spot, anchor) <= tolerance) return anchor;
  }
  return spot;
}
