// Settling, around what settling.ts does with the spatial queries. No walker may see another settle in the same tick, so
// each first gets a verdict, and they all act on those in a second phase.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { at, chunkEnd, chunkStart, getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { contacts, entities, Goal, has, masksOf, Navigate, navigation } from '../../../../generated/layout';
import { Transform, Velocity, WorldTransform } from '../../../../generated/layout';
import { cellAt, copyAt, costOf, distanceOf, Field, gridX, gridY, lengthOf, shownCopy } from './field';
import { ARRIVED, BLOCKED, PASS_RIGHT, SETTLE_PERIOD, STOP, VERDICT_BITS, WALKING } from './format';
import { goalAt } from './goals';
import { floatOf, radiiOf } from './lanes';

const AREA_SCALE: f32 = 65536;
/** The share of the plane that equal circles can cover. */
const TIGHTEST_PACKING: f32 = 0.907;

// @inline
function isGoalOf(row: i32, field: i32): bool {
  return (getInt(masksOf.Goal, row) & has.Goal) != 0 && getInt(Goal.field, row) == field;
}

// @inline
function navigates(row: i32, state: i32): bool {
  return getInt(Navigate.state, row) == state && (getInt(masksOf.Navigate, row) & has.Navigate) != 0;
}

// @inline
function maySettle(row: i32): bool {
  return getInt(Navigate.settle, row) != 0 && navigates(row, WALKING);
}

/** The most by which the distance at a cell's corner can differ from that at the edge of a walker in the cell. */
// @inline
function leewayOf(field: Field, cell: i32, radius: f32): f32 {
  const cost = costOf(field, cell);
  return (cost == BLOCKED ? <f32>1 : <f32>cost) * (field.tileWidth + field.tileHeight + radius * 3);
}

/** Where the squared radii of the walkers that have settled at the same goal as this one are summed, or 0. */
function crowdAreaOf(field: Field, row: i32): usize {
  const goal = goalAt(field, getFloat(Navigate.goalX, row), getFloat(Navigate.goalY, row));
  return goal < 0 ? 0 : navigation.crowdAreas + <usize>(8 * (getInt(Navigate.field, row) * navigation.maxGoals + goal));
}

/** Adds this thread's running sum to its crowd's area. Whole numbers give the same total in any order. */
export function flushArrivals(): void {
  const area = <usize>load<i64>(navigation.arrivals);
  if (area != 0) atomic.add<i64>(area, load<i64>(navigation.arrivals, 8));
  v128.store(navigation.arrivals, i32x4.splat(0));
}

/** Counts a walker that has arrived in its crowd's area, and raises its field's `navigation.crowdReach` to cover it. */
export function noteArrival(field: Field, row: i32, cell: i32, radius: f32): void {
  const area = crowdAreaOf(field, row);
  if (area != <usize>load<i64>(navigation.arrivals)) flushArrivals();
  const cells = radius / field.tileWidth;
  store<i64>(navigation.arrivals, <i64>area);
  store<i64>(navigation.arrivals, load<i64>(navigation.arrivals, 8) + <i64>(cells * cells * AREA_SCALE), 8);
  // Distances are not negative, so their bits compare as they do.
  const reach = reinterpret<i32>(distanceOf(field, cell) + leewayOf(field, cell, radius));
  const word = at(navigation.crowdReach, getInt(Navigate.field, row));
  for (let known = load<i32>(word); known < reach;) known = atomic.cmpxchg<i32>(word, known, reach);
}

/** The radius of the tightest disc that would hold the crowd in which a walker has arrived. */
export function packedRadius(row: i32): f32 {
  const field = copyAt(shownCopy(getInt(Navigate.field, row)));
  const area = crowdAreaOf(field, row);
  return area == 0 ? 0 : field.tileWidth * sqrt<f32>(<f32>load<i64>(area) / AREA_SCALE / TIGHTEST_PACKING);
}

/** Lists the walkers of a chunk whose turn it is, and that are near enough to touch a goal or one that has arrived. */
export function listCandidates(item: i32, rowCount: i32, tick: i32): i32 {
  let count = 0;
  for (
    let first = chunkStart(item) + 16 * (tick % SETTLE_PERIOD);
    first < chunkEnd(item, rowCount);
    first += 16 * SETTLE_PERIOD
  ) {
    for (let row = first; row < first + 16; row++) {
      const number = getInt(Navigate.field, row);
      if (!maySettle(row) || <u32>number >= <u32>navigation.fields || shownCopy(number) < 0) continue;
      const mask = getInt(entities.masks, row) & (has.Transform | has.Velocity | has.Collider | has.Static | has.Child);
      const x = getFloat(Transform.x, row);
      const y = getFloat(Transform.y, row);
      const radius = floatOf(radiiOf(row & ~3), row & 3);
      if (mask != (has.Transform | has.Velocity | has.Collider) || !isFinite((abs(x) + abs(y) + radius) * 32)) continue;
      const field = copyAt(shownCopy(number));
      const cell = cellAt(field, <i32>gridX(field, x), <i32>gridY(field, y));
      const reach = getFloat(navigation.crowdReach, number);
      if (reach == 0 || distanceOf(field, cell) - leewayOf(field, cell, radius) > reach) continue;
      setInt(navigation.candidates, count, row);
      setFloat(navigation.candidateRadii, count++, radius);
    }
  }
  return count;
}

// @inline
function touch(row: i32, other: i32): void {
  if (!maySettle(row)) return;
  const field = getInt(Navigate.field, row);
  const stops = isGoalOf(other, field) || (navigates(other, ARRIVED) && getInt(Navigate.field, other) == field);
  if (stops) setInt(navigation.verdicts, row, max(getInt(navigation.verdicts, row), STOP | (other << VERDICT_BITS)));
}

/** Before rules 3, any contact with a goal or with a walker that had arrived stopped a walker. The highest row won. */
export function stopAtContacts(contactCount: i32): void {
  for (let contact = 0; contact < contactCount; contact++) {
    const a = getInt(contacts.rowA, contact) & ROW_MASK;
    const b = getInt(contacts.rowB, contact) & ROW_MASK;
    touch(a, b);
    touch(b, a);
  }
}

function settle(row: i32, other: i32): void {
  const isGoal = isGoalOf(other, getInt(Navigate.field, row));
  const isChild = (getInt(entities.masks, other) & has.Child) != 0;
  setFloat(Navigate.goalX, row, getFloat(!isGoal ? Navigate.goalX : isChild ? WorldTransform.x : Transform.x, other));
  setFloat(Navigate.goalY, row, getFloat(!isGoal ? Navigate.goalY : isChild ? WorldTransform.y : Transform.y, other));
  setInt(Navigate.state, row, ARRIVED);
  setFloat(Velocity.x, row, 0);
  setFloat(Velocity.y, row, 0);
}

/** Sends a walker along the edge of the crowd that `other` belongs to. Steering then eases it back toward the goal. */
function stepAside(row: i32, other: i32, side: f32): void {
  const dx = getFloat(Navigate.goalX, other) - getFloat(Transform.x, row);
  const dy = getFloat(Navigate.goalY, other) - getFloat(Transform.y, row);
  const rate = (side * getFloat(Navigate.speed, row)) / (lengthOf(dx, dy) + 0.001);
  setFloat(Velocity.x, row, -dy * rate);
  setFloat(Velocity.y, row, dx * rate);
}

export function settleWalkers(item: i32, rowCount: i32): void {
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row++) {
    const verdict = getInt(navigation.verdicts, row);
    if (verdict == 0) continue;
    const action = verdict & ((1 << VERDICT_BITS) - 1);
    if (action == STOP) settle(row, verdict >> VERDICT_BITS);
    else stepAside(row, verdict >> VERDICT_BITS, action == PASS_RIGHT ? 1 : -1);
    setInt(navigation.verdicts, row, 0);
  }
}
