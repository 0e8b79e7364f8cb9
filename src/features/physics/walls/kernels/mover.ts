// A mover is one shape on its way among the walls. This file measures it against one wall.
//
// A mover is tested with a thin skin taken off. So it glides over what it rests on, and over the seams between tiles,
// whatever the rounding. When it stops, it is put back on the surface.
import { game, walls } from '../../../../generated/layout';
import { gapBetweenForms, timeBetweenForms } from '../../collision/kernels/form-geometry';
import { leastHalfOfForm, reachOf } from '../../collision/kernels/forms';
import { lastNormal, MISS, separation, setNormal, timeOfImpact } from '../../collision/kernels/geometry';
import { along, dot, FLOAT_EPSILON, halfExtents, isFiniteVector, largest } from '../../movement/kernels/vectors';
import { radiusOf, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { findWallsBetween, rewindWalls, Wall } from './search';

/** The skin is this share of the mover's size, and this share of its distance from the origin: four roundings. */
const SKIN_PER_SIZE: f32 = 0.001;
const SKIN_PER_DISTANCE: f32 = 0.0000005;
const ENDLESS: f64 = 1e60;

@unmanaged
export class Mover {
  centre: v128;
  size: v128;
  /** Each wall that the mover meets deflects this. */
  velocity: v128;
  /** The size and the form under the skin. */
  innerSize: v128;
  innerForm: v128;
  /** The corners of the box in which walls have been found. */
  searchedLow: v128;
  searchedHigh: v128;
  /** The normal of the wall that the mover last met. */
  hitNormal: v128;
  /** Where it would rest on that wall, if the normal lies on an axis. */
  hitSurface: f32;
  /** The larger of the wall's bounce and the mover's. */
  hitBounce: f32;
  skin: f32;
  bounce: f32;
  filter: i32;
  /** The image of the walls that is being searched, or 0 for the walls themselves. See images.ts. */
  image: i32;
  wraps: bool;
  /** Whether it is an oriented collider, whose `size` is only its bounds. */
  turns: bool;

  // @inline
  get isFinite(): bool {
    return isFiniteVector(f32x4.add(f32x4.abs(this.centre), halfExtents(this.size)));
  }
}

/** The thread's own mover, at rest and with no bounce. `reach` is how far it may go. */
export function beginMover(centre: v128, size: v128, filter: i32, reach: f32): Mover {
  const mover = changetype<Mover>(walls.mover);
  const extent = largest(halfExtents(size));
  mover.centre = centre;
  mover.size = size;
  mover.velocity = f32x4.splat(0);
  mover.skin = min<f32>(extent * SKIN_PER_SIZE + (largest(centre) + reach) * SKIN_PER_DISTANCE, extent * 0.25);
  mover.innerForm = mover.innerSize = f32x4.pmax(f32x4.sub(size, f32x4.splat(mover.skin)), f32x4.splat(0));
  mover.searchedLow = f32x4.splat(Infinity);
  mover.bounce = 0;
  mover.filter = filter;
  mover.image = 0;
  mover.wraps = mover.turns = false;
  return mover;
}

/** Makes `nextWallOf` go through all walls that the mover can touch on its way to `target`. */
export function findWallsTowards(mover: Mover, target: v128): void {
  const half = f32x4.add(halfExtents(mover.size), f32x4.splat(2 * mover.skin));
  const low = f32x4.sub(f32x4.pmin(mover.centre, target), half);
  const high = f32x4.add(f32x4.pmax(mover.centre, target), half);
  const isSearched = v128.and(f32x4.le(mover.searchedLow, low), f32x4.le(high, mover.searchedHigh));
  if (mover.image == 0 && i32x4.all_true(isSearched)) return rewindWalls();
  mover.image = 0;
  mover.searchedLow = low;
  mover.searchedHigh = high;
  findWallsBetween(low, high, mover.filter);
}

/** From the wall's centre to the mover's. A float64 keeps it exact beside a large wall. */
// @inline
export function offsetOn(mover: Mover, wall: Wall, axis: i32): f64 {
  return <f64>along(mover.centre, axis) - <f64>along(wall.centre, axis);
}

// @inline
function coresOn(mover: Mover, wall: Wall, axis: i32): f64 {
  return <f64>along(mover.innerSize, axis) + <f64>along(wall.size, axis);
}

// @inline
function radiiOf(mover: Mover, wall: Wall): f64 {
  return <f64>radiusOf(mover.innerSize) + <f64>radiusOf(wall.size);
}

// @inline
function isWithinOn(mover: Mover, wall: Wall, axis: i32): bool {
  return abs(offsetOn(mover, wall, axis)) <= along(wall.size, axis);
}

/** Whether the mover's centre is in the wall's core. */
// @inline
export function isBuried(mover: Mover, wall: Wall): bool {
  if (wall.turns)
    return gapBetweenForms(offsetOn(mover, wall, 0), offsetOn(mover, wall, 1), wall.form, f32x4.splat(0)) < 0;
  return isWithinOn(mover, wall, 0) && isWithinOn(mover, wall, 1) && isWithinOn(mover, wall, 2);
}

/**
 * When a shape has turned so far into a box that its spine is inside, the shortest way out may be a seam, or the far
 * side. So the way out is the direction in which the shape's centre lies from the box.
 */
function gapToTurned(mover: Mover, wall: Wall): f64 {
  let x = offsetOn(mover, wall, 0);
  let y = offsetOn(mover, wall, 1);
  const gap = gapBetweenForms(x, y, wall.form, mover.innerForm);
  const isPlainBox = !wall.turns && !(radiusOf(wall.size) > 0);
  if (-gap <= leastHalfOfForm(mover.innerForm) || !isPlainBox || isBuried(mover, wall)) return gap;
  x = isWithinOn(mover, wall, 0) ? 0 : x - copysign<f64>(xOf(wall.size), x);
  y = isWithinOn(mover, wall, 1) ? 0 : y - copysign<f64>(yOf(wall.size), y);
  const distance = sqrt(x * x + y * y);
  setNormal(x / distance, y / distance, 0);
  return distance - reachOf(mover.innerForm, x / distance, y / distance);
}

/**
 * The gap to the wall from under the skin, and the normal. The way out of a wall is always by a face that the mover's
 * centre is outside of. A seam between two tiles is never such a face.
 */
export function gapToWall(mover: Mover, wall: Wall): f64 {
  if (mover.turns || wall.turns) return gapToTurned(mover, wall);
  const isOutside = !isBuried(mover, wall);
  return separation(
    offsetOn(mover, wall, 0),
    offsetOn(mover, wall, 1),
    offsetOn(mover, wall, 2),
    isOutside && isWithinOn(mover, wall, 0) ? ENDLESS : coresOn(mover, wall, 0),
    isOutside && isWithinOn(mover, wall, 1) ? ENDLESS : coresOn(mover, wall, 1),
    isOutside && game.dimensions == 3 && isWithinOn(mover, wall, 2) ? ENDLESS : coresOn(mover, wall, 2),
    radiiOf(mover, wall),
  );
}

/** The share of `path` after which the mover meets the wall, or MISS. A wall that it is in stops it going deeper. */
export function timeToWall(mover: Mover, wall: Wall, path: v128): f64 {
  const gap = gapToWall(mover, wall);
  // The distance to a convex shape, once it stops falling, never falls again.
  const closing = -dot(path, lastNormal().vector);
  if (!(closing > 0) || closing < gap * 0.999) return MISS;
  const x = offsetOn(mover, wall, 0);
  const y = offsetOn(mover, wall, 1);
  if (mover.turns || wall.turns) {
    if (!(gap <= 0)) return timeBetweenForms(x, y, xOf(path), yOf(path), wall.form, mover.innerForm, 1);
    // A path that has been deflected along a slanted face may still close on it by a few roundings.
    return closing < 8 * FLOAT_EPSILON * largest(f32x4.add(f32x4.abs(mover.centre), f32x4.abs(path))) ? MISS : 0;
  }
  if (gap <= 0) return 0;
  const z = offsetOn(mover, wall, 2);
  const halfX = coresOn(mover, wall, 0);
  const halfY = coresOn(mover, wall, 1);
  const halfZ = coresOn(mover, wall, 2);
  return timeOfImpact(x, y, z, xOf(path), yOf(path), zOf(path), halfX, halfY, halfZ, radiiOf(mover, wall), 1);
}

/** Where on an axis the mover rests against the wall's face on `side`, so that the next pass finds them touching. */
export function restingPlace(mover: Mover, wall: Wall, axis: i32, side: f32): f32 {
  const centre = along(wall.centre, axis);
  const cores = along(mover.size, axis) + along(wall.size, axis);
  const radius = radiusOf(mover.size) + radiusOf(wall.size);
  const exact = <f32>(<f64>centre + <f64>side * (<f64>along(mover.size, axis) + along(wall.size, axis) + radius));
  const gap = abs(exact - centre) - cores - radius;
  if (!(gap > 0)) return exact;
  const nudge = max(gap, abs(exact) * FLOAT_EPSILON);
  return nudge < mover.skin ? exact - side * nudge : exact;
}
