// Movement and confinement, four rows at a time. The thread that claims a chunk owns all of its rows.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, finiteLanes, getFloat, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { markRow, setFloat, setFour, unionOf } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { bounds, Collider, Confine, entities, game, has, movement, Transform } from '../../../../generated/layout';
import { Velocity } from '../../../../generated/layout';
import { bounceHeading } from './heading';
import { CONFINE_BOUNCE, CONFINE_DESTROY, CONFINE_WRAP } from './modes';
import { markFourArrivals } from './paths';

const TURN: f32 = 6.283185307179586;

// @inline
function movingLanes(row: i32): v128 {
  return matchFour(getFour(entities.masks, row), has.Transform | has.Velocity, has.Static);
}

/** Moves a block along one axis, and returns whether a row may be out of bounds. With no call in it, all stays in registers. */
// @inline
function advance(position: usize, velocity: usize, block: i32, low: f32, high: f32): bool {
  const masks = entities.masks;
  const required = has.Transform | has.Velocity;
  const excluded = has.Static;
  const dt = f32x4.splat(game.dt);
  let least = f32x4.splat(low);
  let greatest = f32x4.splat(high);
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const before = getFour(position, row);
    const moving = matchFour(getFour(masks, row), required, excluded);
    const after = v128.bitselect(f32x4.add(before, f32x4.mul(getFour(velocity, row), dt)), before, moving);
    setFour(position, row, after);
    least = f32x4.pmin(least, after);
    greatest = f32x4.pmax(greatest, after);
  }
  return v128.any_true(v128.or(f32x4.lt(least, f32x4.splat(low)), f32x4.gt(greatest, f32x4.splat(high))));
}

/** Rotation stays within a turn either way, so that it keeps its precision however long it spins. */
// @inline
function spin(row: i32): void {
  const rate = getFour(Velocity.spin, row);
  const spinning = v128.and(movingLanes(row), f32x4.ne(rate, f32x4.splat(0)));
  const before = getFour(Transform.rotation, row);
  const angle = f32x4.add(before, f32x4.mul(rate, f32x4.splat(game.dt)));
  const turns = f32x4.trunc(f32x4.div(angle, f32x4.splat(TURN)));
  setFour(
    Transform.rotation,
    row,
    v128.bitselect(f32x4.sub(angle, f32x4.mul(turns, f32x4.splat(TURN))), before, spinning),
  );
}

/** A bit for each row of a block that walls stop. */
function rowsStoppedByWalls(block: i32): u64 {
  let rows: u64 = 0;
  for (let word = 0; word < entities.maskWords; word++) {
    const bits = getInt(movement.stoppedByWalls, word);
    if (bits != 0) rows |= ~compareBlock(at(entities.masks, word * entities.rowStride + block), bits, 0);
  }
  return rows;
}

// @inline
function isStoppedByWalls(row: i32): bool {
  return ((rowsStoppedByWalls(row & -BLOCK_ROWS) >> (row & (BLOCK_ROWS - 1))) & 1) != 0;
}

export function keepsPath(row: i32): bool {
  const collides = (getInt(entities.masks, row) & has.Collider) != 0;
  return collides && (getInt(Collider.fast, row) != 0 || isStoppedByWalls(row));
}

// @inline
function recordStep(moved: usize, velocity: usize, row: i32, followed: v128): void {
  const step = v128.and(followed, f32x4.mul(getFour(velocity, row), f32x4.splat(game.dt)));
  setFour(moved, row, f32x4.add(getFour(moved, row), step));
}

/** Adds this tick's step to the paths of a block's rows that keep one, and returns whether it has any. */
function recordSteps(block: i32): bool {
  if (!blockMayHave(block, has.Collider)) return false;
  const stopped = rowsStoppedByWalls(block);
  if (stopped == 0 && !v128.any_true(unionOf(Collider.fast, block))) return false;
  let anyFollowed = i32x4.splat(0);
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const masks = getFour(entities.masks, row);
    const kinds = v128.or(
      getFour(Collider.fast, row),
      v128.and(i32x4.splat(<i32>(stopped >> (row - block))), i32x4(1, 2, 4, 8)),
    );
    const colliders = matchFour(masks, has.Transform | has.Velocity | has.Collider, has.Static);
    const followed = v128.andnot(colliders, i32x4.eq(kinds, i32x4.splat(0)));
    anyFollowed = v128.or(anyFollowed, followed);
    recordStep(movement.movedX, Velocity.x, row, followed);
    recordStep(movement.movedY, Velocity.y, row, followed);
    if (game.dimensions == 3) recordStep(movement.movedZ, Velocity.z, row, followed);
  }
  return v128.any_true(anyFollowed);
}

// @inline
function outside(position: v128, low: f32, high: f32): v128 {
  const beyond = v128.or(f32x4.lt(position, f32x4.splat(low)), f32x4.gt(position, f32x4.splat(high)));
  return v128.and(beyond, finiteLanes(position));
}

function confineAxis(row: i32, axis: i32, position: usize, velocity: usize, moved: usize, low: f32, high: f32): void {
  const before = getFloat(position, row);
  if (!(before < low || before > high) || !isFinite(before)) return;
  const mode = getInt(Confine.mode, row);
  let after = before;
  if (mode == CONFINE_BOUNCE) {
    after = 2 * (before < low ? low : high) - before;
    setFloat(velocity, row, copysign(getFloat(velocity, row), after - before));
    if (getInt(entities.masks, row) & has.Pattern) bounceHeading(row, axis, after - before);
  } else if (mode == CONFINE_WRAP) {
    after = before - floor((before - low) / (high - low)) * (high - low);
    store<u8>(movement.jumped + row, 1);
  }
  after = min(max(after, low), high);
  setFloat(position, row, after);

  const step = getFloat(moved, row);
  if (step == 0) return;
  if (mode != CONFINE_WRAP) return setFloat(moved, row, step + (after - before));
  // Only the part of the path since it came back in is swept.
  const share = min<f32>(abs((after - (step > 0 ? low : high)) / step), 1);
  setFloat(movement.movedX, row, getFloat(movement.movedX, row) * share);
  setFloat(movement.movedY, row, getFloat(movement.movedY, row) * share);
  setFloat(movement.movedZ, row, getFloat(movement.movedZ, row) * share);
}

/** Brings a row that has `Confine` back inside the bounds, unless its mode is to be destroyed. */
export function confineRow(row: i32): void {
  if (getInt(Confine.mode, row) == CONFINE_DESTROY) return;
  confineAxis(row, 0, Transform.x, Velocity.x, movement.movedX, bounds.minX, bounds.maxX);
  confineAxis(row, 1, Transform.y, Velocity.y, movement.movedY, bounds.minY, bounds.maxY);
  if (game.dimensions == 3) confineAxis(row, 2, Transform.z, Velocity.z, movement.movedZ, bounds.minZ, bounds.maxZ);
}

// @inline
export function wraps(row: i32): bool {
  return getInt(Confine.mode, row) == CONFINE_WRAP;
}

export function isOutOfBounds(row: i32): bool {
  const z = game.dimensions == 3 ? getFloat(Transform.z, row) : NaN;
  const beyond = v128.or(
    outside(f32x4.splat(getFloat(Transform.x, row)), bounds.minX, bounds.maxX),
    outside(f32x4.splat(getFloat(Transform.y, row)), bounds.minY, bounds.maxY),
  );
  return v128.any_true(v128.or(beyond, outside(f32x4.splat(z), bounds.minZ, bounds.maxZ)));
}

/** Confines those of a block's rows that are out of bounds. It marks those to destroy, and solids that wrap. */
function confineBlock(block: i32): void {
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    let beyond = v128.or(
      outside(getFour(Transform.x, row), bounds.minX, bounds.maxX),
      outside(getFour(Transform.y, row), bounds.minY, bounds.maxY),
    );
    if (game.dimensions == 3) beyond = v128.or(beyond, outside(getFour(Transform.z, row), bounds.minZ, bounds.maxZ));
    const confined = matchFour(getFour(entities.masks, row), has.Transform | has.Confine, has.Static | has.Child);
    for (let lanes = i32x4.bitmask(v128.and(beyond, confined)); lanes != 0; lanes &= lanes - 1) {
      const leaver = row + ctz(lanes);
      const isMarked = getInt(Confine.mode, leaver) == CONFINE_DESTROY || (wraps(leaver) && isStoppedByWalls(leaver));
      if (isMarked) markRow(leaver);
      else confineRow(leaver);
    }
  }
}

export function moveChunk(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  const end = min(start + SYSTEM_CHUNK_ROWS, rowCount);
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Velocity) && !blockMayHave(block, has.Confine)) continue;
    let mayBeOutside = advance(Transform.x, Velocity.x, block, bounds.minX, bounds.maxX);
    if (advance(Transform.y, Velocity.y, block, bounds.minY, bounds.maxY)) mayBeOutside = true;
    if (game.dimensions == 3 && advance(Transform.z, Velocity.z, block, bounds.minZ, bounds.maxZ)) mayBeOutside = true;
    if (v128.any_true(unionOf(Velocity.spin, block)))
      for (let row = block; row < block + BLOCK_ROWS; row += 4) spin(row);

    const hasPaths = recordSteps(block);
    if (mayBeOutside && blockMayHave(block, has.Confine)) confineBlock(block);
    if (!hasPaths) continue;
    if (load<i32>(movement.anyMoved) == 0) store<i32>(movement.anyMoved, 1);
    for (let row = block; row < block + BLOCK_ROWS; row += 4) markFourArrivals(row);
  }
}
