// Finds the first collider along a ray, or all of them. A ray with a thickness is the path of a circle.
import { at, getInt } from '../../../../core/kernels/rows';
import { collision, game, queries } from '../../../../generated/layout';
import { radiusOf, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { aimAt, collect } from './collect';
import { timeBetweenForms } from './form-geometry';
import { lastNormal, MISS, setNormal, timeOfImpact } from './geometry';
import { Group, groupAt } from './group';
import { distanceToShape } from './nearest';
import { beginQuery, NO_GROUP, NO_ROW, Query } from './query';
import { lastShape } from './shape';

/** A stretch of the ray costs about as much as testing this many members. */
const MEMBERS_PER_STRETCH = 8;

/** How far the ray goes to the shape that was just read, or MISS. It is 0 from inside. */
function distanceAlong(query: Query): f64 {
  if (distanceToShape(query) <= query.thickness) {
    setNormal(0 - query.vectorX, 0 - query.vectorY, 0 - query.vectorZ);
    return 0;
  }
  const shape = lastShape();
  const x = query.x - xOf(shape.centre);
  const y = query.y - yOf(shape.centre);
  const dx = query.vectorX;
  const dy = query.vectorY;
  if (shape.turns) return timeBetweenForms(x, y, dx, dy, shape.form, f32x4(0, 0, 0, <f32>query.thickness), Infinity);
  const z = query.z - zOf(shape.centre);
  const size = shape.size;
  const radius = query.thickness + radiusOf(size);
  return timeOfImpact(x, y, z, dx, dy, query.vectorZ, xOf(size), yOf(size), zOf(size), radius, Infinity);
}

/** A collider is named by its slot, or by the complement of its place among the changed rows. */
// @inline
function read(query: Query, collider: i32): i32 {
  return collider < 0 ? query.readChanged(~collider) : query.readSlot(collider);
}

// @inline
function keepNormal(query: Query): void {
  query.normalX = lastNormal().x;
  query.normalY = lastNormal().y;
  query.normalZ = lastNormal().z;
}

/** Several stretches of the ray may find one collider. Only the stretch that contains the hit lists it. */
function consider(query: Query, collider: i32, from: f64, to: f64): void {
  const row = read(query, collider);
  const distance = row == NO_ROW ? MISS : distanceAlong(query);
  if (distance == MISS) return;
  if (query.nextHit == 0) {
    if (query.offer(row, distance)) keepNormal(query);
  } else if (distance >= from && distance < to && distance <= query.distance) {
    store<i32>(query.nextHit, collider);
    query.nextHit += 4;
  }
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
    abs(dx) * half + query.thickness,
    abs(dy) * half + query.thickness,
    abs(dz) * half + query.thickness,
  );
}

/** Searches the boxes around stretches of the ray, three cells long, until it is cheaper to test the whole group. */
function searchGroup(query: Query, group: Group): void {
  const thickness = query.thickness;
  // The part of the ray that lies within the group's bounds, and how far the ray goes to cross a cell.
  let enters: f64 = 0;
  let leaves: f64 = Infinity;
  let perCell: f64 = Infinity;
  for (let axis = 0; axis < game.dimensions; axis++) {
    const from = axis == 0 ? query.x : axis == 1 ? query.y : query.z;
    const step = axis == 0 ? query.vectorX : axis == 1 ? query.vectorY : query.vectorZ;
    // The margin of one cell keeps a ray that runs along the very edge, whatever the rounding.
    const low = group.lowOn(axis) - group.cellWidthOn(axis) - thickness - from;
    const high = group.highOn(axis) + group.cellWidthOn(axis) + thickness - from;
    if (step == 0 && (low > 0 || high < 0)) return;
    if (step == 0) continue;
    enters = max(enters, min(low / step, high / step));
    leaves = min(leaves, max(low / step, high / step));
    perCell = min(perCell, group.cellWidthOn(axis) / abs(step));
  }
  const half = 1.5 * perCell + thickness;
  let stretches = isFinite(half) ? (group.end - group.start) / MEMBERS_PER_STRETCH : 0;
  for (let from = enters; from <= min(leaves, query.distance); from += 2 * half) {
    const isLast = stretches-- == 0;
    if (isLast) aimAt(0, 0, 0, Infinity, Infinity, Infinity);
    else aimAtStretch(query, from + half, half);
    const end = collect(group, collision.candidates);
    query.countWaste(collision.candidates, end);
    for (let next = collision.candidates; next < end; next += 4) {
      consider(query, load<i32>(next), from, isLast ? Infinity : from + 2 * half);
    }
    if (isLast) return;
  }
}

function search(query: Query): void {
  for (let id = query.groupFrom(0); id != NO_GROUP; id = query.groupAfter(id)) searchGroup(query, groupAt(id));
  for (let i = 0; i < query.changedCount; i++) consider(query, ~i, 0, Infinity);
}

/** Returns the row, or −1. */
export function castRay(indexes: i32, layers: i32, ignoredRow: i32): i32 {
  const query = beginQuery(indexes, layers, ignoredRow);
  query.nextHit = 0;
  search(query);
  return query.bestRow;
}

/** The list of hits starts in the second half of `collision.candidates`, which no group's candidates reach. */
// @inline
function firstHit(): usize {
  return at(collision.candidates, collision.candidateRoom);
}

/** Lists every collider along the ray, in no order, and returns how many there are. */
export function listRayHits(indexes: i32, layers: i32, ignoredRow: i32): i32 {
  const query = beginQuery(indexes, layers, ignoredRow);
  query.nextHit = firstHit();
  search(query);
  return <i32>((query.nextHit - firstHit()) >>> 2);
}

/** Leaves the distance and the normal of a listed hit in the query, and returns its row. */
export function measureRayHit(i: i32): i32 {
  const query = changetype<Query>(queries.numbers);
  const row = read(query, getInt(firstHit(), i));
  query.distance = distanceAlong(query);
  keepNormal(query);
  return row;
}
