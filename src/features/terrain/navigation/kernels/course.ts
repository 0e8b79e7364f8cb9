// The course of one walker that is not simply following the flow: near a goal, settled, in a wall, or with no way.
import { getFloat, getInt, setFloat } from '../../../../core/kernels/rows';
import { game, Navigate, navigation } from '../../../../generated/layout';
import { cellAt, costOf, Field, goalX, goalY, lengthOf } from './field';
import { ARRIVED, BLOCKED, LOST, WALKING } from './format';
import { goalAt, targetX, targetY } from './goals';
import { directionsX, directionsY, goalOf, IN_WALL, kindOf, leadsToGoal } from './heading-word';

/** A walker has arrived when its edge is within this share of a cell of the goal. */
const ARRIVAL_GAP: f32 = 0.125;

/** Each thread has one. */
@unmanaged
export class Course {
  /** A direction of length 1, or none. */
  x: f32;
  y: f32;
  speed: f32;
  agility: f32;
  state: i32;
}

function halt(course: Course, state: i32): Course {
  course.x = course.y = course.speed = 0;
  course.agility = 1;
  course.state = state;
  return course;
}

/** Returns how far it is. */
function headFor(course: Course, field: Field, cellsX: f32, cellsY: f32): f32 {
  const x = cellsX * field.tileWidth;
  const y = cellsY * field.tileHeight;
  const distance = lengthOf(x, y);
  course.x = distance > 0 ? x / distance : 0;
  course.y = distance > 0 ? y / distance : 0;
  return distance;
}

/** Heads for the nearest open cell beside this one, so that a walker leaves a thin wall on the side where it came in. */
function stepOut(course: Course, field: Field, column: i32, line: i32, x: f32, y: f32): bool {
  let best: f32 = Infinity;
  for (let down = max(line - 1, 0); down <= min(line + 1, field.height - 1); down++) {
    for (let across = max(column - 1, 0); across <= min(column + 1, field.width - 1); across++) {
      if (costOf(field, cellAt(field, across, down)) == BLOCKED) continue;
      const dx = min<f32>(max<f32>(x, <f32>across + 0.1), <f32>across + 0.9) - x;
      const dy = min<f32>(max<f32>(y, <f32>down + 0.1), <f32>down + 0.9) - y;
      if (lengthOf(dx * field.tileWidth, dy * field.tileHeight) < best) best = headFor(course, field, dx, dy);
    }
  }
  return best < Infinity;
}

/** `x` and `y` are in cells. A walker outside the map is in a cell of the border. */
export function plotCourse(field: Field, row: i32, cell: i32, heading: i32, x: f32, y: f32, radius: f32): Course {
  const course = changetype<Course>(navigation.course);
  const settles = getInt(Navigate.settle, row) != 0;
  const wasSettled = settles && getInt(Navigate.state, row) == ARRIVED;
  if (wasSettled && goalAt(field, getFloat(Navigate.goalX, row), getFloat(Navigate.goalY, row)) >= 0)
    return halt(course, ARRIVED);
  course.speed = getFloat(Navigate.speed, row);
  course.agility = getFloat(Navigate.agility, row);
  course.state = WALKING;
  course.x = f32x4.extract_lane(directionsX(i32x4.splat(heading)), 0);
  course.y = f32x4.extract_lane(directionsY(i32x4.splat(heading)), 0);

  const line = cell / field.stride - 1;
  const column = cell - cellAt(field, 0, line);
  if (costOf(field, cell) == BLOCKED) {
    if (!stepOut(course, field, column, line, x, y) && kindOf(heading) != IN_WALL) halt(course, LOST);
  } else if (leadsToGoal(heading)) {
    const distance = headFor(course, field, targetX(field, heading, column) - x, targetY(field, heading, line) - y);
    if (distance <= radius + ARRIVAL_GAP * min(field.tileWidth, field.tileHeight)) {
      setFloat(Navigate.goalX, row, goalX(field, goalOf(heading)));
      setFloat(Navigate.goalY, row, goalY(field, goalOf(heading)));
      course.state = ARRIVED;
      if (settles) return halt(course, ARRIVED);
    }
    if (distance > course.speed * game.dt) return course;
    // The last step lands on the goal.
    course.speed = distance / game.dt;
    course.agility = 1;
  } else if (course.x == 0 && course.y == 0) {
    halt(course, LOST);
  }
  return course;
}
