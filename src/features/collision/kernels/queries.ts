// Spatial queries, from any thread. Arguments and answers pass through the thread's own scratch (see QUERY_X).
// A query goes by a collider's layer alone, skips the dead, and breaks ties by row.
import { ROW_MASK } from '../../../core/kernels/constants';
import { at, getFloat, getInt, setInt } from '../../../core/kernels/rows';
import { collision, entities, game, has, queries } from '../../../generated/layout';
import { aimAt, collect, groupHigh, groupLow } from './collect';
import { CELL_SHIFT, GROUP_CARE, GROUP_END, GROUP_FILTER, GROUP_SCALE, GROUP_START, INDEX_COUNT } from './format';
import { QUERY_DISTANCE, QUERY_VECTOR_X, QUERY_VECTOR_Y, QUERY_VECTOR_Z, QUERY_X, QUERY_Y, QUERY_Z } from './format';
import { RECORD_FILTER, RECORD_TAG, SEARCH_CHANGED_ROWS } from './format';
import { MISS, normalX, normalY, normalZ, separation, timeOfImpact } from './geometry';
import { endGroupOf, firstGroupOf, groupAt, recordAt } from './memory';
import {
  filterOfRow,
  readRow,
  readSlot,
  shapeCoreX,
  shapeCoreY,
  shapeCoreZ,
  shapeRadius,
  shapeX,
  shapeY,
  shapeZ,
} from './shape';

const OVERLAP = 0;
const NEAREST = 1;
const RAY = 2;

// The current query, and its best answer so far.
let x: f64 = 0,
  y: f64 = 0,
  z: f64 = 0;
let vectorX: f64 = 0,
  vectorY: f64 = 0,
  vectorZ: f64 = 0;
let distance: f64 = 0;
let layers = 0;
let ignoredRow = 0;
let skipsChanged = false;
let bestRow = 0;
let foundCount = 0;

// @inline
function getNumber(index: i32): f64 {
  return load<f64>(queries.numbers + index * 8);
}

// @inline
function setNumber(index: i32, value: f64): void {
  store<f64>(queries.numbers + index * 8, value);
}

/** Tests the shape that was just read. Overlaps are listed over the candidates that have been dealt with. */
// @inline
function consider(kind: i32, row: i32): void {
  const fromX = x - shapeX,
    fromY = y - shapeY,
    fromZ = z - shapeZ;
  if (kind == OVERLAP) {
    const gapX = abs(fromX) - shapeCoreX() - vectorX;
    const gapY = abs(fromY) - shapeCoreY() - vectorY;
    const gapZ = abs(fromZ) - shapeCoreZ() - vectorZ;
    // These are twice the positive part of each gap.
    const outX = gapX + abs(gapX),
      outY = gapY + abs(gapY),
      outZ = gapZ + abs(gapZ);
    const reach = 2 * (distance + shapeRadius());
    setInt(collision.candidates, foundCount, row);
    foundCount += <i32>(outX * outX + outY * outY + outZ * outZ <= reach * reach);
    return;
  }
  let away = max<f64>(separation(fromX, fromY, fromZ, shapeCoreX(), shapeCoreY(), shapeCoreZ(), shapeRadius()), 0);
  const inside = away == 0;
  if (kind == RAY && !inside) {
    away = timeOfImpact(
      fromX,
      fromY,
      fromZ,
      vectorX,
      vectorY,
      vectorZ,
      shapeCoreX(),
      shapeCoreY(),
      shapeCoreZ(),
      shapeRadius(),
      Infinity,
    );
    if (away == MISS) return;
  }
  if (away > distance || (away == distance && <u32>row >= <u32>bestRow)) return;
  distance = away;
  bestRow = row;
  if (kind != RAY) return;
  setNumber(QUERY_VECTOR_X, inside ? 0 - vectorX : normalX);
  setNumber(QUERY_VECTOR_Y, inside ? 0 - vectorY : normalY);
  setNumber(QUERY_VECTOR_Z, inside ? 0 - vectorZ : normalZ);
}

/** Considers the members of a group in the box last aimed at. */
// @inline
function searchBox(kind: i32, group: usize): void {
  let next = at(collision.candidates, foundCount);
  for (const end = collect(group, next); next < end; next += 4) {
    const slot = load<i32>(next);
    const row = getInt(recordAt(slot), RECORD_TAG) & ROW_MASK;
    if ((getInt(recordAt(slot), RECORD_FILTER) & layers) == 0 || row == ignoredRow) continue;
    if (getInt(entities.masks, row) == 0 || (skipsChanged && load<u8>(queries.isChanged + row) != 0)) continue;
    readSlot(slot);
    consider(kind, row);
  }
}

/** The width of a group's cells, which is infinite if it has only one. */
// @inline
function cellWidth(group: usize): f64 {
  return <f64>(1 << CELL_SHIFT) / getFloat(group, GROUP_SCALE);
}

/** Searches ever larger boxes, until one holds the best answer or the whole group. */
function searchAround(group: usize): void {
  let furthest = max(
    max(x - groupLow(group, 0), groupHigh(group, 0) - x),
    max(y - groupLow(group, 1), groupHigh(group, 1) - y),
  );
  if (game.dimensions == 3) furthest = max(furthest, max(z - groupLow(group, 2), groupHigh(group, 2) - z));
  for (let half = min(cellWidth(group), distance); ; half = min(half * 3, distance)) {
    aimAt(x, y, z, half, half, half);
    searchBox(NEAREST, group);
    if (distance <= half || furthest <= half) return;
  }
}

// The part of the ray that lies within a group's bounds.
let enters: f64 = 0,
  leaves: f64 = 0;

// @inline
function clipRay(group: usize, axis: i32, from: f64, step: f64): void {
  // A cell to spare keeps a ray along the very edge, whatever the rounding.
  const low = groupLow(group, axis) - cellWidth(group) - from;
  const high = groupHigh(group, axis) + cellWidth(group) - from;
  if (step != 0) {
    enters = max(enters, min(low / step, high / step));
    leaves = min(leaves, max(low / step, high / step));
  } else if (low > 0 || high < 0) {
    leaves = -1;
  }
}

/** Searches the boxes around ever further stretches of the ray, until it is cheaper to look at the whole group. */
function searchAlong(group: usize): void {
  enters = 0;
  leaves = Infinity;
  clipRay(group, 0, x, vectorX);
  clipRay(group, 1, y, vectorY);
  if (game.dimensions == 3) clipRay(group, 2, z, vectorZ);
  const half = 1.5 * cellWidth(group);
  let stretches = isFinite(half) ? (getInt(group, GROUP_END) - getInt(group, GROUP_START)) >> 3 : 0;
  for (let from = enters; from <= min(leaves, distance); from += 2 * half) {
    const isLast = stretches-- == 0;
    const middle = from + half;
    if (isLast) aimAt(0, 0, 0, Infinity, Infinity, Infinity);
    else
      aimAt(
        x + vectorX * middle,
        y + vectorY * middle,
        z + vectorZ * middle,
        abs(vectorX) * half,
        abs(vectorY) * half,
        abs(vectorZ) * half,
      );
    searchBox(RAY, group);
    if (isLast) return;
  }
}

// @inline
function search(kind: i32, indexes: i32, mask: i32, ignore: i32): void {
  x = getNumber(QUERY_X);
  y = getNumber(QUERY_Y);
  z = getNumber(QUERY_Z);
  vectorX = getNumber(QUERY_VECTOR_X);
  vectorY = getNumber(QUERY_VECTOR_Y);
  vectorZ = getNumber(QUERY_VECTOR_Z);
  distance = getNumber(QUERY_DISTANCE);
  layers = mask & 0xffff;
  ignoredRow = ignore;
  skipsChanged = (indexes & SEARCH_CHANGED_ROWS) != 0;
  bestRow = -1;
  foundCount = 0;
  if (kind == OVERLAP) aimAt(x, y, z, vectorX + distance, vectorY + distance, vectorZ + distance);

  for (let index = 0; index < INDEX_COUNT; index++) {
    if ((indexes & (1 << index)) == 0) continue;
    for (let id = firstGroupOf(index); id < endGroupOf(index); id++) {
      const group = groupAt(id);
      if (getInt(group, GROUP_START) == getInt(group, GROUP_END)) continue;
      if (((getInt(group, GROUP_FILTER) | ~getInt(group, GROUP_CARE)) & layers) == 0) continue;
      if (kind == OVERLAP) searchBox(OVERLAP, group);
      else if (kind == NEAREST) searchAround(group);
      else searchAlong(group);
    }
  }

  const collides = has.Transform | has.Collider;
  for (let i = skipsChanged ? getInt(queries.changedRows, 0) : 0; i > 0; i--) {
    const row = getInt(queries.changedRows, i);
    if (row == ignore || (getInt(entities.masks, row) & collides) != collides) continue;
    if ((filterOfRow(row) & layers) != 0 && readRow(row)) consider(kind, row);
  }
  setNumber(QUERY_DISTANCE, distance);
}

/** Lists the rows that touch a rounded box in `collision.candidates`, sorted if there are at most `sortUpTo`. */
export function findOverlaps(indexes: i32, mask: i32, ignore: i32, sortUpTo: i32): i32 {
  search(OVERLAP, indexes, mask, ignore);
  const rows = collision.candidates;
  for (let next = 1; next < foundCount && foundCount <= sortUpTo; next++) {
    const row = getInt(rows, next);
    let to = next;
    for (; to > 0 && getInt(rows, to - 1) > row; to--) setInt(rows, to, getInt(rows, to - 1));
    setInt(rows, to, row);
  }
  return foundCount;
}

/** The row whose surface is closest to a point, or −1. */
export function findNearest(indexes: i32, mask: i32, ignore: i32): i32 {
  search(NEAREST, indexes, mask, ignore);
  return bestRow;
}

/** The first row that a ray meets, or −1. */
export function castRay(indexes: i32, mask: i32, ignore: i32): i32 {
  search(RAY, indexes, mask, ignore);
  return bestRow;
}
