// Movement wraps a solid before any wall is known, and leaves it only the path since it last came back in.
// So its whole way is followed again here, edge to edge.
import { getInt } from '../../../../core/kernels/rows';
import { bounds, entities, game, has } from '../../../../generated/layout';
import { isWhereItArrived, markArrival } from '../../movement/kernels/paths';
import { raiseFlag } from './body';
import { escapeWalls } from './escape';
import { HEADER_ANY_TURNED } from './format';
import { isFast, isShort } from './paths';
import { findFirstWall, hitNormal, putOnSurface, turnAtWall } from './slide';
import { place, putAt, setOut, speed } from './traveller';
import { largest, positionOf, scaled, setPath, setPosition, setVelocity, vector, xOf, yOf, zOf } from './vectors';

/** A solid that has met a wall stops where it is after this many walls and edges in one tick. */
const MAX_STRETCHES = 32;

// @inline
function edgesOf(isHigh: v128): v128 {
  return v128.bitselect(
    vector(bounds.maxX, bounds.maxY, bounds.maxZ),
    vector(bounds.minX, bounds.minY, bounds.minZ),
    isHigh,
  );
}

/** The point nearest to a position that is within the bounds. */
export function withinBounds(position: v128): v128 {
  return f32x4.pmin(f32x4.pmax(position, edgesOf(i32x4.splat(0))), edgesOf(i32x4.splat(-1)));
}

/** For each axis, the share of a way after which it leaves the bounds, or infinity. */
function sharesToEdges(position: v128, way: v128): v128 {
  const zero = f32x4.splat(0);
  const shares = f32x4.div(f32x4.sub(edgesOf(f32x4.gt(way, zero)), position), way);
  return v128.bitselect(f32x4.pmax(shares, zero), f32x4.splat(Infinity), f32x4.ne(way, zero));
}

/**
 * Without its wraps the row would have got to x, y and z, by the path d. If no wall is in its way, nothing changes.
 * Returns whether walls keep it from wrapping at all.
 */
export function retraceWraps(row: i32, x: f32, y: f32, z: f32, dx: f32, dy: f32, dz: f32): bool {
  const required = has.Transform | has.Collider | has.Solid;
  if ((getInt(entities.masks, row) & (required | has.Static | has.Child)) != required) return false;
  const zero = f32x4.splat(0);
  let way = vector(dx, dy, dz);
  if (!isWhereItArrived(row) || !setOut(row, largest(way))) return false;
  const offset = f32x4.sub(place, positionOf(row));
  putAt(f32x4.add(f32x4.sub(vector(x, y, game.dimensions == 3 ? z : 0), way), offset));
  escapeWalls();

  let entry = place;
  let path = way;
  let entrySpeed = speed;
  let isHindered = false;
  let hasWrapped = false;
  let hasArrived = false;
  for (let stretch = 0; stretch < MAX_STRETCHES && !hasArrived; stretch++) {
    const shares = sharesToEdges(f32x4.sub(place, offset), way);
    const share = min<f32>(min(min(xOf(shares), yOf(shares)), zOf(shares)), 1);
    const time = <f32>findFirstWall(f32x4.add(place, scaled(way, share)));
    putAt(f32x4.add(place, scaled(way, share * time)));
    way = scaled(way, 1 - share * time);
    if (time < 1) {
      isHindered = true;
      if (time > 0) putOnSurface(hitNormal);
      way = turnAtWall(way, isFast(row));
    } else if (share < 1) {
      hasWrapped = true;
      const farEdges = f32x4.add(edgesOf(f32x4.lt(way, zero)), offset);
      putAt(v128.bitselect(farEdges, place, f32x4.eq(shares, f32x4.splat(share))));
      entry = place;
      path = way;
      entrySpeed = speed;
    } else hasArrived = true;
  }
  if (!isHindered) return false;

  // The path since it last came back in is traced as any solid's is, which finds its contacts. A short one would not be.
  const isTraced = hasArrived && (isFast(row) || !isShort(path));
  setPosition(row, f32x4.sub(isTraced ? f32x4.add(entry, path) : place, offset));
  setPath(row, isTraced ? path : zero);
  setVelocity(row, isTraced ? entrySpeed : speed);
  markArrival(row);
  raiseFlag(HEADER_ANY_TURNED);
  return !hasWrapped;
}
