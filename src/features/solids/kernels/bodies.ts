// From a chunk of rows to their bodies, and back.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../core/kernels/dimensions';
import { at, blockMayHave, getFour, getInt, matchFour, setInt } from '../../../core/kernels/rows';
import { compareBlock } from '../../../core/kernels/select';
import { bounds, entities, game, has, scatter, Solid, solids, Velocity } from '../../../generated/layout';
import { BLOCK_HALF_X, BLOCK_HALF_Y, BLOCK_HALF_Z, BLOCK_TAG, BLOCK_X, BLOCK_Y } from '../../collision/kernels/block';
import { BLOCK_Z, readBlock } from '../../collision/kernels/block';
import { accumulate, highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { confineRow, wraps } from '../../movement/kernels/move';
import { anchorAt, AT_WALL, bodyBytes, bodyHalves, BOUNCE_BITS, BUILD, DEPTH, MOTION, ROUND } from './body';
import { MAX_STRIPS } from './format';
import { arrive, followPath } from './paths';
import { comeToRest, slideTo, UNSWEPT } from './slide';
import { FLOAT_EPSILON, place, setOut } from './traveller';
import { isFiniteVector, largest, moveRow, positionOf, rowHas, scaled, setVelocity, vector } from './vectors';
import { mayHaveWalls } from './walls';

// @inline
function movingSolidsOf(block: i32): u64 {
  const required = has.Transform | has.Collider | has.Solid;
  return blockMayHave(block, required) ? compareBlock(at(entities.masks, block), required | has.Static, required) : 0;
}

/** Leaves each strip's counter at the end of its bodies, and returns the end of them all. */
function countStrips(start: i32, end: i32): i32 {
  const counters = solids.counters;
  memory.fill(counters, 0, MAX_STRIPS * 4);
  for (let block = start; block < end; block += BLOCK_ROWS) {
    for (let rows = movingSolidsOf(block); rows != 0; rows &= rows - 1) {
      const counter = at(counters, load<u8>(solids.strips + block + <i32>ctz(rows)));
      store<i32>(counter, load<i32>(counter) + 1);
    }
  }
  accumulate(counters, MAX_STRIPS, start);
  return getInt(counters, MAX_STRIPS - 1);
}

/** For each row of the current block, the ways that walls block it. */
// @inline
function blockedWays(): usize {
  return at(solids.counters, MAX_STRIPS);
}

function followPathsAtWalls(block: i32, rows: u64): void {
  memory.fill(blockedWays(), 0, BLOCK_ROWS * 4);
  for (rows &= compareBlock(at(solids.marks, block), AT_WALL, AT_WALL); rows != 0; rows &= rows - 1) {
    const row = block + <i32>ctz(rows);
    if (!rowHas(row, has.Child)) setInt(blockedWays(), row - block, followPath(row, 1));
  }
}

// @inline
function addBody<D>(row: i32, motion: v128, build: v128, depth: v128): void {
  const counter = at(solids.counters, load<u8>(solids.strips + row));
  const index = load<i32>(counter) - 1;
  store<i32>(counter, index);
  const body = solids.bodies + index * (isDeep<D>() ? 48 : 32);
  store<usize>(at(solids.bodyOfRow, row), body);
  v128.store(body, motion, MOTION);
  v128.store(body, build, BUILD);
  if (isDeep<D>()) v128.store(body, depth, DEPTH);
  v128.store(anchorAt(index), i32x4.replace_lane(lowHalves(motion, depth), 3, row));
}

/** One of four bodies' vectors, from a vector for each field. */
// @inline
function bodyVector(lane: i32, a: v128, b: v128, c: v128, d: v128): v128 {
  const front = lane < 2 ? lowLanes(a, b) : highLanes(a, b);
  const back = lane < 2 ? lowLanes(c, d) : highLanes(c, d);
  return lane & 1 ? highHalves(front, back) : lowHalves(front, back);
}

// @inline
function shrunk(half: v128, slop: v128): v128 {
  return f32x4.pmax(f32x4.sub(half, slop), f32x4.splat(0));
}

/** Makes the bodies of those of four rows that `lanes` names. `shapes` is where block.ts has put the first one's. */
// @inline
function addFour<D>(row: i32, lanes: i32, shapes: usize, blocked: v128): void {
  const zero = f32x4.splat(0);
  const masks = getFour(entities.masks, row);
  const moves = matchFour(masks, has.Velocity, has.Child);
  const x = v128.load(shapes, BLOCK_X),
    y = v128.load(shapes, BLOCK_Y),
    z = isDeep<D>() ? v128.load(shapes, BLOCK_Z) : zero;
  const vx = v128.and(getFour(Velocity.x, row), moves),
    vy = v128.and(getFour(Velocity.y, row), moves),
    vz = isDeep<D>() ? v128.and(getFour(Velocity.z, row), moves) : zero;

  // Bodies are smaller than their shapes by a rounding, so that two that have been parted still touch in the next tick.
  const furthest = f32x4.pmax(f32x4.pmax(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z));
  const slop = scaled(f32x4.add(furthest, v128.load(shapes, BLOCK_HALF_X)), FLOAT_EPSILON);
  const halfX = shrunk(v128.load(shapes, BLOCK_HALF_X), slop),
    halfY = shrunk(v128.load(shapes, BLOCK_HALF_Y), slop),
    halfZ = isDeep<D>() ? shrunk(v128.load(shapes, BLOCK_HALF_Z), slop) : zero;

  const mass = getFour(Solid.mass, row);
  const isPushed = v128.and(matchFour(masks, 0, has.Child), f32x4.gt(mass, zero));
  const inverseMass = v128.and(f32x4.div(f32x4.splat(1), mass), isPushed);
  const bounce = v128.and(getFour(Solid.bounce, row), i32x4.splat(BOUNCE_BITS));
  const traits = v128.or(v128.or(bounce, blocked), v128.and(v128.load(shapes, BLOCK_TAG), i32x4.splat(ROUND)));

  if (lanes & 1)
    addBody<D>(
      row,
      bodyVector(0, x, y, vx, vy),
      bodyVector(0, halfX, halfY, inverseMass, traits),
      bodyVector(0, z, vz, halfZ, zero),
    );
  if (lanes & 2)
    addBody<D>(
      row + 1,
      bodyVector(1, x, y, vx, vy),
      bodyVector(1, halfX, halfY, inverseMass, traits),
      bodyVector(1, z, vz, halfZ, zero),
    );
  if (lanes & 4)
    addBody<D>(
      row + 2,
      bodyVector(2, x, y, vx, vy),
      bodyVector(2, halfX, halfY, inverseMass, traits),
      bodyVector(2, z, vz, halfZ, zero),
    );
  if (lanes & 8)
    addBody<D>(
      row + 3,
      bodyVector(3, x, y, vx, vy),
      bodyVector(3, halfX, halfY, inverseMass, traits),
      bodyVector(3, z, vz, halfZ, zero),
    );
}

function addBlock<D>(block: i32, rows: u64): void {
  readBlock<D>(block, rows, false);
  for (let i = 0; rows != 0; i += 4, rows >>= 4) {
    addFour<D>(block + i, <i32>rows, at(scatter.block, i), getFour(blockedWays(), i));
  }
}

/** First takes each solid that touches a wall along its own path, so that every body starts clear of the walls. */
export function makeBodies(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  const end = min(start + SYSTEM_CHUNK_ROWS, rowCount);
  setInt(solids.bodyEnds, item, countStrips(start, end));
  for (let block = start; block < end; block += BLOCK_ROWS) {
    const rows = movingSolidsOf(block);
    if (rows == 0) continue;
    followPathsAtWalls(block, rows);
    if (game.dimensions == 3) addBlock<Deep>(block, rows);
    else addBlock<Flat>(block, rows);
  }
}

/** Moves a row by `push`, as far as the walls let it. */
function pushRow(row: i32, push: v128): void {
  if (!setOut(row, largest(push))) return;
  const centre = place;
  slideTo(f32x4.add(centre, push), false, UNSWEPT);
  comeToRest();
  arrive(row, centre);
}

/** The bounds move a row too, and that must not take it into a wall either. */
function confine(row: i32): void {
  const before = positionOf(row);
  confineRow(row);
  const after = positionOf(row);
  if (wraps(row) || i32x4.all_true(f32x4.eq(before, after))) return;
  moveRow(row, after, before);
  pushRow(row, f32x4.sub(after, before));
  confineRow(row);
}

/** Writes a chunk's bodies back into their rows. */
export function settleBodies(item: i32): void {
  const is3d = game.dimensions == 3;
  const zero = f32x4.splat(0);
  const low = vector(bounds.minX, bounds.minY, is3d ? bounds.minZ : 0);
  const high = vector(bounds.maxX, bounds.maxY, is3d ? bounds.maxZ : 0);
  const end = getInt(solids.bodyEnds, item);
  for (let index = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS; index < end; index++) {
    const body = solids.bodies + index * bodyBytes();
    const row = load<i32>(anchorAt(index), 12);
    const anchor = f32x4.replace_lane(v128.load(anchorAt(index)), 3, 0);
    const motion = v128.load(body, MOTION);
    const depth = is3d ? v128.load64_zero(body, DEPTH) : zero;
    const centre = lowHalves(motion, lowLanes(depth, zero));
    const velocity = highHalves(motion, lowLanes(depth, zero));
    // A neighbour with a mass or a velocity that is not finite must not spread it.
    if (!isFiniteVector(f32x4.add(motion, depth)) || rowHas(row, has.Child)) continue;

    setVelocity(row, velocity);
    const half = f32x4.add(bodyHalves(body), f32x4.splat(4 * FLOAT_EPSILON * largest(centre)));
    const nearWall = mayHaveWalls(
      f32x4.sub(f32x4.pmin(anchor, centre), half),
      f32x4.add(f32x4.pmax(anchor, centre), half),
    );
    const push = f32x4.sub(centre, anchor);
    if ((<i32>nearWall) & (<i32>v128.any_true(push))) pushRow(row, push);
    else moveRow(row, anchor, centre);

    const position = positionOf(row);
    if (v128.any_true(v128.or(f32x4.lt(position, low), f32x4.gt(position, high))) && rowHas(row, has.Confine))
      confine(row);
  }
}
