// One tick of agents on open ground, the slow way: every pair, in float64, with no grid and no rounding of sums.
import * as tuning from '../../src/features/physics/agents/kernels/tuning.ts';

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const length = (a) => Math.hypot(...a);
const plus = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const ZERO = [0, 0];

const longest = (a) => Math.max(...a.map(Math.abs));
const driveOf = ({ step, drive }) => (length(step) > 0 ? 4 : drive);

function weightOf(one, other) {
  if (driveOf(one) >= driveOf(other)) return one.mass;
  if (one.team === other.team) return length(other.step) > 0 ? one.mass * tuning.MAKE_WAY : one.mass;
  return other.mass < tuning.MUCH_HEAVIER * one.mass ? 1e30 : one.mass;
}

function sumsOf(one, all) {
  const sums = { push: ZERO, weight: 0, brake: 0, turn: 0, shove: ZERO, squares: 0, neighbours: 0, drive: 0 };
  for (const other of all) {
    const offset = plus(other.at, one.at, -1);
    const depth = one.radius + other.radius - length(offset);
    if (other === one || depth <= 0) continue;
    const normal = plus(ZERO, offset, 1 / length(offset));
    const share = weightOf(other, one) / (weightOf(other, one) + weightOf(one, other));
    const relative = plus(one.step, other.step, -1);
    const opposed = dot(one.step, other.step) < tuning.OPPOSED * length(one.step) * length(other.step);
    const squeezes = opposed && one.team === other.team && Math.max(share, 1 - share) <= tuning.SHOVED;
    const felt = squeezes ? Math.min(depth, tuning.SQUEEZE * longest(relative)) : depth;
    const push = Math.min(felt, 8 * one.radius) * share;
    const ahead = Math.max(0, (share * dot(normal, one.step)) / dot(one.step, one.step)) || 0;
    const closing = Math.max(0, dot(normal, relative));
    const across = normal[0] * relative[1] - normal[1] * relative[0] + tuning.KEEP_RIGHT * closing;
    sums.neighbours++;
    if (length(one.step) === 0 && one.team === other.team) sums.drive = Math.max(sums.drive, driveOf(other) - 1);
    sums.weight += share;
    sums.turn += Math.min(1, ahead * closing * tuning.SIDESTEP) * (across < 0 ? -1 : 1);
    if (share > tuning.SHOVED) {
      sums.shove = plus(sums.shove, normal, -push);
      sums.squares += push * push;
    } else {
      sums.push = plus(sums.push, normal, -push);
      if (!squeezes) sums.brake += Math.min(1, ahead * depth * tuning.BRAKE);
    }
  }
  return sums;
}

/** Each agent has `at` after its `step`, and `push`, `drive`, `radius`, `mass` and `team`. Gives each one's place, drive and neighbours. */
export function twinTick(all) {
  return all.map((one) => {
    const sums = sumsOf(one, all);
    let push = plus(plus(ZERO, one.push, tuning.CARRIED), sums.push, 1 / Math.max(tuning.LEAST_WEIGHT, sums.weight));
    if (sums.weight < 1e-4 || length(push) <= tuning.LEAST_PUSH * one.radius) push = ZERO;
    push = plus(ZERO, push, Math.min(1, (tuning.MOST_PUSH * one.radius) / longest(push)));
    const [brake, turn] = [Math.min(sums.brake, 1), clamp(sums.turn, -1, 1)];
    const lost = brake + (1 - brake) * Math.abs(turn) * tuning.TURN_COST;
    let move = plus(plus(push, one.step, -lost), [-one.step[1], one.step[0]], turn);
    // The engine rounds each pair's share of the sums.
    let rounding = 0.004 * (1 + sums.neighbours) + 0.003 * one.radius;
    if (length(sums.shove) > 0) {
      // That blurs the direction of a slight shove.
      rounding += (length(move) * one.radius) / (4096 * length(sums.shove));
      const way = plus(ZERO, sums.shove, 1 / length(sums.shove));
      const depth = Math.min(sums.squares / length(sums.shove), 2 * Math.sqrt(sums.squares));
      const against = length(one.step) <= one.radius ? -dot(one.step, way) : 0;
      const out = depth > tuning.LEAST_PUSH * one.radius ? Math.max(depth, Math.min(against, 3 * depth)) : 0;
      move = plus(move, way, Math.max(out - dot(move, way), 0));
    }
    return { at: plus(one.at, move), neighbours: sums.neighbours, drive: sums.drive, rounding };
  });
}
