// Sine and cosine of any float32 angle, good to about 1e-7, with no tables. The scalar and the four-lane forms give the
// same bits. An angle is split into quarter turns and a rest within an eighth of a turn, where a short series will do.

/** A quarter turn in three pieces. Multiples of the first two are exact for angles up to `LARGE_ANGLE`. */
const QUARTER_HIGH: f32 = 1.5703125;
const QUARTER_MIDDLE: f32 = 4.837512969970703e-4;
const QUARTER_LOW: f32 = 7.549789954891882e-8;
const LARGE_ANGLE: f32 = 4096;

// @inline
function fraction(turns: f64): f64 {
  return turns - nearest(turns);
}

/** Takes whole turns out of a large angle. The factors are 1/2π in pieces of 29 bits, so every product is exact. */
function reduceRange(angle: f32): f32 {
  if (abs(angle) <= LARGE_ANGLE) return angle;
  const x = <f64>angle;
  const high =
    fraction(x * 0.15915494225919247) + fraction(x * 8.327028684640414e-10) + fraction(x * 5.69002511952534e-19);
  const low =
    fraction(x * 6.317065083361892e-27) + fraction(x * 5.595982707708916e-36) + fraction(x * 6.551007945072098e-45);
  return <f32>(fraction(high + low) * 6.283185307179586);
}

function reduceEach(angles: v128): v128 {
  return f32x4(
    reduceRange(f32x4.extract_lane(angles, 0)),
    reduceRange(f32x4.extract_lane(angles, 1)),
    reduceRange(f32x4.extract_lane(angles, 2)),
    reduceRange(f32x4.extract_lane(angles, 3)),
  );
}

/**
 * Range reduction: the same directions, as angles small enough for `sinReduced` and `cosReduced`, which then share most
 * of their work.
 */
// @inline
export function reduceRangeFour(angles: v128): v128 {
  if (v128.any_true(f32x4.gt(f32x4.abs(angles), f32x4.splat(LARGE_ANGLE)))) return reduceEach(angles);
  return angles;
}

// @inline
function timesPlus(a: v128, b: v128, term: f32): v128 {
  return f32x4.add(f32x4.mul(a, b), f32x4.splat(term));
}

// @inline
function shiftedSine(angles: v128, isCosine: bool): v128 {
  // Adding 1.5 × 2²³ rounds to a whole number, and leaves it in the low bits.
  const rounder = f32x4.splat(12582912);
  const biased = f32x4.add(f32x4.mul(angles, f32x4.splat(0.6366197723675814)), rounder);
  const quarters = f32x4.sub(biased, rounder);
  let x = f32x4.sub(angles, f32x4.mul(quarters, f32x4.splat(QUARTER_HIGH)));
  x = f32x4.sub(x, f32x4.mul(quarters, f32x4.splat(QUARTER_MIDDLE)));
  x = f32x4.sub(x, f32x4.mul(quarters, f32x4.splat(QUARTER_LOW)));
  const s = f32x4.mul(x, x);
  const odd = timesPlus(s, timesPlus(s, timesPlus(s, f32x4.splat(1.0 / 362880), -1.0 / 5040), 1.0 / 120), -1.0 / 6);
  const even = timesPlus(s, timesPlus(s, timesPlus(s, f32x4.splat(1.0 / 40320), -1.0 / 720), 1.0 / 24), -0.5);
  const sine = f32x4.add(x, f32x4.mul(f32x4.mul(x, s), odd));
  const cosine = timesPlus(s, even, 1);

  const swapped = i32x4.shr_s(i32x4.shl(biased, 31), 31);
  const value = isCosine ? v128.bitselect(sine, cosine, swapped) : v128.bitselect(cosine, sine, swapped);
  const halves = i32x4.shr_u(isCosine ? i32x4.sub(biased, swapped) : biased, 1);
  return v128.xor(value, i32x4.shl(halves, 31));
}

// @inline
export function sinReduced(angles: v128): v128 {
  return shiftedSine(angles, false);
}

// @inline
export function cosReduced(angles: v128): v128 {
  return shiftedSine(angles, true);
}

// @inline
export function sinFour(angles: v128): v128 {
  return sinReduced(reduceRangeFour(angles));
}

// @inline
export function cosFour(angles: v128): v128 {
  return cosReduced(reduceRangeFour(angles));
}

export function sin(angle: f32): f32 {
  return f32x4.extract_lane(sinReduced(f32x4.splat(reduceRange(angle))), 0);
}

export function cos(angle: f32): f32 {
  return f32x4.extract_lane(cosReduced(f32x4.splat(reduceRange(angle))), 0);
}

/** The angle of (x, y), which is finite and not the origin. */
export function atan2(y: f32, x: f32): f32 {
  const slope = <f64>min(abs(x), abs(y)) / <f64>max(abs(x), abs(y));
  const isSteep = slope > Math.SQRT2 - 1;
  const t = isSteep ? (slope - 1) / (slope + 1) : slope;
  const s = t * t;
  const tail = 1.0 / 9 + s * (-1.0 / 11 + s * (1.0 / 13 + s * (-1.0 / 15 + s * (1.0 / 17))));
  let angle = (isSteep ? Math.PI / 4 : 0) + t * (1 + s * (-1.0 / 3 + s * (1.0 / 5 + s * (-1.0 / 7 + s * tail))));
  if (abs(y) > abs(x)) angle = Math.PI / 2 - angle;
  return copysign(<f32>(x < 0 ? Math.PI - angle : angle), y);
}

/** The direction of each (x, y), good to about 1e-6, and 0 for (0, 0). */
export function atan2Four(y: v128, x: v128): v128 {
  const one = f32x4.splat(1);
  const sign = f32x4.splat(-0.0);
  const larger = f32x4.pmax(f32x4.pmax(f32x4.abs(x), f32x4.abs(y)), f32x4.splat(1e-37));
  const slope = f32x4.div(f32x4.pmin(f32x4.abs(x), f32x4.abs(y)), larger);
  // Halving the angle brings its tangent below 0.42, where a short series will do.
  const t = f32x4.div(slope, f32x4.add(one, f32x4.sqrt(f32x4.add(one, f32x4.mul(slope, slope)))));
  const s = f32x4.mul(t, t);
  const tail = timesPlus(s, timesPlus(s, timesPlus(s, f32x4.splat(2.0 / 13), -2.0 / 11), 2.0 / 9), -2.0 / 7);
  let angle = f32x4.mul(t, timesPlus(s, timesPlus(s, timesPlus(s, tail, 2.0 / 5), -2.0 / 3), 2));
  angle = v128.bitselect(
    f32x4.sub(f32x4.splat(1.5707963267948966), angle),
    angle,
    f32x4.gt(f32x4.abs(y), f32x4.abs(x)),
  );
  angle = v128.bitselect(f32x4.sub(f32x4.splat(3.141592653589793), angle), angle, f32x4.lt(x, f32x4.splat(0)));
  return v128.xor(angle, v128.and(y, sign));
}
