// What the packing kernels share.
import { at, getFloat } from '../../../core/kernels/rows';
import { packing } from '../../../generated/layout';

// @inline
export function lens(index: i32): f32 {
  return getFloat(packing.lens, index);
}

/** Adds to a layer's count from any thread, and returns what it was. */
// @inline
export function countIn(layer: i32, count: i32): i32 {
  return atomic.add<i32>(at(packing.layerCounts, layer), count);
}
