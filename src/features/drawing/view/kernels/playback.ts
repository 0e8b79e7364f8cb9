// How an `Animation` moves through a frame's cells. `frame` is an entry of the frame table, or 0 for a plain shape.
import { getFloat, getInt } from '../../../../core/kernels/rows';
import { Animation, game, view } from '../../../../generated/layout';
import { cellCount, firstCell, stopAfter } from './frame-table';

const DEFAULT_FPS: f32 = 12;
/** Bounds the work of an animation that is played absurdly fast. */
const MAX_CELLS_IN_A_TICK = 256;

/** How many cells it shows from its start to its end. */
// @inline
export function lengthOf(frame: usize): f32 {
  return frame == 0 ? 1 : <f32>(stopAfter(frame) > 0 ? stopAfter(frame) : cellCount(frame));
}

// @inline
export function loops(row: i32, frame: usize): bool {
  return !getInt(Animation.destroy, row) && getInt(Animation.loop, row) != 0 && (frame == 0 || stopAfter(frame) == 0);
}

/**
 * One that plays backwards once starts at its end, if it is at the default cell. To tell that 0 from the one at which it
 * then comes to rest, the latter is stored as −0.
 */
// @inline
export function currentCell(row: i32, frame: usize): f32 {
  const isAtDefault = getInt(Animation.cell, row) == 0;
  if (isAtDefault && view.correctsClips && getFloat(Animation.fps, row) < 0 && !loops(row, frame))
    return lengthOf(frame);
  return getFloat(Animation.cell, row);
}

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

/** Where it is a tick after `cell`, which may be past either end. */
// @inline
export function nextCell(row: i32, frame: usize, cell: f32): f32 {
  const step = getFloat(Animation.fps, row) * game.dt;
  const isTimed = frame != 0 && getFloat(view.cellSeconds, firstCell(frame)) > 0;
  return isTimed ? playFor(frame, cell, step / DEFAULT_FPS) : cell + step;
}
