// A row's matrix is composed in place, in its WorldTransform columns: first its own Transform is written there, and
// then it is multiplied by its parent's. A 2D game touches six of the twelve columns.
import { gather, getFour, setFloat, setFour, setLanes } from '../../../../core/kernels/rows';
import { cosReduced, reduceRangeFour, sinReduced } from '../../../../core/kernels/trigonometry';
import { game, Transform, WorldTransform } from '../../../../generated/layout';
import { dots } from '../../movement/kernels/vectors';

// @inline
function writeLocals2d(row: i32, lanes: v128): void {
  const angle = reduceRangeFour(getFour(Transform.rotation, row));
  const sin = sinReduced(angle);
  const cos = cosReduced(angle);
  const scaleX = getFour(Transform.scaleX, row);
  const scaleY = getFour(Transform.scaleY, row);
  setLanes(WorldTransform.x, row, getFour(Transform.x, row), lanes);
  setLanes(WorldTransform.y, row, getFour(Transform.y, row), lanes);
  setLanes(WorldTransform.xx, row, f32x4.mul(cos, scaleX), lanes);
  setLanes(WorldTransform.xy, row, f32x4.mul(sin, scaleX), lanes);
  setLanes(WorldTransform.yx, row, f32x4.mul(f32x4.sub(f32x4.splat(0), sin), scaleY), lanes);
  setLanes(WorldTransform.yy, row, f32x4.mul(cos, scaleY), lanes);
}

/** The rotation is Rx × Ry × Rz. */
function writeLocals3d(row: i32, lanes: v128): void {
  const aboutX = reduceRangeFour(getFour(Transform.rotationX, row));
  const aboutY = reduceRangeFour(getFour(Transform.rotationY, row));
  const aboutZ = reduceRangeFour(getFour(Transform.rotation, row));
  const sinX = sinReduced(aboutX);
  const cosX = cosReduced(aboutX);
  const sinY = sinReduced(aboutY);
  const cosY = cosReduced(aboutY);
  const sinZ = sinReduced(aboutZ);
  const cosZ = cosReduced(aboutZ);
  const zero = f32x4.splat(0);
  // The x axis after Rx × Ry is (cosY, tiltY, tiltZ), and the y axis is (0, cosX, sinX). Rz mixes the two.
  const tiltY = f32x4.mul(sinX, sinY);
  const tiltZ = f32x4.sub(zero, f32x4.mul(cosX, sinY));
  const xFromX = f32x4.mul(cosZ, getFour(Transform.scaleX, row));
  const xFromY = f32x4.mul(sinZ, getFour(Transform.scaleX, row));
  const yFromX = f32x4.mul(f32x4.sub(zero, sinZ), getFour(Transform.scaleY, row));
  const yFromY = f32x4.mul(cosZ, getFour(Transform.scaleY, row));
  const scaleZ = getFour(Transform.scaleZ, row);
  setLanes(WorldTransform.x, row, getFour(Transform.x, row), lanes);
  setLanes(WorldTransform.y, row, getFour(Transform.y, row), lanes);
  setLanes(WorldTransform.z, row, getFour(Transform.z, row), lanes);
  setLanes(WorldTransform.xx, row, f32x4.mul(cosY, xFromX), lanes);
  setLanes(WorldTransform.xy, row, f32x4.add(f32x4.mul(tiltY, xFromX), f32x4.mul(cosX, xFromY)), lanes);
  setLanes(WorldTransform.xz, row, f32x4.add(f32x4.mul(tiltZ, xFromX), f32x4.mul(sinX, xFromY)), lanes);
  setLanes(WorldTransform.yx, row, f32x4.mul(cosY, yFromX), lanes);
  setLanes(WorldTransform.yy, row, f32x4.add(f32x4.mul(tiltY, yFromX), f32x4.mul(cosX, yFromY)), lanes);
  setLanes(WorldTransform.yz, row, f32x4.add(f32x4.mul(tiltZ, yFromX), f32x4.mul(sinX, yFromY)), lanes);
  setLanes(WorldTransform.zx, row, f32x4.mul(sinY, scaleZ), lanes);
  setLanes(WorldTransform.zy, row, f32x4.mul(f32x4.sub(zero, f32x4.mul(sinX, cosY)), scaleZ), lanes);
  setLanes(WorldTransform.zz, row, f32x4.mul(f32x4.mul(cosX, cosY), scaleZ), lanes);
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
  setAxis(WorldTransform.x, WorldTransform.y, WorldTransform.z, row, -1);
  setAxis(WorldTransform.xx, WorldTransform.xy, WorldTransform.xz, row, 0);
  setAxis(WorldTransform.yx, WorldTransform.yy, WorldTransform.yz, row, 1);
  setAxis(WorldTransform.zx, WorldTransform.zy, WorldTransform.zz, row, 2);
}

// @inline
function applyParents2d(row: i32, parents: v128, lanes: v128): void {
  const xx = gather(WorldTransform.xx, parents);
  const xy = gather(WorldTransform.xy, parents);
  const yx = gather(WorldTransform.yx, parents);
  const yy = gather(WorldTransform.yy, parents);
  const x = gather(WorldTransform.x, parents);
  const y = gather(WorldTransform.y, parents);
  let u = getFour(WorldTransform.x, row);
  let v = getFour(WorldTransform.y, row);
  setFour(WorldTransform.x, row, v128.bitselect(f32x4.add(dots(xx, yx, u, v), x), u, lanes));
  setFour(WorldTransform.y, row, v128.bitselect(f32x4.add(dots(xy, yy, u, v), y), v, lanes));
  u = getFour(WorldTransform.xx, row);
  v = getFour(WorldTransform.xy, row);
  setFour(WorldTransform.xx, row, v128.bitselect(dots(xx, yx, u, v), u, lanes));
  setFour(WorldTransform.xy, row, v128.bitselect(dots(xy, yy, u, v), v, lanes));
  u = getFour(WorldTransform.yx, row);
  v = getFour(WorldTransform.yy, row);
  setFour(WorldTransform.yx, row, v128.bitselect(dots(xx, yx, u, v), u, lanes));
  setFour(WorldTransform.yy, row, v128.bitselect(dots(xy, yy, u, v), v, lanes));
}

// @inline
function pick(index: i32, a: usize, b: usize, c: usize, d: usize): usize {
  return index == 0 ? a : index == 1 ? b : index == 2 ? c : d;
}

function applyParents3d(row: i32, parents: v128, lanes: v128): void {
  const xx = gather(WorldTransform.xx, parents);
  const xy = gather(WorldTransform.xy, parents);
  const xz = gather(WorldTransform.xz, parents);
  const yx = gather(WorldTransform.yx, parents);
  const yy = gather(WorldTransform.yy, parents);
  const yz = gather(WorldTransform.yz, parents);
  const zx = gather(WorldTransform.zx, parents);
  const zy = gather(WorldTransform.zy, parents);
  const zz = gather(WorldTransform.zz, parents);
  // The position first, which alone is moved by the parent's, and then the three axes.
  for (let vector = 0; vector < 4; vector++) {
    const x = pick(vector, WorldTransform.x, WorldTransform.xx, WorldTransform.yx, WorldTransform.zx);
    const y = pick(vector, WorldTransform.y, WorldTransform.xy, WorldTransform.yy, WorldTransform.zy);
    const z = pick(vector, WorldTransform.z, WorldTransform.xz, WorldTransform.yz, WorldTransform.zz);
    const u = getFour(x, row);
    const v = getFour(y, row);
    const w = getFour(z, row);
    let outX = f32x4.add(dots(xx, yx, u, v), f32x4.mul(zx, w));
    let outY = f32x4.add(dots(xy, yy, u, v), f32x4.mul(zy, w));
    let outZ = f32x4.add(dots(xz, yz, u, v), f32x4.mul(zz, w));
    if (vector == 0) {
      outX = f32x4.add(outX, gather(x, parents));
      outY = f32x4.add(outY, gather(y, parents));
      outZ = f32x4.add(outZ, gather(z, parents));
    }
    setLanes(x, row, outX, lanes);
    setLanes(y, row, outY, lanes);
    setLanes(z, row, outZ, lanes);
  }
}

/** Turns the local matrices of those of four rows that are in `lanes` into world matrices, as their parents' are. */
// @inline
export function applyParents(row: i32, parents: v128, lanes: v128): void {
  if (game.dimensions == 2) applyParents2d(row, parents, lanes);
  else applyParents3d(row, parents, lanes);
}
