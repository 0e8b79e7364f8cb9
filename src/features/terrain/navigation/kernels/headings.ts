// Which way to go from a cell. A heading follows the slope of the distances, always toward the side of the cell's
// nearest corner, and leaves only into cells that share that corner. So the nearest corner never gets further away, and
// no walker circles or comes to rest short of a goal.
//
// It is worked out when a walker first enters the cell. Two threads may do that at once, but they write the same word.
import { getInt, setInt } from '../../../../core/kernels/rows';
import { cellAt, costOf, distanceOf, Field, lengthOf } from './field';
import { BLOCKED } from './format';
import { direction, FLOW, guardsOf, IN_WALL, leadsToGoal, NO_WAY } from './heading-word';
import { stepsOver } from './propagate';

/** Keeps a heading from vanishing on a ridge between two equal ways. */
const LEAST_SLOPE: f32 = 0.0005;

/** A corner's distance by way of one of its cells, which lies toward the corners `stepX` and `stepY` further on. */
function distanceVia(field: Field, corner: i32, cell: i32, stepX: i32, stepY: i32): f32 {
  const cost = costOf(field, cell);
  if (cost == BLOCKED) return Infinity;
  if (leadsToGoal(getInt(field.headings, cell))) return distanceOf(field, corner);
  const neighbours = f32x4(distanceOf(field, corner + stepX), distanceOf(field, corner + stepY), 0, 0);
  const drops = f32x4.sub(neighbours, f32x4.splat(distanceOf(field, corner + stepX + stepY)));
  const along = f32x4(field.tileWidth, field.tileHeight, 1, 1);
  const across = f32x4.shuffle(along, along, 1, 0, 2, 3);
  const sine = f32x4.div(across, f32x4.splat(lengthOf(field.tileWidth, field.tileHeight)));
  const totals = f32x4.add(
    neighbours,
    stepsOver(f32x4.splat(<f32>cost), f32x4.div(drops, across), along, across, sine),
  );
  return min(f32x4.extract_lane(totals, 0), f32x4.extract_lane(totals, 1));
}

function flowOf(field: Field, cell: i32): i32 {
  const stride = field.stride;
  let corner = cell;
  for (let i = 1; i < 4; i++) {
    const other = cell + (i & 1) + (i >> 1) * stride;
    corner = distanceOf(field, other) < distanceOf(field, corner) ? other : corner;
  }
  const nearest = distanceOf(field, corner);
  if (nearest == Infinity) return NO_WAY;
  const signY = corner - cell >= stride ? 1 : -1;
  const signX = corner == cell || corner == cell + stride ? -1 : 1;
  const stepY = signY * stride;

  // A corner that is shut, or has a toll, must not tilt the whole cell.
  const cost = costOf(field, cell);
  const most = <f32>cost * lengthOf(field.tileWidth, field.tileHeight);
  const riseX = min(distanceOf(field, corner - signX) - nearest, most);
  const riseY = min(distanceOf(field, corner - stepY) - nearest, most);
  const riseBoth = min(distanceOf(field, corner - signX - stepY) - nearest, most);
  const slopeX = max((riseX + riseBoth - riseY) / field.tileWidth, LEAST_SLOPE);
  const slopeY = max((riseY + riseBoth - riseX) / field.tileHeight, LEAST_SLOPE);

  const costX = costOf(field, cell + signX);
  const costY = costOf(field, cell + stepY);
  const costBeyond = costOf(field, cell + signX + stepY);
  let limit = cost;
  let goesX = true;
  let goesY = true;
  if (max(max(costX, costY), costBeyond) > cost) {
    // A dearer cell is an obstacle, unless the way really goes on through it.
    const viaX = distanceVia(field, corner, cell + signX, signX, -stepY);
    const viaY = distanceVia(field, corner, cell + stepY, -signX, stepY);
    const viaBeyond = distanceVia(field, corner, cell + signX + stepY, signX, stepY);
    const onward = viaBeyond < min(viaX, viaY) ? costBeyond : viaX < viaY ? costX : costY;
    limit = min(max(max(cost, onward), min(costX, costY)), BLOCKED - 1);
    goesX = costX <= limit && (costY > limit || costBeyond <= limit || viaX < viaY);
    goesY = costY <= limit && (!goesX || costBeyond <= limit);
  }
  const x = goesX == goesY ? slopeX : goesX ? max(slopeX, slopeY) : min(slopeX, slopeY);
  const y = goesX == goesY ? slopeY : goesY ? max(slopeX, slopeY) : min(slopeX, slopeY);
  const guards = guardsOf(field, cell, goesX ? signX : 0, goesY ? signY : 0, limit);
  return FLOW | guards | direction(x * <f32>signX, y * <f32>signY);
}

/** Looks in eight directions for the nearest open cell. */
function wayOutOf(field: Field, column: i32, line: i32): i32 {
  let best: f32 = Infinity;
  let heading = NO_WAY;
  for (let i = 0; i < 9; i++) {
    const dx = (i % 3) - 1;
    const dy = i / 3 - 1;
    const step = lengthOf(<f32>dx * field.tileWidth, <f32>dy * field.tileHeight);
    for (let count = 1; step > 0 && <f32>count * step < best; count++) {
      const x = column + dx * count;
      const y = line + dy * count;
      if (x < -1 || y < -1 || x > field.width || y > field.height) break;
      if (costOf(field, cellAt(field, x, y)) == BLOCKED) continue;
      best = <f32>count * step;
      heading = IN_WALL | direction(<f32>dx * field.tileWidth, <f32>dy * field.tileHeight);
    }
  }
  return heading;
}

export function findHeading(field: Field, cell: i32): i32 {
  const isOpen = costOf(field, cell) != BLOCKED;
  const heading = isOpen ? flowOf(field, cell) : wayOutOf(field, (cell % field.stride) - 1, cell / field.stride - 1);
  setInt(field.headings, cell, heading);
  return heading;
}
