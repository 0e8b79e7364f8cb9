// The last phase: each agent turns its sums into a move. Only those near a wall or an edge are moved one by one.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, finiteLanes, getFour, getInt, setFour, setLanes } from '../../../../core/kernels/rows';
import { Agent, agents, bounds, Collider, entities, has, Transform } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { vector } from '../../movement/kernels/vectors';
import { lanesNearWalls } from '../../walls/kernels/near';
import { confineAfterPush } from '../../walls/kernels/rows';
import { BODY_SUMS, QUANTA } from './format';
import { glide } from './glide';
import { bodyOf, dot, positivePart, times } from './lanes';
import { CARRIED, CARRIED_AGAINST, CROWDING, LEAST_PUSH, LEAST_WEIGHT, MOST_LOST, YIELD } from './tuning';
import { agentLanes, radiiOf } from './rows';
import { travel } from './travel';

// The columns of `agents.block`, in bytes.
const MOVE_X = 0;
const MOVE_Y = 4 * BLOCK_ROWS;
/** How far from its position the agent may touch a wall in this tick. Negative for a row that is no agent. */
const REACH = 8 * BLOCK_ROWS;
const RADIUS = 12 * BLOCK_ROWS;
/** The step that has yet to meet the walls. */
const STEP_X = 16 * BLOCK_ROWS;
const STEP_Y = 20 * BLOCK_ROWS;
/** Set if its circle has an offset, or its move leaves the bounds. */
const IS_UNUSUAL = 24 * BLOCK_ROWS;

/** Fills `agents.block`, and writes the agents' pushes. */
function addUp(block: i32): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const row = block + i;
    const body = bodyOf(row);
    const steps0 = lowLanes(v128.load(body), v128.load(body, 32));
    const steps1 = lowLanes(v128.load(body, 64), v128.load(body, 96));
    const stepX = lowHalves(steps0, steps1);
    const stepY = highHalves(steps0, steps1);
    const s0 = v128.load(body, BODY_SUMS);
    const s1 = v128.load(body, 32 + BODY_SUMS);
    const s2 = v128.load(body, 64 + BODY_SUMS);
    const s3 = v128.load(body, 96 + BODY_SUMS);
    const sumX = f32x4.convert_i32x4_s(lowHalves(lowLanes(s0, s1), lowLanes(s2, s3)));
    const sumY = f32x4.convert_i32x4_s(highHalves(lowLanes(s0, s1), lowLanes(s2, s3)));
    const blocked = f32x4.convert_i32x4_s(lowHalves(highLanes(s0, s1), highLanes(s2, s3)));
    const weight = f32x4.convert_i32x4_s(highHalves(highLanes(s0, s1), highLanes(s2, s3)));

    const radius = radiiOf(row);
    const lanes = v128.and(agentLanes(row), f32x4.gt(radius, zero));
    const quantum = times(radius, <f32>1 / <f32>QUANTA);
    const gain = f32x4.div(quantum, f32x4.pmax(f32x4.splat(LEAST_WEIGHT), times(weight, CROWDING / <f32>QUANTA)));
    const lastX = getFour(Agent.pushX, row);
    const lastY = getFour(Agent.pushY, row);
    const carried = v128.bitselect(
      f32x4.splat(CARRIED_AGAINST),
      f32x4.splat(CARRIED),
      f32x4.gt(dot(sumX, sumY, lastX, lastY), zero),
    );
    let pushX = f32x4.add(f32x4.mul(sumX, gain), f32x4.mul(lastX, carried));
    let pushY = f32x4.add(f32x4.mul(sumY, gain), f32x4.mul(lastY, carried));
    const least = times(radius, LEAST_PUSH);
    const isPushed = v128.and(
      f32x4.gt(weight, zero),
      f32x4.gt(dot(pushX, pushY, pushX, pushY), f32x4.mul(least, least)),
    );
    pushX = v128.and(pushX, isPushed);
    pushY = v128.and(pushY, isPushed);
    setLanes(Agent.pushX, row, pushX, lanes);
    setLanes(Agent.pushY, row, pushY, lanes);

    const speed = f32x4.sqrt(dot(stepX, stepY, stepX, stepY));
    const lost = f32x4.pmin(
      f32x4.splat(MOST_LOST),
      positivePart(f32x4.div(times(f32x4.mul(blocked, quantum), YIELD), speed)),
    );
    const moveX = f32x4.sub(pushX, f32x4.mul(stepX, lost));
    const moveY = f32x4.sub(pushY, f32x4.mul(stepY, lost));
    // A long step has already met the walls.
    const isShort = f32x4.le(dot(stepX, stepY, stepX, stepY), f32x4.mul(radius, radius));
    const farthest = f32x4.pmax(v128.and(speed, isShort), f32x4.pmax(f32x4.abs(moveX), f32x4.abs(moveY)));
    const reach = f32x4.add(radius, farthest);
    const to = at(agents.block, i);
    v128.store(to, radius, RADIUS);
    v128.store(to, v128.and(stepX, isShort), STEP_X);
    v128.store(to, v128.and(stepY, isShort), STEP_Y);
    v128.store(to, moveX, MOVE_X);
    v128.store(to, moveY, MOVE_Y);
    v128.store(to, v128.bitselect(reach, f32x4.neg(one), v128.and(lanes, finiteLanes(reach))), REACH);
  }
}

// @inline
function outside(position: v128, low: f32, high: f32): v128 {
  return v128.or(f32x4.lt(position, f32x4.splat(low)), f32x4.gt(position, f32x4.splat(high)));
}

/** Moves the agents that nothing can stop, and returns a bit for each of the others. */
function moveFreely(block: i32): u64 {
  const zero = f32x4.splat(0);
  let hindered: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const row = block + i;
    const from = at(agents.block, i);
    const reach = v128.load(from, REACH);
    const isAgent = f32x4.gt(reach, zero);
    const x = getFour(Transform.x, row);
    const y = getFour(Transform.y, row);
    const toX = f32x4.add(x, v128.load(from, MOVE_X));
    const toY = f32x4.add(y, v128.load(from, MOVE_Y));
    const offsets = v128.or(getFour(Collider.offsetX, row), getFour(Collider.offsetY, row));
    const leaves = v128.or(outside(toX, bounds.minX, bounds.maxX), outside(toY, bounds.minY, bounds.maxY));
    const unusual = v128.or(leaves, f32x4.ne(offsets, zero));
    v128.store(from, unusual, IS_UNUSUAL);
    const lanes = (i32x4.bitmask(unusual) | lanesNearWalls(x, y, reach)) & i32x4.bitmask(isAgent);
    hindered |= (<u64>lanes) << i;
    const free = v128.and(isAgent, i32x4.eq(v128.and(i32x4.splat(lanes), i32x4(1, 2, 4, 8)), zero));
    setFour(Transform.x, row, v128.bitselect(toX, x, free));
    setFour(Transform.y, row, v128.bitselect(toY, y, free));
  }
  return hindered;
}

function moveAmongWalls(row: i32, place: usize): void {
  const radius = load<f32>(place, RADIUS);
  const step = vector(load<f32>(place, STEP_X), load<f32>(place, STEP_Y), 0);
  const move = vector(load<f32>(place, MOVE_X), load<f32>(place, MOVE_Y), 0);
  if (!load<i32>(place, IS_UNUSUAL) && glide(row, step, move, radius, load<f32>(place, REACH))) return;
  travel(row, step, move);
  confineAfterPush(row);
}

export function moveAgents(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Collider)) continue;
    addUp(block);
    for (let rows = moveFreely(block); rows != 0; rows &= rows - 1)
      moveAmongWalls(block + <i32>ctz(rows), at(agents.block, <i32>ctz(rows)));
  }
}
