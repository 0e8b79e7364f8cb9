// A row's matrix is composed in place, in its WorldTransform columns: first its own Transform is written there, and
// then it is multiplied by its parent's. A 2D game touches six of the twelve columns.
import { Transform, WorldTransform as World } from '../columns';
import { game, getFloat, getFour, setFloat, setLanes } from '../rows';
import { cosOfTame, sinOfTame, tameFour } from '../trigonometry';

// @inline
function writeLocals2d(row: i32, lanes: v128): void {
  const angle = tameFour(getFour(Transform.rotation, row));
  const sin = sinOfTame(angle);
  const cos = cosOfTame(angle);
  const scaleX = getFour(Transform.scaleX, row);
  const scaleY = getFour(Transform.scaleY, row);
  setLanes(World.x, row, getFour(Transform.x, row), lanes);
  setLanes(World.y, row, getFour(Transform.y, row), lanes);
  setLanes(World.xx, row, f32x4.mul(cos, scaleX), lanes);
  setLanes(World.xy, row, f32x4.mul(sin, scaleX), lanes);
  setLanes(World.yx, row, f32x4.mul(f32x4.sub(f32x4.splat(0), sin), scaleY), lanes);
  setLanes(World.yy, row, f32x4.mul(cos, scaleY), lanes);
}

/** The rotation is Rx × Ry × Rz. */
function writeLocals3d(row: i32, lanes: v128): void {
  const aboutX = tameFour(getFour(Transform.rotationX, row));
  const aboutY = tameFour(getFour(Transform.rotationY, row));
  const aboutZ = tameFour(getFour(Transform.rotation, row));
  const sinX = sinOfTame(aboutX);
  const cosX = cosOfTame(aboutX);
  const sinY = sinOfTame(aboutY);
  const cosY = cosOfTame(aboutY);
  const sinZ = sinOfTame(aboutZ);
  const cosZ = cosOfTame(aboutZ);
  const zero = f32x4.splat(0);
  // The x axis after Rx × Ry is (cosY, tiltY, tiltZ), and the y axis is (0, cosX, sinX). Rz mixes the two.
  const tiltY = f32x4.mul(sinX, sinY);
  const tiltZ = f32x4.sub(zero, f32x4.mul(cosX, sinY));
  const xFromX = f32x4.mul(cosZ, getFour(Transform.scaleX, row));
  const xFromY = f32x4.mul(sinZ, getFour(Transform.scaleX, row));
  const yFromX = f32x4.mul(f32x4.sub(zero, sinZ), getFour(Transform.scaleY, row));
  const yFromY = f32x4.mul(cosZ, getFour(Transform.scaleY, row));
  const scaleZ = getFour(Transform.scaleZ, row);
  setLanes(World.x, row, getFour(Transform.x, row), lanes);
  setLanes(World.y, row, getFour(Transform.y, row), lanes);
  setLanes(World.z, row, getFour(Transform.z, row), lanes);
  setLanes(World.xx, row, f32x4.mul(cosY, xFromX), lanes);
  setLanes(World.xy, row, f32x4.add(f32x4.mul(tiltY, xFromX), f32x4.mul(cosX, xFromY)), lanes);
  setLanes(World.xz, row, f32x4.add(f32x4.mul(tiltZ, xFromX), f32x4.mul(sinX, xFromY)), lanes);
  setLanes(World.yx, row, f32x4.mul(cosY, yFromX), lanes);
  setLanes(World.yy, row, f32x4.add(f32x4.mul(tiltY, yFromX), f32x4.mul(cosX, yFromY)), lanes);
  setLanes(World.yz, row, f32x4.add(f32x4.mul(tiltZ, yFromX), f32x4.mul(sinX, yFromY)), lanes);
  setLanes(World.zx, row, f32x4.mul(sinY, scaleZ), lanes);
  setLanes(World.zy, row, f32x4.mul(f32x4.sub(zero, f32x4.mul(sinX, cosY)), scaleZ), lanes);
  setLanes(World.zz, row, f32x4.mul(f32x4.mul(cosX, cosY), scaleZ), lanes);
}

/** Writes the local matrices of those of four rows that are in `lanes`. */
// @inline
export function writeLocals(row: i32, lanes: v128): void {
  if (game.dimensions == 2) writeLocals2d(row, lanes);
  else writeLocals3d(row, lanes);
}

// @inline
function setAxis(x: usize, y: usize, z: usize, row: i32, axis: i32): void {
  setFloat(x, row, axis == 0 ? 1 : 0);
  setFloat(y, row, axis == 1 ? 1 : 0);
  setFloat(z, row, axis == 2 ? 1 : 0);
}

/** The local matrix of a row that has no Transform. */
export function writeIdentity(row: i32): void {
  setAxis(World.x, World.y, World.z, row, -1);
  setAxis(World.xx, World.xy, World.xz, row, 0);
  setAxis(World.yx, World.yy, World.yz, row, 1);
  setAxis(World.zx, World.zy, World.zz, row, 2);
}

// @inline
function applyParent2d(row: i32, parent: i32): void {
  const xx = getFloat(World.xx, parent);
  const xy = getFloat(World.xy, parent);
  const yx = getFloat(World.yx, parent);
  const yy = getFloat(World.yy, parent);
  let u = getFloat(World.x, row);
  let v = getFloat(World.y, row);
  setFloat(World.x, row, xx * u + yx * v + getFloat(World.x, parent));
  setFloat(World.y, row, xy * u + yy * v + getFloat(World.y, parent));
  u = getFloat(World.xx, row);
  v = getFloat(World.xy, row);
  setFloat(World.xx, row, xx * u + yx * v);
  setFloat(World.xy, row, xy * u + yy * v);
  u = getFloat(World.yx, row);
  v = getFloat(World.yy, row);
  setFloat(World.yx, row, xx * u + yx * v);
  setFloat(World.yy, row, xy * u + yy * v);
}

// @inline
function vectorAt(x: usize, y: usize, z: usize, row: i32): v128 {
  return f32x4(getFloat(x, row), getFloat(y, row), getFloat(z, row), 0);
}

/** Rewrites one of a row's vectors in terms of its parent's axes and origin. */
// @inline
function carry(x: usize, y: usize, z: usize, row: i32, xAxis: v128, yAxis: v128, zAxis: v128, origin: v128): void {
  const alongX = f32x4.mul(xAxis, f32x4.splat(getFloat(x, row)));
  const alongY = f32x4.mul(yAxis, f32x4.splat(getFloat(y, row)));
  const alongZ = f32x4.mul(zAxis, f32x4.splat(getFloat(z, row)));
  const sum = f32x4.add(f32x4.add(f32x4.add(alongX, alongY), alongZ), origin);
  setFloat(x, row, f32x4.extract_lane(sum, 0));
  setFloat(y, row, f32x4.extract_lane(sum, 1));
  setFloat(z, row, f32x4.extract_lane(sum, 2));
}

function applyParent3d(row: i32, parent: i32): void {
  const xAxis = vectorAt(World.xx, World.xy, World.xz, parent);
  const yAxis = vectorAt(World.yx, World.yy, World.yz, parent);
  const zAxis = vectorAt(World.zx, World.zy, World.zz, parent);
  const zero = f32x4.splat(0);
  carry(World.x, World.y, World.z, row, xAxis, yAxis, zAxis, vectorAt(World.x, World.y, World.z, parent));
  carry(World.xx, World.xy, World.xz, row, xAxis, yAxis, zAxis, zero);
  carry(World.yx, World.yy, World.yz, row, xAxis, yAxis, zAxis, zero);
  carry(World.zx, World.zy, World.zz, row, xAxis, yAxis, zAxis, zero);
}

/** Turns a row's local matrix into its world matrix, given that its parent's is one. */
// @inline
export function applyParent(row: i32, parent: i32): void {
  if (game.dimensions == 2) applyParent2d(row, parent);
  else applyParent3d(row, parent);
}
