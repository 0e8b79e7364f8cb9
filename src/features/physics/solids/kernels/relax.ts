// The passes that part solids. Pairs are solved in place, one after another (Gauss-Seidel), four to a vector.
//
// Each pair gets the exact impulse for those two bodies, so no pass adds energy, and at a bounce of 1 none loses any.
// A body that rests on a wall takes only the part of a push that runs along it, and the other body takes the rest.
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { game, oriented } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { BOUNCES, BUILD, dampingOf, DEPTH, MOTION, TURNS } from './body';
import { bouncesOf, firstFields, lastFields, storeDepths, storeMotions, storePositions } from './four-bodies';
import { storeTraits } from './four-bodies';
import { giveUpStep, oldDepthOf, stiffnessOf } from './jams';
import { meetBodies } from './oriented';
import { ALONE } from './strips';

/** Between these, a squared distance keeps its precision in a float32. */
const LEAST_SQUARE: f32 = 1e-30;
const GREATEST_SQUARE: f32 = 1e36;
/** Two bodies whose inverse masses along their normal add up to less than this cannot move. */
const LEAST_YIELD: f32 = 1e-32;

/** Beside Flat and Deep, for a 2D game with oriented colliders. The other two loops then have no calls. */
type Turning = u8;

// @inline
function dots<D>(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  const flat = f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by));
  return isDeep<D>() ? f32x4.add(flat, f32x4.mul(az, bz)) : flat;
}

/** The gap between two shapes' cores on one axis. */
// @inline
function gapOf(offset: v128, halfA: v128, roundA: v128, halfB: v128, roundB: v128): v128 {
  return f32x4.sub(f32x4.abs(offset), f32x4.add(v128.andnot(halfA, roundA), v128.andnot(halfB, roundB)));
}

/** Gives a size the sign of `side`. */
// @inline
function signed(size: v128, side: v128): v128 {
  return v128.or(size, i32x4.shl(i32x4.shr_u(side, 31), 31));
}

/** The `blockedBit` for going along an axis in the direction of `side`, or against it. */
// @inline
function wayOf(side: v128, axis: i32, isAgainst: bool): v128 {
  const isNegative = i32x4.shr_s(side, 31);
  const way = isAgainst ? i32x4.sub(i32x4.splat(1), isNegative) : i32x4.add(i32x4.splat(2), isNegative);
  return axis == 0 ? way : i32x4.shl(way, 2 * axis);
}

/** One axis of the normal, or 0 for a body that a wall keeps from going that way. */
// @inline
function unlessBlocked(normal: v128, way: v128, traits: v128): v128 {
  return v128.and(normal, i32x4.eq(v128.and(traits, way), i32x4.splat(0)));
}

/** The `blockedBit`s in `way`, in only those lanes whose normal lies on that axis. */
// @inline
function squarely(normal: v128, way: v128): v128 {
  return v128.and(way, f32x4.eq(f32x4.abs(normal), f32x4.splat(1)));
}

// @inline
function sharedOut(amount: v128, yielding: v128): v128 {
  return v128.and(f32x4.div(amount, yielding), f32x4.gt(yielding, f32x4.splat(LEAST_YIELD)));
}

/** One pass, or with `surveys` the survey of jams.ts. A call in this loop would spill its vectors from the registers. */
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

    let front = firstFields(a0, a1, MOTION);
    let back = firstFields(a2, a3, MOTION);
    const xA = lowHalves(front, back),
      yA = highHalves(front, back);
    front = firstFields(b0, b1, MOTION);
    back = firstFields(b2, b3, MOTION);
    const xB = lowHalves(front, back),
      yB = highHalves(front, back);
    front = firstFields(a0, a1, BUILD);
    back = firstFields(a2, a3, BUILD);
    const halfXA = lowHalves(front, back),
      inverseMassA = highHalves(front, back);
    front = firstFields(b0, b1, BUILD);
    back = firstFields(b2, b3, BUILD);
    const halfXB = lowHalves(front, back),
      inverseMassB = highHalves(front, back);
    front = lastFields(a0, a1, BUILD);
    back = lastFields(a2, a3, BUILD);
    const halfYA = lowHalves(front, back),
      traitsA = highHalves(front, back);
    front = lastFields(b0, b1, BUILD);
    back = lastFields(b2, b3, BUILD);
    const halfYB = lowHalves(front, back),
      traitsB = highHalves(front, back);

    // The normal from A to B and the depth, as in narrow.ts.
    const roundA = i32x4.shr_s(traitsA, 31),
      roundB = i32x4.shr_s(traitsB, 31);
    let x = f32x4.sub(xB, xA),
      y = f32x4.sub(yB, yA);
    const gapX = gapOf(x, halfXA, roundA, halfXB, roundB),
      gapY = gapOf(y, halfYA, roundA, halfYB, roundB);
    let zA = zero,
      zB = zero,
      vzA = zero,
      vzB = zero,
      gapZ = zero;
    if (isDeep<D>()) {
      zA = lowHalves(firstFields(a0, a1, DEPTH), firstFields(a2, a3, DEPTH));
      vzA = highHalves(firstFields(a0, a1, DEPTH), firstFields(a2, a3, DEPTH));
      zB = lowHalves(firstFields(b0, b1, DEPTH), firstFields(b2, b3, DEPTH));
      vzB = highHalves(firstFields(b0, b1, DEPTH), firstFields(b2, b3, DEPTH));
      const halfZA = lowHalves(lastFields(a0, a1, DEPTH), lastFields(a2, a3, DEPTH));
      const halfZB = lowHalves(lastFields(b0, b1, DEPTH), lastFields(b2, b3, DEPTH));
      gapZ = gapOf(f32x4.sub(zB, zA), halfZA, roundA, halfZB, roundB);
    }
    const z = f32x4.sub(zB, zA);
    let nx = f32x4.pmax(gapX, zero),
      ny = f32x4.pmax(gapY, zero),
      nz = f32x4.pmax(gapZ, zero);
    const squared = dots<D>(nx, ny, nz, nx, ny, nz);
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
    if (sizeof<D>() == sizeof<Turning>()) {
      const turns = i32x4.ne(v128.and(v128.or(traitsA, traitsB), i32x4.splat(TURNS)), zero);
      const lanes = i32x4.bitmask(turns);
      if (lanes != 0) {
        const first = lanes & 1 ? meetBodies(a0, b0) : zero;
        const second = stride != 0 && lanes & 2 ? meetBodies(a1, b1) : first;
        const third = stride != 0 && lanes & 4 ? meetBodies(a2, b2) : first;
        const fourth = stride != 0 && lanes & 8 ? meetBodies(a3, b3) : first;
        x = nx = v128.bitselect(lowHalves(lowLanes(first, second), lowLanes(third, fourth)), nx, turns);
        y = ny = v128.bitselect(highHalves(lowLanes(first, second), lowLanes(third, fourth)), ny, turns);
        depth = v128.bitselect(lowHalves(highLanes(first, second), highLanes(third, fourth)), depth, turns);
      }
    }

    front = lastFields(a0, a1, MOTION);
    back = lastFields(a2, a3, MOTION);
    const vxA = lowHalves(front, back),
      vyA = highHalves(front, back);
    front = lastFields(b0, b1, MOTION);
    back = lastFields(b2, b3, MOTION);
    const vxB = lowHalves(front, back),
      vyB = highHalves(front, back);
    if (surveys) {
      const aheadA = dots<D>(vxA, vyA, vzA, nx, ny, nz);
      const aheadB = f32x4.neg(dots<D>(vxB, vyB, vzB, nx, ny, nz));
      const oldDepth = oldDepthOf(depth, f32x4.add(aheadA, aheadB));
      const extents = f32x4.add(f32x4.pmin(halfXA, halfYA), f32x4.pmin(halfXB, halfYB));
      const stiffness = stiffnessOf(extents, f32x4.add(inverseMassA, inverseMassB));
      const squaredA = dots<D>(vxA, vyA, vzA, vxA, vyA, vzA);
      let seconds = giveUpStep(
        a0,
        a1,
        a2,
        a3,
        f32x4.mul(oldDepth, aheadA),
        f32x4.mul(stiffness, inverseMassA),
        squaredA,
      );
      storePositions(a0, a1, a2, a3, less(xA, vxA, seconds), less(yA, vyA, seconds));
      if (isDeep<D>()) storeDepths(a0, a1, a2, a3, less(zA, vzA, seconds), vzA);
      const squaredB = dots<D>(vxB, vyB, vzB, vxB, vyB, vzB);
      seconds = giveUpStep(b0, b1, b2, b3, f32x4.mul(oldDepth, aheadB), f32x4.mul(stiffness, inverseMassB), squaredB);
      storePositions(b0, b1, b2, b3, less(xB, vxB, seconds), less(yB, vyB, seconds));
      if (isDeep<D>()) storeDepths(b0, b1, b2, b3, less(zB, vzB, seconds), vzB);
      continue;
    }

    // The part of the normal along which each can move, and its length.
    const nxA = unlessBlocked(nx, wayOf(x, 0, true), traitsA),
      nxB = unlessBlocked(nx, wayOf(x, 0, false), traitsB);
    const nyA = unlessBlocked(ny, wayOf(y, 1, true), traitsA),
      nyB = unlessBlocked(ny, wayOf(y, 1, false), traitsB);
    const nzA = unlessBlocked(nz, wayOf(z, 2, true), traitsA),
      nzB = unlessBlocked(nz, wayOf(z, 2, false), traitsB);
    const freeA = dots<D>(nxA, nyA, nzA, nxA, nyA, nzA),
      freeB = dots<D>(nxB, nyB, nzB, nxB, nyB, nzB);
    const isStopped = f32x4.eq(f32x4.pmin(freeA, freeB), zero);
    if (v128.any_true(isStopped)) {
      // A body that presses squarely on a blocked one is blocked too (shock propagation), so a pile of boxes stands.
      const presses = f32x4.gt(depth, zero);
      let towardsA = v128.or(squarely(nx, wayOf(x, 0, true)), squarely(ny, wayOf(y, 1, true)));
      let towardsB = v128.or(squarely(nx, wayOf(x, 0, false)), squarely(ny, wayOf(y, 1, false)));
      if (isDeep<D>()) towardsA = v128.or(towardsA, squarely(nz, wayOf(z, 2, true)));
      if (isDeep<D>()) towardsB = v128.or(towardsB, squarely(nz, wayOf(z, 2, false)));
      storeTraits(a0, a1, a2, a3, v128.or(traitsA, v128.and(v128.and(towardsB, traitsB), presses)));
      storeTraits(b0, b1, b2, b3, v128.or(traitsB, v128.and(v128.and(towardsA, traitsA), presses)));
    }

    const speedA = dots<D>(vxA, vyA, vzA, nxA, nyA, nzA),
      speedB = dots<D>(vxB, vyB, vzB, nxB, nyB, nzB);
    const closing = f32x4.pmax(zero, f32x4.sub(speedA, speedB));
    let bounce = zero;
    if (v128.any_true(v128.and(v128.or(traitsA, traitsB), i32x4.splat(BOUNCES)))) {
      bounce = f32x4.pmax(bouncesOf(a0, a1, a2, a3, traitsA), bouncesOf(b0, b1, b2, b3, traitsB));
    }
    const yielding = f32x4.add(f32x4.mul(inverseMassA, freeA), f32x4.mul(inverseMassB, freeB));
    const impulse = sharedOut(f32x4.add(closing, f32x4.mul(closing, bounce)), yielding);
    const kickA = f32x4.mul(impulse, inverseMassA),
      kickB = f32x4.mul(impulse, inverseMassB);

    // Weighing by the lengths, and not by their squares, keeps a wedged body from being shot out further than the depth.
    const giving = f32x4.add(f32x4.mul(inverseMassA, f32x4.sqrt(freeA)), f32x4.mul(inverseMassB, f32x4.sqrt(freeB)));
    const damping = v128.bitselect(one, dampingOf(i32x4.add(traitsA, traitsB)), isStopped);
    const push = sharedOut(f32x4.div(depth, damping), giving);
    const pushA = f32x4.mul(push, inverseMassA),
      pushB = f32x4.mul(push, inverseMassB);

    storeMotions(
      a0,
      a1,
      a2,
      a3,
      less(xA, nxA, pushA),
      less(yA, nyA, pushA),
      less(vxA, nxA, kickA),
      less(vyA, nyA, kickA),
    );
    storeMotions(
      b0,
      b1,
      b2,
      b3,
      plus(xB, nxB, pushB),
      plus(yB, nyB, pushB),
      plus(vxB, nxB, kickB),
      plus(vyB, nyB, kickB),
    );
    if (isDeep<D>()) {
      storeDepths(a0, a1, a2, a3, less(zA, nzA, pushA), less(vzA, nzA, kickA));
      storeDepths(b0, b1, b2, b3, plus(zB, nzB, pushB), plus(vzB, nzB, kickB));
    }
  }
}

// @inline
function plus(value: v128, normal: v128, amount: v128): v128 {
  return f32x4.add(value, f32x4.mul(normal, amount));
}

// @inline
function less(value: v128, normal: v128, amount: v128): v128 {
  return f32x4.sub(value, f32x4.mul(normal, amount));
}

export function surveyJams(first: usize, end: usize): void {
  if (game.dimensions == 3) relax<Deep>(first, end, true);
  else if (oriented.isOn) relax<Turning>(first, end, true);
  else relax<Flat>(first, end, true);
}

export function relaxAny(first: usize, end: usize): void {
  if (game.dimensions == 3) relax<Deep>(first, end, false);
  else if (oriented.isOn) relax<Turning>(first, end, false);
  else relax<Flat>(first, end, false);
}
