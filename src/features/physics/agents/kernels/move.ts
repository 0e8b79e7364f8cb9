// The last phase: each agent turns its sums into a move. Only those near a wall or an edge are moved one by one.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import {
  at,
  blockMayHave,
  finiteLanes,
  getFloat,
  getFour,
  getInt,
  setFloat,
  setFour,
  setLanes,
} from '../../../../core/kernels/rows';
import { Agent, agents, bounds, Collider, entities, has, Transform } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { dot as dotOfVectors, scaled, vector, xOf, yOf } from '../../movement/kernels/vectors';
import { lanesNearWalls } from '../../walls/kernels/near';
import { positionOf, setPosition } from '../../movement/kernels/columns';
import { confineAfterPush } from '../../walls/kernels/rows';
import { deflected } from '../../walls/kernels/slide';
import { BODY_SUMS, HEADER_ANY_SHOVED, MIN_RADIUS, QUANTA, STEERING_QUANTA } from './format';
import { glide } from './glide';
import { bodyOf, dot, shovesOf, times, within } from './lanes';
import { CARRIED, LEAST_PUSH, LEAST_WEIGHT, TURN_COST } from './tuning';
import { agentLanes, radiiOf } from './rows';
import { travel } from './travel';

// The columns of `agents.block`, in bytes.
const MOVE_X = 0;
const MOVE_Y = 4 * BLOCK_ROWS;
/** How far from its position the agent may touch a wall in this tick. */
const REACH = 8 * BLOCK_ROWS;
const RADIUS = 12 * BLOCK_ROWS;
/** The step that has yet to meet the walls. */
const STEP_X = 16 * BLOCK_ROWS;
const STEP_Y = 20 * BLOCK_ROWS;
/** Set if its circle has an offset, or its move leaves the bounds. */
const IS_UNUSUAL = 24 * BLOCK_ROWS;
const IS_AGENT = 28 * BLOCK_ROWS;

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
    const steering = lowHalves(highLanes(s0, s1), highLanes(s2, s3));
    const weight = f32x4.convert_i32x4_s(highHalves(highLanes(s0, s1), highLanes(s2, s3)));

    const radius = radiiOf(row);
    const lanes = v128.and(agentLanes(row), f32x4.gt(radius, f32x4.splat(<f32>MIN_RADIUS)));
    const quantum = times(radius, <f32>1 / <f32>QUANTA);
    const gain = f32x4.div(quantum, f32x4.pmax(f32x4.splat(LEAST_WEIGHT), times(weight, <f32>1 / <f32>QUANTA)));
    let pushX = f32x4.add(f32x4.mul(sumX, gain), times(getFour(Agent.pushX, row), CARRIED));
    let pushY = f32x4.add(f32x4.mul(sumY, gain), times(getFour(Agent.pushY, row), CARRIED));
    const least = times(radius, LEAST_PUSH);
    const isPushed = v128.and(
      f32x4.gt(weight, zero),
      f32x4.gt(dot(pushX, pushY, pushX, pushY), f32x4.mul(least, least)),
    );
    pushX = v128.and(pushX, isPushed);
    pushY = v128.and(pushY, isPushed);
    setLanes(Agent.pushX, row, pushX, lanes);
    setLanes(Agent.pushY, row, pushY, lanes);

    const perStep = <f32>1 / <f32>STEERING_QUANTA;
    const brake = f32x4.pmin(one, times(f32x4.convert_i32x4_s(v128.and(steering, i32x4.splat(0xffff))), perStep));
    const turn = within(times(f32x4.convert_i32x4_s(i32x4.shr_s(steering, 16)), perStep), one);
    const lost = f32x4.add(brake, f32x4.mul(f32x4.sub(one, brake), times(f32x4.abs(turn), TURN_COST)));
    // A long step has already met the walls.
    const isShort = f32x4.le(dot(stepX, stepY, stepX, stepY), f32x4.mul(radius, radius));
    const moveX = f32x4.sub(pushX, dot(stepX, stepY, lost, turn));
    const moveY = f32x4.add(pushY, f32x4.sub(f32x4.mul(stepX, turn), f32x4.mul(stepY, lost)));
    const to = at(agents.block, i);
    v128.store(to, radius, RADIUS);
    v128.store(to, v128.and(stepX, isShort), STEP_X);
    v128.store(to, v128.and(stepY, isShort), STEP_Y);
    v128.store(to, moveX, MOVE_X);
    v128.store(to, moveY, MOVE_Y);
    v128.store(to, lanes, IS_AGENT);
  }
}

/** A shoved agent moves all the way out, whatever else pushes it. It keeps only the part of its move that agrees. */
function applyShoves(block: i32): void {
  for (let i = 0; i < BLOCK_ROWS; i++) {
    const sums = shovesOf(block + i);
    const squares = <f32>load<i64>(sums, 8);
    if (squares == 0) continue;
    const sum = vector(<f32>load<i32>(sums), <f32>load<i32>(sums, 4), 0);
    const length = sqrt(dotOfVectors(sum, sum));
    v128.store(sums, i32x4.splat(0));
    if (length == 0) continue;

    const place = at(agents.block, i);
    const radius = load<f32>(place, RADIUS);
    const way = scaled(sum, 1 / length);
    // In a notch between two, the way out is longer than either is deep.
    const depth = (min(squares / length, 2 * sqrt(squares)) * radius) / <f32>QUANTA;
    const against = -dotOfVectors(vector(load<f32>(place, STEP_X), load<f32>(place, STEP_Y), 0), way);
    const out = depth > radius * LEAST_PUSH ? max(depth, min(against, 3 * depth)) : 0;
    const move = vector(load<f32>(place, MOVE_X), load<f32>(place, MOVE_Y), 0);
    const shoved = f32x4.add(move, scaled(way, max<f32>(out - dotOfVectors(move, way), 0)));
    store<f32>(place, xOf(shoved), MOVE_X);
    store<f32>(place, yOf(shoved), MOVE_Y);
    // Pressure must not build up against what holds the agent back.
    const push = deflected(vector(getFloat(Agent.pushX, block + i), getFloat(Agent.pushY, block + i), 0), way, 0);
    setFloat(Agent.pushX, block + i, xOf(push));
    setFloat(Agent.pushY, block + i, yOf(push));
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
    const moves = f32x4.pmax(f32x4.abs(v128.load(from, MOVE_X)), f32x4.abs(v128.load(from, MOVE_Y)));
    const steps = f32x4.add(f32x4.abs(v128.load(from, STEP_X)), f32x4.abs(v128.load(from, STEP_Y)));
    const reach = f32x4.add(v128.load(from, RADIUS), f32x4.pmax(moves, steps));
    const isAgent = v128.and(v128.load(from, IS_AGENT), finiteLanes(reach));
    v128.store(from, reach, REACH);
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
  const before = positionOf(row);
  if (load<i32>(place, IS_UNUSUAL) || !glide(row, step, move, radius, load<f32>(place, REACH))) {
    travel(row, step, move);
    confineAfterPush(row);
  }
  if (
    v128.any_true(f32x4.ne(step, f32x4.splat(0))) ||
    i32x4.all_true(f32x4.eq(positionOf(row), f32x4.add(before, move)))
  )
    return;

  // An agent that stands carries over only what the walls left of its push, and rests once that is too little.
  let left = f32x4.sub(positionOf(row), before);
  const size = dotOfVectors(left, left);
  const rests = size < radius * radius * LEAST_PUSH * LEAST_PUSH;
  if (rests) setPosition(row, before);
  if (rests || size > dotOfVectors(move, move)) left = f32x4.splat(0);
  setFloat(Agent.pushX, row, xOf(left));
  setFloat(Agent.pushY, row, yOf(left));
}

export function moveAgents(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Collider)) continue;
    addUp(block);
    if (getInt(agents.header, HEADER_ANY_SHOVED)) applyShoves(block);
    for (let rows = moveFreely(block); rows != 0; rows &= rows - 1)
      moveAmongWalls(block + <i32>ctz(rows), at(agents.block, <i32>ctz(rows)));
  }
}
