// Steering, four rows at a time. In most ticks a unit only heads for its aim; those that need another are left for
// plan.ts. The thread that claims a chunk owns all of its rows.
import { chunkEnd, chunkStart, getFloat, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { at, setInt, setLanes } from '../../../../core/kernels/rows';
import { entities, game, has, masksOf, MoveTo, OrderPlan, orders } from '../../../../generated/layout';
import { tilemap, Transform, Velocity } from '../../../../generated/layout';
import { ARRIVED, LOST, WALKING } from '../../navigation/kernels/format';
import { floatOf, laneMask, laneOf, radiiOf } from '../../navigation/kernels/lanes';
import { GOING, HEADER_NEW_ORDERS, MAX_SIZE, NEW_ORDER, RESTING, STRANDED, UNPLANNED } from './format';

/** A unit that gets no nearer to its aim looks for another after this many ticks, and then once in four times as many. */
const PATIENCE = 16;
/** One that gets no nearer to its spot stops after this many ticks if it is within its radius, or within three. */
const TICKS_AT_SPOT = 10;
const TICKS_BESIDE_SPOT = 45;

/** Whether it is the turn of a row, if rows take turns over `period` ticks, which is a power of two. */
// @inline
export function hasTurn(row: i32, tick: i32, period: i32): bool {
  return (((row >> 8) + tick) & (period - 1)) == 0;
}

// @inline
function cellSide(): f32 {
  return min(load<f32>(tilemap.tileWidth), load<f32>(tilemap.tileHeight));
}

/** How far a unit that has arrived may be from its spot. */
// @inline
function toleranceOf(radii: v128): v128 {
  return f32x4.pmax(radii, f32x4.splat(cellSide() / 64));
}

// @inline
function lengthsOf(x: v128, y: v128): v128 {
  return f32x4.sqrt(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)));
}

// @inline
function isIn(phases: v128, phase: i32): v128 {
  return i32x4.eq(phases, i32x4.splat(phase));
}

// @inline
function stepsOf(row: i32): v128 {
  return f32x4.mul(f32x4.pmax(f32x4.splat(0), getFour(MoveTo.speed, row)), f32x4.splat(game.dt));
}

// @inline
function aimsAtSpot(row: i32): v128 {
  const sameX = f32x4.eq(getFour(OrderPlan.aimX, row), getFour(OrderPlan.spotX, row));
  return v128.and(sameX, f32x4.eq(getFour(OrderPlan.aimY, row), getFour(OrderPlan.spotY, row)));
}

/** Whether units that have stopped are still there. One in a crowd around its spot can be moved further than its radius. */
// @inline
export function areAtRest(row: i32, radii: v128): v128 {
  const x = getFour(OrderPlan.aimX, row);
  const y = getFour(OrderPlan.aimY, row);
  const moved = lengthsOf(f32x4.sub(x, getFour(Transform.x, row)), f32x4.sub(y, getFour(Transform.y, row)));
  const apart = lengthsOf(f32x4.sub(x, getFour(OrderPlan.spotX, row)), f32x4.sub(y, getFour(OrderPlan.spotY, row)));
  const slack = v128.and(f32x4.mul(apart, f32x4.splat(0.25)), isIn(getFour(OrderPlan.phase, row), RESTING));
  return f32x4.le(moved, f32x4.add(toleranceOf(radii), slack));
}

/** Counts the ticks in which the going units have made no headway, and returns those that stop now. */
// @inline
function noteProgress(row: i32, going: v128, distances: v128, steps: v128, radii: v128): v128 {
  const stands = f32x4.eq(steps, f32x4.splat(0));
  const gains = v128.or(
    stands,
    f32x4.lt(f32x4.add(distances, f32x4.add(steps, steps)), getFour(OrderPlan.nearest, row)),
  );
  const stalled = v128.andnot(i32x4.add(getFour(OrderPlan.stalled, row), i32x4.splat(1)), gains);
  setLanes(OrderPlan.nearest, row, distances, v128.andnot(v128.and(going, gains), stands));
  setLanes(OrderPlan.stalled, row, stalled, going);

  const tolerances = toleranceOf(radii);
  const isClose = v128.and(going, f32x4.le(distances, f32x4.mul(tolerances, f32x4.splat(3))));
  if (!v128.any_true(isClose)) return isClose;
  const isWithin = f32x4.le(distances, tolerances);
  const hasLanded = f32x4.le(distances, f32x4.mul(tolerances, f32x4.splat(0.125)));
  const patience = v128.bitselect(i32x4.splat(TICKS_AT_SPOT), i32x4.splat(TICKS_BESIDE_SPOT), isWithin);
  const givesUp = v128.or(i32x4.ge_s(stalled, patience), v128.and(stands, isWithin));
  const stops = v128.and(v128.and(isClose, aimsAtSpot(row)), v128.or(hasLanded, givesUp));
  setLanes(OrderPlan.phase, row, i32x4.splat(RESTING), stops);
  setLanes(OrderPlan.aimX, row, getFour(Transform.x, row), v128.andnot(stops, isWithin));
  setLanes(OrderPlan.aimY, row, getFour(Transform.y, row), v128.andnot(stops, isWithin));
  return stops;
}

// @inline
export function steerFour(row: i32, lanes: v128, radii: v128): void {
  const zero = f32x4.splat(0);
  const dx = f32x4.sub(getFour(OrderPlan.aimX, row), getFour(Transform.x, row));
  const dy = f32x4.sub(getFour(OrderPlan.aimY, row), getFour(Transform.y, row));
  const distances = lengthsOf(dx, dy);
  const steps = stepsOf(row);
  let going = v128.and(lanes, isIn(getFour(OrderPlan.phase, row), GOING));
  going = v128.andnot(going, noteProgress(row, going, distances, steps, radii));
  going = v128.and(going, f32x4.gt(distances, zero));

  // A turn of less than a right angle is spread over half of the unit's radius.
  const vx = getFour(Velocity.x, row);
  const vy = getFour(Velocity.y, row);
  const goesOn = f32x4.gt(f32x4.add(f32x4.mul(vx, dx), f32x4.mul(vy, dy)), zero);
  const lag = f32x4.div(f32x4.mul(radii, f32x4.mul(distances, f32x4.splat(0.5))), f32x4.mul(steps, lengthsOf(vx, vy)));
  const eases = v128.and(goesOn, f32x4.gt(distances, f32x4.add(radii, steps)));
  // Solids do not step around each other, so one that has long been held up veers to its right now and then.
  const isSolid = matchFour(getFour(masksOf.Solid, row), has.Solid, 0);
  const veers = v128.and(isSolid, matchFour(getFour(OrderPlan.stalled, row), 3 * PATIENCE, 0));
  const wayX = f32x4.sub(f32x4.add(dx, v128.and(f32x4.mul(vx, lag), eases)), v128.and(dy, veers));
  const wayY = f32x4.add(f32x4.add(dy, v128.and(f32x4.mul(vy, lag), eases)), v128.and(dx, veers));
  // The last step lands on the aim.
  const rates = f32x4.div(f32x4.pmin(steps, distances), f32x4.mul(lengthsOf(wayX, wayY), f32x4.splat(game.dt)));
  going = v128.and(going, f32x4.gt(rates, zero));
  setLanes(Velocity.x, row, v128.and(f32x4.mul(wayX, rates), going), lanes);
  setLanes(Velocity.y, row, v128.and(f32x4.mul(wayY, rates), going), lanes);

  const phases = getFour(OrderPlan.phase, row);
  const unlessResting = v128.bitselect(i32x4.splat(LOST), i32x4.splat(WALKING), isIn(phases, STRANDED));
  setLanes(MoveTo.state, row, v128.bitselect(i32x4.splat(ARRIVED), unlessResting, isIn(phases, RESTING)), lanes);
}

/** The units that have come to their turning point, have been pushed off their line or their rest, or are stuck. */
// @inline
function needAnotherAim(row: i32, phases: v128, radii: v128): v128 {
  const cell = f32x4.splat(cellSide());
  const dx = f32x4.sub(getFour(OrderPlan.aimX, row), getFour(Transform.x, row));
  const dy = f32x4.sub(getFour(OrderPlan.aimY, row), getFour(Transform.y, row));
  const distances = lengthsOf(dx, dy);
  const steps = stepsOf(row);
  const lineX = getFour(OrderPlan.lineX, row);
  const lineY = getFour(OrderPlan.lineY, row);
  const aside = f32x4.abs(f32x4.sub(f32x4.mul(dx, lineY), f32x4.mul(dy, lineX)));
  const past = f32x4.neg(f32x4.add(f32x4.mul(dx, lineX), f32x4.mul(dy, lineY)));
  const back = f32x4.sub(distances, getFour(OrderPlan.nearest, row));
  const isOnLine = f32x4.le(f32x4.pmax(back, f32x4.pmax(aside, past)), f32x4.pmax(cell, radii));
  const turns = v128.andnot(f32x4.le(distances, f32x4.pmax(steps, getFour(OrderPlan.turnAt, row))), aimsAtSpot(row));
  const isStuck = i32x4.eq(
    v128.and(getFour(OrderPlan.stalled, row), i32x4.splat(4 * PATIENCE - 1)),
    i32x4.splat(PATIENCE),
  );
  const ifGoing = v128.and(v128.or(v128.not(isOnLine), v128.or(turns, isStuck)), f32x4.gt(steps, f32x4.splat(0)));
  const going = isIn(phases, GOING);
  return i32x4.all_true(going) ? ifGoing : v128.bitselect(ifGoing, v128.not(areAtRest(row, radii)), going);
}

/** The units among `lanes` that are about to walk into a wall. */
function headIntoWalls(row: i32, lanes: v128, radii: v128): v128 {
  let found = i32x4.splat(0);
  for (let left = i32x4.bitmask(lanes); left != 0; left &= left - 1) {
    const unit = row + ctz(left);
    const ahead = floatOf(f32x4.add(radii, stepsOf(row)), ctz(left));
    const x = getFloat(Transform.x, unit) + ahead * getFloat(OrderPlan.lineX, unit) - load<f32>(tilemap.x);
    const y = getFloat(Transform.y, unit) + ahead * getFloat(OrderPlan.lineY, unit) - load<f32>(tilemap.y);
    const column = floor(x / load<f32>(tilemap.tileWidth));
    const line = floor(y / load<f32>(tilemap.tileHeight));
    const width = load<i32>(tilemap.width);
    if (!(min(column, line) >= 0 && column < <f32>width && line < <f32>load<i32>(tilemap.height))) continue;
    if (load<u8>(tilemap.walls + <i32>line * width + <i32>column) != 0) found = v128.or(found, laneMask(ctz(left)));
  }
  return found;
}

function markDue(row: i32, lanes: v128, isNew: v128, radii: v128): void {
  const widths = f32x4.ceil(f32x4.sub(f32x4.mul(radii, f32x4.splat(2 / cellSide())), f32x4.splat(0.00001)));
  const sizes = i32x4.trunc_sat_f32x4_s(f32x4.pmin(f32x4.splat(<f32>MAX_SIZE), f32x4.pmax(f32x4.splat(1), widths)));
  setLanes(orders.due, row, v128.or(sizes, v128.and(isNew, i32x4.splat(NEW_ORDER))), lanes);
  for (let left = i32x4.bitmask(lanes); left != 0; left &= left - 1) {
    const size = laneOf(sizes, ctz(left));
    if (getInt(orders.header, size) == 0) setInt(orders.header, size, 1);
  }
}

/** After a change to the map, the units take turns over `period` ticks to look at it. */
export function steerUnits(item: i32, rowCount: i32, tick: i32, period: i32): void {
  const revision = i32x4.splat(load<i32>(tilemap.revision));
  let newOrders = 0;
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    let lanes = matchFour(getFour(masksOf.MoveTo, row), has.MoveTo, 0);
    lanes = v128.and(lanes, matchFour(getFour(masksOf.OrderPlan, row), has.OrderPlan, 0));
    lanes = v128.and(
      lanes,
      matchFour(getFour(entities.masks, row), has.Transform | has.Velocity, has.Static | has.Child),
    );
    if (!v128.any_true(lanes)) continue;
    const radii = radiiOf(row);
    const phases = getFour(OrderPlan.phase, row);
    const movedX = i32x4.ne(getFour(MoveTo.x, row), getFour(OrderPlan.placeX, row));
    const movedY = i32x4.ne(getFour(MoveTo.y, row), getFour(OrderPlan.placeY, row));
    const isNew = v128.and(lanes, v128.or(isIn(phases, UNPLANNED), v128.or(movedX, movedY)));
    const hasGrown = f32x4.ne(getFour(OrderPlan.radius, row), radii);
    let isStale = v128.and(lanes, v128.or(hasGrown, i32x4.ne(getFour(OrderPlan.revision, row), revision)));
    if (v128.any_true(isStale) && !hasTurn(row, tick, period)) {
      isStale = headIntoWalls(row, v128.and(isStale, isIn(phases, GOING)), radii);
    }
    const due = v128.or(v128.or(isNew, isStale), v128.and(lanes, needAnotherAim(row, phases, radii)));
    if (v128.any_true(due)) markDue(row, due, isNew, radii);
    newOrders += popcnt(i32x4.bitmask(isNew));
    steerFour(row, v128.andnot(lanes, due), radii);
  }
  atomic.add<i32>(at(orders.header, HEADER_NEW_ORDERS), newOrders);
}
