// The course of one walker that is not simply following the flow: near a goal, settled, in a wall, or with no way.
import { getFloat, getInt, setFloat } from '../../../../core/kernels/rows';
import { game, Navigate } from '../../../../generated/layout';
import { cellAt, costOf, Field, goalX, goalY, lengthOf } from './field';
import { ARRIVED, BLOCKED, LOST, WALKING } from './format';
import { hasGoalAt, targetX, targetY } from './goals';
import { directionsX, directionsY, goalOf, IN_WALL, kindOf, leadsToGoal } from './heading-word';

/** A walker has arrived when its edge is within this share of a cell of the goal. */
const ARRIVAL_GAP: f32 = 0.125;

/** What `plotCourse` found: a direction of length 1 or none, the speed, the agility and the state. */
export let courseX: f32 = 0;
export let courseY: f32 = 0;
export let courseSpeed: f32 = 0;
export let courseAgility: f32 = 0;
export let courseState = 0;

function halt(state: i32): void {
  courseX = courseY = courseSpeed = 0;
  courseAgility = 1;
  courseState = state;
}

/** Returns how far it is. */
function headFor(field: Field, cellsX: f32, cellsY: f32): f32 {
  const x = cellsX * field.tileWidth;
  const y = cellsY * field.tileHeight;
  const distance = lengthOf(x, y);
  courseX = distance > 0 ? x / distance : 0;
  courseY = distance > 0 ? y / distance : 0;
  return distance;
}

/** Heads for the nearest open cell beside this one, so that a walker leaves a thin wall on the side where it came in. */
function stepOut(field: Field, column: i32, line: i32, x: f32, y: f32): bool {
  let best: f32 = Infinity;
  for (let down = max(line - 1, 0); down <= min(line + 1, field.height - 1); down++) {
    for (let across = max(column - 1, 0); across <= min(column + 1, field.width - 1); across++) {
      if (costOf(field, cellAt(field, across, down)) == BLOCKED) continue;
      const dx = min<f32>(max<f32>(x, <f32>across + 0.1), <f32>across + 0.9) - x;
      const dy = min<f32>(max<f32>(y, <f32>down + 0.1), <f32>down + 0.9) - y;
      if (lengthOf(dx * field.tileWidth, dy * field.tileHeight) < best) best = headFor(field, dx, dy);
    }
  }
  return best < Infinity;
}

/** `x` and `y` are in cells. A walker outside the map is in a cell of the border. */
export function plotCourse(field: Field, row: i32, cell: i32, heading: i32, x: f32, y: f32, radius: f32): void {
  const settles = getInt(Navigate.settle, row) != 0;
  const wasSettled = settles && getInt(Navigate.state, row) == ARRIVED;
  if (wasSettled && hasGoalAt(field, getFloat(Navigate.goalX, row), getFloat(Navigate.goalY, row)))
    return halt(ARRIVED);
  courseSpeed = getFloat(Navigate.speed, row);
  courseAgility = getFloat(Navigate.agility, row);
  courseState = WALKING;
  courseX = f32x4.extract_lane(directionsX(i32x4.splat(heading)), 0);
  courseY = f32x4.extract_lane(directionsY(i32x4.splat(heading)), 0);

  const line = cell / field.stride - 1;
  const column = cell - cellAt(field, 0, line);
  if (costOf(field, cell) == BLOCKED) {
    if (!stepOut(field, column, line, x, y) && kindOf(heading) != IN_WALL) halt(LOST);
  } else if (leadsToGoal(heading)) {
    const distance = headFor(field, targetX(field, heading, column) - x, targetY(field, heading, line) - y);
    if (distance <= radius + ARRIVAL_GAP * min(field.tileWidth, field.tileHeight)) {
      setFloat(Navigate.goalX, row, goalX(field, goalOf(heading)));
      setFloat(Navigate.goalY, row, goalY(field, goalOf(heading)));
      courseState = ARRIVED;
      if (settles) return halt(ARRIVED);
    }
    if (distance > courseSpeed * game.dt) return;
    // The last step lands on the goal.
    courseSpeed = distance / game.dt;
    courseAgility = 1;
  } else if (courseX == 0 && courseY == 0) {
    halt(LOST);
  }
}
