// Where a field starts. Cells near a goal that have only even ground between them and it lead straight to it, and their
// corners get exact distances. A goal in a blocked cell is reached from the nearest open cells.
import { getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { navigation } from '../../../../generated/layout';
import { cellAt, costOf, distanceOf, Field, goalX, goalY, gridX, gridY, lengthOf } from './field';
import { BLOCKED } from './format';
import { BESIDE_GOAL, goalOf, guardsOf, kindOf, leadsToGoal, PAYLOAD_SHIFT, TO_GOAL } from './heading-word';
import { tollOf } from './queue';

/** How many cells from its own a goal is headed for directly. */
const SIGHT = 2;

/** The point that a cell with this heading leads to, in cells. */
// @inline
export function targetX(field: Field, heading: i32, column: i32): f32 {
  const x = gridX(field, goalX(field, goalOf(heading)));
  return kindOf(heading) == BESIDE_GOAL ? min<f32>(max<f32>(x, <f32>column + 0.01), <f32>column + 0.99) : x;
}

// @inline
export function targetY(field: Field, heading: i32, line: i32): f32 {
  const y = gridY(field, goalY(field, goalOf(heading)));
  return kindOf(heading) == BESIDE_GOAL ? min<f32>(max<f32>(y, <f32>line + 0.01), <f32>line + 0.99) : y;
}

/** From a point, in cells, to the goal that its cell leads to. */
export function distanceToGoal(field: Field, heading: i32, x: f32, y: f32): f32 {
  const goal = goalOf(heading);
  const dx = gridX(field, goalX(field, goal)) - x;
  return lengthOf(dx * field.tileWidth, (gridY(field, goalY(field, goal)) - y) * field.tileHeight);
}

/** Of several goals, a cell leads to the one with the lowest rank: one inside it, or else the nearest. */
function rankOf(field: Field, heading: i32, column: i32, line: i32): f32 {
  const goal = goalOf(heading);
  const isInside = <i32>gridX(field, goalX(field, goal)) == column && <i32>gridY(field, goalY(field, goal)) == line;
  const distance = distanceToGoal(field, heading, <f32>column + 0.5, <f32>line + 0.5);
  return isInside ? distance - field.tileWidth - field.tileHeight : distance;
}

function claim(field: Field, heading: i32, column: i32, line: i32): void {
  const cell = cellAt(field, column, line);
  const held = getInt(field.headings, cell);
  if (!leadsToGoal(held) || rankOf(field, heading, column, line) < rankOf(field, held, column, line)) {
    setInt(field.headings, cell, heading);
  }
  const cost = costOf(field, cell);
  for (let i = 0; i < 4 && cost != BLOCKED; i++) {
    const corner = cell + (i & 1) + (i >> 1) * field.stride;
    const distance = <f32>cost * distanceToGoal(field, heading, <f32>(column + (i & 1)), <f32>(line + (i >> 1)));
    setFloat(field.distances, corner, min(distanceOf(field, corner), distance + tollOf(field, corner)));
  }
}

/** How many cells after this one, up to `limit`, cost the same. */
function evenRun(field: Field, cell: i32, step: i32, limit: i32): i32 {
  let run = 0;
  while (run < limit && costOf(field, cell + (run + 1) * step) == costOf(field, cell)) run++;
  return run;
}

// @inline
function signOf(value: i32): i32 {
  return <i32>(value > 0) - <i32>(value < 0);
}

function claimInSight(field: Field, heading: i32, column: i32, line: i32): void {
  const home = cellAt(field, column, line);
  for (let down = -1; down <= 1; down += 2) {
    const lines = evenRun(field, home, down * field.stride, SIGHT);
    for (let i = 0, left = SIGHT, right = SIGHT; i <= lines; i++) {
      const middle = home + i * down * field.stride;
      left = evenRun(field, middle, -1, left);
      right = evenRun(field, middle, 1, right);
      if (i == 0 && down > 0) continue;
      for (let across = -left; across <= right; across++) {
        const cell = middle + across;
        const guards =
          cell == home ? 0 : guardsOf(field, cell, -signOf(across), -signOf(i * down), costOf(field, home));
        claim(field, heading | guards, column + across, line + i * down);
      }
    }
  }
}

/** Claims the open cells whose blocks come within `gap` cells of a point, and returns whether there are any. */
function claimBeside(field: Field, heading: i32, x: f32, y: f32, gap: f32): bool {
  const reachX = <f32>field.spanX / 2 + gap;
  const reachY = <f32>field.spanY / 2 + gap;
  const lastColumn = min(<i32>floor(x + reachX - 0.5), field.width - 1);
  const lastLine = min(<i32>floor(y + reachY - 0.5), field.height - 1);
  let found = false;
  for (let line = max(<i32>floor(y - reachY + 0.5), 0); line <= lastLine; line++) {
    for (let column = max(<i32>floor(x - reachX + 0.5), 0); column <= lastColumn; column++) {
      if (costOf(field, cellAt(field, column, line)) == BLOCKED) continue;
      claim(field, heading, column, line);
      found = true;
    }
  }
  return found;
}

/** How many rings of cells around a blocked one must be searched to find an open one, or 0 if there is none. */
function ringsToOpen(field: Field, homeX: i32, homeY: i32): i32 {
  for (let ring = 1; ring < max(field.width, field.height); ring++) {
    for (let line = max(homeY - ring, 0); line <= min(homeY + ring, field.height - 1); line++) {
      for (let column = homeX - ring; column <= homeX + ring; column += abs(line - homeY) == ring ? 1 : 2 * ring) {
        if (<u32>column < <u32>field.width && costOf(field, cellAt(field, column, line)) != BLOCKED) return ring;
      }
    }
  }
  return 0;
}

export function startFrom(field: Field, goal: i32): void {
  const x = gridX(field, goalX(field, goal));
  const y = gridY(field, goalY(field, goal));
  const named = goal << PAYLOAD_SHIFT;
  if (costOf(field, cellAt(field, <i32>x, <i32>y)) != BLOCKED)
    return claimInSight(field, named | TO_GOAL, <i32>x, <i32>y);
  claim(field, named | TO_GOAL, <i32>x, <i32>y);
  if (claimBeside(field, named | BESIDE_GOAL, x, y, 0) || claimBeside(field, named | BESIDE_GOAL, x, y, 1)) return;
  if (navigation.rules >= 3) claimBeside(field, named | BESIDE_GOAL, x, y, <f32>ringsToOpen(field, <i32>x, <i32>y));
}

/** The field's goal within a quarter of a cell of a point in the world, or −1. */
export function goalAt(field: Field, x: f32, y: f32): i32 {
  const heading = getInt(field.headings, cellAt(field, <i32>gridX(field, x), <i32>gridY(field, y)));
  if (!leadsToGoal(heading)) return -1;
  const goal = goalOf(heading);
  const isThere =
    abs(goalX(field, goal) - x) <= field.tileWidth / 4 && abs(goalY(field, goal) - y) <= field.tileHeight / 4;
  return isThere ? goal : -1;
}
