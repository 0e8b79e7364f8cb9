// Tests between two shapes that belong to no world.
import { checkNotNegative } from '../../../core/checks.ts';
import { checkCorner, type Corner } from './components.ts';

/** Whether two axis-aligned boxes meet. Touching counts, and a missing z is 0. */
export function aabbIntersect(a: { min: Corner; max: Corner }, b: { min: Corner; max: Corner }): boolean {
  const [minA, maxA] = [checkCorner('a.min', a?.min), checkCorner('a.max', a?.max)];
  const [minB, maxB] = [checkCorner('b.min', b?.min), checkCorner('b.max', b?.max)];
  return minA.every((low, axis) => low <= maxB[axis] && minB[axis] <= maxA[axis]);
}

/** Whether two spheres, or circles, meet. Touching counts, and a missing z is 0. */
export function sphereIntersect(a: { center: Corner; radius: number }, b: { center: Corner; radius: number }): boolean {
  const [from, to] = [checkCorner('a.center', a?.center), checkCorner('b.center', b?.center)];
  const reach = checkNotNegative('a.radius', a.radius) + checkNotNegative('b.radius', b.radius);
  return from.reduce((sum, value, axis) => sum + (to[axis] - value) * (to[axis] - value), 0) <= reach * reach;
}
