// The response's last phase: each solid takes its body's velocity, and slides to where its body was pushed.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../core/kernels/dimensions';
import { finiteLanes, getFour, getInt, matchFour, setLanes } from '../../../core/kernels/rows';
import { bounds, entities, game, has, solids, Transform, Velocity } from '../../../generated/layout';
import { highHalves, lowHalves } from '../../collision/kernels/memory';
import { confineRow, isOutOfBounds, wraps } from '../../movement/kernels/move';
import { anchorOf, bodyCentre, bodyHalves, bodyOf, BUILD, DEPTH, fetchRun, MOTION } from './body';
import { firstFields, lastFields } from './four-bodies';
import { arrive } from './paths';
import { comeToRest, slideTo, UNSWEPT } from './slide';
import { FLOAT_EPSILON, place, setOut } from './traveller';
import { largest, moveRow, movingSolidsOf, positionOf, rowHas, scaled } from './vectors';
import { ALL_FILTERS, findWalls, isNearWalls, lanesNearWalls, nextWall } from './walls';

/** Moves a row as far as `to` is from `from`, if the walls let it. */
function pushRow(row: i32, from: v128, to: v128): void {
  if (!setOut(row, largest(f32x4.sub(to, from)))) return;
  const centre = place;
  slideTo(f32x4.add(f32x4.sub(centre, from), to), false, UNSWEPT);
  comeToRest();
  arrive(row, centre);
}

/** Most rows that the map has near a wall do not reach it, and the body alone can tell that. */
function settleNearWalls(row: i32): void {
  const anchor = anchorOf(row);
  const centre = bodyCentre(bodyOf(row));
  const push = f32x4.add(f32x4.abs(f32x4.sub(centre, anchor)), f32x4.splat(largest(centre) * 4 * FLOAT_EPSILON));
  const half = f32x4.add(bodyHalves(bodyOf(row)), push);
  if (!isNearWalls(centre, largest(half))) return moveRow(row, anchor, centre);
  findWalls(centre, half, ALL_FILTERS);
  if (nextWall()) pushRow(row, anchor, centre);
  else moveRow(row, anchor, centre);
}

/** The bounds move a row too, and that must not take it into a wall either. */
function confine(row: i32): void {
  const before = positionOf(row);
  confineRow(row);
  const after = positionOf(row);
  if (wraps(row) || i32x4.all_true(f32x4.eq(before, after))) return;
  moveRow(row, after, before);
  pushRow(row, before, after);
  confineRow(row);
}

// @inline
function laneMask(lanes: i32): v128 {
  return i32x4.ne(v128.and(i32x4.splat(lanes), i32x4(1, 2, 4, 8)), i32x4.splat(0));
}

/** Moves four rows from their anchors to their bodies, and returns the lanes that are then out of bounds. */
// @inline
function moveFour(column: usize, row: i32, anchors: v128, centres: v128, lanes: v128, low: f32, high: f32): v128 {
  const positions = f32x4.add(f32x4.sub(getFour(column, row), anchors), centres);
  setLanes(column, row, positions, lanes);
  return v128.or(f32x4.lt(positions, f32x4.splat(low)), f32x4.gt(positions, f32x4.splat(high)));
}

/** The rows of the latest block that a wall may stop, and so have yet to be moved, and those that left the bounds. */
let nearWalls: u64 = 0;
let outOfBounds: u64 = 0;

/** It makes no calls, which would spill its vectors from the registers. */
function settleBlock<D>(block: i32): void {
  const zero = f32x4.splat(0);
  let near: u64 = 0;
  let outside: u64 = 0;
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const masks = getFour(entities.masks, row);
    let lanes = matchFour(masks, has.Transform | has.Collider | has.Solid, has.Static | has.Child);
    if (!v128.any_true(lanes)) continue;
    const a = bodyOf(row),
      b = bodyOf(row + 1),
      c = bodyOf(row + 2),
      d = bodyOf(row + 3);
    const x = lowHalves(firstFields(a, b, MOTION), firstFields(c, d, MOTION));
    const y = highHalves(firstFields(a, b, MOTION), firstFields(c, d, MOTION));
    const vx = lowHalves(lastFields(a, b, MOTION), lastFields(c, d, MOTION));
    const vy = highHalves(lastFields(a, b, MOTION), lastFields(c, d, MOTION));
    const z = isDeep<D>() ? lowHalves(firstFields(a, b, DEPTH), firstFields(c, d, DEPTH)) : zero;
    const vz = isDeep<D>() ? highHalves(firstFields(a, b, DEPTH), firstFields(c, d, DEPTH)) : zero;
    // A neighbour with a mass or a velocity that is not finite must not spread it.
    lanes = v128.and(lanes, finiteLanes(f32x4.add(f32x4.add(f32x4.add(x, y), f32x4.add(vx, vy)), f32x4.add(z, vz))));
    const moves = v128.and(lanes, matchFour(masks, has.Velocity, 0));
    setLanes(Velocity.x, row, vx, moves);
    setLanes(Velocity.y, row, vy, moves);
    if (isDeep<D>()) setLanes(Velocity.z, row, vz, moves);

    const anchorX = getFour(solids.anchorX, row),
      anchorY = getFour(solids.anchorY, row);
    const anchorZ = isDeep<D>() ? getFour(solids.anchorZ, row) : zero;
    const push = f32x4.pmax(f32x4.abs(f32x4.sub(x, anchorX)), f32x4.abs(f32x4.sub(y, anchorY)));
    lanes = v128.and(lanes, v128.or(f32x4.gt(push, zero), f32x4.ne(z, anchorZ)));
    const halfX = lowHalves(firstFields(a, b, BUILD), firstFields(c, d, BUILD));
    const halfY = lowHalves(lastFields(a, b, BUILD), lastFields(c, d, BUILD));
    const rounding = scaled(f32x4.add(f32x4.add(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z)), 4 * FLOAT_EPSILON);
    const held =
      lanesNearWalls(x, y, f32x4.add(f32x4.add(f32x4.pmax(halfX, halfY), push), rounding)) & i32x4.bitmask(lanes);
    near |= (<u64>held) << (row - block);

    lanes = v128.andnot(lanes, laneMask(held));
    let beyond = moveFour(Transform.x, row, anchorX, x, lanes, bounds.minX, bounds.maxX);
    beyond = v128.or(beyond, moveFour(Transform.y, row, anchorY, y, lanes, bounds.minY, bounds.maxY));
    if (isDeep<D>()) beyond = v128.or(beyond, moveFour(Transform.z, row, anchorZ, z, lanes, bounds.minZ, bounds.maxZ));
    outside |= (<u64>i32x4.bitmask(v128.and(beyond, lanes))) << (row - block);
  }
  nearWalls = near;
  outOfBounds = outside;
}

export function settleBodies(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  const bodyBytes = game.dimensions << 4;
  let blocks = 0;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    if (movingSolidsOf(block) != 0) blocks |= 1 << ((block - start) / BLOCK_ROWS);
  }
  fetchRun(solids.bodies + start * bodyBytes, solids.bodies + (start + popcnt(blocks) * BLOCK_ROWS) * bodyBytes);
  for (; blocks != 0; blocks &= blocks - 1) {
    const block = start + ctz(blocks) * BLOCK_ROWS;
    if (game.dimensions == 3) settleBlock<Deep>(block);
    else settleBlock<Flat>(block);
    for (let rows = nearWalls; rows != 0; rows &= rows - 1) settleNearWalls(block + <i32>ctz(rows));
    for (let rows = nearWalls | outOfBounds; rows != 0; rows &= rows - 1) {
      const row = block + <i32>ctz(rows);
      if (rowHas(row, has.Confine) && isOutOfBounds(row)) confine(row);
    }
  }
}
