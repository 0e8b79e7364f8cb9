// The paths of the rows that wrap. Movement wraps a row before any wall is known, and leaves it only the path since it
// last came back in. So its whole way is followed again here, edge to edge.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { chunkEnd, chunkStart } from '../../../../core/kernels/rows';
import { game, has, scatter, walls } from '../../../../generated/layout';
import { BLOCK_HALF_X, BLOCK_HALF_Y, BLOCK_HALF_Z, BLOCK_X, readShapes } from '../../collision/kernels/block';
import { arrivedAxesOf, pathOf, positionOf, rowHas, setPath, setPosition } from '../../movement/kernels/columns';
import { setVelocity } from '../../movement/kernels/columns';
import { confineRow, highEdges, lowEdges } from '../../movement/kernels/confine';
import { isStoppedByWalls, markArrival } from '../../movement/kernels/paths';
import { isZero, largest, scaled, vector, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { pushOutOfWalls } from './escape';
import { rowsOverEdges, wrappingRowsOf } from './images';
import { beyondBounds, isFast, isShort, mayMeetImage, moverOf, stopRow } from './rows';
import { findFirstWall, putOnSurface, turnAtWall } from './slide';

/** A row that has met a wall stops where it is after this many walls and edges in one tick. */
const MAX_STRETCHES = 32;

/** For each axis, the share of a way after which it leaves the bounds, or infinity. */
function sharesToEdges(position: v128, way: v128): v128 {
  const zero = f32x4.splat(0);
  const shares = f32x4.div(f32x4.sub(v128.bitselect(highEdges(), lowEdges(), f32x4.gt(way, zero)), position), way);
  return v128.bitselect(f32x4.pmax(shares, zero), f32x4.splat(Infinity), f32x4.ne(way, zero));
}

/**
 * Without its wraps the row would have got to x, y and z, by the path d. If no wall is in its way, nothing changes.
 * Returns whether walls keep it from wrapping at all.
 */
export function retraceWraps(row: i32, x: f32, y: f32, z: f32, dx: f32, dy: f32, dz: f32): bool {
  if (!isStoppedByWalls(row)) return false;
  const zero = f32x4.splat(0);
  // On an axis that has been written since, the row is where it was put.
  const arrived = arrivedAxesOf(row);
  const end = v128.bitselect(vector(x, y, game.dimensions == 3 ? z : 0), positionOf(row), arrived);
  let way = v128.and(vector(dx, dy, dz), arrived);
  const mover = moverOf(row, largest(way));
  if (!mover.isFinite) return false;
  const offset = f32x4.sub(mover.centre, positionOf(row));
  mover.centre = f32x4.add(f32x4.sub(end, way), offset);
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
      let farEdges = f32x4.add(v128.bitselect(highEdges(), lowEdges(), f32x4.lt(way, zero)), offset);
      // A turn can make the path begin beyond the edge.
      if (mover.wraps) farEdges = f32x4.add(farEdges, beyondBounds(f32x4.sub(mover.centre, offset)));
      mover.centre = v128.bitselect(farEdges, mover.centre, f32x4.eq(shares, f32x4.splat(share)));
      entry = mover.centre;
      path = way;
      entrySpeed = mover.velocity;
    } else hasArrived = true;
  }
  if (!isHindered) return false;

  const endsOutside = mover.wraps && !isZero(beyondBounds(f32x4.sub(mover.centre, offset)));
  // The solids trace a fast or a long path again, which finds its contacts. So such a row keeps the path since it last
  // came back in. Any other row is put where it ended.
  const isTraced = hasArrived && !endsOutside && rowHas(row, has.Solid) && (isFast(row) || !isShort(mover, path));
  setPosition(row, f32x4.sub(isTraced ? f32x4.add(entry, path) : mover.centre, offset));
  setPath(row, isTraced ? path : zero);
  if (rowHas(row, has.Solid)) setVelocity(row, isTraced ? entrySpeed : mover.velocity);
  if (endsOutside) confineRow(row);
  markArrival(row);
  return !hasWrapped && !endsOutside;
}

/** The walls of the far side make no contacts, so the rows that reach over an edge are followed at once. */
export function followPathsAtEdges(item: i32, rowCount: i32): void {
  for (let block = chunkStart(item), end = chunkEnd(item, rowCount); block < end; block += BLOCK_ROWS) {
    let rows = wrappingRowsOf(block);
    if (rows == 0) continue;
    if (load<i32>(walls.mayWrap) == 0) atomic.store<i32>(walls.mayWrap, 1);
    readShapes(block, rows);
    const shapes = scatter.block;
    rows &= rowsOverEdges(shapes + BLOCK_X, shapes + BLOCK_HALF_X, shapes + BLOCK_HALF_Y, shapes + BLOCK_HALF_Z);
    for (; rows != 0; rows &= rows - 1) {
      const row = block + <i32>ctz(rows);
      // Collision sweeps a fast solid's path, which the solids trace in any case.
      if (isFast(row) && rowHas(row, has.Solid) && !isZero(pathOf(row))) continue;
      if (mayMeetImage(row, f32x4.neg(pathOf(row)))) stopRow(row);
    }
  }
}
