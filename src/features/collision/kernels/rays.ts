// Finds the first collider along a ray.
import { collision, game } from '../../../generated/layout';
import { aimAt, collect } from './collect';
import { MISS, normalX, normalY, normalZ, timeOfImpact } from './geometry';
import { Group, groupAt } from './group';
import { distanceToShape } from './nearest';
import { beginQuery, NO_GROUP, NO_ROW, Query } from './query';
import { shapeCoreX, shapeCoreY, shapeCoreZ, shapeRadius, shapeX, shapeY, shapeZ } from './shape';

/** A stretch of the ray costs about as much as testing this many members. */
const MEMBERS_PER_STRETCH = 8;

/** Tests the shape that was just read. From inside it, the distance is 0 and the normal points back along the ray. */
function consider(query: Query, row: i32): void {
  if (row == NO_ROW) return;
  const dx = query.vectorX;
  const dy = query.vectorY;
  const dz = query.vectorZ;
  const x = query.x - shapeX;
  const y = query.y - shapeY;
  const z = query.z - shapeZ;
  const isInside = distanceToShape(query) == 0;
  const distance: f64 = isInside
    ? 0
    : timeOfImpact(x, y, z, dx, dy, dz, shapeCoreX(), shapeCoreY(), shapeCoreZ(), shapeRadius(), Infinity);
  if (distance == MISS || !query.offer(row, distance)) return;
  query.normalX = isInside ? 0 - dx : normalX;
  query.normalY = isInside ? 0 - dy : normalY;
  query.normalZ = isInside ? 0 - dz : normalZ;
}

// The part of the ray that lies within a group's bounds.
let enters: f64 = 0;
let leaves: f64 = 0;

/** Clips that part to one axis, and returns how far the ray goes to cross one cell on it. */
// @inline
function clip(group: Group, axis: i32, from: f64, step: f64): f64 {
  // A cell to spare keeps a ray along the very edge, whatever the rounding.
  const low = group.lowOn(axis) - group.cellWidthOn(axis) - from;
  const high = group.highOn(axis) + group.cellWidthOn(axis) - from;
  if (step != 0) {
    enters = max(enters, min(low / step, high / step));
    leaves = min(leaves, max(low / step, high / step));
  } else if (low > 0 || high < 0) {
    leaves = -1;
  }
  return group.cellWidthOn(axis) / abs(step);
}

// @inline
function aimAtStretch(query: Query, middle: f64, half: f64): void {
  const dx = query.vectorX;
  const dy = query.vectorY;
  const dz = query.vectorZ;
  aimAt(
    query.x + dx * middle,
    query.y + dy * middle,
    query.z + dz * middle,
    abs(dx) * half,
    abs(dy) * half,
    abs(dz) * half,
  );
}

/** Searches the boxes around stretches of the ray, three cells long, until it is cheaper to test the whole group. */
function searchGroup(query: Query, group: Group): void {
  enters = 0;
  leaves = Infinity;
  let perCell = min(clip(group, 0, query.x, query.vectorX), clip(group, 1, query.y, query.vectorY));
  if (game.dimensions == 3) perCell = min(perCell, clip(group, 2, query.z, query.vectorZ));
  const half = 1.5 * perCell;
  let stretches = isFinite(half) ? (group.end - group.start) / MEMBERS_PER_STRETCH : 0;
  for (let from = enters; from <= min(leaves, query.distance); from += 2 * half) {
    const isLast = stretches-- == 0;
    if (isLast) aimAt(0, 0, 0, Infinity, Infinity, Infinity);
    else aimAtStretch(query, from + half, half);
    for (let next = collision.candidates, end = collect(group, next); next < end; next += 4) {
      consider(query, query.readSlot(load<i32>(next)));
    }
    if (isLast) return;
  }
}

/** Returns the row, or −1. */
export function castRay(indexes: i32, layers: i32, ignoredRow: i32): i32 {
  const query = beginQuery(indexes, layers, ignoredRow);
  for (let id = query.groupFrom(0); id != NO_GROUP; id = query.groupFrom(id + 1)) searchGroup(query, groupAt(id));
  for (let i = 0; i < query.changedCount; i++) consider(query, query.readChanged(i));
  return query.bestRow;
}
