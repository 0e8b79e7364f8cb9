// What a tick does to animations and scrolling backgrounds. Both are state, so they run in headless worlds too.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { blockMayHave, chunkEnd, chunkStart, getFloat, getInt, markRow, setFloat } from '../../../../core/kernels/rows';
import {
  Animation,
  entities,
  game,
  has,
  ScreenTransform,
  ScrollingBackground,
  Transform,
  view,
  WorldTransform,
} from '../../../../generated/layout';
import { cellCount, firstCell, frameOf, sideOf } from './frame-table';

const DEFAULT_FPS: f32 = 12;
/** Bounds the work of an animation that is played absurdly fast. */
const MAX_CELLS_IN_A_TICK = 256;

/** Where a frame whose cells have durations is after some seconds, which may be negative. */
function playFor(frame: usize, cell: f32, seconds: f32): f32 {
  const count = cellCount(frame);
  for (let passed = 0; seconds != 0 && passed < MAX_CELLS_IN_A_TICK && abs(cell) < 1e6; passed++) {
    const shown = seconds > 0 ? floor(cell) : ceil(cell) - 1;
    const duration = getFloat(view.cellSeconds, firstCell(frame) + (((<i32>shown % count) + count) % count));
    const edge = seconds > 0 ? shown + 1 : shown;
    const untilEdge = (edge - cell) * duration;
    if (abs(seconds) < abs(untilEdge)) return cell + seconds / duration;
    seconds -= untilEdge;
    cell = edge;
  }
  return cell;
}

/** Returns whether the entity is now to be destroyed. */
// @inline
function advanceAnimation(row: i32, mask: i32): bool {
  const frame = mask & has.Sprite ? frameOf(row) : 0;
  const count = frame ? <f32>cellCount(frame) : <f32>1;
  const step = getFloat(Animation.fps, row) * game.dt;
  const isTimed = frame != 0 && getFloat(view.cellSeconds, firstCell(frame)) > 0;
  const cell = isTimed
    ? playFor(frame, getFloat(Animation.cell, row), step / DEFAULT_FPS)
    : getFloat(Animation.cell, row) + step;
  if (getInt(Animation.destroy, row)) {
    setFloat(Animation.cell, row, cell);
    return cell >= count || cell < 0;
  }
  if (getInt(Animation.loop, row)) {
    const wrapped = cell - floor(cell / count) * count;
    setFloat(Animation.cell, row, wrapped >= 0 && wrapped < count ? wrapped : 0);
  } else {
    setFloat(Animation.cell, row, max<f32>(min(cell, count - 1), 0));
  }
  return false;
}

function scaleAlong(row: i32, mask: i32, horizontal: bool): f32 {
  if (mask & has.ScreenTransform) return getFloat(horizontal ? ScreenTransform.scaleX : ScreenTransform.scaleY, row);
  if (mask & has.Child && mask & has.WorldTransform) {
    const x = getFloat(horizontal ? WorldTransform.xx : WorldTransform.yx, row);
    const y = getFloat(horizontal ? WorldTransform.xy : WorldTransform.yy, row);
    return sqrt(x * x + y * y);
  }
  return mask & has.Transform ? getFloat(horizontal ? Transform.scaleX : Transform.scaleY, row) : 1;
}

function scroll(row: i32, mask: i32): void {
  const step = getFloat(ScrollingBackground.speed, row) * game.dt;
  let offset = getFloat(ScrollingBackground.offset, row) - step;
  if (mask & has.Sprite && getInt(ScrollingBackground.repeat, row)) {
    const horizontal = getInt(ScrollingBackground.horizontal, row) != 0;
    const period = abs(sideOf(row, frameOf(row), horizontal) * scaleAlong(row, mask, horizontal));
    offset = <f32>(<f64>offset - ceil(<f64>offset / period) * period);
    if (!(offset > -period && offset < 0)) offset = 0;
  }
  setFloat(ScrollingBackground.offset, row, offset);
}

export function animateChunk(item: i32, rowCount: i32): void {
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Animation) && !blockMayHave(block, has.ScrollingBackground)) continue;
    for (let row = block; row < block + BLOCK_ROWS; row++) {
      const mask = getInt(entities.masks, row);
      if (mask & has.Animation && advanceAnimation(row, mask)) markRow(row);
      if (mask & has.ScrollingBackground) scroll(row, mask);
    }
  }
}
