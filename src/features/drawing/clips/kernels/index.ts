import { chunkEnd, chunkStart, getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { Animation, Clip, entities, has, masksOf, Sprite } from '../../../../generated/layout';
import { frameOf } from '../../view/kernels/frame-table';
import { currentCell, lengthOf, loops, nextCell } from '../../view/kernels/playback';

// @inline
function followClip(row: i32): void {
  const id = getInt(Sprite.frame, row);
  const playing = getInt(Clip.playing, row);
  if (getInt(Clip.restart, row) || (playing != id && playing != 0)) {
    setInt(Clip.restart, row, 0);
    setInt(Clip.ended, row, 0);
    setFloat(Clip.position, row, 0);
    setFloat(Animation.cell, row, 0);
  }
  setInt(Clip.playing, row, id);

  const frame = frameOf(row);
  const length = lengthOf(frame);
  const cell = currentCell(row, frame);
  if (loops(row, frame)) {
    // Backwards, cell 0 is the start as well as the end.
    const from = cell == 0 && getFloat(Animation.fps, row) < 0 ? length : cell;
    const next = nextCell(row, frame, from);
    const laps = next < from ? floor((length - next) / length) : floor(next / length);
    setInt(Clip.ended, row, getInt(Clip.ended, row) + <i32>laps);
    return;
  }
  // `Animation.cell` stops as the last cell begins, but the clip ends only when that cell has had its time.
  const isHeld = cell == length - 1 && getFloat(Animation.fps, row) >= 0;
  const next = nextCell(row, frame, isHeld ? max(cell, getFloat(Clip.position, row)) : cell);
  setFloat(Clip.position, row, min(next, length));
  if (getFloat(Animation.fps, row) < 0 ? next <= 0 : next >= length) setInt(Clip.ended, row, 1);
}

export function followChunk(item: i32, rowCount: i32): void {
  const needed = has.Sprite | has.Animation;
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row++) {
    if (getInt(masksOf.Clip, row) & has.Clip && (getInt(entities.masks, row) & needed) == needed) followClip(row);
  }
}
