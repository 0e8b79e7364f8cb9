// Powers from +, −, × and ÷ alone, which every JavaScript engine rounds alike; `Math.exp` and `Math.pow` differ.
// `pow` carries its logarithm as a sum of two float64s, since the exponent multiplies any error in it.

/** ln 2 in two pieces. The first has 32 bits, so its multiples by any binary exponent are exact. */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
/** Beyond this either way, e to that power is 0 or infinite. */
const EXPONENT_LIMIT = 750;
const EXPONENT_BIAS = 1023;
const SMALLEST_NORMAL = 2.2250738585072014e-308;
/** 2²⁷ + 1, which splits a float64 into halves whose products are exact. */
const SPLITTER = 134_217_729;

const bits = new DataView(new ArrayBuffer(8));

function twoTo(exponent: number): number {
  bits.setUint32(0, (exponent + EXPONENT_BIAS) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** The rounding error of a + b. */
function sumError(a: number, b: number): number {
  const fromB = a + b - a;
  return a - (a + b - fromB) + (b - fromB);
}

/** The rounding error of a × b. */
function productError(a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** e to the power `high + low`, where `low` is tiny. */
function expOfSum(high: number, low: number): number {
  if (!(Math.abs(high) < EXPONENT_LIMIT)) return high < 0 ? 0 : high * Infinity;
  const doublings = Math.floor(high * Math.LOG2E + 0.5);
  const rest = high - doublings * LN2_HIGH;
  const restLow = low - doublings * LN2_LOW;
  const x = rest + restLow;
  const far = 1 / 362880 + x * (1 / 3628800 + x * (1 / 39916800 + x * (1 / 479001600 + x * (1 / 6227020800))));
  const near = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * (1 / 40320 + x * far))));
  const small = x * x * (1 / 2 + x * (1 / 6 + x * near)) + sumError(1, x) + sumError(rest, restLow) * (1 + x);
  // In two steps, since 2 to the whole power may be out of range when the result is not.
  return (1 + x + small) * twoTo(doublings >> 1) * twoTo(doublings - (doublings >> 1));
}

/** `Math.exp`, with the same bits in every JavaScript engine. */
export function exp(power: number): number {
  return expOfSum(power, 0);
}

/** For a finite base above 0. With base = m × 2ᵏ and s = (m − 1) / (m + 1), ln m = 2(s + s³/3 + s⁵/5 + …). */
function powOfPositive(base: number, power: number): number {
  const lift = base < SMALLEST_NORMAL ? 64 : 0;
  bits.setFloat64(0, base * twoTo(lift));
  const word = bits.getUint32(0);
  bits.setUint32(0, (word & 0xfffff) | (EXPONENT_BIAS << 20));
  const halved = bits.getFloat64(0) > Math.SQRT2 ? 1 : 0;
  const m = bits.getFloat64(0) / (1 + halved);
  const k = (word >>> 20) - EXPONENT_BIAS - lift + halved;

  const s = (m - 1) / (m + 1);
  const sLow = (m - 1 - s * (m + 1) - productError(s, m + 1) - s * sumError(m, 1)) / (m + 1);
  const square = s * s;
  const cube = square * s;
  const third = cube / 3;
  const thirdLow = (cube - 3 * third - productError(3, third) + productError(square, s) + productError(s, s) * s) / 3;
  let tail = 0;
  for (let n = 25; n >= 5; n -= 2) tail = (tail + 1 / n) * square;
  const lnM = 2 * (s + third);
  const lnMLow = 2 * (sumError(s, third) + thirdLow + sLow * (1 + square) + cube * tail);

  const rough = k * LN2_HIGH + lnM;
  const roughLow = sumError(k * LN2_HIGH, lnM) + k * LN2_LOW + lnMLow;
  const log = rough + roughLow;
  return expOfSum(power * log, productError(power, log) + power * sumError(rough, roughLow));
}

/** `Math.pow`, with the same bits in every JavaScript engine. */
export function pow(base: number, power: number): number {
  if (power === 0) return 1;
  if (power === 2) return base * base;
  const size = Math.abs(base);
  if (Number.isNaN(size) || Number.isNaN(power)) return NaN;
  if (Math.abs(power) === Infinity) return size === 1 ? NaN : size > 1 === power > 0 ? Infinity : 0;
  const sign = (base < 0 || 1 / base < 0) && Math.abs(power % 2) === 1 ? -1 : 1;
  if (size === 0 || size === Infinity) return sign * (power > 0 ? size : 1 / size);
  if (base < 0 && !Number.isInteger(power)) return NaN;
  return size === 1 ? sign : sign * powOfPositive(size, power);
}
