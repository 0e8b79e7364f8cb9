// Branch-free output: of four values, only those whose lanes are chosen are kept. A table has the shuffle for each choice.
import { at, setInt } from '../../../../core/kernels/rows';
import { narrow } from '../../../../generated/layout';

/** The table has each choice's lane numbers as words, and from this byte on as the bytes of a swizzle. */
const SWIZZLES = 256;

/** The world's own thread fills the table once. */
export function fillLaneTable(): void {
  for (let lanes = 0; lanes < 16; lanes++) {
    for (let left = lanes, i = 0; left != 0; left &= left - 1, i++) {
      setInt(narrow.laneTable, lanes * 4 + i, ctz(left));
      setInt(narrow.laneTable + SWIZZLES, lanes * 4 + i, 0x03020100 + 0x04040404 * ctz(left));
    }
  }
}

/** The swizzle that moves the lanes with a bit in `lanes` to the front. */
// @inline
export function packingFor(lanes: i32): v128 {
  return v128.load(narrow.laneTable + ((<usize>lanes) << 4), SWIZZLES);
}

/** Writes the values whose bit is set in `lanes`, and returns the address after them. It may write four in any case. */
// @inline
export function packLanes(out: usize, values: v128, lanes: i32): usize {
  v128.store(out, i8x16.swizzle(values, packingFor(lanes)));
  return at(out, popcnt(lanes));
}
