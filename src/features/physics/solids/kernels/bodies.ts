// Making a chunk's bodies. Every row of a block that has a solid gets one, so that there is no branch for each row.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, getFloat, getFour, getInt, matchFour, setFour, setInt } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { entities, game, has, oriented, scatter, Solid, solids, Velocity } from '../../../../generated/layout';
import { BLOCK_HALF_X, BLOCK_HALF_Y, BLOCK_HALF_Z, BLOCK_TAG, BLOCK_X, BLOCK_Y } from '../../collision/kernels/block';
import { BLOCK_Z, readShapes } from '../../collision/kernels/block';
import { bump } from '../../collision/kernels/entries';
import { accumulate } from '../../collision/kernels/memory';
import { rowHas } from '../../movement/kernels/columns';
import { FLOAT_EPSILON, scaled } from '../../movement/kernels/vectors';
import { followPath } from '../../walls/kernels/rows';
import { ALIGNED_COUNT, AT_WALL, bodyOf, bounceAt, BOUNCES, GENERAL, HALF_X, ROUND, runsOf, X, Z } from './body';
import { SET_STARTS } from './format';
import { storeFields } from './four-bodies';
import { orientBodies } from './oriented';
import { blocksOfSolids, movingSolidsOf } from './rows';
import { OF_CHILD } from './strips';

/** relax-circles.ts takes sizes and masses between this and its inverse, so that nothing overflows. */
const PLAIN_RANGE: f32 = 1e5;

/** Gives each row the address of its body, by a counting sort of their strips. */
function placeBodies(runs: usize, start: i32, blocks: i32): void {
  const bodyBytes = game.dimensions << 4;
  const strips = solids.strips;
  const bodyOfRow = solids.bodyOfRow;
  memory.fill(runs, 0, SET_STARTS * 4);
  for (let left = blocks; left != 0; left &= left - 1) {
    const block = start + ctz(left) * BLOCK_ROWS;
    for (let row = block; row < block + BLOCK_ROWS; row++) bump(runs, load<u8>(strips + row) & ~OF_CHILD, bodyBytes);
  }
  const first = solids.bodies + start * bodyBytes;
  accumulate(runs, SET_STARTS, <i32>first);
  // Clearing the bodies in one run takes their cache lines from other cores much sooner than scattered writes would.
  memory.fill(first, 0, popcnt(blocks) * BLOCK_ROWS * bodyBytes);
  for (let left = blocks; left != 0; left &= left - 1) {
    const block = start + ctz(left) * BLOCK_ROWS;
    for (let row = block; row < block + BLOCK_ROWS; row++)
      setInt(bodyOfRow, row, bump(runs, load<u8>(strips + row) & ~OF_CHILD, -bodyBytes));
  }
}

/** For each row of the current block, the `blockedBit`s of the directions in which walls block it. */
// @inline
function blockedBits(): usize {
  return at(solids.counters, SET_STARTS);
}

function followPathsAtWalls(block: i32, rows: u64): void {
  memory.fill(blockedBits(), 0, BLOCK_ROWS * 4);
  for (rows &= compareBlock(at(solids.marks, block), AT_WALL, AT_WALL); rows != 0; rows &= rows - 1) {
    const row = block + <i32>ctz(rows);
    if (!rowHas(row, has.Child)) setInt(blockedBits(), row - block, followPath(row, 1));
  }
}

// @inline
function shrunk(half: v128, slop: v128): v128 {
  return f32x4.pmax(f32x4.sub(half, slop), f32x4.splat(0));
}

/** Writes a block's bodies, from the shapes that `readShapes` has just read. */
function fillBodies<D>(block: i32): void {
  const zero = f32x4.splat(0);
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const shapes = at(scatter.block, row - block);
    const masks = getFour(entities.masks, row);
    const moves = matchFour(masks, has.Velocity, has.Child);
    const x = v128.load(shapes, BLOCK_X),
      y = v128.load(shapes, BLOCK_Y),
      z = isDeep<D>() ? v128.load(shapes, BLOCK_Z) : zero;
    setFour(solids.anchorX, row, x);
    setFour(solids.anchorY, row, y);
    if (isDeep<D>()) setFour(solids.anchorZ, row, z);
    const a = bodyOf(row),
      b = bodyOf(row + 1),
      c = bodyOf(row + 2),
      d = bodyOf(row + 3);
    const vx = v128.and(getFour(Velocity.x, row), moves);
    storeFields(a, b, c, d, X, x, y, vx, v128.and(getFour(Velocity.y, row), moves));

    // Bodies are smaller than their shapes by a rounding, so that two that have been parted still touch in the next tick.
    const furthest = f32x4.pmax(f32x4.pmax(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z));
    const slop = scaled(f32x4.add(furthest, v128.load(shapes, BLOCK_HALF_X)), FLOAT_EPSILON);
    const halfX = shrunk(v128.load(shapes, BLOCK_HALF_X), slop);
    const mass = getFour(Solid.mass, row);
    const inverseMass = v128.and(
      f32x4.div(f32x4.splat(1), mass),
      v128.and(matchFour(masks, 0, has.Child), f32x4.gt(mass, zero)),
    );
    const bounce = v128.and(f32x4.gt(getFour(Solid.bounce, row), zero), i32x4.splat(BOUNCES));
    if (v128.any_true(bounce))
      for (let i = row; i < row + 4; i++) store<f32>(bounceAt(bodyOf(i)), getFloat(Solid.bounce, i));
    const round = v128.and(v128.load(shapes, BLOCK_TAG), i32x4.splat(ROUND));
    const flags = v128.or(v128.or(bounce, getFour(blockedBits(), row - block)), round);
    storeFields(a, b, c, d, HALF_X, halfX, inverseMass, shrunk(v128.load(shapes, BLOCK_HALF_Y), slop), flags);

    let plain = zero;
    if (isDeep<D>()) {
      const halfZ = shrunk(v128.load(shapes, BLOCK_HALF_Z), slop);
      storeFields(a, b, c, d, Z, z, v128.and(getFour(Velocity.z, row), moves), halfZ, zero);
    } else {
      const isInRange = f32x4.lt(f32x4.pmax(f32x4.pmax(mass, inverseMass), halfX), f32x4.splat(PLAIN_RANGE));
      const isTiny = f32x4.lt(f32x4.pmin(inverseMass, halfX), f32x4.splat(<f32>1 / PLAIN_RANGE));
      const isUnaligned = i32x4.lt_s(getFour(solids.marks, row), i32x4.splat(ALIGNED_COUNT));
      plain = v128.and(v128.and(i32x4.eq(flags, i32x4.splat(ROUND)), isUnaligned), v128.andnot(isInRange, isTiny));
    }
    setFour(solids.bodyOfRow, row, v128.or(getFour(solids.bodyOfRow, row), v128.andnot(i32x4.splat(GENERAL), plain)));
  }
}

/** Makes a chunk's bodies. A solid that touches a wall first slides along its path, so no body starts inside a wall. */
export function makeBodies(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  let blocks = blocksOfSolids(start, rowCount);
  placeBodies(runsOf(item), start, blocks);
  for (; blocks != 0; blocks &= blocks - 1) {
    const block = start + ctz(blocks) * BLOCK_ROWS;
    const rows = movingSolidsOf(block);
    followPathsAtWalls(block, rows);
    readShapes(block, rows);
    if (game.dimensions == 3) fillBodies<Deep>(block);
    else fillBodies<Flat>(block);
    if (oriented.isOn) orientBodies(block, rows);
  }
}
