import fc from 'fast-check';
import { atan2, cos, exp, pow, sin, wrapAngle } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';
import { movementKernels } from '../../src/generated/movement.ts';

const RUNS = { seed: 1, numRuns: 10_000 };
const SPECIAL = [0, -0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, Infinity, -Infinity, NaN, 5e-324, -5e-324, 1e308, -1e308];

/** `fc.double` spreads over the exponents, so most of its values are tiny or huge. This spreads evenly. */
const evenly = (low, high) => fc.noBias(fc.nat()).map((n) => low + (n / 2 ** 31) * (high - low));
const anyNumber = fc.oneof(fc.double(), evenly(-10, 10), evenly(-2e6, 2e6));

function agrees(actual, expected) {
  if (!Number.isFinite(expected) || expected === 0) return Object.is(actual, expected);
  return Math.abs(actual - expected) <= 3 * Math.max(Math.abs(expected) * Number.EPSILON, Number.MIN_VALUE);
}

test.each([
  ['sin', sin, [anyNumber]],
  ['cos', cos, [anyNumber]],
  ['atan2', atan2, [anyNumber, anyNumber]],
  ['exp', exp, [fc.oneof(fc.double(), evenly(-760, 720))]],
  ['pow', pow, [fc.oneof(anyNumber, evenly(0, 2)), fc.oneof(anyNumber, evenly(-2000, 2000), fc.integer())]],
])('%s agrees with Math to the last few bits, special values included', (name, ours, inputs) => {
  const holds = (...values) => agrees(ours(...values), Math[name](...values));
  fc.assert(fc.property(...inputs, holds), RUNS);
  expect(SPECIAL.flatMap((a) => SPECIAL.map((b) => [a, b])).filter((pair) => !holds(...pair))).toEqual([]);
});

test('powers that a float64 can hold are exact', () => {
  for (let base = 2n; base < 200n; base++) {
    for (let power = 1n; base ** power < 2n ** 53n; power++) {
      expect(pow(Number(base), Number(power))).toBe(Number(base ** power));
    }
    expect(pow(Number(base * base), 0.5)).toBe(Number(base));
  }
  expect([pow(2, -1074), pow(-2, 3), exp(0), cos(0), sin(Math.PI / 2)]).toEqual([5e-324, -8, 1, 1, 1]);
});

test('wrapAngle gives the same direction within [0, 2π)', () => {
  expect([-Math.PI / 2, 2 * Math.PI, -1e-20, -0, 1].map(wrapAngle)).toEqual([(3 * Math.PI) / 2, 0, 0, 0, 1]);
  const holds = (angle) => {
    const wrapped = wrapAngle(angle);
    if (!Number.isFinite(angle)) return Number.isNaN(wrapped);
    const error = Math.hypot(Math.sin(wrapped) - Math.sin(angle), Math.cos(wrapped) - Math.cos(angle));
    return wrapped >= 0 && wrapped < 2 * Math.PI && error < 1e-14;
  };
  fc.assert(fc.property(anyNumber, holds), RUNS);
});

test("the kernels' sine and cosine are good to float32 accuracy for any angle", async () => {
  const kernels = (await worldOf()).simulation.context.heap.kernelsOf(movementKernels);
  const angles = fc.oneof(fc.float({ noNaN: true, noDefaultInfinity: true }), evenly(-7, 7), evenly(-5000, 5000));
  const holds = (x) => Math.hypot(kernels.sin(x) - Math.sin(x), kernels.cos(x) - Math.cos(x)) < 2.5e-7;
  fc.assert(fc.property(angles.map(Math.fround), holds), RUNS);
  expect([kernels.sin(0), kernels.cos(0), kernels.sin(Infinity), kernels.cos(NaN)]).toEqual([0, 1, NaN, NaN]);
});
