// The regions that collision needs. kernels/format.ts describes the records in them.
import { BLOCK_ROWS } from '../../core/kernels/constants.ts';
import { array, constant, defineMemory, eachRow, filterWords, perThread } from '../../core/memory/regions.ts';
import type { Sizing } from '../../core/memory/regions.ts';
import * as format from './kernels/format.ts';

const { INDEX_COUNT, MAX_GROUPS, BIN_CELLS, PAGE_RECORDS, RANGE_ROWS } = format;

export const CONTACT_COLUMNS = ['rowA', 'rowB', 'normalX', 'normalY', 'normalZ', 'depth', 'time'] as const;
/** A group's table has a power of two of cells, and at least this many for each member. */
export const CELLS_PER_MEMBER = 1.5;
/** Each group with itself, with each other moving group, and with each static one. */
const MAX_TASKS = 2 * MAX_GROUPS * MAX_GROUPS;

/** Rounded up so that two threads' cursors never share a cache line. */
const binsOf = ({ rows }: Sizing): number =>
  (Math.ceil((2 * CELLS_PER_MEMBER * rows) / BIN_CELLS) + MAX_GROUPS + 8) & -8;
const pagesOf = (sizing: Sizing): number => sizing.rows / PAGE_RECORDS + sizing.threads * binsOf(sizing);
const slotsOf = (sizing: Sizing): number => INDEX_COUNT * sizing.rows + pagesOf(sizing) * PAGE_RECORDS;
const rangesOf = ({ rows }: Sizing): number => Math.ceil(rows / RANGE_ROWS);
const startStrideOf = (sizing: Sizing): number => rangesOf(sizing) * RANGE_ROWS + 4;
const eachContact = ({ maxContacts }: Sizing): number => maxContacts;

export const collisionMemory = defineMemory('collision', {
  maxContacts: constant('i32', eachContact),
  header: array(Int32Array, format.HEADER_WORDS),
  colliders: filterWords,
  statics: filterWords,
  slotStride: constant('i32', eachRow),
  /** Records by slot: `slotStride` slots for each index, then the pages. */
  records: array(Int32Array, (sizing) => slotsOf(sizing) * format.RECORD_WORDS),
  /** Each slot's z and half depth. */
  depths: array(Float32Array, (sizing) => (sizing.game.dimensions === 3 ? 2 * slotsOf(sizing) : 0)),
  /** Each slot's RECORD_BOX again, side by side for SIMD. */
  boxes: array(Int32Array, ({ rows }) => INDEX_COUNT * rows),
  /** For each cell of each index, its first slot. */
  cells: array(Int32Array, (sizing) => INDEX_COUNT * binsOf(sizing) * BIN_CELLS),
  groups: array(Int32Array, INDEX_COUNT * MAX_GROUPS * format.GROUP_WORDS),
  sweeps: array(Float32Array, ({ rows }) => rows * format.SWEEP_WORDS),
  legs: array(Float32Array, ({ rows, game }) => rows * format.MAX_LEGS * (1 + game.dimensions)),
  /** This thread's list of slots, pairs or rows. */
  candidates: perThread(Uint32Array, ({ rows }) => 2 * rows + 2 * format.NARROW_BATCH),
});

export const pagesMemory = defineMemory('pages', {
  count: constant('i32', pagesOf),
  /** Bins to a thread, and to an index. */
  binStride: constant('i32', binsOf),
  /** For each thread and bin, two words: the next slot of its open page, and how many pages it has. */
  cursors: array(Int32Array, (sizing) => 2 * sizing.threads * binsOf(sizing)),
  /** For each page, the end of the one that its thread filled before it in the same bin. */
  links: array(Int32Array, pagesOf),
});

export const scatterMemory = defineMemory('scatter', {
  block: perThread(Int32Array, format.SAVED_COLUMNS * BLOCK_ROWS),
  unread: perThread(Int32Array, 8),
});

export const sortingMemory = defineMemory('sorting', {
  /** The work items: each bin's cells and slots, as a group has them, and then what its sort found out. */
  bins: array(Int32Array, (sizing) => binsOf(sizing) * format.BIN_WORDS),
});

export const pairsMemory = defineMemory('pairs', { tasks: array(Int32Array, MAX_TASKS * format.TASK_WORDS) });

export const narrowMemory = defineMemory('narrow', {
  /** For each set of four lanes, their numbers packed to the front: as words, then as bytes for a swizzle. */
  laneTable: array(Uint8Array, 2 * 16 * 16),
  /** This thread's contacts from one batch: six columns of HIT_STRIDE bytes. */
  hits: perThread(Int32Array, 6 * (format.NARROW_BATCH + 16)),
});

const contactColumns = {
  rowA: array(Uint32Array, eachContact),
  rowB: array(Uint32Array, eachContact),
  normalX: array(Float32Array, eachContact),
  normalY: array(Float32Array, eachContact),
  normalZ: array(Float32Array, eachContact),
  depth: array(Float32Array, eachContact),
  time: array(Float32Array, eachContact),
};

/** As they were found. `time` is written only for contacts with TAG_SWEPT. */
export const contactsMemory = defineMemory('contacts', contactColumns);
/** As `world.contacts` has them. */
export const orderedMemory = defineMemory('ordered', contactColumns);

export const listsMemory = defineMemory('lists', {
  /** Each block's entries, split by range, and for each block where its ranges start. */
  split: array(Int32Array, ({ maxContacts }) => 4 * maxContacts),
  splitStarts: array(
    Int32Array,
    (sizing) => Math.ceil(sizing.maxContacts / format.CONTACT_BLOCK) * (rangesOf(sizing) + 4),
  ),
  /** The two per-row lists, then the one that LIST_ORDERED and LIST_EVENTS share: `2 × maxContacts` entries apart. */
  entries: array(Int32Array, ({ maxContacts }) => 10 * maxContacts),
  /** For the two per-row lists, each row's first entry: `startStride` words apart. */
  starts: array(Int32Array, (sizing) => 2 * startStrideOf(sizing)),
  startStride: constant('i32', startStrideOf),
  /** This thread's counters: for a range's rows, and then for a radix sort. */
  counters: perThread(Int32Array, RANGE_ROWS + 4 + 256),
});

/** Every pair's first entity, and then every pair's second. */
const entityPairs = array(Uint32Array, ({ maxContacts }) => 2 * maxContacts);

export const touchingMemory = defineMemory('touching', {
  current: entityPairs,
  previous: entityPairs,
  began: entityPairs,
  ended: entityPairs,
});

export const queriesMemory = defineMemory('queries', {
  numbers: perThread(Float64Array, format.QUERY_LENGTH),
  /** The rows that changed since PRESENT_INDEX was built: a count, then the rows. */
  changedRows: array(Int32Array, 256),
  /** A byte for each row, set while it is in that list. */
  isChanged: array(Uint8Array, eachRow),
});

export const COLLISION_MEMORY = [
  collisionMemory,
  pagesMemory,
  scatterMemory,
  sortingMemory,
  pairsMemory,
  narrowMemory,
  contactsMemory,
  orderedMemory,
  listsMemory,
  touchingMemory,
  queriesMemory,
];
