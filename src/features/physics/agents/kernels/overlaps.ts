// Turns candidate pairs from the moving index into overlaps, which pushes.ts then works through.
import { ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { at, getInt } from '../../../../core/kernels/rows';
import { agents, collision } from '../../../../generated/layout';
import { gapBetweenForms } from '../../collision/kernels/form-geometry';
import { RECORD_TAG, TAG_HUGE, TAG_SOLID, TAG_SWEPT } from '../../collision/kernels/format';
import { lastNormal, separation } from '../../collision/kernels/geometry';
import { packingFor } from '../../collision/kernels/lanes';
import { filterIn, highHalves, highLanes, lowHalves, lowLanes, RECORD_BYTES } from '../../collision/kernels/memory';
import { recordAt, rowIn, tagIn } from '../../collision/kernels/memory';
import { readSlot, Shape } from '../../collision/kernels/shape';
import { dots, radiusOf, xOf, yOf } from '../../movement/kernels/vectors';
import { RADIUS, ROW, SIDE_B, TOWARDS_X, TOWARDS_Y } from './batch';
import { OVERLAP_BATCH } from './format';
import { addPushes } from './pushes';

// @inline
function write(out: usize, rowA: i32, rowB: i32, x: f32, y: f32, radiusA: f32, radiusB: f32): usize {
  store<i32>(out, rowA, ROW);
  store<i32>(out, rowB, SIDE_B + ROW);
  store<f32>(out, x, TOWARDS_X);
  store<f32>(out, y, TOWARDS_Y);
  store<f32>(out, radiusA, RADIUS);
  store<f32>(out, radiusB, SIDE_B + RADIUS);
  return out + 4;
}

// @inline
function gapTo(shape: Shape, x: f64, y: f64): f64 {
  if (shape.turns) return gapBetweenForms(x, y, shape.form, f32x4.splat(0));
  return separation(x, y, 0, xOf(shape.size), yOf(shape.size), 0, radiusOf(shape.size));
}

/** For a pair with a solid, or with a fast collider, whose record is only the bounds of its path. */
function testUnusual(out: usize, first: i32, second: i32): usize {
  const slot = tagIn(first) & TAG_SOLID ? second : first;
  const other = first ^ second ^ slot;
  let shape = readSlot(slot);
  const x = xOf(shape.centre);
  const y = yOf(shape.centre);
  const radius = xOf(shape.half);
  shape = readSlot(other);
  if ((tagIn(other) & TAG_SOLID) == 0) {
    const dx = xOf(shape.centre) - x;
    const dy = yOf(shape.centre) - y;
    const reach = radius + xOf(shape.half);
    return dx * dx + dy * dy < reach * reach
      ? write(out, rowIn(slot), rowIn(other), dx, dy, radius, xOf(shape.half))
      : out;
  }
  if ((filterIn(slot) & (filterIn(other) >>> 16)) == 0) return out;
  const depth = radius - <f32>gapTo(shape, <f64>x - xOf(shape.centre), <f64>y - yOf(shape.centre));
  if (!(depth > 0)) return out;
  // The solid stands in as a circle that overlaps as deeply, from the same side.
  const normal = lastNormal();
  return write(out, rowIn(slot), rowIn(other), <f32>-normal.x * radius, <f32>-normal.y * radius, radius, depth);
}

// @inline
function tagsOf(r0: usize, r1: usize, r2: usize, r3: usize): v128 {
  const front = lowLanes(v128.load(r0, RECORD_TAG * 4), v128.load(r1, RECORD_TAG * 4));
  return lowHalves(front, lowLanes(v128.load(r2, RECORD_TAG * 4), v128.load(r3, RECORD_TAG * 4)));
}

// @inline
function radiiOf(s0: v128, s1: v128, s2: v128, s3: v128): v128 {
  return lowHalves(highLanes(s0, s1), highLanes(s2, s3));
}

/** Lists the overlaps among `count` candidates, and returns the address after the last. */
function listOverlaps(pairs: usize, count: i32, firstSeeker: i32, firstTarget: i32): usize {
  const seekers = recordAt(firstSeeker);
  const targets = recordAt(firstTarget);
  const zero = i32x4.splat(0);
  let out = agents.overlaps;
  let unusual = pairs;
  const start = pairs;
  for (let left = count; left > 0; left -= 4, pairs += 16) {
    const a0 = seekers + <usize>(getInt(pairs, 0) >>> ROW_BITS) * RECORD_BYTES;
    const b0 = targets + <usize>(getInt(pairs, 0) & ROW_MASK) * RECORD_BYTES;
    const a1 = seekers + <usize>(getInt(pairs, 1) >>> ROW_BITS) * RECORD_BYTES;
    const b1 = targets + <usize>(getInt(pairs, 1) & ROW_MASK) * RECORD_BYTES;
    const a2 = seekers + <usize>(getInt(pairs, 2) >>> ROW_BITS) * RECORD_BYTES;
    const b2 = targets + <usize>(getInt(pairs, 2) & ROW_MASK) * RECORD_BYTES;
    const a3 = seekers + <usize>(getInt(pairs, 3) >>> ROW_BITS) * RECORD_BYTES;
    const b3 = targets + <usize>(getInt(pairs, 3) & ROW_MASK) * RECORD_BYTES;
    const tagA = tagsOf(a0, a1, a2, a3);
    const tagB = tagsOf(b0, b1, b2, b3);
    const front = lowLanes(f32x4.sub(v128.load(b0), v128.load(a0)), f32x4.sub(v128.load(b1), v128.load(a1)));
    const back = lowLanes(f32x4.sub(v128.load(b2), v128.load(a2)), f32x4.sub(v128.load(b3), v128.load(a3)));
    const x = lowHalves(front, back);
    const y = highHalves(front, back);
    const radiusA = radiiOf(v128.load(a0), v128.load(a1), v128.load(a2), v128.load(a3));
    const radiusB = radiiOf(v128.load(b0), v128.load(b1), v128.load(b2), v128.load(b3));
    const reach = f32x4.add(radiusA, radiusB);

    const inUse = (1 << min(left, 4)) - 1;
    const tags = v128.and(v128.or(tagA, tagB), i32x4.splat(TAG_SOLID | TAG_SWEPT | TAG_HUGE));
    const plain = i32x4.bitmask(i32x4.eq(tags, zero)) & inUse;
    const lanes = plain & i32x4.bitmask(f32x4.lt(dots(x, y, x, y), f32x4.mul(reach, reach)));
    const packing = packingFor(lanes);
    v128.store(out, i8x16.swizzle(v128.and(tagA, i32x4.splat(ROW_MASK)), packing), ROW);
    v128.store(out, i8x16.swizzle(v128.and(tagB, i32x4.splat(ROW_MASK)), packing), SIDE_B + ROW);
    v128.store(out, i8x16.swizzle(x, packing), TOWARDS_X);
    v128.store(out, i8x16.swizzle(y, packing), TOWARDS_Y);
    v128.store(out, i8x16.swizzle(radiusA, packing), RADIUS);
    v128.store(out, i8x16.swizzle(radiusB, packing), SIDE_B + RADIUS);
    out = at(out, popcnt(lanes));
    // These are put aside over the candidates that have been read, so that this loop has no call in it.
    for (let others = plain ^ inUse; others != 0; others &= others - 1, unusual += 4) {
      store<i32>(unusual, getInt(pairs, ctz(others)));
    }
  }
  for (let pair = start; pair < unusual; pair += 4) {
    const first = firstSeeker + (load<i32>(pair) >>> ROW_BITS);
    const second = firstTarget + (load<i32>(pair) & ROW_MASK);
    if ((tagIn(first) & tagIn(second) & TAG_SOLID) == 0) out = testUnusual(out, first, second);
  }
  return out;
}

/** Takes this thread's candidates up to the address `end`. With `isShared`, other threads may add to the same sums. */
export function partCandidates(end: usize, firstSeeker: i32, firstTarget: i32, isShared: bool): void {
  v128.store(end, i32x4.splat(0));
  for (let pairs = collision.candidates; pairs < end; pairs = at(pairs, OVERLAP_BATCH)) {
    const count = min(<i32>((end - pairs) >>> 2), OVERLAP_BATCH);
    addPushes(listOverlaps(pairs, count, firstSeeker, firstTarget), isShared);
  }
}
