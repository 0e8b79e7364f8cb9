// One solid among the walls: the thread's current traveller, and how it lies to the wall that was last read.
//
// It is tested with a thin skin taken off. So it glides over what it rests on, and over the seams between tiles,
// whatever the rounding. When it stops, it is put back on the surface.
import { getFloat } from '../../../../core/kernels/rows';
import { game, Solid } from '../../../../generated/layout';
import { MISS, separation, setNormal, timeOfImpact } from '../../collision/kernels/geometry';
import { gapBetweenForms, isOriented, ORIENTED, shapeForm } from '../../collision/kernels/oriented';
import { leastHalfOfForm, reachOf, shrunkForm, timeBetweenForms } from '../../collision/kernels/oriented';
import { filterOfRow, readRow } from '../../collision/kernels/shape';
import { along, dot, halfExtents, largest, lastNormal, radiusOf, scaled, shapeCentre } from './vectors';
import { shapeSize, velocityOf, xOf, yOf, zOf } from './vectors';
import { findWalls, rewindWalls, wallBounce, wallCentre, wallForm, wallSize, wallTurns } from './walls';

/** The skin is this share of the traveller's size, and this share of its distance from the origin: four roundings. */
const SKIN_PER_SIZE: f32 = 0.001;
const SKIN_PER_DISTANCE: f32 = 0.0000005;
export const FLOAT_EPSILON: f32 = 0.00000011920929;
const ENDLESS: f64 = 1e60;

/** Its shape's centre, its velocity and its size. */
export let place = f32x4(0, 0, 0, 0);
export let speed = f32x4(0, 0, 0, 0);
export let size = f32x4(0, 0, 0, 0);
export let skin: f32 = 0;
let innerSize = f32x4(0, 0, 0, 0);
/** Whether it is an oriented collider, whose size is only its bounds, and its form under the skin. */
export let turns = false;
export let innerForm = f32x4(0, 0, 0, 0);
let bounce: f32 = 0;
let filter = 0;
/** The box in which walls have been found. */
let seenLow = f32x4(0, 0, 0, 0);
let seenHigh = f32x4(0, 0, 0, 0);

/** Makes a row the traveller, where it is now. `reach` is how far it may go. Returns whether it is finite. */
export function setOut(row: i32, reach: f32): bool {
  const isFinite = readRow(row);
  place = shapeCentre();
  size = shapeSize();
  speed = velocityOf(row);
  bounce = getFloat(Solid.bounce, row);
  filter = filterOfRow(row);
  const extent = largest(halfExtents(size));
  skin = min<f32>(extent * SKIN_PER_SIZE + (largest(place) + reach) * SKIN_PER_DISTANCE, extent * 0.25);
  innerSize = f32x4.pmax(f32x4.sub(size, f32x4.splat(skin)), f32x4.splat(0));
  if (ORIENTED) {
    turns = isOriented();
    innerForm = shrunkForm(shapeForm(), skin);
  }
  seenLow = f32x4.splat(Infinity);
  return isFinite;
}

// @inline
export function putAt(centre: v128): void {
  place = centre;
}

/** Makes `nextWall` go through all walls that the traveller can touch on its way to `target`. */
export function lookTowards(target: v128): void {
  const half = f32x4.add(halfExtents(size), f32x4.splat(2 * skin));
  const low = f32x4.sub(f32x4.pmin(place, target), half);
  const high = f32x4.add(f32x4.pmax(place, target), half);
  if (i32x4.all_true(v128.and(f32x4.le(seenLow, low), f32x4.le(high, seenHigh)))) return rewindWalls();
  seenLow = low;
  seenHigh = high;
  const rounding = scaled(f32x4.pmax(f32x4.abs(low), f32x4.abs(high)), 2 * FLOAT_EPSILON);
  const reach = f32x4.add(scaled(f32x4.sub(high, low), 0.5), rounding);
  findWalls(f32x4.add(scaled(low, 0.5), scaled(high, 0.5)), reach, filter);
}

/** From the wall's centre to the traveller's. A float64 keeps it exact beside a large wall. */
// @inline
export function offsetOn(axis: i32): f64 {
  return <f64>along(place, axis) - <f64>along(wallCentre, axis);
}

// @inline
function coresOn(axis: i32): f64 {
  return <f64>along(innerSize, axis) + <f64>along(wallSize, axis);
}

// @inline
function radii(): f64 {
  return <f64>radiusOf(innerSize) + <f64>radiusOf(wallSize);
}

// @inline
function isWithinWallOn(axis: i32): bool {
  return abs(offsetOn(axis)) <= along(wallSize, axis);
}

/** Whether the traveller's centre is in the wall's core. */
// @inline
export function isBuried(): bool {
  if (ORIENTED && wallTurns) return gapBetweenForms(offsetOn(0), offsetOn(1), wallForm, f32x4.splat(0)) < 0;
  return isWithinWallOn(0) && isWithinWallOn(1) && isWithinWallOn(2);
}

/**
 * For a shape that has turned so far into a box that its spine is inside, the shortest way out may be a seam, or the
 * far side. So it goes the way that its centre lies from the box.
 */
function gapAmongForms(): f64 {
  const gap = gapBetweenForms(offsetOn(0), offsetOn(1), wallForm, innerForm);
  if (-gap <= leastHalfOfForm(innerForm) || wallTurns || radiusOf(wallSize) > 0 || isBuried()) return gap;
  const x = isWithinWallOn(0) ? 0 : offsetOn(0) - copysign<f64>(xOf(wallSize), offsetOn(0));
  const y = isWithinWallOn(1) ? 0 : offsetOn(1) - copysign<f64>(yOf(wallSize), offsetOn(1));
  const distance = sqrt(x * x + y * y);
  setNormal(x / distance, y / distance, 0);
  return distance - reachOf(innerForm, x / distance, y / distance);
}

/**
 * The gap to the wall from under the skin, and the normal. The way out of a wall is always by a face that the
 * traveller's centre is outside of, which a seam between two tiles never is.
 */
export function gapToWall(): f64 {
  if (ORIENTED && (turns || wallTurns)) return gapAmongForms();
  const isOutside = !isBuried();
  const halfX = isOutside && isWithinWallOn(0) ? ENDLESS : coresOn(0);
  const halfY = isOutside && isWithinWallOn(1) ? ENDLESS : coresOn(1);
  const halfZ = isOutside && game.dimensions == 3 && isWithinWallOn(2) ? ENDLESS : coresOn(2);
  return separation(offsetOn(0), offsetOn(1), offsetOn(2), halfX, halfY, halfZ, radii());
}

/** A path that has been deflected along a slanted face may still close on it by this much. */
function roundingOf(path: v128): f32 {
  return 8 * FLOAT_EPSILON * largest(f32x4.add(f32x4.abs(place), f32x4.abs(path)));
}

/** The share of `path` after which the traveller meets the wall, or MISS. One that it is in stops it going deeper. */
export function timeToWall(path: v128): f64 {
  const gap = gapToWall();
  // The distance to a convex shape, once it stops falling, never falls again.
  const closing = -dot(path, lastNormal());
  if (!(closing > 0) || closing < gap * 0.999) return MISS;
  if (ORIENTED && (turns || wallTurns) && gap <= 0 && closing < roundingOf(path)) return MISS;
  if (gap <= 0) return 0;
  const x = offsetOn(0),
    y = offsetOn(1),
    z = offsetOn(2);
  if (ORIENTED && (turns || wallTurns)) return timeBetweenForms(x, y, xOf(path), yOf(path), wallForm, innerForm, 1);
  return timeOfImpact(x, y, z, xOf(path), yOf(path), zOf(path), coresOn(0), coresOn(1), coresOn(2), radii(), 1);
}

/** Where on an axis the traveller rests against the wall's face on `side`, so that the next pass finds them touching. */
export function restingPlace(axis: i32, side: f32): f32 {
  const centre = along(wallCentre, axis);
  const cores = along(size, axis) + along(wallSize, axis);
  const radius = radiusOf(size) + radiusOf(wallSize);
  const exact = <f32>(<f64>centre + <f64>side * (<f64>along(size, axis) + along(wallSize, axis) + radius));
  const gap = abs(exact - centre) - cores - radius;
  if (!(gap > 0)) return exact;
  const nudge = max(gap, abs(exact) * FLOAT_EPSILON);
  return nudge < skin ? exact - side * nudge : exact;
}

// @inline
export function bounceOffWall(): f32 {
  return max(bounce, wallBounce);
}

/** Takes from a vector what goes into a surface, and gives back the share `rebound` of that. */
// @inline
export function deflected(vector: v128, normal: v128, rebound: f32): v128 {
  const into = dot(vector, normal);
  return into < 0 ? f32x4.sub(vector, scaled(normal, into * (1 + rebound))) : vector;
}

// @inline
export function deflectSpeed(normal: v128): void {
  speed = deflected(speed, normal, bounceOffWall());
}
