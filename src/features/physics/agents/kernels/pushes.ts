// What two agents that overlap do to each other. Each stage is a short loop over a batch of overlaps, four at a time.
// Nothing depends on which of the two found the other, and the results are added as whole numbers, so the order of the
// pairs cannot matter.
import { getInt, setInt } from '../../../../core/kernels/rows';
import { agents } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes, ROUNDER } from '../../collision/kernels/memory';
import { dots, scaled } from '../../movement/kernels/vectors';
import { ASIDE, BRAKING, DEPTH, DRIVEN, FRIENDS, RADIUS, RESULTS, ROW, SHARE, SIDE_B, STEP_X, STEP_Y } from './batch';
import { TOWARDS_X, TOWARDS_Y } from './batch';
import { BODY_SUMS, DRIVE_BITS, HEADER_ANY_SHOVED, IMMOVABLE, QUANTA, STEERING_QUANTA, WALKING_DRIVE } from './format';
import { positivePart, within } from './lanes';
import { bodyOf, shovesOf } from './rows';
import { BRAKE, KEEP_RIGHT, MAKE_WAY, MUCH_HEAVIER, OPPOSED, SHOVED, SIDESTEP, SQUEEZE } from './tuning';

/** One pair moves an agent by at most this many of its radii, which keeps the sums in range. */
const MAX_DEPTH: f32 = 8;
/** Two centres whose squared distance is less than this are on one point. */
const TIED: f32 = 1e-36;

/** Fills one side's columns from four bodies, and returns their teams. */
// @inline
function fetchFour(side: usize): v128 {
  const first = v128.load(bodyOf(load<i32>(side, ROW)));
  const second = v128.load(bodyOf(load<i32>(side, ROW + 4)));
  const third = v128.load(bodyOf(load<i32>(side, ROW + 8)));
  const fourth = v128.load(bodyOf(load<i32>(side, ROW + 12)));
  v128.store(side, lowHalves(lowLanes(first, second), lowLanes(third, fourth)), STEP_X);
  v128.store(side, highHalves(lowLanes(first, second), lowLanes(third, fourth)), STEP_Y);
  v128.store(side, lowHalves(highLanes(first, second), highLanes(third, fourth)), SHARE);
  return highHalves(highLanes(first, second), highLanes(third, fourth));
}

function fetchBodies(end: usize): void {
  for (let four = agents.overlaps; four < end; four += 16) {
    v128.store(four, i32x4.eq(fetchFour(four), fetchFour(four + SIDE_B)), FRIENDS);
  }
}

// @inline
function stands(side: usize): v128 {
  return f32x4.eq(v128.or(v128.load(side, STEP_X), v128.load(side, STEP_Y)), f32x4.splat(0));
}

// @inline
function driveOf(mass: v128, stands: v128): v128 {
  return v128.bitselect(v128.and(mass, i32x4.splat(DRIVE_BITS)), i32x4.splat(WALKING_DRIVE), stands);
}

/** An agent's mass as another meets it: less if it stands in a friend's way, and immovable in an enemy's. */
// @inline
function weightOf(mass: v128, otherMass: v128, drive: v128, otherDrive: v128, friends: v128): v128 {
  const isInTheWay = i32x4.lt_s(drive, otherDrive);
  const holds = v128.and(v128.andnot(isInTheWay, friends), f32x4.lt(otherMass, scaled(mass, MUCH_HEAVIER)));
  const makesWay = v128.and(v128.and(isInTheWay, friends), i32x4.eq(otherDrive, i32x4.splat(WALKING_DRIVE)));
  return v128.bitselect(f32x4.splat(<f32>IMMOVABLE), v128.bitselect(scaled(mass, MAKE_WAY), mass, makesWay), holds);
}

// @inline
function countsOf(drive: v128): v128 {
  // Byte n of a lane is 1 if the drive is above n.
  const spread = i8x16.swizzle(drive, i32x4(0, 0x04040404, 0x08080808, 0x0c0c0c0c));
  return v128.and(i8x16.gt_s(spread, i32x4.splat(0x03020100)), i32x4.splat(0x01010100));
}

/** Turns masses into shares, and returns whether any agent is shoved. */
function shareOut(end: usize): bool {
  const zero = f32x4.splat(0);
  let most = zero;
  for (let four = agents.overlaps; four < end; four += 16) {
    const massA = v128.load(four, SHARE);
    const massB = v128.load(four, SIDE_B + SHARE);
    const takePart = f32x4.gt(f32x4.pmin(massA, massB), zero);
    const standsA = stands(four);
    const standsB = stands(four + SIDE_B);
    let weightA = massA;
    let weightB = massB;
    let drivenA = zero;
    let drivenB = zero;
    if (v128.any_true(v128.or(standsA, standsB))) {
      const friends = v128.and(v128.load(four, FRIENDS), takePart);
      const driveA = driveOf(massA, standsA);
      const driveB = driveOf(massB, standsB);
      weightA = weightOf(massA, massB, driveA, driveB, friends);
      weightB = weightOf(massB, massA, driveB, driveA, friends);
      drivenA = v128.and(countsOf(driveB), v128.and(standsA, friends));
      drivenB = v128.and(countsOf(driveA), v128.and(standsB, friends));
    }
    v128.store(four, drivenA, DRIVEN);
    v128.store(four, drivenB, SIDE_B + DRIVEN);
    const perWeight = v128.and(f32x4.div(f32x4.splat(1), f32x4.add(weightA, weightB)), takePart);
    const shareA = f32x4.mul(weightB, perWeight);
    const shareB = f32x4.mul(weightA, perWeight);
    v128.store(four, shareA, SHARE);
    v128.store(four, shareB, SIDE_B + SHARE);
    most = f32x4.pmax(most, f32x4.pmax(shareA, shareB));
  }
  return v128.any_true(f32x4.gt(most, f32x4.splat(SHOVED)));
}

// @inline
function scrambled(rows: v128, factor: i32): v128 {
  const mixed = i32x4.mul(rows, i32x4.splat(factor));
  return f32x4.convert_i32x4_s(
    i32x4.shr_s(i32x4.mul(v128.xor(mixed, i32x4.shr_u(mixed, 15)), i32x4.splat(factor)), 20),
  );
}

/** Agents on one point part as if each stood a hair's breadth from it, in a direction that its row decides. */
// @inline
function splitTies(four: usize, ties: v128, reach: v128): void {
  const a = v128.load(four, ROW);
  const b = v128.load(four, SIDE_B + ROW);
  const neverZero = v128.xor(f32x4.splat(0.5), i32x4.shl(i32x4.gt_s(a, b), 31));
  const x = f32x4.add(f32x4.sub(scrambled(b, 0x2c1b3c6d), scrambled(a, 0x2c1b3c6d)), neverZero);
  const y = f32x4.sub(scrambled(b, 0x297a2d39), scrambled(a, 0x297a2d39));
  const hair = scaled(reach, 1e-8);
  v128.store(four, v128.bitselect(f32x4.mul(x, hair), v128.load(four, TOWARDS_X), ties), TOWARDS_X);
  v128.store(four, v128.bitselect(f32x4.mul(y, hair), v128.load(four, TOWARDS_Y), ties), TOWARDS_Y);
}

// @inline
function squaredOffset(four: usize): v128 {
  const x = v128.load(four, TOWARDS_X);
  const y = v128.load(four, TOWARDS_Y);
  return dots(x, y, x, y);
}

function findNormals(end: usize): void {
  for (let four = agents.overlaps; four < end; four += 16) {
    const reach = f32x4.add(v128.load(four, RADIUS), v128.load(four, SIDE_B + RADIUS));
    const ties = f32x4.lt(squaredOffset(four), f32x4.splat(TIED));
    if (v128.any_true(ties)) splitTies(four, ties, reach);
    const distance = f32x4.sqrt(squaredOffset(four));
    v128.store(four, f32x4.div(v128.load(four, TOWARDS_X), distance), TOWARDS_X);
    v128.store(four, f32x4.div(v128.load(four, TOWARDS_Y), distance), TOWARDS_Y);
    v128.store(four, positivePart(f32x4.sub(reach, distance)), DEPTH);
  }
}

/** Decides on which side the two pass, and whether they squeeze. */
function compareSteps(end: usize): void {
  const zero = f32x4.splat(0);
  for (let four = agents.overlaps; four < end; four += 16) {
    const ax = v128.load(four, STEP_X);
    const ay = v128.load(four, STEP_Y);
    const bx = v128.load(four, SIDE_B + STEP_X);
    const by = v128.load(four, SIDE_B + STEP_Y);
    const along = dots(ax, ay, bx, by);
    const bound = scaled(f32x4.mul(dots(ax, ay, ax, ay), dots(bx, by, bx, by)), -OPPOSED * OPPOSED);
    const isOpposed = f32x4.lt(f32x4.mul(along, f32x4.abs(along)), bound);
    const isEven = f32x4.le(f32x4.pmax(v128.load(four, SHARE), v128.load(four, SIDE_B + SHARE)), f32x4.splat(SHOVED));
    const squeezes = v128.and(v128.and(isOpposed, isEven), v128.load(four, FRIENDS));

    const x = f32x4.sub(ax, bx);
    const y = f32x4.sub(ay, by);
    const depth = v128.load(four, DEPTH);
    const squeezed = f32x4.pmin(depth, scaled(f32x4.pmax(f32x4.abs(x), f32x4.abs(y)), SQUEEZE));
    v128.store(four, v128.bitselect(squeezed, depth, squeezes), DEPTH);
    v128.store(four, v128.andnot(scaled(depth, BRAKE * <f32>STEERING_QUANTA), squeezes), BRAKING);

    const nx = v128.load(four, TOWARDS_X);
    const ny = v128.load(four, TOWARDS_Y);
    const closing = positivePart(dots(nx, ny, x, y));
    const across = f32x4.add(f32x4.sub(f32x4.mul(nx, y), f32x4.mul(ny, x)), scaled(closing, KEEP_RIGHT));
    const aside = scaled(closing, SIDESTEP * <f32>STEERING_QUANTA);
    v128.store(four, v128.xor(aside, i32x4.shl(f32x4.lt(across, zero), 31)), ASIDE);
  }
}

// @inline
function whole(values: v128): v128 {
  return i32x4.sub(f32x4.add(values, f32x4.splat(ROUNDER)), f32x4.splat(ROUNDER));
}

/** Fills RESULTS for the side that is `side` bytes on. The other agent lies along the normal times `sign`. */
function workOutSide(end: usize, side: usize, sign: f32): void {
  const step = f32x4.splat(<f32>STEERING_QUANTA);
  let out = agents.overlaps + RESULTS;
  for (let four = agents.overlaps; four < end; four += 16, out += 64) {
    const own = four + side;
    const nx = v128.load(four, TOWARDS_X);
    const ny = v128.load(four, TOWARDS_Y);
    const share = v128.load(own, SHARE);
    const signedShare = scaled(share, sign);
    const radii = f32x4.pmin(f32x4.splat(MAX_DEPTH), f32x4.div(v128.load(four, DEPTH), v128.load(own, RADIUS)));
    const push = f32x4.mul(radii, scaled(signedShare, <f32>-QUANTA));
    const x = whole(f32x4.mul(nx, push));
    const y = whole(f32x4.mul(ny, push));

    // How squarely the other lies ahead, for each unit of the step's length. For an agent that stands, NaN becomes 0.
    const stepX = v128.load(own, STEP_X);
    const stepY = v128.load(own, STEP_Y);
    const ahead = positivePart(
      f32x4.div(f32x4.mul(dots(nx, ny, stepX, stepY), signedShare), dots(stepX, stepY, stepX, stepY)),
    );
    const brake = whole(f32x4.pmin(step, f32x4.mul(ahead, v128.load(four, BRAKING))));
    const turn = whole(within(f32x4.mul(ahead, v128.load(four, ASIDE)), step));
    const steering = i32x4.add(i32x4.add(brake, i32x4.shl(turn, 16)), v128.load(own, DRIVEN));
    const weight = whole(scaled(share, <f32>QUANTA));
    v128.store(out, lowHalves(lowLanes(x, y), lowLanes(steering, weight)));
    v128.store(out, highHalves(lowLanes(x, y), lowLanes(steering, weight)), 16);
    v128.store(out, lowHalves(highLanes(x, y), highLanes(steering, weight)), 32);
    v128.store(out, highHalves(highLanes(x, y), highLanes(steering, weight)), 48);
  }
}

/** Moves the pushes on agents that are shoved from RESULTS to sums of their own. Such an agent does not brake. */
function takeShoves(end: usize, side: usize): void {
  let result = agents.overlaps + RESULTS;
  for (let pair = agents.overlaps; pair < end; pair += 4, result += 16) {
    if (!(load<f32>(pair + side, SHARE) > SHOVED)) continue;
    const sums = shovesOf(load<i32>(pair + side, ROW));
    const x = getInt(result, 0);
    const y = getInt(result, 1);
    atomic.add<i32>(sums, x);
    atomic.add<i32>(sums, y, 4);
    atomic.add<i64>(sums, <i64>x * x + <i64>y * y, 8);
    store<i64>(result, 0);
    store<i16>(result, load<i16>(pair + side, DRIVEN), 8);
  }
  setInt(agents.header, HEADER_ANY_SHOVED, 1);
}

function addResults(end: usize, side: usize): void {
  let result = agents.overlaps + RESULTS;
  for (let pair = agents.overlaps + side; pair < end + side; pair += 4, result += 16) {
    const body = bodyOf(load<i32>(pair, ROW));
    v128.store(body, i32x4.add(v128.load(body, BODY_SUMS), v128.load(result)), BODY_SUMS);
  }
}

function addResultsAtomically(end: usize, side: usize): void {
  let result = agents.overlaps + RESULTS;
  for (let pair = agents.overlaps + side; pair < end + side; pair += 4, result += 16) {
    const sums = bodyOf(load<i32>(pair, ROW)) + BODY_SUMS;
    for (let word = 0; word < 16; word += 4) atomic.add<i32>(sums + word, load<i32>(result + word));
  }
}

/** Works through this thread's overlaps, up to the address `end` in the first column. */
export function addPushes(end: usize, isShared: bool): void {
  // The lanes past the end are worked out and never added. They only need rows that exist.
  v128.store(end, i32x4.splat(0), ROW);
  v128.store(end, i32x4.splat(0), SIDE_B + ROW);
  fetchBodies(end);
  const anyIsShoved = shareOut(end);
  findNormals(end);
  compareSteps(end);
  for (let side: usize = 0; side <= <usize>SIDE_B; side += SIDE_B) {
    workOutSide(end, side, side == 0 ? 1 : -1);
    if (anyIsShoved) takeShoves(end, side);
    if (isShared) addResultsAtomically(end, side);
    else addResults(end, side);
  }
}
