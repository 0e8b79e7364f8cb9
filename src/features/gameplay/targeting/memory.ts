// The tree that tree.ts describes. None of it is state: any tree gives the same targets.
import { array, defineMemory, eachRow, perThread, scratch, type Sizing } from '../../../core/memory/regions.ts';
import {
  DIGIT_BITS,
  HEADER_WORDS,
  ITEM_LEAVES,
  LANES,
  LAYER_PLACES,
  MAX_LEVELS,
  NODE_BYTES,
  PACKET_WORDS,
} from './kernels/format.ts';

/** With more strays than this share of the sorted places, all colliders are sorted again. */
export const STRAY_SHARE = 1 / 128;

const PADDING = 16 * LAYER_PLACES;
const placesOf = ({ rows }: Sizing): number =>
  Math.ceil(((rows + PADDING) * (1 + STRAY_SHARE)) / LANES) * LANES + PADDING;

export const targetsMemory = defineMemory('targets', {
  header: array(Int32Array, HEADER_WORDS),
  /** Each row's latest place, or −1. */
  placeOfRow: array(Int32Array, eachRow),
  /** For each leaf of that sort, the box that its colliders must stay in: minX, minY, −maxX and −maxY. */
  fences: array(Float32Array, ({ rows }) => (4 * (rows + PADDING)) / LANES),
  /** The corner of the grid that positions are sorted by, and its cells to a world unit. */
  curve: array(Float32Array, 3),

  /** All are 0 between ticks. */
  isSeeking: array(Int8Array, placesOf),
  /** Those of this thread's work item, as a list. */
  seekingPlaces: perThread(Int32Array, (ITEM_LEAVES + 1) * LANES),
  packet: perThread(Float32Array, PACKET_WORDS),
  /** This thread's `Probe`. */
  probe: perThread(Float32Array, 4 * 4),

  /** The collision slot and the row at each place, or −1. */
  slots: scratch('targeting', Int32Array, placesOf),
  rows: scratch('targeting', Int32Array, placesOf),
  /** At each place that `isSeeking`: x, y, the range and the mask of its row, and in 3D its z. */
  seekers: scratch('targeting', Float32Array, (sizing) => 4 * placesOf(sizing)),
  seekerDepths: scratch('targeting', Float32Array, placesOf),
  strays: scratch('targeting', Int32Array, eachRow),
  /** Each stray's key above its slot, and as much room again for a pass of the sort to write to. */
  keys: scratch('targeting', BigUint64Array, eachRow),
  spareKeys: scratch('targeting', BigUint64Array, eachRow),
  digits: scratch('targeting', Int32Array, 1 << DIGIT_BITS),
  nodes: scratch(
    'targeting',
    Uint8Array,
    (sizing) => Math.ceil(placesOf(sizing) / (LANES - 1) + MAX_LEVELS) * NODE_BYTES,
  ),
});
