// The faces of a map's walls that an oriented shape touches where it stands.
import { gapBetweenForms } from '../../../physics/collision/kernels/form-geometry';
import { reachOf } from '../../../physics/collision/kernels/forms';
import { lastNormal } from '../../../physics/collision/kernels/geometry';
import { WallGrid } from '../../../physics/walls/kernels/grid';
import { addFace, countFaces, dropRepeats, faceAt, signOf } from './face-list';

/** Adds the face of a wall cell, if a form at (x, y) is within `slack` of it. */
export function addOrientedFace(grid: WallGrid, column: i32, line: i32, x: f64, y: f64, form: v128, slack: f64): void {
  const sideX = signOf(grid.columnAt(x) - column);
  const sideY = signOf(grid.lineAt(y) - line);
  const facesX = sideX != 0 && !grid.isWall(column + sideX, line);
  const facesY = sideY != 0 && !grid.isWall(column, line + sideY);
  if (!facesX && !facesY) return;
  x -= grid.xOf(<f64>column + 0.5);
  y -= grid.yOf(<f64>line + 0.5);
  const cell = f32x4(grid.tileWidth / 2, grid.tileHeight / 2, 0, 0);
  if (gapBetweenForms(x, y, cell, form) > slack) return;

  // The cell is stretched into each wall beside it, until the way out is never by an inner edge.
  const stretch = <f32>(2 * (reachOf(form, 1, 0) + reachOf(form, 0, 1)));
  const left: f32 = grid.isWall(column - 1, line) ? stretch : 0;
  const right: f32 = grid.isWall(column + 1, line) ? stretch : 0;
  const above: f32 = grid.isWall(column, line - 1) ? stretch : 0;
  const below: f32 = grid.isWall(column, line + 1) ? stretch : 0;
  const stretched = f32x4.add(cell, f32x4(left + right, above + below, 0, 0));
  const depth = -gapBetweenForms(x - (right - left), y - (below - above), stretched, form);
  // Faces are listed in order of time, for which the depth stands in until `finishOrientedFaces`.
  addFace(grid, column, line, lastNormal().x, lastNormal().y, depth, <f32>depth);
}

/** Of the cells along one face, the shallowest is right: the others were stretched past the face's end. */
export function finishOrientedFaces(): void {
  dropRepeats(0);
  for (let i = 0; i < countFaces(); i++) faceAt(i).time = 0;
}
