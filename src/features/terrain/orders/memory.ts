// Nothing here is state: all of it follows from the map. Pages that are never touched cost nothing.
import { clamp } from '../../../core/math/clamp.ts';
import { array, constant, defineMemory, perThread, type Sizing } from '../../../core/memory/regions.ts';
import { paddedCells, type GridLimits } from '../tilemap/memory.ts';
import * as format from './kernels/format.ts';

type Limits = Sizing & GridLimits;

const { SECTOR, SECTOR_PORTALS, EDGE_PORTALS, FIELD_CELLS, WINDOW_CELLS } = format;
const MEGABYTE = 2 ** 20;

const sectorsOf = (limits: Limits): number => Math.ceil(paddedCells(limits, SECTOR - 1) / SECTOR ** 2);
const cellsOf = (limits: Limits): number => (paddedCells(limits, SECTOR + format.GRID_PADDING) + 63) & -64;
/** How many sizes of unit can have their graphs at once. */
const graphsOf = (limits: Limits): number => clamp(Math.floor(2048 / sectorsOf(limits)), 3, 8);
const eachCell = (limits: Limits): number => graphsOf(limits) * cellsOf(limits);
const eachSector =
  (length: number) =>
  (limits: Limits): number =>
    graphsOf(limits) * sectorsOf(limits) * length;
/** Each cache holds at least what one plan can need. */
const fieldBytesOf = (limits: Limits): number =>
  clamp(sectorsOf(limits) * format.FIELD_CACHE_BYTES, 8 * MEGABYTE, 128 * MEGABYTE);
const routeBytesOf = (limits: Limits): number =>
  Math.max(clamp(sectorsOf(limits) * 2 ** 17, MEGABYTE, 96 * MEGABYTE), sectorsOf(limits) * 2 ** 12);

export const ordersMemory = defineMemory('orders', {
  header: array(Int32Array, format.HEADER_WORDS),
  /** For each row, the size of a unit that needs a plan in this tick. All are 0 between ticks. */
  due: array(Int32Array, ({ rows }) => rows + format.PLAN_ROWS),

  // The graphs: see kernels/graph.ts.
  graphCount: constant('i32', graphsOf),
  maxCells: constant('i32', cellsOf),
  maxSectors: constant('i32', sectorsOf),
  graphs: array(Uint8Array, (limits: Limits) => graphsOf(limits) * format.GRAPH_BYTES),
  costs: array(Uint8Array, eachCell),
  regions: array(Uint16Array, eachCell),
  sectors: array(Uint8Array, eachSector(format.SECTOR_BYTES)),
  portals: array(Int32Array, eachSector(2 * EDGE_PORTALS)),
  labels: array(Int32Array, eachSector(2 * EDGE_PORTALS)),
  crossings: array(Float32Array, eachSector(SECTOR_PORTALS ** 2)),
  /** The sectors that are being rebuilt, and a word for each portal or edge while a graph is linked. */
  changed: array(Int32Array, sectorsOf),
  linking: array(Int32Array, (limits: Limits) => sectorsOf(limits) * 2 * EDGE_PORTALS),

  // The caches: see kernels/cache.ts.
  fieldBytes: constant('i32', fieldBytesOf),
  fields: array(Uint8Array, fieldBytesOf),
  routeBytes: constant('i32', routeBytesOf),
  routes: array(Uint8Array, routeBytesOf),

  // What one thread works in.
  trip: perThread(Uint8Array, format.TRIP_BYTES),
  steps: perThread(Float32Array, 8 * FIELD_CELLS),
  spareFields: perThread(Float32Array, SECTOR_PORTALS * FIELD_CELLS),
  queue: perThread(Float64Array, (limits: Limits) => Math.max(4 * WINDOW_CELLS, sectorsOf(limits)) + 2),
  waiting: perThread(Uint8Array, sectorsOf),
  visits: perThread(Int32Array, 2 * WINDOW_CELLS),
  trail: perThread(Int32Array, 2 * format.TRAIL_CELLS),
  chain: perThread(Int32Array, 2 * SECTOR_PORTALS),
});
