import { array, constant, defineMemory, perThread, type Sizing } from '../../../core/memory/regions.ts';

/** A power of two that gives the bitmap at least ten bits for each row. */
const bitmapSideOf = ({ rows }: Sizing): number => 2 ** Math.ceil(Math.log2(10 * rows + 4096) / 2);

export const wallsMemory = defineMemory('walls', {
  /** Room for the classes `WallGrid`, `Mover` and `Wall`. */
  grid: array(Int32Array, 16),
  mover: perThread(Int32Array, 40),
  wall: perThread(Int32Array, 16),
  /** 0 if no row of this tick wraps among walls, which saves reading `Confine` again. */
  mayWrap: array(Int32Array, 1),
  /** See kernels/near.ts. The scale is in cells to a world unit, and 0 while there is no bitmap. */
  bitmap: array(Uint8Array, (sizing) => bitmapSideOf(sizing) ** 2 / 8),
  bitmapSide: constant('i32', bitmapSideOf),
  bitmapScale: array(Float32Array, 1),
});
