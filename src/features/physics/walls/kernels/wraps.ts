// Movement wraps a row before any wall is known, and leaves it only the path since it last came back in.
// So its whole way is followed again here, edge to edge.
import { game, has } from '../../../../generated/layout';
import { positionOf, rowHas, setPath, setPosition, setVelocity } from '../../movement/kernels/columns';
import { isWhereItArrived, markArrival } from '../../movement/kernels/paths';
import { largest, scaled, vector, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { pushOutOfWalls } from './escape';
import { edgesOf, isFast, isMover, isShort, moverOf } from './rows';
import { findFirstWall, putOnSurface, turnAtWall } from './slide';

/** A row that has met a wall stops where it is after this many walls and edges in one tick. */
const MAX_STRETCHES = 32;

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
  if (!isMover(row)) return false;
  const zero = f32x4.splat(0);
  let way = vector(dx, dy, dz);
  const mover = moverOf(row, largest(way));
  if (!mover.isFinite || !isWhereItArrived(row)) return false;
  const offset = f32x4.sub(mover.centre, positionOf(row));
  mover.centre = f32x4.add(f32x4.sub(vector(x, y, game.dimensions == 3 ? z : 0), way), offset);
  pushOutOfWalls(mover);

  let entry = mover.centre;
  let path = way;
  let entrySpeed = mover.velocity;
  let isHindered = false;
  let hasWrapped = false;
  let hasArrived = false;
  for (let stretch = 0; stretch < MAX_STRETCHES && !hasArrived; stretch++) {
    const shares = sharesToEdges(f32x4.sub(mover.centre, offset), way);
    const share = min<f32>(min(min(xOf(shares), yOf(shares)), zOf(shares)), 1);
    const time = <f32>findFirstWall(mover, f32x4.add(mover.centre, scaled(way, share)));
    mover.centre = f32x4.add(mover.centre, scaled(way, share * time));
    way = scaled(way, 1 - share * time);
    if (time < 1) {
      isHindered = true;
      if (time > 0) putOnSurface(mover);
      way = turnAtWall(mover, way, isFast(row));
    } else if (share < 1) {
      hasWrapped = true;
      const farEdges = f32x4.add(edgesOf(f32x4.lt(way, zero)), offset);
      mover.centre = v128.bitselect(farEdges, mover.centre, f32x4.eq(shares, f32x4.splat(share)));
      entry = mover.centre;
      path = way;
      entrySpeed = mover.velocity;
    } else hasArrived = true;
  }
  if (!isHindered) return false;

  // The path since it last came back in is traced as any solid's is, which finds its contacts. A short one would not be.
  const isTraced = hasArrived && rowHas(row, has.Solid) && (isFast(row) || !isShort(mover, path));
  setPosition(row, f32x4.sub(isTraced ? f32x4.add(entry, path) : mover.centre, offset));
  setPath(row, isTraced ? path : zero);
  if (rowHas(row, has.Solid)) setVelocity(row, isTraced ? entrySpeed : mover.velocity);
  markArrival(row);
  return !hasWrapped;
}
