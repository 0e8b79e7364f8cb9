// Moving a row's collider among the walls. A solid meets walls as it meets any collider, and they deflect its velocity.
// Any other row meets the walls whose mask has its layer, and keeps its velocity.
import { getFloat, getInt } from '../../../../core/kernels/rows';
import { Collider, has, oriented, Solid, walls } from '../../../../generated/layout';
import { leastHalfOfForm, shrunkForm } from '../../collision/kernels/forms';
import { filterOfRow, readRow } from '../../collision/kernels/shape';
import { moveRow, pathOf, positionOf, rowHas, setPath, setVelocity, velocityOf } from '../../movement/kernels/columns';
import { confineRow, highEdges, isOutOfBounds, lowEdges, wraps } from '../../movement/kernels/confine';
import { isStoppedByWalls, markArrival, offsetOf } from '../../movement/kernels/paths';
import { dot, halfExtents, isFiniteVector, isZero, largest, radiusOf, scaled } from '../../movement/kernels/vectors';
import { pushOutOfWalls } from './escape';
import { nextWallOf } from './images';
import { beginMover, findWallsTowards, Mover } from './mover';
import { ALL_FILTERS, scratchWall } from './search';
import { comeToRest, slideTo, UNSWEPT } from './slide';

// @inline
export function isFast(row: i32): bool {
  return getInt(Collider.fast, row) != 0;
}

/** A row's collider as the thread's mover. `reach` is how far it may go. */
export function moverOf(row: i32, reach: f32): Mover {
  const shape = readRow(row);
  const isSolid = rowHas(row, has.Solid);
  const mover = beginMover(shape.centre, shape.size, filterOfRow(row) | (isSolid ? 0 : ALL_FILTERS << 16), reach);
  if (isSolid) {
    mover.velocity = velocityOf(row);
    mover.bounce = getFloat(Solid.bounce, row);
  }
  mover.wraps = load<i32>(walls.mayWrap) != 0 && rowHas(row, has.Confine) && wraps(row);
  mover.turns = shape.turns;
  if (oriented.isOn) mover.innerForm = shrunkForm(shape.form, mover.skin);
  return mover;
}

/** Writes a mover back into its row, whose shape's centre is at `centre`. */
export function storeMover(mover: Mover, row: i32, centre: v128): void {
  if (!isFiniteVector(mover.centre) || !isFiniteVector(mover.velocity)) return;
  moveRow(row, centre, mover.centre);
  if (rowHas(row, has.Solid)) setVelocity(row, mover.velocity);
}

/** Takes the mover back to where `path` began, and then along the share `time` of it. Returns whether it met a wall. */
export function retrace(mover: Mover, path: v128, time: f32, rebounds: bool, sweptRow: i32): bool {
  const end = mover.centre;
  const start = f32x4.sub(end, path);
  mover.centre = start;
  // One search then serves the push and the slide.
  findWallsTowards(mover, end);
  pushOutOfWalls(mover);
  return slideTo(mover, time < 1 ? f32x4.add(start, scaled(path, time)) : end, rebounds, sweptRow);
}

/** Leaves a row where the walls let it get to by `time`, with no path left. Returns the ways that they block. */
export function followPath(row: i32, time: f32): i32 {
  const path = pathOf(row);
  const mover = moverOf(row, largest(path));
  if (!mover.isFinite) return 0;
  const centre = mover.centre;
  retrace(mover, path, time, isFast(row), UNSWEPT);
  const blocked = comeToRest(mover);
  storeMover(mover, row, centre);
  setPath(row, f32x4.splat(0));
  return blocked;
}

/** Whether a path is too short to take the mover through a wall without touching it still. */
// @inline
export function isShort(mover: Mover, path: v128): bool {
  if (mover.turns) return sqrt(dot(path, path)) < leastHalfOfForm(mover.innerForm);
  const radius = radiusOf(mover.size);
  if (radius > 0) return dot(path, path) < radius * radius;
  return i32x4.all_true(f32x4.le(f32x4.abs(path), halfExtents(mover.size)));
}

/** Moves a row as far as `to` is from `from`, if the walls let it. */
export function pushRow(row: i32, from: v128, to: v128): void {
  const mover = moverOf(row, largest(f32x4.sub(to, from)));
  if (!mover.isFinite) return;
  const centre = mover.centre;
  slideTo(mover, f32x4.add(f32x4.sub(centre, from), to));
  comeToRest(mover);
  storeMover(mover, row, centre);
}

/** Whether a row that wraps may meet a wall of the far side, if its shape moves by `way`. */
export function mayMeetImage(row: i32, way: v128): bool {
  const mover = moverOf(row, largest(way));
  if (!mover.wraps || !mover.isFinite) return false;
  for (findWallsTowards(mover, f32x4.add(mover.centre, way)); nextWallOf(mover, scratchWall());) {
    if (mover.image != 0) return true;
  }
  return false;
}

export function beyondBounds(position: v128): v128 {
  return f32x4.sub(position, f32x4.pmin(f32x4.pmax(position, lowEdges()), highEdges()));
}

/** Applies the `Confine` of a row that may have been pushed out of bounds. That must not take it into a wall either. */
export function confineAfterPush(row: i32): void {
  if (!rowHas(row, has.Confine) || rowHas(row, has.Child) || !isOutOfBounds(row)) return;
  const beyond = beyondBounds(positionOf(row));
  // Only a solid's push has met the walls of the far side already.
  if (!rowHas(row, has.Solid) && mayMeetImage(row, f32x4.neg(beyond))) {
    setPath(row, beyond);
    markArrival(row);
    followPath(row, 1);
  }
  const before = positionOf(row);
  const offset = offsetOf(row);
  confineRow(row);
  const after = positionOf(row);
  // A shape with an offset need not have come by that edge at all.
  if (i32x4.all_true(f32x4.eq(before, after)) || (wraps(row) && !isZero(offset))) return;
  // After a wrap, it goes from the edge at which it came back in. A bounce may have turned it.
  const from = wraps(row)
    ? f32x4.sub(after, beyondBounds(before))
    : f32x4.sub(before, f32x4.sub(offsetOf(row), offset));
  moveRow(row, after, from);
  pushRow(row, from, after);
  confineRow(row);
}

/** All that the walls do to a row in a tick, if no other mover pushes it. */
export function stopRow(row: i32): void {
  if (!isStoppedByWalls(row)) return;
  followPath(row, 1);
  confineAfterPush(row);
}
