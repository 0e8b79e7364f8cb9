// What two agents that overlap do to each other, four pairs at a time. Nothing here depends on which of the two found
// the other, and the results are added as whole numbers, so the order of the pairs cannot matter.
import { getInt, setInt } from '../../../../core/kernels/rows';
import { agents } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes, ROUNDER } from '../../collision/kernels/memory';
import { BODY_SUMS, HEADER_ANY_SHOVED, IMMOVABLE, OVERLAP_BATCH, QUANTA, STEERING_QUANTA } from './format';
import { bodyOf, dot, positivePart, shovesOf, times, within } from './lanes';
import { BRAKE, KEEP_RIGHT, MAKE_WAY, MUCH_HEAVIER, OPPOSED, SHOVED, SIDESTEP, SQUEEZE } from './tuning';

// The columns of `agents.overlaps`, in bytes. The offset leads from A to B.
const COLUMN = (OVERLAP_BATCH + 16) * 4;
export const ROW_A = 0;
export const ROW_B = COLUMN;
export const OFFSET_X = 2 * COLUMN;
export const OFFSET_Y = 3 * COLUMN;
export const RADIUS_A = 4 * COLUMN;
export const RADIUS_B = 5 * COLUMN;

/** One pair moves an agent by at most this many of its radii. */
const MAX_DEPTH: f32 = 8;

// @inline
function whole(values: v128): v128 {
  return i32x4.sub(f32x4.add(values, f32x4.splat(ROUNDER)), f32x4.splat(ROUNDER));
}

// @inline
function addTo(row: i32, sums: v128, isShared: bool): void {
  const to = bodyOf(row) + BODY_SUMS;
  if (!isShared) return v128.store(to, i32x4.add(v128.load(to), sums));
  atomic.add<i32>(to, i32x4.extract_lane(sums, 0));
  atomic.add<i32>(to, i32x4.extract_lane(sums, 1), 4);
  atomic.add<i32>(to, i32x4.extract_lane(sums, 2), 8);
  atomic.add<i32>(to, i32x4.extract_lane(sums, 3), 12);
}

// @inline
function addToFour(rows: usize, x: v128, y: v128, steering: v128, weight: v128, isShared: bool): void {
  const frontPushes = lowLanes(x, y);
  const frontRest = lowLanes(steering, weight);
  const backPushes = highLanes(x, y);
  const backRest = highLanes(steering, weight);
  addTo(getInt(rows, 0), lowHalves(frontPushes, frontRest), isShared);
  addTo(getInt(rows, 1), highHalves(frontPushes, frontRest), isShared);
  addTo(getInt(rows, 2), lowHalves(backPushes, backRest), isShared);
  addTo(getInt(rows, 3), highHalves(backPushes, backRest), isShared);
}

// @inline
function addShove(row: i32, x: i32, y: i32): void {
  atomic.add<i32>(shovesOf(row), x);
  atomic.add<i32>(shovesOf(row), y, 4);
  atomic.add<i64>(shovesOf(row), <i64>x * x + <i64>y * y, 8);
}

// @inline
function addShoves(rows: usize, x: v128, y: v128, lanes: i32): void {
  if (lanes & 1) addShove(getInt(rows, 0), i32x4.extract_lane(x, 0), i32x4.extract_lane(y, 0));
  if (lanes & 2) addShove(getInt(rows, 1), i32x4.extract_lane(x, 1), i32x4.extract_lane(y, 1));
  if (lanes & 4) addShove(getInt(rows, 2), i32x4.extract_lane(x, 2), i32x4.extract_lane(y, 2));
  if (lanes & 8) addShove(getInt(rows, 3), i32x4.extract_lane(x, 3), i32x4.extract_lane(y, 3));
  if (getInt(agents.header, HEADER_ANY_SHOVED) == 0) setInt(agents.header, HEADER_ANY_SHOVED, 1);
}

/** One agent's side of four pairs. (nx, ny) leads to the other agent, and `share` is this one's part of the parting. */
// @inline
function pushSide(
  rows: usize,
  radius: v128,
  share: v128,
  nx: v128,
  ny: v128,
  depth: v128,
  aside: v128,
  stepX: v128,
  stepY: v128,
  speed: v128,
  squeezes: v128,
  lanes: v128,
  isShared: bool,
): void {
  const one = f32x4.splat(1);
  const isShoved = v128.and(f32x4.gt(share, f32x4.splat(SHOVED)), lanes);
  const limit = v128.bitselect(times(speed, SQUEEZE), times(radius, MAX_DEPTH), v128.andnot(squeezes, isShoved));
  const push = f32x4.div(f32x4.mul(f32x4.pmin(depth, limit), times(share, <f32>-QUANTA)), radius);
  const x = v128.and(whole(f32x4.mul(nx, push)), lanes);
  const y = v128.and(whole(f32x4.mul(ny, push)), lanes);
  if (v128.any_true(isShoved)) addShoves(rows, x, y, i32x4.bitmask(isShoved));

  // How squarely the other is ahead, for each unit of the step's length.
  const ahead = f32x4.mul(positivePart(f32x4.div(dot(nx, ny, stepX, stepY), f32x4.mul(speed, speed))), share);
  const brake = v128.andnot(f32x4.pmin(one, times(f32x4.mul(ahead, depth), BRAKE)), v128.or(squeezes, isShoved));
  const turn = within(f32x4.mul(ahead, aside), one);
  const steering = i32x4.add(whole(times(brake, <f32>STEERING_QUANTA)), i32x4.shl(whole(times(turn, <f32>STEERING_QUANTA)), 16));
  const weight = v128.and(whole(times(share, <f32>QUANTA)), lanes);
  addToFour(rows, v128.andnot(x, isShoved), v128.andnot(y, isShoved), v128.and(steering, lanes), weight, isShared);
}

/** For agents on one point: a direction that depends only on their rows, and is reversed when they swap. */
function splitTies(four: usize, lanes: i32): void {
  for (; lanes != 0; lanes &= lanes - 1) {
    const pair = four + 4 * ctz(lanes);
    const a = load<i32>(pair, ROW_A);
    const b = load<i32>(pair, ROW_B);
    const size = (load<f32>(pair, RADIUS_A) + load<f32>(pair, RADIUS_B)) * <f32>1e-9;
    store<f32>(
      pair,
      (<f32>scrambled(b, 0x2c1b3c6d) - <f32>scrambled(a, 0x2c1b3c6d) + <f32>(b > a ? 0.5 : -0.5)) * size,
      OFFSET_X,
    );
    store<f32>(pair, (<f32>scrambled(b, 0x297a2d39) - <f32>scrambled(a, 0x297a2d39)) * size, OFFSET_Y);
  }
}

// @inline
function scrambled(row: i32, factor: i32): i32 {
  const mixed = row * factor;
  return ((mixed ^ (mixed >>> 15)) * factor) >> 20;
}

// @inline
function pushFour(four: usize, inUse: v128, isShared: bool): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  const a0 = v128.load(bodyOf(load<i32>(four, ROW_A)));
  const a1 = v128.load(bodyOf(load<i32>(four, ROW_A + 4)));
  const a2 = v128.load(bodyOf(load<i32>(four, ROW_A + 8)));
  const a3 = v128.load(bodyOf(load<i32>(four, ROW_A + 12)));
  const b0 = v128.load(bodyOf(load<i32>(four, ROW_B)));
  const b1 = v128.load(bodyOf(load<i32>(four, ROW_B + 4)));
  const b2 = v128.load(bodyOf(load<i32>(four, ROW_B + 8)));
  const b3 = v128.load(bodyOf(load<i32>(four, ROW_B + 12)));
  const ax = lowHalves(lowLanes(a0, a1), lowLanes(a2, a3));
  const ay = highHalves(lowLanes(a0, a1), lowLanes(a2, a3));
  const signedA = lowHalves(highLanes(a0, a1), highLanes(a2, a3));
  const teamA = highHalves(highLanes(a0, a1), highLanes(a2, a3));
  const bx = lowHalves(lowLanes(b0, b1), lowLanes(b2, b3));
  const by = highHalves(lowLanes(b0, b1), lowLanes(b2, b3));
  const signedB = lowHalves(highLanes(b0, b1), highLanes(b2, b3));
  const friends = i32x4.eq(teamA, highHalves(highLanes(b0, b1), highLanes(b2, b3)));
  const massA = f32x4.abs(signedA);
  const massB = f32x4.abs(signedB);
  const lanes = v128.and(inUse, f32x4.gt(f32x4.pmin(massA, massB), zero));

  const speedA = f32x4.sqrt(dot(ax, ay, ax, ay));
  const speedB = f32x4.sqrt(dot(bx, by, bx, by));
  // Of two that stand, one that others are pushing counts as the one that moves.
  const standsA = f32x4.eq(speedA, zero);
  const standsB = f32x4.eq(speedB, zero);
  const onlyAPushed = v128.andnot(i32x4.shr_s(v128.andnot(signedA, signedB), 31), friends);
  const onlyBPushed = v128.andnot(i32x4.shr_s(v128.andnot(signedB, signedA), 31), friends);
  const weightA = weightOf(massA, massB, v128.andnot(standsA, v128.andnot(standsB, onlyBPushed)), friends);
  const weightB = weightOf(massB, massA, v128.andnot(standsB, v128.andnot(standsA, onlyAPushed)), friends);
  const perWeight = f32x4.div(one, f32x4.add(weightA, weightB));
  const squeezes = v128.and(friends, f32x4.lt(dot(ax, ay, bx, by), times(f32x4.mul(speedA, speedB), OPPOSED)));

  const x = v128.load(four, OFFSET_X);
  const y = v128.load(four, OFFSET_Y);
  const distance = f32x4.sqrt(dot(x, y, x, y));
  const perDistance = f32x4.div(one, distance);
  const nx = f32x4.mul(x, perDistance);
  const ny = f32x4.mul(y, perDistance);
  const radiusA = v128.load(four, RADIUS_A);
  const radiusB = v128.load(four, RADIUS_B);
  const depth = positivePart(f32x4.sub(f32x4.add(radiusA, radiusB), distance));

  const relativeX = f32x4.sub(ax, bx);
  const relativeY = f32x4.sub(ay, by);
  const closing = positivePart(dot(nx, ny, relativeX, relativeY));
  const across = f32x4.add(f32x4.sub(f32x4.mul(nx, relativeY), f32x4.mul(ny, relativeX)), times(closing, KEEP_RIGHT));
  const aside = v128.xor(
    times(closing, SIDESTEP),
    i32x4.shl(f32x4.lt(across, zero), 31),
  );

  const shareA = f32x4.mul(weightB, perWeight);
  const shareB = f32x4.mul(weightA, perWeight);
  pushSide(four + ROW_A, radiusA, shareA, nx, ny, depth, aside, ax, ay, speedA, squeezes, lanes, isShared);
  pushSide(
    four + ROW_B,
    radiusB,
    shareB,
    f32x4.neg(nx),
    f32x4.neg(ny),
    depth,
    aside,
    bx,
    by,
    speedB,
    squeezes,
    lanes,
    isShared,
  );
}

/** An agent's mass as another meets it: less if it stands in a friend's way, and all but endless in an enemy's. */
// @inline
function weightOf(mass: v128, otherMass: v128, stands: v128, friends: v128): v128 {
  const holds = v128.andnot(f32x4.lt(otherMass, times(mass, MUCH_HEAVIER)), friends);
  const standing = v128.bitselect(
    f32x4.splat(<f32>IMMOVABLE),
    v128.bitselect(times(mass, MAKE_WAY), mass, friends),
    holds,
  );
  return v128.bitselect(standing, mass, stands);
}

/** Works through this thread's overlaps, up to the address `end` in the first column. */
export function addPushes(end: usize, isShared: bool): void {
  if (end == agents.overlaps) return;
  // The lanes past the end add nothing, to a body that this thread may write.
  v128.store(end, v128.load32_splat(end - 4, ROW_A), ROW_A);
  v128.store(end, v128.load32_splat(end - 4, ROW_A), ROW_B);
  for (let four = agents.overlaps; four < end; four += 16) {
    const x = v128.load(four, OFFSET_X);
    const y = v128.load(four, OFFSET_Y);
    const ties = i32x4.bitmask(f32x4.lt(dot(x, y, x, y), f32x4.splat(1e-36)));
    if (ties != 0) splitTies(four, ties);
  }
  for (let four = agents.overlaps; four < end; four += 16) {
    const inUse = i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(<i32>(end - four)));
    if (isShared) pushFour(four, inUse, true);
    else pushFour(four, inUse, false);
  }
}
