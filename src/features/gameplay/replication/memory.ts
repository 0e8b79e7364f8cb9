import { array, defineMemory } from '../../../core/memory/regions.ts';

/** How many columns one phase takes. */
export const COLUMNS_A_PHASE = 256;

/** Lockstep's digest. For each work item: a column's address, its component's mask word and bit, whether it holds floats, and the result. */
export const digestMemory = defineMemory(
  'digest',
  {
    columns: array(Int32Array, COLUMNS_A_PHASE),
    maskWords: array(Int32Array, COLUMNS_A_PHASE),
    bits: array(Int32Array, COLUMNS_A_PHASE),
    areFloats: array(Int32Array, COLUMNS_A_PHASE),
    results: array(Int32Array, COLUMNS_A_PHASE),
  },
  ({ game }) => game.replicate?.lockstep === true,
);
