// The faces of the walls that one shape touches. A face is a whole straight run of wall beside open ground, or for a
// circle also a corner that sticks out. So the edges between wall cells are never met. This works in x and y only.
import { gapBetweenForms, timeBetweenForms } from '../../../physics/collision/kernels/form-geometry';
import { lastNormal, MISS, separation, timeOfImpact } from '../../../physics/collision/kernels/geometry';
import { Shape } from '../../../physics/collision/kernels/shape';
import { radiusOf, xOf, yOf } from '../../../physics/movement/kernels/vectors';
import { WallGrid } from '../../../physics/walls/kernels/grid';
import { addFace, clearFaces, signOf } from './face-list';
import { addOrientedFace, finishOrientedFaces } from './oriented';

/** Four roundings of a float32, so that a solid that rests on a wall goes on touching it. */
const ROUNDING: f64 = 0.00000024;

// The shape: a box, or a point with a radius.
let coreX: f64 = 0;
let coreY: f64 = 0;
let radius: f64 = 0;
// An oriented shape, of which that box is only the bounds.
let turns = false;
let form = f32x4(0, 0, 0, 0);

export function beginShape(shape: Shape): void {
  coreX = xOf(shape.size);
  coreY = yOf(shape.size);
  radius = radiusOf(shape.size);
  turns = shape.turns;
  form = shape.form;
  clearFaces();
}

/** Whether a wall cell has open ground on each of these sides. */
// @inline
function isBare(grid: WallGrid, column: i32, line: i32, sideX: i32, sideY: i32): bool {
  return !(sideX != 0 && grid.isWall(column + sideX, line)) && !(sideY != 0 && grid.isWall(column, line + sideY));
}

/** A shape whose centre is in a wall has one contact, with the nearest face straight across or up or down. */
function addBuried(grid: WallGrid, x: f64, y: f64, column: i32, line: i32): void {
  let nearest: f64 = Infinity;
  let way = 0;
  const tile = min(grid.tileWidth, grid.tileHeight);
  for (let steps = 1; <f64>(steps - 1) * tile < nearest; steps++) {
    for (let side = 0; side < 4; side++) {
      const step = side & 1 ? steps : -steps;
      if (side < 2 ? grid.isWall(column + step, line) : grid.isWall(column, line + step)) continue;
      const edge = step + <i32>(step < 0);
      const distance = abs(side < 2 ? grid.xOf(column + edge) - x : grid.yOf(line + edge) - y);
      if (distance >= nearest) continue;
      nearest = distance;
      way = side;
    }
  }
  const sign: f64 = way & 1 ? 1 : -1;
  addFace(grid, column, line, way < 2 ? sign : 0, way < 2 ? 0 : sign, nearest + radius + (way < 2 ? coreX : coreY), 0);
}

/** How far a point is beyond a cell's span on one axis, on the side that the cell's number tells. */
// @inline
function gapX(grid: WallGrid, x: f64, column: i32, side: i32): f64 {
  return side == 0 ? 0 : <f64>side * (x - grid.xOf(column + <i32>(side > 0)));
}

// @inline
function gapY(grid: WallGrid, y: f64, line: i32, side: i32): f64 {
  return side == 0 ? 0 : <f64>side * (y - grid.yOf(line + <i32>(side > 0)));
}

const BY_X = 1;
const BY_Y = 2;

/** By which of its bare sides a box, whose centre is in the cell `homeX`, `homeY`, meets a wall: the shallower, or 0. */
function sideFor(grid: WallGrid, x: f64, y: f64, homeX: i32, homeY: i32, column: i32, line: i32): i32 {
  if (!grid.isWall(column, line)) return 0;
  const sideX = signOf(homeX - column);
  const sideY = signOf(homeY - line);
  const byX = sideX != 0 && !grid.isWall(column + sideX, line);
  const byY = sideY != 0 && !grid.isWall(column, line + sideY);
  if (!byX || !byY) return byX ? BY_X : byY ? BY_Y : 0;
  return gapX(grid, x, column, sideX) - coreX >= gapY(grid, y, line, sideY) - coreY ? BY_X : BY_Y;
}

/** Adds the faces that the shape touches where it stands, at time 0. */
export function addFacesAt(grid: WallGrid, x: f64, y: f64): void {
  const homeX = grid.columnAt(x);
  const homeY = grid.lineAt(y);
  if (grid.isWall(homeX, homeY)) return addBuried(grid, x, y, homeX, homeY);
  const reach = radius + ROUNDING * (max(abs(x), abs(y)) + max(grid.tileWidth, grid.tileHeight));
  const first = max(grid.columnAt(x - coreX - reach), 0);
  const last = min(grid.columnAt(x + coreX + reach), grid.width - 1);
  const top = max(grid.lineAt(y - coreY - reach), 0);
  const bottom = min(grid.lineAt(y + coreY + reach), grid.height - 1);

  for (let line = top; line <= bottom; line++) {
    for (
      let column = grid.findWall(line, first, last);
      column <= last;
      column = grid.findWall(line, column + 1, last)
    ) {
      if (turns) {
        addOrientedFace(grid, column, line, x, y, form, reach);
        continue;
      }
      const sideX = signOf(homeX - column);
      const sideY = signOf(homeY - line);
      const awayX = gapX(grid, x, column, sideX);
      const awayY = gapY(grid, y, line, sideY);
      if (radius > 0) {
        const distance = sqrt(awayX * awayX + awayY * awayY);
        if (distance > reach || !isBare(grid, column, line, sideX, sideY)) continue;
        const outX: f64 = distance > 0 ? (<f64>sideX * awayX) / distance : sideX;
        const outY: f64 = distance > 0 ? (<f64>sideY * awayY) / distance : sideX == 0 ? sideY : 0;
        addFace(grid, column, line, outX, outY, radius - distance, 0);
        continue;
      }
      // Of the cells along one face, the one nearest to the box's centre stands for all.
      const side = sideFor(grid, x, y, homeX, homeY, column, line);
      if (side == BY_X && (sideY == 0 || sideFor(grid, x, y, homeX, homeY, column, line + sideY) != BY_X)) {
        addFace(grid, column, line, sideX, 0, coreX - awayX, 0);
      } else if (side == BY_Y && (sideX == 0 || sideFor(grid, x, y, homeX, homeY, column + sideX, line) != BY_Y)) {
        addFace(grid, column, line, 0, sideY, coreY - awayY, 0);
      }
    }
  }
  if (turns) finishOrientedFaces();
}

/** When the shape, which is at (x, y) from a cell's centre, runs into it: MISS if it never does, or touches it already. */
// @inline
function timeToCell(grid: WallGrid, x: f64, y: f64, dx: f64, dy: f64): f64 {
  if (turns) {
    const cell = f32x4(grid.tileWidth / 2, grid.tileHeight / 2, 0, 0);
    return gapBetweenForms(x, y, cell, form) <= 0 ? MISS : timeBetweenForms(x, y, dx, dy, cell, form, 1);
  }
  const halfX = coreX + <f64>grid.tileWidth / 2;
  const halfY = coreY + <f64>grid.tileHeight / 2;
  if (separation(x, y, 0, halfX, halfY, Infinity, radius) <= 0) return MISS;
  return timeOfImpact(x, y, 0, dx, dy, 0, halfX, halfY, Infinity, radius, 1);
}

/** Adds the faces that the shape runs into as it goes by `dx` and `dy`, between two times. */
export function addFacesAlong(grid: WallGrid, x: f64, y: f64, dx: f64, dy: f64, since: f64, until: f64): void {
  // A little to spare takes in the cells that it only grazes.
  const reachX = coreX + radius + <f64>grid.tileWidth / 64;
  const reachY = coreY + radius + <f64>grid.tileHeight / 64;
  const bottom = min(grid.lineAt(max(y, y + dy) + reachY), grid.height - 1);
  for (let line = max(grid.lineAt(min(y, y + dy) - reachY), 0); line <= bottom; line++) {
    const enters = dy == 0 ? 0 : min<f64>(max<f64>((grid.yOf(line) - reachY - y) / dy, 0), 1);
    const leaves = dy == 0 ? 1 : min<f64>(max<f64>((grid.yOf(line + 1) + reachY - y) / dy, 0), 1);
    const first = max(grid.columnAt(x + min(dx * enters, dx * leaves) - reachX), 0);
    const last = min(grid.columnAt(x + max(dx * enters, dx * leaves) + reachX), grid.width - 1);
    for (
      let column = grid.findWall(line, first, last);
      column <= last;
      column = grid.findWall(line, column + 1, last)
    ) {
      const time = timeToCell(grid, x - grid.xOf(<f64>column + 0.5), y - grid.yOf(<f64>line + 0.5), dx, dy);
      if (time == MISS || !isBare(grid, column, line, signOf(lastNormal().x), signOf(lastNormal().y))) continue;
      addFace(grid, column, line, lastNormal().x, lastNormal().y, 0, <f32>(since + (until - since) * time));
    }
  }
}
