// One Jacobi pass of the response. A body reads its neighbours' old state and writes only its own new one, in the order
// of its sorted contacts, so the result does not depend on the threads.
//
// The pass is one loop over a batch's links, which stores a body's running total at each. A loop for each body would
// end where no branch predictor could guess, and so could not fetch the next body's neighbours early.
import { ROW_MASK } from '../../../core/kernels/constants';
import { at, getFour, getInt, setFour } from '../../../core/kernels/rows';
import { game, solids } from '../../../generated/layout';
import { bodyAt, BOUNCE, INVERSE_MASS, MATERIAL, POSITION, SIZE, VELOCITY } from './bodies';
import { BODY_WORDS, TAG_SWEPT } from '../../collision/kernels/format';
import { dot, dots } from '../../collision/kernels/vectors';

/** Between these, a squared distance keeps its precision in a float32. */
const LEAST_SQUARE: f32 = 1e-30;
const GREATEST_SQUARE: f32 = 1e36;

/** A swept pair counts only if both stopped where they met, to within float32's rounding. */
// @inline
function stillTouches(apart: f32, position: v128, size: v128): bool {
  const ones = f32x4.splat(1);
  return apart <= (dot(size, ones) + f32x4.extract_lane(size, 3)) * 0.001 + dot(f32x4.abs(position), ones) * 0.000004;
}

// @inline
function splatOf(body: usize, word: i32): v128 {
  return v128.load32_splat(at(body, word));
}

// @inline
function signsOf(a: v128): v128 {
  return i32x4.shl(i32x4.shr_u(a, 31), 31);
}

/** The greatest lane, in every lane. */
// @inline
function greatest(a: v128): v128 {
  const pairs = f32x4.pmax(a, i32x4.shuffle(a, a, 1, 0, 3, 2));
  return f32x4.pmax(pairs, i32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
}

/** Keeps only the first of the lanes that are set. */
// @inline
function firstOf(lanes: v128): v128 {
  const bits = i32x4.bitmask(lanes);
  return i32x4.eq(i32x4.splat(bits & -bits), i32x4(1, 2, 4, 8));
}

function findNeighbours(link: usize, end: usize): void {
  for (; link < end; link += 8) {
    const neighbour = load<i32>(link, 4);
    store<i32>(link, (neighbour & ~ROW_MASK) | (getInt(solids.slots, neighbour & ROW_MASK) & ROW_MASK), 4);
  }
}

/** This makes no calls, which would spill its vectors from the registers. */
function relaxLinks(first: usize, end: usize, from: usize, to: usize, mayBounce: bool): void {
  const zero = f32x4.splat(0);
  const axes = i32x4(-1, -1, game.dimensions == 3 ? -1 : 0, 0);
  const bounces = i32x4.splat(mayBounce ? -1 : 0);
  let push = zero;
  let impulse = zero;
  let lastSlot = -1;
  for (let link = first; link < end; link += 8) {
    const slot = load<i32>(link);
    const neighbour = load<i32>(link, 4);
    const body = at(from, slot * BODY_WORDS);
    const other = at(from, (neighbour & ROW_MASK) * BODY_WORDS);
    const position = getFour(body, POSITION);
    const velocity = getFour(body, VELOCITY);
    const offset = f32x4.sub(getFour(other, POSITION), position);
    const size = f32x4.add(getFour(body, SIZE), getFour(other, SIZE));

    const gaps = f32x4.sub(f32x4.abs(offset), size);
    const outside = v128.and(f32x4.pmax(zero, gaps), axes);
    const squared = dots(outside, outside);
    let distance = f32x4.sqrt(squared);
    let normal = v128.or(f32x4.div(outside, distance), signsOf(offset));
    const square = f32x4.extract_lane(squared, 0);
    if (!(square > LEAST_SQUARE && square < GREATEST_SQUARE)) {
      // The cores overlap, and the way out is along the axis of the widest gap. Both bodies work from A to B, so that
      // they agree on it even where their centres coincide.
      const candidates = v128.bitselect(gaps, f32x4.splat(-Infinity), axes);
      distance = greatest(candidates);
      const side = signsOf(i32x4.splat(neighbour));
      const isBehind = f32x4.lt(v128.xor(offset, side), zero);
      const unit = v128.or(f32x4.splat(1), v128.xor(signsOf(isBehind), side));
      normal = v128.and(unit, firstOf(f32x4.eq(candidates, distance)));
    }
    const apart = f32x4.sub(distance, i32x4.shuffle(size, size, 3, 3, 3, 3));
    if (neighbour & TAG_SWEPT && !stillTouches(f32x4.extract_lane(apart, 0), position, size)) normal = zero;

    const closing = f32x4.pmax(zero, dots(f32x4.sub(velocity, getFour(other, VELOCITY)), normal));
    const bounce = v128.and(f32x4.pmax(splatOf(body, BOUNCE), splatOf(other, BOUNCE)), bounces);
    const lost = f32x4.add(closing, f32x4.mul(closing, bounce));
    const overlap = f32x4.pmax(zero, f32x4.neg(apart));
    const softness = f32x4.add(getFour(body, MATERIAL), getFour(other, MATERIAL));
    const amounts = f32x4.div(i32x4.shuffle(lost, overlap, 0, 4, 1, 5), i64x2.shuffle(softness, softness, 0, 0));

    const sameBody = i32x4.splat(-(<i32>(slot == lastSlot)));
    lastSlot = slot;
    impulse = f32x4.add(v128.and(impulse, sameBody), f32x4.mul(normal, i32x4.shuffle(amounts, amounts, 0, 0, 0, 0)));
    push = f32x4.add(v128.and(push, sameBody), f32x4.mul(normal, i32x4.shuffle(amounts, amounts, 1, 1, 1, 1)));
    const inverseMass = splatOf(body, INVERSE_MASS);
    const next = at(to, slot * BODY_WORDS);
    setFour(next, POSITION, f32x4.sub(position, f32x4.mul(push, inverseMass)));
    setFour(next, VELOCITY, f32x4.sub(velocity, f32x4.mul(impulse, inverseMass)));
  }
}

export function relaxBodies(item: i32, pass: i32): void {
  const first = load<usize>(at(solids.linkSpans, 2 * item));
  const end = load<usize>(at(solids.linkSpans, 2 * item + 1));
  if (pass == 0) findNeighbours(first, end);
  relaxLinks(first, end, bodyAt(0, pass), bodyAt(0, pass + 1), pass == 0);
}
