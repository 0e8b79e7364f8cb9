// The game's frames by id, in a hash table with linear probing that ../frame-table.ts fills.
import { at, getFloat, getInt } from '../../../../core/kernels/rows';
import { Sprite, view } from '../../../../generated/layout';
import { FRAME_WORDS, PLAIN_SIZE } from './format';

// An entry's fields after its id, in bytes.
const FIRST_CELL = 4;
const CELL_COUNT = 8;
const STOP_AFTER = 12;
/** Its stretch of `view.directions`. */
const FIRST_DIRECTION = 16;
const DIRECTION_COUNT = 20;
const WIDTH = 24;
const HEIGHT = 28;

/** The address of the entry for the row's frame, or 0 if it has none or the game does not list it. */
// @inline
export function frameOf(row: i32): usize {
  const id = getInt(Sprite.frame, row);
  let entry: usize;
  for (let index = id; ; index++) {
    entry = at(view.frameTable, (index & view.frameTableMask) * FRAME_WORDS);
    if (load<i32>(entry) == id || load<i32>(entry) == 0) break;
  }
  return load<i32>(entry) == 0 ? 0 : entry;
}

// @inline
export function firstCell(frame: usize): i32 {
  return load<i32>(frame, FIRST_CELL);
}

// @inline
export function cellCount(frame: usize): i32 {
  return load<i32>(frame, CELL_COUNT);
}

/** 0 for a frame that may loop. */
// @inline
export function stopAfter(frame: usize): i32 {
  return load<i32>(frame, STOP_AFTER);
}

// @inline
export function directionCount(frame: usize): i32 {
  return load<i32>(frame, DIRECTION_COUNT);
}

/** The entry of one of a frame's directions. */
// @inline
export function directionOf(frame: usize, index: i32): usize {
  return at(view.frameTable, getInt(view.directions, load<i32>(frame, FIRST_DIRECTION) + index));
}

// @inline
export function frameSide(frame: usize, isWidth: bool): f32 {
  return load<f32>(frame + (isWidth ? WIDTH : HEIGHT));
}

/** A sprite's width or height before scale: its own, or else the frame's in proportion to its other side. */
// @inline
export function sideOf(row: i32, frame: usize, isWidth: bool): f32 {
  const own = getFloat(isWidth ? Sprite.width : Sprite.height, row);
  const other = getFloat(isWidth ? Sprite.height : Sprite.width, row);
  if (own != 0) return own;
  if (frame == 0) return other != 0 ? other : <f32>PLAIN_SIZE;
  const side = frameSide(frame, isWidth);
  return other == 0 ? side : (side * other) / frameSide(frame, !isWidth);
}
