// The distance at any point, from the corners of its cell.
import { getInt } from '../../../../core/kernels/rows';
import { cellAt, copyAt, costOf, distanceOf, Field, lengthOf, shownCopy } from './field';
import { BLOCKED } from './format';
import { distanceToGoal } from './goals';
import { leadsToGoal } from './heading-word';

/** The best way out over the edge from corner `from` to corner `to`, for a point `along` it and `away` from it. */
function overEdge(field: Field, cost: i32, beyond: i32, from: i32, to: i32, length: f32, along: f32, away: f32): f32 {
  const start = distanceOf(field, from);
  const end = distanceOf(field, to);
  const rate = <f32>cost;
  const byCorners = min(start + rate * lengthOf(along, away), end + rate * lengthOf(length - along, away));
  const slope = (end - start) / length;
  // Ways pass on both sides of an obstacle, so the middle of its face is further than its corners.
  if (costOf(field, beyond) > cost || !(abs(slope) < rate)) return byCorners;
  const steepness = sqrt<f32>(rate * rate - slope * slope);
  const crossing = along - (away * slope) / steepness;
  return crossing < 0 || crossing > length ? byCorners : start + slope * along + away * steepness;
}

export function distanceAt(number: i32, worldX: f32, worldY: f32): f32 {
  if (shownCopy(number) < 0) return Infinity;
  const field = copyAt(shownCopy(number));
  const width = field.tileWidth;
  const height = field.tileHeight;
  const column = (worldX - field.left) / width;
  const line = (worldY - field.top) / height;
  if (!(column >= 0 && line >= 0 && column < <f32>field.width && line < <f32>field.height)) return Infinity;
  const cell = cellAt(field, <i32>column, <i32>line);
  const cost = costOf(field, cell);
  if (cost == BLOCKED) return Infinity;

  const x = (column - floor(column)) * width;
  const y = (line - floor(line)) * height;
  const below = cell + field.stride;
  const heading = getInt(field.headings, cell);
  const straight: f32 = leadsToGoal(heading) ? <f32>cost * distanceToGoal(field, heading, column, line) : Infinity;
  const up = overEdge(field, cost, cell - field.stride, cell, cell + 1, width, x, y);
  const down = overEdge(field, cost, below, below, below + 1, width, x, height - y);
  const left = overEdge(field, cost, cell - 1, cell, below, height, y, x);
  const right = overEdge(field, cost, cell + 1, cell + 1, below + 1, height, y, width - x);
  return min<f32>(straight, min(min(up, down), min(left, right)));
}
