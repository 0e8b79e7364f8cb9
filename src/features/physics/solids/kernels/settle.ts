// The response's last phase: each solid takes its body's velocity, and slides to where its body was pushed.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat } from '../../../../core/kernels/dimensions';
import { at, getInt } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { entities, game, has, solids } from '../../../../generated/layout';
import { confineRow, isOutOfBounds, wraps } from '../../movement/kernels/move';
import { anchorOf, AT_WALL, bodyCentre, bodyHalves, bodyOf, fetchRun, runsOf } from './body';
import { SET_STARTS } from './format';
import { arrive } from './paths';
import { gatherBodies, moveRows, rowsNearWalls, takeVelocities } from './settle-block';
import { comeToRest, slideTo, UNSWEPT } from './slide';
import { FLOAT_EPSILON, place, setOut } from './traveller';
import { blocksOfSolids, halfExtents, largest, moveRow, positionOf, rowHas, scaled } from './vectors';
import { ALL_FILTERS, findWalls, isNearWalls, nextWall, wallCentre, wallSize } from './walls';
import { withinBounds } from './wraps';

/** Moves a row as far as `to` is from `from`, if the walls let it. */
function pushRow(row: i32, from: v128, to: v128): void {
  if (!setOut(row, largest(f32x4.sub(to, from)))) return;
  const centre = place;
  slideTo(f32x4.add(f32x4.sub(centre, from), to), false, UNSWEPT);
  comeToRest();
  arrive(row, centre);
}

/** Most rows that the map has near a wall do not reach it, or only glide along it, and the body alone can tell that. */
function settleNearWalls(row: i32): void {
  const anchor = anchorOf(row);
  const centre = bodyCentre(bodyOf(row));
  const halfPush = scaled(f32x4.sub(centre, anchor), 0.5);
  const middle = f32x4.add(anchor, halfPush);
  // A solid that rests on a wall may be a rounding deep in it.
  const rounding = f32x4.splat(largest(centre) * FLOAT_EPSILON);
  const inner = f32x4.pmax(f32x4.sub(bodyHalves(bodyOf(row)), rounding), scaled(rounding, 4));
  const half = f32x4.add(inner, f32x4.abs(halfPush));
  if (isNearWalls(middle, largest(half)) && overlapsWall(middle, half)) pushRow(row, anchor, centre);
  else moveRow(row, anchor, centre);
}

function overlapsWall(centre: v128, half: v128): bool {
  for (findWalls(centre, half, ALL_FILTERS); nextWall();) {
    const offset = f32x4.abs(f32x4.sub(centre, wallCentre));
    if (!v128.any_true(f32x4.gt(offset, f32x4.add(half, halfExtents(wallSize))))) return true;
  }
  return false;
}

/** The bounds move a row too, and that must not take it into a wall either. */
function confine(row: i32): void {
  const before = positionOf(row);
  confineRow(row);
  const after = positionOf(row);
  if (i32x4.all_true(f32x4.eq(before, after))) return;
  // After a wrap, it goes from the edge at which it came back in.
  const from = wraps(row) ? f32x4.sub(after, f32x4.sub(before, withinBounds(before))) : before;
  moveRow(row, after, from);
  pushRow(row, from, after);
  confineRow(row);
}

function settleBlock<D>(block: i32): void {
  gatherBodies<D>(block);
  const pushed = takeVelocities<D>(block);
  const near = pushed == 0 ? 0 : pushed & rowsNearWalls();
  const outside = pushed == 0 ? 0 : moveRows<D>(block, pushed ^ near);
  for (let rows = near; rows != 0; rows &= rows - 1) settleNearWalls(block + <i32>ctz(rows));

  // A wall can turn a solid out of the bounds too.
  const turned = compareBlock(at(solids.marks, block), AT_WALL, AT_WALL);
  for (let rows = near | outside | turned; rows != 0; rows &= rows - 1) {
    const row = block + <i32>ctz(rows);
    if (rowHas(row, has.Confine) && !rowHas(row, has.Child) && isOutOfBounds(row)) confine(row);
  }
}

export function settleBodies(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  fetchRun(getInt(runsOf(item), 0), getInt(runsOf(item), SET_STARTS - 1));
  for (let blocks = blocksOfSolids(start, rowCount); blocks != 0; blocks &= blocks - 1) {
    if (game.dimensions == 3) settleBlock<Deep>(start + ctz(blocks) * BLOCK_ROWS);
    else settleBlock<Flat>(start + ctz(blocks) * BLOCK_ROWS);
  }
}
