// The common case near a wall, without a sweep. If an agent ends clear of every wall and less than its radius from where it
// began, then its centre has crossed none. So it is enough to lift the end of its move out of the walls, and to check that.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getInt, setFloat } from '../../../../core/kernels/rows';
import { bounds, Collider, Transform } from '../../../../generated/layout';
import { dot, FLOAT_EPSILON, halfExtents, largest, radiusOf, scaled, vector } from '../../movement/kernels/vectors';
import { xOf, yOf } from '../../movement/kernels/vectors';
import { positionOf } from '../../movement/kernels/columns';
import { ALL_FILTERS, findWalls, nextWall, rewindWalls, scratchWall, Wall } from '../../walls/kernels/search';
import { MANY_WALLS, wallAt } from './lone-walls';
import { HEAD_ON, SMALL } from './travel';

/** An agent may rest this share of its radius deep in a wall, and two roundings more. */
const SKIN: f32 = 0.0005;
const MAX_LIFTS = 3;

/**
 * Moves a row that has just made `step` on by `move`, if that is the common case, and returns whether it was. Only walls
 * within `reach` count, so the result is the same for a row that is only thought to be near one. `number` names the one
 * wall that may be near, or is MANY_WALLS.
 */
export function glide(row: i32, step: v128, move: v128, radius: f32, reach: f32, number: i32): bool {
  const zero = f32x4.splat(0);
  const position = positionOf(row);
  const start = f32x4.sub(position, step);
  const half = vector(reach, reach, 0);
  const skin = radius * SKIN + largest(position) * 2 * FLOAT_EPSILON;
  const layer = getInt(Collider.layer, row) & 0xffff;
  const isLone = number != MANY_WALLS;
  const wall = isLone ? <Wall>wallAt(number) : scratchWall();
  let end = f32x4.add(position, move);
  if (!isLone) findWalls(position, half, layer | (ALL_FILTERS << 16));
  for (let lifts = 0; ; lifts++, rewindWalls()) {
    let isNear = false;
    let deepest = skin;
    let id = -1;
    let normal = zero;
    let isSmall = false;
    for (
      let more = isLone ? (wallAt(number).mask & layer) != 0 : nextWall(wall);
      more;
      more = !isLone && nextWall(wall)
    ) {
      const extents = halfExtents(wall.size);
      if (v128.any_true(f32x4.gt(f32x4.abs(f32x4.sub(position, wall.centre)), f32x4.add(extents, half)))) continue;
      if (wall.turns) return false;
      isNear = true;
      const offset = f32x4.sub(end, wall.centre);
      const core = v128.and(wall.size, i32x4(-1, -1, 0, 0));
      const away = f32x4.sub(offset, f32x4.pmin(f32x4.pmax(offset, f32x4.neg(core)), core));
      const distance = sqrt(dot(away, away));
      const depth = radius + radiusOf(wall.size) - distance;
      if (!(depth > deepest || (depth == deepest && wall.id < id))) continue;
      if (!(distance > 0)) return false;
      deepest = depth;
      id = wall.id;
      normal = f32x4.div(away, f32x4.splat(distance));
      isSmall = id <= ROW_MASK && largest(extents) <= SMALL * radius;
    }
    if (!isNear) break;
    if (id < 0) {
      const way = f32x4.sub(end, start);
      if (!(dot(way, way) < radius * radius)) return false;
      break;
    }
    if (lifts == MAX_LIFTS || (isSmall && -dot(step, normal) > HEAD_ON * sqrt(dot(step, step)))) return false;
    end = f32x4.add(end, scaled(normal, deepest));
    const isInBounds =
      xOf(end) >= bounds.minX && xOf(end) <= bounds.maxX && yOf(end) >= bounds.minY && yOf(end) <= bounds.maxY;
    if (!isInBounds || largest(f32x4.sub(end, position)) + radius > reach + skin) return false;
  }
  setFloat(Transform.x, row, xOf(end));
  setFloat(Transform.y, row, yOf(end));
  return true;
}
