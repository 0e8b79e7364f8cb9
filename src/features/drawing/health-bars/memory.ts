import { array, defineMemory, eachRow } from '../../../core/memory/regions.ts';

export const barsMemory = defineMemory(
  'bars',
  {
    /** The game's own health: the address of its column, whether that holds floats, and its mask's plane and bit. */
    column: array(Uint32Array, 1),
    isFloat: array(Int32Array, 1),
    masks: array(Uint32Array, 1),
    bit: array(Int32Array, 1),
    /** Where each row's bar was in the previous frame, and a stamp that says which entity and frame that was. */
    lastX: array(Float32Array, eachRow),
    lastY: array(Float32Array, eachRow),
    stamps: array(Int32Array, eachRow),
  },
  ({ drawn }) => drawn,
);
