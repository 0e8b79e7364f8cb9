// The map as units of one size see it. A cell stands for the block of the map's cells that such a unit covers, so the
// searches can take the unit for a point. The cells are cut into sectors, and each open stretch of the edge between two
// sectors has a portal, which is one of its cells. The graph holds the cost of crossing each sector from any portal to
// any other.
//
// A cell is one word: its column, and above that its line. A portal's number is its edge's times EDGE_PORTALS plus its
// place on that edge, and sector n owns the edges 2n, on its left, and 2n + 1, above it. Portals come in groups of four,
// to fill a vector.
import { getInt } from '../../../../core/kernels/rows';
import { orders } from '../../../../generated/layout';
import { EDGE_PORTALS, GRAPH_BYTES, SECTOR_BYTES, SECTOR_PORTALS, SECTOR_SHIFT } from './format';

export const NONE = -1;
/** The length of a cell's shorter side. Lengths are rounded to whole numbers of this scale, so their sums are exact. */
export const CELL_LENGTH: f32 = 12;

@unmanaged
export class Graph {
  /** For each cell, with a blocked border: its cost, as a byte, and its region within its sector, as two. */
  costs: usize;
  regions: usize;
  sectors: usize;
  /** For each portal: its cell or NONE, and a label that all portals with a way between them share. */
  portals: usize;
  labels: usize;
  crossings: usize;
  /** No other graph, and no earlier form of this one, has had this number. */
  version: i32;
  /** How many floats a route has: one for each portal that exists, with each edge's last group filled up. */
  routeLength: i32;
  /** The lowest cost of any cell. */
  cheapest: i32;

  width: i32;
  height: i32;
  stride: i32;
  across: i32;
  sectorCount: i32;
  /** How many of the map's cells make one block. */
  spanX: i32;
  spanY: i32;
  left: f32;
  top: f32;
  tileWidth: f32;
  tileHeight: f32;
  /** The lengths of the steps between cells. A wide or tall step is a knight's move. */
  stepX: f32;
  stepY: f32;
  stepDiagonal: f32;
  stepWide: f32;
  stepTall: f32;
  /** Those lengths for each world unit. */
  scale: f32;
}

@unmanaged
export class Sector {
  /** The graph's, when this sector was last built. */
  version: i32;
  groups: i32;
  cheapest: i32;

  /** The number of the first portal in one of its groups. */
  // @inline
  portalOf(group: i32): i32 {
    return getInt(changetype<usize>(this), 4 + group);
  }

  /** Where that group is in a route. */
  // @inline
  slotOf(group: i32): i32 {
    return getInt(changetype<usize>(this), 20 + group);
  }

  // @inline
  setGroup(group: i32, portal: i32, slot: i32): void {
    store<i32>(changetype<usize>(this) + 4 * (4 + group), portal);
    store<i32>(changetype<usize>(this) + 4 * (20 + group), slot);
  }

  /** The portal that has this index among the sector's own. */
  // @inline
  portalAt(index: i32): i32 {
    return this.portalOf(index >> 2) + (index & 3);
  }

  indexOf(portal: i32): i32 {
    let group = 0;
    while (this.portalOf(group) != (portal & ~3)) group++;
    return 4 * group + (portal & 3);
  }
}

// @inline
export function graphAt(slot: i32): Graph {
  return changetype<Graph>(orders.graphs + <usize>(slot * GRAPH_BYTES));
}

// @inline
export function sectorAt(graph: Graph, sector: i32): Sector {
  return changetype<Sector>(graph.sectors + <usize>(sector * SECTOR_BYTES));
}

/** The costs from one of a sector's portals to each of the others. */
// @inline
export function crossingsFrom(graph: Graph, sector: i32, index: i32): usize {
  return (
    graph.crossings +
    <usize>(4 * (sector * SECTOR_PORTALS * SECTOR_PORTALS + index * 4 * sectorAt(graph, sector).groups))
  );
}

/** The other of the two sectors that a portal lies between. */
// @inline
export function sectorBeyond(graph: Graph, sector: i32, portal: i32): i32 {
  const edge = <i32>(<u32>portal / EDGE_PORTALS);
  return edge >> 1 != sector ? edge >> 1 : sector - (edge & 1 ? graph.across : 1);
}

// @inline
export function cellAt(column: i32, line: i32): i32 {
  return column + (line << 16);
}

// @inline
export function columnOf(cell: i32): i32 {
  return cell & 0xffff;
}

// @inline
export function lineOf(cell: i32): i32 {
  return cell >>> 16;
}

// @inline
export function indexAt(graph: Graph, column: i32, line: i32): usize {
  return <usize>((line + 1) * graph.stride + column + 1);
}

// @inline
export function costAt(graph: Graph, column: i32, line: i32): i32 {
  return load<u8>(graph.costs + indexAt(graph, column, line));
}

// @inline
export function costOf(graph: Graph, cell: i32): i32 {
  return costAt(graph, columnOf(cell), lineOf(cell));
}

// @inline
export function sectorOf(graph: Graph, cell: i32): i32 {
  return (lineOf(cell) >> SECTOR_SHIFT) * graph.across + (columnOf(cell) >> SECTOR_SHIFT);
}

/** A sector's top left cell. */
// @inline
export function cornerOf(graph: Graph, sector: i32): i32 {
  const line = sector / graph.across;
  return cellAt(sector - line * graph.across, line) << SECTOR_SHIFT;
}

// @inline
export function regionOf(graph: Graph, cell: i32): i32 {
  return load<u16>(graph.regions + 2 * indexAt(graph, columnOf(cell), lineOf(cell)));
}

/** Two open cells have the same label just if there is a way between them. */
export function labelOf(graph: Graph, cell: i32): i32 {
  const sector = sectorOf(graph, cell);
  const region = regionOf(graph, cell);
  if (region >= SECTOR_PORTALS) return -2 - (sector * 1024 + region);
  return getInt(graph.labels, sectorAt(graph, sector).portalAt(region));
}
