// Finds the colliders that touch a rounded box, for `overlap` and `within`.
import { at } from '../../../../core/kernels/rows';
import { collision, queries } from '../../../../generated/layout';
import { radiusOf, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { aimAt, collect, listNearby } from './collect';
import { gapBetweenForms } from './form-geometry';
import { MAX_SORTED } from './format';
import { Group, groupAt } from './group';
import { beginQuery, NO_GROUP, NO_ROW, Query } from './query';
import { lastShape } from './shape';
import { IN_DOUBT, setSieve, sieveRows } from './sieve';
import { sortRows } from './sort-rows';

/** Twice the positive part of a gap, without a branch. */
// @inline
function doubleOutside(gap: f64): f64 {
  return gap + abs(gap);
}

/** Writes `row` to `out` if the shape that was just read touches the query's, and returns the next place. */
function addIfTouching(query: Query, row: i32, out: usize): usize {
  if (row == NO_ROW) return out;
  const shape = lastShape();
  const toX = query.x - xOf(shape.centre);
  const toY = query.y - yOf(shape.centre);
  store<i32>(out, row);
  if (shape.turns) {
    const core = f32x4(<f32>query.vectorX, <f32>query.vectorY, 0, 0);
    return at(out, <i32>(gapBetweenForms(toX, toY, shape.form, core) <= query.distance));
  }
  const x = doubleOutside(abs(toX) - xOf(shape.size) - query.vectorX);
  const y = doubleOutside(abs(toY) - yOf(shape.size) - query.vectorY);
  const z = doubleOutside(abs(query.z - zOf(shape.centre)) - zOf(shape.size) - query.vectorZ);
  const reach = 2 * (query.distance + radiusOf(shape.size));
  return at(out, <i32>(x * x + y * y + z * z <= reach * reach));
}

/** Lists the group's candidates at `out`, and overwrites them with the rows that touch. Returns the end of those. */
// @inline
function searchGroup(query: Query, group: Group, out: usize): usize {
  let next = out;
  const listed = listNearby(group, group.start, group.end, out);
  query.countWaste(out, listed);
  const count = sieveRows(out, listed, query.layers);
  if (count == IN_DOUBT) {
    for (const end = collect(group, out); next < end; next += 4) {
      out = addIfTouching(query, query.readSlot(load<i32>(next)), out);
    }
    return out;
  }
  for (const end = at(out, count); next < end; next += 4) {
    const row = load<i32>(next);
    store<i32>(out, row);
    out = at(out, query.isCurrent(row));
  }
  return out;
}

/** Returns how many rows it found. Up to MAX_SORTED are in `queries.sorted`, and more in `collision.candidates`. */
export function findOverlaps(indexes: i32, layers: i32, ignoredRow: i32, alsoRow: i32): i32 {
  const query = beginQuery(indexes, layers, ignoredRow);
  const radius = query.distance;
  aimAt(query.x, query.y, query.z, query.vectorX + radius, query.vectorY + radius, query.vectorZ + radius);
  setSieve(query.x, query.y, query.z, query.vectorX, query.vectorY, query.vectorZ, radius);
  let out = collision.candidates;
  for (let id = query.groupFrom(0); id != NO_GROUP; id = query.groupAfter(id)) {
    out = searchGroup(query, groupAt(id), out);
  }
  for (let i = 0; i < query.changedCount; i++) out = addIfTouching(query, query.readChanged(i), out);
  store<i32>(out, alsoRow);
  out = at(out, <i32>(alsoRow != NO_ROW));
  const count = <i32>((out - collision.candidates) >>> 2);
  if (count <= MAX_SORTED) sortRows(collision.candidates, count, queries.sorted);
  return count;
}
