// kernels/body.ts describes the bodies and the marks, and kernels/strips.ts the sets.

import { SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { array, defineMemory, eachRow, filterWords, perThread, scratch } from '../../../core/memory/regions.ts';
import * as format from './kernels/format.ts';

export const solidsMemory = defineMemory('solids', {
  filter: filterWords,
  header: array(Int32Array, format.HEADER_WORDS),
  /** Where each strip ends, and where every eighth does. */
  cuts: array(Float32Array, format.MAX_STRIPS),
  coarseCuts: array(Float32Array, format.MAX_STRIPS / 8),
  /** Each row's strip, and its marks. */
  strips: array(Uint8Array, eachRow),
  marks: array(Int32Array, eachRow),

  stopTimes: scratch('impacts', Float32Array, eachRow),
  impacts: scratch('impacts', Uint32Array, ({ maxContacts }) => maxContacts),

  bodies: scratch('solids', Float32Array, ({ rows, game }) => 4 * game.dimensions * rows),
  bounces: scratch('solids', Float32Array, ({ rows, game }) => (game.dimensions * rows) / 2),
  /** Where each row's centre was before any push. */
  anchorX: scratch('solids', Float32Array, eachRow),
  anchorY: scratch('solids', Float32Array, eachRow),
  anchorZ: scratch('solids', Float32Array, ({ rows, game }) => (game.dimensions === 3 ? rows : 0)),
  bodyOfRow: scratch('solids', Uint32Array, eachRow),
  /** For each chunk that has solids, the address at which each strip's bodies start. */
  runs: scratch('solids', Uint32Array, ({ rows }) => Math.ceil(rows / SYSTEM_CHUNK_ROWS) * format.SET_STARTS),
  /** Each block's pairs by set, as keys of two words, and for each block where its sets start. */
  split: scratch('solids', Uint32Array, ({ maxContacts }) => 2 * maxContacts),
  splitStarts: scratch(
    'solids',
    Int32Array,
    ({ maxContacts }) => Math.ceil(maxContacts / format.SPLIT_BLOCK) * format.SET_STARTS,
  ),
  /** Two bodies for each pair, and for each set where its pairs are. */
  pairs: scratch('solids', Uint32Array, ({ maxContacts }) => 2 * maxContacts),
  sets: array(Uint32Array, 3 * format.SET_STARTS),
  counters: perThread(Int32Array, format.MAX_BUCKETS),
  chain: perThread(Float64Array, format.CHAIN_MEMBERS * format.MEMBER_NUMBERS),
});
