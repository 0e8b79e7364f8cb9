// Solving a chain exactly, whatever its masses.
//
// Subtract from each member's position the length of the chain before it. No two members overlap if these values never
// decrease along the chain. Likewise, no two approach each other if their velocities never decrease. The smallest
// change that orders such values is an isotonic regression: neighbours that are out of order form a pool, and all
// get the pool's mean, weighted by mass.
import { getFloat } from '../../../../core/kernels/rows';
import { Solid, solids } from '../../../../generated/layout';
import { along, axisOf, FLOAT_EPSILON, onAxis } from '../../movement/kernels/vectors';
import { Mover } from '../../walls/kernels/mover';
import { moverOf } from '../../walls/kernels/rows';
import { findFirstWall } from '../../walls/kernels/slide';
import { bodyHalves, bodyInverseMass, bodyOf, positionAt, velocityAt } from './body';
import { MEMBER_NUMBERS } from './format';

/** Bouncing members trade impulses for at most this many sweeps. */
const MAX_SWEEPS = 64;
const APART: f64 = -1;

// A member's numbers.
const ROW = 0;
const INVERSE_MASS = 1;
/** What is being solved for, and the limits that walls set to it. */
const VALUE = 2;
const LOW = 3;
const HIGH = 4;
const LOW_BOUNCE = 5;
const HIGH_BOUNCE = 6;
/** The bounce between this member and the one before it, or APART if they do not touch. */
const LINK = 7;
/** The length of the chain before this member's centre. */
const OFFSET = 8;
/** The pool that ends with this member. */
const POOL_FIRST = 9;
const POOL_MASS = 10;
const POOL_MOMENT = 11;
const POOL_LOW = 12;
const POOL_HIGH = 13;
const POOL_VALUE = 14;

// @inline
function get(member: i32, field: i32): f64 {
  return load<f64>(solids.chain + ((member * MEMBER_NUMBERS + field) << 3));
}

// @inline
function set(member: i32, field: i32, value: f64): void {
  store<f64>(solids.chain + ((member * MEMBER_NUMBERS + field) << 3), value);
}

// @inline
function bodyOfMember(member: i32): usize {
  return bodyOf(<i32>get(member, ROW));
}

// @inline
function bounceOf(member: i32): f32 {
  return getFloat(Solid.bounce, <i32>get(member, ROW));
}

// @inline
export function addMember(member: i32, row: i32): void {
  set(member, ROW, row);
}

/** Pools the values. Returns false, and changes none, if the chain does not fit between its walls. */
function pool(count: i32): bool {
  for (let last = 0; last < count; last++) {
    const isFixed = get(last, INVERSE_MASS) == 0;
    let first = last;
    let value = get(last, VALUE);
    let mass = isFixed ? 1 : 1 / get(last, INVERSE_MASS);
    let moment = mass * value;
    let low = isFixed ? value : get(last, LOW);
    let high = isFixed ? value : get(last, HIGH);
    value = min(max(value, low), high);
    while (first > 0 && get(first, LINK) != APART && get(first - 1, POOL_VALUE) > value) {
      mass += get(first - 1, POOL_MASS);
      moment += get(first - 1, POOL_MOMENT);
      low = max(low, get(first - 1, POOL_LOW));
      high = min(high, get(first - 1, POOL_HIGH));
      value = min(max(moment / mass, low), high);
      first = <i32>get(first - 1, POOL_FIRST);
    }
    if (!(low <= high)) return false;
    set(last, POOL_FIRST, first);
    set(last, POOL_MASS, mass);
    set(last, POOL_MOMENT, moment);
    set(last, POOL_LOW, low);
    set(last, POOL_HIGH, high);
    set(last, POOL_VALUE, value);
  }
  for (let last = count - 1; last >= 0; last = <i32>get(last, POOL_FIRST) - 1) {
    for (let member = <i32>get(last, POOL_FIRST); member <= last; member++) set(member, VALUE, get(last, POOL_VALUE));
  }
  return true;
}

/** Notes where a wall within `reach` would stop a member. */
function findLimit(member: i32, mover: Mover, axis: i32, side: f32, reach: f32): void {
  const meetsWall = findFirstWall(mover, f32x4.add(mover.centre, onAxis(axis, side * reach))) < 1;
  const limit: f64 = meetsWall && axisOf(mover.hitNormal) == axis ? mover.hitSurface : side * Infinity;
  // A member that a wall already squeezes stays where it is.
  const here: f64 = along(mover.centre, axis);
  set(member, side < 0 ? LOW : HIGH, (side < 0 ? min(limit, here) : max(limit, here)) - get(member, OFFSET));
  set(member, side < 0 ? LOW_BOUNCE : HIGH_BOUNCE, mover.hitBounce);
}

function readPositions(count: i32, axis: i32): void {
  let length: f64 = 0;
  for (let member = 0; member < count; member++) {
    const body = bodyOfMember(member);
    const half = along(bodyHalves(body), axis);
    set(member, OFFSET, length + half);
    length += 2 * half;
    set(member, VALUE, load<f32>(positionAt(body, axis)) - get(member, OFFSET));
    set(member, INVERSE_MASS, bodyInverseMass(body));
    set(member, LINK, 0);
    const mover = moverOf(<i32>get(member, ROW), 2 * half);
    findLimit(member, mover, axis, -1, 2 * half);
    findLimit(member, mover, axis, 1, 2 * half);
  }
}

/** Writes the positions, and reads the velocities. Only what a member now touches limits its velocity. */
function switchToVelocities(count: i32, axis: i32): void {
  for (let member = count - 1; member >= 0; member--) {
    const body = bodyOfMember(member);
    const value = get(member, VALUE);
    const position = value + get(member, OFFSET);
    const rounding = (abs(position) + along(bodyHalves(body), axis)) * FLOAT_EPSILON * 8;
    const touches = member > 0 && value - get(member - 1, VALUE) <= rounding;
    set(member, LINK, touches ? max(bounceOf(member), bounceOf(member - 1)) : APART);
    set(member, LOW, value - get(member, LOW) <= rounding ? 0 : -Infinity);
    set(member, HIGH, get(member, HIGH) - value <= rounding ? 0 : Infinity);
    set(member, VALUE, load<f32>(velocityAt(body, axis)));
    store<f32>(positionAt(body, axis), <f32>position);
  }
}

/** The least and the greatest bounce among the impulses of the latest sweep. */
let leastBounce: f64 = 0;
let greatestBounce: f64 = 0;

// @inline
function rebound(closing: f64, bounce: f64): f64 {
  leastBounce = min(leastBounce, bounce);
  greatestBounce = max(greatestBounce, bounce);
  return closing * (1 + bounce);
}

/** Gives each pair that closes in its impulse, in turn, as the balls of a Newton's cradle pass theirs on. */
function sweep(count: i32): void {
  leastBounce = 1;
  greatestBounce = 0;
  for (let member = 0; member < count; member++) {
    let velocity = get(member, VALUE);
    if (get(member, LINK) != APART && get(member - 1, VALUE) > velocity) {
      const inverseMasses = get(member - 1, INVERSE_MASS) + get(member, INVERSE_MASS);
      const closing = get(member - 1, VALUE) - velocity;
      const impulse = inverseMasses > 0 ? rebound(closing, get(member, LINK)) / inverseMasses : 0;
      set(member - 1, VALUE, get(member - 1, VALUE) - impulse * get(member - 1, INVERSE_MASS));
      velocity += impulse * get(member, INVERSE_MASS);
    }
    if (velocity < get(member, LOW)) velocity -= rebound(velocity, get(member, LOW_BOUNCE));
    if (velocity > get(member, HIGH)) velocity -= rebound(velocity, get(member, HIGH_BOUNCE));
    set(member, VALUE, velocity);
  }
}

export function solveChain(count: i32, axis: i32): void {
  readPositions(count, axis);
  if (!pool(count)) return;
  switchToVelocities(count, axis);
  let sweeps = 0;
  do sweep(count);
  while (greatestBounce > 0 && ++sweeps < MAX_SWEEPS);
  // With any bounce below 1, more sweeps would converge to the pooled velocities. Elastic ones go on next tick.
  if (leastBounce < 1) pool(count);
  for (let member = 0; member < count; member++)
    store<f32>(velocityAt(bodyOfMember(member), axis), <f32>get(member, VALUE));
}
