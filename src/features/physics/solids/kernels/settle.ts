// The response's last phase: each solid takes its body's velocity, and slides to where its body was pushed.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat } from '../../../../core/kernels/dimensions';
import { prefetch } from '../../../../core/kernels/prefetch';
import { at, getInt } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { entities, game, movement, solids } from '../../../../generated/layout';
import { moveRow } from '../../movement/kernels/columns';
import { FLOAT_EPSILON, halfExtents, largest, scaled } from '../../movement/kernels/vectors';
import { isNearWalls } from '../../walls/kernels/near';
import { confineAfterPush, mayMeetImage, pushRow } from '../../walls/kernels/rows';
import { ALL_FILTERS, findWalls, nextWall, scratchWall } from '../../walls/kernels/search';
import { anchorOf, AT_WALL, bodyCentre, bodyHalves, bodyOf, runsOf, STOPPED } from './body';
import { SET_STARTS } from './format';
import { blocksOfSolids } from './rows';
import { gatherBodies, moveRows, rowsNearWalls, takeVelocities, wrappingRowsAtEdges } from './settle-block';

/** Most rows that may be near a wall do not reach it, or only glide along it. A cheap test of the body finds those. */
function settleNearWalls(row: i32, isAtEdge: bool): void {
  const anchor = anchorOf(row);
  const centre = bodyCentre(bodyOf(row));
  const halfPush = scaled(f32x4.sub(centre, anchor), 0.5);
  const middle = f32x4.add(anchor, halfPush);
  // A solid that rests on a wall may be a rounding deep in it.
  const rounding = f32x4.splat(largest(centre) * FLOAT_EPSILON);
  const inner = f32x4.pmax(f32x4.sub(bodyHalves(bodyOf(row)), rounding), scaled(rounding, 4));
  const half = f32x4.add(inner, f32x4.abs(halfPush));
  const isNear = isNearWalls(middle, largest(half)) && overlapsWall(middle, half);
  if (isNear || (isAtEdge && mayMeetImage(row, f32x4.sub(centre, anchor)))) pushRow(row, anchor, centre);
  else moveRow(row, anchor, centre);
}

function overlapsWall(centre: v128, half: v128): bool {
  const wall = scratchWall();
  for (findWalls(centre, half, ALL_FILTERS); nextWall(wall);) {
    const offset = f32x4.abs(f32x4.sub(centre, wall.centre));
    if (!v128.any_true(f32x4.gt(offset, f32x4.add(half, halfExtents(wall.size))))) return true;
  }
  return false;
}

function settleBlock<D>(block: i32): void {
  gatherBodies<D>(block);
  const pushed = takeVelocities<D>(block);
  const atEdges = pushed == 0 ? 0 : pushed & wrappingRowsAtEdges(block);
  const near = pushed == 0 ? 0 : atEdges | (pushed & rowsNearWalls());
  const outside = pushed == 0 ? 0 : moveRows<D>(block, pushed ^ near);
  for (let rows = near; rows != 0; rows &= rows - 1)
    settleNearWalls(block + <i32>ctz(rows), (atEdges & rows & -rows) != 0);

  // A wall can turn a solid out of the bounds too, and an impact can stop it on a part of its path that lies outside.
  const turned = ~compareBlock(at(solids.marks, block), movement.hasOldPaths ? AT_WALL : AT_WALL | STOPPED, 0);
  for (let rows = near | outside | turned; rows != 0; rows &= rows - 1) confineAfterPush(block + <i32>ctz(rows));
}

export function settleBodies(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  prefetch(getInt(runsOf(item), 0), getInt(runsOf(item), SET_STARTS - 1));
  for (let blocks = blocksOfSolids(start, rowCount); blocks != 0; blocks &= blocks - 1) {
    if (game.dimensions == 3) settleBlock<Deep>(start + ctz(blocks) * BLOCK_ROWS);
    else settleBlock<Flat>(start + ctz(blocks) * BLOCK_ROWS);
  }
}
