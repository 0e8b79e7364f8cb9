// The hooks for shapes that turn; see collision/kernels/oriented.ts.
import { WallGrid } from '../../../physics/walls/kernels/grid';

/** Adds the face of a wall cell, if a form at (x, y) is within `slack` of it. */
export declare function addOrientedFace(
  grid: WallGrid,
  column: i32,
  line: i32,
  x: f64,
  y: f64,
  form: v128,
  slack: f64,
): void;
/** Leaves one of those for each face. */
export declare function finishOrientedFaces(): void;
