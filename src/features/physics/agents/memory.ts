// kernels/format.ts describes these.
import { BLOCK_ROWS } from '../../../core/kernels/constants.ts';
import { array, constant, defineMemory, filterWords, perThread, type Sizing } from '../../../core/memory/regions.ts';
import { MAX_GROUPS } from '../collision/kernels/format.ts';
import * as format from './kernels/format.ts';

const tableSideOf = ({ rows }: Sizing): number => 2 ** Math.ceil(Math.log2(2.5 * rows + 1024) / 2);
const mostLoneWallsOf = ({ rows }: Sizing): number => Math.min(Math.ceil(rows / 8) + 2, 0xffff);

export const agentsMemory = defineMemory('agents', {
  filter: filterWords,
  colliders: filterWords,
  header: array(Int32Array, format.HEADER_WORDS),
  bodies: array(Int32Array, ({ rows }) => rows * format.BODY_WORDS),
  shoves: array(Int32Array, ({ rows }) => rows * format.SHOVE_WORDS),
  /** For each group of the moving index, half the number of its stripes. */
  stripes: array(Int32Array, MAX_GROUPS),
  overlaps: perThread(Int32Array, format.OVERLAP_COLUMNS * (format.OVERLAP_BATCH + 16)),
  block: perThread(Float32Array, 9 * BLOCK_ROWS),
  /** See kernels/lone-walls.ts. The scale is in cells to a world unit, and 0 while there is no table. */
  table: array(Uint16Array, (sizing) => tableSideOf(sizing) ** 2),
  tableSide: constant('i32', tableSideOf),
  tableScale: array(Float32Array, 1),
  loneWalls: array(Uint8Array, (sizing) => (mostLoneWallsOf(sizing) + 1) * format.LONE_WALL_BYTES),
  mostLoneWalls: constant('i32', mostLoneWallsOf),
});
