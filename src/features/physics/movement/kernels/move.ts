// Velocity into position, four rows at a time. The thread that claims a chunk owns all of its rows.
import { BLOCK_ROWS, CHUNK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, blockMayHave, getFour, getInt, matchFour, setInt, setLanes, unionOf } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { bounds, Collider, entities, game, has, movement, Transform, Velocity } from '../../../../generated/layout';
import { rowsNotZero } from './columns';
import { confineBlock } from './confine';
import { addOffsetToPath, markFourArrivals, recordSteps, rowsStoppedByWalls } from './paths';
import { scaled } from './vectors';

const TURN: f32 = 6.283185307179586;

/** Moves four rows along one axis, and returns where they are. */
// @inline
function advanceFour(position: usize, velocity: usize, offset: usize, moving: v128, dt: v128): v128 {
  const before = v128.load(position + offset);
  const after = v128.bitselect(f32x4.add(before, f32x4.mul(v128.load(velocity + offset), dt)), before, moving);
  v128.store(position + offset, after);
  return after;
}

// @inline
function exceeds(least: v128, greatest: v128, low: f32, high: f32): v128 {
  return v128.or(f32x4.lt(least, f32x4.splat(low)), f32x4.gt(greatest, f32x4.splat(high)));
}

/** Moves a block, and returns whether a row may be out of bounds. With no call in it, all stays in registers. */
// @inline
function advance<D>(block: i32, masks: usize): bool {
  const x = Transform.x,
    y = Transform.y,
    velocityX = Velocity.x,
    velocityY = Velocity.y;
  const required = has.Transform | has.Velocity;
  const excluded = has.Static;
  const dt = f32x4.splat(game.dt);
  let leastX = f32x4.splat(Infinity),
    leastY = leastX,
    leastZ = leastX;
  let greatestX = f32x4.splat(-Infinity),
    greatestY = greatestX,
    greatestZ = greatestX;
  for (let offset = at(0, block), end = at(offset, BLOCK_ROWS); offset < end; offset += 16) {
    const moving = matchFour(v128.load(masks + offset), required, excluded);
    let after = advanceFour(x, velocityX, offset, moving, dt);
    leastX = f32x4.pmin(leastX, after);
    greatestX = f32x4.pmax(greatestX, after);
    after = advanceFour(y, velocityY, offset, moving, dt);
    leastY = f32x4.pmin(leastY, after);
    greatestY = f32x4.pmax(greatestY, after);
    if (!isDeep<D>()) continue;
    after = advanceFour(Transform.z, Velocity.z, offset, moving, dt);
    leastZ = f32x4.pmin(leastZ, after);
    greatestZ = f32x4.pmax(greatestZ, after);
  }
  const beyond = v128.or(
    exceeds(leastX, greatestX, bounds.minX, bounds.maxX),
    exceeds(leastY, greatestY, bounds.minY, bounds.maxY),
  );
  return v128.any_true(isDeep<D>() ? v128.or(beyond, exceeds(leastZ, greatestZ, bounds.minZ, bounds.maxZ)) : beyond);
}

/** Rotation stays within a turn either way, so that it keeps its precision however long it spins. */
// @inline
function spin(row: i32, masks: usize): void {
  const rate = getFour(Velocity.spin, row);
  const moving = matchFour(getFour(masks, row), has.Transform | has.Velocity, has.Static);
  const angle = f32x4.add(getFour(Transform.rotation, row), scaled(rate, game.dt));
  const wholeTurns = scaled(f32x4.trunc(f32x4.div(angle, f32x4.splat(TURN))), TURN);
  setLanes(Transform.rotation, row, f32x4.sub(angle, wholeTurns), v128.and(moving, f32x4.ne(rate, f32x4.splat(0))));
}

function spinBlock(block: i32, masks: usize): void {
  let swung = blockMayHave(block, has.Collider) ? rowsStoppedByWalls(block) : 0;
  if (swung != 0) {
    swung &= compareBlock(at(masks, block), has.Velocity, has.Velocity) & rowsNotZero(Velocity.spin, block);
    swung &= rowsNotZero(Collider.offsetX, block) | rowsNotZero(Collider.offsetY, block);
  }
  for (let rows = swung; rows != 0; rows &= rows - 1) addOffsetToPath(block + <i32>ctz(rows), -1);
  for (let row = block; row < block + BLOCK_ROWS; row += 4) spin(row, masks);
  for (let rows = swung; rows != 0; rows &= rows - 1) addOffsetToPath(block + <i32>ctz(rows), 1);
}

/** `masks` stands for the first word of each row's mask. */
function moveBlock(block: i32, masks: usize): void {
  const mayBeOutside = game.dimensions == 3 ? advance<Deep>(block, masks) : advance<Flat>(block, masks);
  if (v128.any_true(unionOf(Velocity.spin, block))) spinBlock(block, masks);

  const hasPaths = recordSteps(block, masks);
  if (mayBeOutside && blockMayHave(block, has.Confine)) confineBlock(block, masks);
  if (!hasPaths) return;
  const isMoved = movement.movedChunks + <u32>block / CHUNK_ROWS;
  if (!load<bool>(isMoved)) store<bool>(isMoved, true);
  for (let row = block; row < block + BLOCK_ROWS; row += 4) markFourArrivals(row);
}

export function moveChunk(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  for (let block = start, end = min(start + SYSTEM_CHUNK_ROWS, rowCount); block < end; block += BLOCK_ROWS) {
    if (blockMayHave(block, has.Velocity) || blockMayHave(block, has.Confine)) moveBlock(block, entities.masks);
  }
}

/** Moves a row's block as if its other rows were empty. */
export function moveAlone(row: i32): void {
  const block = row & -BLOCK_ROWS;
  memory.fill(movement.loneMasks, 0, 4 * BLOCK_ROWS);
  setInt(movement.loneMasks, row - block, getInt(entities.masks, row));
  moveBlock(block, at(movement.loneMasks, -block));
}
