// Two forms against each other, in float64. As in geometry.ts, they meet when the vector between their
// centres lies in their sum, and `lastNormal` gets the normal. Here the sum is a rounded octagon, with an edge on
// each side for each of the four axes of the two cores.
import { coreXOf, coreYOf, cosineOf, formRadiusOf, sineOf, turnOf } from './forms';
import { lastNormal, MISS, setNormal } from './geometry';

/** The float32 before 1. The solids take a normal with a whole 1 in it for the face of a box that is not turned. */
const ALMOST_ONE: f64 = 0.9999999403953552;
/** A moving point has arrived within this share of the lengths involved. */
const TOLERANCE: f64 = 1e-13;
/** Of Newton's method. Only a path that just grazes a round corner takes more than a few steps. */
const MAX_STEPS = 48;

// For the edges tried so far: the widest gap to an edge's line, with that edge's normal, and the squared distance and
// the vector from the nearest edge to the point.
let widest: f64 = 0;
let faceX: f64 = 0;
let faceY: f64 = 0;
let leastSquare: f64 = 0;
let awayX: f64 = 0;
let awayY: f64 = 0;
/** The latest normal, before `shortOfOne` changed it. */
let exactX: f64 = 0;
let exactY: f64 = 0;

/** Tries the nearer of an edge and its opposite. It runs along a unit vector, with the outside to the right of that. */
// @inline
function tryEdge(x: f64, y: f64, middleX: f64, middleY: f64, alongX: f64, alongY: f64, half: f64): void {
  const side: f64 = x * alongY - y * alongX < 0 ? -1 : 1;
  const fromX = side * x - middleX;
  const fromY = side * y - middleY;
  const gap = fromX * alongY - fromY * alongX;
  const along = fromX * alongX + fromY * alongY;
  const past = abs(along) > half ? along - copysign(half, along) : 0;
  if (gap > widest) {
    widest = gap;
    faceX = side * alongY;
    faceY = -side * alongX;
  }
  if (gap * gap + past * past < leastSquare) {
    leastSquare = gap * gap + past * past;
    // Beside the edge, the direction is the edge's own normal, with no rounding.
    awayX = side * (past == 0 ? alongY : gap * alongY + past * alongX);
    awayY = side * (past == 0 ? -alongX : past * alongY - gap * alongX);
  }
}

// @inline
function shortOfOne(value: f64, other: f64): f64 {
  return (other != 0 && abs(value) > ALMOST_ONE ? copysign(ALMOST_ONE, value) : value) + 0;
}

/** How far two forms are apart, or minus their overlap, when the second's centre is at (x, y) from the first's. */
export function gapBetweenForms(x: f64, y: f64, first: v128, second: v128): f64 {
  // The edges go round in order of their angles: the x axes of a and b, and then their y axes.
  const isInOrder = turnOf(first) <= turnOf(second);
  const a = isInOrder ? first : second;
  const b = isInOrder ? second : first;
  const cosA = cosineOf(a);
  const sinA = sineOf(a);
  const cosB = cosineOf(b);
  const sinB = sineOf(b);
  const x0 = coreXOf(a) * cosA;
  const y0 = coreXOf(a) * sinA;
  const x1 = coreXOf(b) * cosB;
  const y1 = coreXOf(b) * sinB;
  const x2 = coreYOf(a) * -sinA;
  const y2 = coreYOf(a) * cosA;
  const x3 = coreYOf(b) * -sinB;
  const y3 = coreYOf(b) * cosB;
  widest = -Infinity;
  leastSquare = Infinity;
  tryEdge(x, y, -x1 - x2 - x3, -y1 - y2 - y3, cosA, sinA, coreXOf(a));
  tryEdge(x, y, x0 - x2 - x3, y0 - y2 - y3, cosB, sinB, coreXOf(b));
  tryEdge(x, y, x0 + x1 - x3, y0 + y1 - y3, -sinA, cosA, coreYOf(a));
  tryEdge(x, y, x0 + x1 + x2, y0 + y1 + y2, -sinB, cosB, coreYOf(b));

  const isOutside = widest > 0 && leastSquare > 0;
  const length = isOutside ? sqrt(awayX * awayX + awayY * awayY) : 1;
  exactX = (isOutside ? awayX : faceX) / length;
  exactY = (isOutside ? awayY : faceY) / length;
  setNormal(shortOfOne(exactX, exactY), shortOfOne(exactY, exactX), 0);
  return (isOutside ? sqrt(leastSquare) : widest) - formRadiusOf(a) - formRadiusOf(b);
}

/**
 * The first time up to `limit` at which they touch, as the second goes by (dx, dy) each unit of time, or MISS.
 * The gap is convex in time, so Newton's method never steps past that, and it lands on a flat edge at once.
 */
export function timeBetweenForms(x: f64, y: f64, dx: f64, dy: f64, first: v128, second: v128, limit: f64): f64 {
  const sizes = coreXOf(first) + coreYOf(first) + coreXOf(second) + coreYOf(second);
  const tolerance = TOLERANCE * (abs(x) + abs(y) + sizes);
  const isSharp = formRadiusOf(first) + formRadiusOf(second) <= 1000 * tolerance;
  let time: f64 = 0;
  let gap = gapBetweenForms(x, y, first, second);
  for (let step = 0; gap > tolerance && step < MAX_STEPS; step++) {
    const closing = -(dx * exactX + dy * exactY);
    time += gap / closing;
    if (!(closing > 0 && time <= limit && time < Infinity)) return MISS;
    const beforeX = lastNormal().x;
    const beforeY = lastNormal().y;
    gap = gapBetweenForms(x + dx * time, y + dy * time, first, second);
    // On a shape with no thickness, only the way that the point came tells which side it is on.
    if (isSharp && gap <= tolerance) setNormal(beforeX, beforeY, 0);
  }
  return time;
}
