// The walls' part in spatial queries. Each function goes on with the query that the colliders have just answered.
import { queries } from '../../../../generated/layout';
import { lastNormal, MISS, timeOfImpact } from '../../../physics/collision/kernels/geometry';
import { Query } from '../../../physics/collision/kernels/query';
import { WallGrid, wallGrid } from '../../../physics/walls/kernels/grid';

/** How far the wall that `nearestWall` found is. */
let wallDistance: f64 = 0;

// @inline
function gapTo(point: f64, low: f64, high: f64): f64 {
  return max<f64>(max(low - point, point - high), 0);
}

/** Tries the nearest wall of a line on each side of a box's centre. Returns `best`, or a cell that is nearer. */
function searchLine(grid: WallGrid, x: f64, halfX: f64, awayY: f64, line: i32, best: i32): i32 {
  const reach = halfX + sqrt(max<f64>(wallDistance * wallDistance - awayY * awayY, 0));
  const first = max(grid.columnAt(x - reach) - 1, 0);
  const last = min(grid.columnAt(x + reach) + 1, grid.width - 1);
  const home = min(max(grid.columnAt(x), first), last);
  const start = grid.cells + <usize>(line * grid.width);
  let left = home;
  while (left >= first + 7 && load<u64>(start + left - 7) == 0) left -= 8;
  while (left >= first && load<u8>(start + left) == 0) left--;
  for (let side = 0, column = left; side < 2; side++, column = grid.findWall(line, home + 1, last)) {
    if (column < first || column > last) continue;
    const awayX = gapTo(x, grid.xOf(column) - halfX, grid.xOf(column + 1) + halfX);
    const distance = sqrt(awayX * awayX + awayY * awayY);
    if (distance > wallDistance || (distance == wallDistance && best >= 0)) continue;
    wallDistance = distance;
    best = line * grid.width + column;
  }
  return best;
}

/** The wall cell that is nearest to a box, if it is within `limit`, or −1. It searches line by line outward. */
export function nearestWall(x: f64, y: f64, halfX: f64, halfY: f64, limit: f64): i32 {
  const grid = wallGrid();
  const home = min(max(grid.lineAt(y), 0), grid.height - 1);
  let best = -1;
  wallDistance = limit;
  for (let steps = 0, goesOn = grid.width > 0; goesOn; steps++) {
    goesOn = false;
    for (let line = home - steps; line <= home + steps; line += max(2 * steps, 1)) {
      const awayY = gapTo(y, grid.yOf(line) - halfY, grid.yOf(line + 1) + halfY);
      if (line < 0 || line >= grid.height || awayY > wallDistance || (awayY == wallDistance && best >= 0)) continue;
      best = searchLine(grid, x, halfX, awayY, line, best);
      goesOn = true;
    }
  }
  return best;
}

// @inline
function isSought(grid: WallGrid, layers: i32, ignoredRow: i32): bool {
  return (grid.filter & layers & 0xffff) != 0 && grid.row != ignoredRow;
}

/** The map's row if a wall touches the query's shape, or −1. */
export function findOverlap(layers: i32, ignoredRow: i32): i32 {
  const grid = wallGrid();
  const query = changetype<Query>(queries.numbers);
  if (!isSought(grid, layers, ignoredRow)) return -1;
  return nearestWall(query.x, query.y, query.vectorX, query.vectorY, query.distance) < 0 ? -1 : grid.row;
}

export function findNearest(): i32 {
  const grid = wallGrid();
  const query = changetype<Query>(queries.numbers);
  if (isSought(grid, query.layers, query.ignoredRow) && nearestWall(query.x, query.y, 0, 0, query.distance) >= 0) {
    query.offer(grid.row, wallDistance);
  }
  return query.bestRow;
}

function offerHit(query: Query, row: i32, distance: f64, outX: f64, outY: f64, outZ: f64): void {
  if (!query.offer(row, distance)) return;
  query.normalX = outX;
  query.normalY = outY;
  query.normalZ = outZ;
}

/** How far a ray goes until it leaves a cell on one axis, given the edge that it leaves by. */
// @inline
function distanceTo(edge: f64, from: f64, step: f64): f64 {
  return step == 0 ? Infinity : (edge - from) / step;
}

/** Goes from cell to cell, one axis at a time, so that it never slips between two walls that touch at a corner. */
function walkRay(grid: WallGrid, query: Query): void {
  const dx = query.vectorX;
  const dy = query.vectorY;
  const stepX = dx < 0 ? -1 : 1;
  const stepY = dy < 0 ? -1 : 1;
  let column = grid.columnAt(query.x);
  let line = grid.lineAt(query.y);
  while (true) {
    // Outside the map, a column or a line reaches without end.
    const isPastX = dx < 0 ? column < 0 : column >= grid.width;
    const isPastY = dy < 0 ? line < 0 : line >= grid.height;
    if (isPastX || isPastY) return;
    const toColumn = distanceTo(grid.xOf(column + <i32>(dx > 0)), query.x, dx);
    const toLine = distanceTo(grid.yOf(line + <i32>(dy > 0)), query.y, dy);
    const distance = min(toColumn, toLine);
    if (distance > query.distance || distance == Infinity) return;
    const byX = toColumn <= toLine;
    if (byX) column += stepX;
    else line += stepY;
    if (grid.isWall(column, line)) return offerHit(query, grid.row, distance, byX ? -stepX : 0, byX ? 0 : -stepY, 0);
  }
}

/** Tries the walls near the stretch of a circle's path that begins at a distance. */
function castCircleOver(grid: WallGrid, query: Query, from: f64, length: f64): void {
  const dx = query.vectorX;
  const dy = query.vectorY;
  const radius = query.thickness;
  const halfX = <f64>grid.tileWidth / 2;
  const halfY = <f64>grid.tileHeight / 2;
  const x = query.x + dx * from;
  const y = query.y + dy * from;
  const first = max(grid.columnAt(min(x, x + dx * length) - radius - halfX), 0);
  const last = min(grid.columnAt(max(x, x + dx * length) + radius + halfX), grid.width - 1);
  const bottom = min(grid.lineAt(max(y, y + dy * length) + radius + halfY), grid.height - 1);
  for (let line = max(grid.lineAt(min(y, y + dy * length) - radius - halfY), 0); line <= bottom; line++) {
    let column = grid.findWall(line, first, last);
    for (; column <= last; column = grid.findWall(line, column + 1, last)) {
      const fromX = query.x - grid.xOf(<f64>column + 0.5);
      const fromY = query.y - grid.yOf(<f64>line + 0.5);
      const distance = timeOfImpact(fromX, fromY, 0, dx, dy, 0, halfX, halfY, Infinity, radius, Infinity);
      if (distance != MISS) offerHit(query, grid.row, distance, lastNormal().x, lastNormal().y, 0);
    }
  }
}

/** Goes in stretches of a few cells, over the part of the path that passes the circle around the map. */
function castCircle(grid: WallGrid, query: Query): void {
  const speed = sqrt(query.vectorX * query.vectorX + query.vectorY * query.vectorY);
  if (speed == 0) return;
  const toMiddleX = grid.xOf(<f64>grid.width / 2) - query.x;
  const toMiddleY = grid.yOf(<f64>grid.height / 2) - query.y;
  const closest = (toMiddleX * query.vectorX + toMiddleY * query.vectorY) / speed;
  const around = (<f64>grid.width * grid.tileWidth + <f64>grid.height * grid.tileHeight) / 2 + query.thickness;
  const start = max<f64>(closest - around, 0);
  const length = 4 * <f64>max(grid.tileWidth, grid.tileHeight) + query.thickness;
  for (let gone: f64 = 0; gone <= 2 * around && (start + gone) / speed <= query.distance; gone += length) {
    castCircleOver(grid, query, (start + gone) / speed, length / speed);
  }
}

export function castRay(): i32 {
  const grid = wallGrid();
  const query = changetype<Query>(queries.numbers);
  if (!isSought(grid, query.layers, query.ignoredRow)) return query.bestRow;
  const isInside = nearestWall(query.x, query.y, 0, 0, query.thickness) >= 0;
  if (isInside) offerHit(query, grid.row, 0, 0 - query.vectorX, 0 - query.vectorY, 0 - query.vectorZ);
  else if (query.thickness > 0) castCircle(grid, query);
  else walkRay(grid, query);
  return query.bestRow;
}
