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
import { frameOf, sideOf } from './frame-table';
import { currentCell, lengthOf, loops, nextCell } from './playback';

/** Returns whether the entity is now to be destroyed. */
// @inline
function advanceAnimation(row: i32, mask: i32): bool {
  const frame = mask & has.Sprite ? frameOf(row) : 0;
  const length = lengthOf(frame);
  let cell = nextCell(row, frame, currentCell(row, frame));
  if (loops(row, frame)) {
    const wrapped = cell - floor(cell / length) * length;
    setFloat(Animation.cell, row, wrapped >= 0 && wrapped < length ? wrapped : 0);
    return false;
  }
  const destroys = getInt(Animation.destroy, row) != 0;
  const isBackward = view.correctsClips != 0 && getFloat(Animation.fps, row) < 0;
  if (!destroys) cell = max<f32>(min(cell, isBackward ? length : length - 1), 0);
  // See `currentCell`.
  if (cell == 0 && isBackward) cell = -0.0;
  setFloat(Animation.cell, row, cell);
  return destroys && (cell >= length || cell < 0);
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
