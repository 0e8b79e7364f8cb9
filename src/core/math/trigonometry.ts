// Trigonometry from +, −, × and ÷ alone, which every JavaScript engine rounds alike; `Math.sin` and its kin differ.
// Each function brings its argument close to a known point, and sums a Taylor series there.

const TURN = 2 * Math.PI;
const QUARTER_TURN = Math.PI / 2;
/** A quarter turn in three pieces. The first two have 33 bits, so their multiples up to 2²⁰ are exact. */
const QUARTER_HIGH = 1.5707963267341256;
const QUARTER_MIDDLE = 6.077100506303966e-11;
const QUARTER_LOW = 2.0222662487959506e-21;
const LARGE_ANGLE = 1e6;

/** The arctangents of 0, 1/8, … 1. */
const ARCTANGENTS = [
  0, 0.12435499454676144, 0.24497866312686414, 0.3587706702705722, 0.4636476090008061, 0.5585993153435624,
  0.6435011087932844, 0.7188299996216245, 0.7853981633974483,
];

function sineNearZero(x: number): number {
  const s = x * x;
  const tail = -1 / 39916800 + s * (1 / 6227020800 + s * (-1 / 1307674368000 + s * (1 / 355687428096000)));
  return x + x * s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * (1 / 362880 + s * tail))));
}

function cosineNearZero(x: number): number {
  const s = x * x;
  const tail = -1 / 3628800 + s * (1 / 479001600 + s * (-1 / 87178291200 + s * (1 / 20922789888000)));
  return 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * (1 / 40320 + s * tail))));
}

function sineNearQuarter(quarters: number, rest: number): number {
  const value = quarters & 1 ? cosineNearZero(rest) : sineNearZero(rest);
  return quarters & 2 ? -value : value;
}

/** The sine of an angle plus `shift` quarter turns. */
function shiftedSine(angle: number, shift: number): number {
  if (!(Math.abs(angle) < LARGE_ANGLE)) return shiftedSineOfLarge(angle, shift);
  const quarters = Math.floor(angle * (2 / Math.PI) + 0.5);
  const rest = angle - quarters * QUARTER_HIGH - quarters * QUARTER_MIDDLE - quarters * QUARTER_LOW;
  return sineNearQuarter(quarters + shift, rest);
}

/** Enough to leave over 100 good bits after the quarter turns in the largest float64 have been taken out. */
const FIXED_BITS = 1216n;
/** π ÷ 2 with that many bits after the point. */
const FIXED_QUARTER =
  '0x1921fb54442d18469898cc51701b839a252049c1114cf98e804177d4c76273644a29410f31c6809bbdf2a33679a74863660561' +
  '4dbe4be286e9fc26adadaa3848bc90b6aecc4bcfd8de89885d34c6fdad617feb96de80d6fdbdc70d7f6b5133f4b5d3e4822f89' +
  '63fcc9250cca3d9c8b67b8400f97142c77e0b31b4906c38aba734d22c7f51fa499ebf06caba47b9475b2c38c5e6ac410aa55a';

/** Range reduction in fixed point. It is slow, and hardly ever needed. */
function shiftedSineOfLarge(angle: number, shift: number): number {
  if (!Number.isFinite(angle)) return NaN;
  const quarter = BigInt(FIXED_QUARTER);
  const size = Math.abs(angle);
  const fixed =
    (BigInt(Math.floor(size)) << FIXED_BITS) + (BigInt((size % 1) * 0x1_0000_0000_0000) << (FIXED_BITS - 48n));
  const quarters = (fixed + quarter / 2n) / quarter;
  const rest = Number((fixed - quarters * quarter) >> (FIXED_BITS - 128n)) / Number(1n << 128n);
  const sign = Math.sign(angle);
  return sineNearQuarter(sign * Number(quarters & 3n) + shift, sign * rest);
}

/** `Math.sin`, with the same bits in every JavaScript engine. */
export function sin(radians: number): number {
  return radians === 0 ? radians : shiftedSine(radians, 0);
}

/** `Math.cos`, with the same bits in every JavaScript engine. */
export function cos(radians: number): number {
  return shiftedSine(radians, 1);
}

/** For a slope from 0 to 1. */
function arctangent(slope: number): number {
  const eighths = (slope * 8 + 0.5) | 0;
  const x = (slope - eighths / 8) / (1 + (slope * eighths) / 8);
  const s = x * x;
  const tail = s * (-1 / 3 + s * (1 / 5 + s * (-1 / 7 + s * (1 / 9 + s * (-1 / 11 + s * (1 / 13))))));
  return ARCTANGENTS[eighths] + (x + x * tail);
}

function hasMinusSign(value: number): boolean {
  return value < 0 || (value === 0 && 1 / value < 0);
}

/** `Math.atan2`, with the same bits in every JavaScript engine: the angle of (x, y), from −π to π. */
export function atan2(y: number, x: number): number {
  const across = Math.abs(x);
  const up = Math.abs(y);
  let angle: number;
  if (up === across) angle = up === 0 ? 0 : Math.PI / 4;
  else angle = up < across ? arctangent(up / across) : QUARTER_TURN - arctangent(across / up);
  if (hasMinusSign(x)) angle = Math.PI - angle;
  return hasMinusSign(y) ? -angle : angle;
}

/** The same direction as an angle from 0 up to, but not including, 2π. */
export function wrapAngle(radians: number): number {
  // 2π is rounded, so a remainder drifts with each turn that it takes out.
  const rest = Math.abs(radians) < 16 * TURN ? radians % TURN : atan2(sin(radians), cos(radians));
  const angle = rest < 0 ? rest + TURN : rest;
  return angle === TURN || angle === 0 ? 0 : angle;
}
