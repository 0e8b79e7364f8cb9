// Finds the sprite under a point by reading a packed frame from the top down, so it agrees with what was drawn.
import type { QueryIndexes } from '../../../core/entities/filter.ts';
import type { Table } from '../../../core/entities/table.ts';
import * as format from './kernels/format.ts';
import { cos, sin } from '../../../core/math/trigonometry.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import { RUN_COUNT, type PackedFrame } from './frame-buffers.ts';
import type { Point2 } from './projection.ts';

const { RUN_WORDS, TEXEL_WORDS, TILED_X, TILED_Y } = format;

function covers(frame: PackedFrame, centres: Float32Array, sizes: Float32Array, at: number, point: Point2): boolean {
  const [dx, dy] = [point.x - centres[at], point.y - centres[at + 1]];
  const [width, height] = [sizes[at], sizes[at + 1]];
  const style = frame.looks[at + format.STYLE_WORD];
  const reach = (Math.abs(width) + Math.abs(height)) / 2;
  if ((style & (TILED_X | TILED_Y)) === 0 && (Math.abs(dx) > reach || Math.abs(dy) > reach)) return false;

  const angle = ((frame.poses[at + format.ANGLES_WORD] & 0xffff) / 32_768) * Math.PI;
  const skew = ((style >> format.SKEW_SHIFT) / 2048) * Math.PI;
  // Where the point is in the picture, whose edges are at ±0.5.
  let u = (dx * cos(angle + skew) + dy * sin(angle + skew)) / (width * cos(skew));
  let v = (dy * cos(angle) - dx * sin(angle)) / (height * cos(skew));
  if (style & TILED_X) u -= Math.round(u);
  if (style & TILED_Y) v -= Math.round(v);
  if ((style & format.CELL_MASK) === format.CELL_DISC) return u * u + v * v <= 0.25;
  return Math.abs(u) <= 0.5 && Math.abs(v) <= 0.5;
}

/** The row of the last record that covers the point and passes the filter, or −1. `rows` has each record's row. */
export function pickRow(
  frame: PackedFrame,
  rows: Int32Array,
  table: Table,
  inView: Point2,
  inWorld: Point2,
  [all, any, none]: QueryIndexes,
): number {
  const passes = (row: number): boolean => {
    const has = (component: number): boolean => table.has(row, table.slots[component]);
    return row < table.rowStride && all.every(has) && (any.length === 0 || any.some(has)) && !none.some(has);
  };
  const { header, runs } = frame;
  const [centres, sizes] = [frame.poses, frame.looks].map(floatsOf);
  for (let run = header[RUN_COUNT] - 1; run >= 0; run--) {
    const [layer, start, count] = runs.subarray(run * RUN_WORDS);
    if (layer === format.LAYER_OVERLAY) continue;
    const point = layer === format.LAYER_WORLD ? inWorld : inView;
    for (let index = start + count - 1; index >= start; index--) {
      if (covers(frame, centres, sizes, index * TEXEL_WORDS, point) && passes(rows[index])) return rows[index];
    }
  }
  return -1;
}
