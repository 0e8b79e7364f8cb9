// Which rows are solids that move.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, getFloat } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { entities, has, Solid } from '../../../../generated/layout';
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
  const required = has.Transform | has.Collider | has.Solid;
  return blockMayHave(block, required) ? compareBlock(at(entities.masks, block), required | has.Static, required) : 0;
}

/** A bit for each block of a chunk that has such a solid. */
export function blocksOfSolids(start: i32, rowCount: i32): i32 {
  let blocks = 0;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    if (movingSolidsOf(block) != 0) blocks |= 1 << ((block - start) / BLOCK_ROWS);
  }
  return blocks;
}
