// kernels/format.ts describes a plane. Pages that a small map never touches cost nothing.
import {
  array,
  constant,
  defineDrawnMemory,
  defineMemory,
  eachRow,
  perThread,
  type Sizing,
} from '../../../core/memory/regions.ts';
import { paddedCells, STAMP_CELLS, type GridLimits } from '../tilemap/memory.ts';
import { SHAPE_LENGTH } from './kernels/format.ts';

export interface VisionLimits extends GridLimits {
  teams: number;
  walls: boolean;
}

type Limits = Sizing & VisionLimits;

/** How many 32-bit words a plane of this size has. */
export const planeWordsOf = (width: number, height: number): number => 2 * Math.ceil(width / 64) * height;
/** How many lines the picture of such a plane has. */
export const stampCountOf = (width: number, height: number): number =>
  Math.ceil((32 * planeWordsOf(width, height)) / STAMP_CELLS);

/** The largest plane's bits, in whole lines of the picture, and with room for a kernel to read past the end. */
const eachStamp = (limits: Limits): number => Math.ceil(paddedCells(limits, 63) / STAMP_CELLS) + 1;
const eachWord = (limits: Limits): number => (eachStamp(limits) * STAMP_CELLS) / 32;
const eachTeamsPlane = (limits: Limits): number => limits.teams * eachWord(limits);

export const visionMemory = defineMemory('vision', {
  teams: constant<Limits>('i32', ({ teams }) => teams),
  shape: array(Float32Array, SHAPE_LENGTH),
  /** The floor and the walls that each team sees, and that it has ever seen. */
  seen: array(Uint32Array, eachTeamsPlane),
  explored: array(Uint32Array, eachTeamsPlane),

  // What follows is not state.
  /** The cells that block sight. */
  blocking: array(Uint32Array, eachWord),
  /** For each team and cell, the longest range of the viewers in it. All are 0 between ticks, as are the next two. */
  ranges: array(Float32Array, ({ teams, maxCells }: Limits) => teams * maxCells),
  /** For each team and line, 1 if it has such a viewer. */
  hasViewers: array(Uint8Array, ({ teams, maxHeight }: Limits) => teams * maxHeight),
  /** What the viewers have been found to see in this tick. */
  found: array(Uint32Array, eachTeamsPlane),
  spare: array(Uint32Array, eachWord),
  /** For each number of lines from the viewer in hand, how many columns it sees to either side. */
  halfWidths: perThread(Int32Array, ({ maxHeight }: Limits) => maxHeight),
  shownTo: array(Uint16Array, eachRow),
});

export const fogMemory = defineDrawnMemory('fog', {
  /** 1 more than the team that the page sees as, or 0 if it sees everything. */
  viewer: array(Int32Array, 1),
  shades: array(Uint8Array, (limits: Limits) => eachStamp(limits) * STAMP_CELLS),
  stamps: array(Int32Array, eachStamp),
});
