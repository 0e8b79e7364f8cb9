// The faces that one shape has been found to touch; see faces.ts.
import { hits } from '../../../../generated/layout';
import { WallGrid } from '../../../physics/walls/kernels/grid';
import { FACE_BYTES, MAX_FACES } from './format';

const NO_EDGE = -2;

@unmanaged
export class Face {
  /** Out of the wall. */
  normalX: f32;
  normalY: f32;
  depth: f32;
  time: f32;
  cell: i32;
  /** The grid's lines that it lies on, doubled and with a bit for the side, or NO_EDGE. A corner has both. */
  edgeX: i32;
  edgeY: i32;
}

/** The thread's list, in order of time. */
let faceCount = 0;

// @inline
export function countFaces(): i32 {
  return faceCount;
}

export function clearFaces(): void {
  faceCount = 0;
}

// @inline
export function faceAt(index: i32): Face {
  return changetype<Face>(hits.faces + <usize>index * FACE_BYTES);
}

export function addFace(grid: WallGrid, column: i32, line: i32, outX: f64, outY: f64, depth: f64, time: f32): void {
  let index = faceCount;
  while (index > 0 && faceAt(index - 1).time > time) index--;
  if (index == MAX_FACES) return;
  faceCount = min(faceCount + 1, MAX_FACES);
  const face = faceAt(index);
  if (index + 1 < faceCount) {
    memory.copy(changetype<usize>(faceAt(index + 1)), changetype<usize>(face), (faceCount - 1 - index) * FACE_BYTES);
  }
  face.normalX = <f32>outX;
  face.normalY = <f32>outY;
  face.depth = <f32>min<f64>(max<f64>(depth, 0), f32.MAX_VALUE);
  face.time = time;
  face.cell = line * grid.width + column;
  face.edgeX = outX == 0 ? NO_EDGE : 2 * column + <i32>(outX > 0);
  face.edgeY = outY == 0 ? NO_EDGE : 2 * line + <i32>(outY > 0);
}

// @inline
export function signOf(value: f64): i32 {
  return <i32>(value > 0) - <i32>(value < 0);
}

// @inline
function isSameFace(a: Face, b: Face): bool {
  return (a.edgeX == b.edgeX && a.edgeX != NO_EDGE) || (a.edgeY == b.edgeY && a.edgeY != NO_EDGE);
}

/** A path meets a face cell by cell, and only the first meeting counts. The first `kept` faces are known to differ. */
export function dropRepeats(kept: i32): void {
  for (let next = kept; next < faceCount; next++) {
    let earlier = kept - 1;
    while (earlier >= 0 && !isSameFace(faceAt(earlier), faceAt(next))) earlier--;
    if (earlier < 0) memory.copy(changetype<usize>(faceAt(kept++)), changetype<usize>(faceAt(next)), FACE_BYTES);
  }
  faceCount = kept;
}
