// The last phase: each agent turns its sums into a move. Only those near a wall or an edge are moved one by one.
import { BLOCK_ROWS, SLICE_ROWS } from '../../../../core/kernels/constants';
import { prefetch, prefetchSlice } from '../../../../core/kernels/prefetch';
import { at, blockMayHave, finiteLanes, getFour, getInt, lanesOf, setFloat } from '../../../../core/kernels/rows';
import { setFour, sliceStart } from '../../../../core/kernels/rows';
import { AgentPush, agents, bounds, Collider, entities, has, pool, Transform } from '../../../../generated/layout';
import { positionOf, setPosition } from '../../movement/kernels/columns';
import { dot, vector, xOf, yOf } from '../../movement/kernels/vectors';
import { lanesNearWalls } from '../../walls/kernels/near';
import { confineAfterPush } from '../../walls/kernels/rows';
import { IS_AGENT, IS_UNUSUAL, MOVE_X, MOVE_Y, RADIUS, REACH, STEP_X, STEP_Y, WALL } from './block';
import { HEADER_ANY_SHOVED } from './format';
import { glide } from './glide';
import { hasTable, MANY_WALLS, wallAt, wallsNear } from './lone-walls';
import { bodyOf } from './rows';
import { applyPushes, applyShoves, applySteering, readAgents } from './sums';
import { travel } from './travel';
import { LEAST_PUSH } from './tuning';

// @inline
function outside(position: v128, low: f32, high: f32): v128 {
  return v128.or(f32x4.lt(position, f32x4.splat(low)), f32x4.gt(position, f32x4.splat(high)));
}

function findReaches(): void {
  for (let place = agents.block; place < at(agents.block, BLOCK_ROWS); place += 16) {
    const moves = f32x4.pmax(f32x4.abs(v128.load(place, MOVE_X)), f32x4.abs(v128.load(place, MOVE_Y)));
    const steps = f32x4.add(f32x4.abs(v128.load(place, STEP_X)), f32x4.abs(v128.load(place, STEP_Y)));
    const reach = f32x4.add(v128.load(place, RADIUS), f32x4.pmax(moves, steps));
    v128.store(place, v128.and(v128.load(place, IS_AGENT), finiteLanes(reach)), IS_AGENT);
    v128.store(place, reach, REACH);
  }
}

/** These loops read memory at random, and are short so that many of those loads are under way at once. */
function lookForWalls(block: i32): void {
  const usesTable = hasTable();
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const x = getFour(Transform.x, block + i);
    const y = getFour(Transform.y, block + i);
    const reach = v128.load(at(agents.block, i), REACH);
    const walls = usesTable
      ? wallsNear(x, y, reach)
      : v128.and(lanesOf(lanesNearWalls(x, y, reach)), i32x4.splat(MANY_WALLS));
    v128.store(at(agents.block, i), walls, WALL);
  }
  if (!usesTable) return;
  let unread = 0;
  for (let i = 0; i < BLOCK_ROWS; i++) unread |= wallAt(getInt(agents.block + WALL, i)).mask;
  store<i32>(pool.unread, unread);
}

/** Moves the agents that nothing can stop, and returns a bit for each of the others. */
function moveFreely(block: i32): u64 {
  const zero = f32x4.splat(0);
  let hindered: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const row = block + i;
    const place = at(agents.block, i);
    const x = getFour(Transform.x, row);
    const y = getFour(Transform.y, row);
    const toX = f32x4.add(x, v128.load(place, MOVE_X));
    const toY = f32x4.add(y, v128.load(place, MOVE_Y));
    const offsets = v128.or(getFour(Collider.offsetX, row), getFour(Collider.offsetY, row));
    const leaves = v128.or(outside(toX, bounds.minX, bounds.maxX), outside(toY, bounds.minY, bounds.maxY));
    const unusual = v128.or(leaves, f32x4.ne(offsets, zero));
    v128.store(place, unusual, IS_UNUSUAL);
    const isAgent = v128.load(place, IS_AGENT);
    const isFree = v128.and(isAgent, i32x4.eq(v128.or(unusual, v128.load(place, WALL)), zero));
    hindered |= (<u64>i32x4.bitmask(v128.andnot(isAgent, isFree))) << i;
    setFour(Transform.x, row, v128.bitselect(toX, x, isFree));
    setFour(Transform.y, row, v128.bitselect(toY, y, isFree));
  }
  return hindered;
}

/** An agent that stands carries over only what the walls left of its push, and rests once that is too little. */
function restOnWalls(row: i32, before: v128, move: v128, radius: f32): void {
  if (i32x4.all_true(f32x4.eq(positionOf(row), f32x4.add(before, move)))) return;
  let left = f32x4.sub(positionOf(row), before);
  const size = dot(left, left);
  const rests = size < radius * radius * LEAST_PUSH * LEAST_PUSH;
  if (rests) setPosition(row, before);
  if (rests || !(size <= dot(move, move))) left = f32x4.splat(0);
  setFloat(AgentPush.x, row, xOf(left));
  setFloat(AgentPush.y, row, yOf(left));
}

function moveAmongWalls(row: i32, place: usize): void {
  const radius = load<f32>(place, RADIUS);
  const step = vector(load<f32>(place, STEP_X), load<f32>(place, STEP_Y), 0);
  const move = vector(load<f32>(place, MOVE_X), load<f32>(place, MOVE_Y), 0);
  const before = positionOf(row);
  const isUsual = load<i32>(place, IS_UNUSUAL) == 0;
  if (!(isUsual && glide(row, step, move, radius, load<f32>(place, REACH), load<i32>(place, WALL)))) {
    travel(row, step, move);
    confineAfterPush(row);
  }
  if (i32x4.all_true(f32x4.eq(step, f32x4.splat(0)))) restOnWalls(row, before, move, radius);
}

/** A networked client moves only its own player, since the server says where the others are. */
export function moveAgents(item: i32, rowCount: i32, onlyPlayers: i32): void {
  const start = sliceStart(item);
  prefetch(bodyOf(start), bodyOf(min(start + SLICE_ROWS, rowCount)));
  prefetchSlice(start, rowCount, Transform.x, Transform.y, Transform.scaleX, Transform.scaleY);
  prefetchSlice(start, rowCount, Collider.radius, Collider.layer, Collider.offsetX, Collider.offsetY);
  prefetchSlice(start, rowCount, AgentPush.x, AgentPush.y, AgentPush.drive, entities.masks);
  for (let block = start; block < min(start + SLICE_ROWS, rowCount); block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Collider)) continue;
    readAgents(block, onlyPlayers ? has.PlayerInput : 0);
    applyPushes(block);
    applySteering(block);
    if (getInt(agents.header, HEADER_ANY_SHOVED)) applyShoves(block);
    findReaches();
    lookForWalls(block);
    for (let rows = moveFreely(block); rows != 0; rows &= rows - 1)
      moveAmongWalls(block + <i32>ctz(rows), at(agents.block, <i32>ctz(rows)));
  }
}
