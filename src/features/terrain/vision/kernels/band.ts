// Works out one band of lines afresh, in three phases: note the cells that hold a viewer near it, cast from each such
// cell, and put the result in the teams' planes.
import { at, chunkEnd, chunkStart, getFloat, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { entities, has, masksOf, Sight, tilemap, Transform, vision } from '../../../../generated/layout';
import { worldX, worldY } from '../../../physics/hierarchy/kernels/positions';
import { cast, forgetTable, paint } from './cast';
import { ITEM_LINES, WALL_DEPTH } from './format';
import { bitIn, sightGrid } from './grid';

/** Copies the map's walls, which have a byte each, into a plane. */
export function readWalls(): void {
  const grid = sightGrid();
  const width = grid.width;
  for (let line = 0; line < grid.height; line++) {
    const bits = grid.lineIn(vision.blocking, 0, line);
    for (let column = 0; column < width; column += 16) {
      const walls = i8x16.bitmask(i8x16.neg(v128.load(tilemap.walls + <usize>(line * width + column))));
      store<u16>(bits + <usize>(column >> 3), walls & ((1 << min(width - column, 16)) - 1));
    }
  }
}

// @inline
function rangesOf(team: i32, line: i32): usize {
  return at(vision.ranges, (team * sightGrid().height + line) * sightGrid().width);
}

// @inline
function flagOf(team: i32, line: i32): usize {
  return vision.hasViewers + <usize>(team * sightGrid().height + line);
}

// @inline
function noteViewer(row: i32): void {
  const team = getInt(Sight.team, row);
  const column = sightGrid().columnAt(worldX(row));
  const line = sightGrid().lineAt(worldY(row));
  if ((column | line) < 0 || <u32>team >= <u32>vision.teams) return;
  // Positive floats are in the same order as their bits.
  const cell = at(rangesOf(team, line), column);
  const range = getInt(Sight.range, row);
  for (let known = load<i32>(cell); known < range; known = load<i32>(cell)) atomic.cmpxchg<i32>(cell, known, range);
  if (!load<bool>(flagOf(team, line))) store<bool>(flagOf(team, line), true);
}

/** Notes the viewers of a chunk that may see any of the lines from `top` to `bottom`. */
export function noteViewers(item: i32, rowCount: i32, top: i32, bottom: i32): void {
  const grid = sightGrid();
  const upper = f32x4.splat(grid.top + <f32>(top - 1) * grid.cellHeight);
  const lower = f32x4.splat(grid.top + <f32>(bottom + 2) * grid.cellHeight);
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    const linked = matchFour(getFour(entities.masks, row), has.Child | has.WorldTransform, 0);
    const y = getFour(Transform.y, row);
    const range = getFour(Sight.range, row);
    const isNear = v128.or(linked, f32x4.le(f32x4.pmax(f32x4.sub(upper, y), f32x4.sub(y, lower)), range));
    const sees = v128.and(matchFour(getFour(masksOf.Sight, row), has.Sight, 0), f32x4.gt(range, f32x4.splat(0)));
    for (let lanes = i32x4.bitmask(v128.and(sees, isNear)); lanes != 0; lanes &= lanes - 1)
      noteViewer(row + ctz(lanes));
  }
}

/** Whether viewers with at least this range are on all four sides. On open ground they see all that this one does. */
// @inline
function isSurrounded(ranges: usize, column: i32, line: i32, range: f32): bool {
  const width = sightGrid().width;
  if (column == 0 || line == 0 || column == width - 1 || line == sightGrid().height - 1) return false;
  const isFlanked = getFloat(ranges, column - 1) >= range && getFloat(ranges, column + 1) >= range;
  return isFlanked && getFloat(ranges, column - width) >= range && getFloat(ranges, column + width) >= range;
}

function castFromLine(team: i32, line: i32, top: i32, bottom: i32, hasWalls: bool): void {
  const grid = sightGrid();
  const ranges = rangesOf(team, line);
  const walls = grid.lineIn(vision.blocking, 0, line);
  for (let four = 0, width = grid.width; four < width; four += 4) {
    let lanes = i32x4.bitmask(i32x4.neg(getFour(ranges, four))) & ((1 << min(width - four, 4)) - 1);
    for (; lanes != 0; lanes &= lanes - 1) {
      const column = four + ctz(lanes);
      const range = getFloat(ranges, column);
      if (bitIn(walls, column) || !isSurrounded(ranges, column, line, range)) {
        cast(team, column, line, range, top, bottom, hasWalls);
      } else if (top <= line && line <= bottom) {
        paint(grid.lineIn(vision.found, team, line), column, column);
      }
    }
  }
}

export function castFromLines(item: i32, top: i32, bottom: i32, hasWalls: i32): void {
  forgetTable();
  for (let line = item * ITEM_LINES, end = min(line + ITEM_LINES, sightGrid().height); line < end; line++) {
    for (let team = 0; team < vision.teams; team++) {
      if (load<bool>(flagOf(team, line))) castFromLine(team, line, top, bottom, hasWalls != 0);
    }
  }
}

/** Adds the walls that touch a cell of the plane, along an edge or at a corner, in the lines from `top` to `bottom`. */
function reachIntoWalls(plane: usize, top: i32, bottom: i32): void {
  const bytes = sightGrid().lineBytes;
  const first = top * bytes;
  const end = (bottom + 1) * bytes;
  for (let word = first; word < end; word += 8) {
    let bits = load<u64>(plane + word);
    if (word >= first + bytes) bits |= load<u64>(plane + word - bytes);
    if (word < end - bytes) bits |= load<u64>(plane + word + bytes);
    store<u64>(vision.spare + word, bits);
  }
  for (let line = first; line < end; line += bytes) {
    for (let word = line; word < line + bytes; word += 8) {
      const bits = load<u64>(vision.spare + word);
      let near = bits | (bits << 1) | (bits >> 1);
      if (word > line) near |= load<u64>(vision.spare + word - 8) >> 63;
      if (word < line + bytes - 8) near |= load<u64>(vision.spare + word + 8) << 63;
      store<u64>(plane + word, load<u64>(plane + word) | (near & load<u64>(vision.blocking + word)));
    }
  }
}

/** Keeps a team's result for the lines from `top` to `bottom`. It was cast for WALL_DEPTH more on each side. */
export function finishBand(team: i32, top: i32, bottom: i32, hasWalls: i32): void {
  const grid = sightGrid();
  const castTop = max(top - WALL_DEPTH, 0);
  const castBottom = min(bottom + WALL_DEPTH, grid.height - 1);
  for (let depth = 0; hasWalls && depth < WALL_DEPTH; depth++) {
    reachIntoWalls(grid.lineIn(vision.found, team, 0), castTop, castBottom);
  }
  for (let word = grid.lineIn(0, team, top), end = grid.lineIn(0, team, bottom + 1); word < end; word += 8) {
    const bits = load<u64>(vision.found + word);
    store<u64>(vision.seen + word, bits);
    store<u64>(vision.explored + word, load<u64>(vision.explored + word) | bits);
  }
  memory.fill(grid.lineIn(vision.found, team, castTop), 0, (castBottom + 1 - castTop) * grid.lineBytes);
  for (let line = 0; line < grid.height; line++) {
    if (!load<bool>(flagOf(team, line))) continue;
    store<bool>(flagOf(team, line), false);
    memory.fill(rangesOf(team, line), 0, grid.width * 4);
  }
}
