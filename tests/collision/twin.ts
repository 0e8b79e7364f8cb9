// Collision the slow, obvious way: every shape against every other, in float64.
import { Child, Collider, Static, Transform, WorldTransform } from 'shoal-engine';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';

export const norm = (vector) => Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));

function matrixOf(world, entity, dimensions) {
  if (world.has(entity, Child) && world.has(entity, WorldTransform)) {
    const m = world.get(entity, WorldTransform);
    return new Matrix4(m.xx, m.yx, m.zx, m.x, m.xy, m.yy, m.zy, m.y, m.xz, m.yz, m.zz, m.z, 0, 0, 0, 1);
  }
  const t = world.get(entity, Transform);
  const euler = dimensions === 3 ? new Euler(t.rotationX, t.rotationY, t.rotation) : new Euler(0, 0, t.rotation);
  const [position, scale] = [new Vector3(t.x, t.y, t.z), new Vector3(t.scaleX, t.scaleY, t.scaleZ)];
  return new Matrix4().compose(position, new Quaternion().setFromEuler(euler), scale);
}

/** Every collider as `{ row, entity, centre, half | radius, … }`, with a number for each dimension. */
export function shapesOf(world, dimensions) {
  return [...world.query({ all: [Transform, Collider] })].map((row) => {
    const entity = world.entityAt(row);
    const collider = world.get(entity, Collider);
    const matrix = matrixOf(world, entity, dimensions);
    const centre = new Vector3(collider.offsetX, collider.offsetY, collider.offsetZ).applyMatrix4(matrix).toArray();
    const scales = [0, 1, 2]
      .map((axis) => new Vector3().setFromMatrixColumn(matrix, axis).length())
      .slice(0, dimensions);
    const sizes = [collider.width, collider.height, collider.depth];
    const form =
      collider.radius > 0
        ? { radius: collider.radius * Math.max(...scales) }
        : { half: scales.map((scale, axis) => (scale * sizes[axis]) / 2) };
    const { layer, mask, events, fast } = collider;
    return {
      row,
      entity,
      centre: centre.slice(0, dimensions),
      ...form,
      layer,
      mask,
      events,
      fast,
      isStatic: world.has(entity, Static),
    };
  });
}

/** The distance between two surfaces, or minus the depth of their overlap. */
export function gapBetween(a, b) {
  let squaredOutside = 0;
  let widest = -Infinity;
  for (let axis = 0; axis < a.centre.length; axis++) {
    const gap = Math.abs(b.centre[axis] - a.centre[axis]) - (a.half?.[axis] ?? 0) - (b.half?.[axis] ?? 0);
    if (gap > 0) squaredOutside += gap * gap;
    widest = Math.max(widest, gap);
  }
  return (widest > 0 ? Math.sqrt(squaredOutside) : widest) - (a.radius ?? 0) - (b.radius ?? 0);
}

export const moved = (shape, by, times = 1) => ({
  radius: shape.radius,
  half: shape.half,
  centre: shape.centre.map((value, axis) => value + by[axis] * times),
});

/** How far float32 may be off for these two. Within it, either answer is right. */
export function slackFor(a, b) {
  const extent = (shape) => shape.radius ?? Math.max(...shape.half);
  const size = (shape) => Math.max(...shape.centre.map(Math.abs)) + extent(shape);
  return 1e-4 + 2e-6 * Math.max(size(a), size(b));
}

export function mayMeet(a, b) {
  return (a.layer & b.mask & 0xffff) !== 0 && (b.layer & a.mask & 0xffff) !== 0 && !(a.isStatic && b.isStatic);
}

/** The least value of a convex function between 0 and `end`, and where. */
export function lowestOf(gapAt, end) {
  let [low, high] = [0, end];
  for (let i = 0; i < 90; i++) {
    const third = (high - low) / 3;
    if (gapAt(low + third) <= gapAt(high - third)) high -= third;
    else low += third;
  }
  return { at: low, gap: gapAt(low) };
}

/** The first time at which a convex gap falls to `level`, or Infinity. */
export function firstTouch(gapAt, end, level = 0) {
  if (gapAt(0) <= level) return 0;
  const lowest = lowestOf(gapAt, end);
  if (lowest.gap > level) return Infinity;
  let [low, high] = [0, lowest.at];
  for (let i = 0; i < 60; i++) {
    if (gapAt((low + high) / 2) <= level) high = (low + high) / 2;
    else low = (low + high) / 2;
  }
  return high;
}

export function listContacts(world) {
  const { count, rowA, rowB, normalX, normalY, normalZ, depth, time } = world.contacts;
  return Array.from({ length: count }, (_, i) => ({
    a: rowA[i],
    b: rowB[i],
    normal: [normalX[i], normalY[i], normalZ[i]],
    depth: depth[i],
    time: time[i],
  }));
}

export function listPairs({ count, entityA, entityB }) {
  return Array.from({ length: count }, (_, i) => [entityA[i], entityB[i]]);
}

/** The rows of all pairs that touch, in order. Use it where positions and sizes are whole numbers. */
export function touchingPairs(shapes) {
  return shapes.flatMap((a, i) =>
    shapes.filter((b, j) => j > i && mayMeet(a, b) && gapBetween(a, b) <= 0).map((b) => [a.row, b.row]),
  );
}

/** The row of the shape whose surface is closest to a point, or −1. */
export function nearestRow(shapes, centre) {
  const distances = shapes.map((shape) => Math.max(gapBetween({ centre }, shape), 0));
  return shapes[distances.indexOf(Math.min(...distances))]?.row ?? -1;
}
