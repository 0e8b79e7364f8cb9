// relax.ts for the pairs that make up most of a crowd: two circles in 2D that do not bounce and rest on no wall.
// For such pairs, a body's position and velocity can stay together in one vector. The pairs come in fours
// that share no body.
import { difference, fieldOf, highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { dots } from '../../movement/kernels/vectors';
import { dampingOf, HALF_X, INVERSE_MASS, VX, VY, X, Y } from './body';
import { storePairs } from './four-bodies';
import { giveUpStep, jamOf, oldDepthOf, stiffnessOf } from './jams';
import { FOUR_PAIRS } from './strips';

/** Keeps two circles that have come to share a centre from dividing by 0. */
const LEAST_SQUARE: f32 = 1e-14;

// @inline
function bodyIn(pairs: usize, word: i32): usize {
  return load<usize>(pairs + 4 * word);
}

/** The sum of the radii, and of the inverse masses. */
// @inline
function sums(a: usize, b: usize): v128 {
  return f32x4.add(v128.load64_zero(a, HALF_X), v128.load64_zero(b, HALF_X));
}

/** The last lane is the sum of the flags. */
// @inline
function flagSums(a: usize, b: usize): v128 {
  return i32x4.add(v128.load(a, HALF_X), v128.load(b, HALF_X));
}

/** Moves one pair apart. `amounts` is push, push, impulse, impulse: each times the pair's offset, for a unit of mass. */
// @inline
function separate(a: usize, b: usize, amounts: v128): void {
  const change = f32x4.mul(f32x4.sub(v128.load64_splat(b, X), v128.load64_splat(a, X)), amounts);
  const forA = f32x4.mul(change, v128.load32_splat(a, INVERSE_MASS));
  const forB = f32x4.mul(change, v128.load32_splat(b, INVERSE_MASS));
  v128.store(a, f32x4.sub(v128.load(a, X), forA), X);
  v128.store(b, f32x4.add(v128.load(b, X), forB), X);
}

/** The survey for jams; see jams.ts. */
export function surveyCircles(pair: usize, end: usize): void {
  for (; pair < end; pair += FOUR_PAIRS) {
    const a0 = bodyIn(pair, 0),
      a1 = bodyIn(pair, 2),
      a2 = bodyIn(pair, 4),
      a3 = bodyIn(pair, 6);
    const b0 = bodyIn(pair, 1),
      b1 = bodyIn(pair, 3),
      b2 = bodyIn(pair, 5),
      b3 = bodyIn(pair, 7);
    const xA = fieldOf(a0, a1, a2, a3, X);
    const yA = fieldOf(a0, a1, a2, a3, Y);
    const vxA = fieldOf(a0, a1, a2, a3, VX);
    const vyA = fieldOf(a0, a1, a2, a3, VY);
    const radiusA = fieldOf(a0, a1, a2, a3, HALF_X);
    const inverseMassA = fieldOf(a0, a1, a2, a3, INVERSE_MASS);
    const xB = fieldOf(b0, b1, b2, b3, X);
    const yB = fieldOf(b0, b1, b2, b3, Y);
    const vxB = fieldOf(b0, b1, b2, b3, VX);
    const vyB = fieldOf(b0, b1, b2, b3, VY);
    const radiusB = fieldOf(b0, b1, b2, b3, HALF_X);
    const inverseMassB = fieldOf(b0, b1, b2, b3, INVERSE_MASS);
    const radii = f32x4.add(radiusA, radiusB);

    const x = f32x4.sub(xB, xA),
      y = f32x4.sub(yB, yA);
    const distance = f32x4.sqrt(f32x4.pmax(dots(x, y, x, y), f32x4.splat(LEAST_SQUARE)));
    const aheadA = f32x4.div(dots(vxA, vyA, x, y), distance);
    const aheadB = f32x4.neg(f32x4.div(dots(vxB, vyB, x, y), distance));
    const oldDepth = oldDepthOf(f32x4.sub(radii, distance), f32x4.add(aheadA, aheadB));
    const stiffness = stiffnessOf(radii, f32x4.add(inverseMassA, inverseMassB));
    const jamA = jamOf(oldDepth, aheadA, stiffness, inverseMassA, dots(vxA, vyA, vxA, vyA));
    const jamB = jamOf(oldDepth, aheadB, stiffness, inverseMassB, dots(vxB, vyB, vxB, vyB));
    let seconds = giveUpStep(a0, a1, a2, a3, jamA);
    storePairs(a0, a1, a2, a3, X, f32x4.sub(xA, f32x4.mul(vxA, seconds)), f32x4.sub(yA, f32x4.mul(vyA, seconds)));
    seconds = giveUpStep(b0, b1, b2, b3, jamB);
    storePairs(b0, b1, b2, b3, X, f32x4.sub(xB, f32x4.mul(vxB, seconds)), f32x4.sub(yB, f32x4.mul(vyB, seconds)));
  }
}

export function relaxCircles(pair: usize, end: usize): void {
  const zero = f32x4.splat(0);
  for (; pair < end; pair += FOUR_PAIRS) {
    const a0 = bodyIn(pair, 0),
      a1 = bodyIn(pair, 2),
      a2 = bodyIn(pair, 4),
      a3 = bodyIn(pair, 6);
    const b0 = bodyIn(pair, 1),
      b1 = bodyIn(pair, 3),
      b2 = bodyIn(pair, 5),
      b3 = bodyIn(pair, 7);
    const d0 = difference(a0, b0),
      d1 = difference(a1, b1),
      d2 = difference(a2, b2),
      d3 = difference(a3, b3);
    let front = lowLanes(d0, d1);
    let back = lowLanes(d2, d3);
    const x = lowHalves(front, back),
      y = highHalves(front, back);
    front = highLanes(d0, d1);
    back = highLanes(d2, d3);
    // The offset is not normalised, so this is the speed at which they part, times their distance.
    const parting = dots(lowHalves(front, back), highHalves(front, back), x, y);
    front = lowLanes(sums(a0, b0), sums(a1, b1));
    back = lowLanes(sums(a2, b2), sums(a3, b3));
    const radii = lowHalves(front, back);
    const squared = f32x4.pmax(dots(x, y, x, y), f32x4.splat(LEAST_SQUARE));
    const distance = f32x4.sqrt(squared);
    const divisor = f32x4.mul(squared, highHalves(front, back));
    const impulse = f32x4.div(f32x4.pmax(f32x4.sub(zero, parting), zero), divisor);
    front = highLanes(flagSums(a0, b0), flagSums(a1, b1));
    const flags = highHalves(front, highLanes(flagSums(a2, b2), flagSums(a3, b3)));
    const depth = f32x4.mul(f32x4.pmax(f32x4.sub(radii, distance), zero), distance);
    const push = f32x4.div(depth, f32x4.mul(divisor, dampingOf(flags)));

    front = lowLanes(push, impulse);
    back = highLanes(push, impulse);
    separate(a0, b0, lowLanes(front, front));
    separate(a1, b1, highLanes(front, front));
    separate(a2, b2, lowLanes(back, back));
    separate(a3, b3, highLanes(back, back));
  }
}
