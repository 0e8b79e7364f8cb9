// relax.ts for the pairs that make up most of a crowd: two circles in 2D that do not bounce and rest on no wall.
// For such pairs, a body's position and velocity can stay together in one vector. The pairs come in fours
// that share no body.
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { BUILD, dampingOf, INVERSE_MASS, MOTION } from './body';
import { firstFields, lastFields, storePositions } from './four-bodies';
import { giveUpStep, oldDepthOf, stiffnessOf } from './jams';
import { FOUR_PAIRS } from './strips';

/** Keeps two circles that have come to share a centre from dividing by 0. */
const LEAST_SQUARE: f32 = 1e-14;

// @inline
function bodyIn(pairs: usize, word: i32): usize {
  return load<usize>(pairs + 4 * word);
}

// @inline
function dots(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by));
}

// @inline
function difference(a: usize, b: usize): v128 {
  return f32x4.sub(v128.load(b, MOTION), v128.load(a, MOTION));
}

/** The sum of the radii, and of the inverse masses. */
// @inline
function sums(a: usize, b: usize): v128 {
  return f32x4.add(v128.load64_zero(a, BUILD), v128.load64_zero(b, BUILD));
}

/** The last lane is the sum of the traits. */
// @inline
function builds(a: usize, b: usize): v128 {
  return i32x4.add(v128.load(a, BUILD), v128.load(b, BUILD));
}

/** `amounts` is the push twice and the kick twice, as multiples of the pair's offset, for a unit of mass. */
// @inline
function part(a: usize, b: usize, amounts: v128): void {
  const change = f32x4.mul(f32x4.sub(v128.load64_splat(b, MOTION), v128.load64_splat(a, MOTION)), amounts);
  const forA = f32x4.mul(change, v128.load32_splat(a, INVERSE_MASS));
  const forB = f32x4.mul(change, v128.load32_splat(b, INVERSE_MASS));
  v128.store(a, f32x4.sub(v128.load(a, MOTION), forA), MOTION);
  v128.store(b, f32x4.add(v128.load(b, MOTION), forB), MOTION);
}

/** The survey of jams.ts. */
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
    let front = firstFields(a0, a1, MOTION);
    let back = firstFields(a2, a3, MOTION);
    const xA = lowHalves(front, back),
      yA = highHalves(front, back);
    front = lastFields(a0, a1, MOTION);
    back = lastFields(a2, a3, MOTION);
    const vxA = lowHalves(front, back),
      vyA = highHalves(front, back);
    front = firstFields(b0, b1, MOTION);
    back = firstFields(b2, b3, MOTION);
    const xB = lowHalves(front, back),
      yB = highHalves(front, back);
    front = lastFields(b0, b1, MOTION);
    back = lastFields(b2, b3, MOTION);
    const vxB = lowHalves(front, back),
      vyB = highHalves(front, back);
    front = firstFields(a0, a1, BUILD);
    back = firstFields(a2, a3, BUILD);
    const radiusA = lowHalves(front, back),
      inverseMassA = highHalves(front, back);
    front = firstFields(b0, b1, BUILD);
    back = firstFields(b2, b3, BUILD);
    const radii = f32x4.add(radiusA, lowHalves(front, back)),
      inverseMassB = highHalves(front, back);

    const x = f32x4.sub(xB, xA),
      y = f32x4.sub(yB, yA);
    const distance = f32x4.sqrt(f32x4.pmax(dots(x, y, x, y), f32x4.splat(LEAST_SQUARE)));
    const aheadA = f32x4.div(dots(vxA, vyA, x, y), distance);
    const aheadB = f32x4.neg(f32x4.div(dots(vxB, vyB, x, y), distance));
    const oldDepth = oldDepthOf(f32x4.sub(radii, distance), f32x4.add(aheadA, aheadB));
    const stiffness = stiffnessOf(radii, f32x4.add(inverseMassA, inverseMassB));
    let seconds = giveUpStep(
      a0,
      a1,
      a2,
      a3,
      f32x4.mul(oldDepth, aheadA),
      f32x4.mul(stiffness, inverseMassA),
      dots(vxA, vyA, vxA, vyA),
    );
    storePositions(a0, a1, a2, a3, f32x4.sub(xA, f32x4.mul(vxA, seconds)), f32x4.sub(yA, f32x4.mul(vyA, seconds)));
    seconds = giveUpStep(
      b0,
      b1,
      b2,
      b3,
      f32x4.mul(oldDepth, aheadB),
      f32x4.mul(stiffness, inverseMassB),
      dots(vxB, vyB, vxB, vyB),
    );
    storePositions(b0, b1, b2, b3, f32x4.sub(xB, f32x4.mul(vxB, seconds)), f32x4.sub(yB, f32x4.mul(vyB, seconds)));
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
    // Speeds along the normal are all times the distance here.
    const parting = dots(lowHalves(front, back), highHalves(front, back), x, y);
    front = lowLanes(sums(a0, b0), sums(a1, b1));
    back = lowLanes(sums(a2, b2), sums(a3, b3));
    const radii = lowHalves(front, back);
    const squared = f32x4.pmax(dots(x, y, x, y), f32x4.splat(LEAST_SQUARE));
    const distance = f32x4.sqrt(squared);
    const yielding = f32x4.mul(squared, highHalves(front, back));
    const kick = f32x4.div(f32x4.pmax(f32x4.sub(zero, parting), zero), yielding);
    const traits = highHalves(highLanes(builds(a0, b0), builds(a1, b1)), highLanes(builds(a2, b2), builds(a3, b3)));
    const depth = f32x4.mul(f32x4.pmax(f32x4.sub(radii, distance), zero), distance);
    const push = f32x4.div(depth, f32x4.mul(yielding, dampingOf(traits)));

    front = lowLanes(push, kick);
    back = highLanes(push, kick);
    part(a0, b0, lowLanes(front, front));
    part(a1, b1, highLanes(front, front));
    part(a2, b2, lowLanes(back, back));
    part(a3, b3, highLanes(back, back));
  }
}
