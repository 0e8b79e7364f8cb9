// Writes each pattern's displacement for this tick into Velocity. A wave's phase comes from its age in whole ticks, in
// float64, so it never drifts. A row writes only its own rotation, velocity and age, none of which another row reads.
import { BLOCK_ROWS, ROW_MASK } from '../../../../core/kernels/constants';
import { blockMayHave, chunkEnd, chunkStart, getFloat, getFour, getInt } from '../../../../core/kernels/rows';
import { matchFour, setFloat, setFour, setLanes } from '../../../../core/kernels/rows';
import { atan2, cosFour, cosReduced, reduceRangeFour, sinFour } from '../../../../core/kernels/trigonometry';
import { sinReduced } from '../../../../core/kernels/trigonometry';
import { Child, entities, game, has, Pattern, Transform, Velocity } from '../../../../generated/layout';
import { axisIn, isLinked, originOf, positionOf, rowHas, setVector } from './columns';
import { targetOf } from './heading';
import { PATTERN_FOLLOW, PATTERN_SINE, PATTERN_ZIGZAG } from './modes';
import { addOffsetToPath } from './paths';
import { dot, scaled, xOf, yOf } from './vectors';

const TURN: f64 = 6.283185307179586;

/** How far through its cycle each of two rows is, from −½ to ½. */
// @inline
function cycleOfTwo(ages: v128, frequencies: v128, phases: v128): v128 {
  const seconds = f64x2.div(f64x2.convert_low_i32x4_s(ages), f64x2.splat(game.tickRate));
  const start = f64x2.mul(f64x2.promote_low_f32x4(phases), f64x2.splat(1 / TURN));
  const cycles = f64x2.add(f64x2.mul(seconds, f64x2.promote_low_f32x4(frequencies)), start);
  return f32x4.demote_f64x2_zero(f64x2.sub(cycles, f64x2.nearest(cycles)));
}

// @inline
function upperHalf(values: v128): v128 {
  return i32x4.shuffle(values, values, 2, 3, 2, 3);
}

/** How far to the side four rows are at these ages, from −1 to 1. */
function swingAt(row: i32, ages: v128, isSine: v128): v128 {
  const frequencies = getFour(Pattern.frequency, row);
  const phases = getFour(Pattern.phase, row);
  const upper = cycleOfTwo(upperHalf(ages), upperHalf(frequencies), upperHalf(phases));
  const cycle = i32x4.shuffle(cycleOfTwo(ages, frequencies, phases), upper, 0, 1, 4, 5);
  const rise = f32x4.mul(cycle, f32x4.splat(4));
  const zigzag = f32x4.pmax(f32x4.pmin(rise, f32x4.sub(f32x4.splat(2), rise)), f32x4.sub(f32x4.splat(-2), rise));
  return v128.bitselect(sinReduced(f32x4.mul(cycle, f32x4.splat(<f32>TURN))), zigzag, isSine);
}

// @inline
function sidewaysSpeed(row: i32, ages: v128, nextAges: v128, modes: v128): v128 {
  const isSine = i32x4.eq(modes, i32x4.splat(PATTERN_SINE));
  const swings = v128.or(isSine, i32x4.eq(modes, i32x4.splat(PATTERN_ZIGZAG)));
  if (!v128.any_true(swings)) return swings;
  const change = f32x4.sub(swingAt(row, nextAges, isSine), swingAt(row, ages, isSine));
  const distance = f32x4.mul(change, getFour(Pattern.amplitude, row));
  return v128.and(swings, f32x4.div(distance, f32x4.splat(game.dt)));
}

/** Takes a velocity that `rotation` has turned through `rotationY` and `rotationX` too. */
function putTilted(row: i32, x: v128, y: v128, lanes: v128): void {
  const sinX = sinFour(getFour(Transform.rotationX, row));
  const cosX = cosFour(getFour(Transform.rotationX, row));
  const lift = f32x4.mul(x, sinFour(getFour(Transform.rotationY, row)));
  setLanes(Velocity.x, row, f32x4.mul(x, cosFour(getFour(Transform.rotationY, row))), lanes);
  setLanes(Velocity.y, row, f32x4.add(f32x4.mul(y, cosX), f32x4.mul(lift, sinX)), lanes);
  setLanes(Velocity.z, row, f32x4.sub(f32x4.mul(y, sinX), f32x4.mul(lift, cosX)), lanes);
}

function volume(a: v128, b: v128, c: v128): f32 {
  const ahead = f32x4.mul(f32x4.shuffle(b, b, 1, 2, 0, 3), f32x4.shuffle(c, c, 2, 0, 1, 3));
  return dot(a, f32x4.sub(ahead, f32x4.mul(f32x4.shuffle(b, b, 2, 0, 1, 3), f32x4.shuffle(c, c, 1, 2, 0, 3))));
}

/** A point of the world, in the space that a row's Transform is in. */
function seenFrom(row: i32, point: v128): v128 {
  const parent = getInt(Child.parent, row) & ROW_MASK;
  if (!rowHas(row, has.Child) || !rowHas(parent, has.WorldTransform)) return point;
  const offset = f32x4.sub(point, originOf(parent));
  const x = axisIn(parent, 0);
  const y = axisIn(parent, 1);
  const z = game.dimensions == 3 ? axisIn(parent, 2) : f32x4(0, 0, 1, 0);
  const shares = f32x4(volume(offset, y, z), volume(x, offset, z), volume(x, y, offset), 0);
  return f32x4.div(shares, f32x4.splat(volume(x, y, z)));
}

/** Replaces a follower's straight course, if its target is somewhere. */
function follow(row: i32): void {
  const target = targetOf(row);
  if (target < 0 || !(isLinked(target) || rowHas(target, has.Transform))) return;
  const way = f32x4.sub(seenFrom(row, isLinked(target) ? originOf(target) : positionOf(target)), positionOf(row));
  const distance = sqrt(dot(way, way));
  if (!isFinite(distance)) return;
  const rate: f32 = distance == 0 ? 0 : min(getFloat(Pattern.speed, row) / distance, 1 / game.dt);
  setVector(Velocity.x, Velocity.y, Velocity.z, row, scaled(way, rate));
  if (xOf(way) == 0 && yOf(way) == 0) return;
  addOffsetToPath(row, -1);
  setFloat(Transform.rotation, row, atan2(yOf(way), xOf(way)));
  addOffsetToPath(row, 1);
}

export function steerChunk(item: i32, rowCount: i32): void {
  const end = chunkEnd(item, rowCount);
  for (let block = chunkStart(item); block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Pattern)) continue;
    for (let row = block; row < block + BLOCK_ROWS; row += 4) {
      const steered = matchFour(getFour(entities.masks, row), has.Pattern | has.Transform | has.Velocity, has.Static);
      if (!v128.any_true(steered)) continue;
      const modes = v128.and(steered, getFour(Pattern.mode, row));
      const ages = getFour(Pattern.age, row);
      // A lane that matches holds −1.
      const nextAges = i32x4.sub(ages, steered);
      setFour(Pattern.age, row, nextAges);

      const forward = getFour(Pattern.speed, row);
      const sideways = sidewaysSpeed(row, ages, nextAges, modes);
      const angle = reduceRangeFour(getFour(Transform.rotation, row));
      const sin = sinReduced(angle);
      const cos = cosReduced(angle);
      const x = f32x4.sub(f32x4.mul(forward, cos), f32x4.mul(sideways, sin));
      const y = f32x4.add(f32x4.mul(forward, sin), f32x4.mul(sideways, cos));
      if (game.dimensions == 3) {
        putTilted(row, x, y, steered);
      } else {
        setLanes(Velocity.x, row, x, steered);
        setLanes(Velocity.y, row, y, steered);
      }
      for (let lanes = i32x4.bitmask(i32x4.eq(modes, i32x4.splat(PATTERN_FOLLOW))); lanes != 0; lanes &= lanes - 1) {
        follow(row + ctz(lanes));
      }
    }
  }
}
