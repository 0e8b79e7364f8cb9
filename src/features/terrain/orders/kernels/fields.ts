// A sector's small fields: the cost from each of its cells to each of its portals, by ways that stay in the sector. All
// units that pass there share them. A cell's costs lie side by side, so all the fields are worked out together, by
// sweeping down and up until nothing changes. Steps go in 16 directions, which overstates a length by at most 3%.
import { at, getInt, setFloat } from '../../../../core/kernels/rows';
import { orders } from '../../../../generated/layout';
import { BLOCKED } from '../../navigation/kernels/format';
import { findEntry, publishEntry, reserveEntry } from './cache';
import { FIELD_CELLS, FIELD_MARGIN, HEADER_FIELDS_FULL, SECTOR, SECTOR_SIDE } from './format';
import { columnOf, cornerOf, costAt, Graph, lineOf, NONE, sectorAt } from './graph';
import { stepCost } from './ground';

const END = FIELD_CELLS - FIELD_MARGIN;

/** Where a cell is among those of the sector with this top left corner. */
// @inline
export function placeOf(cell: i32, corner: i32): i32 {
  return FIELD_MARGIN + lineOf(cell - corner) * SECTOR_SIDE + columnOf(cell - corner);
}

/** A cell's costs to all of its sector's portals. */
// @inline
export function costsAt(graph: Graph, fields: usize, sector: i32, cell: i32): usize {
  return fields + <usize>(placeOf(cell, cornerOf(graph, sector)) * sectorAt(graph, sector).groups * 16);
}

function fillInfinity(start: usize, bytes: i32): void {
  for (let offset = 0; offset < bytes; offset += 16) v128.store(start + offset, f32x4.splat(Infinity));
}

/** Whether the cells of a line from `column` to `column + dx` all have this cost. */
// @inline
function isEven(graph: Graph, column: i32, line: i32, dx: i32, cost: i32): bool {
  return (
    costAt(graph, column, line) == cost &&
    costAt(graph, column + dx / 2, line) == cost &&
    costAt(graph, column + dx, line) == cost
  );
}

/** A knight's move, upward, which is taken only over even ground. */
// @inline
function leapCost(graph: Graph, column: i32, line: i32, dx: i32, dy: i32): f32 {
  const cost = costAt(graph, column, line);
  const fits =
    isEven(graph, column, line, dx, cost) &&
    isEven(graph, column, line - 1, dx, cost) &&
    isEven(graph, column, line + dy, dx, cost);
  return fits ? <f32>cost * (dy == -1 ? graph.stepWide : graph.stepTall) : Infinity;
}

/** Lists the costs of each cell's eight steps to cells that come before it, in the order of `sweep`. */
function listSteps(graph: Graph, corner: i32): void {
  fillInfinity(orders.steps, FIELD_CELLS * 32);
  for (let y = 0, steps = at(orders.steps, 8 * FIELD_MARGIN); y <= SECTOR; y++) {
    for (let x = 0; x <= SECTOR; x++, steps += 32) {
      const column = columnOf(corner) + x;
      const line = lineOf(corner) + y;
      if (costAt(graph, column, line) == BLOCKED) continue;
      if (x > 0) setFloat(steps, 0, stepCost(graph, column, line, -1, 0));
      if (y == 0) continue;
      if (x > 0) setFloat(steps, 1, stepCost(graph, column, line, -1, -1));
      setFloat(steps, 2, stepCost(graph, column, line, 0, -1));
      if (x < SECTOR) setFloat(steps, 3, stepCost(graph, column, line, 1, -1));
      if (x > 1) setFloat(steps, 4, leapCost(graph, column, line, -2, -1));
      if (x < SECTOR - 1) setFloat(steps, 5, leapCost(graph, column, line, 2, -1));
      if (y > 1 && x > 0) setFloat(steps, 6, leapCost(graph, column, line, -1, -2));
      if (y > 1 && x < SECTOR) setFloat(steps, 7, leapCost(graph, column, line, 1, -2));
    }
  }
}

/** The costs by way of the neighbour that is `back` cells behind in a sweep. A step is listed at the later of its cells. */
// @inline
function byWayOf(costs: usize, cellBytes: i32, steps: usize, sign: i32, step: i32, back: i32): v128 {
  const length = v128.load32_splat(steps + <usize>(4 * step + (sign < 0 ? 32 * back : 0)));
  return f32x4.add(v128.load(costs - <usize>(sign * back * cellBytes)), length);
}

/** Goes down (1) or up (−1) through the cells, and returns whether any cost fell. */
// @inline
function sweep(fields: usize, cellBytes: i32, sign: i32): bool {
  let changes = i32x4.splat(0);
  for (let place = sign > 0 ? FIELD_MARGIN : END - 1; place >= FIELD_MARGIN && place < END; place += sign) {
    const steps = at(orders.steps, 8 * place);
    for (let costs = fields + <usize>(place * cellBytes), end = costs + cellBytes; costs < end; costs += 16) {
      const before = v128.load(costs);
      let best = f32x4.pmin(before, byWayOf(costs, cellBytes, steps, sign, 7, 2 * SECTOR_SIDE - 1));
      best = f32x4.pmin(best, byWayOf(costs, cellBytes, steps, sign, 6, 2 * SECTOR_SIDE + 1));
      best = f32x4.pmin(best, byWayOf(costs, cellBytes, steps, sign, 5, SECTOR_SIDE - 2));
      best = f32x4.pmin(best, byWayOf(costs, cellBytes, steps, sign, 4, SECTOR_SIDE + 2));
      best = f32x4.pmin(best, byWayOf(costs, cellBytes, steps, sign, 3, SECTOR_SIDE - 1));
      best = f32x4.pmin(best, byWayOf(costs, cellBytes, steps, sign, 2, SECTOR_SIDE));
      best = f32x4.pmin(best, byWayOf(costs, cellBytes, steps, sign, 1, SECTOR_SIDE + 1));
      best = f32x4.pmin(best, byWayOf(costs, cellBytes, steps, sign, 0, 1));
      changes = v128.or(changes, v128.xor(best, before));
      v128.store(costs, best);
    }
  }
  return v128.any_true(changes);
}

export function solveFields(graph: Graph, sector: i32, fields: usize): usize {
  const record = sectorAt(graph, sector);
  const cellBytes = 16 * record.groups;
  fillInfinity(fields, FIELD_CELLS * cellBytes);
  for (let index = 0; index < 4 * record.groups; index++) {
    const cell = getInt(graph.portals, record.portalAt(index));
    if (cell != NONE) setFloat(costsAt(graph, fields, sector, cell), index, 0);
  }
  listSteps(graph, cornerOf(graph, sector));
  sweep(fields, cellBytes, 1);
  while (sweep(fields, cellBytes, -1) && sweep(fields, cellBytes, 1));
  return fields;
}

/** Returns 0 if the cache is full. */
export function fieldsOf(graph: Graph, sector: i32): usize {
  const record = sectorAt(graph, sector);
  let fields = findEntry(orders.fields, record.version, sector, 0);
  if (fields != 0) return fields;
  fields = reserveEntry(orders.fields, orders.fieldBytes, FIELD_CELLS * 16 * record.groups, HEADER_FIELDS_FULL);
  if (fields != 0) publishEntry(orders.fields, solveFields(graph, sector, fields), record.version, sector, 0);
  return fields;
}
