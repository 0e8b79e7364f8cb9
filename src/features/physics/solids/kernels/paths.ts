// Each solid's own movement in this tick, against the walls.
//
// A solid that moved less than its half extent still touches any wall that it has run into, so its contacts show
// the wall. Longer paths are traced before the contacts are found, so that such a solid meets nothing behind a wall.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, getFour, getInt, matchFour, sizesOf } from '../../../../core/kernels/rows';
import { Collider, entities, game, has, movement, oriented, solids, Transform } from '../../../../generated/layout';
import { setStraight } from '../../collision/kernels/legs';
import { pathOf, rowHas, setPath } from '../../movement/kernels/columns';
import { markArrival } from '../../movement/kernels/paths';
import { largest, scaled } from '../../movement/kernels/vectors';
import { wallGrid } from '../../walls/kernels/grid';
import { isFast, isShort, moverOf, retrace, storeMover } from '../../walls/kernels/rows';
import { UNSWEPT } from '../../walls/kernels/slide';
import { addMark, AT_WALL, raiseFlag } from './body';
import { HEADER_ANY_SWEPT, HEADER_ANY_TURNED, HEADER_WORDS } from './format';
import { movingSolidsOf } from './rows';
import { NO_STRIP, OF_CHILD, stripOf } from './strips';

/** A fast solid's legs are stored for collision to sweep. Its row is not changed, since another solid may stop it sooner. */
function traceFast(row: i32): void {
  const path = pathOf(row);
  const mover = moverOf(row, largest(path));
  raiseFlag(HEADER_ANY_SWEPT);
  if (!mover.isFinite || !retrace(mover, path, 1, true, row)) return setStraight(row);
  addMark(row, AT_WALL);
  raiseFlag(HEADER_ANY_TURNED);
}

/** Any other solid is left just inside the last wall that it met, so that collision reports the two. */
function traceSlow(row: i32): void {
  const path = pathOf(row);
  const mover = moverOf(row, largest(path));
  if (!mover.isFinite || isShort(mover, path)) return;
  const centre = mover.centre;
  if (!retrace(mover, path, 1, false, UNSWEPT)) return;
  const lastStep = scaled(mover.hitNormal, -mover.skin);
  mover.centre = f32x4.add(mover.centre, lastStep);
  storeMover(mover, row, centre);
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
  const half = oriented.isOn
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

export function beginResponse(): void {
  memory.fill(solids.header, 0, 4 * HEADER_WORDS);
  // The entity that names the grid's walls in contacts has no collider, so `tracePaths` may not come to its row.
  if (wallGrid().filter != 0) store<u8>(solids.strips + wallGrid().row, NO_STRIP);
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
      const traced = v128.and(moving, v128.or(fast, longLanes(four)));
      for (let lanes = i32x4.bitmask(traced); lanes != 0; lanes &= lanes - 1) {
        const row = four + ctz(lanes);
        if (rowHas(row, has.Child)) setStraight(row);
        else if (isFast(row)) traceFast(row);
        else traceSlow(row);
      }
    }
  }
}
