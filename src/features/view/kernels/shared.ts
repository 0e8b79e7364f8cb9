// The regions that packing works in; ../packer.ts reserves them.
import { at, getFloat } from '../../../core/kernels/rows';

export declare namespace packing {
  const lens: usize;
  /** This thread's draft of one block. */
  const draft: usize;
  /** Each row's pose in the previous frame, and a stamp that says which entity and frame that was. */
  const lastX: usize;
  const lastY: usize;
  const lastAngle: usize;
  const stamps: usize;
  /** Each visible row's record, at its row. */
  const records: usize;
  /** Sort keys, and as much room again for a pass to write to. */
  const keys: usize;
  const spareKeys: usize;
  const pieces: usize;
  const histograms: usize;
  /** The row behind each record of the latest frame. */
  const rows: usize;
  /** How far a frame's looks are from its poses. */
  const looksOffset: usize;
  /** 1 once any thread has found a look that is not as in the previous frame. */
  const looksChanged: usize;
  /** How many records the back and the front layer have, and the overlay. */
  const layerCounts: usize;
  /** One more than a row whose frame the game does not list, or 0. */
  const unknownFrame: usize;
  /** Each cell's texture, numbered by the page. */
  const cellSources: usize;
}

// @inline
export function lens(index: i32): f32 {
  return getFloat(packing.lens, index);
}

/** Adds to a layer's count from any thread, and returns what it was. */
// @inline
export function countIn(layer: i32, count: i32): i32 {
  return atomic.add<i32>(at(packing.layerCounts, layer), count);
}
