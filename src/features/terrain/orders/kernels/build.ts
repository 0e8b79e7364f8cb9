// Building a graph, and mending the sectors in `orders.changed`: first their cells and portals, then the ways across
// them, and last the links between all sectors.
import { at, getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { orders, tilemap } from '../../../../generated/layout';
import { BLOCKED } from '../../navigation/kernels/format';
import { costsAt, fieldsOf, placeOf, solveFields } from './fields';
import {
  EDGE_PORTALS,
  FIELD_CACHE_BYTES,
  FIELD_CELLS,
  GRID_PADDING,
  SECTOR,
  SECTOR_BYTES,
  SECTOR_PORTALS,
} from './format';
import { CELL_LENGTH, cellAt, columnOf, cornerOf, costOf, crossingsFrom, Graph, graphAt } from './graph';
import { indexAt, lineOf, NONE, sectorAt, sectorBeyond } from './graph';

/** A longer open stretch of an edge has several portals. They lie closer on an edge whose costs differ. */
const EVEN_SPACING = 8;
const UNEVEN_SPACING = 4;

// @inline
function stepLength(graph: Graph, dx: f32, dy: f32): f32 {
  const x = dx * graph.tileWidth;
  const y = dy * graph.tileHeight;
  return nearest(sqrt<f32>(x * x + y * y) * graph.scale);
}

/** Gives a graph its place in memory and on the map. Every sector must then be built. */
export function shapeGraph(slot: i32, spanX: i32, spanY: i32): void {
  const graph = graphAt(slot);
  const firstSector = slot * orders.maxSectors;
  graph.costs = orders.costs + slot * orders.maxCells;
  graph.regions = orders.regions + 2 * slot * orders.maxCells;
  graph.sectors = orders.sectors + firstSector * SECTOR_BYTES;
  graph.portals = at(orders.portals, firstSector * 2 * EDGE_PORTALS);
  graph.labels = at(orders.labels, firstSector * 2 * EDGE_PORTALS);
  graph.crossings = at(orders.crossings, firstSector * SECTOR_PORTALS * SECTOR_PORTALS);
  graph.width = load<i32>(tilemap.width);
  graph.height = load<i32>(tilemap.height);
  graph.across = (graph.width + SECTOR - 1) / SECTOR;
  graph.sectorCount = graph.across * ((graph.height + SECTOR - 1) / SECTOR);
  graph.stride = graph.across * SECTOR + GRID_PADDING;
  graph.spanX = spanX;
  graph.spanY = spanY;
  graph.tileWidth = load<f32>(tilemap.tileWidth);
  graph.tileHeight = load<f32>(tilemap.tileHeight);
  graph.left = load<f32>(tilemap.x) + (<f32>(spanX - 1) * graph.tileWidth) / 2;
  graph.top = load<f32>(tilemap.y) + (<f32>(spanY - 1) * graph.tileHeight) / 2;
  graph.scale = CELL_LENGTH / min(graph.tileWidth, graph.tileHeight);
  graph.stepX = stepLength(graph, 1, 0);
  graph.stepY = stepLength(graph, 0, 1);
  graph.stepDiagonal = stepLength(graph, 1, 1);
  graph.stepWide = stepLength(graph, 2, 1);
  graph.stepTall = stepLength(graph, 1, 2);
  memory.fill(graph.costs, <u8>BLOCKED, graph.stride * ((graph.sectorCount / graph.across) * SECTOR + 3));
}

/** For 16 cells in a line, the highest cost in the block of each. A block that leaves the map is blocked. */
function worstCosts(graph: Graph, column: i32, line: i32): v128 {
  const fitting = min(graph.width - graph.spanX + 1 - column, 16);
  if (fitting <= 0 || line + graph.spanY > graph.height) return i8x16.splat(<i8>BLOCKED);
  let worst = i8x16.ge_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>fitting));
  for (let y = line; y < line + graph.spanY; y++) {
    for (let from = y * graph.width + column, end = from + graph.spanX; from < end; from++) {
      const costs = i8x16.min_u(v128.load(tilemap.costs + from), i8x16.splat(<i8>(BLOCKED - 1)));
      worst = i8x16.max_u(worst, v128.or(costs, i8x16.neg(v128.load(tilemap.walls + from))));
    }
  }
  return worst;
}

/** Of some cells of an edge, the cheapest, and of those the nearest to the middle. */
function bestCell(graph: Graph, first: i32, step: i32, count: i32): i32 {
  let best = first;
  for (let i = 0, lowest = i32.MAX_VALUE; i < count; i++) {
    const rank = costOf(graph, first + i * step) * 2 * SECTOR + abs(2 * i + 1 - count);
    if (rank < lowest) best = first + i * step;
    lowest = min(lowest, rank);
  }
  return best;
}

function placePortals(graph: Graph, edge: i32, corner: i32, step: i32, length: i32): void {
  let portal = edge * EDGE_PORTALS;
  memory.fill(at(graph.portals, portal), 0xff, 4 * EDGE_PORTALS);
  let spacing = EVEN_SPACING;
  for (let i = 1; i < length; i++) {
    const before = costOf(graph, corner + (i - 1) * step);
    const cost = costOf(graph, corner + i * step);
    if (cost != before && max(cost, before) != BLOCKED) spacing = UNEVEN_SPACING;
  }
  for (let start = 0, end = 0; start < length; start = ++end) {
    while (end < length && costOf(graph, corner + end * step) != BLOCKED) end++;
    for (let parts = (end - start + spacing - 1) / spacing; parts > 0; parts--) {
      const count = (end - start) / parts;
      setInt(graph.portals, portal++, bestCell(graph, corner + start * step, step, count));
      start += count;
    }
  }
}

export function copySectors(item: i32, slot: i32, version: i32): void {
  const graph = graphAt(slot);
  const sector = getInt(orders.changed, item);
  const corner = cornerOf(graph, sector);
  for (let line = lineOf(corner); line < lineOf(corner) + SECTOR; line++) {
    for (let column = columnOf(corner); column < columnOf(corner) + SECTOR; column += 16) {
      v128.store(graph.costs + indexAt(graph, column, line), worstCosts(graph, column, line));
    }
  }
  placePortals(graph, 2 * sector, corner, cellAt(0, 1), columnOf(corner) > 0 ? SECTOR : 0);
  placePortals(graph, 2 * sector + 1, corner, cellAt(1, 0), lineOf(corner) > 0 ? SECTOR : 0);
  sectorAt(graph, sector).version = version;
}

function addGroups(graph: Graph, sector: i32, edge: i32): void {
  const record = sectorAt(graph, sector);
  for (let portal = edge * EDGE_PORTALS; portal < (edge + 1) * EDGE_PORTALS; portal += 4) {
    if (getInt(graph.portals, portal) != NONE) record.setGroup(record.groups++, portal, 0);
  }
}

/** Gives a region its number, if the cell is open and has none yet. `visits` marks the cells, and `queue` lists them. */
function flood(graph: Graph, corner: i32, first: i32, region: i32): bool {
  let count = 0;
  for (let next = -1; next < count; next++) {
    const from = next < 0 ? first : getInt(orders.queue, next);
    for (let side = 0; side < (next < 0 ? 1 : 4); side++) {
      const x = columnOf(from - corner) + (next < 0 ? 0 : <i32>(side == 0) - <i32>(side == 1));
      const y = lineOf(from - corner) + <i32>(side == 2) - <i32>(side == 3);
      const cell = corner + cellAt(x, y);
      if (<u32>x > <u32>SECTOR || <u32>y > <u32>SECTOR || costOf(graph, cell) == BLOCKED) continue;
      if (load<u8>(orders.steps + placeOf(cell, corner)) != 0) continue;
      store<u8>(orders.steps + placeOf(cell, corner), 1);
      setInt(orders.queue, count++, cell);
      if (x < SECTOR && y < SECTOR)
        store<u16>(graph.regions + 2 * indexAt(graph, columnOf(cell), lineOf(cell)), region);
    }
  }
  return count > 0;
}

/** A region has the index of its first portal, or if it has none a number from SECTOR_PORTALS on. */
function findRegions(graph: Graph, sector: i32): void {
  const record = sectorAt(graph, sector);
  const corner = cornerOf(graph, sector);
  memory.fill(orders.steps, 0, FIELD_CELLS);
  for (let index = 0; index < 4 * record.groups; index++) {
    const cell = getInt(graph.portals, record.portalAt(index));
    if (cell != NONE) flood(graph, corner, cell, index);
  }
  record.cheapest = BLOCKED;
  for (let i = 0, region = SECTOR_PORTALS; i < SECTOR * SECTOR; i++) {
    const cell = corner + cellAt(i % SECTOR, i / SECTOR);
    region += <i32>flood(graph, corner, cell, region);
    record.cheapest = min(record.cheapest, costOf(graph, cell));
  }
}

export function crossSectors(item: i32, slot: i32): void {
  const graph = graphAt(slot);
  const sector = getInt(orders.changed, item);
  const record = sectorAt(graph, sector);
  record.groups = 0;
  addGroups(graph, sector, 2 * sector);
  addGroups(graph, sector, 2 * sector + 1);
  if ((sector + 1) % graph.across != 0) addGroups(graph, sector, 2 * (sector + 1));
  if (sector + graph.across < graph.sectorCount) addGroups(graph, sector, 2 * (sector + graph.across) + 1);
  findRegions(graph, sector);

  // On a very large map, only the fields that units ask for are kept.
  let fields: usize = graph.sectorCount <= orders.fieldBytes / FIELD_CACHE_BYTES ? fieldsOf(graph, sector) : 0;
  if (fields == 0) fields = solveFields(graph, sector, orders.spareFields);
  for (let from = 0; from < 4 * record.groups; from++) {
    const cell = getInt(graph.portals, record.portalAt(from));
    for (let to = 0; to < 4 * record.groups; to++) {
      const cost: f32 = cell == NONE || to == from ? Infinity : getFloat(costsAt(graph, fields, sector, cell), to);
      // Two edges can have a portal on one corner. Every crossing costs something, so that no route has a loop.
      setFloat(crossingsFrom(graph, sector, from), to, max<f32>(cost, 1));
    }
  }
}

/** Gives each group of portals its place in a route. */
function assignSlots(graph: Graph): void {
  graph.routeLength = 0;
  for (let group = 0; group < (graph.sectorCount * EDGE_PORTALS) / 2; group++) {
    setInt(orders.linking, group, graph.routeLength);
    if (getInt(graph.portals, 4 * group) != NONE) graph.routeLength += 4;
  }
  graph.cheapest = BLOCKED;
  for (let sector = 0; sector < graph.sectorCount; sector++) {
    const record = sectorAt(graph, sector);
    graph.cheapest = min(graph.cheapest, record.cheapest);
    for (let group = 0; group < record.groups; group++) {
      record.setGroup(group, record.portalOf(group), getInt(orders.linking, record.portalOf(group) >> 2));
    }
  }
}

/** Gives every portal that can be reached from this one its number as a label. */
function spreadLabel(graph: Graph, first: i32): void {
  setInt(graph.labels, first, first);
  setInt(orders.linking, 0, first);
  for (let count = 1; count > 0;) {
    const portal = getInt(orders.linking, --count);
    for (let side = 0, sector = portal / (2 * EDGE_PORTALS); side < 2; side++) {
      const record = sectorAt(graph, sector);
      const crossings = crossingsFrom(graph, sector, record.indexOf(portal));
      for (let index = 0; index < 4 * record.groups; index++) {
        const other = record.portalAt(index);
        if (getInt(graph.labels, other) != NONE || getFloat(crossings, index) == Infinity) continue;
        setInt(graph.labels, other, first);
        setInt(orders.linking, count++, other);
      }
      sector = sectorBeyond(graph, sector, portal);
    }
  }
}

export function linkGraph(slot: i32, version: i32): void {
  const graph = graphAt(slot);
  const portals = graph.sectorCount * 2 * EDGE_PORTALS;
  graph.version = version;
  assignSlots(graph);
  memory.fill(graph.labels, 0xff, 4 * portals);
  for (let portal = 0; portal < portals; portal++) {
    if (getInt(graph.portals, portal) != NONE && getInt(graph.labels, portal) == NONE) spreadLabel(graph, portal);
  }
}
