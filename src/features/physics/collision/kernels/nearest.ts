// Finds the collider whose surface is closest to a point.
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at } from '../../../../core/kernels/rows';
import { collision, game } from '../../../../generated/layout';
import { radiusOf, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { aimBetween, listNearby } from './collect';
import { gapBetweenForms } from './form-geometry';
import { separation } from './geometry';
import { Group, groupAt } from './group';
import { beginQuery, NO_GROUP, NO_ROW, Query } from './query';
import { lastShape } from './shape';
import { setSieve, sieveSlots } from './sieve';

/** The sieve narrows to the best distance so far after this many slots, a multiple of four. */
const BATCH_SLOTS = 16;
/** Covers the rounding of a squared distance, so that a search loses no tie. */
const TIE_MARGIN: f64 = 1.000000000001;

/** How far the query's point is from the shape that was just read: 0 inside it. */
// @inline
export function distanceToShape(query: Query): f64 {
  const shape = lastShape();
  const x = query.x - xOf(shape.centre);
  const y = query.y - yOf(shape.centre);
  const z = query.z - zOf(shape.centre);
  if (shape.turns) return max<f64>(gapBetweenForms(x, y, shape.form, f32x4.splat(0)), 0);
  return max<f64>(separation(x, y, z, xOf(shape.size), yOf(shape.size), zOf(shape.size), radiusOf(shape.size)), 0);
}

// @inline
function consider(query: Query, row: i32): void {
  if (row != NO_ROW) query.offer(row, distanceToShape(query));
}

/** Makes the collider in a slot the query's answer, if it passes the filter and is the nearest so far. */
// @inline
export function considerSlot(query: Query, slot: i32): void {
  consider(query, query.readSlot(slot));
}

/** Considers the members of a group near the box that `aimBetween` has set. */
function searchBox(query: Query, group: Group): void {
  const end = listNearby(group, group.start, group.end, collision.candidates);
  query.countWaste(collision.candidates, end);
  v128.store(end, i32x4.splat(0));
  for (let batch = collision.candidates; batch < end; batch = at(batch, BATCH_SLOTS)) {
    setSieve(query.x, query.y, query.z, 0, 0, 0, query.distance);
    const count = sieveSlots(batch, min(at(batch, BATCH_SLOTS), end), query.layers);
    for (let i = 0; i < count; i++) considerSlot(query, load<i32>(at(batch, i)));
  }
}

// @inline
function clamped(value: f64, low: f64, high: f64): f64 {
  return value < low ? low : value > high ? high : value;
}

/**
 * Aims at the part of an axis that is within `half` of `anchor` and can hold a better answer. `spare` is the square of
 * the best distance, less that of the distance to the anchor. Returns the `half` that would cover all such parts.
 */
// @inline
function aimAround(group: Group, axis: i32, from: f64, anchor: f64, spare: f64, half: f64): f64 {
  const reach = sqrt(spare + (from - anchor) * (from - anchor));
  const below = anchor - clamped(from - reach, group.lowOn(axis), anchor);
  const above = clamped(from + reach, anchor, group.highOn(axis)) - anchor;
  aimBetween(axis, anchor - (below < half ? below : half), anchor + (above < half ? above : half));
  return below > above ? below : above;
}

/**
 * Searches ever larger boxes around the anchor, which is the point of the group's bounds that is closest to the query,
 * until one holds all that could be better than the best so far. From far away, that is a thin slice of the near side.
 */
function searchGroup<D>(query: Query, group: Group): void {
  const x = query.x;
  const y = query.y;
  const z = query.z;
  const anchorX = clamped(x, group.lowOn(0), group.highOn(0));
  const anchorY = clamped(y, group.lowOn(1), group.highOn(1));
  const anchorZ = isDeep<D>() ? clamped(z, group.lowOn(2), group.highOn(2)) : z;
  const toAnchor = (x - anchorX) * (x - anchorX) + (y - anchorY) * (y - anchorY) + (z - anchorZ) * (z - anchorZ);
  let half = min(group.cellWidthOn(0), group.cellWidthOn(1));
  if (isDeep<D>()) half = min(half, group.cellWidthOn(2));
  for (let searched: f64 = -1; ; searched = half, half *= 3) {
    const spare = query.distance * query.distance * TIE_MARGIN - toAnchor;
    if (spare < 0) return;
    let needed = max(aimAround(group, 0, x, anchorX, spare, half), aimAround(group, 1, y, anchorY, spare, half));
    if (isDeep<D>()) needed = max(needed, aimAround(group, 2, z, anchorZ, spare, half));
    if (needed <= searched) return;
    searchBox(query, group);
  }
}

/** Returns the row, or −1. */
export function findNearest(indexes: i32, layers: i32, ignoredRow: i32): i32 {
  const query = beginQuery(indexes, layers, ignoredRow);
  for (let id = query.groupFrom(0); id != NO_GROUP; id = query.groupAfter(id)) {
    if (game.dimensions == 3) searchGroup<Deep>(query, groupAt(id));
    else searchGroup<Flat>(query, groupAt(id));
  }
  for (let i = 0; i < query.changedCount; i++) consider(query, query.readChanged(i));
  return query.bestRow;
}
