// Reading oriented shapes. To the rest of collision each is a box, its bounds, whose form is kept here beside it.
import { BLOCK_ROWS, ROW_MASK } from '../../../../../core/kernels/constants';
import { getFloat, getFour } from '../../../../../core/kernels/rows';
import { cos, sin } from '../../../../../core/kernels/trigonometry';
import { Collider, collision, oriented, Transform, WorldTransform } from '../../../../../generated/layout';
import { LIVE_INDEX, TAG_HUGE, TAG_ROUND } from '../../../collision/kernels/format';
import { tagIn } from '../../../collision/kernels/memory';
import { isLinked, setBounds, shapeCoreX, shapeCoreY, shapeRadius } from '../../../collision/kernels/shape';
import { LEAST_RADIUS, TAG_ORIENTED } from '../format';
import { formAlong, reachOf } from '../forms';

export { leastHalfOfForm, reachOf, shrunkForm } from '../forms';
export { gapBetweenForms, timeBetweenForms } from '../geometry';

export const ORIENTED = true;

let turns = false;
let form = f32x4(0, 0, 0, 0);
let fillsLiveIndex = false;

// @inline
export function isOriented(): bool {
  return turns;
}

// @inline
export function shapeForm(): v128 {
  return turns ? form : f32x4(<f32>shapeCoreX(), <f32>shapeCoreY(), 0, <f32>shapeRadius());
}

/** Which of four rows have a radius and a side. */
// @inline
export function orientedLanes(row: i32): v128 {
  const zero = f32x4.splat(0);
  const side = f32x4.pmax(getFour(Collider.width, row), getFour(Collider.height, row));
  return v128.and(f32x4.gt(getFour(Collider.radius, row), zero), f32x4.gt(side, zero));
}

export function orientedRows(firstRow: i32): u64 {
  let rows: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) rows |= (<u64>i32x4.bitmask(orientedLanes(firstRow + i))) << i;
  return rows;
}

export function orientRow(row: i32, scaleX: f32, scaleY: f32): void {
  turns = i32x4.extract_lane(orientedLanes(row), 0) != 0;
  if (!turns) return;
  let x = getFloat(WorldTransform.xx, row);
  let y = getFloat(WorldTransform.xy, row);
  if (!isLinked(row)) {
    x = cos(getFloat(Transform.rotation, row));
    y = sin(getFloat(Transform.rotation, row));
  } else if (scaleX == 0) {
    x = scaleY == 0 ? 1 : getFloat(WorldTransform.yy, row);
    y = -getFloat(WorldTransform.yx, row);
  }
  const radius = getFloat(Collider.radius, row);
  const coreX = abs(getFloat(Collider.width, row)) * 0.5 * scaleX;
  const coreY = abs(getFloat(Collider.height, row)) * 0.5 * scaleY;
  form = formAlong(x, y, coreX, coreY, radius > <f32>LEAST_RADIUS ? radius * max(scaleX, scaleY) : 0);
  setBounds(<f32>reachOf(form, 1, 0), <f32>reachOf(form, 0, 1));
}

// @inline
export function formAt(row: i32, isLive: bool): usize {
  return (isLive ? oriented.liveForms : oriented.forms) + ((<usize>row) << 4);
}

// @inline
export function orientSlot(slot: i32): void {
  turns = (tagIn(slot) & TAG_ORIENTED) != 0;
  if (turns) form = v128.load(formAt(tagIn(slot) & ROW_MASK, slot >= collision.firstLiveSlot));
}

// @inline
export function keepFormsFor(index: i32): void {
  fillsLiveIndex = index == LIVE_INDEX;
}

/** TAG_HUGE keeps the record out of every test in float32, which would go by its bounds. */
export function keepForm(tag: i32): i32 {
  if (!turns) return tag;
  v128.store(formAt(tag & ROW_MASK, fillsLiveIndex), form);
  return (tag & ~TAG_ROUND) | TAG_ORIENTED | TAG_HUGE;
}
