// The game's frames by id, in a hash table with linear probing that ../frame-table.ts fills.
import { at, getFloat, getInt } from '../../../../core/kernels/rows';
import { Sprite, view } from '../../../../generated/layout';
import { FRAME_WORDS, PLAIN_SIZE } from './format';

const FIRST_CELL = 4;
const CELL_COUNT = 8;
const WIDTH = 12;
const HEIGHT = 16;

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
