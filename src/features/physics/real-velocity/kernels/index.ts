import { at, chunkEnd, chunkStart, getFour, matchFour, setLanes } from '../../../../core/kernels/rows';
import { bounds, Confine, entities, game, has, masksOf } from '../../../../generated/layout';
import { RealVelocity, Transform, turnStart } from '../../../../generated/layout';
import { CONFINE_WRAP } from '../../movement/kernels/modes';

export function notePlaces(item: i32, rowCount: i32): void {
  const start = chunkStart(item);
  const bytes = (chunkEnd(item, rowCount) - start) * 4;
  memory.copy(at(turnStart.x, start), at(Transform.x, start), bytes);
  memory.copy(at(turnStart.y, start), at(Transform.y, start), bytes);
  if (game.dimensions == 3) memory.copy(at(turnStart.z, start), at(Transform.z, start), bytes);
}

/** `span` is the size of the bounds on this axis. */
function addAxis(row: i32, lanes: v128, isFirst: bool, velocity: usize, now: usize, before: usize, span: f32): void {
  let step = f32x4.sub(getFour(now, row), getFour(before, row));
  if (span > 0 && isFinite(span)) {
    const wraps = i32x4.eq(getFour(Confine.mode, row), i32x4.splat(CONFINE_WRAP));
    const laps = f32x4.mul(f32x4.nearest(f32x4.div(step, f32x4.splat(span))), f32x4.splat(span));
    step = f32x4.sub(step, v128.and(laps, v128.and(wraps, matchFour(getFour(entities.masks, row), has.Confine, 0))));
  }
  const earlier = isFirst ? f32x4.splat(0) : getFour(velocity, row);
  setLanes(velocity, row, f32x4.add(earlier, f32x4.div(step, f32x4.splat(game.dt))), lanes);
}

export function addSteps(item: i32, rowCount: i32, turn: i32): void {
  const isFirst = turn == 0;
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    const lanes = matchFour(getFour(masksOf.RealVelocity, row), has.RealVelocity, 0);
    if (!v128.any_true(lanes)) continue;
    addAxis(row, lanes, isFirst, RealVelocity.x, Transform.x, turnStart.x, bounds.maxX - bounds.minX);
    addAxis(row, lanes, isFirst, RealVelocity.y, Transform.y, turnStart.y, bounds.maxY - bounds.minY);
    if (game.dimensions == 2) continue;
    addAxis(row, lanes, isFirst, RealVelocity.z, Transform.z, turnStart.z, bounds.maxZ - bounds.minZ);
  }
}
