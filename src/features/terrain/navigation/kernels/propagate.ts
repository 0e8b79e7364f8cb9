// Distances spread out from the goals as in Dijkstra's algorithm, but a way may cross a cell at any angle: it leaves
// by a far edge, along which the distance is interpolated (Tsitsiklis 1995). One thread works on a field.
import { at, getInt, setInt } from '../../../../core/kernels/rows';
import { navigation } from '../../../../generated/layout';
import { packLanes } from '../../../physics/collision/kernels/lanes';
import { copyAt, Field, lengthOf } from './field';
import { BLOCKED, GOAL_WORK } from './format';
import { startFrom } from './goals';
import { queueStarts, takeBatch, takeOffers } from './queue';

/**
 * What a corner adds to the distance of its neighbour, which is `along` away, by way of a cell of this `cost`. The cell's
 * far edge runs `across` from that neighbour, and the distance falls along it at the rate `drop`.
 * `sine` is `across` over the cell's diagonal. Each lane is one such triangle.
 */
// @inline
export function stepsOver(cost: v128, drop: v128, along: v128, across: v128, sine: v128): v128 {
  const slope = f32x4.pmin(f32x4.pmax(f32x4.splat(0), drop), cost);
  // At any steeper slope the way goes through the edge's far corner.
  const bounded = f32x4.pmin(slope, f32x4.mul(cost, sine));
  const slanted = f32x4.mul(along, f32x4.sqrt(f32x4.sub(f32x4.mul(cost, cost), f32x4.mul(bounded, bounded))));
  return f32x4.sub(slanted, f32x4.mul(f32x4.sub(slope, bounded), across));
}

/** The costs of the cells around a corner: above left, above right, below left, below right. */
// @inline
function costsAround(below: usize, stride: i32): v128 {
  const bytes = v128.load16_lane(below - 1, v128.load16_splat(below - 1 - stride), 1);
  const costs = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes));
  return v128.bitselect(f32x4.splat(Infinity), f32x4.convert_i32x4_s(costs), i32x4.eq(costs, i32x4.splat(BLOCKED)));
}

/** The distances of a corner's neighbours: left, right, above, below. */
// @inline
function distancesAround(own: usize, stride: i32): v128 {
  const sides = v128.load32_lane(own + 4, v128.load32_zero(own - 4), 1);
  return v128.load32_lane(own + stride * 4, v128.load32_lane(own - stride * 4, sides, 2), 3);
}

/** Lists what the batch's corners offer their neighbours, and returns how many offers there are. */
function makeOffers(field: Field, count: i32): i32 {
  const stride = field.stride;
  const distances = field.distances;
  const cells = field.costs;
  const along = f32x4(field.tileWidth, field.tileWidth, field.tileHeight, field.tileHeight);
  const across = f32x4.shuffle(along, along, 2, 3, 0, 1);
  const perAcross = f32x4.div(f32x4.splat(1), across);
  const sine = f32x4.div(across, f32x4.splat(lengthOf(field.tileWidth, field.tileHeight)));
  const toNeighbours = i32x4(-1, 1, -stride, stride);
  let offers = 0;
  for (let i = 0; i < count; i++) {
    const corner = getInt(navigation.batch, i);
    const own = v128.load32_splat(at(distances, corner));
    const known = distancesAround(at(distances, corner), stride);
    const drops = f32x4.sub(own, known);
    const costs = costsAround(cells + corner, stride);
    // Each neighbour can be reached over the cell on either side of the edge to it.
    const firstSlopes = f32x4.mul(f32x4.shuffle(drops, drops, 2, 2, 0, 0), perAcross);
    const secondSlopes = f32x4.mul(f32x4.shuffle(drops, drops, 3, 3, 1, 1), perAcross);
    const steps = f32x4.pmin(
      stepsOver(f32x4.shuffle(costs, costs, 0, 1, 0, 2), firstSlopes, along, across, sine),
      stepsOver(f32x4.shuffle(costs, costs, 2, 3, 1, 3), secondSlopes, along, across, sine),
    );
    const offered = f32x4.add(own, steps);
    const lanes = i32x4.bitmask(f32x4.lt(offered, known));
    packLanes(at(navigation.offeredCorners, offers), i32x4.add(i32x4.splat(corner), toNeighbours), lanes);
    packLanes(at(navigation.offeredDistances, offers), offered, lanes);
    offers += popcnt(lanes);
  }
  return offers;
}

/** Does this much work on a copy, counted in corners, and returns whether it is finished. */
export function advanceField(copy: i32, budget: i32): bool {
  const field = copyAt(copy);
  for (; field.goalsDone < field.goalCount && budget > 0; budget -= GOAL_WORK) {
    startFrom(field, field.goalsDone++);
    if (field.goalsDone == field.goalCount) queueStarts(field);
  }
  // Offers are made for a batch and then taken, so that no loop has a branch that waits for the arithmetic.
  while (budget > 0 && field.pagesInUse > 0) {
    const count = takeBatch(field);
    takeOffers(field, makeOffers(field, count));
    budget -= count;
  }
  return field.goalsDone == field.goalCount && field.pagesInUse == 0;
}

/** A work item is a copy and its budget. It leaves a budget of 0 if the copy is finished. */
export function advanceFields(item: i32): void {
  const isFinished = advanceField(getInt(navigation.work, 2 * item), getInt(navigation.work, 2 * item + 1));
  if (isFinished) setInt(navigation.work, 2 * item + 1, 0);
}
