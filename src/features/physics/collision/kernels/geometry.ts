// A point or a ray against a rounded box at the origin: half extents and a radius. Two shapes meet when the vector
// between their centres lies in the rounded box that is their sum, so this serves every pair, one at a time and in
// float64. narrow.ts is the same test for four pairs in float32.
import { collision, game } from '../../../../generated/layout';

export const MISS: f64 = -1;

@unmanaged
export class Normal {
  x: f64;
  y: f64;
  z: f64;

  // @inline
  get vector(): v128 {
    return f32x4(<f32>this.x, <f32>this.y, <f32>this.z, 0);
  }
}

/** The thread's own record, which each test fills with the outward normal that it found. */
// @inline
export function lastNormal(): Normal {
  return changetype<Normal>(collision.normal);
}

// @inline
export function setNormal(x: f64, y: f64, z: f64): void {
  const normal = lastNormal();
  normal.x = x;
  normal.y = y;
  normal.z = z;
}

// @inline
function towards(side: f64, amount: f64): f64 {
  return side < 0 ? 0 - amount : amount;
}

/** How far the point is from the surface: negative inside, where the normal is that of the nearest face. */
export function separation(x: f64, y: f64, z: f64, halfX: f64, halfY: f64, halfZ: f64, radius: f64): f64 {
  const gapX = abs(x) - halfX;
  const gapY = abs(y) - halfY;
  const gapZ = game.dimensions == 3 ? abs(z) - halfZ : -Infinity;
  // Half of a number plus its size is its positive part, without a branch.
  const outX = (gapX + abs(gapX)) * 0.5;
  const outY = (gapY + abs(gapY)) * 0.5;
  const outZ = gapZ > 0 ? gapZ : 0;
  const distance = sqrt(outX * outX + outY * outY + outZ * outZ);
  if (distance > 0) {
    setNormal(
      copysign(outX / distance, x) + 0,
      copysign(outY / distance, y) + 0,
      outZ > 0 ? towards(z, outZ / distance) : 0,
    );
    return distance - radius;
  }
  const byX = gapX >= gapY && gapX >= gapZ;
  const byY = !byX && gapY >= gapZ;
  setNormal(byX ? towards(x, 1) : 0, byY ? towards(y, 1) : 0, byX || byY ? 0 : towards(z, 1));
  return (byX ? gapX : byY ? gapY : gapZ) - radius;
}

/** When a ray enters the slab |x| ≤ half. One that runs along it is in it always, or never. */
// @inline
function entry(from: f64, step: f64, half: f64): f64 {
  if (step == 0) return abs(from) <= half ? -Infinity : Infinity;
  return (0 - copysign(half, step) - from) / step;
}

// @inline
function exit(from: f64, step: f64, half: f64): f64 {
  return step == 0 ? Infinity : (copysign(half, step) - from) / step;
}

/** How far outside a slab the ray is at `time`, with its sign. */
// @inline
function beyond(from: f64, step: f64, half: f64, time: f64): f64 {
  const position = from + step * time;
  return abs(position) > half ? position - copysign(half, position) : 0;
}

/** The earlier of `limit` and the ray's next crossing of a slab's faces. */
// @inline
function nextCrossing(enters: f64, exits: f64, time: f64, limit: f64): f64 {
  return min(enters > time ? enters : exits > time ? exits : limit, limit);
}

/**
 * The first time up to `limit` at which a point, going from (x, y, z) by (dx, dy, dz) each unit of time, touches the
 * rounded box, or MISS. The point starts outside.
 */
export function timeOfImpact(
  x: f64,
  y: f64,
  z: f64,
  dx: f64,
  dy: f64,
  dz: f64,
  halfX: f64,
  halfY: f64,
  halfZ: f64,
  radius: f64,
  limit: f64,
): f64 {
  const inX = entry(x, dx, halfX);
  const inY = entry(y, dy, halfY);
  const inZ = entry(z, dz, halfZ);
  const outX = exit(x, dx, halfX);
  const outY = exit(y, dy, halfY);
  const outZ = exit(z, dz, halfZ);

  if (radius == 0) {
    const time = max(max(inX, inY), inZ);
    if (!(time >= 0 && time <= limit && time <= min(min(outX, outY), outZ)) || time == Infinity) return MISS;
    setNormal(
      time == inX ? towards(-dx, 1) : 0,
      time != inX && time == inY ? towards(-dy, 1) : 0,
      time != inX && time != inY ? towards(-dz, 1) : 0,
    );
    return time;
  }

  // Between two crossings of a slab's face, the vector from the box to the point changes linearly.
  let time: f64 = 0;
  while (true) {
    const end = nextCrossing(inX, outX, time, nextCrossing(inY, outY, time, nextCrossing(inZ, outZ, time, limit)));
    const rateX = time >= inX && time < outX ? 0 : dx;
    const rateY = time >= inY && time < outY ? 0 : dy;
    const rateZ = time >= inZ && time < outZ ? 0 : dz;
    const awayX = beyond(x, dx, halfX, time);
    const awayY = beyond(y, dy, halfY, time);
    const awayZ = beyond(z, dz, halfZ, time);
    const closing = 0 - (awayX * rateX + awayY * rateY + awayZ * rateZ);
    // The distance to a convex shape, once it stops falling, never falls again.
    if (!(closing > 0)) return MISS;

    const rateSquared = rateX * rateX + rateY * rateY + rateZ * rateZ;
    const closest = closing / rateSquared;
    const missX = awayX + rateX * closest;
    const missY = awayY + rateY * closest;
    const missZ = awayZ + rateZ * closest;
    const spare = radius * radius - (missX * missX + missY * missY + missZ * missZ);
    if (spare >= 0) {
      const hit = time + max<f64>(closest - sqrt(spare / rateSquared), 0);
      if (hit <= end) {
        separation(x + dx * hit, y + dy * hit, z + dz * hit, halfX, halfY, halfZ, radius);
        return hit;
      }
    }
    if (end >= limit) return MISS;
    time = end;
  }
}
