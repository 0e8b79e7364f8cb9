// The passes that part solids. Pairs are solved in place, one after another (Gauss-Seidel), four to a vector.
//
// Each pair gets the exact impulse for those two bodies, so no pass adds energy, and at a bounce of 1 none loses any.
// A body that rests on a wall takes only the part of a push that runs along it, and the other body takes the rest.
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { game, oriented } from '../../../../generated/layout';
import { fieldOf, highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { gapOn } from '../../collision/kernels/narrow';
import { dots } from '../../movement/kernels/vectors';
import { BOUNCES, dampingOf, FLAGS, HALF_X, HALF_Y, HALF_Z, INVERSE_MASS, ORIENTED, VX, VY, VZ, X, Y, Z } from './body';
import { bouncesOf, storeFields, storeFlags, storePairs } from './four-bodies';
import { giveUpStep, jamOf, oldDepthOf, stiffnessOf } from './jams';
import { collideBodies } from './oriented';
import { ALONE } from './strips';

/** Between these, a squared distance keeps its precision in a float32. */
const LEAST_SQUARE: f32 = 1e-30;
const GREATEST_SQUARE: f32 = 1e36;
/** Two bodies whose inverse masses along their normal add up to less than this cannot move. */
const LEAST_INVERSE_MASS: f32 = 1e-32;

/** A third variant beside Flat and Deep, for a 2D game with oriented colliders. Only this variant's loop makes calls. */
type Oriented = u8;

// @inline
function dotsIn<D>(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  const flat = dots(ax, ay, bx, by);
  return isDeep<D>() ? f32x4.add(flat, f32x4.mul(az, bz)) : flat;
}

/** Gives a size the sign of `side`. */
// @inline
function signed(size: v128, side: v128): v128 {
  return v128.or(size, i32x4.shl(i32x4.shr_u(side, 31), 31));
}

/** The `blockedBit` for going along an axis in the direction of `side`, or against it. */
// @inline
function directionBit(side: v128, axis: i32, isAgainst: bool): v128 {
  const isNegative = i32x4.shr_s(side, 31);
  const way = isAgainst ? i32x4.sub(i32x4.splat(1), isNegative) : i32x4.add(i32x4.splat(2), isNegative);
  return axis == 0 ? way : i32x4.shl(way, 2 * axis);
}

/** One axis of the normal, or 0 for a body that a wall keeps from going that way. */
// @inline
function unlessBlocked(normal: v128, way: v128, flags: v128): v128 {
  return v128.and(normal, i32x4.eq(v128.and(flags, way), i32x4.splat(0)));
}

/** The `blockedBit`s in `way`, in only those lanes whose normal lies on that axis. */
// @inline
function ifOnAxis(normal: v128, way: v128): v128 {
  return v128.and(way, f32x4.eq(f32x4.abs(normal), f32x4.splat(1)));
}

// @inline
function perInverseMass(amount: v128, inverseMasses: v128): v128 {
  return v128.and(f32x4.div(amount, inverseMasses), f32x4.gt(inverseMasses, f32x4.splat(LEAST_INVERSE_MASS)));
}

/** One pass, or with `surveys` the survey for jams. A call in this loop would spill its vectors from the registers. */
// @inline
function relax<D>(pair: usize, end: usize, surveys: bool): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  while (pair < end) {
    // A pair that is solved alone fills all four lanes.
    const stride: usize = (~load<u32>(pair) & ALONE) << 3;
    const a0 = load<usize>(pair) & ~ALONE,
      b0 = load<usize>(pair, 4);
    const a1 = load<usize>(pair + stride) & ~ALONE,
      b1 = load<usize>(pair + stride, 4);
    const a2 = load<usize>(pair + 2 * stride) & ~ALONE,
      b2 = load<usize>(pair + 2 * stride, 4);
    const a3 = load<usize>(pair + 3 * stride) & ~ALONE,
      b3 = load<usize>(pair + 3 * stride, 4);
    pair += 3 * stride + 8;

    const xA = fieldOf(a0, a1, a2, a3, X);
    const yA = fieldOf(a0, a1, a2, a3, Y);
    const halfXA = fieldOf(a0, a1, a2, a3, HALF_X);
    const inverseMassA = fieldOf(a0, a1, a2, a3, INVERSE_MASS);
    const halfYA = fieldOf(a0, a1, a2, a3, HALF_Y);
    const flagsA = fieldOf(a0, a1, a2, a3, FLAGS);
    const xB = fieldOf(b0, b1, b2, b3, X);
    const yB = fieldOf(b0, b1, b2, b3, Y);
    const halfXB = fieldOf(b0, b1, b2, b3, HALF_X);
    const inverseMassB = fieldOf(b0, b1, b2, b3, INVERSE_MASS);
    const halfYB = fieldOf(b0, b1, b2, b3, HALF_Y);
    const flagsB = fieldOf(b0, b1, b2, b3, FLAGS);

    // The normal from A to B and the depth, as in narrow.ts.
    const roundA = i32x4.shr_s(flagsA, 31),
      roundB = i32x4.shr_s(flagsB, 31);
    let x = f32x4.sub(xB, xA),
      y = f32x4.sub(yB, yA);
    const gapX = gapOn(x, halfXA, roundA, halfXB, roundB),
      gapY = gapOn(y, halfYA, roundA, halfYB, roundB);
    const zA = isDeep<D>() ? fieldOf(a0, a1, a2, a3, Z) : zero;
    const vzA = isDeep<D>() ? fieldOf(a0, a1, a2, a3, VZ) : zero;
    const zB = isDeep<D>() ? fieldOf(b0, b1, b2, b3, Z) : zero;
    const vzB = isDeep<D>() ? fieldOf(b0, b1, b2, b3, VZ) : zero;
    const z = f32x4.sub(zB, zA);
    const gapZ = isDeep<D>()
      ? gapOn(z, fieldOf(a0, a1, a2, a3, HALF_Z), roundA, fieldOf(b0, b1, b2, b3, HALF_Z), roundB)
      : zero;
    let nx = f32x4.pmax(gapX, zero),
      ny = f32x4.pmax(gapY, zero),
      nz = f32x4.pmax(gapZ, zero);
    const squared = dotsIn<D>(nx, ny, nz, nx, ny, nz);
    let distance = f32x4.sqrt(squared);
    nx = f32x4.div(nx, distance);
    ny = f32x4.div(ny, distance);
    nz = f32x4.div(nz, distance);
    const apart = v128.and(
      f32x4.gt(squared, f32x4.splat(LEAST_SQUARE)),
      f32x4.lt(squared, f32x4.splat(GREATEST_SQUARE)),
    );
    if (!i32x4.all_true(apart)) {
      // Where the cores overlap, the way out is along the axis of the widest gap.
      const widest = isDeep<D>() ? f32x4.pmax(f32x4.pmax(gapX, gapY), gapZ) : f32x4.pmax(gapX, gapY);
      const byX = f32x4.eq(gapX, widest);
      const byY = v128.andnot(f32x4.eq(gapY, widest), byX);
      nx = v128.bitselect(nx, v128.and(one, byX), apart);
      ny = v128.bitselect(ny, v128.and(one, byY), apart);
      nz = v128.bitselect(nz, v128.andnot(one, v128.or(byX, byY)), apart);
      distance = v128.bitselect(distance, widest, apart);
    }
    nx = signed(nx, x);
    ny = signed(ny, y);
    nz = signed(nz, z);
    const radii = f32x4.add(v128.and(halfXA, roundA), v128.and(halfXB, roundB));
    let depth = f32x4.pmax(zero, f32x4.sub(radii, distance));
    if (sizeof<D>() == sizeof<Oriented>()) {
      const turns = i32x4.ne(v128.and(v128.or(flagsA, flagsB), i32x4.splat(ORIENTED)), zero);
      const lanes = i32x4.bitmask(turns);
      if (lanes != 0) {
        const first = lanes & 1 ? collideBodies(a0, b0) : zero;
        const second = stride != 0 && lanes & 2 ? collideBodies(a1, b1) : first;
        const third = stride != 0 && lanes & 4 ? collideBodies(a2, b2) : first;
        const fourth = stride != 0 && lanes & 8 ? collideBodies(a3, b3) : first;
        x = nx = v128.bitselect(lowHalves(lowLanes(first, second), lowLanes(third, fourth)), nx, turns);
        y = ny = v128.bitselect(highHalves(lowLanes(first, second), lowLanes(third, fourth)), ny, turns);
        depth = v128.bitselect(lowHalves(highLanes(first, second), highLanes(third, fourth)), depth, turns);
      }
    }

    const vxA = fieldOf(a0, a1, a2, a3, VX);
    const vyA = fieldOf(a0, a1, a2, a3, VY);
    const vxB = fieldOf(b0, b1, b2, b3, VX);
    const vyB = fieldOf(b0, b1, b2, b3, VY);
    if (surveys) {
      const aheadA = dotsIn<D>(vxA, vyA, vzA, nx, ny, nz);
      const aheadB = f32x4.neg(dotsIn<D>(vxB, vyB, vzB, nx, ny, nz));
      const oldDepth = oldDepthOf(depth, f32x4.add(aheadA, aheadB));
      const extents = f32x4.add(f32x4.pmin(halfXA, halfYA), f32x4.pmin(halfXB, halfYB));
      const stiffness = stiffnessOf(extents, f32x4.add(inverseMassA, inverseMassB));
      const squaredA = dotsIn<D>(vxA, vyA, vzA, vxA, vyA, vzA);
      let seconds = giveUpStep(a0, a1, a2, a3, jamOf(oldDepth, aheadA, stiffness, inverseMassA, squaredA));
      storePairs(a0, a1, a2, a3, X, subScaled(xA, vxA, seconds), subScaled(yA, vyA, seconds));
      if (isDeep<D>()) storePairs(a0, a1, a2, a3, Z, subScaled(zA, vzA, seconds), vzA);
      const squaredB = dotsIn<D>(vxB, vyB, vzB, vxB, vyB, vzB);
      seconds = giveUpStep(b0, b1, b2, b3, jamOf(oldDepth, aheadB, stiffness, inverseMassB, squaredB));
      storePairs(b0, b1, b2, b3, X, subScaled(xB, vxB, seconds), subScaled(yB, vyB, seconds));
      if (isDeep<D>()) storePairs(b0, b1, b2, b3, Z, subScaled(zB, vzB, seconds), vzB);
      continue;
    }

    // The part of the normal along which each body is free to move, and its squared length.
    const nxA = unlessBlocked(nx, directionBit(x, 0, true), flagsA),
      nxB = unlessBlocked(nx, directionBit(x, 0, false), flagsB);
    const nyA = unlessBlocked(ny, directionBit(y, 1, true), flagsA),
      nyB = unlessBlocked(ny, directionBit(y, 1, false), flagsB);
    const nzA = unlessBlocked(nz, directionBit(z, 2, true), flagsA),
      nzB = unlessBlocked(nz, directionBit(z, 2, false), flagsB);
    const freeA = dotsIn<D>(nxA, nyA, nzA, nxA, nyA, nzA),
      freeB = dotsIn<D>(nxB, nyB, nzB, nxB, nyB, nzB);
    const isStopped = f32x4.eq(f32x4.pmin(freeA, freeB), zero);
    if (v128.any_true(isStopped)) {
      // A body that presses squarely on a blocked one is blocked too (shock propagation), so a pile of boxes stands.
      const presses = f32x4.gt(depth, zero);
      let towardsA = v128.or(ifOnAxis(nx, directionBit(x, 0, true)), ifOnAxis(ny, directionBit(y, 1, true)));
      let towardsB = v128.or(ifOnAxis(nx, directionBit(x, 0, false)), ifOnAxis(ny, directionBit(y, 1, false)));
      if (isDeep<D>()) towardsA = v128.or(towardsA, ifOnAxis(nz, directionBit(z, 2, true)));
      if (isDeep<D>()) towardsB = v128.or(towardsB, ifOnAxis(nz, directionBit(z, 2, false)));
      storeFlags(a0, a1, a2, a3, v128.or(flagsA, v128.and(v128.and(towardsB, flagsB), presses)));
      storeFlags(b0, b1, b2, b3, v128.or(flagsB, v128.and(v128.and(towardsA, flagsA), presses)));
    }

    const speedA = dotsIn<D>(vxA, vyA, vzA, nxA, nyA, nzA),
      speedB = dotsIn<D>(vxB, vyB, vzB, nxB, nyB, nzB);
    const closing = f32x4.pmax(zero, f32x4.sub(speedA, speedB));
    let bounce = zero;
    if (v128.any_true(v128.and(v128.or(flagsA, flagsB), i32x4.splat(BOUNCES)))) {
      bounce = f32x4.pmax(bouncesOf(a0, a1, a2, a3, flagsA), bouncesOf(b0, b1, b2, b3, flagsB));
    }
    const inverseMasses = f32x4.add(f32x4.mul(inverseMassA, freeA), f32x4.mul(inverseMassB, freeB));
    const impulse = perInverseMass(f32x4.add(closing, f32x4.mul(closing, bounce)), inverseMasses);
    const kickA = f32x4.mul(impulse, inverseMassA),
      kickB = f32x4.mul(impulse, inverseMassB);

    // The weights use the free lengths, not their squares. Squares would push a wedged body further than the depth.
    const weights = f32x4.add(f32x4.mul(inverseMassA, f32x4.sqrt(freeA)), f32x4.mul(inverseMassB, f32x4.sqrt(freeB)));
    const damping = v128.bitselect(one, dampingOf(i32x4.add(flagsA, flagsB)), isStopped);
    const push = perInverseMass(f32x4.div(depth, damping), weights);
    const pushA = f32x4.mul(push, inverseMassA),
      pushB = f32x4.mul(push, inverseMassB);

    const newXA = subScaled(xA, nxA, pushA),
      newYA = subScaled(yA, nyA, pushA);
    storeFields(a0, a1, a2, a3, X, newXA, newYA, subScaled(vxA, nxA, kickA), subScaled(vyA, nyA, kickA));
    const newXB = addScaled(xB, nxB, pushB),
      newYB = addScaled(yB, nyB, pushB);
    storeFields(b0, b1, b2, b3, X, newXB, newYB, addScaled(vxB, nxB, kickB), addScaled(vyB, nyB, kickB));
    if (isDeep<D>()) {
      storePairs(a0, a1, a2, a3, Z, subScaled(zA, nzA, pushA), subScaled(vzA, nzA, kickA));
      storePairs(b0, b1, b2, b3, Z, addScaled(zB, nzB, pushB), addScaled(vzB, nzB, kickB));
    }
  }
}

// @inline
function addScaled(value: v128, normal: v128, amount: v128): v128 {
  return f32x4.add(value, f32x4.mul(normal, amount));
}

// @inline
function subScaled(value: v128, normal: v128, amount: v128): v128 {
  return f32x4.sub(value, f32x4.mul(normal, amount));
}

export function surveyJams(first: usize, end: usize): void {
  if (game.dimensions == 3) relax<Deep>(first, end, true);
  else if (oriented.isOn) relax<Oriented>(first, end, true);
  else relax<Flat>(first, end, true);
}

export function relaxAny(first: usize, end: usize): void {
  if (game.dimensions == 3) relax<Deep>(first, end, false);
  else if (oriented.isOn) relax<Oriented>(first, end, false);
  else relax<Flat>(first, end, false);
}
