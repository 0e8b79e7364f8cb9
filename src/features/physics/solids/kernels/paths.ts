// Each solid's own movement in this tick, against the walls.
//
// A solid that moved less than its half extent cannot have passed a wall without touching it still, so it can wait for
// its contacts. The rest are traced before the contacts are found, so that nothing beyond a wall meets them.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, getFour, getInt, matchFour, sizesOf } from '../../../../core/kernels/rows';
import { Collider, entities, game, has, movement, solids, Transform } from '../../../../generated/layout';
import { setStraight } from '../../collision/kernels/legs';
import { leastHalfOfForm, ORIENTED } from '../../collision/kernels/oriented';
import { markArrival } from '../../movement/kernels/paths';
import { addMark, AT_WALL, raiseFlag } from './body';
import { escapeWalls } from './escape';
import { HEADER_ANY_SWEPT, HEADER_ANY_TURNED } from './format';
import { comeToRest, hitNormal, slideTo, UNSWEPT } from './slide';
import { NO_STRIP, OF_CHILD, stripOf } from './strips';
import { innerForm, place, putAt, setOut, size, skin, speed, turns } from './traveller';
import {
  dot,
  halfExtents,
  isFiniteVector,
  largest,
  moveRow,
  movingSolidsOf,
  pathOf,
  radiusOf,
  scaled,
} from './vectors';
import { setPath, setVelocity } from './vectors';

// @inline
export function isFast(row: i32): bool {
  return getInt(Collider.fast, row) != 0;
}

/** Takes the traveller back to where `path` began, and then along the share `time` of it. Returns whether it met a wall. */
function travel(path: v128, time: f32, rebounds: bool, sweptRow: i32): bool {
  const end = place;
  const start = f32x4.sub(end, path);
  putAt(start);
  escapeWalls();
  return slideTo(time < 1 ? f32x4.add(start, scaled(path, time)) : end, rebounds, sweptRow);
}

/** Writes where the traveller has got to into its row, whose shape's centre is at `centre`. */
export function arrive(row: i32, centre: v128): void {
  if (!isFiniteVector(place) || !isFiniteVector(speed)) return;
  moveRow(row, centre, place);
  setVelocity(row, speed);
}

/** Leaves a row where the walls let it get to by `time`, with no path left. Returns the ways that they block. */
export function followPath(row: i32, time: f32): i32 {
  const path = pathOf(row);
  if (!setOut(row, largest(path))) return 0;
  const centre = place;
  travel(path, time, isFast(row), UNSWEPT);
  const blocked = comeToRest();
  arrive(row, centre);
  setPath(row, f32x4.splat(0));
  return blocked;
}

/** A fast solid's legs are noted for collision to sweep. It stays as it is, since another solid may stop it sooner. */
function traceFast(row: i32): void {
  const path = pathOf(row);
  raiseFlag(HEADER_ANY_SWEPT);
  if (!setOut(row, largest(path)) || !travel(path, 1, true, row)) return setStraight(row);
  addMark(row, AT_WALL);
  raiseFlag(HEADER_ANY_TURNED);
}

// @inline
export function isShort(path: v128): bool {
  if (ORIENTED && turns) return sqrt(dot(path, path)) < leastHalfOfForm(innerForm);
  const radius = radiusOf(size);
  return radius > 0 ? dot(path, path) < radius * radius : i32x4.all_true(f32x4.le(f32x4.abs(path), halfExtents(size)));
}

/** Any other solid is left just inside the last wall that it met, so that collision reports the two. */
function traceSlow(row: i32): void {
  const path = pathOf(row);
  if (!setOut(row, largest(path)) || isShort(path)) return;
  const centre = place;
  if (!travel(path, 1, false, UNSWEPT)) return;
  const lastStep = scaled(hitNormal, -skin);
  putAt(f32x4.add(place, lastStep));
  arrive(row, centre);
  setPath(row, lastStep);
  markArrival(row);
  addMark(row, AT_WALL);
  raiseFlag(HEADER_ANY_TURNED);
}

/** The lanes whose path may be long. */
// @inline
function longLanes(row: i32): v128 {
  let length = f32x4.add(sizesOf(movement.movedX, row), sizesOf(movement.movedY, row));
  let side = f32x4.pmin(sizesOf(Collider.width, row), sizesOf(Collider.height, row));
  let scale = f32x4.pmin(sizesOf(Transform.scaleX, row), sizesOf(Transform.scaleY, row));
  if (game.dimensions == 3) {
    length = f32x4.add(length, sizesOf(movement.movedZ, row));
    side = f32x4.pmin(side, sizesOf(Collider.depth, row));
    scale = f32x4.pmin(scale, sizesOf(Transform.scaleZ, row));
  }
  const radius = getFour(Collider.radius, row);
  const half = ORIENTED
    ? f32x4.add(radius, scaled(side, 0.5))
    : v128.bitselect(radius, scaled(side, 0.5), f32x4.gt(radius, f32x4.splat(0)));
  return f32x4.gt(length, scaled(f32x4.mul(half, scale), 0.999));
}

/** A byte for each lane. */
// @inline
function bytesOf(lanes: v128): i32 {
  const halves = i16x8.narrow_i32x4_s(lanes, lanes);
  return i32x4.extract_lane(i8x16.narrow_i16x8_s(halves, halves), 0);
}

// @inline
function storeStrips(row: i32, positions: usize, moving: v128, children: v128): void {
  const strips =
    stripOf(positions) |
    (stripOf(positions + 4) << 8) |
    (stripOf(positions + 8) << 16) |
    (stripOf(positions + 12) << 24);
  const isMoving = bytesOf(moving);
  store<u32>(
    solids.strips + row,
    (strips & isMoving) | (~isMoving & (NO_STRIP * 0x01010101)) | (bytesOf(children) & (OF_CHILD * 0x01010101)),
  );
}

/** The response's first phase, on a chunk of rows: clears their marks, finds their strips and traces the long paths. */
export function tracePaths(item: i32, rowCount: i32, stripAxis: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  const across = stripAxis == 0 ? Transform.x : stripAxis == 1 ? Transform.y : Transform.z;
  const zero = i32x4.splat(0);
  const end = min(start + SYSTEM_CHUNK_ROWS, (rowCount + BLOCK_ROWS - 1) & -BLOCK_ROWS);
  memory.fill(at(solids.marks, start), 0, 4 * (end - start));
  memory.fill(solids.strips + start, <u8>NO_STRIP, end - start);
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (movingSolidsOf(block) == 0) continue;
    for (let four = block; four < block + BLOCK_ROWS; four += 4) {
      const masks = getFour(entities.masks, four);
      const moving = matchFour(masks, has.Transform | has.Collider | has.Solid, has.Static);
      if (!v128.any_true(moving)) continue;
      storeStrips(four, at(across, four), moving, matchFour(masks, has.Child, 0));

      const fast = i32x4.ne(getFour(Collider.fast, four), zero);
      for (
        let lanes = i32x4.bitmask(v128.and(moving, v128.or(fast, longLanes(four))));
        lanes != 0;
        lanes &= lanes - 1
      ) {
        const row = four + ctz(lanes);
        const isChild = (getInt(entities.masks, row) & has.Child) != 0;
        if (isChild) setStraight(row);
        else if (isFast(row)) traceFast(row);
        else traceSlow(row);
      }
    }
  }
}
