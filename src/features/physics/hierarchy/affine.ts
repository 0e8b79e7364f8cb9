// Vectors and 3×3 bases in float64, for the occasional question about one entity. Nothing here runs per row.
import { atan2, cos, sin } from '../../../core/math/trigonometry.ts';

export type Vector = readonly [x: number, y: number, z: number];
/** Where the x, y and z axes point. */
export type Basis = readonly [x: Vector, y: Vector, z: Vector];

/** Below this cosine of the middle Euler angle, the other two turn about the same axis. */
const GIMBAL_LOCK = 1e-6;

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function minus(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function lengthOf(a: Vector): number {
  return Math.sqrt(dot(a, a));
}

function times(a: Vector, factor: number): Vector {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function determinant([x, y, z]: Basis): number {
  return dot(x, cross(y, z));
}

/** A vector given along the basis's axes, as seen from outside. */
export function outOf([x, y, z]: Basis, local: Vector): Vector {
  return [dot([x[0], y[0], z[0]], local), dot([x[1], y[1], z[1]], local), dot([x[2], y[2], z[2]], local)];
}

/** The inverse of `outOf`, by Cramer's rule. */
export function into(basis: Basis, outer: Vector): Vector {
  const [x, y, z] = basis;
  const volume = determinant(basis);
  return [dot(outer, cross(y, z)) / volume, dot(outer, cross(z, x)) / volume, dot(outer, cross(x, y)) / volume];
}

/** Rx × Ry × Rz. */
export function basisOfAngles(angles: Vector): Basis {
  const [sinX, sinY, sinZ] = angles.map(sin);
  const [cosX, cosY, cosZ] = angles.map(cos);
  return [
    [cosY * cosZ, cosX * sinZ + sinX * sinY * cosZ, sinX * sinZ - cosX * sinY * cosZ],
    [-cosY * sinZ, cosX * cosZ - sinX * sinY * sinZ, sinX * cosZ + cosX * sinY * sinZ],
    [sinY, -sinX * cosY, cosX * cosY],
  ];
}

/**
 * Angles and scales that give a basis, less its shear. The x axis keeps its direction and the volume stays. A mirror can
 * be put on any axis, so `signs` says which signs the x and y scales take.
 */
export function decompose(basis: Basis, signs: Vector): { angles: Vector; scales: Vector } {
  const x = times(basis[0], signs[0] / lengthOf(basis[0]));
  const upright = minus(basis[1], times(x, dot(x, basis[1])));
  const y = times(upright, signs[1] / lengthOf(upright));
  const z = cross(x, y);
  const cosY = lengthOf([0, z[1], z[2]]);
  const aboutY = atan2(z[0], cosY);
  return {
    angles: cosY < GIMBAL_LOCK ? [atan2(y[2], y[1]), aboutY, 0] : [atan2(-z[1], z[2]), aboutY, atan2(-y[0], x[0])],
    scales: [dot(x, basis[0]), dot(y, basis[1]), dot(z, basis[2])],
  };
}
