// kernels/body.ts describes the bodies and the marks, and kernels/strips.ts the sets.
import { SYSTEM_CHUNK_ROWS } from '../../core/kernels/constants.ts';
import { array, constant, defineMemory, eachChunk, eachRow, filterWords } from '../../core/memory/regions.ts';
import { perThread, scratch, type Sizing } from '../../core/memory/regions.ts';
import * as format from './kernels/format.ts';

/** A power of two that gives the wall map at least six bits a row. */
const mapSideOf = ({ rows }: Sizing): number => 2 ** Math.ceil(Math.log2(6 * rows + 4096) / 2);

export const solidsMemory = defineMemory('solids', {
  filter: filterWords,
  header: array(Int32Array, format.HEADER_WORDS),
  /** Where each strip ends, and where every eighth does. */
  cuts: array(Float32Array, format.MAX_STRIPS),
  coarseCuts: array(Float32Array, format.MAX_STRIPS / 8),
  strips: array(Uint8Array, eachRow),
  marks: array(Int32Array, eachRow),
  /** Room for the class `WallGrid`. */
  grid: array(Int32Array, 16),
  mapSide: constant('i32', mapSideOf),
  wallMap: array(Uint8Array, (sizing) => mapSideOf(sizing) ** 2 / 8 + 4),

  stopTimes: scratch('impacts', Float32Array, eachRow),
  impacts: scratch('impacts', Uint32Array, ({ maxContacts }) => maxContacts),

  bodies: scratch('solids', Float32Array, ({ rows, game }) => 4 * game.dimensions * rows),
  anchors: scratch('solids', Float32Array, ({ rows }) => 4 * rows),
  bodyOfRow: scratch('solids', Uint32Array, eachRow),
  /** For each work item, the end of its chunk's bodies. */
  bodyEnds: scratch('solids', Int32Array, eachChunk(SYSTEM_CHUNK_ROWS)),
  /** Each block's contacts by set, and for each block where its sets start. */
  split: scratch('solids', Uint32Array, ({ maxContacts }) => maxContacts),
  splitStarts: scratch(
    'solids',
    Int32Array,
    ({ maxContacts }) => Math.ceil(maxContacts / format.SPLIT_BLOCK) * format.SET_STARTS,
  ),
  /** Two bodies for each pair, and for each set the addresses of its first pair and of their end. */
  pairs: scratch('solids', Uint32Array, ({ maxContacts }) => 2 * maxContacts),
  setSpans: array(Uint32Array, 2 * format.SET_STARTS),
  counters: perThread(Int32Array, format.MAX_BUCKETS),
  chain: perThread(Float64Array, format.CHAIN_MEMBERS * format.MEMBER_NUMBERS),
});
