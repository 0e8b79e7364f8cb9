// Which rows are solids that move.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { getFloat } from '../../../../core/kernels/rows';
import { rowsWith } from '../../../../core/kernels/select';
import { has, Solid } from '../../../../generated/layout';
import { rowHas } from '../../movement/kernels/columns';

/** 0 for a solid that nothing pushes. */
// @inline
export function inverseMassOf(row: i32): f32 {
  const mass = getFloat(Solid.mass, row);
  return rowHas(row, has.Child) || !(mass > 0) ? 0 : 1 / mass;
}

/** A bit for each row of a block that is a solid and not a wall. */
// @inline
export function movingSolidsOf(block: i32): u64 {
  return rowsWith(block, has.Transform | has.Collider | has.Solid, has.Static);
}

/** A bit for each block of a chunk that has such a solid. */
export function blocksOfSolids(start: i32, rowCount: i32): i32 {
  let blocks = 0;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    if (movingSolidsOf(block) != 0) blocks |= 1 << ((block - start) / BLOCK_ROWS);
  }
  return blocks;
}
