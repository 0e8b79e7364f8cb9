// The ground that a field is worked out on: its own copy of the map's costs, so that the map can change meanwhile.
import { navigation, tilemap } from '../../../../generated/layout';
import { cellAt, copyAt, Field } from './field';
import { BLOCKED, BUCKETS } from './format';
import { clearQueue } from './queue';

/** Gives a copy its place in memory and on the map. */
export function shapeField(copy: i32, width: i32, height: i32, spanX: i32, spanY: i32, goalCount: i32): void {
  const field = copyAt(copy);
  const cells = navigation.cells;
  field.costs = navigation.costs + copy * cells;
  field.distances = navigation.distances + copy * cells * 4;
  field.headings = navigation.headings + copy * cells * 4;
  field.goals = navigation.goals + copy * navigation.maxGoals * 8;
  field.tolls = navigation.tolls + (copy >> 1) * cells;
  field.tops = navigation.tops + (copy >> 1) * BUCKETS * 4;
  field.pages = navigation.pages + (copy >> 1) * navigation.queueWords * 4;
  field.goalCount = goalCount;
  field.width = width;
  field.height = height;
  field.stride = width + 2;
  field.spanX = spanX;
  field.spanY = spanY;
  field.tileWidth = load<f32>(tilemap.tileWidth);
  field.tileHeight = load<f32>(tilemap.tileHeight);
  field.left = load<f32>(tilemap.x) + (<f32>(spanX - 1) * field.tileWidth) / 2;
  field.top = load<f32>(tilemap.y) + (<f32>(spanY - 1) * field.tileHeight) / 2;
}

// @inline
function cellCount(field: Field): i32 {
  return field.stride * (field.height + 3);
}

/** Gives each cell the worse of its own cost and that of the cell `step` further on. */
function widen(field: Field, step: i32): void {
  const end = field.costs + <usize>cellAt(field, 0, field.height);
  for (let at = field.costs; at < end; at += 16) v128.store(at, i8x16.max_u(v128.load(at), v128.load(at + step)));
}

function blockBorder(field: Field): void {
  memory.fill(field.costs, <u8>BLOCKED, field.stride + 1);
  for (let line = 0; line < field.height; line++) store<u16>(field.costs + cellAt(field, field.width, line), 0xffff);
  memory.fill(field.costs + cellAt(field, 0, field.height), <u8>BLOCKED, 2 * field.stride + 16);
}

export function copyGround(copy: i32): void {
  const field = copyAt(copy);
  for (let line = 0; line < field.height; line++) {
    const to = field.costs + cellAt(field, 0, line);
    for (let column = 0, from = line * field.width; column < field.width; column += 16, from += 16) {
      const cost = i8x16.min_u(v128.load(tilemap.costs + from), i8x16.splat(<i8>(BLOCKED - 1)));
      v128.store(to + column, v128.or(cost, i8x16.neg(v128.load(tilemap.walls + from))));
    }
  }
  blockBorder(field);
  for (let done = 1; done < field.spanX; done++) widen(field, 1);
  for (let done = 1; done < field.spanY; done++) widen(field, field.stride);
}

/** What it costs to squeeze between the cells `a` and `d` of a corner, which touch only there, from `b` to `c`. */
// @inline
function squeeze(a: v128, d: v128, b: v128, c: v128): v128 {
  const sides = i8x16.min_u(a, d);
  const toll = i8x16.sub_sat_u(sides, i8x16.max_u(b, c));
  const isShut = v128.andnot(i8x16.eq(sides, i8x16.splat(<i8>BLOCKED)), i8x16.eq(toll, i8x16.splat(0)));
  return v128.or(toll, isShut);
}

/** A corner has no width, so without a toll a diagonal line of walls or of mud could be crossed there for nothing. */
function findTolls(field: Field): void {
  for (let corner = cellAt(field, 0, 0); corner <= cellAt(field, field.width, field.height); corner += 16) {
    const below = field.costs + corner;
    const above = below - field.stride;
    const a = v128.load(above - 1);
    const b = v128.load(above);
    const c = v128.load(below - 1);
    const d = v128.load(below);
    v128.store(field.tolls + corner, v128.or(squeeze(a, d, b, c), squeeze(b, c, a, d)));
  }
}

/** Readies a copy whose costs and goals are in place. */
export function beginField(copy: i32): void {
  const field = copyAt(copy);
  const cells = cellCount(field);
  blockBorder(field);
  findTolls(field);
  for (let corner = 0; corner < cells; corner += 4) v128.store(field.distances + corner * 4, f32x4.splat(Infinity));
  memory.fill(field.headings, 0, cells * 4);
  field.goalsDone = 0;
  clearQueue(field);
}
