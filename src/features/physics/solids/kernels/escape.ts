// Getting the traveller out of walls that it starts in: it was put there, or they were put on it.
import { bounds, game } from '../../../../generated/layout';
import { MISS } from '../../collision/kernels/geometry';
import { ORIENTED, timeBetweenForms } from '../../collision/kernels/oriented';
import { wallGrid } from './grid';
import { slideTo, UNSWEPT } from './slide';
import { deflectSpeed, gapToWall, isBuried, lookTowards, offsetOn, place, putAt, size, skin } from './traveller';
import { along, halfExtents, laneOf, lastNormal, onAxis, radiusOf, scaled, xOf, yOf, zOf } from './vectors';
import { nextWall, setWall, wallBounce, wallCentre, wallForm, wallId, wallSize, wallTurns } from './walls';

const MAX_PUSHES = 8;
/** The most walls, one behind another, that a buried solid is dug through. */
const MAX_DIGS = 1024;

/** Whether the line through the traveller's centre along an axis goes through the wall. */
function isInLine(axis: i32): bool {
  for (let other = 0; other < game.dimensions; other++) {
    if (other != axis && abs(offsetOn(other)) > along(wallSize, other) + radiusOf(wallSize) + skin) return false;
  }
  return true;
}

/** How far ahead of the traveller's centre, going one way along an axis, the wall begins. NaN if it is not in line. */
function distanceIn(axis: i32, side: f32): f32 {
  const ahead = <f32>-offsetOn(axis) * side;
  const half = along(halfExtents(wallSize), axis);
  if (!(ORIENTED && wallTurns)) return isInLine(axis) ? ahead - half : NaN;
  // A point comes at it from twice as far as its bounds reach.
  const x = axis == 0 ? <f64>(-2 * side * half) : offsetOn(0);
  const y = axis == 1 ? <f64>(-2 * side * half) : offsetOn(1);
  const time = timeBetweenForms(x, y, axis == 0 ? side : 0, axis == 1 ? side : 0, wallForm, f32x4.splat(0), 4 * half);
  return time == MISS ? NaN : ahead - 2 * half + <f32>time;
}

/**
 * How far the traveller must go one way to be clear of the walls around its centre, and of all that adjoin them.
 * Infinite if that is beyond `limit`, or if the opening there is too narrow, since the next wall must hold.
 */
function distanceOut(axis: i32, side: f32, limit: f32): f32 {
  const start = place;
  const half = along(halfExtents(size), axis);
  let face: f32 = 0;
  let distance: f32 = Infinity;
  for (let dig = 0; dig < MAX_DIGS && face + half < limit; dig++) {
    putAt(f32x4.add(start, onAxis(axis, side * face)));
    let further: f32 = 0;
    let hasRoom = true;
    for (lookTowards(f32x4.add(place, onAxis(axis, 2 * side * half))); nextWall();) {
      const entry = distanceIn(axis, side);
      const exit = -distanceIn(axis, -side);
      if (entry <= skin && exit > further) further = exit;
      else if (entry > skin && entry < 2 * half - skin) hasRoom = false;
    }
    if (further <= skin) {
      if (hasRoom) distance = face + further + half;
      break;
    }
    face += further;
  }
  putAt(start);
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

/** Puts a buried traveller outside the nearest open face, and returns the way that it went, or zeros. */
function digOut(staysInPlay: bool): v128 {
  let nearest: f32 = Infinity;
  let way = f32x4.splat(0);
  for (let axis = 0; axis < game.dimensions; axis++) {
    for (let side: f32 = 1; side >= -1; side -= 2) {
      const distance = distanceOut(axis, side, nearest);
      if (!(distance < nearest) || (staysInPlay && !isInPlay(f32x4.add(place, onAxis(axis, side * distance)))))
        continue;
      nearest = distance;
      way = v128.and(f32x4.splat(side), laneOf(axis));
    }
  }
  if (nearest == Infinity) return staysInPlay ? digOut(false) : way;
  putAt(f32x4.add(place, scaled(way, nearest)));
  return way;
}

/** The deepest wall goes first. The push is a slide, so a solid that is squeezed between two walls stays between them. */
export function escapeWalls(): void {
  for (let push = 0; push < MAX_PUSHES; push++) {
    let deepest: f64 = 0;
    let id = -1;
    let normal = f32x4.splat(0);
    let bounce: f32 = 0;
    for (lookTowards(place); nextWall();) {
      const depth = radiusOf(wallSize) == 0 && isBuried() ? Infinity : -gapToWall();
      if (!(depth > deepest || (depth == deepest && wallId < id))) continue;
      deepest = depth;
      id = wallId;
      normal = lastNormal();
      bounce = wallBounce;
    }
    if (id < 0) return;

    const before = place;
    if (deepest == Infinity) normal = digOut(isInPlay(place));
    else slideTo(f32x4.add(place, scaled(normal, <f32>deepest + skin)), false, UNSWEPT);
    setWall(wallCentre, wallSize, bounce);
    deflectSpeed(normal);
    if (i32x4.all_true(f32x4.eq(before, place))) return;
  }
}
