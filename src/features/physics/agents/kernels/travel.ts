// One agent's move among the walls, with a sweep. A vector is x, y, 0 and 0.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getInt } from '../../../../core/kernels/rows';
import { Collider } from '../../../../generated/layout';
import { highHalves, lowHalves } from '../../collision/kernels/memory';
import { readRow } from '../../collision/kernels/shape';
import { dot, halfExtents, largest, scaled, vector, xOf, yOf } from '../../movement/kernels/vectors';
import { slideCircle } from '../../walls/kernels/circle';
import { moveRow } from '../../movement/kernels/columns';
import { ALL_FILTERS, findWalls, nextWall, scratchWall } from '../../walls/kernels/search';

/** An agent goes round a static that is at most this many times as wide as the agent, */
export const SMALL: f32 = 6;
/** if the static takes at least this share of its step. */
export const HEAD_ON: f32 = 0.5;

// @inline
function placeOf(slid: v128): v128 {
  return lowHalves(slid, f32x4.splat(0));
}

// @inline
function cross(a: v128, b: v128): f32 {
  return xOf(a) * yOf(b) - yOf(a) * xOf(b);
}

/**
 * For an agent at `place` whose `step` has met a wall: the unit vector along the wall that leads round it, or zeros if
 * the wall is large, or joins another on that side.
 */
function wayRound(place: v128, step: v128, normal: v128, radius: f32, layer: i32): v128 {
  const none = f32x4.splat(0);
  const filter = layer | (ALL_FILTERS << 16);
  const wall = scratchWall();
  let id = ROW_MASK + 1;
  let centre = none;
  let half: f32 = 0;
  const margin = radius * 0.05;
  for (findWalls(f32x4.sub(place, scaled(normal, radius)), vector(margin, margin, 0), filter); nextWall(wall);) {
    if (wall.id >= id) continue;
    id = wall.id;
    centre = wall.centre;
    half = largest(halfExtents(wall.size));
  }
  if (id > ROW_MASK || half > SMALL * radius) return none;

  // It keeps to the side on which its heading passes the wall's centre, and to the right if there is none.
  const tangent = scaled(vector(yOf(normal), -xOf(normal), 0), cross(step, f32x4.sub(place, centre)) < 0 ? -1 : 1);
  const inner = radius - margin;
  findWalls(f32x4.add(centre, scaled(tangent, half + radius)), vector(inner, inner, 0), filter);
  while (nextWall(wall)) if (wall.id != id) return none;
  return tangent;
}

/** `step` is the part of the move that is the agent's own. */
function slide(from: v128, to: v128, step: v128, radius: f32, layer: i32): v128 {
  const slid = slideCircle(from, to, radius, layer);
  const place = placeOf(slid);
  const normal = highHalves(slid, f32x4.splat(0));
  const speed = sqrt(dot(step, step));
  if (!(-dot(step, normal) > HEAD_ON * speed)) return place;
  const tangent = wayRound(place, step, normal, radius, layer);
  if (!v128.any_true(tangent)) return place;
  const left = min(
    speed - dot(step, tangent),
    sqrt(dot(f32x4.sub(to, place), f32x4.sub(to, place))) - dot(step, tangent),
  );
  return placeOf(slideCircle(place, f32x4.add(place, scaled(tangent, max<f32>(left, 0))), radius, layer));
}

/** Takes a row back by the `step` that it has just made, and from there to `move` beyond where it is now. */
export function travel(row: i32, step: v128, move: v128): void {
  const shape = readRow(row);
  if (!shape.isFinite) return;
  const centre = shape.centre;
  const layer = getInt(Collider.layer, row) & 0xffff;
  moveRow(row, centre, slide(f32x4.sub(centre, step), f32x4.add(centre, move), step, xOf(shape.half), layer));
}
