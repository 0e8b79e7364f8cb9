// What overlaps.ts, nearest.ts and rays.ts share: the current query, and the colliders that it may find.
// A query goes by a collider's layer alone, skips the dead, and breaks ties by row. Any thread can make one.
import { at, getInt } from '../../../../core/kernels/rows';
import { entities, has, queries } from '../../../../generated/layout';
import { GROUPS_PER_INDEX, INDEX_COUNT, SEARCH_CHANGED_ROWS, SOUGHT_LAYERS, WASTE_WORDS } from './format';
import { WASTED_CANDIDATES, WASTEFUL_LAYERS } from './format';
import { endGroupOf, firstGroupOf, groupAt } from './group';
import { filterIn, rowIn } from './memory';
import { filterOfRow, readRow, readSlot } from './shape';

export const NO_GROUP = -1;
export const NO_ROW = -1;
/** Passing over fewer candidates than this is a small part of what any query costs. */
const MIN_WASTE = 24;
/** The count of waste stops here: above the size of any index, and far from overflow. */
const MAX_WASTE = 1 << 24;

/** The thread's current query. JavaScript reads and writes its numbers by the QUERY_ constants. */
@unmanaged
export class Query {
  x: f64;
  y: f64;
  z: f64;
  /** A ray's unit direction, or a box's half extents. */
  vectorX: f64;
  vectorY: f64;
  vectorZ: f64;
  /** A radius, or the furthest to look. It shrinks to the distance of the best answer so far. */
  distance: f64;
  /** Where a ray met that answer. */
  normalX: f64;
  normalY: f64;
  normalZ: f64;
  /** The radius of the circle that is cast along a ray. */
  thickness: f64;
  bestRow: i32;
  indexes: i32;
  layers: i32;
  ignoredRow: i32;
  /** About how many of the present group's candidates were in none of the layers. */
  waste: i32;
  /** Where a ray lists its next hit, or 0 if only the first hit is wanted. */
  nextHit: usize;

  /** The first group from `id` on that has a member in one of the layers, or NO_GROUP. */
  // @inline
  groupFrom(id: i32): i32 {
    for (let index = <u32>id / GROUPS_PER_INDEX; index < <u32>INDEX_COUNT; index++) {
      if ((this.indexes & (1 << index)) == 0) continue;
      for (id = max(id, firstGroupOf(index)); id < endGroupOf(index); id++) {
        if (groupAt(id).anyFilter & this.layers) return id;
      }
    }
    return NO_GROUP;
  }

  /** Estimates how many of the slots are in none of the query's layers, by sampling the middle slot. */
  // @inline
  countWaste(slots: usize, end: usize): void {
    const count = <i32>((end - slots) >>> 2);
    if (count > 0 && (filterIn(getInt(slots, count >> 1)) & this.layers) == 0) this.waste += count;
  }

  /** Ends the search of a group, and returns the next one as `groupFrom` does. */
  // @inline
  groupAfter(id: i32): i32 {
    if (this.waste >= MIN_WASTE) reportWaste(<u32>id / GROUPS_PER_INDEX, this.layers, this.waste);
    this.waste = 0;
    return this.groupFrom(id + 1);
  }

  /** 1 if an indexed row is alive, unchanged and not ignored, and else 0. It has no branch on the row. */
  // @inline
  isCurrent(row: i32): i32 {
    const isWanted = (<i32>(getInt(entities.masks, row) != 0)) & (<i32>(row != this.ignoredRow));
    return this.indexes & SEARCH_CHANGED_ROWS ? isWanted & (load<u8>(queries.isChanged + row) ^ 1) : isWanted;
  }

  /** Reads a slot into `lastShape` and returns its row, if the query may find it. Otherwise it returns NO_ROW. */
  // @inline
  readSlot(slot: i32): i32 {
    if ((filterIn(slot) & this.layers) == 0 || !this.isCurrent(rowIn(slot))) return NO_ROW;
    readSlot(slot);
    return rowIn(slot);
  }

  /** How many rows have changed since the index was built, and so are tested one by one. */
  // @inline
  get changedCount(): i32 {
    return this.indexes & SEARCH_CHANGED_ROWS ? getInt(queries.changedRows, 0) : 0;
  }

  /** The same as `readSlot`, for one of the changed rows. */
  readChanged(i: i32): i32 {
    const row = getInt(queries.changedRows, 1 + i);
    const collides = has.Transform | has.Collider;
    if (row == this.ignoredRow || (getInt(entities.masks, row) & collides) != collides) return NO_ROW;
    return (filterOfRow(row) & this.layers) != 0 && readRow(row).isFinite ? row : NO_ROW;
  }

  /** Takes a row as the answer if it is the best so far, and returns whether it is. */
  // @inline
  offer(row: i32, distance: f64): bool {
    if (distance > this.distance || (distance == this.distance && <u32>row >= <u32>this.bestRow)) return false;
    this.distance = distance;
    this.bestRow = row;
    return true;
  }
}

function reportWaste(index: i32, layers: i32, candidates: i32): void {
  const words = at(queries.waste, index * WASTE_WORDS);
  if ((layers & ~getInt(words, SOUGHT_LAYERS)) == 0 || getInt(words, WASTED_CANDIDATES) > MAX_WASTE) return;
  atomic.add<i32>(at(words, WASTED_CANDIDATES), min(candidates, MAX_WASTE));
  atomic.or<i32>(at(words, WASTEFUL_LAYERS), layers);
}

// @inline
export function beginQuery(indexes: i32, layers: i32, ignoredRow: i32): Query {
  const query = changetype<Query>(queries.numbers);
  query.indexes = indexes;
  query.layers = layers;
  query.ignoredRow = ignoredRow;
  query.bestRow = NO_ROW;
  return query;
}
