// Steering, four rows at a time. The thread that claims a chunk owns all of its rows.
import { chunkEnd, chunkStart, gather, getFour, getInt, matchFour, setInt } from '../../../../core/kernels/rows';
import { setLanes } from '../../../../core/kernels/rows';
import { entities, game, has, masksOf, Navigate, navigation, Transform, Velocity } from '../../../../generated/layout';
import { plotCourse } from './course';
import { copyAt, Field, shownCopy } from './field';
import { ARRIVED, HEADER_BAD_FIELD, HEADER_MAY_SETTLE, LOST, PENDING, WALKING } from './format';
import { directionsX, directionsY, FLOW, GUARD_BOTTOM, GUARD_LEFT, GUARD_RIGHT, GUARD_TOP } from './heading-word';
import { KIND_BITS, UNKNOWN } from './heading-word';
import { findHeading } from './headings';
import { floatOf, laneMask, laneOf, radiiOf } from './lanes';
import { flushArrivals, noteArrival } from './settle';

/** The room that a walker leaves between its edge and a wall, in cells. */
const WALL_GAP: f32 = 0.1;
/** How hard a walker turns away from a wall, for each cell by which it is too close. */
const AVOIDANCE: f32 = 4;

// @inline
function clamp(values: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(high, f32x4.pmax(low, values));
}

/** How far from a guarded side the centres should stay, in cells. A block's further cells already cover some of it. */
// @inline
function marginsOf(radii: v128, tile: f32, span: i32): v128 {
  const margins = f32x4.add(f32x4.mul(radii, f32x4.splat(1 / tile)), f32x4.splat(WALL_GAP - <f32>(span - 1) / 2));
  return clamp(margins, f32x4.splat(WALL_GAP), f32x4.splat(0.5));
}

/** How far each can go toward a side before it is within its margin: without end if the side is not guarded. */
// @inline
function roomTo(headings: v128, guard: i32, gaps: v128, margins: v128): v128 {
  return v128.bitselect(f32x4.sub(gaps, margins), f32x4.splat(Infinity), matchFour(headings, guard, 0));
}

// @inline
function limited(values: v128, roomBehind: v128, roomAhead: v128, factor: f32): v128 {
  return clamp(values, f32x4.mul(roomBehind, f32x4.splat(-factor)), f32x4.mul(roomAhead, f32x4.splat(factor)));
}

/** Eases a velocity toward the one that is wanted, but never lets it coast into a guarded side. */
// @inline
function ease(velocity: v128, wanted: v128, agility: v128, roomBehind: v128, roomAhead: v128, tile: f32): v128 {
  const zero = f32x4.splat(0);
  const eased = f32x4.add(f32x4.mul(velocity, f32x4.sub(f32x4.splat(1), agility)), f32x4.mul(wanted, agility));
  return limited(eased, f32x4.pmax(zero, roomBehind), f32x4.pmax(zero, roomAhead), tile / game.dt);
}

// @inline
function steerFour(field: Field, row: i32, lanes: v128): void {
  const one = f32x4.splat(1);
  const x = f32x4.div(f32x4.sub(getFour(Transform.x, row), f32x4.splat(field.left)), f32x4.splat(field.tileWidth));
  const y = f32x4.div(f32x4.sub(getFour(Transform.y, row), f32x4.splat(field.top)), f32x4.splat(field.tileHeight));
  // The clamps also bring NaN into the grid.
  const columns = clamp(f32x4.floor(x), f32x4.neg(one), f32x4.splat(<f32>field.width));
  const lines = clamp(f32x4.floor(y), f32x4.neg(one), f32x4.splat(<f32>field.height));
  const lineStarts = i32x4.mul(i32x4.trunc_sat_f32x4_s(f32x4.add(lines, one)), i32x4.splat(field.stride));
  const cells = i32x4.add(lineStarts, i32x4.trunc_sat_f32x4_s(f32x4.add(columns, one)));
  let headings = gather(field.headings, i32x4.shl(cells, 2));
  const unknown = v128.and(lanes, i32x4.eq(headings, i32x4.splat(UNKNOWN)));
  for (let left = i32x4.bitmask(unknown); left != 0; left &= left - 1) {
    const heading = findHeading(field, laneOf(cells, ctz(left)));
    headings = v128.bitselect(i32x4.splat(heading), headings, laneMask(ctz(left)));
  }

  const radii = radiiOf(row);
  let wayX = directionsX(headings);
  let wayY = directionsY(headings);
  let speeds = getFour(Navigate.speed, row);
  let agilities = getFour(Navigate.agility, row);
  let states = i32x4.splat(WALKING);
  const flowing = v128.andnot(
    matchFour(headings, FLOW, KIND_BITS & ~FLOW),
    i32x4.eq(getFour(Navigate.state, row), i32x4.splat(ARRIVED)),
  );
  for (let left = i32x4.bitmask(v128.andnot(lanes, flowing)); left != 0; left &= left - 1) {
    const lane = ctz(left);
    const only = laneMask(lane);
    const heading = laneOf(headings, lane);
    const cell = laneOf(cells, lane);
    const radius = floatOf(radii, lane);
    const course = plotCourse(field, row + lane, cell, heading, floatOf(x, lane), floatOf(y, lane), radius);
    if (course.state == ARRIVED) noteArrival(field, row + lane, cell, radius);
    wayX = v128.bitselect(f32x4.splat(course.x), wayX, only);
    wayY = v128.bitselect(f32x4.splat(course.y), wayY, only);
    speeds = v128.bitselect(f32x4.splat(course.speed), speeds, only);
    agilities = v128.bitselect(f32x4.splat(course.agility), agilities, only);
    states = v128.bitselect(i32x4.splat(course.state), states, only);
  }

  const marginsX = marginsOf(radii, field.tileWidth, field.spanX);
  const marginsY = marginsOf(radii, field.tileHeight, field.spanY);
  const inX = f32x4.sub(x, columns);
  const inY = f32x4.sub(y, lines);
  const toLeft = roomTo(headings, GUARD_LEFT, inX, marginsX);
  const toRight = roomTo(headings, GUARD_RIGHT, f32x4.sub(one, inX), marginsX);
  const toTop = roomTo(headings, GUARD_TOP, inY, marginsY);
  const toBottom = roomTo(headings, GUARD_BOTTOM, f32x4.sub(one, inY), marginsY);
  wayX = limited(wayX, toLeft, toRight, AVOIDANCE);
  wayY = limited(wayY, toTop, toBottom, AVOIDANCE);
  const lengths = f32x4.sqrt(f32x4.add(f32x4.mul(wayX, wayX), f32x4.mul(wayY, wayY)));
  const rates = f32x4.div(speeds, f32x4.pmax(f32x4.splat(0.01), lengths));
  const vx = ease(getFour(Velocity.x, row), f32x4.mul(wayX, rates), agilities, toLeft, toRight, field.tileWidth);
  const vy = ease(getFour(Velocity.y, row), f32x4.mul(wayY, rates), agilities, toTop, toBottom, field.tileHeight);
  setLanes(Velocity.x, row, vx, lanes);
  setLanes(Velocity.y, row, vy, lanes);
  setLanes(Navigate.state, row, states, lanes);
}

// @inline
function setFlag(word: i32): void {
  if (getInt(navigation.header, word) == 0) setInt(navigation.header, word, 1);
}

export function steerWalkers(item: i32, rowCount: i32): void {
  const end = chunkEnd(item, rowCount);
  let settling = i32x4.splat(0);
  for (let row = chunkStart(item); row < end; row += 4) {
    let waiting = v128.and(
      matchFour(getFour(masksOf.Navigate, row), has.Navigate, 0),
      matchFour(getFour(entities.masks, row), has.Transform | has.Velocity, has.Static | has.Child),
    );
    // Most often all four walk on one field.
    while (v128.any_true(waiting)) {
      const number = getInt(Navigate.field, row + ctz(i32x4.bitmask(waiting)));
      const lanes = v128.and(waiting, i32x4.eq(getFour(Navigate.field, row), i32x4.splat(number)));
      waiting = v128.andnot(waiting, lanes);
      if (<u32>number >= <u32>navigation.fields) {
        setFlag(HEADER_BAD_FIELD);
      } else if (shownCopy(number) < 0) {
        setLanes(Velocity.x, row, f32x4.splat(0), lanes);
        setLanes(Velocity.y, row, f32x4.splat(0), lanes);
        setLanes(Navigate.state, row, i32x4.splat(getInt(navigation.shown, number) == PENDING ? WALKING : LOST), lanes);
      } else {
        steerFour(copyAt(shownCopy(number)), row, lanes);
        const walking = v128.and(lanes, i32x4.eq(getFour(Navigate.state, row), i32x4.splat(WALKING)));
        settling = v128.or(settling, v128.and(walking, getFour(Navigate.settle, row)));
      }
    }
  }
  flushArrivals();
  if (v128.any_true(settling)) setFlag(HEADER_MAY_SETTLE);
}
