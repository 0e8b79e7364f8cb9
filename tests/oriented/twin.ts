// Oriented colliders the slow, obvious way. A shape is the corners of its core and a radius, in float64.
import { box, capsule, circle, orientedBox, Transform } from 'shoal-engine';

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

/** The gap between two shapes as seen along a unit vector from the first to the second. */
export function gapAlong(a, b, axis) {
  const [nearest, furthest] = [b, a].map(({ corners }) => corners.map((corner) => dot(corner, axis)));
  return Math.min(...nearest) - Math.max(...furthest) - a.radius - b.radius;
}

/** The widest of those gaps, which is the distance or minus the depth. It lies along a face's normal or between corners. */
export function gapBetween(a, b) {
  let widest = -Infinity;
  for (const { angle } of [a, b]) {
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    for (const sign of [1, -1]) {
      widest = Math.max(widest, gapAlong(a, b, [sign * x, sign * y]), gapAlong(a, b, [-sign * y, sign * x]));
    }
  }
  for (const from of a.corners) {
    for (const to of b.corners) {
      const [x, y] = [to[0] - from[0], to[1] - from[1]];
      const length = Math.hypot(x, y);
      if (length > 0) widest = Math.max(widest, gapAlong(a, b, [x / length, y / length]));
    }
  }
  return widest;
}

export const moved = (shape, [dx, dy], times = 1) => ({
  ...shape,
  corners: shape.corners.map(([x, y]) => [x + dx * times, y + dy * times]),
});

export function shapeAt(x, y, { width = 0, height = 0, radius = 0, angle = 0 } = {}) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const ends = (side) => (side > 0 ? [-side / 2, side / 2] : [0]);
  const corners = ends(width).flatMap((u) => ends(height).map((v) => [x + u * cos - v * sin, y + u * sin + v * cos]));
  return { corners, radius, angle, reach: Math.hypot(width, height) / 2 + radius };
}

/** Whether two are plainly further apart than `distance`, to spare the slow test. */
export const areFar = ({ corners: [a], reach }, { corners: [b], reach: other }, distance = 0) =>
  Math.hypot(a[0] - b[0], a[1] - b[1]) > 2 * (reach + other) + distance + 1;

/** The part for one kind of shape. A capsule's `width` is its length. */
export function partOf({ kind, width, height, radius }, options = {}) {
  if (kind === 'capsule') return capsule({ length: width, radius, ...options });
  if (kind === 'circle') return circle({ radius, ...options });
  return (kind === 'box' ? box : orientedBox)({ width, height, ...options });
}

/** Where a shape is, given the entities from its root down to its own. Only the last may be scaled unevenly. */
export function placed(world, line, { kind, width = 0, height = 0, radius = 0, offsetX = 0, offsetY = 0 }) {
  let [x, y, angle, scaleX, scaleY] = [0, 0, 0, 1, 1];
  const goBy = (u, v) => {
    x += u * scaleX * Math.cos(angle) - v * scaleY * Math.sin(angle);
    y += u * scaleX * Math.sin(angle) + v * scaleY * Math.cos(angle);
  };
  for (const own of line.map((entity) => world.get(entity, Transform))) {
    goBy(own.x, own.y);
    [angle, scaleX, scaleY] = [angle + own.rotation, scaleX * own.scaleX, scaleY * own.scaleY];
  }
  goBy(offsetX, offsetY);
  const [alongX, alongY] = [Math.abs(scaleX), Math.abs(scaleY)];
  const size = { width: width * alongX, height: height * alongY, radius: radius * Math.max(alongX, alongY) };
  return shapeAt(x, y, { ...size, angle: kind === 'box' ? 0 : angle });
}

export const pick = (random, options) => options[Math.floor(random() * options.length)];

export function randomForm(random, kinds = ['capsule', 'orientedBox', 'circle', 'box'], least = 0) {
  const kind = pick(random, kinds);
  const size = (most) => least + (random() < 0.1 ? 0 : random() * most);
  if (kind === 'capsule') return { kind, width: size(50), radius: size(7) };
  return kind === 'circle' ? { kind, radius: size(10) } : { kind, width: size(40), height: size(16) };
}

/** Often on an axis, or a hair off one, or the same as another's. */
export const randomAngle = (random) =>
  pick(random, [0, Math.PI / 2, Math.PI / 4, 1e-4, 0.7, ...[0, 0, 0, 0].map(() => 14 * random() - 7)]);
