// Turns the sums of a block of agents into their moves.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { at, getFloat, getFour, matchFour, setFloat, setLanes } from '../../../../core/kernels/rows';
import { AgentPush, agents, entities } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { dot, dots, scaled, vector, xOf, yOf } from '../../movement/kernels/vectors';
import { deflected } from '../../walls/kernels/slide';
import { IS_AGENT, MOVE_X, MOVE_Y, RADIUS, STEP_X, STEP_Y } from './block';
import { BODY_SUMS, MIN_RADIUS, QUANTA, STEERING_QUANTA } from './format';
import { within } from './lanes';
import { agentLanes, bodyOf, radiiOf, shovesOf } from './rows';
import { CARRIED, LEAST_PUSH, LEAST_WEIGHT, MOST_PUSH, TURN_COST } from './tuning';

/** Only agents with the mask bits `required` are to be moved. */
export function readAgents(block: i32, required: i32): void {
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const radius = radiiOf(block + i);
    const lanes = v128.and(agentLanes(block + i), matchFour(getFour(entities.masks, block + i), required, 0));
    v128.store(at(agents.block, i), v128.and(lanes, f32x4.gt(radius, f32x4.splat(<f32>MIN_RADIUS))), IS_AGENT);
    v128.store(at(agents.block, i), radius, RADIUS);
  }
}

/** Each move starts as the agent's push, which is also kept for the next tick. */
export function applyPushes(block: i32): void {
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const place = at(agents.block, i);
    const body = bodyOf(block + i);
    const first = v128.load(body, BODY_SUMS);
    const second = v128.load(body, 32 + BODY_SUMS);
    const third = v128.load(body, 64 + BODY_SUMS);
    const fourth = v128.load(body, 96 + BODY_SUMS);
    const sumX = f32x4.convert_i32x4_s(lowHalves(lowLanes(first, second), lowLanes(third, fourth)));
    const sumY = f32x4.convert_i32x4_s(highHalves(lowLanes(first, second), lowLanes(third, fourth)));
    const weight = f32x4.convert_i32x4_s(highHalves(highLanes(first, second), highLanes(third, fourth)));

    const radius = v128.load(place, RADIUS);
    const gain = f32x4.div(radius, f32x4.pmax(f32x4.splat(LEAST_WEIGHT * <f32>QUANTA), weight));
    const x = f32x4.add(f32x4.mul(sumX, gain), scaled(getFour(AgentPush.x, block + i), CARRIED));
    const y = f32x4.add(f32x4.mul(sumY, gain), scaled(getFour(AgentPush.y, block + i), CARRIED));
    const least = scaled(radius, LEAST_PUSH);
    const isPushed = v128.and(f32x4.gt(weight, f32x4.splat(0)), f32x4.gt(dots(x, y, x, y), f32x4.mul(least, least)));
    const longest = f32x4.pmax(f32x4.abs(x), f32x4.abs(y));
    const kept = f32x4.pmin(f32x4.splat(1), f32x4.div(scaled(radius, MOST_PUSH), longest));
    const pushX = v128.and(f32x4.mul(x, kept), isPushed);
    const pushY = v128.and(f32x4.mul(y, kept), isPushed);
    v128.store(place, pushX, MOVE_X);
    v128.store(place, pushY, MOVE_Y);
    setLanes(AgentPush.x, block + i, pushX, v128.load(place, IS_AGENT));
    setLanes(AgentPush.y, block + i, pushY, v128.load(place, IS_AGENT));
  }
}

// @inline
function isAbove(words: v128, limit: i32): v128 {
  return i32x4.gt_u(words, i32x4.splat(limit));
}

/** An agent gives up a share of its step to brake and to turn, and goes sideways by another. */
export function applySteering(block: i32): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  const perStep = <f32>1 / <f32>STEERING_QUANTA;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const place = at(agents.block, i);
    const body = bodyOf(block + i);
    const front = lowLanes(v128.load(body), v128.load(body, 32));
    const back = lowLanes(v128.load(body, 64), v128.load(body, 96));
    const x = lowHalves(front, back);
    const y = highHalves(front, back);
    const steering = lowHalves(
      highLanes(v128.load(body, BODY_SUMS), v128.load(body, 32 + BODY_SUMS)),
      highLanes(v128.load(body, 64 + BODY_SUMS), v128.load(body, 96 + BODY_SUMS)),
    );
    const brake = f32x4.pmin(one, scaled(f32x4.convert_i32x4_s(v128.and(steering, i32x4.splat(0xffff))), perStep));
    const turn = within(scaled(f32x4.convert_i32x4_s(i32x4.shr_s(steering, 16)), perStep), one);
    const lost = f32x4.add(brake, f32x4.mul(f32x4.sub(one, brake), scaled(f32x4.abs(turn), TURN_COST)));
    v128.store(place, f32x4.sub(v128.load(place, MOVE_X), dots(x, y, lost, turn)), MOVE_X);
    v128.store(place, f32x4.add(v128.load(place, MOVE_Y), f32x4.sub(f32x4.mul(x, turn), f32x4.mul(y, lost))), MOVE_Y);

    const stands = f32x4.eq(v128.or(x, y), zero);
    const drive = i32x4.add(i32x4.add(isAbove(steering, 0xff), isAbove(steering, 0xffff)), isAbove(steering, 0xffffff));
    setLanes(AgentPush.drive, block + i, v128.and(i32x4.neg(drive), stands), v128.load(place, IS_AGENT));

    const isShort = f32x4.le(dots(x, y, x, y), f32x4.mul(v128.load(place, RADIUS), v128.load(place, RADIUS)));
    v128.store(place, v128.and(x, isShort), STEP_X);
    v128.store(place, v128.and(y, isShort), STEP_Y);
  }
}

/** A shoved agent moves all the way out, whatever else pushes it. It keeps only the part of its move that agrees. */
function applyShove(row: i32, place: usize, sum: v128, squares: f32): void {
  const length = sqrt(dot(sum, sum));
  if (length == 0 || !load<i32>(place, IS_AGENT)) return;
  const radius = load<f32>(place, RADIUS);
  const way = scaled(sum, 1 / length);
  // In a notch between two, the way out is longer than either is deep.
  const depth = (min(squares / length, 2 * sqrt(squares)) * radius) / <f32>QUANTA;
  // One that walks into the shove loses that part of its step, or it could work its way through.
  const against = -dot(vector(load<f32>(place, STEP_X), load<f32>(place, STEP_Y), 0), way);
  const out = depth > radius * LEAST_PUSH ? max(depth, min(against, 3 * depth)) : 0;
  const move = vector(load<f32>(place, MOVE_X), load<f32>(place, MOVE_Y), 0);
  const shoved = f32x4.add(move, scaled(way, max<f32>(out - dot(move, way), 0)));
  store<f32>(place, xOf(shoved), MOVE_X);
  store<f32>(place, yOf(shoved), MOVE_Y);

  // Pressure must not build up against what holds the agent back.
  const push = deflected(vector(getFloat(AgentPush.x, row), getFloat(AgentPush.y, row), 0), way, 0);
  setFloat(AgentPush.x, row, xOf(push));
  setFloat(AgentPush.y, row, yOf(push));
}

export function applyShoves(block: i32): void {
  for (let i = 0; i < BLOCK_ROWS; i++) {
    const sums = shovesOf(block + i);
    const squares = load<i64>(sums, 8);
    if (squares == 0) continue;
    applyShove(block + i, at(agents.block, i), vector(<f32>load<i32>(sums), <f32>load<i32>(sums, 4), 0), <f32>squares);
    v128.store(sums, i32x4.splat(0));
  }
}
