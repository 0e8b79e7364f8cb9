// Getting a mover out of walls that it starts in, because it was put there or they were put on it.
import { bounds, game } from '../../../../generated/layout';
import { timeBetweenForms } from '../../collision/kernels/form-geometry';
import { lastNormal, MISS } from '../../collision/kernels/geometry';
import { along, halfExtents, onAxis, radiusOf, scaled, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { wallGrid } from './grid';
import { nextWallOf } from './images';
import { findWallsTowards, gapToWall, isBuried, Mover, offsetOn } from './mover';
import { scratchWall, Wall } from './search';
import { deflected, slideTo } from './slide';

const MAX_PUSHES = 8;
/** The most walls, one behind another, that a buried mover is dug through. */
const MAX_DIGS = 1024;

/** Whether the line through the mover's centre along an axis goes through the wall. */
function isInLine(mover: Mover, wall: Wall, axis: i32): bool {
  for (let other = 0; other < game.dimensions; other++) {
    const reach = along(wall.size, other) + radiusOf(wall.size) + mover.skin;
    if (other != axis && abs(offsetOn(mover, wall, other)) > reach) return false;
  }
  return true;
}

/** How far ahead of the mover's centre, going one way along an axis, the wall begins. NaN if it is not in line. */
function distanceIn(mover: Mover, wall: Wall, axis: i32, side: f32): f32 {
  const ahead = <f32>-offsetOn(mover, wall, axis) * side;
  const half = along(halfExtents(wall.size), axis);
  if (!wall.turns) return isInLine(mover, wall, axis) ? ahead - half : NaN;
  // A point comes at the wall from twice as far as the wall's bounds reach.
  const x = axis == 0 ? <f64>(-2 * side * half) : offsetOn(mover, wall, 0);
  const y = axis == 1 ? <f64>(-2 * side * half) : offsetOn(mover, wall, 1);
  const time = timeBetweenForms(x, y, axis == 0 ? side : 0, axis == 1 ? side : 0, wall.form, f32x4.splat(0), 4 * half);
  return time == MISS ? NaN : ahead - 2 * half + <f32>time;
}

/**
 * How far the mover must go one way to be clear of the walls around its centre, and of all that adjoin them.
 * Infinite if that is beyond `limit`, or if the opening there is too narrow, since the next wall must hold.
 */
function distanceOut(mover: Mover, axis: i32, side: f32, limit: f32): f32 {
  const wall = scratchWall();
  const start = mover.centre;
  const skin = mover.skin;
  const half = along(halfExtents(mover.size), axis);
  let face: f32 = 0;
  let distance: f32 = Infinity;
  for (let dig = 0; dig < MAX_DIGS && face + half < limit; dig++) {
    mover.centre = f32x4.add(start, onAxis(axis, side * face));
    let further: f32 = 0;
    let hasRoom = true;
    for (findWallsTowards(mover, f32x4.add(mover.centre, onAxis(axis, 2 * side * half))); nextWallOf(mover, wall);) {
      const entry = distanceIn(mover, wall, axis, side);
      const exit = -distanceIn(mover, wall, axis, -side);
      if (entry <= skin && exit > further) further = exit;
      else if (entry > skin && entry < 2 * half - skin) hasRoom = false;
    }
    if (further <= skin) {
      if (hasRoom) distance = face + further + half;
      break;
    }
    face += further;
  }
  mover.centre = start;
  return distance;
}

/** Whether a point is within the game's bounds, and on the grid of walls if there is one. */
function isInPlay(point: v128): bool {
  const grid = wallGrid();
  const isOnGrid = <u32>grid.columnAt(xOf(point)) < <u32>grid.width && <u32>grid.lineAt(yOf(point)) < <u32>grid.height;
  if (grid.width > 0 && !isOnGrid) return false;
  if (game.dimensions == 3 && (zOf(point) < bounds.minZ || zOf(point) > bounds.maxZ)) return false;
  return (
    xOf(point) >= bounds.minX && xOf(point) <= bounds.maxX && yOf(point) >= bounds.minY && yOf(point) <= bounds.maxY
  );
}

/** Puts a buried mover outside the nearest open face, and returns the direction in which it went, or zeros. */
function digOut(mover: Mover, staysInPlay: bool): v128 {
  let nearest: f32 = Infinity;
  let way = f32x4.splat(0);
  for (let axis = 0; axis < game.dimensions; axis++) {
    for (let side: f32 = 1; side >= -1; side -= 2) {
      const distance = distanceOut(mover, axis, side, nearest);
      if (!(distance < nearest)) continue;
      if (staysInPlay && !isInPlay(f32x4.add(mover.centre, onAxis(axis, side * distance)))) continue;
      nearest = distance;
      way = onAxis(axis, side);
    }
  }
  if (nearest == Infinity) return staysInPlay ? digOut(mover, false) : way;
  mover.centre = f32x4.add(mover.centre, scaled(way, nearest));
  return way;
}

/** The deepest wall goes first. The push is a slide, so a mover that is squeezed between two walls stays between them. */
export function pushOutOfWalls(mover: Mover): void {
  const wall = scratchWall();
  for (let push = 0; push < MAX_PUSHES; push++) {
    const before = mover.centre;
    let deepest: f64 = 0;
    let id = -1;
    let normal = f32x4.splat(0);
    let bounce: f32 = 0;
    for (findWallsTowards(mover, before); nextWallOf(mover, wall);) {
      const depth = radiusOf(wall.size) == 0 && isBuried(mover, wall) ? Infinity : -gapToWall(mover, wall);
      if (!(depth > deepest || (depth == deepest && wall.id < id))) continue;
      deepest = depth;
      id = wall.id;
      normal = lastNormal().vector;
      bounce = wall.bounce;
    }
    if (id < 0) return;

    if (deepest == Infinity) normal = digOut(mover, isInPlay(before));
    else slideTo(mover, f32x4.add(before, scaled(normal, <f32>deepest + mover.skin)));
    mover.velocity = deflected(mover.velocity, normal, max(mover.bounce, bounce));
    if (i32x4.all_true(f32x4.eq(before, mover.centre))) return;
  }
}
